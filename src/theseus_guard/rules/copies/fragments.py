"""Which repeats are worth a finding, how sure each is, and which lines it covers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from theseus_guard.model import FunctionInFile, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, idioms
from theseus_guard.rules.copies.repeats import Repeat
from theseus_guard.settings import Settings
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.syntax.positions import Layout, Piece, Positions

_SURE_TOKENS, _SURE_IDENTICAL, _SURE_LINES = 100, 60, 10
_LIKELY_IDENTICAL, _LIKELY_LINES = 70, 9
_LEAST_IDENTICAL = 50  # in one of `_SURE_TOKENS` that only warns
_SAME_VALUES, _MOST_VALUES, _NEARLY_ALL_VALUES = 0.65, 0.8, 0.9
_VARIETY, _VARIETY_WITHOUT_LOGIC, _AMPLE_VARIETY = 0.5, 0.6, 110  # two shares, and a count that is enough by itself
_RICH_VARIETY = 0.67
_CLOSERS = ")]}>/" + c.END_STATEMENT + c.END_BLOCK
_LOGIC = "if for while match switch when try && || and or elif case unless"


class Size(NamedTuple):
    tokens: int  # that agree, names and values aside
    identical: int  # in the longest run that differs only in local names
    distinct: int  # runs of four tokens; a table or a ladder has few
    same_values: float  # the share of its literals and bare names that agree
    calls: int  # and elements of markup
    logic: int

    @property
    def is_varied(self) -> bool:
        share = _VARIETY if self.logic else _VARIETY_WITHOUT_LOGIC
        return self.distinct >= min(share * self.tokens, _AMPLE_VARIETY)

    @property
    def is_rich(self) -> bool:
        """The branches of a hand-written parser are not: they are made of the same few phrases."""
        return self.distinct >= min(_RICH_VARIETY * self.tokens, _AMPLE_VARIETY)

    @property
    def is_a_frame(self) -> bool:
        """A few calls round values of its own, as a command's preamble is round its flags and messages."""
        return self.same_values < _MOST_VALUES and self.distinct < _AMPLE_VARIETY


class Fragment(NamedTuple):
    repeat: Repeat
    place: Place
    twin: Place
    tokens: int
    is_sure: bool


def size_of(repeat: Repeat) -> Size:
    shared, identical, values, same_values = "", 0, 0, 0
    for own, other in repeat.pairs():
        shared += c.shape(own)
        run = 0
        for mine, theirs, blank in zip(c.without_locals(own), c.without_locals(other), c.shape(own), strict=True):
            if mine != theirs:
                run = 0
                values += 1
            elif mine not in c.MARKS:
                run += 1
                identical = max(identical, run)
                if mine != blank:
                    values += 1
                    same_values += 1
    return Size(
        tokens=c.size(shared),
        identical=identical,
        distinct=len({shared[start : start + 4] for start in range(len(shared) - 3)}),
        same_values=same_values / values if values else 1.0,
        calls=len(re.findall(rf"[{c.NAMES}{c.MEMBERS}{c.ANY_NAME}]!?\(|<{c.ANY_NAME}[{c.KEYS}]", shared)),
        logic=len(re.findall(f"[{c.codes_of(t.FIXED, _LOGIC)}]", shared)),
    )


def _grade(size: Size, lines: int, settings: Settings) -> Literal["sure", "likely", ""]:
    """A team that has raised the floor of `duplicate` has raised these in step."""
    scale = max(1.0, settings.min_tokens / Settings().min_tokens)
    identical, work = size.identical / scale, size.calls + size.logic
    if not size.is_varied or work < 2:
        return ""
    is_large = size.tokens >= _SURE_TOKENS * scale and lines >= _SURE_LINES and size.same_values >= _SAME_VALUES
    # The loop over the rows of a query agrees for a while and then has other values.
    least = _SURE_IDENTICAL if size.same_values >= _NEARLY_ALL_VALUES else _LIKELY_IDENTICAL
    if is_large and identical >= least and work >= 3 and not size.is_a_frame:
        return "sure"
    is_likely = identical >= _LIKELY_IDENTICAL and lines >= _LIKELY_LINES
    return "likely" if is_likely or (is_large and size.is_rich and identical >= _LEAST_IDENTICAL) else ""


