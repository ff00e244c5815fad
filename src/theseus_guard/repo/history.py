"""Commits and the files that each one changed, from a single `git log`."""

from typing import NamedTuple

from theseus_guard.repo.git import RAW_DIFF, FileChange, Git, parse_raw_diffs

_LOG = ("log", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8", "--root", "--format=%H %ct %P|%s")


class Commit(NamedTuple):
    id: str
    time: int
    parents: tuple[str, ...]
    subject: str
    files: list[FileChange]  # against the first parent


def read_history(git: Git, tip: str, *selection: str) -> list[Commit]:
    """Newest first. `selection` holds options of `git log`, such as `--first-parent`."""
    output = git.run(*_LOG, *RAW_DIFF, "--diff-merges=first-parent", *selection, tip, "--")
    commits = []
    for header, files in parse_raw_diffs(output):
        if header:
            facts, _, subject = header.partition("|")
            commit, time, *parents = facts.split()
            commits.append(Commit(commit, int(time), tuple(parents), subject, files))
    return commits
