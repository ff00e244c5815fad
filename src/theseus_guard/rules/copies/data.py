"""The rule `copied-data`: a new type, list of fields or table that repeats an existing one.

The order of fields and rows means little, so two are compared as sets, and not aligned.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from theseus_guard.messages import say
from theseus_guard.model import Data, Finding, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import finding_id
from theseus_guard.rules.copies import idioms
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.parallel import are_parallel
from theseus_guard.rules.copies.surroundings import MOST_HOLDERS
from theseus_guard.shares import jaccard
from theseus_guard.source.packages import are_shipped_apart
from theseus_guard.source.syntax.data import FEWEST_ENTRIES

SAME_ENTRIES = 0.8  # the share of all their entries that a copy and its twin have in common
_MOVED = 0.5  # and that an edited or moved one has in common with what it was


class DataInFile(NamedTuple):
    path: str
    family: str
    data: Data

    @property
    def place(self) -> Place:
        return Place(self.path, self.data.line, self.data.name, self.data.end_line)


def repeats(one: Data, other: Data) -> bool:
    shared = len(set(one.entries).intersection(other.entries))
    return shared >= FEWEST_ENTRIES and jaccard(one.entries, other.entries) >= SAME_ENTRIES


class _Index:
    def __init__(self, known: Sequence[DataInFile]) -> None:
        self._known = known
        self._holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, one in enumerate(known):
            for entry in one.data.entries:
                self._holders[one.family, entry].append(number)

    def nearest(self, one: DataInFile) -> list[DataInFile]:
        """Lists those that share entries with it, the one that shares most first."""
        holders = (self._holders.get((one.family, entry), [])[:MOST_HOLDERS] for entry in one.data.entries)
        votes = Counter(chain.from_iterable(holders))
        return [self._known[number] for number in sorted(votes, key=lambda number: (-votes[number], number))]


def copied_data(comparison: Comparison) -> Iterator[Finding]:
    head, change = comparison.head, comparison.change
    changed = _data_in(head, change.new_sources)
    new = _without_a_past(comparison, changed) if changed else []
    paths = {path for one in new for path in comparison.files.with_the_text(one.path, one.data.entries)}
    if not new:
        return
    fresh = set(new)
    old = [one for one in changed if one not in fresh] + _data_in(head, sorted(paths - change.paths))
    index = _Index(old + new)
    for one in new:
        # Of two new ones, the later is the copy.
        earlier = [twin for twin in index.nearest(one) if twin not in fresh or twin.place < one.place]
        twins = [twin for twin in earlier if repeats(one.data, twin.data) and not _is_exempt(head, one, twin)]
        if twins:
            yield _finding(one, twins)


def _data_in(snapshot: Snapshot, paths: Sequence[str]) -> list[DataInFile]:
    snapshot.prepare(paths)
    sources = filter(snapshot.is_source, paths)
    return [DataInFile(path, snapshot.family(path), data) for path in sources for data in snapshot.facts(path).data]


def _without_a_past(comparison: Comparison, changed: Iterable[DataInFile]) -> list[DataInFile]:
    """Pairs off what stayed under its name, and then what moved. Each old one accounts for one at head."""
    change = comparison.change
    staying = {(one.path, one.data.name) for one in changed}
    before = _data_in(comparison.base, change.old_sources)
    old_labels = {(change.new_paths.get(one.path), one.data.name) for one in before}
    gone = [one for one in before if (change.new_paths.get(one.path), one.data.name) not in staying]
    unmoved: dict[frozenset[str], list[DataInFile]] = defaultdict(list)
    for one in gone:
        unmoved[frozenset(one.data.entries)].append(one)
    index, new = _Index(gone), []
    for one in changed:
        if (one.path, one.data.name) in old_labels or comparison.was_unread(one.path, one.data.name):
            continue
        alike = (old.data for old in index.nearest(one) if jaccard(old.data.entries, one.data.entries) >= _MOVED)
        origins = (unmoved[frozenset(data.entries)] for data in chain([one.data], alike))
        left = next(filter(None, origins), None)
        if left:
            left.pop()
        else:
            new.append(one)
    return new


def _is_exempt(head: Snapshot, one: DataInFile, twin: DataInFile) -> bool:
    paths = one.path, twin.path
    if one.place.overlaps(twin.place) or are_parallel(*paths, head.settings):
        return True
    if idioms.are_platform_twins(*paths) or idioms.are_translations(*paths):
        return True
    return are_shipped_apart(head, *paths, one.family)


def _finding(one: DataInFile, twins: Sequence[DataInFile]) -> Finding:
    data, twin = one.data, twins[0].data
    shared = len(set(data.entries).intersection(twin.entries))
    entries = say("members" if data.kind == "type" else "rows")
    return Finding(
        id=finding_id("copied-data", one.path, data.name),
        rule="copied-data",
        path=one.path,
        line=data.line,
        end_line=data.end_line,
        message=say("{} repeats {} ({} of its {} {})", data.name, twin.name, shared, len(data.entries), entries),
        related=tuple(twin.place for twin in twins),
        subject=data.name,
    )
