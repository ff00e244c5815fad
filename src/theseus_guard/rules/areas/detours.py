"""Chains of imports that break a boundary by way of areas which it does not name. No single import gives them away."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise, product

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
        self._reached = cache(self._areas_reached)

    def _read_edges(self, path: str) -> dict[str, Edge]:
        edges = edges_of(self._snapshot, path)[0] if self._snapshot.is_parsed(path) else []
        return {edge.target: edge for edge in edges if not self._makes_no_link(path, edge.target)}

    def _find_importers(self, path: str) -> list[str]:
        possible = possible_importers(self._snapshot, path) if self._snapshot.is_parsed(path) else set()
        return [other for other in possible if path in self._edges(other)]

    def _areas_reached(self, start: str, boundary: Boundary) -> set[str]:
        """Gives the areas that a file imports, directly or by way of areas which the boundary does not name."""

        def onward(path: str) -> list[str]:
            return list(self._edges(path)) if path == start or not boundary.names(self._area_of(path)) else []

        return set(map(self._area_of, reachable(start, onward)))

    def through(self, edge: Edge, boundary: Boundary, before: "Detours") -> list[Edge]:
        """Gives a chain that holds this import and whose ends break the boundary, or an empty list.

        A chain does not count if its first file could already reach that area `before`.
        """

        def is_an_end(path: str) -> bool:
            return boundary.names(self._area_of(path))

        def onward(path: str) -> list[str]:
            return [] if is_an_end(path) else list(self._edges(path))

        def backward(path: str) -> list[str]:
            return [] if is_an_end(path) else self._importers(path)

        if (is_an_end(edge.path) and is_an_end(edge.target)) or self._makes_no_link(edge.path, edge.target):
            return []
        ends = sorted(filter(is_an_end, reachable(edge.target, onward)))
        starts = sorted(filter(is_an_end, reachable(edge.path, backward))) if ends else []
        for start, end in product(starts, ends):
            source, target = self._area_of(start), self._area_of(end)
            if boundary.is_broken_by(source, target) and target not in before._reached(start, boundary):
                way_in = shortest_way(edge.path, start, backward)[::-1]
                way_out = shortest_way(edge.target, end, onward)
                return [*self._along(way_in), edge, *self._along(way_out)]
        return []

    def _along(self, way: list[str]) -> list[Edge]:
        return [self._edges(path)[target] for path, target in pairwise(way)]
