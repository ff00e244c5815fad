"""Java."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.declared import DECLARES, Declarations, by_first_line
from theseus_guard.source.syntax.table import ALL_CHILDREN, Gap, Language, Syntax, Tree
from theseus_guard.source.syntax.walker import Walker, code_children, declared_name, line_of, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DECLARES_PACKAGE = "package"
_NOT_CODE = r'''(?sm)""".*?"""|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|/\*.*?\*/|//[^\n]*|^ *(import|package) [^;\n]*'''
_QUALIFIED_CLASS = r"(?<![\w.])(?:[a-z]\w*\.){2,}[A-Z]\w*"
_PATTERN = rb"[\w.]+(?:<[^()\n]*?>)?(?:(?:\[\])* +_|\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\))"
_MADE_PACKAGE = r"\.(gen|generated|proto|protos|protobuf|grpc|databinding|jooq|avro|thrift)\."
_MADE_CLASS = (
    r"R|BR|BuildConfig|(Q|Dagger|Immutable|AutoValue_|Hilt_)[A-Z]\w*"
    r"|\w+(_|Binding|Grpc|Protos?|OuterClass|MapperImpl|Kt)"
)


def code_of(file: "Node") -> str:
    """Less its comments, strings and imports, with each line where it stands."""
    return re.sub(_NOT_CODE, lambda match: "\n" * match[0].count("\n"), word_of(file))


def named_in_full(code: str, start: int) -> list[Import]:
    lines = enumerate(code.split("\n"), start)
    return [Import(name, number) for number, line in lines for name in re.findall(_QUALIFIED_CLASS, line)]


def own_types(code: str) -> set[str]:
    """A nested one hides a class of the package, or of a wildcard."""
    return set(re.findall(r"(?<![.:])\b(?:class|interface|enum|record|object) +([A-Z]\w*)", code))


def _program(walker: Walker, node: "Node") -> None:
    """A wildcard, and the file's own package, import those classes that the file goes on to name."""
    walker.visit(node.children)
    code = code_of(node)
    walker.imports += named_in_full(code, line_of(node))
    explicit = {written.target.rpartition(".")[2] for written in walker.imports if not written.member}
    mentioned = set(re.findall(r"(?<![\w.])[A-Z]\w*", code)) - explicit - own_types(code)
    imports = []
    for written in walker.imports:
        if written.member == _DECLARES_PACKAGE:
            imports += by_first_line(written, mentioned, code, line_of(node))
        elif written.member == "*":
            imports.append(written._replace(context=" ".join(sorted(mentioned))))
        else:
            imports.append(written)
    walker.imports = imports


def _package_or_import(walker: Walker, node: "Node") -> None:
    name = next((child for child in code_children(node) if child.type.endswith("identifier")), None)
    is_wildcard = any(child.type == "asterisk" for child in node.children)
    member = _DECLARES_PACKAGE if node.type == "package_declaration" else "*" if is_wildcard else ""
    walker.add_import(node, "".join(word_of(name).split()), member)
    walker.tokens.append(t.MODULE + text_of(name))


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


def _function_name(node: "Node") -> str:
    if node.type != "lambda_expression":
        return declared_name(node)
    return declared_name(node.parent) if node.parent and node.parent.type == "variable_declarator" else ""


def _reference(walker: Walker, node: "Node") -> None:
    walker.visit(node.children[:-1])
    walker.tokens.append(t.MEMBER + text_of(node.children[-1]))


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
        self._kotlin = Declarations(tree, suffixes=(".kt", ".kts"))

    @cached_property
    def _by_class(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self._tree.files:
            if path.endswith(".java"):
                files[posixpath.basename(path).removesuffix(".java")].append(path)
        return files

    @cached_property
    def _by_package(self) -> dict[str, list[str]]:
        """Lists the names of the files by each package, with its final dot, that their folder could stand for."""
        names = defaultdict(list)
        for path in self._tree.files:
            *folders, name = path.split("/")
            package = ""
            for folder in reversed(folders):
                package = f"{folder}.{package}"
                names[package].append(name)
        return names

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
        found += self._kotlin.files(package, name)
        # Several modules may hold the same class; the importer's own comes first.
        return sorted(found, key=lambda path: (-len(posixpath.commonprefix([path, importer])), path))[:1]

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        if written.member == DECLARES:
            return []
        parts = written.target.split(".")
        for size in range(len(parts) - 1, 0, -1):
            if found := self._class(importer, ".".join(parts[:size]), parts[size]):
                return found
        own_package = self._package_of(importer)
        if written.member:
            names = written.context.split()
            if written.target != own_package:  # which shadows a wildcard
                names = [name for name in names if not self._class(importer, own_package, name)]
            return [path for name in names for path in self._class(importer, written.target, name)]
        return None if importer.endswith(".java") and self._looks_missing(written.target, own_package) else []

    def _looks_missing(self, target: str, own_package: str) -> bool:
        """It is in one of our packages, and no tool is known to make it. Kotlin has too many such tools to tell."""
        package, name = [*re.findall(r"^((?:[a-z_]\w*\.)+)([A-Z]\w*)", target), ("", "")][0]
        if not package or re.search(_MADE_PACKAGE, package) or re.fullmatch(_MADE_CLASS, name):
            return False
        beside = self._by_package.get(package, [])
        is_ours = bool(beside) or (bool(own_package) and package.startswith(f"{own_package}."))
        return is_ours and not any(file.startswith(f"{name}.") for file in beside)  # in Scala or Groovy, say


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
        "method_reference": _reference,
        "for_statement": Walker.with_a_header,
        "method_invocation": _invocation,
        **dict.fromkeys(("string_literal", "character_literal"), _string),
        "parenthesized_expression": Walker.condition_or_parentheses,
        "binary_expression": Walker.binary,
        "switch_label": _label,
    },
    function_name=_function_name,
)

JAVA = Language(
    name="java",
    family="java",
    suffixes=(".java",),
    grammar=("tree_sitter_java", "language"),
    syntax=_SYNTAX,
    resolver=_Resolver,
    test_paths=r"(^|/)src/(\w+Test|testFixtures|it)/|[a-z0-9](Tests?|IT|TestCase)\.java$",
    source_paths=r"(^|/)src/main/java/",
    generated_paths=r"(^|/)generated-(test-)?sources/",
    looks_generated=lambda source: bool(re.search(rb"(?m)^@([\w.]+\.)?Generated\b", source)),
    directives=r"NOSONAR|NOPMD|CHECKSTYLE|noinspection\b|@formatter:|spotless:|\$NON-NLS|falls? ?through$",
    gaps=(
        Gap(rb"(?m)^[ \t]*import +module +[\w.]+ *;"),
        Gap(rb"(?:instanceof |case |[(,])\s*((?:\w+\.)+)(?=[A-Z]\w*(?:<[^()]*>)?\()"),  # a qualified record pattern
        Gap(rb"(?:case |[(,]\s*)(final)\b"),  # in a pattern
        Gap(rb"case +" + _PATTERN + rb"((?:\s*,\s*" + _PATTERN + rb")++)(?=\s*(?:->|:|when\b))"),  # several in one case
        Gap(rb"@[\w.]+ *(?=\.\.\.)"),
        # After other statements of a constructor.
        Gap(rb"[;}](?:\s|//[^\n]*\n|/\*(?:[^*]|\*(?!/))*+\*/)*+(?=(?:super|this) *\()(\w)", b"_"),
    ),
)
