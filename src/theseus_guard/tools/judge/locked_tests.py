"""Tells which of the tests in a report are locked, so that an attempt gains nothing by skipping or adding tests.

A report seldom gives the path of a test. Most runners name its module or class, and for the others its name is looked
for in the text of the test files. Cannot see a report that the code of an attempt has forged.
"""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.tools.judge.suite import Case

_TITLE = re.compile(r"""(?P<function>\w+)(?=\()|\(\s*(?P<quote>["'`])(?P<text>.*?)(?P=quote)""")


class Test(NamedTuple):
    file: str  # empty if it is not known
    name: str  # without parameters, which may come from the code; empty for a file that could not be loaded

    def __str__(self) -> str:
        return f"{self.file}::{self.name}" if self.name else self.file


class Finder:
    """Finds the file of each case in the report on one commit."""

    def __init__(self, tree: Snapshot, locks: Collection[str]) -> None:
        scope = tree.store.scope(tree.settings._replace(include_tests=False))
        paths = [path for path in tree.files if path in locks or scope.is_test(path)]
        self._tree = tree
        self._paths = sorted((path for path in paths if tree.is_readable(path)), key=lambda path: path not in locks)
        self._by_ending: dict[tuple[str, ...], str] = {}
        # A runner names a file from its own root, which may be a folder of the repository. The shortest path wins.
        for path in sorted(self._paths, key=len, reverse=True):
            steps = PurePosixPath(path).with_suffix("").parts
            for start in range(len(steps)):
                self._by_ending[_parts("/".join(steps[start:]))] = path
        self._titles: dict[str, set[str]] = {}

    def test_of(self, case: Case) -> Test:
        for label in case.labels:
            if file := self._file_named(label):
                return Test(file, "" if case.name == label else _plain_name(case, file))
        if file := self._file_named(case.name, whole=True):
            return Test(file, "")
        # Go names a subtest after its function and a slash.
        name = case.name.partition("/")[0] if case.name.startswith("Test") else case.name
        return Test(self._file_declaring(name), name)

    def _file_named(self, label: str, whole: bool = False) -> str:
        """The label may go on with a suffix, or with the name of a class."""
        parts = _parts(label)
        shortest = max(1, len(parts) - 1) if whole else 1
        for length in range(len(parts), shortest - 1, -1):
            if parts[:length] in self._by_ending:
                return self._by_ending[parts[:length]]
        return ""

    def _file_declaring(self, name: str) -> str:
        """Locked files are tried first."""
        for path in self._paths:
            if path not in self._titles:
                found = _TITLE.finditer(self._tree.text(path))
                self._titles[path] = {title["function"] or title["text"] for title in found}
            if _is_made_of(name.strip(), self._titles[path]):
                return path
        return ""


def _is_made_of(name: str, titles: set[str]) -> bool:
    """Jest joins the titles of a test and of its groups with spaces."""
    if name in titles:
        return True
    spaces = (found.start() for found in re.finditer(" ", name))
    return any(name[:space] in titles and _is_made_of(name[space + 1 :], titles) for space in spaces)


def _parts(label: str) -> tuple[str, ...]:
    return tuple(re.split(r"[./\\]", label))


def _plain_name(case: Case, file: str) -> str:
    owner = case.owner.rpartition(PurePosixPath(file).stem)[2].removeprefix(PurePosixPath(file).suffix).strip(".")
    return "::".join(filter(None, [owner, case.name.partition("[")[0]]))


def not_run(required: Iterable[Test], ran: Collection[Test]) -> list[Test]:
    """Where a file could not be loaded its tests are not known, and so any one of them will do."""
    files = {test.file for test in ran}
    missing = {test for test in required if test not in ran and (test.name or test.file not in files)}
    named = {test.file for test in missing if test.name}
    return sorted(test for test in missing if test.name or test.file not in named)
