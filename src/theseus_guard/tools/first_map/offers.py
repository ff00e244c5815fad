"""The `layers` and `forbid` rows that today's imports already obey."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.rules.areas.graph import reachable

_MOST_BANS = 4

Links = Mapping[str, Collection[str]]  # the areas that each area imports


class Unit(NamedTuple):
    """A package with all its areas, or an area that lies in none."""

    name: str
    areas: list[str]
    families: set[str]  # of its languages


class Ban(NamedTuple):
    source: Unit
    targets: list[Unit]


def obeyed_layers(links: Links) -> list[list[str]]:
    """Each area stands just above all that it imports, top first. The areas of a cycle share a row."""
    areas = sorted({area for source, targets in links.items() for target in targets for area in (source, target)})
    reached = {area: reachable(area, lambda source: links.get(source, ())) for area in areas}
    heights: dict[str, int] = {}
    for area in sorted(areas, key=lambda area: len(reached[area])):
        below = [other for other in reached[area] if area not in reached[other]]
        heights[area] = 1 + max((heights[other] for other in below), default=0)
    rows = [[area for area in areas if heights[area] == height] for height in sorted(set(heights.values()))]
    return rows[::-1] if len(rows) > 1 else []


def obeyed_bans(units: Sequence[Unit], links: Links) -> list[Ban]:
    """For each of the first few units, the others in its language that it never imports."""
    bans = []
    for unit in units:
        imported = {target for area in unit.areas for target in links.get(area, ())}
        importable = [other for other in units if other != unit and other.families & unit.families]
        if targets := [other for other in importable if imported.isdisjoint(other.areas)]:
            bans.append(Ban(unit, targets))
    return bans[:_MOST_BANS]
