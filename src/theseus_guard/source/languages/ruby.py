"""Ruby."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.included import PathResolver
from theseus_guard.source.syntax.readers import deciding_if, interpolated, sequence
from theseus_guard.source.syntax.selectors import select
from theseus_guard.source.syntax.table import ALL_CHILDREN, Fence, Language, Parts, Syntax, Tree
from theseus_guard.source.syntax.walker import Walker, code_children, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LOADERS = (b"require", b"require_relative", b"autoload")
_RELATIVE = "relative"


def _program(walker: Walker, node: "Node") -> None:
    walker.in_class = True  # even at the top, `def` makes a method
    walker.visit_statements(node.children)


def _call(walker: Walker, node: "Node") -> None:
    """`puts a` is `puts(a)`, and a method stays itself beside a local of its name."""
    method = node.child_by_field_name("method")
    if text_of(method) in _LOADERS and node.child_by_field_name("receiver") is None:
        _require(walker, node, text_of(method))
    for child in node.children:
        if child == method and child.type in ("identifier", "constant"):
            walker.tokens.append(t.MEMBER + text_of(child))
        else:
            walker.visit((child,))


def _require(walker: Walker, node: "Node", loader: bytes) -> None:
    for argument in select(node, "arguments/*")[-1:]:
        path = re.fullmatch(r"""["'](#\{__dir__\}/)?([^#"']+)["']""", word_of(argument))
        is_relative = loader == b"require_relative" or bool(path and path[1])
        walker.add_import(node, path[2] if path else "", _RELATIVE if is_relative else "", loader == b"autoload")
        walker.leave_out(node)


def _arguments(walker: Walker, node: "Node") -> None:
    if code_children(node):
        walker.tokens.append(t.OPEN)
        walker.parentheses(node)
        walker.close(t.CLOSE)
    else:
        walker.parentheses(node)


def _pair(walker: Walker, node: "Node") -> None:
    """`:a => 1` is `a: 1`, and `a:` is `a: a`."""
    key, _, *value = node.children
    if key.type not in ("hash_key_symbol", "simple_symbol"):
        walker.visit(node.children)
    elif value:
        walker.tokens += (t.KEY + text_of(key).lstrip(b":"), t.FIXED + b":")
        walker.visit(node.children[1:] if node.children[1].is_extra else value)
    else:
        walker.shorthand(key)


def _words(walker: Walker, node: "Node") -> None:
    """`%w[a b]` is `["a", "b"]`."""
    walker.fixed(b"[")
    for word in node.named_children:
        walker.visit((word,))
        walker.tokens.append(t.COMMA)
    walker.close(t.FIXED + b"]")


def _case(walker: Walker, node: "Node") -> None:
    subject = select(node, "value")
    walker.fixed(b"switch")
    walker.visit(subject)
    walker.fixed(b"{")
    walker.visit([child for child in node.children[1:] if child not in subject])
    walker.fixed(b"}")


def _braced_block(walker: Walker, node: "Node") -> None:
    """The braces of a block are another way to write `do` and `end`. Those of a lambda hold its body."""
    if node.parent and node.parent.type == "lambda":
        walker.visit(node.named_children)
    else:
        walker.function(node)


class _Resolver(PathResolver):
    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        target = written.target.removesuffix(".rb") + ".rb"
        if not written.target:
            return None
        if written.member == _RELATIVE:
            return self.beside(importer, target) or None
        if target.startswith("."):
            return self.above(importer, target) or None
        found = self.ending(importer, f"lib/{target}")
        return found if len(found) < 2 else None


def _autoloading(tree: Tree) -> str:
    manifests = [path for path in tree.files if re.search(r"(^|/)Gemfile$|\.gemspec$", path)]
    if any(path.endswith("config/application.rb") for path in tree.files) or any(
        re.search(r"""(?m)^[^#\n]*["'](rails|railties|zeitwerk)["']""", tree.text(path)) for path in manifests
    ):
        return "Rails and Zeitwerk load Ruby constants without a `require`, so those links are not seen."
    return ""


