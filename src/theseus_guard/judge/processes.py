"""Runs one command with a time limit, and leaves no process of it behind."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import psutil

_KEPT_BYTES = 1024 * 1024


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


def run(command: str | Sequence[str], folder: Path, environment: Mapping[str, str], seconds: int) -> Finished:
    """A string goes to the shell."""
    # Files, because a pipe stays open for as long as any grandchild lives.
    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            _end_family(process)
        return Finished(status, _tail(stdout), _tail(stderr), seconds)


def _end_family(process: subprocess.Popen[bytes]) -> None:
    family = []
    if process.poll() is None:
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        # An orphan is nobody's child any more, but it is still in the group.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _KEPT_BYTES))
    return file.read().decode(errors="replace")
