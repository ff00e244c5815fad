"""Replays first-parent history through the gate. A merge is judged as the pull request that it was."""

import gc
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.model import Finding, TheseusError
from theseus_guard.repo.change import files_before
from theseus_guard.repo.history import Commit, read_history
from theseus_guard.repo.index import blob_name
from theseus_guard.repo.workers import on_every_core
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.unread import unread_files
from theseus_guard.settings import Settings
from theseus_guard.source.languages import language_of

_COMMITS_PER_RUN = 20


class Trial(NamedTuple):
    commit: Commit
    findings: list[Finding]
    problem: str = ""  # why this commit could not be checked
    not_read: Sequence[str] = ()  # changed source in languages that are not read


def backtest(workspace: Workspace, revision: str, last: int, only: Collection[str] = ()) -> list[Trial]:
    """Judges the last commits up to `revision`, and gives the trials newest first."""
    git = workspace.git
    tip = git.commit(revision)
    commits = read_history(git, tip, "--first-parent", f"--max-count={last}")
    if not commits[-1].parents and git.is_shallow():
        commits.pop()  # its parent is missing, not absent
    _read_ahead(workspace, tip, commits)
    runs = (commits[start : start + _COMMITS_PER_RUN] for start in range(0, len(commits), _COMMITS_PER_RUN))
    trials: list[Trial] = []
    for judged in on_every_core(partial(_judge_run, workspace, only), runs):
        trials += judged
        workspace.progress("judging commits", len(trials), len(commits))
    return trials


def _judge_run(workspace: Workspace, only: Collection[str], commits: Sequence[Commit]) -> list[Trial]:
    """Judges a run of commits, in which each is the first parent of the one before it."""
    files = workspace.git.files(commits[0].id)
    trials = []
    for commit in commits:
        try:
            change = workspace.change(next(iter(commit.parents), None), commit.id, files, commit.files)
            trials.append(Trial(commit, gate.judge([change], only), not_read=unread_files(change.head, change.paths)))
        except TheseusError as error:
            trials.append(Trial(commit, [], str(error)))
        files = files_before(files, commit.files)
    gc.collect(0)  # a worker does not collect by itself, and judging makes cycles
    return trials


def _read_ahead(workspace: Workspace, tip: str, commits: Sequence[Commit]) -> None:
    """Parses every version of the source files at once, so that no core repeats another's work."""
    files = workspace.git.files(tip)
    try:
        scope = workspace.store.scope(workspace.settings_in(files))
    except TheseusError:
        scope = workspace.store.scope(Settings())
    changed = (version for commit in commits for file in commit.files for version in (file[:2], file[2:]))
    shared = files.items() if len(commits) > _COMMITS_PER_RUN else ()  # a single run reads only what it needs
    versions = ((path, blob_id) for path, blob_id in (*changed, *shared) if scope.kind(path) == "source")
    names = [blob_name(language.name, blob_id) for path, blob_id in versions if (language := language_of(path))]
    workspace.store.index.prepare(names)
    workspace.store.word_packs.holding(dict.fromkeys(name.partition(":")[2] for name in names).keys())
