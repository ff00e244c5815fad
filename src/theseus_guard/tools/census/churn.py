"""The recent commits that touched a file, or some of its lines. Renames are followed, and merges do not count."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.repo.git import Git
from theseus_guard.repo.history import read_window
from theseus_guard.repo.hunks import Blobs, Replacement, replacements_between, replacements_in
from theseus_guard.repo.index import Progress
from theseus_guard.repo.snapshot import Snapshot

Lines = tuple[str, int, int]  # a path, and the first and last line
_Ranges = dict[Lines, tuple[int, int]]  # where each run of lines is in one blob

_COMMITS_AT_ONCE = 200


class _Step(NamedTuple):
    commit: str
    old_id: str
    id: str


def _line_before(line: int, hunks: Sequence[Replacement], is_last: bool) -> int:
    shift = 0
    for old, new in hunks:
        if line < new.start:
            break
        if line < new.stop:
            return old.stop - 1 if is_last else old.start
        shift = old.stop - new.stop
    return line + shift


def _ranges_before(ranges: _Ranges, hunks: Sequence[Replacement]) -> _Ranges:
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
        self._hunks: dict[Blobs, list[Replacement]] = {}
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
                for path, file in files:
                    if commit.counts:
                        self._steps[path].append(_Step(commit.id, file.old_id, file.id))
                    today[file.old_path] = path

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
            found = replacements_in(self._git, commits[start : start + _COMMITS_AT_ONCE], suffixes)
            self._hunks.update((blobs, hunks) for blobs, hunks in found.items() if blobs in wanted)
            progress("reading history", min(start + _COMMITS_AT_ONCE, len(commits)), len(commits))

    def _between(self, old_id: str, new_id: str) -> list[Replacement]:
        if old_id != new_id and (old_id, new_id) not in self._hunks:
            self._hunks[old_id, new_id] = replacements_between(self._git, (old_id, new_id))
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
