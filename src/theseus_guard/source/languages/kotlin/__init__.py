"""Kotlin. It writes its imports as Java does, and the two share a resolver."""

import re
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.java import JAVA
from theseus_guard.source.languages.kotlin.gaps import GAPS
from theseus_guard.source.languages.kotlin.packages import add_named_imports
from theseus_guard.source.syntax.readers import interpolated, keyed, sequence
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.table import ALL_CHILDREN, Language, Parts, Syntax
from theseus_guard.source.syntax.walker import Walker, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

# The grammar reads these as names.
_KEYWORDS = {
    **{word: t.BOOLEAN + word for word in (b"true", b"false")},
    **{word: t.FIXED + word for word in (b"null", b"break", b"continue")},
}
_PARAMETERS = ":function_value_parameters"
_BODY = ":function_body | :block"
_HOLDER = "^property_declaration/:variable_declaration/:identifier"


def _source_file(walker: Walker, node: "Node") -> None:
    walker.visit_statements(node.children)
    walker.tokens[:] = map(_KEYWORDS.get, walker.tokens, walker.tokens)
    add_named_imports(walker, node)


def _import(walker: Walker, node: "Node") -> None:
    name = word_of(first(node, ":qualified_identifier | :identifier")).replace("`", "")
    walker.add_import(node, name, "*" if any(child.type == "*" for child in node.children) else "")
    walker.tokens.append(t.MODULE + name.encode())


def _line_string(walker: Walker, node: "Node") -> None:
    """The grammar leaves `$name` as text in a string of one line."""
    start, position = len(walker.tokens), node.start_byte + 1
    for hole in [*select(node, ":interpolation"), None]:
        text = walker.source[position : hole.start_byte if hole else node.end_byte - 1]
        for index, piece in enumerate(re.split(rb"(?<!\\)\$([A-Za-z_]\w*)", text)):
            if piece:
                walker.tokens.append(piece if index % 2 else t.STRING + piece)
        if hole:
            walker.visit(hole.named_children)
            position = hole.end_byte
    if len(walker.tokens) == start:
        walker.string(b"")


def _when_entry(walker: Walker, node: "Node") -> None:
    if node.child_by_field_name("condition"):
        walker.unit.decisions += 1
        walker.fixed(b"case")
    walker.visit(node.children)
    walker.tokens.append(t.END_STATEMENT)


def _value_parameters(walker: Walker, node: "Node") -> None:
    walker.unit.decisions += len(select(node, ":="))
    walker.visit(node.children)


def _with_last_line_ended(source: bytes) -> bytes:
    """The grammar's scanner never returns from an annotation that ends the file."""
    return source if source.endswith(b"\n") else source + b"\n"


_SYNTAX = Syntax(
    names="identifier",
    members="",
    numbers="number_literal float_literal",
    booleans="",
    comments="line_comment block_comment shebang",
    ignored="';'",
    annotations="annotation file_annotation",
    parentheses="parenthesized_expression",
    operations="unary_expression as_expression is_expression in_expression infix_expression range_expression",
    statements="",
    blocks="",
    decisions="if_expression for_statement while_statement do_while_statement catch_block '&&' '||' '?:'",
    branches="if_expression when_expression try_expression",
    imports="import package_header",
    functions="",
    parts={
        "function_declaration": Parts("name", _PARAMETERS, _BODY),
        "secondary_constructor": Parts(":constructor", _PARAMETERS, _BODY),
        "anonymous_initializer": Parts(":init", "", _BODY),
        **dict.fromkeys(("getter", "setter"), Parts(_HOLDER, ":identifier", _BODY)),
        "anonymous_function": Parts(_HOLDER, _PARAMETERS, _BODY),
        "lambda_literal": Parts(_HOLDER, ":lambda_parameters", ">'->' | >'{'", listed=True),
    },
    classes=dict.fromkeys(("class_declaration", "object_declaration", "object_literal"), "name"),
    binders={"variable_declaration": ":identifier", "catch_block": ":identifier"},
    patterns=dict.fromkeys(
        (
            "function_value_parameters",
            "parameter",
            "lambda_parameters",
            "variable_declaration",
            "multi_variable_declaration",
        ),
        ALL_CHILDREN,
    ),
    readers={
        "source_file": _source_file,
        "import": _import,
        **dict.fromkeys(("block", "class_body"), sequence),
        "string_literal": _line_string,
        "multiline_string_literal": interpolated("string_content"),
        "interpolation": lambda walker, node: walker.visit(node.named_children),
        "character_literal": Walker.quoted,
        "value_argument": keyed("<'='"),
        "enum_entry": keyed(":identifier"),
        "when_entry": _when_entry,
        "function_value_parameters": _value_parameters,
        "binary_expression": Walker.binary,
    },
    spellings={"'when'": "switch"},
    member_operators=". ?. ::",
    implicit_self=True,
)

KOTLIN = Language(
    name="kotlin",
    family=JAVA.family,
    suffixes=(".kt", ".kts"),
    grammar=("tree_sitter_kotlin", "language"),
    syntax=_SYNTAX,
    resolver=JAVA.resolver,
    test_paths=r"(^|/)src/(\w+Test|testFixtures|it)/|[a-z0-9](Tests?|IT|TestCase)\.kt$",
    source_paths=r"(^|/)src/(main|\w+Main)/(kotlin|java)/",
    generated_paths=r"(^|/)generated-(test-)?sources/",
    directives=r"ktlint-(dis|en)able|noinspection\b|@formatter:|spotless:|NOSONAR|language=\w+$|(end)?region\b",
    comments_nest=True,
    one_line_strings="string_literal",
    # After an error its scanner looks for the end of a raw string, and takes the end of the file for a semicolon.
    skips_to_the_end=b"$x",
    gaps=GAPS,
    prepare=_with_last_line_ended,
    misreads="syntax that it does not know",
)
