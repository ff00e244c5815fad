"""`lock`: a change edits the tests that judge it."""

from collections.abc import Iterator

from theseus_guard.ledger.locks import LOCKS_PATH, parse_locks
from theseus_guard.messages import say
from theseus_guard.model import Finding, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import finding_id


def locks_in(snapshot: Snapshot) -> dict[str, str]:
    return dict(snapshot.remember("locks", LOCKS_PATH, parse_locks)) if LOCKS_PATH in snapshot.files else {}


def _finding(path: str, happened: str, content: str) -> Finding:
    """Its id names the new content, so that accepting one edit does not cover the next."""
    return Finding(finding_id("lock", path, content), "lock", path, 1, say(f"this locked file was {happened}"))


def check(change: Change) -> Iterator[Finding]:
    now = locks_in(change.head)
    try:
        before = locks_in(change.base)
    except TheseusError:
        return  # this is the change that mends the file
    for path, locked in before.items():
        if path not in change.paths and now.get(path) == locked:
            continue
        content = change.head.sha256(path) if path in change.head.files else ""
        if path in change.paths and content != locked:
            yield _finding(path, "edited" if content else "deleted", content)
        elif path not in now and content:
            yield _finding(path, "unlocked", "unlocked")
        elif path in now and now[path] not in (locked, content):
            yield _finding(path, "relocked to other content", now[path])


def check_all(snapshot: Snapshot) -> Iterator[Finding]:
    for path, locked in locks_in(snapshot).items():
        content = snapshot.sha256(path) if path in snapshot.files else ""
        if content != locked:
            yield _finding(path, "edited" if content else "deleted", content)
