"""Runs one command with a time limit, and leaves no process of it behind."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import psutil

_KEPT_BYTES = 1024 * 1024
_TICK_SECONDS = 0.5
_ROUNDS = 5
_MARK = "THESEUS_STARTED_BY"
_SET_CHILD_SUBREAPER = 36


class Finished(NamedTuple):
    status: int | None  # None when the time ran out
    stdout: str
    stderr: str
    seconds_allowed: int

    def ending(self) -> str:
        """How the command ended, with its last words."""
        if self.status is None:
            return f"timed out after {self.seconds_allowed} s"
        how = f"was killed by signal {-self.status}" if self.status < 0 else f"exited with {self.status}"
        lines = [line.strip(" =!") for line in (self.stderr.strip() or self.stdout).splitlines()]
        last_words = " | ".join([line for line in lines if line][-3:])[-400:]
        return f"{how}: {last_words}" if last_words else how


def run(
    command: str | Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    seconds: int,
    tick: Callable[[], bool | None] = lambda: None,
) -> Finished:
    """A string goes to the shell. `tick` is called while it runs, and ends it early by answering True."""
    # Files, because a pipe stays open for as long as any grandchild lives.
    with TemporaryFile() as stdout, TemporaryFile() as stderr, _adopting_orphans():
        others = psutil.Process().children()
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env={**environment, _MARK: _own_mark()},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            status = _wait(process, seconds, tick)
        finally:
            _end_family(process, others)
        return Finished(status, _tail(stdout), _tail(stderr), seconds)


def _wait(process: subprocess.Popen[bytes], seconds: int, tick: Callable[[], bool | None]) -> int | None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0 and not tick():
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(left, _TICK_SECONDS))
    return process.poll()


def _own_mark() -> str:
    """The same for every command that we run, so that a replay sees no difference in it."""
    return f"{os.getpid()}-{psutil.Process().create_time()}"


@contextmanager
def _adopting_orphans() -> Iterator[None]:
    """On Linux a process that detaches itself then becomes our child, and can be found."""
    if sys.platform != "linux":
        yield
        return
    prctl = ctypes.CDLL(None).prctl
    prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        prctl(_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def _family(others: Collection[psutil.Process]) -> list[psutil.Process]:
    """Our children but for `others`, with all of theirs. Where orphans are not adopted, their environment tells."""
    family = [child for child in psutil.Process().children() if child not in others]
    if sys.platform != "linux":
        everyone = psutil.process_iter(["environ"])
        family += [one for one in everyone if (one.info["environ"] or {}).get(_MARK) == _own_mark()]
    for member in list(family):
        with suppress(psutil.Error):
            family += member.children(recursive=True)
    return family


def _end_family(process: subprocess.Popen[bytes], others: Collection[psutil.Process]) -> None:
    family = _family(others)
    process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    # One that is starting another just now leaves an orphan for the next round.
    for _ in range(_ROUNDS):
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        psutil.wait_procs(family, timeout=1)
        if not (family := _family(others)):
            break


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _KEPT_BYTES))
    return file.read().decode(errors="replace")
