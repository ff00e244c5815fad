"""The acceptances in history, each with the commit that added it."""

from typing import NamedTuple

from theseus_guard.ledger.entries import LEDGER_FOLDER, Acceptance, is_ledger_file, parse_entry
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode
from theseus_guard.repo.history import Commit, read_history

_ACCEPTED_FOLDER = f"{LEDGER_FOLDER}accepted/"


class Ruling(NamedTuple):
    entry: Acceptance
    author: str
    commit: str
    time: int


def _added_entries(git: Git, tip: str) -> list[tuple[Commit, str, str]]:
    """Lists each commit with the path and blob of an entry that it added, oldest first. `bless` may have retired it."""
    commits = read_history(git, tip, "--full-history", "--topo-order", paths=[_ACCEPTED_FOLDER])
    added, seen = [], set()
    for commit in reversed(commits):
        if not commit.parents and git.is_shallow():
            continue  # it only seems to add all that it holds
        for file in commit.files:
            # A merge seems to add again what its branch did.
            is_merged_in = len(commit.parents) > 1 and file.path in seen
            if is_ledger_file(file.path) and not file.old_path and not is_merged_in:
                added.append((commit, file.path, file.id))
            seen.add(file.path)
    return added


def _authors(git: Git, commits: set[str]) -> dict[str, str]:
    if not commits:
        return {}
    listed = "".join(f"{commit}\n" for commit in commits).encode()
    rows = git.run("log", "--no-walk", "--no-show-signature", "--format=%H %aN", "-z", "--stdin", stdin=listed)
    return dict(row.split(" ", 1) for row in decode(rows).split("\0") if row)


def read_rulings(git: Git, tip: str) -> tuple[list[Ruling], list[str]]:
    """Gives the acceptances, newest first, and what is wrong with each entry that cannot be read."""
    added = _added_entries(git, tip)
    authors = _authors(git, {commit.id for commit, _, _ in added})
    rulings, problems = [], []
    for commit, path, blob in reversed(added):
        try:
            entry = parse_entry(path, git.blob(blob))
        except TheseusError as error:
            problems.append(f"{commit.id[:10]}: {error}")
            continue
        if isinstance(entry, Acceptance):
            rulings.append(Ruling(entry, authors[commit.id], commit.id, commit.time))
    return rulings, problems
