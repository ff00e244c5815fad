"""Paths from a node to its parts, for grammars that do not keep them in a field of their own.

Steps are joined by `/`. Alternatives are joined by ` | `, and the first that finds anything counts.

    declarator     the children in that field
    :identifier    the children of that kind
    *              all named children, less comments
    ..pointer      the first node of that kind at or below this one
    ^assignment    the parent, if it is of that kind; `^` alone for any parent
    >'->'          the named children after that token
    <'='           the named children before it
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


def select(node: "Node", selector: str) -> list["Node"]:
    if selector.isidentifier():
        return node.children_by_field_name(selector)
    for path in selector.split(" | ") if selector else ():
        found = [node]
        for step in path.split("/"):
            found = [reached for start in found for reached in _step(start, step)]
        if found:
            return found
    return []


def first(node: "Node", selector: str) -> "Node | None":
    return next(iter(select(node, selector)), None)


def _step(node: "Node", step: str) -> list["Node"]:
    if step == "*":
        return _code(node.children)
    if step.startswith(":"):
        return [child for child in node.children if child.type == step[1:]]
    if step.startswith(".."):
        return _first_below(node, step[2:])
    if step.startswith("^"):
        parent = node.parent
        return [parent] if parent and step[1:] in ("", parent.type) else []
    if step.startswith((">", "<")):
        kinds = [child.type for child in node.children]
        if step[2:-1] not in kinds:
            return []
        position = kinds.index(step[2:-1])
        return _code(node.children[position + 1 :] if step.startswith(">") else node.children[:position])
    return node.children_by_field_name(step)


def _code(nodes: list["Node"]) -> list["Node"]:
    return [node for node in nodes if node.is_named and (node.is_error or not node.is_extra)]


def _first_below(node: "Node", kind: str) -> list["Node"]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type == kind:
            return [node]
        pending += reversed(node.named_children)
    return []
