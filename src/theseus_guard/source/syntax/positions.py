"""Finds where the codes of a body stand in its file. The facts leave this out, as only a finding needs it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.codes import code_of
from theseus_guard.source.syntax.fingerprint import body_extent
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import Walker, end_line_of, line_of

if TYPE_CHECKING:
    from tree_sitter import Node


class Piece(NamedTuple):
    """A range of codes, and its lines."""

    start: int
    end: int
    line: int
    end_line: int


class Layout(NamedTuple):
    lines: list[int]  # of each code
    statements: list[Piece]  # in the order of their starts


class _LineWalker(Walker):
    """Notes the line of each token. It skips the functions and statements that lie outside the `wanted` lines."""

    def __init__(self, language: Language, source: bytes, root: "Node", wanted: range) -> None:
        super().__init__(language.syntax, parsing.actions_of(language, annotations=False), source, root)
        self.lines = [0]
        self.statements: list[Piece] = []
        self._wanted = wanted
        self._statement_kinds = frozenset(self.syntax.statements.split())
        self._skippable = self._statement_kinds.union(self.syntax.functions.split(), self.syntax.parts)

    def _keep_pace(self, line: int) -> None:
        """Readers write and take back tokens by themselves, so the lines catch up afterwards."""
        del self.lines[len(self.tokens) :]
        self.lines += [line] * (len(self.tokens) - len(self.lines))

    def visit(self, nodes: Sequence["Node"]) -> None:
        for node in nodes:
            start, line, end_line = len(self.tokens), line_of(node), end_line_of(node)
            if (end_line < self._wanted.start or line >= self._wanted.stop) and node.type in self._skippable:
                self.tokens.append(t.END_STATEMENT)
                continue
            self._keep_pace(line)
            Walker.visit(self, (node,))
            self._keep_pace(end_line)
            if node.type in self._statement_kinds and len(self.tokens) > start:
                self.statements.append(Piece(start, len(self.tokens), line, end_line))

    def statement(self, node: "Node") -> None:
        start = len(self.tokens)
        super().statement(node)
        self._keep_pace(end_line_of(node))
        if len(self.tokens) > start:
            self.statements.append(Piece(start, len(self.tokens), line_of(node), end_line_of(node)))


class Positions:
    def __init__(self, language: Language, content: bytes) -> None:
        self._language = parsing.dialect_of(language, content)
        self._source = parsing.decoded(self._language, content)
        self._root = parsing.parse(self._language, self._source)
        if self._root.has_error:
            from theseus_guard.source.syntax.broken import readable

            reading = readable(self._language, self._source, self._root)
            self._source, self._root = reading.source, reading.root

    def layout(self, lines: range, length: int) -> Layout | None:
        """Lays out the function on these lines that has so many codes. Gives None if a syntax error hides it."""
        walker = _LineWalker(self._language, self._source, self._root, lines)
        with parsing.deep_recursion():
            walker.visit((self._root,))
        for unit in walker.units:
            extent = body_extent(walker.tokens, unit)
            if end_line_of(unit.node) == lines[-1]:
                coded = [index for index in extent if code_of(walker.tokens[index])]
                if len(coded) == length:
                    return Layout([walker.lines[index] for index in coded], _statements(walker, extent, coded))
        return None


def _statements(walker: _LineWalker, extent: range, coded: Sequence[int]) -> list[Piece]:
    """Gives the statements among these tokens, counted in those of them that have a code."""
    return sorted(
        one._replace(start=bisect_left(coded, one.start), end=bisect_left(coded, one.end))
        for one in walker.statements
        if extent.start <= one.start and one.end <= extent.stop
    )
