"""Notes which tests read a file as text. It cannot see reads by programs other than Python."""

from __future__ import annotations

import linecache
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

from .imports import is_within
from .notes import Notes

# They read source to run it, to measure it or to show where something went wrong.
_MACHINERY = frozenset(
    "_pytest pluggy coverage hypothesis doctest unittest runpy zipimport "
    "traceback warnings _py_warnings logging".split()
)
_LOADING_FUNCTIONS = ("get_code", "exec_module", "getframeinfo")


class _Fixture:
    """Stands in for `execute` of a pytest fixture that read a file: later tests get its cached text without a read."""

    def __init__(self, definition: Any, on_reuse: Callable[[str], None]) -> None:
        self.paths: set[str] = set()
        self._definition = definition
        self._execute = definition.execute
        self._on_reuse = on_reuse

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        cached, earlier, self.paths = self._definition.cached_result, self.paths, set()
        value = self._execute(*args, **kwargs)
        # A fixture that ran anew may have read something else.
        if self._definition.cached_result is cached:
            for path in earlier:
                self._on_reuse(path)
        return value


class ReadTrace:
    def __init__(self, tree: str, paths: Sequence[str], notes: Notes) -> None:
        self._tree = tree
        self._paths = {os.path.realpath(os.path.join(tree, path)): path for path in paths}
        self._names = tuple(map(os.path.basename, self._paths))
        self._notes = notes

    def install(self) -> None:
        sys.addaudithook(self._audit)
        cached_lines = linecache.getlines

        # `inspect.getsource` opens a file only for the first test that asks.
        def getlines(filename: str, module_globals: dict[str, Any] | None = None) -> list[str]:
            self._seen(str(filename))
            return cached_lines(filename, module_globals)

        linecache.getlines = getlines

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            self._seen(os.fsdecode(arguments[0]))

    def _seen(self, file: str) -> None:
        path = self._paths.get(os.path.realpath(file)) if file.endswith(self._names) else None
        if path is None:
            return
        callers = self._callers()
        if callers is None:
            self._notes.add("opened", {"path": path, "stack": []})
        else:
            self._note(path, callers)

    def _note(self, path: str, callers: Sequence[str] = ()) -> None:
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        running = os.path.join(self._tree, test.partition("::")[0]) if test else ""
        self._notes.add("opened", {"path": path, "stack": [*callers, running], "running": running, "test": test})
        for definition in _running_fixtures():
            if not isinstance(definition.execute, _Fixture):
                definition.execute = _Fixture(definition, self._note)
            definition.execute.paths.add(path)

    def _callers(self) -> list[str] | None:
        """Gives the project's files on the stack, or None if it is no test that wants the text."""
        frames = [frame for frame in _stack() if frame.f_globals is not globals()]
        if not frames:  # the interpreter itself, which runs the file as a script
            return None
        own_files: list[str] = []
        for frame in frames:
            file = frame.f_code.co_filename
            if not file.startswith("<") and is_within(os.path.realpath(file), self._tree):
                own_files.append(os.path.realpath(file))
            elif not own_files and _is_machinery(frame):
                return None
        return None if own_files and own_files[0] in self._paths else own_files


def _running_fixtures() -> Iterator[Any]:
    """From the stack, as a plugin would have to be named in the user's command or environment."""
    for frame in _stack():
        if frame.f_code.co_name == "execute" and frame.f_globals.get("__name__") == "_pytest.fixtures":
            definition = frame.f_locals.get("self")
            if hasattr(definition, "cached_result"):
                yield definition


def _stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame
        frame = frame.f_back


def _is_machinery(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in _MACHINERY or frame.f_code.co_name in _LOADING_FUNCTIONS
