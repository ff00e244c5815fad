"""The links on both sides of a change, and which of them it adds or removes."""

from collections.abc import Sequence
from functools import cached_property

from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.importers import importers_affected
from theseus_guard.rules.areas.knots import Edge, ImportMap, Links, Pair, has_real_import
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.lazy_links import LazyLinks


def _strength(edges: Sequence[Edge]) -> int:
    """No link is weaker than one of types alone, and that is weaker than a real one."""
    return bool(edges) + has_real_import(edges)


class LinkChanges:
    """The files that a change can affect are read on both sides. The rest are the same on both, and read on demand."""

    def __init__(self, change: Change, labels: Labels) -> None:
        self.change, self.labels = change, labels
        self._affected = importers_affected(change)
        self.unaffected = LazyLinks(change.head, labels.new_area, labels.makes_no_link, self._affected | change.paths)

    @cached_property
    def affected_before(self) -> ImportMap:
        base = self.change.base
        importers = [*self.change.old_sources, *filter(base.is_parsed, self._affected)]
        return ImportMap(base, importers, self.labels.old_area, self.labels.makes_no_link)

    @cached_property
    def affected_after(self) -> ImportMap:
        importers = [*self.change.new_sources, *self._affected]
        return ImportMap(self.change.head, importers, self.labels.new_area, self.labels.makes_no_link)

    @cached_property
    def before(self) -> Links:
        return self.unaffected.plus(self.affected_before)

    @cached_property
    def after(self) -> Links:
        return self.unaffected.plus(self.affected_after)

    def _stronger_in(self, side: ImportMap, other: ImportMap) -> list[Pair]:
        stronger = [link for link, edges in side.links.items() if _strength(edges) > _strength(other.edges(link))]
        return sorted(link for link in stronger if not self.unaffected.is_real(link))

    @cached_property
    def gained(self) -> list[Pair]:
        """The links that may be new, or new as more than type-only. No other link is."""
        return self._stronger_in(self.affected_after, self.affected_before)

    @cached_property
    def lost(self) -> list[Pair]:
        return self._stronger_in(self.affected_before, self.affected_after)
