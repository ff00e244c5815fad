"""Walks history: the commits of a range, and the files that each one changed."""

from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.repo.git import RAW_DIFF, FileChange, Git, decode, parse_raw_diffs

_LOG = ("log", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8", "--root", "--format=%H %ct %P|%s")
_MOST_BACKDATED = 200  # one old commit with a date in the future makes all that follow it look backdated


class Commit(NamedTuple):
    id: str
    time: int
    parents: tuple[str, ...]
    subject: str
    files: list[FileChange]  # against the first parent
    counts: bool = True  # False for a backdated commit, of which only the renames matter


class ListedCommit(NamedTuple):
    id: str
    time: int
    parents: tuple[str, ...]


def list_commits(git: Git, *selection: str, path: str = "", stdin: bytes = b"") -> list[ListedCommit]:
    """Lists the commits that `git rev-list` selects, newest first. With `path`, only those that changed that file."""
    paths = [path] if path else []
    output = git.run("rev-list", "--timestamp", "--parents", *selection, "--", *paths, stdin=stdin)
    commits = []
    for row in decode(output).splitlines():
        time, commit, *parents = row.split()
        commits.append(ListedCommit(commit, int(time), tuple(parents)))
    return commits


def commits_that_changed(git: Git, path: str, tip: str = "HEAD", since: str | None = None) -> list[str]:
    """Lists the commits that changed a file, newest first. A repository without commits has none."""
    if git.find_commit(tip) is None:
        return []
    return [commit.id for commit in list_commits(git, f"{since}..{tip}" if since else tip, path=path)]


def read_history(git: Git, tip: str, *selection: str, paths: Sequence[str] = ()) -> list[Commit]:
    """Reads the commits that these options of `git log` select, newest first. `paths` narrow them and their files."""
    return _read_log(git, *selection, tip, paths=paths)


def read_window(git: Git, tip: str, days: int, *selection: str) -> list[Commit]:
    """Reads the commits of the `days` before `tip`, children first, and the backdated ones among them."""
    # `--max-age` would stop at the first old commit. Listing dates is cheap, and only diffs are not.
    listed = list_commits(git, "--date-order", *selection, tip)
    times = {commit.id: commit.time for commit in listed}
    since = listed[0].time - days * 86_400
    last = max(place for place, time in enumerate(times.values()) if time >= since)
    reached = list(times)[: last + 1]
    skipped = set([commit for commit in reached if times[commit] < since][_MOST_BACKDATED:])
    wanted = "".join(f"{commit}\n" for commit in reached if commit not in skipped)
    commits = _read_log(git, "--no-walk=unsorted", "--stdin", stdin=wanted.encode())
    return [commit._replace(counts=commit.time >= since) for commit in commits]


def _read_log(git: Git, *selection: str, paths: Sequence[str] = (), stdin: bytes = b"") -> list[Commit]:
    output = git.run(*_LOG, *RAW_DIFF, "--diff-merges=first-parent", *selection, "--", *paths, stdin=stdin)
    commits = []
    for header, files in parse_raw_diffs(output):
        if header:
            facts, _, subject = header.partition("|")
            commit, time, *parents = facts.split()
            commits.append(Commit(commit, int(time), tuple(parents), subject, files))
    return commits
