"""Lines up two pieces of code, token by token, and says where they differ.

Code comes as `Body.codes`, a string with one character for each token. Runs are found in its shape, where locals and
values are blanked. Whatever still differs inside a run, or lies between two runs, is a hole. The report
gives one character for each line instead, and asks for the runs alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from theseus_guard.source.syntax import codes as c

SHORTEST_RUN = 4  # tokens; fewer agree by chance everywhere
TELLING_RUN = 8  # an alignment starts at a run this long, and goes on while it finds another within reach
REACH = 80  # tokens on each side

HoleKind = Literal["value", "name", "code"]
_shape = lru_cache(maxsize=512)(c.shape)


class Run(NamedTuple):
    """Tokens that agree, given by their first position on each side."""

    here: int
    there: int
    length: int

    @property
    def here_end(self) -> int:
        return self.here + self.length

    @property
    def there_end(self) -> int:
        return self.there + self.length


class Hole(NamedTuple):
    """The positions at which the two sides differ. One of the ranges may be empty.

    A `value` could be passed as an argument. A `name` is another callee, member or key. All else is `code`.
    """

    here: range
    there: range
    kind: HoleKind


def holes_between(here: str, there: str) -> list[Hole]:
    """Returns every difference between two pieces of code, from their first token to their last.

    A local that is renamed throughout is no difference.
    """
    one, other = _shape(here), _shape(there)
    head = _agreeing(one, other, 0, 0)
    tail = _agreeing(one[head:][::-1], other[head:][::-1], 0, 0)
    last = Run(len(one) - tail, len(other) - tail, tail)
    runs = [Run(0, 0, head), *_runs_within(one, other, range(head, last.here), range(head, last.there)), last]
    return [step for step in _steps_along(here, there, runs) if isinstance(step, Hole)]


def longest_run(here: str, there: str, within: range) -> Run | None:
    """Returns the longest run that lies `within` these positions of `here`, if it is long enough to start from."""
    return _longest(_shape(here), _shape(there), within, range(len(there)), TELLING_RUN)


def longest_repeat(codes: str, within: range) -> Run | None:
    """Returns the longest run `within` these positions that stands a second time elsewhere in the same code."""
    shape, best = _shape(codes), None
    start, length = within.start, REACH // 4
    while start + length <= within.stop:
        piece = shape[start : start + length]
        other = shape.find(piece, 0, start)
        if other < 0:
            other = shape.find(piece, start + length)
        if other < 0:
            start += SHORTEST_RUN
        else:
            best = Run(start, other, length)
            length += TELLING_RUN
    return best


def align(here: str, there: str, start: Run) -> list[Run | Hole]:
    """Follows the two sides forwards and backwards from a run, for as long as they keep meeting again."""
    one, other = _shape(here), _shape(there)
    later = _runs_from(one, other, start.here, start.there)
    backwards = _runs_from(one[::-1], other[::-1], len(one) - start.here, len(other) - start.there)
    earlier = [Run(len(one) - run.here_end, len(other) - run.there_end, run.length) for run in reversed(backwards)]
    return _steps_along(here, there, earlier + later)


def verbatim_runs(here: str, there: str, shortest: int) -> Iterator[Run]:
    """Gives the runs that `here` has from anywhere in `there`, with nothing blanked. Each ends later than the last.

    The two may be whole changes, so a run is looked for only between the first and last place of its start.
    """
    places = defaultdict(list)
    for position in range(len(there)):
        places[there[position : position + shortest]].append(position)
    start, end = 0, shortest
    while end <= len(here):
        if here[end - shortest : end] not in places:
            end += 1
            start = end - shortest
            continue
        possible = places[here[start : start + shortest]]
        found = there.find(here[start:end], possible[0], possible[-1] + end - start)
        if found < 0:
            start += 1
        else:
            run = Run(start, found, _agreeing(here, there, start, found))
            yield run
            end = run.here_end + 1


def _runs_from(one: str, other: str, here: int, there: int) -> list[Run]:
    runs = [Run(here, there, _agreeing(one, other, here, there))]
    while True:
        ahead = range(runs[-1].here_end, min(runs[-1].here_end + REACH, len(one)))
        other_ahead = range(runs[-1].there_end, min(runs[-1].there_end + REACH, len(other)))
        found = _longest(one, other, ahead, other_ahead, TELLING_RUN)
        if found is None:
            return runs + _runs_within(one, other, ahead, other_ahead)
        runs += _runs_within(one, other, range(ahead.start, found.here), range(other_ahead.start, found.there))
        runs.append(found._replace(length=_agreeing(one, other, found.here, found.there)))


def _runs_within(one: str, other: str, here: range, there: range) -> list[Run]:
    """Takes the longest run, and then does the same before it and after it."""
    runs, waiting = [], [(here, there)]
    while waiting:
        here, there = waiting.pop()
        run = _longest(one, other, here, there, SHORTEST_RUN)
        if run:
            runs.append(run)
            waiting.append((range(here.start, run.here), range(there.start, run.there)))
            waiting.append((range(run.here_end, here.stop), range(run.there_end, there.stop)))
    return sorted(runs)


def _longest(one: str, other: str, here: range, there: range, shortest: int) -> Run | None:
    one, other = one[here.start : here.stop], other[there.start : there.stop]
    best, start, length = None, 0, shortest
    while start + length <= len(one):
        half = length // 2
        if one[start + half : start + length] not in other:
            start += half + 1  # every run that starts before there would hold that second half
            continue
        found = other.find(one[start : start + length])
        if found < 0:
            start += 1
        else:
            best = Run(here.start + start, there.start + found, _agreeing(one, other, start, found))
            length = best.length + 1
    return best


def _agreeing(one: str, other: str, here: int, there: int) -> int:
    """Counts the tokens that agree from these positions on. It compares slices, which is quicker than a loop."""
    length, step = 0, 32
    while step:
        piece = one[here + length : here + length + step]
        if len(piece) == step and other.startswith(piece, there + length):
            length += step
        else:
            step //= 2
    return length


def _steps_along(here: str, there: str, runs: Sequence[Run]) -> list[Run | Hole]:
    """Turns runs of one shape into runs of the very same tokens, and the holes between those."""
    steps: list[Run | Hole] = []
    renamed: dict[str, str] = {}
    for part in _with_gaps(here, there, runs):
        if isinstance(part, Hole):
            steps.append(part)
        else:
            steps += _split_at_differences(here, there, part, renamed)
    return steps


def _with_gaps(here: str, there: str, runs: Sequence[Run]) -> list[Run | Hole]:
    """Joins two runs where only words differ between them. Any other gap becomes one hole."""
    parts: list[Run | Hole] = []
    current = runs[0]
    for before, after in pairwise(runs):
        gap, other_gap = range(before.here_end, after.here), range(before.there_end, after.there)
        own, other = here[gap.start : gap.stop], there[other_gap.start : other_gap.stop]
        if c.without_words(own) == c.without_words(other):
            current = current._replace(length=after.here_end - current.here)
        else:
            parts += [current, Hole(gap, other_gap, "value" if c.is_operand(own) and c.is_operand(other) else "code")]
            current = after
    return [*parts, current]


def _split_at_differences(here: str, there: str, run: Run, renamed: dict[str, str]) -> Iterator[Run | Hole]:
    """`renamed` holds the local that each local of `here` was first seen opposite."""
    start, shift = run.here, run.there - run.here
    for position in range(run.here, run.here_end):
        own, other = here[position], there[position + shift]
        if own < c.FIRST_WORD:
            continue
        expected = renamed.setdefault(own, other) if c.is_local(own) and c.is_local(other) else own
        if other != expected:
            if start < position:
                yield Run(start, start + shift, position - start)
            is_name = c.is_member(own) or c.is_member(other) or here.startswith("(", position + 1)
            start = position + 1
            yield Hole(range(position, start), range(position + shift, start + shift), "name" if is_name else "value")
    if start < run.here_end:
        yield Run(start, start + shift, run.here_end - start)
