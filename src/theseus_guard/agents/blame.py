"""The findings that are the agent's own: new since it started, committed or not, and not brought in by git."""

import re
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.agents.conversation import Start
from theseus_guard.gate.acceptances import confirmed
from theseus_guard.model import Finding
from theseus_guard.repo.change import Change
from theseus_guard.repo.disk import Edits
from theseus_guard.repo.git import Git, decode
from theseus_guard.repo.workspace import Workspace

# Entries of the reflog that move HEAD to a commit, and do not make one.
_MOVES = (
    r"(checkout|reset|clone):",  # `reset: moving to HEAD~`, not `commit: reset: clear the cart`
    r"[^:]*\((start|finish|abort)\):",  # `pull --rebase (start): checkout 4f2a`, not `rebase (pick): add fines`
    r"(pull|merge)[^:]*: Fast-forward",  # `merge main: Fast-forward`, not `merge main: Merge made`
)


class Blame(NamedTuple):
    findings: list[Finding]
    half_written: set[str]  # files that have a syntax error, and had none


def blame(workspace: Workspace, start: Start, edits: Edits, final: bool) -> Blame:
    """Unless it is `final`, a half-written file is taken for broken: a second parser's opinion costs several checks."""
    as_found = start.kept or start.commit
    others = _others_commits(workspace.git, start)
    since_start, *changes = workspace.disk_changes([as_found, *(one for one in others if one != start.commit)], edits)
    half_written = _half_written(since_start)
    if not final:
        workspace.store.unvalidated.update((since_start.head.files[path], "it is unfinished") for path in half_written)
    if not others or start.commit in others:
        return Blame(_as_at_commit(workspace, start, edits, gate.judge([since_start, *changes])), half_written)
    # After a pull or a switch of branch, the user's edits are new against HEAD, and what git brought against the start.
    findings = gate.judge(changes)
    also_new = gate.judge([since_start]) if findings else []
    return Blame([one for one in findings if confirmed(one, also_new, since_start.head)], half_written)


def _as_at_commit(workspace: Workspace, start: Start, edits: Edits, findings: list[Finding]) -> list[Finding]:
    """Undoing uncommitted work only warns: the commit would pass, and the user would find nothing to accept."""
    if not (start.kept and gate.blocks(findings)):
        return findings
    if start.kept.tree == workspace.git.ask("rev-parse", f"{start.commit}^{{tree}}"):
        return findings
    changes = workspace.disk_changes([start.commit], edits)
    at_commit, head = gate.judge(changes), changes[0].head
    return [
        one._replace(level="warn") if one.level == "block" and not confirmed(one, at_commit, head) else one
        for one in findings
    ]


def _others_commits(git: Git, start: Start) -> list[str]:
    """The latest commits under the disk that this conversation did not make."""
    heads = git.staged_parents()
    if heads in ([], [start.commit]):
        return heads
    wanted = "\n".join([*heads, *(f"^{tip}" for tip in (start.commit, *start.tips) if tip), ""]).encode()

    def new_commits(*options: str) -> dict[str, list[str]]:
        # A first commit only warns, so it is a base and not part of the change.
        listing = git.run(
            "rev-list", "--ignore-missing", "--parents", "--min-parents=1", "--stdin", *options, stdin=wanted
        )
        return {commit: parents for commit, *parents in map(str.split, decode(listing).splitlines())}

    new = new_commits()
    own = new_commits("--not", "--remotes") if new else {}
    if own != new:  # fetched, or made here and pushed
        own |= {commit: new[commit] for commit in _made_here(git) if commit in new}
    below = [*heads, *(parent for parents in own.values() for parent in parents)]
    others = [commit for commit in dict.fromkeys(below) if commit not in own]
    return decode(git.run("merge-base", "--independent", *others)).split() if len(others) > 1 else others


def _made_here(git: Git) -> list[str]:
    log = git.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--") or ""
    entries = (line.partition(" ") for line in log.split("\n"))
    return [commit for commit, _, action in entries if not re.match("|".join(_MOVES), action)]


def _half_written(change: Change) -> set[str]:
    old_paths = {file.path: file.old_path for file in change.files}

    def was_broken(path: str) -> bool:
        return change.base.is_parsed(path) and bool(change.base.facts(path).error_line)

    return {
        path for path in change.new_sources if change.head.facts(path).error_line and not was_broken(old_paths[path])
    }
