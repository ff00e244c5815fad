"""Names the source that no check looked into, since a green tick would otherwise seem to cover it."""

import posixpath
from collections import Counter
from collections.abc import Iterable

from theseus_guard.repo.snapshot import Snapshot


def unread_files(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    """Those of `paths` that are source in a language that is not read."""
    return sorted(path for path in paths if not snapshot.is_readable(path) and snapshot.in_scope(path))


def unread_line(files: Iterable[str]) -> str:
    """One line on what `unread_files` gave; empty for none. It holds no text of the repository but known suffixes."""
    suffixes = Counter(posixpath.splitext("_" + posixpath.basename(path))[1] or "script" for path in files)
    if not suffixes:
        return ""
    counts = ", ".join(
        f"{count} {suffix}" for suffix, count in sorted(suffixes.items(), key=lambda row: (-row[1], row))
    )
    if suffixes.total() == 1:
        return f"Not read: 1 {min(suffixes)} file, as its language is not supported."
    which = "language is" if len(suffixes) == 1 else "languages are"
    return f"Not read: {counts} files, as their {which} not supported."
