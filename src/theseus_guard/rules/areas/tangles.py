"""Decides whether new links tie a knot or close a cycle, and which link is at fault. It reads no repository.

A cycle is cheapest to cut where it is thinnest, so the link with the fewest imports is taken to run the wrong way.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from theseus_guard.area_map import UNMAPPED
from theseus_guard.rules.areas.graph import group_of, shortest_way
from theseus_guard.rules.areas.knots import Edge, Knot, Links, Pair, count_imports, has_real_import

MOST_IMPORTS_TO_CUT = 5


def is_thin_side(links: Links, link: Pair) -> bool:
    """Tells whether the link is a side of a knot that could be cut: a few imports, and at most half the other's."""
    source, target = link
    back = count_imports(links.edges((target, source)))
    return back > 0 and 0 < count_imports(links.edges(link)) <= min(MOST_IMPORTS_TO_CUT, back / 2)


def _has_way_back(links: Links, link: Pair, least_imports: int) -> bool:
    """Tells whether the link lies on a cycle whose other links all have at least that many imports."""
    source, target = link
    thick = links.only(lambda other: count_imports(links.edges(other)) >= least_imports)
    return bool(shortest_way(target, source, thick.successors))


class TiedKnot(NamedTuple):
    knot: Knot
    new_sides: list[Pair]  # the thinner first
    new_edges: list[Edge]  # in the same order


def tied_knots(before: Links, after: Links, gained: Collection[Pair]) -> Iterator[TiedKnot]:
    """A knot that ran through types alone is tied anew when a real import replaces them."""
    for first, second in sorted({(min(link), max(link)) for link in gained}):
        was, now = before.knot((first, second)), after.knot((first, second))
        if now is None:
            continue
        if was and (now.only_through_types or not was.only_through_types):
            continue
        existed = has_real_import if was else bool
        new_sides = [side for side in ((first, second), (second, first)) if not existed(before.edges(side))]
        new_sides.sort(key=lambda side: count_imports(after.edges(side)))
        new_edges = [edge for side in new_sides for edge in after.edges(side)]
        yield TiedKnot(now, new_sides, new_edges)


class Cycle(NamedTuple):
    links: list[Pair]  # in their order round the cycle; the first is new
    old_fault: Pair | None  # an old link that runs the wrong way, if there would be no cycle without such
    is_inside_an_old_one: bool

    @property
    def areas(self) -> list[str]:
        return [source for source, _ in self.links]


def _certain(links: Links) -> Links:
    return links.only(lambda link: UNMAPPED not in link and has_real_import(links.edges(link)))


def _ways_round(links: Links, gained: Collection[Pair]) -> list[list[Pair]]:
    """Gives the shortest cycle through each new link. Of two links on one cycle, the thinner comes first."""
    ways = []
    for source, target in gained:
        way = shortest_way(target, source, links.successors) if links.edges((source, target)) else []
        if way:
            ways.append(list(pairwise([source, *way])))
    return sorted(ways, key=lambda way: (len(way), count_imports(links.edges(way[0]))))


def closed_cycles(before: Links, after: Links, gained: Collection[Pair]) -> Iterator[Cycle]:
    """Yields the cycles of three or more that new links close, one for each set of areas that they join.

    The surest are sought first, so that a doubtful one never hides them: those that need no old link which runs the
    wrong way, then any of real imports between mapped areas, then the rest. Inside an old cycle every link closes
    another, so there only the surest count. A cycle along a side of a new knot is left to that knot, and one
    whose old fault is too thick to cut is not told.
    """
    if not _ways_round(after, gained):
        return
    certain_before, certain_after = _certain(before), _certain(after)

    def old_imports(link: Pair) -> int:
        return count_imports(certain_before.edges(link))

    @cache
    def is_an_old_fault(link: Pair) -> bool:
        return old_imports(link) > 0 and _has_way_back(certain_before, link, old_imports(link))

    surest = certain_after.only(lambda link: not is_an_old_fault(link))
    searches = (
        (certain_before, certain_after, surest),
        (certain_before, certain_after, certain_after),
        (before, after, after),
    )
    joined: list[set[str]] = []  # by the knots and cycles found so far
    for old, new, followed in searches:
        for way in _ways_round(followed, gained):
            groups = [group_of(source, old.successors) for source, _ in way]
            is_inside = groups[0] == groups[1]
            if (is_inside and followed is not surest) or _are_joined(groups[0], groups[1], joined):
                continue
            areas = set[str]().union(*groups)
            joined.append(areas.union(*(earlier for earlier in joined if earlier & areas)))
            fault = min(filter(is_an_old_fault, way), key=old_imports, default=None)
            can_be_cut = fault is None or old_imports(fault) <= MOST_IMPORTS_TO_CUT
            if can_be_cut and not any(map(new.knot, set(way).intersection(gained))):
                yield Cycle(way, fault, is_inside)


def _are_joined(one: set[str], other: set[str], joined: Sequence[set[str]]) -> bool:
    return any(one & areas and other & areas for areas in joined)
