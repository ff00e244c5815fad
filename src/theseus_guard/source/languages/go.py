"""Go."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source.manifests import go_module, go_requirements
from theseus_guard.source.syntax.absent import Absences
from theseus_guard.source.syntax.table import ALL_CHILDREN, Gap, Language, Syntax, Tree, folders_above, joined
from theseus_guard.source.syntax.walker import Walker, declared_name, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node


def _function_name(node: "Node") -> str:
    if receiver := node.child_by_field_name("receiver"):
        owner = re.findall(r"\w+", word_of(receiver).partition("[")[0])[-1:]
        return ".".join([*owner, declared_name(node)])
    values = node.parent if node.type == "func_literal" else None
    holder = values.parent if values and values.named_child_count == 1 else None
    if holder and holder.type in ("short_var_declaration", "var_spec", "assignment_statement"):
        return word_of(holder.child(0))
    return declared_name(node)


def _literal_value(walker: Walker, node: "Node") -> None:
    """The keys of a struct literal are fields; those of a map literal are expressions."""
    literal = node.parent.child_by_field_name("type") if node.parent else None
    is_map = literal is not None and literal.type == "map_type"
    for child in node.children:
        key = child.child_by_field_name("key")
        is_field = key is not None and not is_map and text_of(key).decode(errors="replace").isidentifier()
        if is_field:
            walker.visit_with_key(child, key)
        else:
            walker.visit((child,))


def _short_binding(walker: Walker, node: "Node") -> None:
    if any(child.type == ":=" for child in node.children):
        walker.unit.bound.update(walker.bound_names(node.children_by_field_name("left")))
    walker.visit(node.children)


def _import(walker: Walker, node: "Node") -> None:
    walker.add_import(node, word_of(node.child_by_field_name("path"))[1:-1])
    walker.visit(node.children)


class _Resolver:
    """An import names a package, so it links to every file of that package."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def _modules(self) -> dict[str, str]:
        """The module path declared in each folder."""
        manifests = [path for path in self._tree.files if posixpath.basename(path) == "go.mod"]
        return {posixpath.dirname(path): go_module(self._tree.text(path)) for path in manifests}

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path in self._tree.files:
            if path.endswith(".go") and not path.endswith("_test.go"):
                packages[posixpath.dirname(path)].append(path)
        return packages

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        own = next((folder for folder in folders_above(importer) if folder in self._modules), None)
        owners = [
            (len(module), folder == own, joined(folder, written.target[len(module) + 1 :]))
            for folder, module in self._modules.items()
            if f"{written.target}/".startswith(f"{module}/")
        ]
        if not owners:
            return []
        length, _, folder = max(owners)
        if folder in self._packages:
            return self._packages[folder]
        # `example.org/shop/sdk` can be a module of its own, in another repository.
        required = go_requirements(self._tree.text(joined(own, "go.mod"))) if own is not None else []
        is_foreign = any(len(module) > length and f"{written.target}/".startswith(f"{module}/") for module in required)
        holds_a_schema = any(path.startswith(f"{folder}/") for path in self._tree.files if path.endswith(".proto"))
        is_built = holds_a_schema or Absences(self._tree).is_expected(f"{folder}/x.go")
        return [] if is_foreign or is_built else None


_SYNTAX = Syntax(
    names="identifier type_identifier package_identifier",
    members="field_identifier",
    numbers="int_literal float_literal imaginary_literal",
    booleans="true false",
    comments="comment",
    ignored="';' '\n' '\0' empty_statement",
    annotations="",
    parentheses="parenthesized_expression",
    operations="binary_expression unary_expression",
    statements="expression_statement send_statement inc_statement dec_statement assignment_statement "
    "short_var_declaration var_declaration const_declaration type_declaration return_statement go_statement "
    "defer_statement if_statement for_statement expression_switch_statement type_switch_statement select_statement "
    "break_statement continue_statement goto_statement fallthrough_statement function_declaration method_declaration",
    blocks="field_declaration const_spec var_spec method_elem import_spec",
    decisions="if_statement for_statement expression_case type_case communication_case '&&' '||'",
    branches="if_statement expression_switch_statement type_switch_statement select_statement",
    imports="import_declaration package_clause",
    functions="function_declaration method_declaration func_literal",
    classes={"type_spec": "name"},
    binders={
        "short_var_declaration": "left",
        "type_switch_statement": "alias",
        **dict.fromkeys(("var_spec", "const_spec"), "name"),
    },
    patterns={
        **dict.fromkeys(("expression_list", "parameter_list"), ALL_CHILDREN),
        **dict.fromkeys(("parameter_declaration", "variadic_parameter_declaration"), "name"),
    },
    readers={
        **dict.fromkeys(("interpreted_string_literal", "raw_string_literal", "rune_literal"), Walker.quoted),
        **dict.fromkeys(("range_clause", "receive_statement"), _short_binding),
        **dict.fromkeys(("for_statement", "if_statement"), Walker.with_a_header),
        "label_name": Walker.label,
        "literal_value": _literal_value,
        "import_spec": _import,
    },
    function_name=_function_name,
    parameter_fields="receiver parameters result",
    selves="",
)


def _nested(opener: bytes, closer: bytes, depth: int = 3) -> bytes:
    inner = b"|" + _nested(opener, closer, depth - 1) if depth else b""
    return rb"\%b(?:[^\%b\%b]%b)*+\%b" % (opener, opener, closer, inner, closer)


_ROUND, _SQUARE, _CURLY = _nested(b"(", b")"), _nested(b"[", b"]"), _nested(b"{", b"}")
_NAMED_TYPE = rb"\**[^\W\d]\w*(?:\.\w+)?"
_TYPE_PART = rb"(?:struct|interface)\s*%b|func\s*%b(?:\s*%b)?|%b|<-|[\w.*\s]" % (_CURLY, _ROUND, _ROUND, _SQUARE)
_LITERAL_TYPE = rb"(?=\**(?:\[|(?:<-\s*)?chan\b|(?:map|func|struct|interface)\b))(?:%b)++" % _TYPE_PART
_GAPS = (
    Gap(rb"\b(n)ew\((?!\s*(?:%b|%b),?\s*\))" % (_NAMED_TYPE, _LITERAL_TYPE), b"_"),  # of a value, as in `new(f())`
    Gap(rb"(?m)^func\s*%b\s*\w+(%b\()" % (_ROUND, _SQUARE), b"("),  # the type parameters of a method
)

GO = Language(
    name="go",
    family="go",
    suffixes=(".go",),
    grammar=("tree_sitter_go", "language"),
    syntax=_SYNTAX,
    resolver=_Resolver,
    folder_files=".*",
    manifests=r"go\.mod",
    layout=lambda file_name, text: go_module(text),
    test_paths=r"_test\.go$|/test_?(util|helper)s?\.go$",
    generated_paths=r"\.pb(\.gw)?\.go$|(^|/)zz_generated",
    directives=r"go:\w+|\+build\b|nolint\b|lint:(file-)?ignore|#nosec\b|revive:|export \w+$|line \S+:\d|\+\w+:\w",
    doc_comments=(),
    gaps=_GAPS,
)
