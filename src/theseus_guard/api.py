"""All that Theseus Guard offers to a Python program. Any other module may change from one release to the next."""

import os
from collections.abc import Collection
from typing import Self

from theseus_guard import gate
from theseus_guard.model import Finding, Place, TheseusError
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report import Report, build_report
from theseus_guard.rule_table import CHECKS, MOVES
from theseus_guard.rules.copies import search
from theseus_guard.rules.copies.search import Match

__all__ = ["Finding", "Match", "Place", "Report", "Repository", "TheseusError", "open_repository"]


def _check_choice(what: str, given: Collection[str], choices: Collection[str]) -> None:
    for name in given:
        if name not in choices:
            raise TheseusError(f"unknown {what} '{name}'; choose from: {', '.join(choices)}")


class Repository:
    """An open repository. Every method raises `TheseusError` when it cannot answer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.__exit__()

    def judge(
        self,
        base: str | None = None,
        head: str | None = None,
        *,
        only: Collection[str] = (),
        worktree: bool = False,
        questions: bool = False,
    ) -> list[Finding]:
        """Of the staged change, of merge-base(base, head)..head, or of the files on disk. Blocks come first."""
        _check_choice("check", only, CHECKS)
        return gate.judge(self._workspace.changes(base, head, worktree), only, questions=questions)

    def report(
        self, base: str | None = None, head: str | None = None, *, move: str | None = None, worktree: bool = False
    ) -> Report:
        """The same findings, with every measure of the change."""
        _check_choice("move", [move] if move else [], MOVES)
        return build_report(self._workspace.git, self._workspace.changes(base, head, worktree), move)

    def find(self, words: str, *, top: int = 10, revision: str | None = None, worktree: bool = False) -> list[Match]:
        """The functions for a purpose in plain words, best first."""
        return search.by_words(self._snapshot(revision, worktree), words, top)

    def find_like(self, code: str, *, revision: str | None = None, worktree: bool = False) -> list[Match]:
        """The functions that a draft repeats, closest first."""
        snapshot = self._snapshot(revision, worktree)
        return search.like(snapshot, search.drafts_in(code.encode(errors="replace"), None, "the draft", snapshot))

    def _snapshot(self, revision: str | None, worktree: bool) -> Snapshot:
        if worktree and revision:
            raise TheseusError("give a revision or the working tree, not both")
        return self._workspace.disk_snapshot() if worktree else self._workspace.snapshot(revision)


def open_repository(path: str | os.PathLike[str] = ".", *, config: str | os.PathLike[str] | None = None) -> Repository:
    """`config` names a settings file that replaces the repository's own on both sides of a change."""
    return Repository(Workspace(os.fspath(path), None if config is None else os.fspath(config)))
