"""Finds the files that an input wrote or removed, and undoes that for the next input."""

from __future__ import annotations

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .imports import is_within

# audit event -> which of its arguments are paths that it changes
_CHANGES = {
    "open": (0,),
    "os.chmod": (0,),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rmdir": (0,),
    "os.rename": (0, 1),
    "os.link": (1,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
_STARTS_PROGRAM = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork")
_ABSENT = "<absent>"


class File(NamedTuple):
    content: bytes | None  # None if its mode forbids reading
    mode: str


class Folder(NamedTuple):
    mode: str


State = File | Folder | str


class FileWatch:
    def __init__(self, tree: str, home: str) -> None:
        self._folders = (tree, home)
        self._before: dict[str, State] = {}
        self._stamps: dict[str, tuple[int, ...]] | None = None
        self._watching = False
        sys.addaudithook(self._audit)

    def begin(self) -> None:
        self._before, self._stamps, self._watching = {}, None, True

    def end(self, undo: bool) -> dict[str, State]:
        """What is at each changed path now. A file that came and went is no change."""
        self._watching = False
        changed = set(self._before)
        if self._stamps is not None:
            now = self._scan()
            changed |= {path for path, _ in now.items() ^ self._stamps.items()}
            self._before.update(dict.fromkeys(now.keys() - self._stamps.keys() - self._before.keys(), _ABSENT))
        after = {path: _state(path) for path in sorted(changed)}
        if undo:
            self._undo()
        return {path: state for path, state in after.items() if self._matters(path, state)}

    def _matters(self, path: str, state: State) -> bool:
        # Outside the scratch folder nothing is undone, so the new code finds there what the old code wrote.
        return state != self._before.get(path) or (isinstance(state, File) and not self._is_ours(path))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._watching:
            return
        if event in _STARTS_PROGRAM and self._stamps is None:
            self._stamps = self._scan()  # what another program does raises no event here
        if event in _CHANGES and _changes_by_path(event, arguments):
            paths = [os.path.abspath(os.fsdecode(arguments[index])) for index in _CHANGES[event]]
            if event in ("os.rename", "shutil.rmtree"):
                inside = [str(child.relative_to(paths[0])) for child in Path(paths[0]).rglob("*")]
                paths += [os.path.join(path, child) for path in paths for child in inside]
            self._before.update({path: _state(path) for path in paths if path not in self._before})

    def _scan(self) -> dict[str, tuple[int, ...]]:
        found = {path: path.lstat() for root in self._folders for path in Path(root).rglob("*")}
        return {
            str(path): (s.st_mode,) if path.is_dir() else (s.st_mode, s.st_mtime_ns, s.st_size)
            for path, s in found.items()
        }

    def _undo(self) -> None:
        for path, state in sorted(self._before.items()):
            if self._is_ours(os.path.realpath(path)) and _state(path) != state:
                with suppress(OSError):
                    _restore(Path(path), state)

    def _is_ours(self, path: str) -> bool:
        return any(is_within(path, root) for root in self._folders)


def _changes_by_path(event: str, arguments: tuple[Any, ...]) -> bool:
    if isinstance(arguments[0], int):
        return False
    if event == "open":
        return bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
    # With a folder descriptor, as `rmtree` uses, the name is not relative to the current folder.
    return event not in ("os.remove", "os.rmdir", "os.chmod") or arguments[-1] in (-1, None)


def _state(path: str) -> State:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return _ABSENT
    permissions = f"{stat.S_IMODE(mode):03o}"
    if not stat.S_ISREG(mode):
        return Folder(permissions) if stat.S_ISDIR(mode) else _ABSENT
    try:
        return File(Path(path).read_bytes(), permissions)
    except OSError:
        return File(None, permissions)


def _restore(path: Path, state: State) -> None:
    if path.exists() and not path.is_symlink():
        path.chmod(stat.S_IRWXU)  # the input may have made it read-only
    if not (isinstance(state, Folder) and path.is_dir()):
        _replace(path, state)
    if not isinstance(state, str):
        path.chmod(int(state.mode, 8))


def _replace(path: Path, state: State) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    if not isinstance(state, File):
        path.unlink(missing_ok=True)
    elif state.content is not None:
        path.write_bytes(state.content)
    if isinstance(state, Folder):
        path.mkdir()
