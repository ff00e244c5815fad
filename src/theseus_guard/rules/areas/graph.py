"""Walks over the imports between areas, or between files. `successors` is asked only about what a walk reaches."""

from collections import deque
from collections.abc import Callable, Iterable

Successors = Callable[[str], Iterable[str]]


def _predecessors(start: str, successors: Successors, goal: str | None = None) -> dict[str, str]:
    """Gives each node that is reached, with the one before it on a shortest way. It stops at `goal`."""
    before, frontier = {start: start}, deque([start])
    while frontier and goal not in before:
        node = frontier.popleft()
        unseen = sorted(set(successors(node)) - before.keys())
        before |= dict.fromkeys(unseen, node)
        frontier += unseen
    return before


def reachable(start: str, successors: Successors) -> set[str]:
    """Gives all that can be reached from `start`, itself included."""
    return set(_predecessors(start, successors))


def shortest_way(start: str, goal: str, successors: Successors) -> list[str]:
    """Gives the way with both its ends, or an empty list if there is none."""
    before = _predecessors(start, successors, goal)
    if goal not in before:
        return []
    way = [goal]
    while way[-1] != start:
        way.append(before[way[-1]])
    return way[::-1]


def group_of(area: str, successors: Successors) -> set[str]:
    """Gives the areas that lie on a cycle with this one, and the area itself."""
    reached = reachable(area, successors)
    return reachable(area, lambda target: (source for source in reached if target in successors(source)))
