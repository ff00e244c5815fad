"""Where a tree has errors, and which of its tokens span lines."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

TEXT_KINDS = ("string", "heredoc", "nowdoc")


def faults_in(root: "Node") -> list["Node"]:
    """The outermost nodes that the parser skipped or made up, in order."""
    found, pending = [], [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        if inner:
            pending += reversed(inner)
        else:
            found.append(node)
    return found


def rows_of(fault: "Node") -> tuple[int, int]:
    """The first and the last, from 0. A node whose missing part is hidden lacks it at its end."""
    first, (last, column) = fault.start_point[0], fault.end_point
    last = last if column else max(first, last - 1)
    return first if fault.is_error else last, last


def long_tokens(root: "Node") -> Iterator["Node"]:
    """The strings, comments and other tokens that span lines, in order."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.start_point[0] == node.end_point[0]:
            continue
        is_whole = not node.child_count or any(kind in node.type for kind in (*TEXT_KINDS, "comment"))
        if is_whole and not node.has_error:
            yield node
        elif node.is_error:
            # A parser that has lost its way may take any text for the inside of a string that nothing opened.
            pending += (child for child in reversed(node.named_children) if child.type != "string_content")
        else:
            pending += reversed(node.named_children)
