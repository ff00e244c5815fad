"""How many copies of each duplicate group the ledger allows.

An entry follows its group by members, by fingerprint, or by the names that the body uses, so it outlives moves,
renames, edits to every copy, and parser upgrades. A different group of the same name and size does not pass for it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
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


def _kinships(groups: Sequence[Group], marks: Mapping[str, GroupMark]) -> list[tuple[int, str, int]]:
    """Strength, entry and group position, strongest first."""
    clues: dict[Hashable, set[str]] = defaultdict(set)
    for path, mark in marks.items():
        for clue in (mark.fingerprint, *mark.members, *mark.uses):
            clues[clue].add(path)
    found = []
    for position, group in enumerate(groups):
        today, words = group.mark, identifiers(group.members[0].body)
        for path in {path for clue in (today.fingerprint, *today.members, *words) for path in clues.get(clue, ())}:
            if strength := affinity(marks[path], today, words):
                found.append((-strength, path, position))
    return sorted(found)


def standings(groups: Sequence[Group], entries: Mapping[str, Entry], settings: Settings) -> list[Standing]:
    groups = [group._replace(members=tuple(without_parallels(group.members, settings))) for group in groups]
    kinships = _kinships(groups, {path: entry.group for path, entry in entries.items() if entry.group})
    seats = _Seats({path: entry for path, entry in entries.items() if isinstance(entry, Blessing)})
    keys: list[Callable[[tuple[str, str]], Hashable]] = [lambda label: label, lambda label: label[1], lambda label: 0]
    for certain in (True, False):
        for key in keys:
            for strength, path, position in kinships:
                if path in seats.free and (strength < -1) == certain:
                    seats.fill(path, groups[position].members, key)
    found = [_before_acceptances(group, seats.taken) for group in groups]
    spent = set()
    for _, path, position in kinships:
        entry, standing = entries[path], found[position]
        if isinstance(entry, Acceptance) and entry.rule == "duplicate" and path not in spent and standing.excess:
            member = next((member for member in standing.excess if member.path == entry.path), standing.excess[-1])
            standing.excess.remove(member)
            standing.accepted.append(member)
            standing.entries.append(path)
            spent.add(path)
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


def rebless(groups: Sequence[Group], entries: Mapping[str, Entry], settings: Settings, reason: str | None) -> Rebless:
    """Without a `reason` the ledger only tightens: it drops what is gone and follows what moved."""
    written, kept, beyond = [], [], 0
    found = standings(groups, entries, settings)
    for standing in found:
        members = [*standing.blessed, *(standing.excess if reason is not None else ())]
        beyond += len(standing.excess) if reason is None else 0
        earlier = {path: entry for path in standing.entries if isinstance(entry := entries[path], Blessing)}
        reasons = [entry.reason for entry in earlier.values()] + [reason or ""] * bool(standing.excess)
        blessing = Blessing(
            standing.group._replace(members=tuple(members)).mark, "; ".join(dict.fromkeys(filter(None, reasons)))
        )
        unchanged = [path for path, entry in earlier.items() if entry == blessing]
        kept += unchanged[:1]
        written += [blessing] if len(members) > 1 and not unchanged else []
    in_use = {
        *kept,
        *(path for standing in found for path in standing.entries if isinstance(entries[path], Acceptance)),
    }
    return Rebless(
        written, kept, [path for path, entry in entries.items() if entry.group and path not in in_use], beyond
    )
