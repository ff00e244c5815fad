"""The open repository: gives snapshots and changes, each with the settings that apply to it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Self, cast

from theseus_guard.model import TheseusError
from theseus_guard.repo.attributes import attribute_files
from theseus_guard.repo.cache import Cache
from theseus_guard.repo.change import Change, files_before
from theseus_guard.repo.disk import Edits, edits_on_disk, staged_aside
from theseus_guard.repo.git import FileChange, Git
from theseus_guard.repo.history import commits_that_changed
from theseus_guard.repo.index import Progress
from theseus_guard.repo.snapshot import Snapshot, Store
from theseus_guard.settings import SETTINGS_PATH, Settings, parse_settings, settings_from_json

_MISSPELLED_SETTINGS = ".theseus/config.yml"


class Workspace:
    def __init__(
        self, directory: str = ".", config: str | None = None, progress: Progress | None = None, git: Git | None = None
    ) -> None:
        self._override = None if config is None else _read_settings_file(config)
        self.git = git or Git(directory)
        self.progress = progress or (lambda task, done, total: None)
        self.store = Store(self.git, Cache(self.git.cache_dir), self.progress)
        self._settings: dict[str, Settings] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.git.close()
        self.store.cache.close()

    def __reduce__(self) -> tuple[Callable[..., "Workspace"], tuple[str, Settings | None]]:
        """Sent to a worker process, it is opened again there, once."""
        return _reopened, (self.git.root, self._override)

    def settings_in(self, files: dict[str, str]) -> Settings:
        blob_id = files.get(SETTINGS_PATH)
        if self._override is not None:
            return self._override
        if blob_id is None:
            if _MISSPELLED_SETTINGS in files:
                raise TheseusError(f"{_MISSPELLED_SETTINGS}: the settings are read from {SETTINGS_PATH}; rename it")
            return Settings()
        if blob_id not in self._settings:
            data = self.store.cache.remember(f"settings:{blob_id}", lambda: parse_settings(self.git.blob(blob_id)))
            self._settings[blob_id] = settings_from_json(cast(list[Any], data))
        return self._settings[blob_id]

    def snapshot(self, revision: str | None = None) -> Snapshot:
        """Gives a commit, or the index, under its own settings."""
        commit = None if revision is None else self.git.commit(revision)
        files = self.git.files(commit)
        return Snapshot(self.store, commit, files, self.settings_in(files))

    def disk_snapshot(self) -> Snapshot:
        """Gives the files on disk, untracked ones too, under their own settings."""
        with staged_aside(self.git, edits_on_disk(self.git)) as aside:
            files = aside.files(None)
        return Snapshot(self.store, None, files, self.settings_in(files))

    def changes(self, base: str | None = None, head: str | None = None, worktree: bool = False) -> list[Change]:
        """Gives merge-base(base, head)..head or, without `base`, the index against each parent of the next commit.

        With `worktree`, the files on disk take the place of the head or the index.
        """
        target = None if base is None else self.git.commit(base)
        if worktree:
            if head is not None:
                raise TheseusError("--worktree judges the files on disk, so it does not go with --head")
            return self.disk_changes(self._bases_of_disk(base), edits_on_disk(self.git), target)
        if base is None:
            if head is not None:
                raise TheseusError("--head needs --base")
            files = self.git.files(None)
            changes = [self.change(parent, None, files) for parent in self.git.staged_parents()]
            return changes or [self.change(None, None, files)]
        commit = self.git.commit(head or "HEAD")
        return [self.change(self.git.merge_base(base, head or "HEAD"), commit, self.git.files(commit), target=target)]

    def _bases_of_disk(self, base: str | None) -> Sequence[str | None]:
        parents = self.git.staged_parents()
        if base is None:
            return parents or [None]
        # In a merge, the disk holds the work of every parent already.
        in_merge = len(parents) > 1 and self.git.ask("merge-base", self.git.commit(base), *parents)
        return [in_merge or self.git.merge_base(base, "HEAD")]

    def disk_changes(self, bases: Sequence[str | None], edits: Edits, target: str | None = None) -> list[Change]:
        """Compares the files on disk with each base, which is a commit, or None before the first commit."""
        with staged_aside(self.git, edits) as aside:
            files = aside.files(None)
            diffs = [(base, aside.diff(base or self.git.empty_tree, None)) for base in bases]
        return [self.change(base, None, files, diff, target=target) for base, diff in diffs]

    def since_added(self, path: str, index: Snapshot) -> Change | None:
        """Gives the change from the commit that added a file to the index, or None if no commit has it."""
        commits = commits_that_changed(self.git, path) if path in index.files else []
        return self.change(commits[-1], None, index.files) if commits else None

    def change(
        self,
        base: str | None,
        head: str | None,
        files: dict[str, str],
        diff: Sequence[FileChange] | None = None,
        is_kept: bool = False,
        target: str | None = None,
    ) -> Change:
        """Gives the change to a head that has these `files`. `base` is None for the first commit.

        `target` is the commit that the change will be merged into. Its settings, locks and marks judge the change.
        """
        if diff is None:
            diff = self.git.diff(base or self.git.empty_tree, head)
        base_files = files_before(files, diff)
        target_files = self.git.files(target) if target and target != base else base_files
        before, after = self._settings_around(base_files, files, target_files)
        own = self._own_settings(target_files)
        if is_kept:  # settings that were never committed will not judge the commit
            blob_id = base and self.git.ask("rev-parse", "--verify", "--quiet", f"{base}:{SETTINGS_PATH}")
            own = self._own_settings({SETTINGS_PATH: blob_id} if blob_id else {})
        judging = own or Settings(areas=after.areas)
        old_attributes = attribute_files(target_files)
        return Change(
            Snapshot(self.store, base, base_files, judging, old_attributes),
            Snapshot(self.store, head, files, judging, _attributes_after(old_attributes, diff)),
            diff,
            (before, after),
            target=None if target_files is base_files else Snapshot(self.store, target, target_files, judging),
        )

    def _settings_around(
        self, base: dict[str, str], head: dict[str, str], target: dict[str, str]
    ) -> tuple[Settings, Settings]:
        """Gives the settings of the target before and after the change is merged into it."""
        at_base, at_target = self._own_settings(base) or Settings(), self._own_settings(target) or Settings()
        # If only the target edited them, it may have mended them, so the head's are not read.
        is_behind = head.get(SETTINGS_PATH) == base.get(SETTINGS_PATH) != target.get(SETTINGS_PATH)
        at_head = at_base if is_behind else self.settings_in(head)
        if at_head == at_base:
            return at_target, at_target
        if at_target == at_base:
            return at_base, at_head
        # Both sides edited them. After a conflict the author must merge by hand, and is then judged again.
        sides = [self.git.blob(side[SETTINGS_PATH]) if SETTINGS_PATH in side else b"" for side in (head, base, target)]
        merged = self.git.merged_text(*sides)
        if merged is not None:
            with suppress(TheseusError):
                return at_target, parse_settings(merged)
        return at_base, at_head

    def _own_settings(self, files: dict[str, str]) -> Settings | None:
        """Gives None if the files hold no settings, or broken ones."""
        try:
            return self.settings_in(files) if self._override is not None or SETTINGS_PATH in files else None
        except TheseusError:
            return None


def _attributes_after(attributes: dict[str, str], diff: Sequence[FileChange]) -> dict[str, str]:
    old_paths = {file.old_path for file in diff}
    kept = {path: blob_id for path, blob_id in attributes.items() if path not in old_paths}
    return attribute_files(kept | {file.path: file.id for file in diff})


@cache
def _reopened(directory: str, override: Settings | None) -> Workspace:
    workspace = Workspace(directory)
    workspace._override = override
    return workspace


def _read_settings_file(path: str) -> Settings:
    try:
        with open(path, "rb") as file:
            return parse_settings(file.read(), path)
    except OSError as error:
        raise TheseusError(f"{path}: cannot read the settings: {error.strerror}") from error
