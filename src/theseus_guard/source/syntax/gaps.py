"""Gets a grammar past valid syntax that it rejects, by respelling it with every byte offset and line kept."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.table import Gap

if TYPE_CHECKING:
    from tree_sitter import Node, Parser


def respelled(source: bytes, gaps: Iterable[Gap], parser: "Parser") -> bytes:
    for gap in gaps:
        if not re.search(gap.cue, source):
            continue
        everywhere = _respelled_in(source, gap, [(0, len(source))])
        if gap.within and everywhere != source:
            # Only a tree without the error can tell which matches were the cause.
            source = _respelled_in(source, gap, _extents(parser.parse(everywhere).root_node, gap.within.split()))
        else:
            source = everywhere
    return source


def _respelled_in(source: bytes, gap: Gap, extents: Iterable[tuple[int, int]]) -> bytes:
    result, pattern = bytearray(source), re.compile(gap.pattern)
    for match in (match for extent in extents for match in pattern.finditer(source, *extent)):
        start, end = match.span(pattern.groups)
        if start >= 0:
            result[start:end] = gap.spelling + re.sub(rb".", b" ", source[start + len(gap.spelling) : end])
    return bytes(result)


def _extents(root: "Node", kinds: list[str]) -> Iterator[tuple[int, int]]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in kinds:
            yield node.byte_range
        else:
            pending += node.named_children
