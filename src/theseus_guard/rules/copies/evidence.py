"""Aligns two functions, and fills the one record of evidence on which every verdict short of a duplicate rests."""

from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.alignment import SHORTEST_RUN, Hole, Run, align, longest_repeat, longest_run
from theseus_guard.rules.copies.idioms import SMALLEST_FUNCTION
from theseus_guard.rules.copies.padding import Unpadded, unpadded
from theseus_guard.rules.copies.terms import cosine, identifiers_of, terms_of
from theseus_guard.shares import jaccard
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.words import one_spelling, stems_of

# What it would take, in tokens, to let one copy serve both places in spite of a hole.
HOLE_COSTS = {"value": 6, "name": 12, "code": 18}
_COST_PER_TOKEN = 0.15  # of a hole's size, so that two runs far apart are not taken for one stretch
WHOLE, COMPLETE = 0.75, 0.9  # with this share in agreement, a function is repeated whole, or with nothing of its own


class Evidence(NamedTuple):
    """Counts are of the stretch that saves most, unless they say otherwise. Statements that only log are left out."""

    shared: int  # tokens that agree, local names aside
    savings: int  # those, less the cost of each distinct hole
    shared_values: int  # distinct literals that agree
    other_values: int  # distinct holes that hold a value
    other_holes: int  # distinct holes of any other kind
    statements: int
    logic: int  # conditions, loops and arithmetic
    preamble: bool  # both functions begin with the stretch, and then go their own ways
    namesake: float  # the share of their names that agrees, times the share of the larger that would be saved
    variety: float  # distinct runs of four tokens for each token; a list or a ladder has few
    agreeing: int  # tokens that agree, in the stretch and beyond it
    cover: float  # the share of the new function that agrees with the twin
    twin_cover: float  # the share of the twin that agrees with the new function
    words: float  # the cosine of the words of both functions
    same_name: bool
    same_file: bool
    same_rule: bool  # both are one small rule, apart from bare names and literals
    # The rest are the circumstances, which the two functions alone do not show.
    siblings: int = 0  # other functions that had the stretch before the change
    rule_files: int = 0  # the files that hold that small rule
    new_share: float = 1.0  # how much of the stretch the change added
    were_twins: bool = False  # the two were much alike before the change
    parallel: bool = False  # one row of the setting `parallel` holds both
    shipped_apart: bool = False  # they lie in two packages, and neither depends on the other

    @property
    def holes(self) -> int:
        return self.other_values + self.other_holes

    @property
    def repeats_all_of_twin(self) -> bool:
        return self.twin_cover >= WHOLE

    @property
    def is_all_of_either(self) -> bool:
        return max(self.cover, self.twin_cover) >= WHOLE

    @property
    def spells_out_the_twin(self) -> bool:
        """Tells whether a larger function holds all of a helper that it could have called."""
        return self.repeats_all_of_twin and not self.is_whole and self.agreeing >= SMALLEST_FUNCTION

    @property
    def is_whole(self) -> bool:
        return min(self.cover, self.twin_cover) >= WHOLE

    @property
    def is_complete(self) -> bool:
        return min(self.cover, self.twin_cover) >= COMPLETE


class Pair(NamedTuple):
    new: FunctionInFile
    twin: FunctionInFile  # the same function, if it repeats itself
    here: range  # the stretch, as positions in `new.body.codes`
    there: range  # and in `twin.body.codes`
    evidence: Evidence

    def turned_round(self) -> "Pair":
        evidence = self.evidence._replace(cover=self.evidence.twin_cover, twin_cover=self.evidence.cover)
        return Pair(self.twin, self.new, self.there, self.here, evidence)


def compare(new: FunctionInFile, twin: FunctionInFile, window: range | None = None) -> Pair:
    """Aligns the two, starting from their longest run in a `window` of the new one, or anywhere."""
    own, other = unpadded(new.body.codes), unpadded(twin.body.codes)
    within = range(len(own.codes)) if window is None else own.from_body(window)
    steps = _steps(own, other, within, is_one_function=new == twin)
    savings, stretch = best_stretch(own.codes, other.codes, steps, within)
    runs = [step for step in stretch if isinstance(step, Run)]
    shared = _shared_codes(own.codes, runs)
    holes = _kinds_of_holes(own.codes, other.codes, stretch)
    agreeing = c.size(shared + _shared_codes(own.codes, _long_runs_outside(runs, steps)))
    size, twin_size = max(1, c.size(own.codes)), max(1, c.size(other.codes))
    is_whole = agreeing >= WHOLE * max(size, twin_size)
    evidence = Evidence(
        shared=c.size(shared),
        savings=savings,
        shared_values=sum(map(c.is_literal, set(shared))),
        other_values=holes.count("value"),
        other_holes=len(holes) - holes.count("value"),
        statements=shared.count(c.END_STATEMENT),
        logic=c.count_logic(shared),
        preamble=bool(runs) and runs[0].here == runs[0].there == 0 and not is_whole,
        namesake=_shared_name(new, twin) * savings / max(size, twin_size),
        variety=_variety(shared),
        agreeing=agreeing,
        cover=agreeing / size,
        twin_cover=agreeing / twin_size,
        words=cosine(terms_of(new), terms_of(twin)),
        same_name=new != twin and are_namesakes(new, twin),
        same_file=new.path == twin.path,
        same_rule=new != twin and _is_a_rule(new.body) and new.body.prints.loose == twin.body.prints.loose,
    )
    if not runs:
        return Pair(new, twin, range(0), range(0), evidence)
    here, there = range(runs[0].here, runs[-1].here_end), range(runs[0].there, runs[-1].there_end)
    return Pair(new, twin, own.in_body(here), other.in_body(there), evidence)


