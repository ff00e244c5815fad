"""Groups of functions with the same, or nearly the same, body.

Cannot see a copy of part of a function, or the same job done with other calls.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.model import Body, FunctionInFile, GroupMark
from theseus_guard.repo.lineage import likeness
from theseus_guard.rules.copies import idioms
from theseus_guard.settings import Settings
from theseus_guard.shares import jaccard
from theseus_guard.source.syntax.fingerprint import NEAR_FLOOR, copy_keys, near_keys

NEAR_OVERLAP = 0.7
SHARED_VOCABULARY = 0.3
TINY_FILES = 3
BLOCKING_KINDS = ("exact", "renamed")
_MARK_WORDS = 12


class Group(NamedTuple):
    kind: str
    members: tuple[FunctionInFile, ...]

    @property
    def mark(self) -> GroupMark:
        shared = set.intersection(*(set(identifiers(member.body)) for member in self.members))
        uses = sorted(sorted(shared, key=lambda word: (-len(word), word))[:_MARK_WORDS])
        fingerprint = f"f{min(member.body.prints.renamed for member in self.members):016x}"
        return GroupMark(tuple(sorted(member.label for member in self.members)), fingerprint, tuple(uses))


def identifiers(body: Body) -> list[str]:
    return [word for word in body.vocabulary.split("\n") if word.isidentifier()]


def floor_of(body: Body, settings: Settings) -> str:
    """The loosest kind of duplicate for which a body is large enough; empty for none."""
    long_enough = body.tokens >= settings.min_tokens
    if long_enough and body.statements >= settings.min_statements:
        return "renamed"
    return "exact" if (long_enough and body.statements >= 2) or body.tokens >= 2 * settings.min_tokens else ""


def twin_keys(body: Body, settings: Settings) -> list[int]:
    """Bodies that share one of these are duplicates. A body under the floor has none."""
    floor = floor_of(body, settings)
    variants = [prints for prints in (body.prints, body.as_written) if prints and floor]
    return [prints.renamed ^ body.values if floor == "renamed" else prints.exact for prints in variants]


def is_tiny_rule(body: Body) -> bool:
    return 2 <= body.statements < NEAR_FLOOR and body.branches


def is_near(first: FunctionInFile, second: FunctionInFile) -> bool:
    one, other = first.body, second.body
    if min(one.statements, other.statements) < NEAR_FLOOR or first.encloses(second) or second.encloses(first):
        return False
    if set(copy_keys(one)).intersection(copy_keys(other)):
        return True
    shorter, longer = sorted((len(one.shingles), len(other.shingles)))
    return (
        shorter + 4 >= NEAR_OVERLAP * longer and share_vocabulary(one, other) and likeness(one, other) >= NEAR_OVERLAP
    )


def shared_vocabulary(one: Body, other: Body) -> float:
    return jaccard(one.vocabulary.split("\n"), other.vocabulary.split("\n"))


def share_vocabulary(one: Body, other: Body) -> bool:
    return shared_vocabulary(one, other) >= SHARED_VOCABULARY


def parallel_row(path: str, settings: Settings) -> int | None:
    """Which family that is parallel by design holds this file."""
    return next((index for index, paths in enumerate(settings.parallel) if patterns.last_match(paths, path)), None)


def are_parallel(path: str, other: str, settings: Settings) -> bool:
    family = parallel_row(path, settings)
    return family is not None and family == parallel_row(other, settings)


def without_parallels(members: Iterable[FunctionInFile], settings: Settings) -> list[FunctionInFile]:
    """A parallel family counts as its first member."""
    firsts: dict[object, FunctionInFile] = {}
    for member in members:
        family = parallel_row(member.path, settings)
        firsts.setdefault(member if family is None else family, member)
    return list(firsts.values())


class _Clusters:
    """Union-find over positions in a list."""

    def __init__(self, size: int) -> None:
        self._parent = list(range(size))

    def root(self, item: int) -> int:
        while self._parent[item] != item:
            self._parent[item] = self._parent[self._parent[item]]
            item = self._parent[item]
        return item

    def join(self, one: int, other: int) -> None:
        self._parent[self.root(other)] = self.root(one)

    def sets(self, items: Sequence[FunctionInFile]) -> list[tuple[FunctionInFile, ...]]:
        found = defaultdict(list)
        for position, item in enumerate(items):
            found[self.root(position)].append(item)
        return [tuple(sorted(members)) for members in found.values() if len(members) > 1]


def _buckets(functions: Sequence[FunctionInFile], keys: Callable[[Body], Iterable[int]]) -> Iterator[list[int]]:
    buckets = defaultdict(list)
    for position, placed in enumerate(functions):
        for key in keys(placed.body):
            buckets[key].append(position)
    return (bucket for bucket in buckets.values() if len(bucket) > 1)


def _sharing(functions: Sequence[FunctionInFile], keys: Callable[[Body], Iterable[int]]) -> _Clusters:
    clusters = _Clusters(len(functions))
    for first, *others in _buckets(functions, keys):
        for other in others:
            clusters.join(first, other)
    return clusters


def duplicate_groups(functions: Sequence[FunctionInFile], settings: Settings) -> list[Group]:
    sets = _sharing(functions, lambda body: twin_keys(body, settings)).sets(functions)
    parts = (part for members in sets for part in (_by_values(members) if idioms.are_lists(members) else [members]))
    return [Group("exact" if _all_exact(part) else "renamed", part) for part in parts if not is_idiom(part)]


def _by_values(members: Sequence[FunctionInFile]) -> list[tuple[FunctionInFile, ...]]:
    return _sharing(members, lambda body: [body.prints.exact]).sets(members)


def is_idiom(members: Sequence[FunctionInFile]) -> bool:
    return (
        all(map(idioms.only_forwards, members)) or idioms.are_small_overrides(members) or idioms.are_overloads(members)
    )


def _all_exact(members: Sequence[FunctionInFile]) -> bool:
    bodies = (member.body for member in members)
    return bool(set.intersection(*({body.prints.exact, (body.as_written or body.prints).exact} for body in bodies)))


def similar_groups(functions: Sequence[FunctionInFile]) -> list[Group]:
    """Only functions that share a MinHash band are compared. Near matches join transitively."""
    long = [placed for placed in functions if placed.body.statements >= NEAR_FLOOR]
    clusters = _sharing(long, copy_keys)
    distinct = list({placed.body.prints.renamed: position for position, placed in enumerate(long)}.values())
    compared = set()
    for bucket in _buckets([long[position] for position in distinct], near_keys):
        for rank, one in enumerate(map(distinct.__getitem__, bucket)):
            # A crowded bucket is one family, so its neighbours are enough to connect it.
            for other in map(distinct.__getitem__, bucket[max(0, rank - 50) : rank]):
                if (one, other) not in compared and clusters.root(one) != clusters.root(other):
                    compared.add((one, other))
                    if is_near(long[one], long[other]):
                        clusters.join(one, other)
    return [Group("similar", members) for members in clusters.sets(long)]


def tiny_groups(functions: Sequence[FunctionInFile]) -> list[Group]:
    rules = [placed for placed in functions if is_tiny_rule(placed.body)]
    sets = _sharing(rules, copy_keys).sets(rules)
    return [Group("tiny", members) for members in sets if len({member.path for member in members}) >= TINY_FILES]


def enclosed_by(outers: Iterable[FunctionInFile]) -> Callable[[FunctionInFile], bool]:
    by_path = defaultdict(list)
    for outer in outers:
        by_path[outer.path].append(outer)
    return lambda inner: "." in inner.function.qualified and any(outer.encloses(inner) for outer in by_path[inner.path])


def outside_others(functions: Iterable[FunctionInFile]) -> list[FunctionInFile]:
    """Those that no other of them holds, by their lines."""
    kept: list[FunctionInFile] = []
    for placed in sorted(functions, key=lambda one: (one.path, one.function.line, -one.body.tokens)):
        last = kept[-1] if kept else None
        if (
            last is None
            or last.path != placed.path
            or placed.function.end_line > last.function.end_line
            or placed.function.line == last.function.end_line
        ):
            kept.append(placed)
    return kept


def outermost(groups: Sequence[Group]) -> list[Group]:
    """The functions inside copied functions are no group of their own."""
    is_inside = enclosed_by(member for group in groups for member in group.members)
    return [group for group in groups if not all(map(is_inside, group.members))]


def all_groups(functions: Sequence[FunctionInFile], settings: Settings) -> list[Group]:
    """Blocking kinds first, and within a kind the most repeated code first."""
    duplicates = duplicate_groups(functions, settings)
    known = {group.members for group in duplicates}
    looser = [group for group in (*similar_groups(functions), *tiny_groups(functions)) if group.members not in known]
    rank = {"exact": 0, "renamed": 0, "similar": 1, "tiny": 2}

    def order(group: Group) -> tuple[int, int, FunctionInFile]:
        return rank[group.kind], -sum(member.body.tokens for member in group.members[1:]), group.members[0]

    return sorted([*outermost(duplicates), *outermost(looser)], key=order)


def matches(
    query: FunctionInFile, functions: Iterable[FunctionInFile], settings: Settings
) -> list[tuple[str, FunctionInFile]]:
    """What `query` repeats, closest first, each with the kind of the match."""
    found = []
    keys, loose = set(twin_keys(query.body, settings)), set(copy_keys(query.body))
    for placed in functions:
        if _all_exact((query, placed)) and query.body.tokens >= 8:
            found.append((0, 0.0, "exact", placed))
        elif keys.intersection(twin_keys(placed.body, settings)):
            found.append((1, 0.0, "renamed", placed))
        elif is_near(query, placed):
            found.append((2, -likeness(query.body, placed.body), "similar", placed))
        elif is_tiny_rule(query.body) and loose.intersection(copy_keys(placed.body)):
            found.append((3, 0.0, "tiny", placed))
    return [(kind, placed) for _, _, kind, placed in sorted(found)]
