"""`lock`: a change edits the tests that judge it."""

from collections.abc import Collection, Iterator
from functools import cache, partial
from posixpath import dirname

from theseus_guard.ledger.locks import LOCKS_PATH, parse_locks
from theseus_guard.messages import say
from theseus_guard.model import Finding, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import finding_id

Locks = dict[str, str]  # the SHA-256 of each locked path


def locks_in(snapshot: Snapshot) -> Locks:
    return dict(snapshot.remember("locks", LOCKS_PATH, parse_locks)) if LOCKS_PATH in snapshot.files else {}


def _finding(path: str, happened: str, content: str) -> Finding:
    """Its id names the new content, so that accepting one edit does not cover the next."""
    return Finding(finding_id("lock", path, content), "lock", path, 1, say(f"this locked file was {happened}"))


def check(change: Change) -> Iterator[Finding]:
    before, judging = _readable_locks(change.base), _readable_locks(change.target)
    # A branch does not answer for a broken list that it inherited, once its target has mended that.
    now = before if judging and LOCKS_PATH not in change.paths else locks_in(change.head)
    if judging:
        yield from _broken_locks(change, judging | _under_old_names(change, judging), before, now)
        yield from _new_beside_locked(change, judging)


def _readable_locks(snapshot: Snapshot) -> Locks:
    """A broken list locks nothing, so that a change can mend it."""
    try:
        return locks_in(snapshot)
    except TheseusError:
        return {}


def _under_old_names(change: Change, locks: Locks) -> Locks:
    """The target may have renamed a file since the fork. A merge then carries an edit of it to the new name."""
    base, target = change.base, change.target
    gone = {path for path in change.paths if path in base.files and path not in target.files}
    if not gone or base.commit is None:
        return {}
    renames = [file for file in target.store.git.diff(base.commit, target.commit) if file.old_path in gone]
    return {one.old_path: locks[one.path] for one in renames if one.path in locks and one.path not in change.head.files}


def _broken_locks(change: Change, judging: Locks, before: Locks, now: Locks) -> Iterator[Finding]:
    """The locks of the target are `judging`. Those `before` and `now` show what the change did to the list."""
    for path, locked in judging.items():
        is_relocked = now.get(path) != before.get(path)
        if path not in change.paths and not is_relocked:
            continue
        content = change.head.sha256(path) if path in change.head.files else ""
        if path in change.paths and content != locked:
            yield _finding(path, "edited" if content else "deleted", content)
        elif is_relocked and path not in now and content:
            yield _finding(path, "unlocked", "unlocked")
        elif is_relocked and path in now and now[path] not in (locked, content):
            yield _finding(path, "relocked to other content", now[path])


def _new_beside_locked(change: Change, locked: Collection[str]) -> Iterator[Finding]:
    """A new file such as `conftest.py` can switch the locked tests off without touching them."""
    arrivals = [file.path for file in change.files if file.path and file.path not in change.base.files]
    is_all_locked = cache(partial(_is_all_locked, files=change.target.files, locked=locked))
    for path in arrivals:
        if path not in locked and is_all_locked(dirname(path)):
            message = say("this file is new in a folder whose files were all locked, and may change how they run")
            yield Finding(finding_id("lock", path, "new"), "lock", path, 1, message, level="warn")


def _is_all_locked(folder: str, files: Collection[str], locked: Collection[str]) -> bool:
    """Goes by the files directly in the folder, or else by all below it. A new folder goes by its parent."""
    while folder:
        below = [path for path in files if path.startswith(f"{folder}/")]
        if below:
            direct = [path for path in below if dirname(path) == folder]
            return all(path in locked for path in direct or below)
        folder = dirname(folder)
    return False


def check_all(snapshot: Snapshot) -> Iterator[Finding]:
    for path, locked in locks_in(snapshot).items():
        content = snapshot.sha256(path) if path in snapshot.files else ""
        if content != locked:
            yield _finding(path, "edited" if content else "deleted", content)
