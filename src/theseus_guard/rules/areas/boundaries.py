"""The boundaries that a team states: the order of `layers`, and each row of `forbid`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.area_map import UNMAPPED
from theseus_guard.settings import Settings

Rows = tuple[tuple[str, ...], ...]


class Boundary(NamedTuple):
    rule: str
    names: Callable[[str], bool]  # whether it says anything of an area
    is_broken_by: Callable[[str, str], bool]  # an import from one area to another
    reason: str = ""


def renamed_rows(rows: Rows, renamed: Mapping[str, str]) -> Rows:
    return tuple(tuple(renamed.get(name, name) for name in row) for row in rows)


def _layers(rows: Sequence[Sequence[str]], row_name: Callable[[str], str]) -> Boundary:
    """An area that no layer names has no height, so nothing runs upward from it or to it."""
    depths = {name: depth for depth, row in enumerate(rows) for name in row}

    def has_a_layer(area: str) -> bool:
        return row_name(area) in depths

    def runs_upward(source: str, target: str) -> bool:
        return has_a_layer(source) and has_a_layer(target) and depths[row_name(source)] > depths[row_name(target)]

    return Boundary("layer", has_a_layer, runs_upward)


def _ban(sources: Collection[str], targets: Collection[str], reason: str, row_name: Callable[[str], str]) -> Boundary:
    def is_named(area: str) -> bool:
        return row_name(area) in sources or row_name(area) in targets

    def is_forbidden(source: str, target: str) -> bool:
        return source != target and row_name(source) in sources and row_name(target) in targets

    return Boundary("forbidden", is_named, is_forbidden, reason)


def boundaries_of(settings: Settings, renamed: Mapping[str, str]) -> list[Boundary]:
    """`renamed` gives the new name of each area that has one."""
    names = {renamed.get(area.name, area.name) for area in settings.areas}

    def row_name(area: str) -> str:
        """The area `plugins/pdf` stands wherever its row `plugins/*` does."""
        parent, slash, _ = area.rpartition("/")
        return area if area in names or area == UNMAPPED else f"{parent}{slash}*"

    boundaries = []
    for row in settings.forbid:
        sources, targets = renamed_rows((row.sources, row.targets), renamed)
        boundaries.append(_ban(sources, targets, row.reason, row_name))
    if settings.layers:
        boundaries.append(_layers(renamed_rows(settings.layers, renamed), row_name))
    return boundaries
