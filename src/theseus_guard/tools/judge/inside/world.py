"""Makes the clock and chance the same for old and new code."""

from __future__ import annotations

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import time_machine

from .imports import is_within

NOW = 1_710_505_845  # 15 March 2024, 12:30:45 UTC; given as a date, it would also set the time zone


class World:
    """Lasts as long as the process."""

    def __init__(self, tree: str, home: str, on_sleep: Callable[[float], None]) -> None:
        self._tree = tree
        self._on_sleep = on_sleep
        self._entropy = random.Random(0)
        self._clock = time_machine.travel(NOW, tick=False).start()
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), home))
        tempfile.tempdir = home
        self._seed_the_system_source()
        # The real one starts a program to find the address of the network card.
        patch("uuid.getnode", lambda: 1).start()
        # Libraries keep the real ones, or their own time limits would never run out.
        self._replace_for_project("sleep", self._sleep)
        for name in ("monotonic", "perf_counter"):
            self._replace_for_project(name, time.time)
            self._replace_for_project(f"{name}_ns", time.time_ns)

    def reset(self, seed: str) -> None:
        """Before each input, so that one difference does not spread to the inputs after it."""
        os.chdir(self._tree)
        self._clock.move_to(NOW)
        self._entropy.seed(f"entropy {seed}")
        random.seed(f"random {seed}")
        vars(tempfile)["_name_sequence"] = None
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(random.Random(seed).getrandbits(32))

    def _seed_the_system_source(self) -> None:
        """`uuid`, `secrets`, `tempfile` and an unseeded `Random()` all draw on it."""
        entropy, real_seed = self._entropy, random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, entropy.getrandbits(64) if a is None else a, version)

        patch("os.urandom", entropy.randbytes).start()
        patch("random._urandom", entropy.randbytes).start()
        patch("random.Random.seed", seed).start()
        patch("random.seed", vars(random)["_inst"].seed).start()

    def _replace_for_project(self, name: str, fake: Callable[..., Any]) -> None:
        real = getattr(time, name)

        def either(*args: Any) -> Any:
            return (fake if is_within(sys._getframe(1).f_code.co_filename, self._tree) else real)(*args)

        # A static method, as libraries keep these functions in class attributes.
        setattr(time, name, staticmethod(either))

    def _sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self._on_sleep(seconds)
        self._clock.shift(float(seconds))
