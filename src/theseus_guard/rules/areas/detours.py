"""Chains of imports that run upward through files of no layer, which no single import gives away."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.graph import reachable, shortest_way
from theseus_guard.rules.areas.importers import possible_importers
from theseus_guard.rules.areas.knots import Edge, Pair, edges_of
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.new_imports import new_imports


class Detour(NamedTuple):
    link: Pair  # from the lower layer to the upper
    new: Edge
    chain: list[Edge]


def new_detours(change: Change, labels: Labels) -> Iterator[Detour]:
    """At most one for each new import."""
    head, area_of, layers = change.head, labels.new_area, labels.layers

    @cache
    def edges(path: str) -> dict[str, Edge]:
        return {edge.target: edge for edge in edges_of(head, path)[0] if not labels.is_own_facade(path, edge.target)}

    def is_layered(path: str) -> bool:
        return layers.holds(area_of(path))

    def onward(path: str) -> list[str]:
        return [] if is_layered(path) else list(edges(path))

    @cache
    def backward(path: str) -> list[str]:
        return [] if is_layered(path) else [other for other in possible_importers(head, path) if path in edges(other)]

    old = (edge for path in change.old_sources for edge in edges_of(change.base, path)[0])
    for new in new_imports(change, [edge for path in change.new_sources for edge in edges(path).values()], old):
        if is_layered(new.path) and is_layered(new.target):
            continue
        highs = sorted(filter(is_layered, reachable(new.target, onward)))
        lows = sorted(filter(is_layered, reachable(new.path, backward))) if highs else []
        ends = ((low, high) for low in lows for high in highs if layers.runs_upward(area_of(low), area_of(high)))
        if found := next(ends, None):
            low, high = found
            way = [*reversed(shortest_way(new.path, low, backward)), *shortest_way(new.target, high, onward)]
            yield Detour((area_of(low), area_of(high)), new, [edges(path)[target] for path, target in pairwise(way)])
