"""Shares: how one is rounded, and how much two sets have in common."""

from collections.abc import Hashable, Iterable


def percent(part: int, whole: int) -> float | None:
    """One decimal, halves up; None when there is nothing to count."""
    return (2000 * part + whole) // (2 * whole) / 10 if whole else None


def jaccard(first: Iterable[Hashable], second: Iterable[Hashable]) -> float:
    """Two empty sets are alike."""
    one, other = set(first), set(second)
    return len(one & other) / len(one | other) if one or other else 1.0
