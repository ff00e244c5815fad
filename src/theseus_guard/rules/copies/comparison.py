"""Says what a change did to each function: which are new, which were edited, and which of their code was added."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from theseus_guard.model import FunctionInFile
from theseus_guard.repo import lineage
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, novelty
from theseus_guard.rules.copies.candidates import CandidateFiles
from theseus_guard.rules.copies.nesting import outside_others
from theseus_guard.source.syntax.codes import without_words


def _words_not_read(snapshot: Snapshot, path: str) -> set[str]:
    """Gives the words of a file that is generated or lacks its suffix, and of the broken parts of any other."""
    if snapshot.is_source(path) and not snapshot.broken_lines(path):
        return set()
    lines = snapshot.text(path).split("\n")
    if snapshot.is_source(path):
        lines = [line for first, last in snapshot.broken_lines(path) for line in lines[first - 1 : last]]
    return set(re.findall(r"[\w$]+", "\n".join(lines)))


class Comparison:
    def __init__(self, change: Change) -> None:
        self.change, self.settings, self.base, self.head = change, change.settings, change.base, change.head
        self._origins = change.origins
        self.was = {new: old.body for new, old in self._origins.of.items()}
        self.files = CandidateFiles(change.head, besides=change.paths)
        # Every function of the changed files at head, the anonymous ones too.
        self.functions = self._origins.new_functions + self._origins.new_callbacks
        # The named ones that were written or edited, and of those the ones that were written.
        self.touched = [one for one in self._origins.new_functions if not self.is_untouched(one)]
        self.new = set(filter(self.is_new, self.touched))

    def is_untouched(self, one: FunctionInFile) -> bool:
        """Tells whether a function was at most moved, renamed or reformatted."""
        if one.path not in self.change.paths:
            return True
        return one in self.was and self.was[one].prints.exact == one.body.prints.exact

    def is_new(self, one: FunctionInFile) -> bool:
        """Tells whether the change wrote a function. Filling a stub, or replacing a whole body, counts as that."""
        if one.path not in self.change.paths:
            return False
        if one in self.was:
            return not lineage.is_edit(self.was[one], one.body)
        return not self._was_hidden(one)

    def _was_hidden(self, one: FunctionInFile) -> bool:
        return one not in self.was and self.was_unread(one.path, one.function.name)

    def was_unread(self, path: str, name: str) -> bool:
        """Tells whether a name stood where the base could not be read. Mending a file does not make its code new."""
        return name in self._hidden_words.get(path, ())

    @cached_property
    def _hidden_words(self) -> dict[str, set[str]]:
        sources, new_paths = set(self.change.new_sources), self.change.new_paths
        return {new: _words_not_read(self.base, old) for old, new in new_paths.items() if new in sources}

    def origin(self, one: FunctionInFile) -> FunctionInFile | None:
        """Gives the function of the base that one at head descends from."""
        return one if one.path not in self.change.paths else self._origins.of.get(one)

    @cached_property
    def edited_callers(self) -> dict[str, list[FunctionInFile]]:
        """Lists the edited functions by each name that they use."""
        callers = defaultdict(list)
        for one in filter(self.was.__contains__, self.touched):
            for name in clones.identifiers(one.body):
                callers[name].append(one)
        return callers

    @cached_property
    def added(self) -> dict[FunctionInFile, bytes]:
        """Marks the added code in each changed function that is outermost or new. `novelty` describes the marks."""
        before = outside_others(self._origins.old_functions + self._origins.old_callbacks)
        after = outside_others(self.functions)
        same = {self._origins.of[one] for one in after if self.is_untouched(one)}
        changed = [one for one in after if not self.is_untouched(one) and not self._was_hidden(one)]
        added = novelty.added_runs([old for old in before if old not in same], changed, self._origins.of)
        by_path = defaultdict(list)
        for outer in changed:
            by_path[outer.path].append(outer)
        for inner in self.touched:
            if inner not in added and "." in inner.function.qualified:
                added[inner] = _added_inside(inner, by_path[inner.path], added)
        return added

    def added_share(self, one: FunctionInFile, positions: range | None = None) -> float:
        """Tells how much of a function, or of some positions in it, is code that the base did not have."""
        if len(one.body.codes) < novelty.RUN:
            return float(self.is_new(one))
        return novelty.added_share(self.added.get(one, b""), positions or range(len(one.body.codes)))

    @cached_property
    def known(self) -> list[FunctionInFile]:
        """Lists the named functions of the changed files, and of each file with a duplicate of a touched function."""
        paths: set[str] = set()
        for one in self.touched:
            for body in dict.fromkeys([one.body, self.was.get(one, one.body)]):
                if clones.floor_of(body, self.settings):
                    paths.update(self.files.with_the_same_body(one._replace(body=body)))
        others = self.head.bodies(paths - self.change.paths)
        return sorted([*self._origins.new_functions, *others], key=lambda one: one.place) if self.touched else []

    @cached_property
    def groups(self) -> list[clones.Group]:
        """Lists the groups of duplicates that have a touched member."""
        groups = clones.duplicate_groups(self.known, self.settings)
        return [group for group in groups if not all(map(self.is_untouched, group.members))]

    @cached_property
    def new_copies(self) -> set[FunctionInFile]:
        """Gives the new functions that are duplicates, whether or not they are to blame for it."""
        return self.new.intersection(member for group in self.groups for member in group.members)


def _added_inside(
    inner: FunctionInFile, outers: Collection[FunctionInFile], added: dict[FunctionInFile, bytes]
) -> bytes:
    """Gives the part of an outer function's marks that lies in a function inside it.

    Where the same code stands there twice, the function is taken to be the more added of the two.
    """
    own, found = without_words(inner.body.codes), [b""]
    for outer in outers:
        if outer.place.holds(inner.place):
            # What is a local to the outer function is a bare name to the inner one.
            around = without_words(outer.body.codes)
            start = around.find(own)
            while start >= 0 and own:
                found.append(added[outer][start : start + len(own) - novelty.RUN + 1])
                start = around.find(own, start + len(own))
    return max(found, key=sum)
