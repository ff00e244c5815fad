"""Works out how many copies of each duplicate group the ledger allows.

An entry follows its group by members, by fingerprint, or by the names that the body uses, so it outlives moves,
renames, edits to every copy, and parser upgrades. A different group of the same name and size does not pass for it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from theseus_guard.ledger.entries import Acceptance, Blessing, Entry
from theseus_guard.model import FunctionInFile, GroupMark, Label
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rule_table import LEVELS
from theseus_guard.rules.copies.clones import Group, identifiers
from theseus_guard.rules.copies.parallel import without_parallels

_SHARED_USES = 0.6
_TELLING_USES = 3
_NO_MATCH, _SAME_USES, _SAME_MEMBER, _SAME_FINGERPRINT = range(4)  # how surely two marks name one group


class Allowance(NamedTuple):
    """The members of one group, sorted by what the ledger says of them."""

    group: Group
    blessed: list[FunctionInFile]
    accepted: list[FunctionInFile]
    excess: list[FunctionInFile]
    entries: dict[FunctionInFile, str]  # the path of the entry that each member relies on


class Unseen(NamedTuple):
    """The copies that an upgrade has brought to light."""

    copies: Collection[FunctionInFile] = ()  # the release that blessed the ledger could not see these
    fresh: Collection[FunctionInFile] = ()  # these are known to be newer than those

    def rank(self, member: FunctionInFile) -> tuple[bool, bool]:
        return member in self.fresh, member in self.copies


class _Match(NamedTuple):
    """An entry of the ledger that seems to be about one of today's groups."""

    sureness: int
    entry: str
    group: int  # its position in the list of groups


def allowances(
    groups: Iterable[Group], entries: Mapping[str, Entry], snapshot: Snapshot, unseen: Unseen
) -> list[Allowance]:
    groups = _as_counted(groups, snapshot, unseen)
    matches = _matches(groups, {path: entry.group for path, entry in entries.items() if entry.group}, snapshot)
    blessed = _blessed_members(groups, matches, entries)
    found = [_before_acceptances(group, blessed) for group in groups]
    unused = {path: entry for path, entry in entries.items() if isinstance(entry, Acceptance)}
    for match in matches:
        allowance = found[match.group]
        if allowance.excess and match.entry in unused:
            _accept_one(allowance, match.entry, unused.pop(match.entry))
    return found


def _as_counted(groups: Iterable[Group], snapshot: Snapshot, unseen: Unseen) -> list[Group]:
    """The first member of a group is always allowed. That should be one of which the ledger could have known.

    Next it should be where `overrides` are strictest, or a copy that they let in would make its original block.
    """

    def order(member: FunctionInFile) -> tuple[tuple[bool, bool], int]:
        return unseen.rank(member), LEVELS.index(snapshot.settings.level("duplicate", member.path))

    counted = []
    for group in groups:
        members = without_parallels(sorted(group.members, key=order), snapshot.settings)
        if len(members) > 1:
            counted.append(group._replace(members=tuple(members)))
    return counted


def affinity(recorded: GroupMark, today: GroupMark, snapshot: Snapshot, vocabulary: Iterable[str] = ()) -> int:
    """Tells how surely two marks name one group, and gives 0 if they do not."""
    if recorded.fingerprint == today.fingerprint:
        return _SAME_FINGERPRINT
    if set(recorded.members) & set(today.members):
        return _SAME_MEMBER
    shared_uses = len(set(recorded.uses) & {*today.uses, *vocabulary})
    shares_a_path_or_name = bool(set(chain(*recorded.members)) & set(chain(*today.members)))
    if shared_uses < max(_SHARED_USES * len(recorded.uses), 1 if shares_a_path_or_name else _TELLING_USES):
        return _NO_MATCH
    # While one of its members is still in place, the recorded group is there and not here.
    in_place = snapshot.bodies({path for path, _ in recorded.members if snapshot.is_parsed(path)})
    return _NO_MATCH if any(one.label in recorded.members for one in in_place) else _SAME_USES


def _matches(groups: Sequence[Group], marks: Mapping[str, GroupMark], snapshot: Snapshot) -> list[_Match]:
    """Lists the surest first."""
    entries_with: dict[Hashable, set[str]] = defaultdict(set)
    for path, mark in marks.items():
        for clue in (mark.fingerprint, *mark.members, *mark.uses):
            entries_with[clue].add(path)
    found = []
    for position, group in enumerate(groups):
        today, words = group.mark, identifiers(group.members[0].body)
        clues = (today.fingerprint, *today.members, *words)
        for path in set().union(*(entries_with.get(clue, ()) for clue in clues)):
            sureness = affinity(marks[path], today, snapshot, words)
            if sureness:
                found.append(_Match(sureness, path, position))
    return sorted(found, key=lambda match: (-match.sureness, match))


class AllowedCopies:
    """Each member that a blessing lists allows one function, which need not have the same path and name."""

    def __init__(self, blessings: Mapping[str, Blessing]) -> None:
        self.unused = {path: list(entry.group.members) for path, entry in blessings.items()}
        self.entry_of: dict[FunctionInFile, str] = {}

    def allow(self, entry: str, members: Iterable[FunctionInFile], key: Callable[[Label], Hashable]) -> None:
        """Uses up one listed member of the entry for each function that has the same `key`."""
        listed = defaultdict(list)
        for label in self.unused[entry]:
            listed[key(label)].append(label)
        for member in members:
            if member not in self.entry_of and listed[key(member.label)]:
                self.unused[entry].remove(listed[key(member.label)].pop())
                self.entry_of[member] = entry


def _blessed_members(
    groups: Sequence[Group], matches: Sequence[_Match], entries: Mapping[str, Entry]
) -> dict[FunctionInFile, str]:
    """Pairs functions with listed members by path and name, then by name, then in any way. Sure matches go first."""
    allowed = AllowedCopies({path: entry for path, entry in entries.items() if isinstance(entry, Blessing)})
    keys: list[Callable[[Label], Hashable]] = [lambda label: label, lambda label: label[1], lambda label: None]
    of_blessings = [match for match in matches if match.entry in allowed.unused]
    sure = [match for match in of_blessings if match.sureness > _SAME_USES]
    for of_one_sureness in (sure, of_blessings[len(sure) :]):
        for key in keys:
            for match in of_one_sureness:
                allowed.allow(match.entry, groups[match.group].members, key)
    return allowed.entry_of


def _before_acceptances(group: Group, entry_of: Mapping[FunctionInFile, str]) -> Allowance:
    entries = {member: entry_of[member] for member in group.members if member in entry_of}
    blessed = entries or {group.members[0]: ""}
    return Allowance(group, list(blessed), [], [member for member in group.members if member not in blessed], entries)


def _accept_one(allowance: Allowance, path: str, acceptance: Acceptance) -> None:
    """Lets an acceptance cover the member in its own file, or else the last."""
    member = next((one for one in allowance.excess if one.path == acceptance.path), allowance.excess[-1])
    allowance.excess.remove(member)
    allowance.accepted.append(member)
    allowance.entries[member] = path
