"""Walks over the imports between areas, or files. `successors` is asked only about those that a walk reaches."""

from collections import deque
from collections.abc import Callable, Iterable

Successors = Callable[[str], Iterable[str]]


def _trails(start: str, successors: Successors, goal: str | None = None) -> dict[str, str]:
    """Each area that is reached, with the one before it on a shortest way. Stops at `goal`."""
    before, frontier = {start: start}, deque([start])
    while frontier and goal not in before:
        area = frontier.popleft()
        unseen = sorted(set(successors(area)) - before.keys())
        before |= dict.fromkeys(unseen, area)
        frontier += unseen
    return before


def reachable(start: str, successors: Successors) -> set[str]:
    return set(_trails(start, successors))


def shortest_way(start: str, goal: str, successors: Successors) -> list[str]:
    """With both ends; empty if there is none."""
    before = _trails(start, successors, goal)
    if goal not in before:
        return []
    way = [goal]
    while way[-1] != start:
        way.append(before[way[-1]])
    return way[::-1]


def group_of(area: str, successors: Successors) -> set[str]:
    """The areas that it reaches and that reach it, itself included."""
    reached = reachable(area, successors)
    return reachable(area, lambda target: (source for source in reached if target in successors(source)))
