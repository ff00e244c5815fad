"""Notes which tests read a file as text. It cannot see reads by programs other than Python."""

from __future__ import annotations

import linecache
import os
import sys
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

from .imports import is_within
from .notes import Notes

# They read source to run it, to measure it or to show where something went wrong.
_MACHINERY = frozenset(
    "_pytest pluggy coverage hypothesis doctest unittest runpy traceback warnings _py_warnings logging".split()  # noqa: SIM905
)
_LOADING_FUNCTIONS = ("get_code", "exec_module", "getframeinfo")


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
        self._notes.add("opened", path)
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        reader = self._reader(test.partition("::")[0])
        if reader:
            self._notes.add("read", {"path": path, "reader": reader, "test": test})

    def _reader(self, running_file: str) -> str:
        """The test file that wants the text; a helper or fixture reads on behalf of one."""
        own_files: list[str] = []
        for frame in _stack():
            file = frame.f_code.co_filename
            if not file.startswith("<") and is_within(os.path.realpath(file), self._tree):
                own_files.append(os.path.relpath(os.path.realpath(file), self._tree).replace(os.sep, "/"))
            elif not own_files and _is_machinery(frame):
                return ""
        if own_files and own_files[0] in self._paths.values():
            return ""
        candidates = [*filter(_is_test_file, own_files), running_file, *own_files]
        return next(filter(None, candidates), "")


def _stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame
        frame = frame.f_back


def _is_machinery(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in _MACHINERY or frame.f_code.co_name in _LOADING_FUNCTIONS


def _is_test_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith("test_") or name.endswith("_test.py") or name == "tests.py"
