"""Turns the holes that the aligner finds into differences that a person can read."""

from os.path import commonprefix

from theseus_guard.model import Difference, Place
from theseus_guard.rules.copies.alignment import Hole, holes_between
from theseus_guard.rules.mends.reading import Reading
from theseus_guard.source.definitions.excerpts import Excerpt
from theseus_guard.source.syntax.codes import END_STATEMENT, is_operand

_HOLES_COMPARED = 50  # each with every other, so that a value is not shown again beside its line
_LONGEST_TEXT = 400  # of one side of a difference


def differences_between(reading: Reading, place: Place, twin: Place) -> tuple[list[Difference], bool]:
    """Also says whether any of them is in the code itself, and so could not be passed as an argument."""
    here, there = reading.excerpt(place), reading.excerpt(twin)
    holes = _joined([_narrowed(hole, here.codes, there.codes) for hole in holes_between(here.codes, there.codes)])
    shown = [_as_shown(hole, here, there) for hole in holes]
    differences = []
    for own, other in shown:
        is_inside_another = any(
            own and own != wider and own.start in wider and own[-1] in wider for wider, _ in shown[:_HOLES_COMPARED]
        )
        difference = Difference(here.text(own), there.text(other))
        if difference.here != difference.there and not is_inside_another:
            differences.append(difference)
    return differences, any(hole.kind == "code" for hole in holes)


def _as_shown(hole: Hole, here: Excerpt, there: Excerpt) -> tuple[range, range]:
    """A name or a value is shown by itself, and so are added statements. All else needs the lines around it."""
    if hole.kind != "code" and here.stands_alone(hole.here) and there.stands_alone(hole.there):
        return hole.here, hole.there
    if not hole.there and (statements := _as_statements(here, hole.here)):
        return statements, hole.there
    if not hole.here and (statements := _as_statements(there, hole.there)):
        return hole.here, statements
    return here.whole_lines(hole.here), there.whole_lines(hole.there)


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


def _as_statements(excerpt: Excerpt, added: range) -> range | None:
    """Where added code ends as the code before it does, the aligner may cut it anywhere. This cuts at a statement."""
    codes = END_STATEMENT + excerpt.codes  # so each position here is that of the code before it
    for step in (1, -1):
        start, stop = added.start, added.stop
        while codes[start] != END_STATEMENT and stop + 1 < len(codes):
            leaving, entering = (start + 1, stop + 1) if step == 1 else (stop, start)
            if codes[leaving] != codes[entering]:
                break
            start, stop = start + step, stop + step
        if codes[start] == codes[stop] == END_STATEMENT:
            return range(start, stop)
    return None


def shortened(difference: Difference) -> Difference:
    return Difference(*(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…" for text in difference))
