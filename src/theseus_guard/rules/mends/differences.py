"""Turns the holes that the aligner finds into differences that a person can read."""

from os.path import commonprefix

from theseus_guard.model import Difference, Place
from theseus_guard.rules.copies.alignment import Hole, holes_between
from theseus_guard.rules.mends.reading import Reading
from theseus_guard.source.definitions.excerpts import Excerpt
from theseus_guard.source.syntax.codes import END_STATEMENT, is_operand

_LONGEST_TEXT = 400  # of one side of a difference


def differences_between(reading: Reading, place: Place, twin: Place) -> tuple[list[Difference], bool]:
    """Also says whether any of them is in the code itself, and so could not be passed as an argument."""
    here, there = (Excerpt(reading.module(one.path), reading.function_around(one), one.lines) for one in (place, twin))
    holes = _joined([_narrowed(hole, here.codes, there.codes) for hole in holes_between(here.codes, there.codes)])
    differences = []
    for hole in holes:
        if hole.kind != "code":
            pair = here.text(hole.here), there.text(hole.there)
        elif hole.here and hole.there:
            pair = here.text(here.whole_lines(hole.here)), there.text(there.whole_lines(hole.there))
        else:
            pair = here.text(_as_statements(here, hole.here)), there.text(_as_statements(there, hole.there))
        if pair[0] != pair[1]:
            differences.append(Difference(*pair))
    return differences, any(hole.kind == "code" for hole in holes)


def _narrowed(hole: Hole, here: str, there: str) -> Hole:
    """A run that is too short for the aligner, such as the end of a function, is no part of a difference in a value."""
    one, other = here[hole.here.start : hole.here.stop], there[hole.there.start : hole.there.stop]
    start = len(commonprefix([one, other]))
    end = len(commonprefix([one[start:][::-1], other[start:][::-1]]))
    own, others = (range(whole.start + start, whole.stop - end) for whole in (hole.here, hole.there))
    is_value = is_operand(here[own.start : own.stop]) and is_operand(there[others.start : others.stop])
    return Hole(own, others, "value") if hole.kind == "code" and own and others and is_value else hole


def _joined(holes: list[Hole]) -> list[Hole]:
    """Makes one hole of those that touch, such as a name and the member after it."""
    joined: list[Hole] = []
    for hole in holes:
        if joined and joined[-1].here.stop == hole.here.start:
            last = joined.pop()
            here, there = range(last.here.start, hole.here.stop), range(last.there.start, hole.there.stop)
            hole = Hole(here, there, "code" if "code" in (last.kind, hole.kind) else "value")
        joined.append(hole)
    return joined


def _as_statements(excerpt: Excerpt, added: range) -> range:
    """Where added code ends as the code before it does, the aligner may cut it anywhere. This cuts at a statement."""
    codes = excerpt.codes
    for step in (1, -1):
        start, stop = added.start, added.stop
        while added and start > 0 and stop < len(codes) and codes[start - 1] != END_STATEMENT:
            leaving, entering = (start, stop) if step == 1 else (stop - 1, start - 1)
            if codes[leaving] != codes[entering]:
                break
            start, stop = start + step, stop + step
        if codes[start - 1 : start] in ("", END_STATEMENT):
            return range(start, stop)
    return excerpt.whole_lines(added)


def shortened(difference: Difference) -> Difference:
    return Difference(*(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…" for text in difference))
