"""What an edit of the map does besides moving files: the knots that it hides or reveals, and its idle patterns."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.area_map import Area, AreaMap
from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.knots import Edge, ImportMap, Knot
from theseus_guard.rules.areas.labels import Labels


class IdlePattern(NamedTuple):
    area: str
    text: str
    taken_by: str = ""  # the earlier area that claims the files which it matches, if it matches any


def _absent_from(knots: Iterable[Knot], others: Iterable[Knot]) -> list[Knot]:
    """Compares knots by their imports, since one that only has other names is still there."""
    knotted = {edge for knot in others for edge in (*knot.forward, *knot.backward)}
    absent = (knot for knot in knots if knotted.isdisjoint(knot.forward) or knotted.isdisjoint(knot.backward))
    return sorted(absent, key=lambda knot: len(knot.thinner_side))


def _cycles_absent_from(one: ImportMap, other: ImportMap) -> list[list[str]]:
    """Gives the cycles through three areas or more of which no import lies on a cycle of `other`."""

    def imports_in(links: ImportMap, group: list[str]) -> set[Edge]:
        return {edge for pair, edges in links.links.items() if set(pair).issubset(group) for edge in edges}

    tangled = {edge for group in other.groups() for edge in imports_in(other, group)}
    return [group for group in one.groups() if len(group) > 2 and tangled.isdisjoint(imports_in(one, group))]


class Tangles(NamedTuple):
    knots: list[Knot]
    cycles: list[list[str]]


def hidden_and_revealed(change: Change, labels: Labels) -> tuple[Tangles, Tangles]:
    """Both maps are laid over the code at head. Reads the imports of the whole repository."""
    head, new_map = change.head, change.head.map_of(change.head_settings)
    old = ImportMap(head, head.candidates, labels.new_area, labels.makes_no_link)
    new = ImportMap(head, head.candidates, new_map.area_of, new_map.makes_no_link)
    hidden = Tangles(_absent_from(old.knots(), new.knots()), _cycles_absent_from(old, new))
    return hidden, Tangles(_absent_from(new.knots(), old.knots()), _cycles_absent_from(new, old))


def _taken_by(area: Area, paths: Iterable[str], area_map: AreaMap) -> str:
    """Gives the name of an earlier area, if earlier ones take all of these files that `area` would claim."""
    rows = (area_map.row_of(path) for path in paths if patterns.last_match(area.paths, path))
    owners = [row.name for row in rows if row]
    return owners[0] if owners and area.name not in owners else ""


def idle_patterns(change: Change) -> Iterator[IdlePattern]:
    """Yields the patterns that this change adds and that claim no file."""
    known = {pattern for area in change.base_settings.areas for pattern in area.paths}
    area_map = change.head.map_of(change.head_settings)
    for area in change.head_settings.areas:
        for pattern in area.paths:
            if pattern in known:
                continue
            matched = [path for path in change.head.files if patterns.last_match([pattern], path) is not None]
            taken_by = "" if area.loose else _taken_by(area, matched, area_map)  # a loose area waits for new files
            if taken_by or not matched:
                yield IdlePattern(area.name, pattern.text, taken_by)
