"""Where a tree has errors, and whether one of them is a string or a comment that is never closed."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.indentation import long_tokens

if TYPE_CHECKING:
    from tree_sitter import Node

_QUOTES = (b'"', b"'", b"`")
_BARE_QUOTE = rb"\w{0,3}[\"'`]+"  # which some grammars give a name, as the start or the end of a string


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


def unclosed_row(source: bytes, root: "Node", faults: Sequence["Node"], line_comment: str) -> int | None:
    """The row on which a string or a comment opens that has no end."""
    rows = [*_unclosed_string(source, root, faults)][:1]
    if line_comment == "//":
        rows += [*_unclosed_comment(source, root)][:1]
    return min(rows, default=None)


def _unclosed_comment(source: bytes, root: "Node") -> Iterator[int]:
    for opener in re.compile(rb"/\*").finditer(source, source.rfind(b"*/") + 1):
        holder = root.descendant_for_byte_range(*opener.span())
        if holder is None or holder.has_error or holder.child_count or holder.type == "/*":
            yield source.count(b"\n", 0, opener.start())


def _unclosed_string(source: bytes, root: "Node", faults: Sequence["Node"]) -> Iterator[int]:
    strays: dict[bytes, list[int]] = {quote: [] for quote in _QUOTES}
    for fault in faults:
        loose = fault.type.encode() if fault.is_missing else _loose_text(source, fault)
        for row, line in enumerate(loose.split(b"\n"), fault.start_point[0]):
            for quote in _QUOTES:
                strays[quote] += [row] * (line.count(quote) % 2)
    for quote, rows in strays.items():
        if len(rows) % 2:
            yield min([rows[0], *_runaway_strings(source, root, faults, quote)])


def _loose_text(source: bytes, fault: "Node") -> bytes:
    """Its text, less the parts that the parser made sense of."""
    text, pending = bytearray(source[fault.start_byte : fault.end_byte]), list(fault.children)
    while pending:
        node = pending.pop()
        start, end = (offset - fault.start_byte for offset in node.byte_range)
        if node.has_error:
            pending += node.children
        elif node.is_named and not re.fullmatch(_BARE_QUOTE, text[start:end]):
            text[start:end] = re.sub(rb".", b" ", text[start:end])
    return bytes(text) if fault.is_error else b""


def _runaway_strings(source: bytes, root: "Node", faults: Sequence["Node"], quote: bytes) -> Iterator[int]:
    """An open string ends at the next one's first quote, and the parser stumbles only over what follows that."""
    stumbles = {fault.start_point[0] for fault in faults}
    for token in long_tokens(root):
        last, after = token.end_point[0], source[token.end_byte : token.end_byte + 1]
        if source[token.end_byte - 1 : token.end_byte] == quote and (after.isalnum() or stumbles & {last, last + 1}):
            yield token.start_point[0]
