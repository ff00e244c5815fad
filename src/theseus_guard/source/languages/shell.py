"""Bash and POSIX shell."""

import re
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.included import PathResolver
from theseus_guard.source.syntax.readers import interpolated, literal, sequence
from theseus_guard.source.syntax.selectors import select
from theseus_guard.source.syntax.table import Fence, Gap, Language, Parts, Syntax
from theseus_guard.source.syntax.walker import Walker, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DECLARES_LOCALS = ("local", "declare", "typeset")


def _program(walker: Walker, node: "Node") -> None:
    walker.in_class = True  # commands are read as members, and so must be a function's calls of itself
    walker.visit_statements(node.children)


def _command(walker: Walker, node: "Node") -> None:
    """Bare words are kept as names are, since `git push` is not `git pull`."""
    name, arguments = node.child_by_field_name("name"), select(node, "argument")
    if text_of(name) in (b"source", b".") and arguments:
        written = word_of(arguments[0])
        walker.add_import(node, _path(written))
        walker.imports[-1] = walker.imports[-1]._replace(context=written.rpartition("/")[0])
        walker.leave_out(node)
    for child in node.children:
        word = text_of(child)
        if child == name and select(child, ":word"):
            walker.tokens.append(t.MEMBER + word)
        elif child.type == "word" and text_of(name) == b"read" and word_of(child).isidentifier():
            walker.label(child)
        elif child.type == "word":
            walker.key(child)
        else:
            walker.visit((child,))


def _path(written: str) -> str:
    """What follows a leading variable or command, which most often stands for the script's folder or one above it."""
    path = re.sub(r"""["']""", "", written)
    if re.match(r"\$\{?HOME\b", path):
        return "~"
    tail = re.sub(r"^(\$\(.*\)|\$\{.*\}|\$\w+|`.*`)/", "", path)
    return "" if re.search(r"[$`*}]", tail) else tail


def _declaration(walker: Walker, node: "Node") -> None:
    if node.children[0].type in _DECLARES_LOCALS:
        walker.unit.bound.update(map(text_of, select(node, ":variable_name") + select(node, "*/name")))
    walker.visit(node.children)


def _clause(walker: Walker, node: "Node") -> None:
    """What comes before `then` is no statement of its own."""
    kinds = [child.type for child in node.children]
    start = kinds.index("then") if "then" in kinds else 0
    walker.visit(node.children[:start])
    walker.visit_statements(node.children[start:])


def _case_item(walker: Walker, node: "Node") -> None:
    """Its lone bracket would unbalance the stream."""
    patterns = select(node, "value")
    if list(map(text_of, patterns)) != [b"*"]:
        walker.unit.decisions += 1
    kinds = [child.type for child in node.children]
    end = kinds.index(")") if ")" in kinds else 0
    walker.fixed(b"case")
    walker.visit([child for child in node.children[:end] if child.type != "("])
    walker.fixed(b":")
    walker.visit_statements(node.children[end + 1 :])


def _case(walker: Walker, node: "Node") -> None:
    for child in node.children:
        if spelling := {"case": b"switch", "in": b"{", "esac": b"}"}.get(child.type):
            walker.fixed(spelling)
        else:
            walker.visit((child,))


def _expansion(walker: Walker, node: "Node") -> None:
    """`${a}` is `$a`."""
    walker.visit(node.children[1:-1] if node.type == "expansion" else node.children[1:])


def _substitution(walker: Walker, node: "Node") -> None:
    """Backticks are `$(...)`."""
    walker.tokens += (t.FIXED + b"$", t.OPEN)
    walker.visit(node.children[1:-1])
    walker.tokens.append(t.CLOSE)


def _heredoc(walker: Walker, node: "Node") -> None:
    """The grammar gives no node for some of its text."""
    position = node.start_byte
    for hole in (child for child in node.named_children if child.type != "heredoc_content"):
        walker.string(b" ".join(walker.source[position : hole.start_byte].split()))
        walker.visit((hole,))
        position = hole.end_byte
    walker.string(b" ".join(walker.source[position : node.end_byte].split()))


_SYNTAX = Syntax(
    names="variable_name",
    members="",
    numbers="number",
    booleans="",
    comments="comment",
    ignored="';' '\n' heredoc_start heredoc_end",
    annotations="",
    parentheses="",
    operations="binary_expression",
    statements="",
    blocks="",
    decisions="if_statement elif_clause for_statement c_style_for_statement while_statement "
    "ternary_expression '&&' '||'",
    branches="if_statement case_statement",
    imports="",
    functions="",
    parts={"function_definition": Parts(parameters="")},
    classes={},
    binders={"for_statement": "variable", "variable_assignment": "name"},
    binds=lambda name: not name.isupper(),  # without `local`, capitals are all that marks a global
    patterns={},
    readers={
        "program": _program,
        **dict.fromkeys(("compound_statement", "do_group", "subshell", "else_clause"), sequence),
        **dict.fromkeys(("if_statement", "elif_clause"), _clause),
        "command": _command,
        "declaration_command": _declaration,
        "case_statement": _case,
        "case_item": _case_item,
        **dict.fromkeys(("simple_expansion", "expansion"), _expansion),
        **dict.fromkeys(("command_substitution", "process_substitution"), _substitution),
        "string": interpolated("string_content"),
        "raw_string": lambda walker, node: walker.string(text_of(node)[1:-1]),
        **dict.fromkeys(("word", "extglob_pattern", "regex", "ansi_c_string"), literal),
        "heredoc_body": _heredoc,
    },
    member_operators="",
    selves="",
)

SHELL = Language(
    name="shell",
    family="shell",
    suffixes=(".sh", ".bash"),
    grammar=("tree_sitter_bash", "language"),
    syntax=_SYNTAX,
    resolver=PathResolver,
    test_paths=r"(^|/)test[_-][^/]*$|[_.-](test|spec)\.(ba)?sh$",
    generated_paths=r"(^|/)(ltmain\.sh|gradlew|mvnw|configure|config\.(guess|sub)|install-sh|depcomp)$",
    directives=r"shellcheck\b|/(usr|bin)/|vim?:|-\*-",
    line_comment="#",
    doc_comments=(),
    fences=(Fence(rb"<<-?[ \t]*['\"\\]?(?P<word>[\w.-]+)", rb"\n[ \t]*WORD", "heredoc_start"),),
    gaps=(
        Gap(rb"\b\d+#(?=\$)"),  # the base of a number in a variable
        Gap(rb"\$\{\w+:(\$)\w+:", b"_"),  # an offset in a variable
        Gap(rb"<<-? ?['\"]?\w+['\"]?((?: +\d?[<>&]+ ?(?:\"[^\"\n]*\"|[^\s|;&]+))+)(?= *\|(?!\|))"),  # <<END 2>&1 | tail
    ),
    misreads="a heredoc or unusual quoting",
)
