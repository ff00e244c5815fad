"""Works out what `bless` writes to the ledger, keeps in it and takes out of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.ledger.entries import Acceptance, Blessing, Entry
from theseus_guard.model import FunctionInFile, GroupMark
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies.allowance import Allowance, Unseen, allowances
from theseus_guard.rules.copies.clones import Group


class Rebless(NamedTuple):
    written: list[Blessing]
    kept: list[str]  # blessings that still say the right thing
    retired: list[str]
    beyond: int  # copies that were not recorded


def rebless(
    groups: Sequence[Group],
    entries: Mapping[str, Entry],
    snapshot: Snapshot,
    reason: str | None,
    unseen: Unseen,
    unstaged: Collection[str],
) -> Rebless:
    """Without a `reason` the ledger only tightens: it drops what is gone and follows what moved.

    It also records the `unseen` copies, of which an earlier release could not know.
    Further copies get an entry of their own. Had two branches both replaced the old one, git would see a conflict.
    """
    in_use = _entries_in_doubt(groups, entries, snapshot, unstaged)
    written, beyond = [], 0
    for allowance in allowances(groups, entries, snapshot, unseen):
        outdated = _outdated(allowance, entries)
        written += [blessing for path, blessing in outdated.items() if path not in in_use]
        in_use |= set(allowance.entries.values()) - outdated.keys()
        further = [member for member in allowance.excess if reason is not None or member in unseen.copies]
        beyond += len(allowance.excess) - len(further)
        if further:
            unrecorded = {*further, *allowance.blessed} - allowance.entries.keys()
            written.append(Blessing(_mark_of(allowance.group, unrecorded), reason or ""))
    return Rebless(written, _blessings_among(in_use, entries), _unused(entries, in_use), beyond)


def _blessings_among(paths: Iterable[str], entries: Mapping[str, Entry]) -> list[str]:
    return sorted(path for path in paths if isinstance(entries[path], Blessing))


def _unused(entries: Mapping[str, Entry], in_use: Collection[str]) -> list[str]:
    return [path for path, entry in entries.items() if entry.group and path not in in_use]


def _mark_of(group: Group, members: Iterable[FunctionInFile]) -> GroupMark:
    return group.mark._replace(members=tuple(sorted(member.label for member in members)))


def _outdated(allowance: Allowance, entries: Mapping[str, Entry]) -> dict[str, Blessing]:
    """Gives a replacement for each blessing that the group relies on and that no longer describes it."""
    replacements = {}
    for path in sorted(set(allowance.entries.values())):
        today = _mark_of(allowance.group, (one for one, entry in allowance.entries.items() if entry == path))
        if isinstance(entries[path], Blessing) and entries[path].group != today:
            replacements[path] = Blessing(today, entries[path].reason)
    return replacements


def _entries_in_doubt(
    groups: Sequence[Group], entries: Mapping[str, Entry], snapshot: Snapshot, unstaged: Collection[str]
) -> set[str]:
    """Gives the entries with a copy that may be there although we do not find it. They are left as they are."""
    found = {member.label for group in groups for member in group.members}
    in_doubt = set()
    for entry_path, entry in entries.items():
        members = entry.group.members if entry.group else ()
        for path, name in members:
            is_unstaged = isinstance(entry, Acceptance) and path in unstaged
            if is_unstaged or ((path, name) not in found and _may_be_hidden_by_an_error(snapshot, path, name)):
                in_doubt.add(entry_path)
    return in_doubt


def _may_be_hidden_by_an_error(snapshot: Snapshot, path: str, name: str) -> bool:
    broken = snapshot.broken_lines(path) if snapshot.is_parsed(path) else ()
    if not broken:
        return False
    if not snapshot.facts(path).refusal and name.rpartition(".")[2] not in snapshot.text(path):
        return False
    lines = [function.line for function in snapshot.functions(path) if function.qualified == name]
    return all(any(first <= line <= last for first, last in broken) for line in lines)
