"""Finds the sites of one known decision, down to the last, without a census.

A site says what the `Mark` recorded, or what the owner says today, so the rule can change without a new ruling.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.decision import OF_CODE, Decision, Site, outermost_sites
from theseus_guard.rules.decisions.finders import FragmentFinder, FunctionFinder, Home, LiteralFinder
from theseus_guard.rules.decisions.marks import is_apart, mark_of_sites, signs_of
from theseus_guard.rules.decisions.rulings import Mark


class Sighting(NamedTuple):
    site: Site
    is_sure: bool  # otherwise it has only the same words
    is_apart: bool  # it was another decision when the mark was made


class Follower:
    """`homes` are files that hold the decision as it is today, each in its snapshot."""

    def __init__(self, mark: Mark, homes: Iterable[Home]) -> None:
        self._mark = mark
        self._finder = _finder_for(mark, [(snapshot, path) for snapshot, path in homes if snapshot.is_source(path)])

    def sightings(self, snapshot: Snapshot, paths: Collection[str]) -> list[Sighting]:
        found = self._finder.find(snapshot, paths)
        return [Sighting(site, found[site], is_apart(self._mark, site)) for site in outermost_sites(found)]

    def sites(self, snapshot: Snapshot, paths: Collection[str]) -> list[Site]:
        return [sighting.site for sighting in self.sightings(snapshot, paths) if not sighting.is_apart]


def _finder_for(mark: Mark, homes: Sequence[Home]) -> FragmentFinder | FunctionFinder | LiteralFinder:
    if mark.detector == "fragment":
        return FragmentFinder(mark)
    return FunctionFinder(mark, homes) if mark.detector in OF_CODE else LiteralFinder(mark, homes)


def follow(snapshot: Snapshot, mark: Mark, homes: Sequence[str]) -> list[Site]:
    """Lists every site in a snapshot."""
    return Follower(mark, [(snapshot, path) for path in homes]).sites(snapshot, set(snapshot.sources))


def mark_of(snapshot: Snapshot, decision: Decision, homes: Sequence[str] = ()) -> Mark:
    """Makes a mark that, followed in this snapshot, finds exactly the sites that it lists."""
    mark = mark_of_sites(snapshot, decision)
    others = [site for site in follow(snapshot, mark, homes) if not any(map(site.holds, decision.sites))]
    # A look-alike can share its function with a true site, and is then known only by what it says.
    true_signs = set().union(*map(signs_of, decision.sites))
    signs = set().union(*map(signs_of, others)) - true_signs
    # One that cannot be told from a true site at all counts as one.
    more = tuple((site.path, site.name) for site in others if signs.isdisjoint(signs_of(site)))
    return mark._replace(labels=mark.labels + more, apart=tuple(sorted(signs)))
