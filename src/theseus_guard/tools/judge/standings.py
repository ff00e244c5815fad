"""The score rule of `rank`: measured attempts in, an order out."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

Score = Fraction | int


class Mutation(NamedTuple):
    killed: int
    total: int
    not_run: int

    @property
    def score(self) -> Fraction:
        return Fraction(self.killed, self.total)


class Attempt(NamedTuple):
    branch: str
    commit: str
    green: bool
    passed: int
    failed: int
    skipped: int
    lines: int
    error: str  # why the suite did not end properly
    mutation: Mutation | None = None
    mutation_error: str = ""
    locked_not_run: Sequence[str] = ()  # an attempt with any is not green

    def measure(self, criterion: str) -> Score | None:
        if criterion == "mutation":
            return self.mutation.score if self.mutation else None
        return {"green": self.green, "passed": self.passed, "lines": self.lines}[criterion]


def partial_scores(attempts: Sequence[Attempt]) -> list[str]:
    """The attempts that keep mutation scores from being compared.

    Mutation tools refuse a red suite, so a red attempt without a score just comes last on this criterion.
    """
    return [each.branch for each in attempts if (each.mutation.not_run if each.mutation else each.green)]


def lagging(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Those that pass under half of what the leader passes."""
    most = max((each.passed for each in attempts), default=0)
    return [each for each in attempts if each.passed * 2 < most]


def _cost(attempt: Attempt, criterion: str) -> Score:
    """Lower is better. No score is worse than a score of zero."""
    value = attempt.measure(criterion)
    if value is None:
        return 1
    return value if criterion == "lines" else -value


def standings(attempts: Sequence[Attempt], order: Sequence[str]) -> list[tuple[int, Attempt]]:
    """Best first, each with its place. Equals share a place, and are listed by name."""

    def costs(attempt: Attempt) -> list[Score]:
        return [_cost(attempt, criterion) for criterion in order]

    ranked = sorted(attempts, key=lambda each: (costs(each), each.branch))
    return [(1 + bisect_left(ranked, costs(each), key=costs), each) for each in ranked]


def spread(attempts: Sequence[Attempt], order: Sequence[str]) -> dict[str, tuple[Score, Score]]:
    """The best and the worst value of each criterion that is a number."""
    ranges = {}
    for criterion in order:
        values = [value for each in attempts if (value := each.measure(criterion)) is not None]
        if values and criterion != "green":
            ranges[criterion] = (min(values), max(values)) if criterion == "lines" else (max(values), min(values))
    return ranges
