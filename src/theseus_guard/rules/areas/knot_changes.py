"""The knots and cycles that a change ties, deepens and unties, and the imports that it runs upward."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from theseus_guard.area_map import UNMAPPED
from theseus_guard.model import Place
from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.graph import Successors, group_of, shortest_way
from theseus_guard.rules.areas.knots import Edge, ImportMap, Knot, Pair
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.link_changes import LinkChanges
from theseus_guard.rules.areas.new_imports import new_imports


class KnotChanges(NamedTuple):
    tied: list[tuple[Knot, list[Edge]]]  # each with the imports that tied it
    untied: list[Knot]
    unresolved: list[Place]  # in the changed files


class Cycle(NamedTuple):
    areas: list[str]  # each imports the next, and the last the first
    links: list[list[Edge]]  # in the same order; the first is new

    @property
    def only_through_types(self) -> bool:
        return any(all(edge.type_only for edge in edges) for edges in self.links)


def knot_changes(change: Change, labels: Labels, only_tied: bool = False) -> KnotChanges:
    links = LinkChanges(change, labels)
    loosened = [] if only_tied else _pairs(links.lost)
    untied = [was for pair in loosened if (was := links.knot(links.before, pair)) and not links.knot(links.after, pair)]
    unresolved = [place for place in links.after.unresolved if place.path in change.paths]
    return KnotChanges(list(tied_knots(links)), untied, unresolved)


def _pairs(links: Sequence[Pair]) -> list[Pair]:
    return sorted({(min(link), max(link)) for link in links})


def _is_real(edges: Sequence[Edge]) -> bool:
    return any(not edge.type_only for edge in edges)


def tied_knots(links: LinkChanges) -> Iterator[tuple[Knot, list[Edge]]]:
    """A knot that ran through types alone is tied anew when a real import replaces them."""
    for pair in _pairs(links.gained):
        was, now = links.knot(links.before, pair), links.knot(links.after, pair)
        if now and (was is None or (was.only_through_types and not now.only_through_types)):
            existed = _is_real if was else bool
            sides = ((pair, now.forward), ((pair[1], pair[0]), now.backward))
            new_sides = [edges for link, edges in sides if not existed(links.edges(links.before, link))]
            yield now, sorted((edge for edges in new_sides for edge in edges), key=lambda edge: edge.type_only)


def _successors(links: LinkChanges, side: ImportMap, only_certain: bool) -> Successors:
    def is_certain(link: Pair) -> bool:
        return UNMAPPED not in link and _is_real(links.edges(side, link))

    return cache(lambda area: {to for to in links.successors(side, area) if not only_certain or is_certain((area, to))})


def _caught_together(one: set[str], other: set[str], told: Sequence[set[str]]) -> bool:
    """Two groups of the base are the same, or a cycle that was told already has joined them."""
    return one == other or any(one & areas and other & areas for areas in told)


def closed_cycles(links: LinkChanges) -> Iterator[Cycle]:
    """The shortest cycle through each new link, unless its areas were caught together already or it is a knot.

    Cycles of real imports between mapped areas are sought first, so that a doubtful one never hides them.
    """
    told: list[set[str]] = []
    for only_certain in (True, False):
        before, after = (_successors(links, side, only_certain) for side in (links.before, links.after))
        ways = [(source, shortest_way(target, source, after)) for source, target in links.gained]
        for source, way in sorted(ways, key=lambda row: len(row[1])):
            if not way or way[0] not in after(source):
                continue
            if _caught_together(group_of(source, before), group_of(way[0], before), told):
                continue
            caught = {area for member in way for area in group_of(member, before)}
            told.append(caught.union(*(areas for areas in told if areas & caught)))
            if len(way) > 2:
                yield Cycle([source, *way[:-1]], [links.edges(links.after, link) for link in pairwise([source, *way])])


def deepened_knots(links: LinkChanges) -> Iterator[tuple[Knot, list[Edge]]]:
    """Each knot that was there, with the new imports along what was its thinner side."""
    for link, edges in sorted(links.after.links.items()):
        back = (link[1], link[0])
        old = links.before.links.get(link, [])
        new = new_imports(links.change, edges, old) if len(edges) > len(old) else []
        written = [edge for edge in new if edge.path in links.change.paths]
        if written and links.seems_to_exist(back):
            there, opposite = (len(links.edges(links.before, one)) for one in (link, back))
            if 0 < there < opposite and (knot := links.knot(links.after, link)):
                yield knot, written


def upward_imports(links: LinkChanges) -> Iterator[tuple[Pair, list[Edge]]]:
    """By link. One that ran upward before is old, whichever areas its files have moved to."""
    runs_upward = links.labels.layers.runs_upward
    old = [edge for link, edges in links.before.links.items() if runs_upward(*link) for edge in edges]
    upward = {edge: link for link, edges in sorted(links.after.links.items()) if runs_upward(*link) for edge in edges}
    new = new_imports(links.change, list(upward), old)
    for link in dict.fromkeys(map(upward.__getitem__, new)):
        yield link, [edge for edge in new if upward[edge] == link]


def newly_unresolved(links: LinkChanges) -> list[Place]:
    """Imports written in this change that look internal and name no file. A computed one names nothing."""
    old = {place.name for place in links.before.unresolved}
    written = (place for place in links.after.unresolved if place.path in links.change.paths)
    return [place for place in written if place.name and place.name not in old]
