"""Reads the types, lists of fields and tables that stand outside any function.

Cannot see one without a name, such as a default export, or one that a function builds.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from theseus_guard.model import Data
from theseus_guard.source.syntax.walker import Walker, code_children, end_line_of, line_of, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

FEWEST_ENTRIES = 5
_MOST_ENTRIES, _LONGEST_ENTRY = 100, 160  # the start of a large table is enough to know it by

# Kinds of node, in all our grammars, whose children are the members of a type.
_TYPES = frozenset(
    "block body_statement class_body class_parameters const_declaration declaration_list enum_body enum_class_body "
    "enum_declaration_list enum_member_declaration_list enum_variant_list enumerator_list field_declaration_list "
    "formal_parameters interface_body interface_type object_type parameter_list union_type".split()
)
# Those kinds are also the blocks and the signatures of other things, so these count only under such a parent.
_ONLY_UNDER = {
    "block": ("class_definition",),
    "body_statement": ("class", "module"),
    "declaration_list": ("class_declaration", "struct_declaration", "record_declaration", "interface_declaration"),
    "formal_parameters": ("record_declaration",),
    "parameter_list": ("record_declaration",),
}
# Kinds whose children are the rows of a table.
_TABLES = frozenset(
    "array array_creation_expression array_expression array_initializer array_literal collection_expression dictionary "
    "dictionary_literal hash initializer_expression initializer_list list literal_value object set string_array "
    "symbol_array tuple".split()
)
# These languages build a table by a call, as in `List.of(…)` and `mapOf(…)`.
_ARGUMENTS, _TABLE_BUILDER = ("argument_list", "value_arguments"), rb"(\w+\.of(Entries)?|Arrays\.asList|\w+Of)\b"
_NO_ENTRIES = frozenset(("attribute_item", "access_specifier", "decorator", "pass_statement"))
_NOT_DATA = frozenset(("decorator", "attribute_item", "attribute_list", "annotation", "attribute"))
_LISTS_OF_EXPORTS = ("__all__", "module.exports")  # they name what is defined elsewhere, as an import does
_NAME_FIELDS = ("name", "left", "declarator")
_NAMED_BY_FIRST_CHILD = ("property_declaration", "const_element", "const_declaration")


def data_in(walker: Walker) -> Iterator[Data]:
    """Yields each in the order of the file."""
    not_entries = [*(unit.node for unit in walker.units), *walker.docstrings]
    starts = sorted(node.start_byte for node in not_entries)
    for node in _lists(walker, skipped={node.id for node in not_entries}):
        entries = dict.fromkeys(_spelled(one) for one in _members(node) if not _holds_any(one, starts))
        holder = _named_holder(node) if len(entries) >= FEWEST_ENTRIES else None
        if holder is not None and _name_of(holder) not in _LISTS_OF_EXPORTS:
            kind: Literal["table", "type"] = "table" if _is_table(node) else "type"
            yield Data(_name_of(holder), line_of(holder), end_line_of(holder), kind, tuple(entries)[:_MOST_ENTRIES])


def _lists(walker: Walker, skipped: set[int]) -> Iterator["Node"]:
    """Yields the nodes that list members or rows, outside tests. A table inside a table is only one of its rows."""
    tests = sorted(unit.node.start_byte for unit in walker.units if unit.test)
    waiting = [node for node in reversed(walker.module.node.named_children) if not _holds_any(node, tests)]
    while waiting:
        node = waiting.pop()
        if node.descendant_count <= FEWEST_ENTRIES or node.id in skipped or node.type in _NOT_DATA:
            continue
        if _is_table(node) or node.type == "union_type":
            yield node
            continue
        if _is_type(node):
            yield node
        waiting += reversed(node.named_children)


def _holds_any(node: "Node", starts: list[int]) -> bool:
    return bisect_left(starts, node.start_byte) != bisect_left(starts, node.end_byte)


def _is_type(node: "Node") -> bool:
    if node.type in _ONLY_UNDER:
        return node.parent is not None and node.parent.type in _ONLY_UNDER[node.type]
    return node.type in _TYPES


def _is_table(node: "Node") -> bool:
    if node.type in _ARGUMENTS:
        return bool(re.match(_TABLE_BUILDER, text_of(node.parent)))
    # In Java this is `new int[] {…}`, whose rows are one level down.
    return node.type in _TABLES and node.child_by_field_name("dimensions") is None


def _members(node: "Node") -> list["Node"]:
    members = code_children(node)
    while node.type == "union_type" and members and members[0].type == "union_type":
        members[:1] = code_children(members[0])  # `a | b | c` is parsed as `(a | b) | c`
    return [one for one in members if one.type not in _NO_ENTRIES]


def _spelled(entry: "Node") -> str:
    """Keeps the words and signs of an entry, and drops its comments, quotes and layout."""
    text = text_of(entry)[: 4 * _LONGEST_ENTRY].decode(errors="replace")
    code = re.sub(r"(?m)(^|\s)(//|# ).*|/\*(?s:.*?)\*/", "", text)
    return " ".join(re.findall(r"\w+|[^\w\s'\"`,;(){}:]", code))[:_LONGEST_ENTRY]


def _named_holder(node: "Node") -> "Node | None":
    """Finds the declaration that gives a list its name. A block of constants goes by its first."""
    holder = node if node.type == "const_declaration" else node.parent
    while holder is not None and not _name_of(holder):
        holder = holder.parent
    return holder


def _name_of(node: "Node") -> str:
    if node.type.endswith(("invocation", "expression", "argument")) and node.type != "assignment_expression":
        return ""  # the `name` of a call is its callee
    named = next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None)
    if named is None and node.type in _NAMED_BY_FIRST_CHILD:
        named = next((child for child in code_children(node) if "modifier" not in child.type), None)
    word = re.search(r"[\w$.]+", word_of(named)[:_LONGEST_ENTRY])
    return word[0] if word else ""
