"""The recent commits that touched a file, or some of its lines. Renames are followed, and merges do not count."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.repo.git import Git
from theseus_guard.repo.history import read_window
from theseus_guard.repo.index import Progress
from theseus_guard.repo.snapshot import Snapshot

Lines = tuple[str, int, int]  # a path, and the first and last line
_Blobs = tuple[str, str]  # before and after
_Ranges = dict[Lines, tuple[int, int]]  # where each run of lines is in one blob

_COMMITS_AT_ONCE = 200
_PATCH = ("-p", "-U0", "--full-index", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative")
_LAYOUT = ("--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic")
# unidiff would build an object for every changed line of three months; only these headers matter.
_HEADER = re.compile(rb"\n(?:index (\w+)\.\.(\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)")


class _Step(NamedTuple):
    commit: str
    old_id: str
    id: str


class _Hunk(NamedTuple):
    """An empty side starts at the line that follows the gap."""

    old: range
    new: range


def _side(start: bytes, count: bytes) -> range:
    first = int(start) + (count == b"0")
    return range(first, first + int(count or 1))


def _hunks_in(patch: bytes) -> dict[_Blobs, list[_Hunk]]:
    found: dict[_Blobs, list[_Hunk]] = {}
    hunks: list[_Hunk] = []
    for old_id, new_id, *numbers in _HEADER.findall(patch):
        if old_id:
            hunks = found[old_id.decode(), new_id.decode()] = []
        else:
            hunks.append(_Hunk(_side(*numbers[:2]), _side(*numbers[2:])))
    return found


def _line_before(line: int, hunks: Sequence[_Hunk], is_last: bool) -> int:
    shift = 0
    for old, new in hunks:
        if line < new.start:
            break
        if line < new.stop:
            return old.stop - 1 if is_last else old.start
        shift = old.stop - new.stop
    return line + shift


def _ranges_before(ranges: _Ranges, hunks: Sequence[_Hunk]) -> _Ranges:
    """Lines that a patch added have no earlier place."""
    moved = (
        (lines, _line_before(first, hunks, is_last=False), _line_before(last, hunks, is_last=True))
        for lines, (first, last) in ranges.items()
    )
    return {lines: (first, last) for lines, first, last in moved if first <= last}


class Churn:
    """Over the `days` before the commit of the snapshot; for the index, before HEAD."""

    def __init__(self, git: Git, snapshot: Snapshot, days: int) -> None:
        self._git, self._files = git, snapshot.files
        self._steps: dict[str, list[_Step]] = defaultdict(list)  # by today's path, newest first
        self._hunks: dict[_Blobs, list[_Hunk]] = {}
        self.is_cut_short = False
        tip = snapshot.commit or git.find_commit("HEAD")
        if tip is None:
            return
        staged = [] if snapshot.commit else git.diff(tip, None)
        today = {file.old_path: file.path for file in staged}
        for commit in read_window(git, tip, days):
            if not commit.parents and git.is_shallow():
                self.is_cut_short = True  # it only seems to add every file
            elif len(commit.parents) < 2:
                files = [(today.get(file.path, file.path), file) for file in commit.files if file.path]
                for path, file in files if commit.counts else ():
                    self._steps[path].append(_Step(commit.id, file.old_id, file.id))
                today.update((file.old_path, path) for path, file in files)

    def of_file(self, path: str) -> set[str]:
        return {step.commit for step in self._steps[path]}

    def of_lines(self, wanted: Collection[Lines], progress: Progress) -> Mapping[Lines, set[str]]:
        by_path: dict[str, _Ranges] = defaultdict(dict)
        for lines in wanted:
            by_path[lines[0]][lines] = lines[1:]
        self._read_patches(by_path, progress)
        commits = defaultdict(set)
        for path, ranges in by_path.items():
            for lines, commit in self._touches(path, ranges):
                commits[lines].add(commit)
        return commits

    def _read_patches(self, paths: Collection[str], progress: Progress) -> None:
        """Git matches a few suffixes much faster than a thousand paths."""
        edits = [step for path in paths for step in self._steps[path] if step.old_id]
        commits, wanted = sorted({step.commit for step in edits}), {step[1:] for step in edits}
        suffixes = sorted({f"*.{path.rpartition('.')[2]}" for path in paths})
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            listed = "".join(f"{commit}\n" for commit in commits[start : start + _COMMITS_AT_ONCE]).encode()
            options = ("--stdin", "-r", "-M", "--diff-filter=MR", *_PATCH, *_LAYOUT)
            found = _hunks_in(self._git.run("diff-tree", *options, "--", *suffixes, stdin=listed))
            self._hunks.update((blobs, hunks) for blobs, hunks in found.items() if blobs in wanted)
            progress("reading history", min(start + _COMMITS_AT_ONCE, len(commits)), len(commits))

    def _between(self, old_id: str, new_id: str) -> list[_Hunk]:
        if old_id != new_id and (old_id, new_id) not in self._hunks:
            self._hunks.update(_hunks_in(self._git.run("diff", *_PATCH, *_LAYOUT, old_id, new_id)))
        return self._hunks.get((old_id, new_id), [])

    def _touches(self, path: str, ranges: _Ranges) -> Iterator[tuple[Lines, str]]:
        """Carries the lines back from blob to blob, so that each branch of a merge sees them where it had them."""
        known = {self._files[path]: ranges}
        for commit, old_id, new_id in self._steps[path]:
            if new_id not in known:
                known[new_id] = _ranges_before(ranges, self._between(new_id, self._files[path]))
            here = known[new_id]
            if not old_id:
                yield from ((lines, commit) for lines in here)
                continue
            hunks = self._between(old_id, new_id) if here else []
            for lines, (first, last) in here.items():
                if any(new.start <= last and first < new.stop for _, new in hunks):
                    yield lines, commit
            known.setdefault(old_id, _ranges_before(here, hunks))
