"""The imports of a file, the links that they make between areas, and the knots among those."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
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
    deferred: bool = False
    type_only: bool = False


def has_real_import(edges: Iterable[Edge]) -> bool:
    """Tells whether any of them imports more than types."""
    return any(not edge.type_only for edge in edges)


def count_imports(edges: Iterable[Edge]) -> int:
    """Counts lines, since one import of a Go package is an edge to each of its files."""
    return len({(edge.path, edge.line) for edge in edges})


class Knot(NamedTuple):
    areas: Pair  # sorted
    forward: list[Edge]  # from the first area to the second
    backward: list[Edge]

    @property
    def only_through_types(self) -> bool:
        return not (has_real_import(self.forward) and has_real_import(self.backward))

    @property
    def thinner_side(self) -> list[Edge]:
        return min(self.forward, self.backward, key=len)


class Links:
    """The links between areas. `leaving` gives those of one area by their target, and is called only when needed."""

    def __init__(self, leaving: Callable[[str], Mapping[str, list[Edge]]]) -> None:
        self.leaving = cache(leaving)

    def edges(self, link: Pair) -> list[Edge]:
        source, target = link
        return self.leaving(source).get(target, [])

    def successors(self, area: str) -> set[str]:
        return set(self.leaving(area))

    def knot(self, areas: Pair) -> Knot | None:
        first, second = sorted(areas)
        forward, backward = self.edges((first, second)), self.edges((second, first))
        return Knot((first, second), forward, backward) if forward and backward else None

    def only(self, keeps: Callable[[Pair], bool]) -> "Links":
        return Links(lambda area: {to: edges for to, edges in self.leaving(area).items() if keeps((area, to))})

    def plus(self, other: "Links") -> "Links":
        def leaving(area: str) -> dict[str, list[Edge]]:
            targets = self.successors(area) | other.successors(area)
            return {to: sorted([*self.edges((area, to)), *other.edges((area, to))]) for to in targets}

        return Links(leaving)


def edges_of(snapshot: Snapshot, path: str) -> tuple[list[Edge], list[Place]]:
    """Gives the source files that one file imports, and its imports that did not resolve."""
    if snapshot.is_test_module(path):
        return [], []
    edges: dict[str, Edge] = {}
    unresolved = []
    holds_only_types = path.endswith(snapshot.language(path).declaration_suffixes)
    for written in snapshot.imports(path):
        if written.test and not snapshot.settings.include_tests:
            continue
        targets = snapshot.resolve(path, written)
        if targets is None:
            unresolved.append(Place(path, written.line, written.target))
            continue
        for target in targets:
            if target == path or not snapshot.is_parsed(target):
                continue
            edge = Edge(path, written.line, target, written.deferred, written.type_only or holds_only_types)
            edges[target] = min(edges.get(target, edge), edge, key=lambda one: (one.type_only, one.deferred))
    return list(edges.values()), list(dict.fromkeys(unresolved))


class ImportMap(Links):
    """The links that some files make, all read at once."""

    def __init__(
        self,
        snapshot: Snapshot,
        importers: Iterable[str],
        area_of: Callable[[str], str],
        makes_no_link: Callable[[str, str], bool] = lambda importer, target: False,
    ) -> None:
        super().__init__(lambda area: {to: edges for (source, to), edges in self.links.items() if source == area})
        self.links: dict[Pair, list[Edge]] = {}
        self.crossings: dict[Pair, list[Edge]] = defaultdict(list)  # also the imports that make no link
        self.unresolved: list[Place] = []  # `name` is empty for a computed import
        importers = sorted(importers)
        snapshot.prepare(importers)
        for path in importers:
            edges, unresolved = edges_of(snapshot, path)
            self.unresolved += unresolved
            for edge in edges:
                source, target = area_of(path), area_of(edge.target)
                if source == target:
                    continue
                self.crossings[source, target].append(edge)
                if not makes_no_link(path, edge.target):
                    self.links.setdefault((source, target), []).append(edge)

    def knots(self) -> list[Knot]:
        found = (self.knot(pair) for pair in sorted(self.links) if pair[0] < pair[1])
        return [knot for knot in found if knot]

    def groups(self) -> list[list[str]]:
        """Gives the sets of areas in which each one reaches every other."""
        groups = []
        ungrouped = {source for source, _ in self.links}
        while ungrouped:
            groups.append(sorted(group_of(min(ungrouped), self.successors)))
            ungrouped.difference_update(groups[-1])
        return sorted(group for group in groups if len(group) > 1)


def without_its_map(snapshot: Snapshot) -> Snapshot:
    """Gives the same files with areas inferred from their folders, which is a deeper view than most maps."""
    settings = snapshot.settings._replace(areas=(), layers=(), forbid=())
    return Snapshot(snapshot.store, snapshot.commit, snapshot.files, settings)


def import_map(snapshot: Snapshot) -> ImportMap:
    return ImportMap(snapshot, snapshot.candidates, snapshot.area_map.area_of, snapshot.area_map.makes_no_link)
