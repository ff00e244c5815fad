"""Which function of the base each function of the head descends from, through moves, renames and edits."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from theseus_guard.model import Body, Placed
from theseus_guard.rules.copies.clones import likeness
from theseus_guard.shares import jaccard
from theseus_guard.source.syntax.fingerprint import shingles_of

_EDITED_OVERLAP = 0.3
_MOVED_AND_EDITED_OVERLAP = 0.5
_SMALL_EDIT = 0.8
_TWIN_OVERLAP = 0.6
_SUBSTANTIAL = 30  # tokens
_COMMON_SHINGLE = 40  # held by more functions than this, it says nothing about descent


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


def trace(before: Sequence[Placed], after: Sequence[Placed], renames: Mapping[str, str]) -> dict[Placed, Placed]:
    """Each old function has at most one heir, so a second copy of it stays without an origin."""
    origins: dict[Placed, Placed] = {}
    left = dict.fromkeys(before)

    def pair(key: Callable[[str, Placed], Hashable], fits: Callable[[Body, Body], bool] | None = None) -> None:
        waiting: dict[Hashable, deque[Placed]] = defaultdict(deque)
        for old in left:
            waiting[key(renames.get(old.path, old.path), old)].append(old)
        for new in after:
            queue = waiting.get(key(new.path, new)) if new not in origins else None
            if queue and (fits is None or fits(queue[0].body, new.body)):
                origins[new] = queue.popleft()
                del left[origins[new]]

    pair(lambda path, placed: (path, placed.function.qualified, placed.body.prints.exact))
    pair(lambda path, placed: (path, placed.function.qualified, placed.body.prints.renamed))
    # One that stays in place with a small edit is the original, even if its former body was pasted elsewhere.
    pair(lambda path, placed: (path, placed.function.qualified), lambda old, new: likeness(old, new) >= _SMALL_EDIT)
    pair(lambda path, placed: (placed.function.name, placed.body.prints.exact))
    pair(lambda path, placed: (path, placed.body.prints.exact))
    pair(lambda path, placed: (path, placed.function.qualified), is_edit)
    pair(lambda path, placed: placed.body.prints.exact)
    pair(lambda path, placed: placed.body.prints.renamed)
    pair(lambda path, placed: placed.function.name, is_edit)
    # Copies are alike in everything, so each set of them is compared once and then paired off.
    old_copies, new_copies = _sets_of_copies(left), _sets_of_copies(new for new in after if new not in origins)
    for new, old in _by_likeness(list(old_copies), list(new_copies)):
        while new_copies[new] and old_copies[old]:
            origin = old_copies[old].popleft()
            origins[new_copies[new].popleft()] = origin
            del left[origin]
    pair(lambda path, placed: (path, placed.function.qualified))
    return origins


def _sets_of_copies(functions: Iterable[Placed]) -> dict[Placed, deque[Placed]]:
    """By their first member."""
    sets: dict[int, deque[Placed]] = defaultdict(deque)
    for placed in functions:
        sets[placed.body.prints.loose].append(placed)
    return {members[0]: members for members in sets.values()}


def _by_likeness(before: Sequence[Placed], after: Sequence[Placed]) -> list[tuple[Placed, Placed]]:
    """Pairs of a new and an old function that are much alike, the most alike first."""
    holders = defaultdict(list)
    shingles = [shingles_of(old.body) for old in before] if after else []
    for position, held in enumerate(shingles):
        for shingle in held:
            holders[shingle].append(position)
    scored = []
    for new in after if before else ():
        own = shingles_of(new.body)
        rarest = sorted(filter(None, map(holders.get, own)), key=len)[:10]
        for position in {position for holding in rarest for position in holding[:_COMMON_SHINGLE]}:
            overlap = jaccard(own, shingles[position])
            if overlap >= _MOVED_AND_EDITED_OVERLAP:
                scored.append((-overlap, new, before[position]))
    return [(new, old) for _, new, old in sorted(scored)]
