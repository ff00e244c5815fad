"""The import map between areas, and its knots.

Cannot see coupling through shared state, computed module names, or re-exports followed to their origin.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from theseus_guard.model import Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.graph import group_of

Pair = tuple[str, str]


class Edge(NamedTuple):
    """One file importing another. It is deferred, or type-only, if every import between them is."""

    path: str
    line: int
    target: str
    deferred: bool
    type_only: bool


class Knot(NamedTuple):
    areas: Pair  # sorted
    forward: list[Edge]  # from the first area to the second
    backward: list[Edge]

    @property
    def only_through_types(self) -> bool:
        return any(all(edge.type_only for edge in edges) for edges in (self.forward, self.backward))

    @property
    def thinner_side(self) -> list[Edge]:
        return min(self.forward, self.backward, key=len)


def edges_of(snapshot: Snapshot, path: str) -> tuple[list[Edge], list[Place]]:
    """The source files that one file imports, and its imports that did not resolve."""
    edges: dict[str, Edge] = {}
    unresolved = []
    holds_only_types = path.endswith(snapshot.language(path).declaration_suffixes)
    for written in () if snapshot.is_test_module(path) else snapshot.imports(path):
        if written.test and not snapshot.settings.include_tests:
            continue
        targets = snapshot.resolve(path, written)
        if targets is None:
            unresolved.append(Place(path, written.line, written.target))
        for target in (target for target in targets or () if target != path and snapshot.is_parsed(target)):
            known = edges.get(target)
            if known is None or (written.type_only, written.deferred) < (known.type_only, known.deferred):
                edges[target] = Edge(
                    path, written.line, target, written.deferred, written.type_only or holds_only_types
                )
    return list(edges.values()), list(dict.fromkeys(unresolved))


class ImportMap:
    def __init__(
        self,
        snapshot: Snapshot,
        importers: Iterable[str],
        area_of: Callable[[str], str],
        ignores: Callable[[str, str], bool] = lambda importer, target: False,
    ) -> None:
        self.links: dict[Pair, list[Edge]] = defaultdict(list)
        self.unresolved: list[Place] = []  # `name` is empty for a computed import
        importers = sorted(importers)
        snapshot.prepare(importers)
        for path in importers:
            edges, unresolved = edges_of(snapshot, path)
            self.unresolved += unresolved
            for edge in edges:
                if area_of(path) != area_of(edge.target) and not ignores(path, edge.target):
                    self.links[area_of(path), area_of(edge.target)].append(edge)

    def knot(self, areas: Pair) -> Knot | None:
        first, second = sorted(areas)
        forward, backward = self.links.get((first, second)), self.links.get((second, first))
        return Knot((first, second), forward, backward) if forward and backward else None

    def knots(self) -> list[Knot]:
        return [knot for pair in sorted(self.links) if pair[0] < pair[1] and (knot := self.knot(pair))]

    def successors(self, area: str) -> set[str]:
        return {target for source, target in self.links if source == area}

    def groups(self) -> list[list[str]]:
        """Sets of areas in which each one reaches every other."""
        successors, groups = cache(self.successors), []
        ungrouped = {source for source, _ in self.links}
        while ungrouped:
            groups.append(sorted(group_of(min(ungrouped), successors)))
            ungrouped.difference_update(groups[-1])
        return sorted(group for group in groups if len(group) > 1)


def import_map(snapshot: Snapshot) -> ImportMap:
    return ImportMap(snapshot, snapshot.candidates, snapshot.area_map.area_of, snapshot.area_map.is_own_facade)
