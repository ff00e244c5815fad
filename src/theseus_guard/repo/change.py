"""Two snapshots and the files that differ between them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import FileChange
from theseus_guard.repo.history import list_commits
from theseus_guard.repo.origins import Origins
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.settings import Settings


class Change:
    """Both snapshots carry the settings that judge the change; `declared` holds the settings before and after it.

    `target` is where the change will land: its base, or the tip of the branch that it was forked from.
    """

    def __init__(
        self,
        base: Snapshot,
        head: Snapshot,
        files: Sequence[FileChange],
        declared: tuple[Settings, Settings],
        target: Snapshot | None = None,
    ) -> None:
        self.base, self.head, self.files = base, head, files
        self.target = target or base
        self.settings = head.settings
        self.base_settings, self.head_settings = declared
        self.paths = {path for file in files for path in (file.old_path, file.path) if path}
        # Each changed file that is on both sides, renamed or not.
        self.new_paths = {file.old_path: file.path for file in files if file.old_path and file.path}
        self.old_paths = {new: old for old, new in self.new_paths.items()}
        head.keep_sources_of(base, self.old_paths)
        self.unapproved: Collection[str] = ()  # ledger entries that wait for a review, and do not count yet
        self.wants_questions = False  # if not, a check may spare the search for what it could only ask about

    @property
    def is_first(self) -> bool:
        return self.base.commit is None

    def without(self, paths: Collection[str]) -> "Change":
        """Gives the change as if these files were the same on both sides."""
        files = [file for file in self.files if file.path not in paths]
        rest = Change(self.base, self.head, files, (self.base_settings, self.head_settings), self.target)
        self.head.keep_sources_of(self.base, self.old_paths)  # the two changes share their snapshots
        return rest

    @cached_property
    def old_sources(self) -> list[str]:
        return _sources(self.base, [file.old_path for file in self.files])

    @cached_property
    def new_sources(self) -> list[str]:
        """The changed source at head, less the files that cannot be compared with their past."""
        return [path for path in self._changed_at_head if path not in self.first_read]

    @cached_property
    def _changed_at_head(self) -> list[str]:
        return _sources(self.head, [file.path for file in self.files])

    @cached_property
    def first_read(self) -> dict[str, str]:
        """Gives the cause for each file that could not be read at base, and now can. It holds no new code."""
        causes = {self.new_paths.get(old): self.base.facts(old).refusal.partition(";")[0] for old in self.old_sources}
        readable = (path for path in self._changed_at_head if causes.get(path) and not self.head.facts(path).refusal)
        return {path: causes[path] for path in readable}

    @cached_property
    def origins(self) -> Origins:
        return Origins(self)

    def comment_edits(self, old_path: str) -> tuple[Counter[str], Counter[str]]:
        """Gives the comments and docstrings that a file lost, and those that it gained."""
        heir = self.new_paths.get(old_path, "")
        before = Counter(self.base.facts(old_path).remarks)
        after = Counter(self.head.facts(heir).remarks if self.head.is_parsed(heir) else ())
        return before - after, after - before


def files_before(files: dict[str, str], diff: Sequence[FileChange]) -> dict[str, str]:
    """Gives the files of the base by undoing the diff, which is much quicker than listing a second tree."""
    before = dict(files)
    for file in diff:
        before.pop(file.path, None)
    before.update((file.old_path, file.old_id) for file in diff if file.old_path)
    return before


def change_from(commit: str, head: Snapshot) -> Change:
    """Gives the change from one commit to another. Both sides are read under the settings of `head`."""
    diff = head.store.git.diff(commit, head.commit)
    base = Snapshot(head.store, commit, files_before(head.files, diff), head.settings)
    # The caller's snapshot may be a side of another change, which has its own sources to keep.
    head = Snapshot(head.store, head.commit, head.files, head.settings)
    return Change(base, head, diff, (head.settings, head.settings))


def changes_up_to(tip: Snapshot, count: int) -> Iterator[Change]:
    """Gives the last commits of a branch, newest first, up to a merge. The end of a shallow clone is an error."""
    if tip.commit is None:
        return
    for commit in list_commits(tip.store.git, "--first-parent", f"-{count}", tip.commit):
        if not commit.parents and tip.store.git.is_shallow():
            raise TheseusError("this clone is shallow, so try `git fetch --unshallow`")
        if len(commit.parents) != 1:
            return
        change = change_from(commit.parents[0], tip)
        yield change
        tip = change.base


def _sources(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    candidates = sorted(filter(snapshot.is_parsed, paths))
    snapshot.prepare(candidates)
    return list(filter(snapshot.is_source, candidates))
