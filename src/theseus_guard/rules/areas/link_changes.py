"""The links on both sides of a change. Files that it cannot affect are read only when a question needs them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.importers import importers_affected, likely_importers
from theseus_guard.rules.areas.knots import Edge, ImportMap, Knot, Pair, edges_of
from theseus_guard.rules.areas.labels import Labels


def _written(snapshot: Snapshot, paths: Iterable[str]) -> set[object]:
    return {(path, imported._replace(line=0)) for path in paths for imported in snapshot.imports(path)}


class LinkChanges:
    """`before` and `after` hold the imports of the files that the change can affect. Those of the rest stay."""

    def __init__(self, change: Change, labels: Labels) -> None:
        self.change, self.labels = change, labels
        self._affected = importers_affected(change)
        self._read: dict[str, ImportMap] = {}

    @property
    def is_empty(self) -> bool:
        """No import was written or removed, and none can resolve differently."""
        change = self.change
        is_same = _written(change.base, change.old_sources) == _written(change.head, change.new_sources)
        return is_same and not self._affected

    @cached_property
    def before(self) -> ImportMap:
        base, labels = self.change.base, self.labels
        importers = [*self.change.old_sources, *filter(base.is_parsed, self._affected)]
        return ImportMap(base, importers, labels.old_area, labels.is_own_facade)

    @cached_property
    def after(self) -> ImportMap:
        return self._at_head([*self.change.new_sources, *self._affected])

    def _at_head(self, importers: Iterable[str]) -> ImportMap:
        return ImportMap(self.change.head, importers, self.labels.new_area, self.labels.is_own_facade)

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self.change.head.candidates:
            files[self.labels.new_area(path)].append(path)
        return files

    def _unaffected(self, area: str) -> list[str]:
        return [path for path in self._files[area] if path not in self._affected and path not in self.change.paths]

    def _rest(self, area: str) -> ImportMap:
        if area not in self._read:
            self._read[area] = self._at_head(self._unaffected(area))
        return self._read[area]

    def _likely_importers(self, link: Pair) -> Iterator[str]:
        return likely_importers(self.change.head, self._unaffected(link[0]), self._files[link[1]])

    def _edges_along(self, link: Pair, importers: Iterable[str]) -> Iterator[Edge]:
        head, labels = self.change.head, self.labels
        for edge in chain.from_iterable(edges_of(head, path)[0] for path in importers):
            if labels.new_area(edge.target) == link[1] and not labels.is_own_facade(edge.path, edge.target):
                yield edge

    def stays(self, link: Pair) -> bool:
        """An unaffected file makes this link, by more than types. Where one does, it is soon found."""
        if any(not edge.type_only for edge in self._edges_along(link, self._likely_importers(link))):
            return True
        return any(not edge.type_only for edge in self._rest(link[0]).links.get(link, ()))

    def seems_to_exist(self, link: Pair) -> bool:
        """At head. Reads little, and so misses a link whose imports all hide their folders behind an alias."""
        return bool(self.after.links.get(link)) or any(self._edges_along(link, self._likely_importers(link)))

    def edges(self, side: ImportMap, link: Pair) -> list[Edge]:
        return sorted([*side.links.get(link, ()), *self._rest(link[0]).links.get(link, ())])

    def knot(self, side: ImportMap, pair: Pair) -> Knot | None:
        first, second = sorted(pair)
        forward, backward = self.edges(side, (first, second)), self.edges(side, (second, first))
        return Knot((first, second), forward, backward) if forward and backward else None

    def successors(self, side: ImportMap, area: str) -> set[str]:
        return side.successors(area) | self._rest(area).successors(area)

    def _links_only_in(self, side: ImportMap, other: ImportMap) -> list[Pair]:
        def strength(edges: Sequence[Edge]) -> tuple[bool, bool]:
            return bool(edges), any(not edge.type_only for edge in edges)

        stronger = (link for link, edges in side.links.items() if strength(edges) > strength(other.links.get(link, ())))
        return sorted(link for link in stronger if not self.stays(link))

    @cached_property
    def gained(self) -> list[Pair]:
        """The links that may be new, or new as more than type-only. No other link is."""
        return self._links_only_in(self.after, self.before)

    @cached_property
    def lost(self) -> list[Pair]:
        return self._links_only_in(self.before, self.after)
