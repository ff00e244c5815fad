"""Shares: how one is rounded, and how much two sets have in common."""

from collections.abc import Hashable, Iterable, Set


def percent(part: int, whole: int) -> float | None:
    """Rounds to one decimal, halves up. Gives None when there is nothing to count."""
    return (2000 * part + whole) // (2 * whole) / 10 if whole else None


def jaccard(first: Iterable[Hashable], second: Iterable[Hashable]) -> float:
    """Gives the share of all members that are in both. Two empty sets are alike."""
    one, other = set(first), set(second)
    return len(one & other) / len(one | other) if one or other else 1.0


def covered(wanted: Set[Hashable], held: Set[Hashable]) -> float:
    """Gives the share of `wanted` that is in `held`. An empty set is wholly covered."""
    return len(wanted & held) / len(wanted) if wanted else 1.0