class Locator:
    """Finds the lines of a repeat. That takes a second reading of its files, so only what is large enough gets here."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._positions = cache(lambda path: Positions(snapshot.language(path), snapshot.content(path)))
        self.layout = cache(self._layout)
        self._stripped: dict[FunctionInFile, tuple[FunctionInFile, list[int]]] = {}

    def stripped(self, placed: FunctionInFile, kept: list[int]) -> FunctionInFile:
        """The function with only these of its codes, which can still be located."""
        codes = "".join(map(placed.body.codes.__getitem__, kept))
        variant = placed._replace(body=placed.body._replace(codes=codes))
        self._stripped[variant] = placed, kept
        return variant

    def whole(self, placed: FunctionInFile) -> FunctionInFile:
        return self._stripped[placed][0] if placed in self._stripped else placed

    def _layout(self, placed: FunctionInFile) -> Layout | None:
        if placed in self._stripped:
            whole, kept = self._stripped[placed]
            layout = self.layout(whole)
            return layout and layout.only(kept)
        return self._positions(placed.path).layout(placed.function.end_line, len(placed.body.codes))

    def place(self, placed: FunctionInFile, piece: Piece) -> Place:
        """Named after the innermost function that holds it."""
        functions = self._snapshot.functions(placed.path)
        holders = [one for one in functions if one.body and one.line <= piece.line and piece.end_line <= one.end_line]
        return Place(placed.path, piece.line, (holders[-1] if holders else placed.function).name, piece.end_line)


def whole_part(layout: Layout, codes: str, extent: range) -> Piece:
    """The whole statements in a range of codes or, where it lies within one statement, the whole lines."""
    inside = [one for one in layout.statements if extent.start <= one.start and one.end <= extent.stop]
    if inside:
        last = max(inside, key=lambda one: one.end)
        if 2 * (last.end - inside[0].start) >= len(extent):
            return Piece(inside[0].start, last.end, inside[0].line, last.end_line)
    lines, start, end = layout.lines, extent.start, extent.stop
    while 0 < start < end - 1 and (lines[start - 1] == lines[start] or codes[start] in _CLOSERS):
        start += 1
    while start + 1 < end < len(lines) and lines[end] == lines[end - 1]:
        end -= 1
    return Piece(start, end, lines[start], max(lines[start:end]))


def _whole_callback(layout: Layout, repeat: Repeat, settings: Settings) -> Piece | None:
    """An anonymous function in the repeat that would be a `duplicate` if it had a name."""
    for piece, statements in layout.callbacks:
        inside = repeat.within(piece.start, piece.end)
        if len(inside.runs) == 1 and len(inside.own) == piece.end - piece.start:
            size = size_of(inside)
            floor = clones.floor_of(repeat.here.body._replace(tokens=size.tokens, statements=statements), settings)
            is_same = size.identical == size.tokens or (floor == "renamed" and size.same_values >= _SAME_VALUES)
            if floor and is_same and size.is_varied and size.calls + size.logic >= 3:
                return piece
    return None


def _may_be_a_callback(repeat: Repeat) -> bool:
    codes = repeat.here.body.codes
    return len(repeat.own) == len(codes) or c.FUNCTION in codes[repeat.own.start : repeat.own.stop]


def could_be_sure(repeat: Repeat, settings: Settings) -> bool:
    """As far as can be told without its lines."""
    return len(repeat.own) >= _SURE_TOKENS and _grade(size_of(repeat), _SURE_LINES, settings) == "sure"


def fragment_of(repeat: Repeat, locator: Locator, settings: Settings) -> Fragment | None:
    here, there = repeat.here, repeat.there
    if (
        idioms.only_forwards(here)
        or idioms.are_overloads([here, there])
        or idioms.are_platform_twins(here.path, there.path)
    ):
        return None
    untrimmed = size_of(repeat)
    is_small = not _grade(untrimmed, _SURE_LINES, settings)
    if is_small and not (untrimmed.identical >= settings.min_tokens // 2 and _may_be_a_callback(repeat)):
        return None
    layout, twin_layout = locator.layout(here), locator.layout(there)
    if layout is None or twin_layout is None:
        return None
    piece = whole_part(layout, here.body.codes, repeat.own)
    trimmed = repeat.within(piece.start, piece.end)
    grade = _grade(size_of(trimmed), piece.end_line - piece.line + 1, settings)
    if not grade and (callback := _whole_callback(layout, repeat, settings)):
        piece, trimmed, grade = callback, repeat.within(callback.start, callback.end), "likely"
    if not grade:
        return None
    # Two queries in one frame are two functions.
    is_about_values = here.body.values != there.body.values and 5 * len(trimmed.own) > 4 * len(here.body.codes)
    place, twin = (
        locator.place(here, piece),
        locator.place(there, whole_part(twin_layout, there.body.codes, trimmed.other)),
    )
    return Fragment(trimmed, place, twin, len(trimmed.own), grade == "sure" and not is_about_values)


def shared_lines(one: Place, other: Place) -> int:
    if one.path != other.path:
        return 0
    return max(0, min(one.end_line, other.end_line) - max(one.line, other.line) + 1)


def lies_mostly_in(place: Place, others: Iterable[Place]) -> bool:
    return 2 * sum(shared_lines(place, other) for other in others) > place.end_line - place.line + 1


def by_place(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    """One list for each stretch of code, with a fragment for each of its twins. The order given is kept."""
    found: dict[str, list[list[Fragment]]] = defaultdict(list)
    for fragment in fragments:
        in_file = found[fragment.place.path]
        same = next((told for told in in_file if lies_mostly_in(fragment.place, [told[0].place])), None)
        if same is None:
            in_file.append([fragment])
        elif not lies_mostly_in(fragment.twin, [one.twin for one in same]):
            same.append(fragment)
    return [told for in_file in found.values() for told in in_file]
