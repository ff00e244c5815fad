"""Replays first-parent history through the gate. A merge is judged as the pull request that it was."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.languages import language_of
from theseus_guard.model import Finding, TheseusError
from theseus_guard.repo.history import Commit, read_history
from theseus_guard.repo.index import blob_name
from theseus_guard.repo.workspace import Workspace, files_before
from theseus_guard.settings import Settings


class Trial(NamedTuple):
    commit: Commit
    findings: list[Finding]
    problem: str = ""  # why this commit could not be checked


def backtest(workspace: Workspace, revision: str, last: int, only: Collection[str] = ()) -> list[Trial]:
    """Newest first."""
    git = workspace.git
    tip = git.commit(revision)
    commits = read_history(git, tip, "--first-parent", f"--max-count={last}")
    if not commits[-1].parents and git.is_shallow():
        commits.pop()  # its parent is missing, not absent
    files = git.files(tip)
    _read_ahead(workspace, commits)
    trials = []
    for commit in commits:
        try:
            change = workspace.change(next(iter(commit.parents), None), commit.id, files, commit.files)
            trials.append(Trial(commit, gate.judge([change], only)))
        except TheseusError as error:
            trials.append(Trial(commit, [], str(error)))
        files = files_before(files, commit.files)
        workspace.progress("judging commits", len(trials), len(commits))
    return trials


def _read_ahead(workspace: Workspace, commits: Sequence[Commit]) -> None:
    """Every version of every changed source file in one go, so that all cores take part."""
    scope = workspace.store.scope(Settings())
    versions = [version for commit in commits for file in commit.files for version in (file[:2], file[2:])]
    languages = ((language_of(path), blob_id) for path, blob_id in versions if scope.kind(path) == "source")
    workspace.store.index.prepare([blob_name(language.name, blob_id) for language, blob_id in languages if language])
