"""Finds the lines to blame for a syntax error, by parsing each block of a file without its neighbours.

The parser's own account is not enough: after one open bracket it reports the end of the file.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.faults import faults_in, rows_of
from theseus_guard.source.syntax.indentation import Block, Layout
from theseus_guard.source.syntax.table import Language

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_CONTEXT = 60  # rows around a block, which are parsed again with each of its neighbours
_MAX_HEADING = 4  # lines such as a decorator or a return type, which are nothing by themselves


class Search:
    def __init__(self, language: Language, layout: Layout, root: "Node") -> None:
        self._language, self._layout, self._root = language, layout, root
        self._functions = frozenset(language.syntax.functions.split())
        self._faults = faults_in(root)
        self._fault_rows = list(map(rows_of, self._faults))
        self._last_rows = [last for _, last in self._fault_rows]

    def culprits(self) -> list[Block]:
        root, layout = self._root, self._layout
        holders = [root] if root.is_error else [child for child in root.children if child.has_error]
        troubled = {row for node in holders for row in range(node.start_point[0], node.end_point[0] + 1)}
        blocks = [
            block
            for block in layout.blocks(layout.code_rows)
            if not troubled.isdisjoint(range(block.first, block.last + 1))
        ]
        opening_tag = [row for row in layout.code_rows[:1] if layout.lines[row].startswith(b"<?")]
        return [found for block in self._failing(blocks, opening_tag) for found in self._narrowed(block, opening_tag)]

    def _failing(self, blocks: Sequence[Block], context: Sequence[int]) -> Iterator[Block]:
        heading: list[Block] = []
        for block in blocks:
            starts = [line.first for line in heading[-_MAX_HEADING:]]
            joined = next((first for first in starts if self._parses(first, block.last, context)), None)
            if joined is not None:
                yield from (line for line in heading if line.first < joined)
                heading = []
            elif self._is_read_well(block) or self._parses(block.first, block.last, context):
                yield from heading
                heading = []
            elif block.first == block.last:
                heading.append(block)
            else:
                yield from (*heading, block)
                heading = []
        yield from heading

    def _narrowed(self, block: Block, context: Sequence[int]) -> list[Block]:
        context = sorted({*context, *block.own})
        inner = self._layout.blocks(block.inner) if len(context) <= _MAX_CONTEXT else []
        frame_holds = bool(inner) and self._parses(block.first, block.first - 1, context)
        failing = list(self._failing(inner, context)) if frame_holds else []
        if failing:
            return [found for one in failing for found in self._narrowed(one, context)]
        return [] if self._is_mostly_read(block) else [block]

    def _parses(self, first: int, last: int, context: Sequence[int]) -> bool:
        layout = self._layout
        before = [layout.text(row, layout.end_of(row)) for row in context if row < first]
        after = [layout.text(row, layout.end_of(row)) for row in context if row > last]
        return not parsing.parse(self._language, b"".join([*before, layout.text(first, last), *after])).has_error

    def _node_of(self, block: Block) -> "Node | None":
        """The node that starts and ends where the block does."""
        start = (block.first, self._layout.indent(block.first))
        node = self._root.descendant_for_point_range(start, (block.last, self._layout.indent(block.last) + 1))
        if node is None or node.is_error:
            return None
        return node if (node.start_point[0], node.end_point[0]) == (block.first, block.last) else None

    def _faults_within(self, block: Block) -> range:
        first = last = bisect_left(self._last_rows, block.first)
        while last < len(self._faults) and self._fault_rows[last][0] <= block.last:
            last += 1
        return range(first, last)

    def _is_read_well(self, block: Block) -> bool:
        """The whole file's tree agrees with the indentation, and keeps any error inside this one function."""
        faults = (self._faults[index] for index in self._faults_within(block))
        return self._node_of(block) is not None and all(self._is_in_function(fault, block) for fault in faults)

    def _is_in_function(self, fault: "Node", block: Block) -> bool:
        node = self._root.child_with_descendant(fault)
        while node is not None and node != fault:
            if (
                node.type in self._functions
                and node.start_point[0] <= block.own[-1]
                and node.end_point[0] == block.last
            ):
                return self._layout.indent(node.start_point[0]) == self._layout.indent(block.first)
            node = node.child_with_descendant(fault)
        return False

    def _is_mostly_read(self, block: Block) -> bool:
        """A class whose heading holds a macro, say: its members are better left in the tree."""
        rows = [self._fault_rows[index] for index in self._faults_within(block)]
        spoiled = sum(last - first + 1 for first, last in rows)
        return self._node_of(block) is not None and 2 * spoiled < block.last - block.first
