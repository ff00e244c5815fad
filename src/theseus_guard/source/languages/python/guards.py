"""The branches of an `if` that only a type checker enters."""

import re
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.walker import Walker, code_children, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_FALSE = rb"False|0|None|(\w+\.)*_*(TYPE_CHECKING|MYPY|MYPY_CHECK_RUNNING)"


def _truth(condition: "Node", source: bytes) -> bool | None:
    """When the program runs. None if that depends."""
    parts, written = code_children(condition), text_of(condition)
    if condition.type in ("parenthesized_expression", "not_operator") and parts:
        inner = _truth(parts[0], source)
        return not inner if inner is not None and condition.type == "not_operator" else inner
    if condition.type == "boolean_operator":
        decisive = text_of(condition.child_by_field_name("operator")) == b"or"
        truths = {_truth(part, source) for part in parts}
        if decisive in truths:
            return decisive
        return None if None in truths else not decisive
    if written in (b"True", b"1"):
        return True
    is_alias = condition.type == "identifier" and re.search(rb"TYPE_CHECKING as " + written + rb"\b", source)
    return False if is_alias or re.fullmatch(_FALSE, written) else None


def read_if(walker: Walker, node: "Node") -> None:
    children = node.children
    if walker.source.find(b"import", *node.byte_range) < 0:
        walker.visit(children)
        return
    outside = unreached = walker.type_only
    for child in children:
        holder = node if child.type == "block" else child
        condition = holder.child_by_field_name("condition") if child.type in ("block", "elif_clause") else None
        truth = None if condition is None else _truth(condition, walker.source)
        walker.type_only = unreached or truth is False
        walker.visit((child,))
        unreached = unreached or truth is True
    walker.type_only = outside
