"""Pairs the functions of two versions by their fingerprints, through moves, renames and edits."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.shares import jaccard
from theseus_guard.source.syntax.fingerprint import shingles_of

Functions = Sequence[FunctionInFile]

_EDITED_OVERLAP = 0.3
_MOVED_AND_EDITED_OVERLAP = 0.5
_SMALL_EDIT = 0.8
_TWIN_OVERLAP = 0.6
_SUBSTANTIAL = 30  # tokens
_RAREST_SHINGLES = 10
_COMMON_SHINGLE = 40  # held by more functions than this, it says nothing about descent


def likeness(one: Body, other: Body) -> float:
    """Gives the share of short runs of tokens that two bodies have in common, names and values aside."""
    return jaccard(shingles_of(one), shingles_of(other))


def is_edit(old: Body, new: Body) -> bool:
    """Whether `new` grew out of `old`, as opposed to replacing it or filling a stub."""
    if old.prints.loose == new.prints.loose:
        return True
    before, after = set(shingles_of(old)), set(shingles_of(new))
    is_stub = (3 if old.tokens >= _SUBSTANTIAL else 2) * old.tokens < new.tokens
    return not is_stub and len(before & after) >= _EDITED_OVERLAP * max(1, min(len(before), len(after)))


def were_twins(one: Body, other: Body) -> bool:
    """Two functions of some size that have much in common."""
    return min(one.tokens, other.tokens) >= _SUBSTANTIAL and likeness(one, other) >= _TWIN_OVERLAP


def trace(before: Functions, after: Functions, new_paths: Mapping[str, str]) -> dict[FunctionInFile, FunctionInFile]:
    """Gives each new function the old one that it was. An old one has one heir at most, so a second copy has none."""
    pairing = _Pairing(before, after, new_paths)
    pairing.by_key("path", "qualified", "exact")
    pairing.by_key("path", "qualified", "renamed")
    # One that stays in place with a small edit is the original, even if its former body was pasted elsewhere.
    pairing.by_key("path", "qualified", fits=_is_small_edit)
    pairing.by_key("name", "exact")
    pairing.by_key("path", "exact")
    pairing.by_key("path", "qualified", fits=is_edit)
    pairing.by_key("exact")
    pairing.by_key("renamed")
    pairing.by_key("name", fits=is_edit)
    pairing.by_likeness()
    pairing.by_key("path", "qualified")
    return pairing.origins


def _is_small_edit(old: Body, new: Body) -> bool:
    return likeness(old, new) >= _SMALL_EDIT


def _key(one: FunctionInFile, path: str, fields: Sequence[str]) -> Hashable:
    function, hashes = one.function, one.body.prints
    known = {
        "path": path,
        "qualified": function.qualified,
        "name": function.name,
        "exact": hashes.exact,
        "renamed": hashes.renamed,
    }
    return tuple(known[field] for field in fields)


class _Pairing:
    """Pairs functions off in rounds. Each round sees only those that the earlier rounds left."""

    def __init__(self, before: Functions, after: Functions, new_paths: Mapping[str, str]) -> None:
        self.origins: dict[FunctionInFile, FunctionInFile] = {}
        self._old, self._new = dict.fromkeys(before), dict.fromkeys(after)
        self._new_paths = new_paths

    def _pair(self, old: FunctionInFile, new: FunctionInFile) -> None:
        self.origins[new] = old
        del self._old[old], self._new[new]

    def by_key(self, *fields: str, fits: Callable[[Body, Body], bool] | None = None) -> None:
        """Pairs those that agree in all `fields`, in the order in which they are written."""
        waiting: dict[Hashable, deque[FunctionInFile]] = defaultdict(deque)
        for old in self._old:
            waiting[_key(old, self._new_paths.get(old.path, old.path), fields)].append(old)
        for new in list(self._new):
            queue = waiting.get(_key(new, new.path, fields))
            if queue and (fits is None or fits(queue[0].body, new.body)):
                self._pair(queue.popleft(), new)

    def by_likeness(self) -> None:
        # Copies are alike in everything, so each set of them is compared once and then paired off.
        old_copies, new_copies = _sets_of_copies(self._old), _sets_of_copies(self._new)
        for new, old in _alike_pairs(list(old_copies), list(new_copies)):
            while new_copies[new] and old_copies[old]:
                self._pair(old_copies[old].popleft(), new_copies[new].popleft())


def _sets_of_copies(functions: Iterable[FunctionInFile]) -> dict[FunctionInFile, deque[FunctionInFile]]:
    """Groups the functions that differ only in names and values, under the first of each group."""
    sets: dict[int, deque[FunctionInFile]] = defaultdict(deque)
    for one in functions:
        sets[one.body.prints.loose].append(one)
    return {members[0]: members for members in sets.values()}


def _alike_pairs(before: Functions, after: Functions) -> list[tuple[FunctionInFile, FunctionInFile]]:
    """Lists the pairs of a new and an old function that are much alike, the most alike first."""
    if not before or not after:
        return []
    shingles = [shingles_of(old.body) for old in before]
    holders = defaultdict(list)
    for position, held in enumerate(shingles):
        for shingle in held:
            holders[shingle].append(position)
    scored = []
    for new in after:
        own = shingles_of(new.body)
        rarest = sorted((holders[shingle] for shingle in own if shingle in holders), key=len)[:_RAREST_SHINGLES]
        for position in {position for holding in rarest for position in holding[:_COMMON_SHINGLE]}:
            overlap = jaccard(own, shingles[position])
            if overlap >= _MOVED_AND_EDITED_OVERLAP:
                scored.append((-overlap, new, before[position]))
    return [(new, old) for _, new, old in sorted(scored)]
