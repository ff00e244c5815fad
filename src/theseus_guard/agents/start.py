"""A checkout as the agent found it, which is the base that its work is judged against."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from theseus_guard.repo.disk import (
    Edits,
    KeptTree,
    is_always_read,
    regular_files,
    set_entries,
    staged_aside,
    stamp_of,
)
from theseus_guard.repo.git import MAX_BLOB_BYTES, Git, decode
from theseus_guard.repo.history import list_commits
from theseus_guard.source.languages import languages_among

# Entries of the reflog that move HEAD to a commit, and do not make one.
_MOVES = (
    r"(checkout|reset|clone):",  # `reset: moving to HEAD~`, not `commit: reset: clear the cart`
    r"[^:]*\((start|finish|abort)\):",  # `pull --rebase (start): checkout 4f2a`, not `rebase (pick): add fines`
    r"(pull|merge)[^:]*: Fast-forward",  # `merge main: Fast-forward`, not `merge main: Merge made`
    r"$",  # `git worktree add` gives no action
)


class Start(NamedTuple):
    kept: KeptTree
    tips: list[str]  # of every ref: what they reach is not the agent's work
    time: int  # in nanoseconds


def written_at(status: os.stat_result) -> int:
    """When a file was last written or moved, in nanoseconds. On Windows, `st_ctime` is the time of its birth."""
    return max(status.st_mtime_ns, status.st_ctime_ns) if os.name == "nt" else status.st_ctime_ns


def tips_of(git: Git) -> list[str]:
    """The commit of every ref, and of every worktree's HEAD."""
    return [commit.id for commit in list_commits(git, "--ignore-missing", "--no-walk", "--all")]


def keep_tree(git: Git, edits: Edits, commit: str | None, objects: str, until: int | None) -> KeptTree:
    """Records the disk in the new folder `objects`. A file written since `until` is recorded as `commit` has it.

    Only what a rule reads is kept, and only its owner can read it.
    """
    committed = git.files(commit) if commit else {}
    with staged_aside(git, edits) as aside:
        on_disk = aside.files(None)
        edited = [path for path, blob_id in on_disk.items() if committed.get(path) != blob_id]
        older = regular_files(git, edited)
        left_out = set(edited)
        if until is not None:
            older = {path: status for path, status in older.items() if written_at(status) < until}
            left_out |= committed.keys() - on_disk.keys()  # a deletion has no time
        left_out -= _stage_what_rules_read(git, aside, older, on_disk)
        set_entries(aside, {path: committed.get(path, "") for path in left_out})
        tree = decode(aside.run("write-tree", "--missing-ok")).strip()
        _copy_objects(aside, tree, commit, objects)
    stamps = {path: stamp_of(status) for path, status in older.items() if path in left_out}
    return KeptTree(commit, tree, objects, stamps)


def _stage_what_rules_read(
    git: Git, aside: Git, files: dict[str, os.stat_result], all_paths: Iterable[str]
) -> set[str]:
    """Stages the manifests among these files, and gives their paths with those of the source, which is staged."""
    source = {path for path, status in files.items() if is_always_read(git, path, status)}
    others = [path for path, status in files.items() if path not in source and status.st_size <= MAX_BLOB_BYTES]
    if not others:
        return source  # spares loading the languages
    names = "|".join(language.manifests for language in languages_among(all_paths))
    manifests = [path for path in others if re.fullmatch(names, path.rpartition("/")[2])]
    aside.stage(manifests)
    return source.union(manifests)


def _copy_objects(aside: Git, tree: str, commit: str | None, objects: str) -> None:
    """Copies all that the commit lacks, even what git has today: `git gc` deletes a blob that was only staged."""
    os.makedirs(objects, mode=0o700)
    wanted = f"{tree}\n^{commit}^{{tree}}\n" if commit else f"{tree}\n"
    pack = aside.run("pack-objects", "--revs", "--stdout", "--quiet", "--window=0", stdin=wanted.encode())
    private = aside.configured(["core.sharedRepository=0600"], {"GIT_OBJECT_DIRECTORY": objects})
    private.run("unpack-objects", "-q", stdin=pack)


def others_commits(git: Git, old_tips: list[str], began_at: int) -> list[str]:
    """The latest commits under the disk that were not made here since `began_at`, when the refs stood at `old_tips`."""
    heads = git.staged_parents()
    if set(heads) <= set(old_tips):
        return heads
    wanted = "".join(f"{revision}\n" for revision in [*heads, *(f"^{tip}" for tip in old_tips)]).encode()

    def new_commits(*options: str) -> dict[str, tuple[str, ...]]:
        # A first commit only warns, so it is a base and not part of the change.
        listed = list_commits(git, "--ignore-missing", "--min-parents=1", "--stdin", *options, stdin=wanted)
        return {commit.id: commit.parents for commit in listed}

    new = new_commits()
    # A pull request from a fork is fetched to no remote's branch, and only its age gives it away.
    own = new_commits(f"--max-age={began_at // 10**9}", "--not", "--remotes") if new else {}
    if own != new:  # fetched, or made here and pushed
        own |= {commit: new[commit] for commit in _made_here(git) if commit in new}
    below = list(heads)
    for parents in own.values():
        below += parents
    others = [commit for commit in dict.fromkeys(below) if commit not in own]
    return decode(git.run("merge-base", "--independent", *others)).split() if len(others) > 1 else others


def _made_here(git: Git) -> list[str]:
    log = git.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--") or ""
    entries = (line.partition(" ") for line in log.split("\n"))
    return [commit for commit, _, action in entries if not re.match("|".join(_MOVES), action)]
