"""What a reviewer first wants to know of a change: its size, what it deletes, and which functions it made worse."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, get_args

from theseus_guard.area_map import UNMAPPED
from theseus_guard.model import Function, Place
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.scope import Kind
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.homes import Reuse, reuse_of
from theseus_guard.report.shape import COMPLEX, MODULE, file_shapes, length
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.decisions.changes import DecisionChange
from theseus_guard.rules.decisions.decision import Site
from theseus_guard.rules.mends.advice import Adviser

_MUCH_WORSE = 5  # more decisions, in a function that ends above `COMPLEX`
_BORN_COMPLEX = 25
_DECISIONS_ADVISED = 40  # those that grew most; advice takes a close reading of two files, and nobody reads more
_MUCH_LONGER = 200  # more lines


class Worse(NamedTuple):
    place: Place
    before: int | None  # its complexity; None if it is new
    after: int
    lines_before: int = 0

    @property
    def is_much_longer(self) -> bool:
        return len(self.place.lines) - self.lines_before >= _MUCH_LONGER


class Extent(NamedTuple):
    """The size of a change as git counts it, with every line of every file."""

    files: int
    added: int
    removed: int


class Overview(NamedTuple):
    extent: Extent | None = None  # only between commits
    deleted: tuple[str, ...] = ()  # code first
    deleted_code: int = 0  # how many of those hold code
    new_areas: tuple[str, ...] = ()
    worse: tuple[Worse, ...] = ()  # those that grew much longer first, then the most complex
    reuses: Mapping[tuple[Site, ...], Reuse] = {}  # for each decision that grew and has one, by its sites at head


def _extent(git: Git, change: Change) -> Extent | None:
    base, head = change.base.commit, change.head.commit
    if not base or not head:
        return None
    listing = git.run("diff-tree", "-r", "-M", "--numstat", "--no-ext-diff", "--no-textconv", base, head, "--")
    rows = [row.split(b"\t") for row in listing.splitlines()]
    added, removed = (sum(int(row[column]) for row in rows if row[column].isdigit()) for column in (0, 1))
    return Extent(len(rows), added, removed)


def _worst_by_name(snapshot: Snapshot, paths: Iterable[str]) -> dict[tuple[str, str], Function]:
    """Overloads share a name. An anonymous function goes by what holds it, or else shares the name of its scope."""
    worst: dict[tuple[str, str], Function] = {}
    for file in file_shapes(snapshot, paths):
        holders = {(one.line, one.end_line): one.qualified for one in snapshot.facts(file.path).callbacks}
        for unit in sorted(file.units, key=lambda unit: unit.complexity):
            if unit.name != MODULE:
                worst[file.path, holders.get((unit.line, unit.end_line), unit.qualified)] = unit
    return worst


def _worse(change: Change) -> list[Worse]:
    old = _worst_by_name(change.base, change.old_sources)
    was = {change.origins.label_now(label): unit for label, unit in old.items()}
    found = []
    for (path, name), unit in _worst_by_name(change.head, change.new_sources).items():
        place, before = Place(path, unit.line, name, unit.end_line), was.get((path, name))
        if before is None:
            one, limit = Worse(place, None, unit.complexity), _BORN_COMPLEX
        else:
            one = Worse(place, before.complexity, unit.complexity, length(before))
            limit = max(COMPLEX + 1, before.complexity + _MUCH_WORSE)
        if unit.complexity >= limit or one.is_much_longer:
            found.append(one)
    return sorted(found, key=lambda one: (not one.is_much_longer, -one.after, one.place))


def _reuses(head: Snapshot, decisions: Sequence[DecisionChange]) -> dict[tuple[Site, ...], Reuse]:
    grown = [change for change in decisions if change.growth > 0][:_DECISIONS_ADVISED]
    if not grown:
        return {}
    adviser = Adviser(head)
    reuses = {change.after: reuse_of(adviser, change) for change in grown}
    return {sites: reuse for sites, reuse in reuses.items() if reuse}


def overview(git: Git, change: Change, labels: Labels, decisions: Sequence[DecisionChange]) -> Overview:
    kinds = {file.old_path: change.base.scope.kind(file.old_path) for file in change.files if not file.path}
    arrived = {labels.new_area(path) for path in change.new_sources if path not in change.base.files}
    new_areas = arrived.difference(map(labels.old_area, change.base.candidates)) if arrived else set()
    return Overview(
        _extent(git, change),
        tuple(sorted(kinds, key=lambda path: (get_args(Kind).index(kinds[path]), path))),
        sum(kind != "other" for kind in kinds.values()),
        tuple(sorted(new_areas - {UNMAPPED})),
        tuple(_worse(change)),
        _reuses(change.head, decisions),
    )
