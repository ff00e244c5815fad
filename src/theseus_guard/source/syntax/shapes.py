"""Finds the name, the parameters and the body of a function, wherever its grammar keeps them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.table import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node


class Shape(NamedTuple):
    """The parts of one function. `head`, `body` and `tail` are its children."""

    name: str
    name_node: "Node | None"
    parameters: list["Node"]
    head: list["Node"]
    body: list["Node"]
    tail: Sequence["Node"] = ()
    listed: bool = False


def shape_of(node: "Node", syntax: Syntax) -> Shape | None:
    """None for a function without a body."""
    parts, children = syntax.parts.get(node.type), node.children
    body = select(node, parts.body if parts else "body")
    if not body:
        return None
    name_node = first(node, parts.name if parts else "name")
    name = syntax.function_name(node) if syntax.function_name else _plain_name(name_node)
    if parts is None:
        parameters = [one for field in syntax.parameter_fields.split() for one in node.children_by_field_name(field)]
        return Shape(name, name_node, parameters, [child for child in children if child != body[0]], body[:1])
    if name_node and name_node.start_byte < node.start_byte:
        name_node = None  # a getter and a setter share their property's name, but each starts on its own line
    start, end = children.index(body[0]), children.index(body[-1]) + 1
    head, tail = children[:start], children[end:]
    return Shape(name, name_node, select(node, parts.parameters), head, children[start:end], tail, parts.listed)


def _plain_name(node: "Node | None") -> str:
    """`Bill<T> :: total` is `Bill.total`."""
    if node is None or node.text is None:
        return ""
    written = " ".join(node.text.decode(errors="replace").split())
    return re.sub(r"(<[^<>]*>)? ?:: ?", ".", written).strip("`$")
