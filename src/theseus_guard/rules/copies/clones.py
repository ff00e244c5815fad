"""Groups of functions whose bodies have one hash, and the floors below which that does not count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from theseus_guard.model import Body, FunctionInFile, GroupMark
from theseus_guard.rules.copies import idioms, padding
from theseus_guard.rules.copies.nesting import enclosed_by
from theseus_guard.settings import Settings
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.syntax.fingerprint import copy_keys

BLOCKING_KINDS = ("exact", "renamed")
FEW_STATEMENTS = 5  # a function with fewer is small
TINY_FILES = 3  # a small rule counts from its third file on
_MARK_WORDS = 12

Members = tuple[FunctionInFile, ...]


class Group(NamedTuple):
    kind: str
    members: Members

    @property
    def mark(self) -> GroupMark:
        """Gives what the ledger stores, to know this group again."""
        shared = set.intersection(*(set(identifiers(member.body)) for member in self.members))
        longest = sorted(shared, key=lambda word: (-len(word), word))[:_MARK_WORDS]
        fingerprint = f"f{min(member.body.prints.renamed for member in self.members):016x}"
        return GroupMark(tuple(sorted(member.label for member in self.members)), fingerprint, tuple(sorted(longest)))


def identifiers(body: Body) -> list[str]:
    """Lists the words of a body that a mark may hold."""
    return [word for word in body.vocabulary.split("\n") if word.isidentifier()]


def floor_of(body: Body, settings: Settings) -> Literal["renamed", "exact", ""]:
    """Names the loosest kind of duplicate for which a body is large enough. A `renamed` one may have other literals."""
    if body.tokens < settings.min_tokens:
        return ""
    if body.statements >= settings.min_statements:
        return "renamed"
    return "exact" if body.statements >= 2 or body.tokens >= 2 * settings.min_tokens else ""


def twin_keys(body: Body, settings: Settings) -> list[int]:
    """Gives the keys of a body. Two that share one are duplicates, and a body under the floor has none."""
    floor = floor_of(body, settings)
    if not floor:
        return []
    variants = [prints for prints in (body.prints, body.as_written) if prints]
    return [prints.renamed ^ body.values if floor == "renamed" else prints.exact for prints in variants]


def are_duplicates(one: Body, other: Body, settings: Settings) -> bool:
    return not set(twin_keys(one, settings)).isdisjoint(twin_keys(other, settings))


def are_duplicates_without_padding(one: Body, other: Body, settings: Settings) -> bool:
    """Tells whether two bodies are duplicates once the statements that do nothing, or only log, are taken out."""
    codes, other_codes = padding.unpadded(one.codes).codes, padding.unpadded(other.codes).codes
    if len(codes) != len(other_codes):
        return False
    if (codes, other_codes) == (one.codes, other.codes):
        return are_duplicates(one, other, settings)  # the hash also sees grouping, which the codes do not
    statements = min(codes.count(c.END_STATEMENT), one.statements, other.statements)
    floor = floor_of(one._replace(tokens=c.size(codes), statements=statements), settings)
    if floor == "renamed" and one.values == other.values:
        codes, other_codes = c.without_literals(codes), c.without_literals(other_codes)
    return bool(floor) and c.with_locals_numbered(codes) == c.with_locals_numbered(other_codes)


def joined(links: Iterable[tuple[FunctionInFile, FunctionInFile]]) -> list[Members]:
    """Gives the sets of functions that these links connect."""
    set_of: dict[FunctionInFile, list[FunctionInFile]] = {}
    for one, other in links:
        larger, smaller = set_of.setdefault(one, [one]), set_of.setdefault(other, [other])
        if larger is not smaller:
            if len(larger) < len(smaller):
                larger, smaller = smaller, larger
            larger += smaller
            set_of.update(dict.fromkeys(smaller, larger))
    distinct = {id(members): members for members in set_of.values()}
    return [tuple(sorted(members)) for members in distinct.values() if len(members) > 1]


def links_by_key(
    functions: Iterable[FunctionInFile], keys_of: Callable[[Body], Iterable[int]]
) -> list[tuple[FunctionInFile, FunctionInFile]]:
    """Links each function to the first that has one of its keys."""
    holders = defaultdict(list)
    for one in functions:
        for key in keys_of(one.body):
            holders[key].append(one)
    return [(first, other) for first, *others in holders.values() for other in others]


def duplicate_groups(functions: Iterable[FunctionInFile], settings: Settings) -> list[Group]:
    sets: list[Members] = []
    for members in joined(links_by_key(functions, lambda body: twin_keys(body, settings))):
        if idioms.are_lists(members):
            sets += joined(links_by_key(members, lambda body: [body.prints.exact]))
        else:
            sets.append(members)
    return [Group(kind_of(members), members) for members in sets if not idioms.cannot_be_merged(members)]


def kind_of(members: Sequence[FunctionInFile]) -> str:
    """Calls duplicates `exact` if even their literals agree."""
    prints = [{one.body.prints.exact, (one.body.as_written or one.body.prints).exact} for one in members]
    return "exact" if set.intersection(*prints) else "renamed"


def is_tiny_rule(body: Body) -> bool:
    """Tells whether a body is small, and yet decides something."""
    return 2 <= body.statements < FEW_STATEMENTS and body.branches


def tiny_groups(functions: Iterable[FunctionInFile]) -> list[Group]:
    """Groups the small rules that stand in several files, whatever their bare names and literals."""
    rules = [one for one in functions if is_tiny_rule(one.body)]
    sets = joined(links_by_key(rules, copy_keys))
    return [Group("tiny", members) for members in sets if len({member.path for member in members}) >= TINY_FILES]


def outermost(groups: Sequence[Group]) -> list[Group]:
    """Leaves out the groups that exist only because the functions around their members are copies."""
    is_inside = enclosed_by(member for group in groups for member in group.members)
    return [group for group in groups if not all(map(is_inside, group.members))]
