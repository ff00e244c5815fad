"""The import map between areas, its knots, and what a change did to them.

Cannot see coupling through shared state, computed module names, or re-exports followed to their origin.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from theseus_guard.languages import LANGUAGES, PARSED_SUFFIXES
from theseus_guard.languages.facts import word_key
from theseus_guard.measures.labels import Labels
from theseus_guard.model import Place
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot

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


class ImportMap:
    def __init__(self, snapshot: Snapshot, importers: Iterable[str], area_of: Callable[[str], str]) -> None:
        self.links: dict[Pair, list[Edge]] = defaultdict(list)
        self.unresolved: list[Place] = []  # `name` is empty for a computed import
        importers = sorted(importers)
        snapshot.prepare(importers)
        for path in importers:
            for edge in self._edges(snapshot, path):
                if area_of(path) != area_of(edge.target):
                    self.links[area_of(path), area_of(edge.target)].append(edge)

    def _edges(self, snapshot: Snapshot, path: str) -> Iterable[Edge]:
        edges: dict[str, Edge] = {}
        for written in snapshot.imports(path):
            if written.test and not snapshot.settings.include_tests:
                continue
            targets = snapshot.resolve(path, written)
            if targets is None:
                self.unresolved.append(Place(path, written.line, written.target))
            for target in filter(snapshot.is_parsed, targets or ()):
                edge = Edge(path, written.line, target, written.deferred, written.type_only)
                edges[target] = min(edges.get(target, edge), edge, key=lambda edge: (edge.type_only, edge.deferred))
        return edges.values()

    def knot(self, areas: Pair) -> Knot | None:
        first, second = sorted(areas)
        forward, backward = self.links.get((first, second)), self.links.get((second, first))
        return Knot((first, second), forward, backward) if forward and backward else None

    def knots(self) -> list[Knot]:
        return [knot for pair in sorted(self.links) if pair[0] < pair[1] and (knot := self.knot(pair))]

    def groups(self) -> list[list[str]]:
        """Sets of areas in which each one reaches every other."""
        successors = defaultdict(set)
        for source, target in self.links:
            successors[source].add(target)
        reach = {area: _reachable(area, successors) for area in list(successors)}
        cycles = {
            tuple(sorted(other for other in reached if area in reach.get(other, ()))) for area, reached in reach.items()
        }
        return [list(cycle) for cycle in sorted(cycles) if len(cycle) > 1]


def _reachable(start: str, successors: dict[str, set[str]]) -> set[str]:
    seen, frontier = {start}, [start]
    while frontier:
        unseen = successors[frontier.pop()] - seen
        seen |= unseen
        frontier += unseen
    return seen


def import_map(snapshot: Snapshot) -> ImportMap:
    return ImportMap(snapshot, snapshot.candidates, snapshot.area_map.area_of)


class KnotChanges(NamedTuple):
    tied: list[tuple[Knot, list[Edge]]]  # each with the imports that tied it
    untied: list[Knot]
    unresolved: list[Place]  # in the changed files


def _importers_affected(change: Change) -> Collection[str]:
    """Unchanged files whose imports may resolve differently, since files came or went."""
    manifests = "|".join(language.manifests for language in LANGUAGES.values())
    if any(
        re.fullmatch(manifests, path.rpartition("/")[2]) or path.endswith(".gitattributes") for path in change.paths
    ):
        return change.head.candidates
    came_or_went = [path for path in change.paths if (path in change.base.files) != (path in change.head.files)]
    words = [
        change.head.language(path).import_word(path)
        for path in came_or_went
        if path.endswith(PARSED_SUFFIXES) and change.head.scope.kind(path) == "source"
    ]
    if None in words:
        return change.head.candidates
    return change.head.holding({word_key(part) for word in words for part in re.findall(r"\w+", word or "")[-1:]})


def _imports_differ(change: Change) -> bool:
    def written(snapshot: Snapshot, paths: Iterable[str]) -> set[object]:
        return {(path, imported._replace(line=0)) for path in paths for imported in snapshot.imports(path)}

    return written(change.base, change.old_sources) != written(change.head, change.new_sources)


def _solid_links(imports: ImportMap) -> set[tuple[Pair, bool]]:
    """Each link, and again as solid if it is more than type-only."""
    links = imports.links.items()
    return {(pair, solid) for pair, edges in links for solid in {False, any(not edge.type_only for edge in edges)}}


def knot_changes(change: Change, labels: Labels, only_tied: bool = False) -> KnotChanges:
    """Reads the areas in which a link appears or vanishes among the files that the change can affect, and no others."""
    base, head = change.base, change.head
    affected = set(_importers_affected(change)) - change.paths
    if only_tied and not affected and not _imports_differ(change):
        return KnotChanges([], [], [])
    before = ImportMap(base, [*change.old_sources, *filter(base.is_parsed, affected)], labels.old_area)
    after = ImportMap(head, [*change.new_sources, *affected], labels.new_area)
    unresolved = [place for place in after.unresolved if place.path in change.paths]
    gained, lost = _solid_links(after) - _solid_links(before), _solid_links(before) - _solid_links(after)
    pairs = sorted({(min(pair), max(pair)) for pair, _ in (gained if only_tied else gained | lost)})
    areas = {area for pair in pairs for area in pair}
    if not areas:
        return KnotChanges([], [], unresolved)
    settled = affected | change.paths
    rest = ImportMap(
        head,
        [path for path in head.candidates if path not in settled and labels.new_area(path) in areas],
        labels.new_area,
    )
    for side in (before, after):
        for pair, edges in rest.links.items():
            side.links[pair] = sorted(side.links[pair] + edges)
    untied = [was for pair in pairs if (was := before.knot(pair)) and not after.knot(pair)]
    return KnotChanges(list(_tied(pairs, before, after)), untied, unresolved)


def _tied(pairs: Iterable[Pair], before: ImportMap, after: ImportMap) -> Iterator[tuple[Knot, list[Edge]]]:
    """A knot that ran through types alone is tied anew when a real import replaces them."""
    had = _solid_links(before)
    for pair in pairs:
        was, now = before.knot(pair), after.knot(pair)
        if now and (was is None or (was.only_through_types and not now.only_through_types)):
            sides = ((pair, now.forward), ((pair[1], pair[0]), now.backward))
            new_sides = [edges for link, edges in sides if (link, was is not None) not in had]
            yield now, sorted((edge for edges in new_sides for edge in edges), key=lambda edge: edge.type_only)
