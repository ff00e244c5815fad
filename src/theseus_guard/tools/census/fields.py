"""Which areas read and write one field or key.

Cannot tell two fields of the same name apart, or see a key that is computed.
"""

from collections import Counter
from itertools import permutations
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.knots import import_map
from theseus_guard.rules.decisions.reading import accesses_in
from theseus_guard.source.words import one_spelling


class Use(NamedTuple):
    path: str
    line: int
    name: str  # of the function or class around it
    area: str
    access: str  # read or write


class AreaUses(NamedTuple):
    name: str
    reads: int
    writes: int


class FieldUses(NamedTuple):
    field: str
    uses: list[Use]
    areas: list[AreaUses]  # writers first
    unlinked: list[tuple[str, str]]  # an area that writes it and one that reads it, with no import between them


def _uses(snapshot: Snapshot, field: str) -> set[Use]:
    """`order_state` and `orderState` are the same field, as they are on the two sides of an API."""
    wanted = one_spelling(field)
    # Plain text rules most files out, before any is read closely.
    paths = [path for path in snapshot.sources if not wanted.isascii() or wanted in one_spelling(snapshot.text(path))]
    return {
        Use(path, access.line, access.scope, snapshot.area_map.area_of(path), access.kind)
        for path, accesses in accesses_in(snapshot, paths).items()
        for access in accesses
        if one_spelling(access.field) == wanted
    }


def field_uses(snapshot: Snapshot, field: str) -> FieldUses:
    uses = sorted(_uses(snapshot, field))
    counts = Counter((use.area, use.access) for use in uses)
    areas = [AreaUses(area, counts[area, "read"], counts[area, "write"]) for area in {use.area for use in uses}]
    areas.sort(key=lambda area: (-area.writes, -area.reads, area.name))
    pairs = [(one.name, other.name) for one, other in permutations(areas, 2) if one.writes and other.reads]
    links = import_map(snapshot).links if pairs else {}
    return FieldUses(field, uses, areas, [pair for pair in pairs if pair not in links and pair[::-1] not in links])
