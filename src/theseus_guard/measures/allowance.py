"""How many copies of each duplicate group the ledger allows.

An entry follows its group by members, by fingerprint, or by the names that the body uses, so it outlives moves,
renames, edits to every copy, and parser upgrades. A different group of the same name and size does not pass for it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from theseus_guard.ledger import Acceptance, Blessing, Entry
from theseus_guard.measures.clones import Group, identifiers, without_parallels
from theseus_guard.model import GroupMark, Placed
from theseus_guard.settings import Settings

_SHARED_USES = 0.6
_TELLING_USES = 3


class Standing(NamedTuple):
    """One group against the ledger."""

    group: Group
    blessed: list[Placed]
    accepted: list[Placed]
    excess: list[Placed]
    entries: list[str]  # paths of the entries that it relies on


class _Kinship(NamedTuple):
    strength: int
    entry: str
    position: int  # of the group


def affinity(recorded: GroupMark, today: GroupMark, vocabulary: Iterable[str] = ()) -> int:
    """How surely two marks name one group; 0 if they do not."""
    if recorded.fingerprint == today.fingerprint:
        return 3
    if set(recorded.members) & set(today.members):
        return 2
    shared = len(set(recorded.uses) & {*today.uses, *vocabulary})
    is_familiar = bool(
        {part for member in recorded.members for part in member} & {part for member in today.members for part in member}
    )
    return int(shared >= _SHARED_USES * len(recorded.uses) and shared >= (1 if is_familiar else _TELLING_USES))


class _Seats:
    """Each member of a blessed group is a seat, and each seat takes one function."""

    def __init__(self, blessings: Mapping[str, Blessing]) -> None:
        self.free = {path: list(entry.group.members) for path, entry in blessings.items()}
        self.taken: dict[Placed, str] = {}

    def fill(self, entry: str, members: Iterable[Placed], key: Callable[[tuple[str, str]], Hashable]) -> None:
        seats = defaultdict(list)
        for seat in self.free[entry]:
            seats[key(seat)].append(seat)
        for member in members:
            if member not in self.taken and seats[key(member.label)]:
                self.free[entry].remove(seats[key(member.label)].pop())
                self.taken[member] = entry


def _kinships(groups: Sequence[Group], marks: Mapping[str, GroupMark]) -> list[_Kinship]:
    """Strongest first."""
    clues: dict[Hashable, set[str]] = defaultdict(set)
    for path, mark in marks.items():
        for clue in (mark.fingerprint, *mark.members, *mark.uses):
            clues[clue].add(path)
    found = []
    for position, group in enumerate(groups):
        today, words = group.mark, identifiers(group.members[0].body)
        for path in {path for clue in (today.fingerprint, *today.members, *words) for path in clues.get(clue, ())}:
            if strength := affinity(marks[path], today, words):
                found.append(_Kinship(strength, path, position))
    return sorted(found, key=lambda kinship: (-kinship.strength, kinship))


def _seated(groups: Sequence[Group], kinships: Sequence[_Kinship], entries: Mapping[str, Entry]) -> dict[Placed, str]:
    """A member takes its own seat first, then one of its name, then any; a doubtful kinship gets what is left."""
    seats = _Seats({path: entry for path, entry in entries.items() if isinstance(entry, Blessing)})
    keys: list[Callable[[tuple[str, str]], Hashable]] = [lambda label: label, lambda label: label[1], lambda label: 0]
    for is_doubtful, key in product((False, True), keys):
        for strength, path, position in kinships:
            if path in seats.free and (strength == 1) == is_doubtful:
                seats.fill(path, groups[position].members, key)
    return seats.taken


def standings(groups: Sequence[Group], entries: Mapping[str, Entry], settings: Settings) -> list[Standing]:
    groups = [group._replace(members=tuple(without_parallels(group.members, settings))) for group in groups]
    kinships = _kinships(groups, {path: entry.group for path, entry in entries.items() if entry.group})
    taken = _seated(groups, kinships, entries)
    found = [_before_acceptances(group, taken) for group in groups]
    unspent = {path: entry for path, entry in entries.items() if isinstance(entry, Acceptance)}
    for _, path, position in kinships:
        standing = found[position]
        if standing.excess and (entry := unspent.pop(path, None)):
            member = next((member for member in standing.excess if member.path == entry.path), standing.excess[-1])
            standing.excess.remove(member)
            standing.accepted.append(member)
            standing.entries.append(path)
    return found


def _before_acceptances(group: Group, taken: Mapping[Placed, str]) -> Standing:
    blessed = [member for member in group.members if member in taken] or [group.members[0]]
    seated = set(blessed)
    entries = sorted({taken[member] for member in blessed if member in taken})
    return Standing(group, blessed, [], [member for member in group.members if member not in seated], entries)


class Rebless(NamedTuple):
    written: list[Blessing]
    kept: list[str]  # blessings that still say the right thing
    retired: list[str]
    beyond: int  # copies that were not recorded


def _blessing(standing: Standing, earlier: Iterable[Blessing], reason: str | None) -> Blessing:
    loosened = standing.excess if reason is not None else []
    reasons = dict.fromkeys([*(entry.reason for entry in earlier), reason if loosened else ""])
    return Blessing(
        standing.group._replace(members=(*standing.blessed, *loosened)).mark, "; ".join(filter(None, reasons))
    )


def rebless(groups: Sequence[Group], entries: Mapping[str, Entry], settings: Settings, reason: str | None) -> Rebless:
    """Without a `reason` the ledger only tightens: it drops what is gone and follows what moved."""
    written, kept, in_use = [], [], set()
    found = standings(groups, entries, settings)
    for standing in found:
        earlier = {entry: path for path in standing.entries if isinstance(entry := entries[path], Blessing)}
        in_use |= set(standing.entries) - set(earlier.values())
        blessing = _blessing(standing, earlier, reason)
        if blessing in earlier:
            kept.append(earlier[blessing])
        elif len(blessing.group.members) > 1:
            written.append(blessing)
    retired = [path for path, entry in entries.items() if entry.group and path not in in_use and path not in kept]
    return Rebless(written, kept, retired, sum(len(standing.excess) for standing in found) if reason is None else 0)
