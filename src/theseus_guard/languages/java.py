"""Java."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from theseus_guard import tokens as t
from theseus_guard.languages.base import ALL_CHILDREN, Language, Syntax, Tree
from theseus_guard.languages.walker import Walker, code_children, declared_name, text_of, word_of
from theseus_guard.model import Import

if TYPE_CHECKING:
    from tree_sitter import Node

_DECLARES_PACKAGE = "package"
_PLUS = t.FIXED + b"+"


def _program(walker: Walker, node: "Node") -> None:
    """A wildcard, and the file's own package, import those classes that the file goes on to name."""
    walker.visit(node.children)
    packages = [written for written in walker.imports if written.member in ("*", _DECLARES_PACKAGE)]
    explicit = {written.target.rpartition(".")[2] for written in walker.imports if not written.member}
    mentioned = {token.decode() for token in set(walker.tokens) if token[:1].isupper()} - explicit
    walker.imports = [
        written._replace(context=" ".join(sorted(mentioned))) if written in packages else written
        for written in walker.imports
    ]


def _package_or_import(walker: Walker, node: "Node") -> None:
    name = next((child for child in code_children(node) if child.type.endswith("identifier")), None)
    is_wildcard = any(child.type == "asterisk" for child in node.children)
    member = _DECLARES_PACKAGE if node.type == "package_declaration" else "*" if is_wildcard else ""
    walker.add_import(node, "".join(word_of(name).split()), member)
    walker.tokens.append(t.MODULE + text_of(name))


def _qualified_type(walker: Walker, node: "Node") -> None:
    name = word_of(node)
    if name[0].islower() and name.rpartition(".")[2][:1].isupper():
        walker.add_import(node, name)
    walker.visit(node.children)


def _invocation(walker: Walker, node: "Node") -> None:
    """Methods and variables have separate names, so `size()` stays itself beside a local `size`."""
    name = node.child_by_field_name("name")
    for child in node.children:
        if child == name:
            walker.tokens.append(t.MEMBER + text_of(child))
        else:
            walker.visit((child,))


def _string(walker: Walker, node: "Node") -> None:
    written = text_of(node)
    walker.string(b" ".join(written[3:-3].split()) if written.startswith(b'"""') else written[1:-1])


def _binary(walker: Walker, node: "Node") -> None:
    """A formatter splits a long string into pieces joined by `+`."""
    tokens = walker.tokens
    walker.visit(node.children)
    left = -4 if tokens[-3] == t.END_OPERATION else -3
    if tokens[-2] == _PLUS and tokens[-1].startswith(t.STRING) and tokens[left].startswith(t.STRING):
        tokens[left] += tokens[-1][1:]
        del tokens[-2:]
    else:
        tokens.append(t.END_OPERATION)


def _label(walker: Walker, node: "Node") -> None:
    walker.unit.decisions += node.children[0].type == "case"
    walker.visit(node.children)


_LEAF_STATEMENTS = (
    "expression_statement local_variable_declaration return_statement throw_statement break_statement "
    "continue_statement yield_statement assert_statement explicit_constructor_invocation field_declaration"
)


class _Resolver:
    """Classes are found by the package that their files declare, whatever the folders are called."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def _by_class(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self._tree.files:
            if path.endswith(".java"):
                files[posixpath.basename(path).removesuffix(".java")].append(path)
        return files

    def _package_of(self, path: str) -> str:
        declared = (written.target for written in self._tree.imports(path) if written.member == _DECLARES_PACKAGE)
        return next(declared, "")

    def _class(self, importer: str, package: str, name: str) -> list[str]:
        by_folder = package.replace(".", "/") + f"/{name}.java"
        found = [
            path
            for path in self._by_class.get(name, ())
            if f"/{path}".endswith(f"/{by_folder}") or self._package_of(path) == package
        ]
        # Several modules may hold the same class; the importer's own comes first.
        return sorted(found, key=lambda path: (-len(posixpath.commonprefix([path, importer])), path))[:1]

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        parts = written.target.split(".")
        for size in range(len(parts) - 1, 0, -1):
            if found := self._class(importer, ".".join(parts[:size]), parts[size]):
                return found
        if written.member:
            return [path for name in written.context.split() for path in self._class(importer, written.target, name)]
        own_package = self._package_of(importer)
        return None if own_package and written.target.startswith(f"{own_package}.") else []


_SYNTAX = Syntax(
    names="identifier type_identifier",
    members="",
    numbers="decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "
    "decimal_floating_point_literal hex_floating_point_literal",
    booleans="true false",
    comments="line_comment block_comment",
    ignored="",
    annotations="annotation marker_annotation",
    parentheses="",
    operations="unary_expression ternary_expression cast_expression instanceof_expression assignment_expression "
    "lambda_expression",
    statements=_LEAF_STATEMENTS + " if_statement for_statement enhanced_for_statement while_statement do_statement "
    "try_statement try_with_resources_statement switch_expression synchronized_statement method_declaration "
    "constructor_declaration class_declaration import_declaration",
    blocks="",
    decisions="if_statement ternary_expression for_statement enhanced_for_statement while_statement do_statement "
    "catch_clause '&&' '||'",
    branches="if_statement ternary_expression try_statement try_with_resources_statement switch_expression",
    imports="import_declaration package_declaration",
    functions="method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
    classes=dict.fromkeys(
        ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration"), "name"
    ),
    binders={
        **dict.fromkeys(("variable_declarator", "enhanced_for_statement", "resource"), "name"),
        **dict.fromkeys(("catch_formal_parameter", "instanceof_expression"), "name"),
        **dict.fromkeys(("type_pattern", "record_pattern_component"), ALL_CHILDREN),
    },
    patterns={
        **dict.fromkeys(("formal_parameters", "inferred_parameters", "spread_parameter"), ALL_CHILDREN),
        **dict.fromkeys(("formal_parameter", "variable_declarator"), "name"),
        "type_identifier": ALL_CHILDREN,
    },
    readers={
        "program": _program,
        **dict.fromkeys(("package_declaration", "import_declaration"), _package_or_import),
        "scoped_type_identifier": _qualified_type,
        "method_invocation": _invocation,
        **dict.fromkeys(("string_literal", "character_literal"), _string),
        "parenthesized_expression": Walker.condition_or_parentheses,
        "binary_expression": _binary,
        "switch_label": _label,
    },
    function_name=declared_name,
)

JAVA = Language(
    name="java",
    family="java",
    suffixes=(".java",),
    grammar=("tree_sitter_java", "language"),
    syntax=_SYNTAX,
    resolver=_Resolver,
    folder_files="",
    manifests="",
    layout=lambda text: None,
    test_paths=r"(^|/)src/(\w+Test|testFixtures|it)/|[a-z0-9](Tests?|IT|TestCase)\.java$",
    source_paths=r"(^|/)src/main/java/",
    generated_paths=r"(^|/)generated-(test-)?sources/",
    directives=r"NOSONAR|NOPMD|CHECKSTYLE|noinspection\b|@formatter:|spotless:|\$NON-NLS|falls? ?through$",
)
