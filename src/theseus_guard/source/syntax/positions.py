"""Where the codes of a body stand in its file. Facts leave this out, as only a finding needs it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.codes import code_of
from theseus_guard.source.syntax.fingerprint import body_extent
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import Unit, Walker, end_line_of, line_of

if TYPE_CHECKING:
    from tree_sitter import Node


class Piece(NamedTuple):
    """A range of codes, and its lines."""

    start: int
    end: int
    line: int
    end_line: int

    def among(self, kept: Sequence[int]) -> "Piece":
        """Counted in the positions that are kept."""
        return self._replace(start=bisect_left(kept, self.start), end=bisect_left(kept, self.end))


class Layout(NamedTuple):
    lines: list[int]  # of each code
    statements: list[Piece]
    callbacks: list[tuple[Piece, int]]  # the body of each anonymous function, and how many statements it has
    tokens: list[bytes]  # the token that each code stands for

    def only(self, kept: Sequence[int]) -> "Layout":
        """As if the body held just the codes at these positions."""
        statements = [piece for piece in (one.among(kept) for one in self.statements) if piece.start < piece.end]
        callbacks = [(piece.among(kept), count) for piece, count in self.callbacks]
        tokens = [self.tokens[position] for position in kept]
        return Layout([self.lines[position] for position in kept], statements, callbacks, tokens)


class _LineWalker(Walker):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.lines = [0]
        self.pieces: list[Piece] = []  # the statements
        self._statement_kinds = frozenset(self.syntax.statements.split())

    def _keep_pace(self, line: int) -> None:
        """Readers write and take back tokens by themselves."""
        del self.lines[len(self.tokens) :]
        self.lines += [line] * (len(self.tokens) - len(self.lines))

    def visit(self, nodes: Sequence["Node"]) -> None:
        for node in nodes:
            start, line, end_line = len(self.tokens), line_of(node), end_line_of(node)
            self._keep_pace(line)
            Walker.visit(self, (node,))
            self._keep_pace(end_line)
            if node.type in self._statement_kinds and len(self.tokens) > start:
                self.pieces.append(Piece(start, len(self.tokens), line, end_line))

    def statement(self, node: "Node") -> None:
        start = len(self.tokens)
        super().statement(node)
        self._keep_pace(end_line_of(node))
        if len(self.tokens) > start:
            self.pieces.append(Piece(start, len(self.tokens), line_of(node), end_line_of(node)))


class Positions:
    def __init__(self, language: Language, content: bytes) -> None:
        walker = parsing.walked(language, parsing.decoded(language, content), _LineWalker)
        if walker.module.node.has_error:
            from theseus_guard.source.syntax.broken import readable

            walker = parsing.walked(language, readable(language, walker.source, walker.module.node).source, _LineWalker)
        assert isinstance(walker, _LineWalker)
        self._walker = walker
        self._ending_at: dict[int, list[Unit]] = {}
        for unit in walker.units:
            self._ending_at.setdefault(end_line_of(unit.node), []).append(unit)

    def layout(self, end_line: int, length: int) -> Layout | None:
        """Of the function that ends on that line and has so many codes. None if a syntax error hides it."""
        tokens = self._walker.tokens
        for unit in self._ending_at.get(end_line, ()):
            extent = body_extent(tokens, unit)
            coded = [index for index in extent if code_of(tokens[index])]
            if len(coded) == length:
                return self._layout(extent, coded)
        return None

    def _layout(self, extent: range, coded: list[int]) -> Layout:
        walker = self._walker

        def pieces(candidates: Iterable[Piece]) -> list[Piece]:
            inside = (one for one in candidates if extent.start <= one.start and one.end <= extent.stop)
            return [one.among(coded) for one in inside]

        callbacks = []
        for unit in walker.units:
            if not unit.name and extent.start - 1 <= unit.start <= unit.end <= extent.stop + 1:
                body = body_extent(walker.tokens, unit)
                whole = Piece(body.start, body.stop, line_of(unit.node), end_line_of(unit.node))
                callbacks += [(piece, unit.statements) for piece in pieces([whole])]
        lines, tokens = [walker.lines[index] for index in coded], [walker.tokens[index] for index in coded]
        return Layout(lines, sorted(pieces(walker.pieces)), callbacks, tokens)