def _steps(own: Unpadded, other: Unpadded, within: range, is_one_function: bool) -> list[Run | Hole]:
    if is_one_function:
        start = longest_repeat(own.codes, within)
        return _apart(align(own.codes, own.codes, start)) if start else []
    start = longest_run(own.codes, other.codes, within)
    return align(own.codes, other.codes, start) if start else []


def best_stretch(here: str, there: str, steps: Sequence[Run | Hole], window: range) -> tuple[int, Sequence[Run | Hole]]:
    """Finds the steps in a row that would save most tokens if they were kept once. Equal holes are paid for once.

    They must reach into the `window` of `here`, or an old copy further on would hide a new one.
    """
    best_savings, best = 0.0, steps[:0]
    savings, start, first = 0.0, 0, 0  # of the stretch so far: its first step, and its first token
    paid: set[tuple[str, str, str]] = set()
    for number, step in enumerate(steps):
        if isinstance(step, Hole):
            if _identity(here, there, step) not in paid:
                paid.add(_identity(here, there, step))
                savings -= HOLE_COSTS[step.kind] + _COST_PER_TOKEN * (len(step.here) + len(step.there))
            continue
        if savings <= 0:
            savings, start, first, paid = 0.0, number, step.here, set()
        savings += c.size(here[step.here : step.here_end])
        if savings > best_savings and first < window.stop and step.here_end > window.start:
            best_savings, best = savings, steps[start : number + 1]
    return round(best_savings), best


def _identity(here: str, there: str, hole: Hole) -> tuple[str, str, str]:
    return hole.kind, here[hole.here.start : hole.here.stop], there[hole.there.start : hole.there.stop]


def _kinds_of_holes(here: str, there: str, steps: Sequence[Run | Hole]) -> list[str]:
    distinct = {_identity(here, there, step) for step in steps if isinstance(step, Hole)}
    return [kind for kind, _, _ in distinct]


def _long_runs_outside(stretch: Sequence[Run], steps: Sequence[Run | Hole]) -> list[Run]:
    """The brackets and commas between two holes are no agreement, so short runs are left out."""
    inside = set(stretch)
    return [step for step in steps if isinstance(step, Run) and step.length > SHORTEST_RUN and step not in inside]


def _shared_codes(here: str, runs: Sequence[Run]) -> str:
    return "".join(here[run.here : run.here_end] for run in runs)


def _is_a_rule(body: Body) -> bool:
    """One without a callee or a member, such as a choice between two strings, is no rule."""
    return clones.is_tiny_rule(body) and bool(identifiers_of(body))


def _variety(codes: str) -> float:
    shape = c.shape(codes)
    return len({shape[start : start + SHORTEST_RUN] for start in range(len(shape))}) / max(1, len(shape))


def are_namesakes(one: FunctionInFile, other: FunctionInFile) -> bool:
    return one_spelling(one.function.name) == one_spelling(other.function.name)


def _shared_name(new: FunctionInFile, twin: FunctionInFile) -> float:
    """A name says nothing if an interface may ask for it, or if the meaning lies in literals that differ."""
    is_public_method = new.function.method and not new.function.private
    if new == twin or (is_public_method and are_namesakes(new, twin)) or new.body.values != twin.body.values:
        return 0.0
    return jaccard(stems_of(new.function.name), stems_of(twin.function.name))


def _apart(steps: Sequence[Run | Hole]) -> list[Run | Hole]:
    """Code that follows on itself matches itself further on. This ends the steps where their two sides would meet."""
    first = next((step for step in steps if isinstance(step, Run)), None)
    if first is None:
        return []
    later = max(first.here, first.there)
    kept: list[Run | Hole] = []
    for step in steps:
        if isinstance(step, Run):
            room = later - min(step.here, step.there)
            if room <= step.length:
                return [*kept, step._replace(length=room)] if room > 0 else kept
        kept.append(step)
    return kept
