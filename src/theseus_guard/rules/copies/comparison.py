"""The functions that a change touched, what each one was, and whatever in the repository resembles them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.repo import lineage
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import candidates, clones, novelty
from theseus_guard.shares import covered
from theseus_guard.source.syntax.fingerprint import copy_keys, shingles_of

_STUB_TOKENS = 15
_EXTRACTED_SHARE = 0.5


def _is_stub(body: Body) -> bool:
    return body.statements < 2 and body.tokens < _STUB_TOKENS


def _words_not_read(snapshot: Snapshot, path: str) -> set[str]:
    """Those of a file that is generated or lacks its suffix, and of the broken parts of any other."""
    if snapshot.is_source(path) and not snapshot.broken_lines(path):
        return set()
    lines = snapshot.text(path).split("\n")
    if snapshot.is_source(path):
        lines = [line for first, last in snapshot.broken_lines(path) for line in lines[first - 1 : last]]
    return set(re.findall(r"[\w$]+", "\n".join(lines)))


class Comparison:
    def __init__(self, change: Change) -> None:
        self._change, self.settings, self.base, self.head = change, change.settings, change.base, change.head
        origins = change.origins
        after, callbacks = origins.new_functions, origins.new_callbacks
        self._before = origins.old_functions + origins.old_callbacks
        self._origins = origins.of
        self.was = {new: old.body for new, old in self._origins.items()}
        self.touched = [placed for placed in after if not self.is_untouched(placed)]
        self._after = after + callbacks
        unexplained = (
            placed for placed in self.touched if not self._is_edited(placed) and not self._was_hidden(placed)
        )
        self.new = set(unexplained)

    def _is_edited(self, placed: FunctionInFile) -> bool:
        return placed in self.was and lineage.is_edit(self.was[placed], placed.body)

    @cached_property
    def _hidden_words(self) -> dict[str, set[str]]:
        """For each file, the words that we could not read at base."""
        sources, renames = set(self._change.new_sources), self._change.new_paths
        return {new: _words_not_read(self._change.base, old) for old, new in renames.items() if new in sources}

    def _was_hidden(self, placed: FunctionInFile) -> bool:
        """Mending a file does not make its old functions new."""
        return placed not in self.was and placed.function.name in self._hidden_words.get(placed.path, ())

    def is_untouched(self, placed: FunctionInFile) -> bool:
        """Moved, renamed or reformatted at most."""
        if placed.path not in self._change.paths:
            return True
        return placed in self.was and self.was[placed].prints.exact == placed.body.prints.exact

    def past(self, placed: FunctionInFile) -> Body | None:
        """What a function at head was at base."""
        origin = self.origin(placed)
        return origin and origin.body

    def origin(self, placed: FunctionInFile) -> FunctionInFile | None:
        """The function of the base that one at head descends from."""
        return placed if placed.path not in self._change.paths else self._origins.get(placed)

    @cached_property
    def added(self) -> dict[FunctionInFile, bytes]:
        """For each outermost function that changed, where its code is new. See `novelty`."""
        before, after = clones.outside_others(self._before), clones.outside_others(self._after)
        same = {self._origins[new] for new in after if self.is_untouched(new)}
        changed = [new for new in after if not self.is_untouched(new) and not self._was_hidden(new)]
        return novelty.added_runs([old for old in before if old not in same], changed, self._origins)

    def added_share(self, placed: FunctionInFile) -> float:
        """How much of a function, nested or not, is code that the base did not have."""
        for outer in (placed, *self._changed_in[placed.path]):
            start = outer.body.codes.find(placed.body.codes) if outer in self.added else -1
            if start >= 0:
                return novelty.added_share(self.added[outer], range(start, start + len(placed.body.codes)))
        return float(placed in self.new)

    @cached_property
    def _changed_in(self) -> dict[str, list[FunctionInFile]]:
        by_path = defaultdict(list)
        for placed in self.added:
            by_path[placed.path].append(placed)
        return by_path

    def by_family(self, functions: Iterable[FunctionInFile]) -> list[list[FunctionInFile]]:
        """Only languages of one family can copy each other."""
        families = defaultdict(list)
        for placed in functions:
            families[self.head.language(placed.path).family].append(placed)
        return list(families.values())

    def sources_among(self, paths: Iterable[str]) -> list[str]:
        wanted = sorted(set(paths))
        self.head.prepare(wanted)
        return list(filter(self.head.is_source, wanted))

    @cached_property
    def known(self) -> list[FunctionInFile]:
        """The functions at head in every file that has a twin of a touched function, as it is or as it was."""
        keys, paths = set(), set()
        for placed in self.touched:
            for body in {placed.body, self.was.get(placed, placed.body)}:
                if clones.floor_of(body, self.settings):
                    keys.update(copy_keys(body))
                    paths.update(candidates.of_twins(self.head, placed, body))
        return list(self.head.bodies(self.head.holding_among(keys, paths)))

    @cached_property
    def groups(self) -> list[clones.Group]:
        return clones.duplicate_groups(self.known, self.settings)

    @cached_property
    def new_copies(self) -> set[FunctionInFile]:
        return self.new.intersection(member for group in self.groups for member in group.members)

    def fresh_members(self, group: clones.Group) -> set[FunctionInFile]:
        """A twin that was rewritten with the others, or after them, is not fresh, however far it moved."""
        new = self.new.intersection(group.members)
        pasts = {member: self.was[member] for member in new & self.was.keys() if not _is_stub(self.was[member])}
        settled_names = {member.function.name for member in group.members if member not in new}

        def was_a_twin(member: FunctionInFile, past: Body) -> bool:
            catches_up = member.function.name in settled_names and clones.share_vocabulary(past, member.body)
            return catches_up or any(lineage.is_edit(other, past) for twin, other in pasts.items() if twin != member)

        return new - {member for member, past in pasts.items() if was_a_twin(member, past)} - self._extracted(new)

    def _extracted(self, members: Collection[FunctionInFile]) -> set[FunctionInFile]:
        """Those that were cut out of an edited function, one from each: their code was there already."""
        found = set()
        for donor in filter(self.was.__contains__, self.touched) if members else ():
            removed = set(shingles_of(self.was[donor])).difference(shingles_of(donor.body))
            callees = (member for member in sorted(members) if member.function.name in clones.identifiers(donor.body))
            for member in callees:
                own = shingles_of(member.body)
                if member not in found and covered(set(own), removed) >= _EXTRACTED_SHARE:
                    found.add(member)
                    break
        return found
