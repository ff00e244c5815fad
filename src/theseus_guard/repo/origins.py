"""What each function, class and module of the base has become at head. Every rule and measure asks here."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import FunctionInFile, Label, Outline, Scope
from theseus_guard.repo.lineage import trace

if TYPE_CHECKING:
    from theseus_guard.repo.change import Change

Outlines = Mapping[str, Outline]  # by path

_COMMON_LINE = 50  # held by more scopes than this, a line is only an idiom


class Origins:
    """Pairs the functions of the changed files by their fingerprints."""

    def __init__(self, change: "Change") -> None:
        self._change, base, head = change, change.base, change.head
        old_paths = [*change.old_sources, *_left_from_outside(change)] if change.new_sources else []
        self.old_functions = list(base.bodies(old_paths))
        self.new_functions = list(head.bodies(change.new_sources))
        self.old_callbacks = list(base.callbacks(old_paths))
        self.new_callbacks = list(head.callbacks(change.new_sources))
        # From each function at head to the one that it was. A new function is not in it.
        self.of = trace(self.old_functions, self.new_functions, change.new_paths)
        self.of |= trace(self.old_callbacks, self.new_callbacks, change.new_paths)

    @cached_property
    def heirs(self) -> dict[Label, FunctionInFile]:
        """Gives what each named function of the base became. A deleted one is not in it."""
        return {self.of[new].label: new for new in self.new_functions if new in self.of}

    def label_now(self, old: Label) -> Label:
        """Follows a name of the base to head. What is no function, or is gone, only follows its file."""
        if old in self.heirs:
            return self.heirs[old].label
        path, name = old
        return self._change.new_paths.get(path, path), name

    def scopes(self, before: Outlines, after: Outlines) -> "ScopeOrigins":
        """Follows classes and modules too. That takes outlines, which are slow, so the caller chooses the files."""
        return ScopeOrigins(self, self._change.new_paths, before, after)


def _left_from_outside(change: "Change") -> list[str]:
    """Lists the unchecked files from which a function may have arrived, as when a helper moves out of the tests."""
    paths = []
    for file in change.files:
        was_outside = change.base.is_readable(file.old_path) and not change.base.is_parsed(file.old_path)
        if was_outside and (not file.path or change.head.is_parsed(file.path)):
            paths.append(file.old_path)
    return paths


class ScopeInFile(NamedTuple):
    """A function, class or module."""

    path: str
    number: int  # its position in the scopes of the file's outline


class _Side:
    def __init__(self, outlines: Outlines) -> None:
        self._outlines = outlines
        self.named: dict[Label, list[ScopeInFile]] = {}  # overloads and property setters share a name
        for path, outline in outlines.items():
            for number, scope in enumerate(outline.scopes):
                self.named.setdefault((path, scope.name), []).append(ScopeInFile(path, number))

    def scope(self, one: ScopeInFile) -> Scope:
        return self._outlines[one.path].scopes[one.number]

    def lines(self, one: ScopeInFile) -> set[str]:
        """Gives its lines of code, less the first line of a definition, which a rename changes."""
        scope, lines = self.scope(one), self._outlines[one.path].code_lines
        first = scope.line if scope.kind == "module" else scope.line + 1
        return {text for _, text in lines[bisect_left(lines, (first,)) : bisect_left(lines, (scope.end_line + 1,))]}


def _last_name(qualified: str) -> str:
    return qualified.rpartition(".")[2]


class ScopeOrigins:
    def __init__(self, origins: Origins, new_paths: Mapping[str, str], before: Outlines, after: Outlines) -> None:
        self._origins, self._new_paths = origins, new_paths
        self._before, self._after = _Side(before), _Side(after)

    def now(self, old: ScopeInFile) -> ScopeInFile | None:
        """Finds a scope of the base among the outlines of the head."""
        label = old.path, self._before.scope(old).name
        in_place = self._new_paths.get(old.path, old.path), label[1]
        # Copies that were merged share one heir, which the pairing by fingerprints gives to only one of them.
        found = self._named(old, in_place) or self._among_the_new(old)
        return found or self._named(old, self._origins.label_now(label))

    def _named(self, old: ScopeInFile, label_now: Label) -> ScopeInFile | None:
        were = self._before.named[old.path, self._before.scope(old).name]
        are = self._after.named.get(label_now, [])
        if len(were) == len(are):
            return are[were.index(old)]
        lines = self._before.lines(old)
        return max(are, key=lambda new: len(lines & self._after.lines(new)), default=None)

    def _among_the_new(self, old: ScopeInFile) -> ScopeInFile | None:
        """Finds the new scope that has most of the same lines, or else the only new one of the same name."""
        scope, lines = self._before.scope(old), self._before.lines(old)
        shared = Counter(new for line in sorted(lines) for new in self._new_with_line.get(line, [])[:_COMMON_LINE])
        for new, count in shared.most_common():
            other = self._after.scope(new)
            has_most_lines = 2 * count > max(len(lines), len(self._after.lines(new)))
            if other.kind == scope.kind and (self._are_namesakes(scope, other) or has_most_lines):
                return new
        namesakes = self._new_by_name.get(scope.name, [])
        return namesakes[0] if scope.name and len(namesakes) == 1 else None

    def _are_namesakes(self, old: Scope, new: Scope) -> bool:
        """A name that several classes give a method, as they do a constructor, says nothing without its class."""
        name = _last_name(old.name)
        if old.kind == "module" or name != _last_name(new.name):
            return False
        return old.name == new.name or self._old_last_names[name] == 1

    @cached_property
    def _old_last_names(self) -> Counter[str]:
        return Counter(_last_name(name) for _, name in self._before.named)

    @cached_property
    def _new_by_name(self) -> dict[str, list[ScopeInFile]]:
        """Lists the scopes whose name their file did not have at base."""
        old = {(self._new_paths.get(path, path), name) for path, name in self._before.named}
        by_name: dict[str, list[ScopeInFile]] = defaultdict(list)
        for (path, name), scopes in self._after.named.items():
            if (path, name) not in old:
                by_name[name] += scopes
        return by_name

    @cached_property
    def _new_with_line(self) -> dict[str, list[ScopeInFile]]:
        holders = defaultdict(list)
        for scopes in self._new_by_name.values():
            for new in scopes:
                for line in self._after.lines(new):
                    holders[line].append(new)
        return holders
