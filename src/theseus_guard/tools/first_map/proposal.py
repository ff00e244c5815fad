"""The first map of a repository, as lines of its settings."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.area_map import UNMAPPED, Area, AreaMap
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.knots import edges_of
from theseus_guard.source.packages import package_of
from theseus_guard.tools.first_map.offers import Ban, Links, Unit, obeyed_bans, obeyed_layers
from theseus_guard.tools.first_map.rows import Row, first_rows

_FIXTURES = r"(^|/)_*(fixtures|templates?)_*/"  # projects that are only data
_MOST_UNITS = 6  # more would make the rows of `forbid` too long to read


class Proposal(NamedTuple):
    lines: list[str]
    areas: int  # none if there is no source


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _area_lines(rows: Sequence[Row]) -> list[str]:
    lines = ["areas:  # ordered; the first match wins"]
    if any(row.loose for row in rows):
        lines.append("  # A loose area is the rest of a folder. The areas inside that folder may import it freely.")
    for row in rows:
        loose = ", loose: true" if row.loose else ""
        lines.append(f"  - {{name: {_quoted(row.name)}, paths: {_quoted(row.paths)}{loose}}}")
    return lines


def _layer_lines(layers: Sequence[list[str]]) -> list[str]:
    heading = "layers:  # Today's imports obey this order, top first. Uncomment it to block new ones that run upward."
    return [heading, *(f"  - {_quoted(row)}" for row in layers)] if layers else []


def _ban_lines(bans: Sequence[Ban]) -> list[str]:
    lines = []
    for source, targets in bans:
        banned = [area for unit in targets for area in unit.areas]
        reason = f"{source.name} does not depend on {', '.join(unit.name for unit in targets)}"
        lines += [f"  - from: {_quoted(source.areas)}", f"    to: {_quoted(banned)}", f"    reason: {_quoted(reason)}"]
    heading = "forbid:  # No import breaks these today. Uncomment those that you mean, and give your own reason."
    return [heading, *lines] if lines else []


def _row_name(area_map: AreaMap, path: str) -> str:
    row = area_map.row_of(path)
    return row.name if row else UNMAPPED


def _links(snapshot: Snapshot, area_map: AreaMap) -> tuple[Links, Links]:
    """Gives the links between rows as `layers` sees them, and as `forbid` does, which spares no import."""
    layered, every = defaultdict(set), defaultdict(set)
    names = {path: _row_name(area_map, path) for path in snapshot.candidates}
    for path in snapshot.sources:
        for edge in edges_of(snapshot, path)[0]:
            source, target = names[path], names[edge.target]
            if source != target and UNMAPPED not in (source, target):
                every[source].add(target)
                if not area_map.makes_no_link(path, edge.target):
                    layered[source].add(target)
    return layered, every


def _units(snapshot: Snapshot, rows: Sequence[Row], area_map: AreaMap, wanted: Collection[str]) -> list[Unit]:
    """Gives the largest packages and top folders with a `wanted` area, or the parts of the only one."""
    files = defaultdict(list)
    for path in snapshot.sources:
        files[_row_name(area_map, path)].append(path)
    by_package = defaultdict(list)
    for row in rows:
        if row.package:
            by_package[row.package].append(row.name)
    groups = [names for names in by_package.values() if not set(names).isdisjoint(wanted)]
    if len(groups) < 2:
        groups = [[row.name] for row in rows if row.name in wanted and not row.loose]
    groups.sort(key=lambda names: -sum(len(files[name]) for name in names))
    units = []
    for names in groups[:_MOST_UNITS]:
        families = {snapshot.family(path) for name in names for path in files[name]}
        units.append(Unit(names[-1], names, families))  # a package's own row comes after its parts
    return units


def propose(snapshot: Snapshot) -> Proposal:
    """Reads the imports of the whole repository."""
    unparsed = [path for path in snapshot.files if snapshot.in_scope(path) and not snapshot.is_parsed(path)]
    found = (package_of(snapshot, path, snapshot.family(path)) for path in snapshot.sources)
    packages = {
        package.folder: package.name for package in found if package and not re.search(_FIXTURES, package.folder)
    }
    rows = first_rows([*snapshot.sources, *unparsed], packages)
    area_map = AreaMap([Area(row.name, tuple(map(patterns.translate, row.paths)), row.loose) for row in rows])
    layered, every = _links(snapshot, area_map)
    # A folder such as `scripts` is in no package and has no link, so nobody needs a rule about it.
    wanted = {row.name for row in rows if row.package in packages and row.package}.union(every, *every.values())
    bans = obeyed_bans(_units(snapshot, rows, area_map, wanted), every)
    offers = [*_layer_lines(obeyed_layers(layered)), *_ban_lines(bans)]
    return Proposal([*_area_lines(rows), *(f"# {line}" for line in offers)], len(rows))
