"""`duplicate`, `similar` and `drift`: a function written again instead of reused."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from theseus_guard.checks import MAX_RELATED, finding_id
from theseus_guard.languages import PARSED_SUFFIXES
from theseus_guard.languages.fingerprint import NEAR_FLOOR, copy_keys, near_keys
from theseus_guard.ledger import Entry
from theseus_guard.measures import clones, lineage
from theseus_guard.measures.clones import Group
from theseus_guard.model import Body, Finding, GroupMark, Placed
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot

_STUB_TOKENS = 15
_QUESTION = "One capability written twice, or a family that is parallel by design?"


def _finding(
    rule: str, placed: Placed, message: str, related: Sequence[Placed], advice: str, mark: GroupMark | None = None
) -> Finding:
    places = tuple(other.place for other in related[:MAX_RELATED])
    identity = finding_id(rule, *placed.label, placed.body.prints.renamed)
    subject = "" if mark else placed.function.qualified
    return Finding(
        identity, rule, placed.path, placed.function.line, message, places, advice, subject=subject, group=mark
    )


def _duplicate(new: Placed, old: Sequence[Placed], counts: str, mark: GroupMark) -> Finding:
    message = f"{new.function.name} repeats {old[0].function.name} ({counts})"
    advice = f"Call {'that one' if len(old) == 1 else 'one of these'}. If they are parallel by design"
    return _finding("duplicate", new, message, old, advice, mark)


class _Comparison:
    """The functions of the changed files, their origins, and whatever in the repository resembles them."""

    def __init__(self, change: Change) -> None:
        self._change, self._settings = change, change.settings
        self._before = list(change.base.bodies(self._old_paths()))
        self._after = list(change.head.bodies(change.new_sources))
        self._origins = lineage.trace(self._before, self._after, change.renames)
        self._touched = [new for new in self._after if not self._is_untouched(new)]
        self._new = {new for new in self._touched if self._is_new(new)}
        self._reported: list[Placed] = []

    def _old_paths(self) -> list[str]:
        """A function may also arrive from outside the scope, as when a helper moves out of the tests."""
        base, head = self._change.base, self._change.head
        outside = [
            file.old_path
            for file in self._change.files
            if file.old_path.endswith(PARSED_SUFFIXES)
            and not base.is_parsed(file.old_path)
            and (not file.path or head.is_parsed(file.path))
        ]
        return [*self._change.old_sources, *(outside if self._change.new_sources else ())]

    def _is_untouched(self, placed: Placed) -> bool:
        origin = self._origins.get(placed)
        return placed.path not in self._change.paths or (
            origin is not None and origin.body.prints.exact == placed.body.prints.exact
        )

    def _is_new(self, placed: Placed) -> bool:
        origin = self._origins.get(placed)
        return origin is None or not lineage.is_edit(origin.body, placed.body)

    @cached_property
    def _known(self) -> list[Placed]:
        """The functions at head that share a key with a touched function, as it is or as it was."""
        keys: set[int] = set()
        for placed in self._touched:
            for body in (placed.body, self._origins.get(placed, placed).body):
                if clones.twin_keys(body, self._settings) or (
                    placed in self._new and (body.statements >= NEAR_FLOOR or clones.is_tiny_rule(body))
                ):
                    keys.update(copy_keys(body))
            keys.update(near_keys(placed.body) if placed in self._new else ())
        return list(self._change.head.bodies(self._change.head.holding(keys)))

    def duplicates(self) -> Iterator[Finding]:
        grown = []
        for group in clones.duplicate_groups(self._known, self._settings):
            fresh = self._fresh_members(group)
            counted = (
                clones.without_parallels(sorted(group.members, key=fresh.__contains__), self._settings) if fresh else []
            )
            self._reported += self._new.intersection(group.members)
            if blamed := [member for member in counted[1:] if member in fresh]:
                grown.append((group, blamed, len(group.members) - len(fresh)))
        is_inside_a_copy = clones.enclosed_by(self._reported)
        for group, blamed, was in grown:
            exempt, mark = set(blamed), group.mark
            old = sorted((member for member in group.members if member not in exempt), key=self._new.__contains__)
            counts = f"{len(group.members)} copies, " + (f"was {was}" if was else "all new")
            yield from (_duplicate(new, old, counts, mark) for new in blamed if not is_inside_a_copy(new))

    def _fresh_members(self, group: Group) -> set[Placed]:
        """A twin that was rewritten with the others, or after them, is not fresh, however far it moved."""
        rewritten = [member for member in group.members if member in self._new and member in self._origins]
        pasts = {
            member: self._origins[member].body
            for member in rewritten
            if self._origins[member].body.tokens >= _STUB_TOKENS
        }
        settled_names = {member.function.name for member in group.members if member not in self._new}

        def was_a_twin(member: Placed, past: Body) -> bool:
            catches_up = member.function.name in settled_names and bool(clones.twin_keys(past, self._settings))
            return catches_up or any(lineage.is_edit(other, past) for twin, other in pasts.items() if twin != member)

        return {
            member
            for member in group.members
            if member in self._new and not (member in pasts and was_a_twin(member, pasts[member]))
        }

    def similar(self) -> Iterator[Finding]:
        reported = set(self._reported)
        fresh = [placed for placed in sorted(self._new) if placed not in reported]
        if not fresh:
            return
        neighbours = self._neighbours(fresh)
        tiny = {member: group for group in clones.tiny_groups(self._known) for member in group.members}
        found = {}
        for new in fresh:
            others, told = _as_tiny_rule(new, tiny[new]) if new in tiny else _as_near_copy(new, neighbours[new])
            if others and clones.without_parallels([*others, new], self._settings)[-1] == new:
                found[new] = _finding("similar", new, f"{new.function.name} {told}", others, f"{_QUESTION} If parallel")
        is_inside = clones.enclosed_by([*found, *reported])
        yield from (finding for new, finding in found.items() if not is_inside(new))

    def _neighbours(self, fresh: Iterable[Placed]) -> Mapping[Placed, set[Placed]]:
        asking = defaultdict(list)
        for new in fresh:
            for key in (*copy_keys(new.body), *near_keys(new.body)) if new.body.statements >= NEAR_FLOOR else ():
                asking[key].append(new)
        neighbours = defaultdict(set)
        for old in self._known if asking else ():
            for key in (*copy_keys(old.body), *near_keys(old.body)) if old not in self._new else ():
                for new in asking.get(key, ()):
                    neighbours[new].add(old)
        return neighbours

    def drift(self) -> Iterator[Finding]:
        edited = [
            new
            for new in self._touched
            if new in self._origins and clones.twin_keys(self._origins[new].body, self._settings)
        ]
        unedited = defaultdict(list)
        for placed in filter(self._is_untouched, self._known if edited else ()):
            for key in clones.twin_keys(placed.body, self._settings):
                unedited[key].append(placed)
        found = {}
        for new in edited:
            old = self._origins[new].body
            twins = sorted({twin for key in clones.twin_keys(old, self._settings) for twin in unedited[key]})
            if new.body.prints.renamed == old.prints.renamed:
                # Only a literal changed, which matters to the twins that had the same one.
                twins = [twin for twin in twins if twin.body.prints.exact == old.prints.exact]
            now_delegates = 2 * new.body.tokens < old.tokens
            if twins and not now_delegates and clones.without_parallels([*twins, new], self._settings)[-1] == new:
                which = f"its twin {twins[0].function.name} was" if len(twins) == 1 else f"its {len(twins)} twins were"
                message = f"{new.function.name} was edited and {which} not"
                found[new] = _finding(
                    "drift", new, message, twins, "Make the same edit there, or merge them. If they should differ"
                )
        is_inside = clones.enclosed_by(found)
        yield from (finding for new, finding in found.items() if not is_inside(new))


def _as_tiny_rule(new: Placed, group: Group) -> tuple[list[Placed], str]:
    others = [member for member in group.members if member != new]
    files = len({member.path for member in group.members})
    return others, f"is the same small rule as {others[0].function.name}, now in {files} files"


def _as_near_copy(new: Placed, candidates: Iterable[Placed]) -> tuple[list[Placed], str]:
    ranked = sorted((-clones.likeness(new.body, old.body), old) for old in candidates if clones.is_near(new, old))
    if not ranked:
        return [], ""
    likeness, closest = ranked[0]
    is_same = new.body.prints.loose == closest.body.prints.loose
    closeness = "the same apart from names and literals" if is_same else f"{-likeness:.0%} alike"
    return [old for _, old in ranked], f"nearly repeats {closest.function.name} ({closeness})"


def check(change: Change) -> Iterator[Finding]:
    comparison = _Comparison(change)
    yield from comparison.duplicates()
    yield from comparison.similar()
    yield from comparison.drift()


def check_all(snapshot: Snapshot, ledger: Mapping[str, Entry]) -> Iterator[Finding]:
    from theseus_guard.measures.allowance import standings

    for standing in standings(blocking_groups(snapshot), ledger, snapshot.settings):
        allowed = [*standing.blessed, *standing.accepted]
        counts = f"{len(allowed) + len(standing.excess)} copies, the ledger allows {len(allowed)}"
        mark = standing.group.mark if standing.excess else None
        yield from (_duplicate(new, allowed, counts, mark) for new in standing.excess if mark)


def blocking_groups(snapshot: Snapshot) -> list[Group]:
    return clones.outermost(clones.duplicate_groups(list(snapshot.bodies(snapshot.sources)), snapshot.settings))
