"""Stretches of code that stand in two places, in the same words but for names and values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.model import FunctionInFile
from theseus_guard.source.syntax import codes as c

_ANCHOR, _STEP = 24, 16  # every shared run of 40 codes holds an anchor that starts at a multiple of the step
_COMMON_ANCHOR = 12  # places
_BRIDGE, _WIDEST_GAP = 14, 24  # a repeat goes on past an edit of so many codes if so many then agree again


class Repeat(NamedTuple):
    """`runs` holds the start in each function, and the length, of every run that they share, in order."""

    here: FunctionInFile
    there: FunctionInFile
    runs: tuple[tuple[int, int, int], ...]

    @property
    def own(self) -> range:
        return range(self.runs[0][0], self.runs[-1][0] + self.runs[-1][2])

    @property
    def other(self) -> range:
        return range(self.runs[0][1], self.runs[-1][1] + self.runs[-1][2])

    def pairs(self) -> Iterator[tuple[str, str]]:
        """The codes of each run on both sides."""
        for own, other, length in self.runs:
            yield self.here.body.codes[own : own + length], self.there.body.codes[other : other + length]

    def within(self, start: int, end: int) -> "Repeat":
        """Cut to these positions of its own side."""
        cuts = ((max(own, start), min(own + length, end), other - own) for own, other, length in self.runs)
        return self._replace(runs=tuple((low, low + shift, high - low) for low, high, shift in cuts if low < high))


def _run_through(one: str, other: str, own: int, there: int) -> tuple[int, int, int]:
    length = 0
    while own and there and one[own - 1] == other[there - 1]:
        own, there = own - 1, there - 1
    most = min(len(one) - own, len(other) - there)
    while length < most and one[own + length] == other[there + length]:
        length += 1
    return own, there, length


def _next_run(one: str, other: str, own: int, there: int) -> tuple[int, int, int] | None:
    """The nearest run after the edit that starts at these positions."""
    for start in range(own, min(own + _WIDEST_GAP, len(one) - _BRIDGE) + 1):
        found = other.find(one[start : start + _BRIDGE], there, there + _WIDEST_GAP + _BRIDGE)
        if found >= 0:
            length = _BRIDGE
            while one[start + length : start + length + 1] == other[found + length : found + length + 1] != "":
                length += 1
            return start, found, length
    return None


def _runs_after(one: str, other: str, run: tuple[int, int, int]) -> Iterator[tuple[int, int, int]]:
    while following := _next_run(one, other, run[0] + run[2], run[1] + run[2]):
        run = following
        yield run


def _mirrored(run: tuple[int, int, int], one: str, other: str) -> tuple[int, int, int]:
    own, there, length = run
    return len(one) - own - length, len(other) - there - length, length


def _grown(one: str, other: str, own: int, there: int) -> tuple[tuple[int, int, int], ...]:
    run = _run_through(one, other, own, there)
    earlier = [
        _mirrored(found, one, other) for found in _runs_after(one[::-1], other[::-1], _mirrored(run, one, other))
    ]
    return (*reversed(earlier), run, *_runs_after(one, other, run))


def _apart(repeat: Repeat) -> Iterator[Repeat]:
    """In one function, a run that follows on itself matches itself further on. Only what does not overlap counts."""
    if repeat.here != repeat.there:
        yield repeat
    elif distance := min(abs(own - other) for own, other, _ in repeat.runs):
        yield repeat.within(repeat.own.start, repeat.own.start + distance)


def all_repeats(functions: Sequence[FunctionInFile], shortest: int) -> Iterator[Repeat]:
    """Those that start at a statement and agree for `shortest` codes. Each place is set against the first."""
    shapes = {placed: c.shape(placed.body.codes) for placed in functions}
    firsts: dict[str, tuple[FunctionInFile, int]] = {}
    for here, codes in shapes.items():
        covered: dict[FunctionInFile, int] = {}
        for start in [0, *(match.end() for match in re.finditer(c.END_STATEMENT, codes[:-shortest]))]:
            there, position = firsts.setdefault(codes[start : start + shortest], (here, start))
            if (there, position) != (here, start) and start >= covered.get(there, 0) and len(codes) >= shortest:
                repeat = Repeat(here, there, _grown(codes, shapes[there], start, position))
                covered[there] = repeat.own.stop
                yield from _apart(repeat)


def _anchors(
    wanted: Mapping[FunctionInFile, Sequence[range]], shapes: Mapping[FunctionInFile, str]
) -> dict[str, list[tuple[FunctionInFile, int]]]:
    anchors = defaultdict(list)
    for placed, stretches in wanted.items():
        for start in (start for stretch in stretches for start in stretch[: 1 - _ANCHOR]):
            anchors[shapes[placed][start : start + _ANCHOR]].append((placed, start))
    return anchors


def repeats(wanted: Mapping[FunctionInFile, Sequence[range]], among: Iterable[FunctionInFile]) -> Iterator[Repeat]:
    """Each repeat of a part of the wanted stretches in one of these functions."""
    shapes = {placed: c.shape(placed.body.codes) for placed in wanted}
    anchors = _anchors(wanted, shapes)
    uses: dict[str, int] = defaultdict(int)
    for there in among:
        other = shapes.get(there) or c.shape(there.body.codes)
        found: dict[FunctionInFile, list[tuple[range, range]]] = defaultdict(list)
        for position in range(0, len(other) - _ANCHOR + 1, _STEP):
            anchor = other[position : position + _ANCHOR]
            if anchor not in anchors or uses[anchor] >= _COMMON_ANCHOR:
                continue
            uses[anchor] += 1
            for here, start in anchors[anchor][:_COMMON_ANCHOR]:
                is_known = any(start in own and position in theirs for own, theirs in found[here])
                if not is_known and (here, start) != (there, position):
                    repeat = Repeat(here, there, _grown(shapes[here], other, start, position))
                    found[here].append((repeat.own, repeat.other))
                    yield from _apart(repeat)
