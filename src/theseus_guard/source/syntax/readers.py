"""Readers that several languages share. Each takes a selector or some kinds of node, so that a table can name it."""

from typing import TYPE_CHECKING

from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.table import Reader
from theseus_guard.source.syntax.walker import Walker, text_of, unescaped

if TYPE_CHECKING:
    from tree_sitter import Node


def sequence(walker: Walker, node: "Node") -> None:
    """A block in a grammar where any expression can be a statement."""
    walker.visit_statements(node.children)


def verbatim(walker: Walker, node: "Node") -> None:
    """One token, spelled as written."""
    walker.fixed(b" ".join(text_of(node).split()))


def literal(walker: Walker, node: "Node") -> None:
    """A string whose delimiters are part of it."""
    walker.string(text_of(node))


def keyed(selector: str) -> Reader:
    """The selected child is a label, as in a named argument, and so stays itself beside a local of that name."""

    def read(walker: Walker, node: "Node") -> None:
        walker.visit_with_key(node, first(node, selector))

    return read


def interpolated(texts: str) -> Reader:
    """A string. Its children of these kinds are text, and the other named ones are code."""
    text_kinds = frozenset(texts.split())

    def read(walker: Walker, node: "Node") -> None:
        start = len(walker.tokens)
        in_text = False
        for part in node.named_children:
            if part.type in text_kinds:
                walker.string(_without_indentation(unescaped(text_of(part))), joined=in_text)
            else:
                walker.visit((part,))
            in_text = part.type in text_kinds
        if len(walker.tokens) == start:
            walker.string(b"")

    return read


def _without_indentation(text: bytes) -> bytes:
    """A string of several lines is indented with the code around it."""
    opening, *others = text.split(b"\n")
    return b"\n".join([opening, *map(bytes.lstrip, others)])


def deciding_if(selector: str) -> Reader:
    """A decision only where the selector finds something: a `case` but not a `default`, a parameter with a value."""

    def read(walker: Walker, node: "Node") -> None:
        if select(node, selector):
            walker.unit.decisions += 1
        walker.visit(node.children)

    return read
