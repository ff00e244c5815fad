"""Refuses what could harm the machine: changes to files outside the run's own folders, programs and signals.

It sees what goes through Python's standard library. It cannot see what a C library does by itself.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from .imports import is_within


class _Change(NamedTuple):
    """Where the arguments of an audit event name a path that it changes."""

    verb: str
    path: int
    folder: int | None = None  # the descriptor of the folder that a relative path starts from
    follows_link: bool = True


_CHANGES = {
    "os.chflags": [_Change("change", 0)],
    "os.chmod": [_Change("change", 0, 2)],
    "os.chown": [_Change("change", 0, 3)],
    "os.utime": [_Change("change", 0, 3)],
    "os.setxattr": [_Change("change", 0)],
    "os.removexattr": [_Change("change", 0)],
    "os.truncate": [_Change("write", 0)],
    "os.mkdir": [_Change("write", 0, 2, follows_link=False)],
    "os.symlink": [_Change("write", 1, 2, follows_link=False)],
    # A hard link would let a later write reach the file that it shares.
    "os.link": [_Change("link", 0, 2), _Change("write", 1, 3, follows_link=False)],
    "os.rename": [_Change("move", 0, 2, follows_link=False), _Change("write", 1, 3, follows_link=False)],
    "os.remove": [_Change("delete", 0, 1, follows_link=False)],
    "os.rmdir": [_Change("delete", 0, 1, follows_link=False)],
    "shutil.rmtree": [_Change("delete", 0, 1, follows_link=False)],
}
# audit event -> which of its arguments is the program
_PROGRAMS = {"os.exec": 0, "os.posix_spawn": 0, "os.spawn": 1, "os.startfile": 0}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_STREAMS = (os.devnull, "/dev/stdout", "/dev/stderr")
_SHELL = "cmd" if sys.platform == "win32" else "sh"

refused: list[str] = []


def _refuse(action: str) -> None:
    refused.append(action)
    raise PermissionError(f"theseus replay refuses to {action}")


class Guard:
    def __init__(self, writable: Sequence[str], programs: Sequence[str]) -> None:
        self._writable = writable
        self._programs = programs

    def install(self) -> None:
        """The guard lasts as long as the process."""
        sys.addaudithook(self._audit)
        # These raise no audit event, or one that leaves out their folder descriptor.
        _check_before(os, "open", self._check_open)
        for name in ("mkfifo", "mknod"):
            _check_before(os, name, lambda path, *_, dir_fd=None, **__: self._check_path("write", path, dir_fd))
        if sys.platform != "win32":
            import _posixsubprocess

            _check_before(_posixsubprocess, "fork_exec", lambda _, paths, *__: self._check_program(paths[0]))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._check_open(arguments[0], arguments[2])
        elif event in _CHANGES:
            self._check_changes(_CHANGES[event], arguments)
        elif event == "sqlite3.connect":
            self._check_database(os.fsdecode(arguments[0]))
        elif event in ("os.kill", "os.killpg"):
            self._check_signal(*arguments)
        elif program := _program_started(event, arguments):
            self._check_program(program)

    def _check_open(self, path: Any, flags: int, mode: int = 0, *, dir_fd: int | None = None) -> None:
        if flags & _WRITING and not isinstance(path, int) and os.fsdecode(path) not in _STREAMS:
            self._check_path("write", path, dir_fd)

    def _check_changes(self, changes: Sequence[_Change], arguments: tuple[Any, ...]) -> None:
        for change in changes:
            # Python 3.10 gives `rmtree` no folder descriptor.
            folder = arguments[change.folder] if change.folder and change.folder < len(arguments) else None
            self._check_path(change.verb, arguments[change.path], folder, change.follows_link)

    def _check_database(self, name: str) -> None:
        if name.startswith("file:"):
            address = urlsplit(name)
            is_read_only = not {"mode=ro", "mode=memory"}.isdisjoint(address.query.split("&"))
            name = "" if is_read_only else unquote(address.path)
        if name not in ("", ":memory:"):
            self._check_path("write", name, None)

    def _check_path(self, verb: str, path: Any, folder: int | None, follows_link: bool = True) -> None:
        path = _path_of(path) if isinstance(path, int) else os.fsdecode(path)
        if folder is not None and folder >= 0:
            path = os.path.join(_path_of(folder), path)
        parent, name = os.path.split(path)
        if follows_link or name in ("", os.curdir, os.pardir):
            real = os.path.realpath(path)
        else:
            real = os.path.join(os.path.realpath(parent), name)
        if not any(is_within(real, allowed) for allowed in self._writable):
            _refuse(f"{verb} {real}")

    def _check_program(self, program: Any) -> None:
        name = os.path.basename(os.fsdecode(program)).removesuffix(".exe")
        if name not in self._programs:
            _refuse(f"run {name}")

    def _check_signal(self, process: int, signal: int) -> None:
        """Signal 0 only asks whether a process lives. Code that may start programs must be able to end them."""
        if signal and process != os.getpid() and not (self._programs and _is_of_this_run(process)):
            _refuse("signal another process")


def _program_started(event: str, arguments: tuple[Any, ...]) -> Any:
    if event == "subprocess.Popen":
        # Windows gives one command line, and no program.
        return arguments[0] or arguments[1].split()[0].strip('"')
    if event in _PROGRAMS:
        return arguments[_PROGRAMS[event]]
    return {"os.system": _SHELL, "os.fork": "fork", "os.forkpty": "fork"}.get(event)


def _is_of_this_run(process: int) -> bool:
    """Each run has a session of its own."""
    return process > 0 and hasattr(os, "getsid") and os.getsid(process) == os.getsid(0)


def _path_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.path.realpath(f"/dev/fd/{descriptor}")


def _check_before(module: Any, name: str, check: Callable[..., None]) -> None:
    real = getattr(module, name, None)
    if real is None:
        return

    def checked(*args: Any, **kwargs: Any) -> Any:
        check(*args, **kwargs)
        return real(*args, **kwargs)

    # A static method, as libraries keep these functions in class attributes.
    setattr(module, name, staticmethod(checked))
    # `shutil` looks here to see whether it may use folder descriptors.
    if real in os.supports_dir_fd:
        os.supports_dir_fd.add(getattr(module, name))
