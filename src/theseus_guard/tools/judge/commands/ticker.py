"""Says what a command that runs the user's code is doing, on standard error."""

import shutil
import sys
import time
from typing import Self

from theseus_guard.output.plain import inert

_LOG_SECONDS = 15


class Ticker:
    """A terminal gets one line, which clears itself. A log gets a line now and then, and none from a quick run."""

    def __init__(self) -> None:
        self._started = self._logged = time.monotonic()
        self._shown = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)

    def tell(self, doing: str) -> None:
        now = time.monotonic()
        line = inert(f"theseus: {doing} ({now - self._started:.0f} s)")
        if sys.stderr.isatty():
            line = line[: shutil.get_terminal_size().columns - 1].ljust(len(self._shown))
            if line != self._shown:
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self._shown = line
        elif now - self._logged >= _LOG_SECONDS:
            print(line, file=sys.stderr, flush=True)
            self._logged = now
