"""Finds the lines of a stretch of tokens. That takes a second reading of the file, so only a finding gets here."""

from functools import cache
from typing import NamedTuple

from theseus_guard.model import Function, FunctionInFile, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies.alignment import TELLING_RUN
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.syntax.positions import Layout, Piece, Positions

_CLOSERS = ")]}>/" + c.END_STATEMENT + c.END_BLOCK


class Span(NamedTuple):
    place: Place
    holder: Function  # the innermost named function around it
    positions: range  # in the body of the function that was aligned
    codes: str


def whole_span(one: FunctionInFile) -> Span:
    return Span(one.place, one.function, range(len(one.body.codes)), one.body.codes)


class Locator:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._positions = cache(lambda path: Positions(snapshot.language(path), snapshot.content(path)))
        self._layout = cache(lambda one: self._positions(one.path).layout(one.place.lines, len(one.body.codes)))

    def span(self, one: FunctionInFile, stretch: range) -> Span:
        """Gives the whole function if a syntax error hides its layout."""
        layout = self._layout(one)
        if layout is None:
            return whole_span(one)
        piece = whole_statements(layout, one.body.codes, stretch)
        holder = one.function
        for function in self._snapshot.functions(one.path):
            if function.body and function.line <= piece.line and piece.end_line <= function.end_line:
                holder = function
        place = Place(one.path, piece.line, holder.name, piece.end_line)
        return Span(place, holder, range(piece.start, piece.end), one.body.codes[piece.start : piece.end])


def whole_statements(layout: Layout, codes: str, stretch: range) -> Piece:
    """Trims a stretch to whole statements or, where it lies within one statement, to whole lines."""
    inside = [statement for statement in layout.statements if _lies_in(statement, stretch)]
    if inside:
        first, last = inside[0], max(inside, key=lambda statement: statement.end)
        if 2 * (last.end - first.start) >= len(stretch):
            return Piece(first.start, last.end, first.line, last.end_line)
    lines, start, end = layout.lines, stretch.start, stretch.stop
    while 0 < start < end - 1 and (lines[start - 1] == lines[start] or codes[start] in _CLOSERS):
        start += 1
    while start + 1 < end < len(lines) and lines[end] == lines[end - 1]:
        end -= 1
    return Piece(start, end, lines[start], max(lines[start:end]))


def _lies_in(statement: Piece, stretch: range) -> bool:
    """A statement may stick out a little, as when `return` on one side is `key =` on the other."""
    outside = max(0, stretch.start - statement.start) + max(0, statement.end - stretch.stop)
    return outside <= TELLING_RUN and 2 * outside < statement.end - statement.start