_SYNTAX = Syntax(
    names="identifier constant instance_variable class_variable global_variable",
    members="hash_key_symbol",
    numbers="integer float",
    booleans="true false",
    comments="comment",
    ignored="';' 'end' 'do' 'then' empty_statement heredoc_beginning heredoc_end uninterpreted",
    annotations="",
    parentheses="parenthesized_statements",
    operations="binary unary conditional range",
    statements="",
    blocks="then else do do_block block",
    decisions="if elsif unless if_modifier unless_modifier conditional while until while_modifier until_modifier for "
    "when in_clause rescue rescue_modifier optional_parameter '&&' '||' 'and' 'or' '&&=' '||='",
    branches="if unless if_modifier unless_modifier conditional case case_match rescue",
    imports="",
    functions="",
    parts={
        **dict.fromkeys(("method", "singleton_method"), Parts()),
        **dict.fromkeys(("block", "do_block"), Parts("")),
        "lambda": Parts("^assignment/left"),
    },
    classes={"class": "name", "module": "name"},
    binders={
        **dict.fromkeys(("assignment", "operator_assignment"), "left"),
        "exception_variable": ALL_CHILDREN,
        "for": "pattern",
        "as_pattern": "name",
    },
    binds=lambda name: name[:1].islower() or name.startswith(b"_"),
    patterns={
        **dict.fromkeys(("method_parameters", "block_parameters", "lambda_parameters"), ALL_CHILDREN),
        **dict.fromkeys(("left_assignment_list", "destructured_left_assignment", "rest_assignment"), ALL_CHILDREN),
        **dict.fromkeys(("optional_parameter", "keyword_parameter", "block_parameter"), "name"),
        **dict.fromkeys(("splat_parameter", "hash_splat_parameter"), "name"),
        "destructured_parameter": ALL_CHILDREN,
    },
    readers={
        "program": _program,
        **dict.fromkeys(("body_statement", "block_body", "then", "else", "do", "begin", "ensure"), sequence),
        **dict.fromkeys(("block", "do_block"), _braced_block),
        **dict.fromkeys(
            ("string", "regex", "delimited_symbol", "bare_string", "bare_symbol", "heredoc_body"),
            interpolated("string_content escape_sequence heredoc_content"),
        ),
        "interpolation": lambda walker, node: walker.visit(node.named_children),
        "simple_symbol": lambda walker, node: walker.string(text_of(node)[1:]),
        **dict.fromkeys(("string_array", "symbol_array"), _words),
        **dict.fromkeys(("case", "case_match"), _case),
        "call": _call,
        "argument_list": _arguments,
        "pair": _pair,
        "keyword_parameter": deciding_if("value"),
    },
    spellings={"'&.'": "?.", "'elsif'": "elif", "'when'": "case"},
    member_operators=". ?. ::",
    selves="self",
)

RUBY = Language(
    name="ruby",
    family="ruby",
    suffixes=(".rb", ".rake"),
    grammar=("tree_sitter_ruby", "language"),
    syntax=_SYNTAX,
    resolver=_Resolver,
    test_paths=r"(^|/)(spec|features/(step_definitions|support))/|_(spec|test)\.rb$",
    generated_paths=r"(^|/)(db/(\w+_)?migrate|sorbet/rbi)/|_pb\.rb$",
    directives=r"rubocop:|standard:(dis|en)able|frozen_string_literal:|(en)?coding:|typed:|:no(doc|cov):|:reek:|steep:"
    r"|/(usr|bin)/",
    line_comment="#",
    doc_comments=(),
    fences=(
        Fence(rb"<<[-~]?['\"`]?(?P<word>\w+)(?=['\"`]?[\s,.)\]}])", rb"\n[ \t]*WORD\b", "heredoc_beginning"),
        Fence(rb"(?m)^=(?P<word>begin)\b", rb"\n=end\b", "begin identifier"),
    ),
    unseen_imports=_autoloading,
)
