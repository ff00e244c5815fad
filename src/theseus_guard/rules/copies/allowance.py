"""How many copies of each duplicate group the ledger allows.

An entry follows its group by members, by fingerprint, or by the names that the body uses, so it outlives moves,
renames, edits to every copy, and parser upgrades. A different group of the same name and size does not pass for it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from theseus_guard.ledger.entries import Acceptance, Blessing, Entry
from theseus_guard.model import FunctionInFile, GroupMark
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies.clones import Group, identifiers
from theseus_guard.rules.copies.parallel import without_parallels

_SHARED_USES = 0.6
_TELLING_USES = 3


class Standing(NamedTuple):
    """One group against the ledger."""

    group: Group
    blessed: list[FunctionInFile]
    accepted: list[FunctionInFile]
    excess: list[FunctionInFile]
    entries: dict[FunctionInFile, str]  # the path of the entry that each member relies on


class _Kinship(NamedTuple):
    strength: int
    entry: str
    position: int  # of the group


def affinity(recorded: GroupMark, today: GroupMark, snapshot: Snapshot, vocabulary: Iterable[str] = ()) -> int:
    """How surely two marks name one group; 0 if they do not."""
    if recorded.fingerprint == today.fingerprint:
        return 3
    if set(recorded.members) & set(today.members):
        return 2
    shared = len(set(recorded.uses) & {*today.uses, *vocabulary})
    is_familiar = bool(set(chain(*recorded.members)) & set(chain(*today.members)))
    if shared < max(_SHARED_USES * len(recorded.uses), 1 if is_familiar else _TELLING_USES):
        return 0
    # While one of its members is still in place, the recorded group is there and not here.
    in_place = snapshot.bodies({path for path, _ in recorded.members if snapshot.is_parsed(path)})
    return int(not any(placed.label in recorded.members for placed in in_place))


class AllowedCopies:
    """Each member of a blessed group is a seat, and each seat takes one function."""

    def __init__(self, blessings: Mapping[str, Blessing]) -> None:
        self.free = {path: list(entry.group.members) for path, entry in blessings.items()}
        self.taken: dict[FunctionInFile, str] = {}

    def fill(self, entry: str, members: Iterable[FunctionInFile], key: Callable[[tuple[str, str]], Hashable]) -> None:
        seats = defaultdict(list)
        for seat in self.free[entry]:
            seats[key(seat)].append(seat)
        for member in members:
            if member not in self.taken and seats[key(member.label)]:
                self.free[entry].remove(seats[key(member.label)].pop())
                self.taken[member] = entry


def _kinships(groups: Sequence[Group], marks: Mapping[str, GroupMark], snapshot: Snapshot) -> list[_Kinship]:
    """Strongest first."""
    clues: dict[Hashable, set[str]] = defaultdict(set)
    for path, mark in marks.items():
        for clue in (mark.fingerprint, *mark.members, *mark.uses):
            clues[clue].add(path)
    found = []
    for position, group in enumerate(groups):
        today, words = group.mark, identifiers(group.members[0].body)
        for path in {path for clue in (today.fingerprint, *today.members, *words) for path in clues.get(clue, ())}:
            if strength := affinity(marks[path], today, snapshot, words):
                found.append(_Kinship(strength, path, position))
    return sorted(found, key=lambda kinship: (-kinship.strength, kinship))


def _seated(
    groups: Sequence[Group], kinships: Sequence[_Kinship], entries: Mapping[str, Entry]
) -> dict[FunctionInFile, str]:
    """A member takes its own seat first, then one of its name, then any; a doubtful kinship gets what is left."""
    seats = AllowedCopies({path: entry for path, entry in entries.items() if isinstance(entry, Blessing)})
    keys: list[Callable[[tuple[str, str]], Hashable]] = [lambda label: label, lambda label: label[1], lambda label: 0]
    for is_doubtful, key in product((False, True), keys):
        for strength, path, position in kinships:
            if path in seats.free and (strength == 1) == is_doubtful:
                seats.fill(path, groups[position].members, key)
    return seats.taken


def standings(groups: Sequence[Group], entries: Mapping[str, Entry], snapshot: Snapshot) -> list[Standing]:
    groups = [group._replace(members=tuple(without_parallels(group.members, snapshot.settings))) for group in groups]
    groups = [group for group in groups if len(group.members) > 1]
    kinships = _kinships(groups, {path: entry.group for path, entry in entries.items() if entry.group}, snapshot)
    taken = _seated(groups, kinships, entries)
    found = [_before_acceptances(group, taken) for group in groups]
    unspent = {path: entry for path, entry in entries.items() if isinstance(entry, Acceptance)}
    for _, path, position in kinships:
        standing = found[position]
        if standing.excess and (entry := unspent.pop(path, None)):
            member = next((member for member in standing.excess if member.path == entry.path), standing.excess[-1])
            standing.excess.remove(member)
            standing.accepted.append(member)
            standing.entries[member] = path
    return found


def _before_acceptances(group: Group, taken: Mapping[FunctionInFile, str]) -> Standing:
    blessed = [member for member in group.members if member in taken] or [group.members[0]]
    seated = set(blessed)
    entries = {member: taken[member] for member in blessed if member in taken}
    return Standing(group, blessed, [], [member for member in group.members if member not in seated], entries)


class Rebless(NamedTuple):
    written: list[Blessing]
    kept: list[str]  # blessings that still say the right thing
    retired: list[str]
    beyond: int  # copies that were not recorded


def _marked(standing: Standing, members: Iterable[FunctionInFile]) -> GroupMark:
    return standing.group.mark._replace(members=tuple(sorted(member.label for member in members)))


def _marks_today(standing: Standing) -> dict[str, GroupMark]:
    """What each entry that the group relies on would say if it were written now."""
    held = standing.entries
    return {path: _marked(standing, (one for one in held if held[one] == path)) for path in sorted(set(held.values()))}


class Unseen(NamedTuple):
    """What an upgrade has brought to light."""

    copies: Collection[FunctionInFile] = ()  # which the release that blessed the ledger could not see
    fresh: Collection[FunctionInFile] = ()  # which are known to be newer than those

    def rank(self, member: FunctionInFile) -> tuple[bool, bool]:
        return member in self.fresh, member in self.copies


NONE_UNSEEN = Unseen()


def seen_first(groups: Iterable[Group], unseen: Unseen) -> list[Group]:
    """The first member of a group is always allowed. That should be one of which the ledger could have known."""
    return [group._replace(members=tuple(sorted(group.members, key=unseen.rank))) for group in groups]


def _is_in_doubt(
    entry: Entry, snapshot: Snapshot, unstaged: Collection[str], found: Collection[tuple[str, str]]
) -> bool:
    """One of its copies may be there although we do not find it."""
    for path, name in entry.group.members if entry.group else ():
        if isinstance(entry, Acceptance) and path in unstaged:
            return True
        if (path, name) not in found and snapshot.is_parsed(path) and (broken := snapshot.broken_lines(path)):
            lines = [function.line for function in snapshot.functions(path) if function.qualified == name]
            is_written = snapshot.facts(path).refusal or name.rpartition(".")[2] in snapshot.text(path)
            if is_written and all(any(first <= line <= last for first, last in broken) for line in lines):
                return True
    return False


def _in_doubt(
    groups: Sequence[Group], entries: Mapping[str, Entry], snapshot: Snapshot, unstaged: Collection[str]
) -> set[str]:
    labels = {member.label for group in groups for member in group.members}
    return {path for path, entry in entries.items() if _is_in_doubt(entry, snapshot, unstaged, labels)}


def rebless(
    groups: Sequence[Group],
    entries: Mapping[str, Entry],
    snapshot: Snapshot,
    reason: str | None,
    unseen: Unseen = NONE_UNSEEN,
    unstaged: Collection[str] = (),
) -> Rebless:
    """Without a `reason` the ledger only tightens: it drops what is gone and follows what moved.

    It also records the `unseen` copies, of which an earlier release could not know.
    Further copies get an entry of their own. Had two branches both replaced the old one, git would see a conflict.
    """
    in_use = _in_doubt(groups, entries, snapshot, unstaged)
    written, beyond = [], 0
    for standing in standings(seen_first(groups, unseen), entries, snapshot):
        outdated = _outdated(standing, entries)
        written += [blessing for path, blessing in outdated.items() if path not in in_use]
        in_use |= set(standing.entries.values()) - outdated.keys()
        further = _further(standing, reason, unseen)
        beyond += len(standing.excess) - len(further)
        if further:
            written.append(
                Blessing(_marked(standing, {*further, *standing.blessed} - standing.entries.keys()), reason or "")
            )
    retired = [path for path, entry in entries.items() if entry.group and path not in in_use]
    return Rebless(written, sorted(path for path in in_use if isinstance(entries[path], Blessing)), retired, beyond)


def _outdated(standing: Standing, entries: Mapping[str, Entry]) -> dict[str, Blessing]:
    """The blessings that the group relies on and that no longer describe it, each with its replacement."""
    return {
        path: Blessing(mark, entries[path].reason)
        for path, mark in _marks_today(standing).items()
        if isinstance(entries[path], Blessing) and entries[path].group != mark
    }


def _further(standing: Standing, reason: str | None, unseen: Unseen) -> list[FunctionInFile]:
    """The copies beyond the ledger that it may now record."""
    return [member for member in standing.excess if reason is not None or member in unseen.copies]
