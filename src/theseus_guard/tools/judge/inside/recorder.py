"""Runs one call and writes down all that it did. `records.py` makes the channels from that."""

from __future__ import annotations

import asyncio
import inspect
import logging
import os
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import AsyncIterator, Callable
from typing import Any
from unittest import mock

from . import guard, network
from .addresses import steady
from .describe import Describer, Node, describe, mock_name, text_of
from .files import FileWatch
from .world import World

_RECORD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _Stream:
    """Captures a file descriptor, so that C code and other programs are heard too."""

    def __init__(self, descriptor: int, folder: str) -> None:
        self._file = tempfile.TemporaryFile(buffering=0, dir=folder)  # noqa: SIM115 (it lives as long as the process)
        os.dup2(self._file.fileno(), descriptor)

    def take(self) -> str:
        self._file.seek(0)
        written = self._file.read()
        if written:
            self._file.seek(0)
            self._file.truncate()
        return written.decode(errors="backslashreplace")


class Recorder:
    """Lasts as long as the process."""

    def __init__(self, tree: str, home: str, scenarios: str) -> None:
        self._scenarios = scenarios
        self._logs: list[str] = []
        self._calls: list[str] = []
        self._streams = {"stdout": _Stream(1, home), "stderr": _Stream(2, home)}
        self._files = FileWatch(tree, home)
        self.world = World(tree, home, lambda seconds: self._calls.append(f"time.sleep({float(seconds)})"))
        self._listen_to_logs()
        self._listen_to_fakes()

    def _listen_to_logs(self) -> None:
        """Python would print these with a path and a line number, which any refactor changes."""
        deliver, log = logging.Logger.callHandlers, self._logs.append

        def call_handlers(logger: logging.Logger, record: logging.LogRecord) -> None:
            log(_log_line(record))
            deliver(logger, record)

        mock.patch("logging.Logger.callHandlers", call_handlers).start()
        logging.basicConfig(level=logging.DEBUG, handlers=[logging.NullHandler()])
        logging.getLogger("asyncio").setLevel(logging.WARNING)
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)  # it comes whenever the garbage collector does
        warnings.showwarning = lambda message, category, *_, **__: log(f"{category.__name__}: {message}")
        sys.unraisablehook = lambda failure: log(f"ignored {failure.exc_value!r}")
        threading.excepthook = lambda failure: log(f"a thread raised {failure.exc_value!r}")

    def _listen_to_fakes(self) -> None:
        call = mock.CallableMixin.__call__

        # The arguments are described now: a mock keeps them by reference, and they may change later.
        def recorded(fake: Any, /, *args: Any, **kwargs: Any) -> Any:
            shown = [text_of(describe(value)) for value in args]
            shown += [f"{name}={text_of(describe(kwargs[name]))}" for name in sorted(kwargs)]
            self._calls.append(f"{mock_name(fake)}({', '.join(shown)})")
            return call(fake, *args, **kwargs)

        mock.patch("unittest.mock.CallableMixin.__call__", recorded).start()

    def observe(self, function: Callable[[Any], object], argument: object, undo: bool = True) -> dict[str, Node]:
        record = {"input": describe(argument)}
        self._take_effects()  # making the input is not the work of the code under test
        self._files.begin()
        describer = Describer(drain=True)
        try:
            result = function(argument)
            if inspect.isawaitable(result) or inspect.isasyncgen(result):
                result = asyncio.run(_awaited(result))
            record["value"] = describer(result, "result")
        except BaseException as error:
            record["exception"] = describer(error, "exception")
            record["stack"] = self._stack_of(error)
        record["arguments"] = describer.without_draining()(argument, "input")
        record["aliasing"] = [describe(alias) for alias in describer.aliases]
        record |= self._take_effects()
        record["files"] = {path: describe(state) for path, state in self._files.end(undo).items()}
        return record

    def _stack_of(self, error: BaseException) -> list[str]:
        """Every call is made for the scenario file. But `sys.exit` is behaviour, wherever it comes from."""
        files = {frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)}
        return [] if isinstance(error, SystemExit) else [self._scenarios, *files]

    def _take_effects(self) -> dict[str, Node]:
        for stream in (sys.stdout, sys.stderr):
            if not getattr(stream, "closed", True):
                stream.flush()
        output = {name: steady(stream.take()) for name, stream in self._streams.items()}
        effects = {
            "output": {name: describe(text) for name, text in output.items() if text},
            "logs": [describe(line) for line in self._logs],
            "calls": [describe(call) for call in self._calls],
            "network": list(network.refused),
            "refused": list(guard.refused),
        }
        for heard in (self._logs, self._calls, network.refused, guard.refused):
            heard.clear()
        return effects


class Awaited(tuple[object]):
    """Marks a result that callers must await: to them it is not the same as the bare value."""


async def _awaited(result: Any) -> Awaited:
    return Awaited([[item async for item in result] if isinstance(result, AsyncIterator) else await result])


def _log_line(record: logging.LogRecord) -> str:
    try:
        message = record.getMessage()
    except (TypeError, ValueError, KeyError):
        message = f"{record.msg!r} % {record.args!r}"
    if record.name == "asyncio":  # the other lines name the file and line of a task
        message = message.partition("\n")[0]
    extra = {name: value for name, value in vars(record).items() if name not in _RECORD_FIELDS}
    details = [text_of(describe(part)) for part in (extra, record.exc_info and record.exc_info[1]) if part]
    return " ".join([f"{record.levelname}: {message}", *details])
