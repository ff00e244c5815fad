"""Chains of imports that break a boundary by way of areas which it does not name. No single import gives them away."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.boundaries import Boundary
from theseus_guard.rules.areas.graph import reachable, shortest_way
from theseus_guard.rules.areas.importers import possible_importers
from theseus_guard.rules.areas.knots import Edge, edges_of


class Detours:
    def __init__(
        self, snapshot: Snapshot, area_of: Callable[[str], str], makes_no_link: Callable[[str, str], bool]
    ) -> None:
        self._snapshot, self._area_of, self._makes_no_link = snapshot, area_of, makes_no_link
        self._edges = cache(self._read_edges)
        self._importers = cache(self._find_importers)

    def _read_edges(self, path: str) -> dict[str, Edge]:
        edges = edges_of(self._snapshot, path)[0] if self._snapshot.is_parsed(path) else []
        return {edge.target: edge for edge in edges if not self._makes_no_link(path, edge.target)}

    def _find_importers(self, path: str) -> list[str]:
        possible = possible_importers(self._snapshot, path) if self._snapshot.is_parsed(path) else set()
        return [other for other in possible if path in self._edges(other)]

    def through(self, edge: Edge, boundary: Boundary) -> list[Edge]:
        """Gives a chain that holds this import and whose ends break the boundary, or an empty list."""

        def is_an_end(path: str) -> bool:
            return boundary.names(self._area_of(path))

        def onward(path: str) -> list[str]:
            return [] if is_an_end(path) else list(self._edges(path))

        def backward(path: str) -> list[str]:
            return [] if is_an_end(path) else self._importers(path)

        if (is_an_end(edge.path) and is_an_end(edge.target)) or self._makes_no_link(edge.path, edge.target):
            return []
        ends = sorted(filter(is_an_end, reachable(edge.target, onward)))
        if not ends:
            return []
        for start in sorted(filter(is_an_end, reachable(edge.path, backward))):
            for end in ends:
                if boundary.is_broken_by(self._area_of(start), self._area_of(end)):
                    way_in = shortest_way(edge.path, start, backward)[::-1]
                    way_out = shortest_way(edge.target, end, onward)
                    return [*self._along(way_in), edge, *self._along(way_out)]
        return []

    def _along(self, way: list[str]) -> list[Edge]:
        return [self._edges(path)[target] for path, target in pairwise(way)]
