"""What to clear next: the best few knots, decisions and complex functions, in one list."""

from collections.abc import Collection, Iterable, Sequence
from math import ceil
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.shape import COMPLEX, length
from theseus_guard.rules.decisions.decision import OF_CODE
from theseus_guard.rules.decisions.rulings import rulings_in
from theseus_guard.tools.census.churn import Churn
from theseus_guard.tools.census.evidence import CREDIBLE, has_drifted
from theseus_guard.tools.census.ranking import Census, Ranked
from theseus_guard.tools.plan.subjects import (
    KINDS,
    ComplexFunction,
    Scattered,
    Subject,
    Tangle,
    complex_functions_in,
    kind_of,
    tangles_in,
)

TOP = 10
_SHARES = {"decision": 2, "knot": 1, "function": 1}  # of the places in the list
_ONE_IMPORT, _SAME_DATA, _SAME_CODE, _ORDINARY, _DOUBTFUL = range(5)  # what is preferred among the top


class Target(NamedTuple):
    subject: Subject
    places: int
    change: int  # commits that touched those places
    why: tuple[str, ...]  # in our own words
    tier: int = _ORDINARY

    @property
    def score(self) -> int:
        return self.places * self.change


def _commits(churn: Churn, paths: Iterable[str]) -> int:
    return len(set().union(*map(churn.of_file, paths)))


def _of_decision(group: Ranked) -> Target:
    decision, reasons = group.decision, group.evidence.reasons
    target = Target(Scattered(decision, group.ruling), group.files, group.churn, reasons)
    if group.evidence.weight < CREDIBLE:
        return target._replace(why=("weak evidence of one rule", *reasons), tier=_DOUBTFUL)
    if decision.detector not in OF_CODE and not has_drifted(decision):
        return target._replace(why=("its copies hold the same data", *reasons), tier=_SAME_DATA)
    if len({site.terms for site in decision.sites}) == 1:
        return target._replace(why=("its copies are identical", *reasons), tier=_SAME_CODE)
    return target


def _of_knot(tangle: Tangle, churn: Churn) -> Target:
    """Its places are the files of the thinner side: they say how near it is to coming undone, not what must move."""
    thinner, thicker = tangle.sides
    paths = {path for edge in thinner for path in (edge.path, edge.target)}
    target = Target(tangle, len(paths), _commits(churn, paths), (f"{len(thinner):,} imports against {len(thicker):,}",))
    if tangle.knot.only_through_types:
        return target._replace(why=("one side imports only types",), tier=_DOUBTFUL)
    if len(thinner) == 1:
        return target._replace(why=(f"it hangs on one import, against {len(thicker):,}",), tier=_ONE_IMPORT)
    return target


def _of_function(candidate: ComplexFunction, churn: Churn) -> Target:
    """It counts as the number of plain functions that would hold its branches."""
    function = candidate.function
    why = f"complexity {function.complexity:,} in {length(function):,} lines"
    return Target(candidate, ceil(function.complexity / COMPLEX), _commits(churn, [candidate.path]), (why,))


def _standing(target: Target) -> tuple[bool, bool]:
    """Code that nobody edits costs nothing to keep, so no preference lifts a score of 0. Then comes doubt."""
    return target.score == 0, target.tier == _DOUBTFUL


def _by_preference(target: Target) -> tuple[tuple[bool, bool], int, int, int]:
    return _standing(target), target.tier, -target.score, -target.places


def rank_targets(
    snapshot: Snapshot, census: Census, churn: Churn, top: int = TOP, kinds: Collection[str] = KINDS
) -> list[Target]:
    dismissed = {ruling.id for ruling in rulings_in(snapshot).values() if ruling.dismissed}
    targets = [
        *map(_of_decision, census.groups),
        *(_of_knot(tangle, churn) for tangle in tangles_in(snapshot)),
        *(_of_function(function, churn) for function in complex_functions_in(snapshot)),
    ]
    return best_of([one for one in targets if kind_of(one.subject) in kinds and one.subject.id not in dismissed], top)


def best_of(targets: Sequence[Target], top: int) -> list[Target]:
    """The kinds take turns to fill the list, since their scores are not on one scale."""
    turns = []
    for kind, share in _SHARES.items():
        # The census has weighed the evidence for its groups, so its order holds.
        order = _standing if kind == "decision" else _by_preference
        queue = sorted((target for target in targets if kind_of(target.subject) == kind), key=order)
        turns += [(_standing(target), place / share, target) for place, target in enumerate(queue)]
    chosen = [target for *_, target in sorted(turns, key=lambda turn: turn[:2])[:top]]
    return sorted(chosen, key=_by_preference)
