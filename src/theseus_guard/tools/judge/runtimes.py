"""What differs between a replay in Python and one in Node.js: how a worker starts, and how lines are counted."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from theseus_guard.model import TheseusError
from theseus_guard.source.languages.javascript.running.additions import exposing, noting_calls, with_marks
from theseus_guard.source.languages.javascript.running.script import SUFFIXES, TYPESCRIPT_SUFFIXES, read_script
from theseus_guard.tools.judge.node_modules import Loader, find_loader, package_folders
from theseus_guard.tools.judge.scratch import INSIDE, Scratch

_OLDEST_NODE = 20

Lines = dict[str, tuple[list[int], list[int]]]  # by file: the lines with statements, and those that never ran


class Start(NamedTuple):
    command: list[str]  # the path of the job's file follows it
    folder: Path
    variables: dict[str, str]


class Runtime(Protocol):
    suffixes: tuple[str, ...]

    def start(self, commit: str) -> Start: ...

    def plan(self, answer: Mapping[str, Any]) -> None:
        """Takes what it needs from the lists of the scenario file, while the old code is exported."""

    def capture(self, functions: Sequence[str]) -> list[str]:
        """Readies the export for the user's tests, and gives the names under which their calls will be noted."""

    def prepare(self, measure: Sequence[str]) -> dict[str, object]:
        """Readies the export for one side, and gives what its job needs besides."""

    def lines(self, answer: Mapping[str, Any]) -> Lines: ...


def _program(typed: str, flag: str) -> str:
    found = shutil.which(typed)
    if found is None:
        raise TheseusError(f"{flag} {typed}: there is no such program")
    return os.path.abspath(found)


class Python:
    suffixes: tuple[str, ...] = (".py",)

    def __init__(self, scratch: Scratch, program: str) -> None:
        self._scratch = scratch
        self._program = _program(program, "--python")

    def start(self, commit: str) -> Start:
        variables = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        return Start([self._program, "-m", f"{INSIDE}.worker"], self._scratch.notes_folder, variables)

    def plan(self, answer: Mapping[str, Any]) -> None:
        """Python reaches private names by itself, so it needs nothing."""

    def capture(self, functions: Sequence[str]) -> list[str]:
        return [name.replace(":", ".") for name in functions]

    def prepare(self, measure: Sequence[str]) -> dict[str, object]:
        return {"task": "measure" if measure else "replay", "measure": measure}

    def lines(self, answer: Mapping[str, Any]) -> Lines:
        return dict(answer.get("lines", {}))


class Node:
    suffixes: tuple[str, ...] = SUFFIXES

    def __init__(self, scratch: Scratch, program: str, loader: str, scenario_path: str) -> None:
        self._scratch = scratch
        self._program = _program(program, "--node")
        self._named_loader = loader
        self._scenario_path = scenario_path
        self._exposed: dict[str, list[str]] = defaultdict(list)
        self._marks: dict[str, dict[str, int]] = {}
        version = subprocess.run([self._program, "--version"], capture_output=True, text=True).stdout.strip()
        major = re.match(r"v(\d+)\.", version)
        if major is None or int(major[1]) < _OLDEST_NODE:
            raise TheseusError(f"replay needs Node.js {_OLDEST_NODE} or later, and {program} is {version or 'none'}")

    def start(self, commit: str) -> Start:
        scratch = self._scratch
        loader = self._loader(list(scratch.git.files(commit)))
        variables = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch.home))
        # The cache of a loader would count as files written, and checking types is the compiler's job.
        variables |= {"TSX_DISABLE_CACHE": "1", "JITI_FS_CACHE": "false", "TS_NODE_TRANSPILE_ONLY": "true"}
        command = [self._program, "--no-warnings", *loader.options, str(scratch.inside_node / "worker.cjs")]
        return Start(command, scratch.tree / loader.folder, variables)

    def _loader(self, files: list[str]) -> Loader:
        found = find_loader(Path(self._scratch.git.root), package_folders(files), self._scenario_path)
        if os.path.isfile(self._named_loader):
            return found._replace(options=["--import", Path(self._named_loader).resolve().as_uri()])
        if self._named_loader:
            return found._replace(options=["--import", self._named_loader])
        written = [path for path in [self._scenario_path, *files] if not path.endswith(".d.ts")]
        is_needed = any(path.endswith((*TYPESCRIPT_SUFFIXES, ".jsx")) for path in written)
        return found if is_needed else found._replace(options=[])

    def plan(self, answer: Mapping[str, Any]) -> None:
        expose = answer["expose"]
        if not isinstance(expose, dict) or not all(isinstance(names, list) for names in expose.values()):
            raise TheseusError('EXPOSE must give a list of names for each file, as in { "src/a.ts": ["helper"] }')
        for path, names in expose.items():
            self._expose(path, list(map(str, names)))

    def capture(self, functions: Sequence[str]) -> list[str]:
        wanted: dict[str, list[str]] = defaultdict(list)
        for typed in functions:
            path, names = split_names(typed)
            if not names:
                raise TheseusError(f"cannot capture {typed}; name a function as in src/a.ts:helper")
            wanted[path] += names
        for path, names in wanted.items():
            self._expose(path, names)
            script = read_script(path, (self._scratch.tree / path).read_bytes())
            self._scratch.write(path, noting_calls(script, names))
        return [f"{path}:{name}" for path, names in wanted.items() for name in names]

    def _expose(self, path: str, names: list[str]) -> None:
        if not (self._scratch.tree / path).is_file():
            raise TheseusError(f"the old code has no file {path}; give its path from the root of the repository")
        self._exposed[path] += names

    def prepare(self, measure: Sequence[str]) -> dict[str, object]:
        scratch = self._scratch
        self._marks = {}
        for path in measure:
            marked = with_marks(read_script(path, (scratch.tree / path).read_bytes()))
            self._marks[path] = marked.lines
            scratch.write(path, marked.source)
        # The new code may have deleted a file. Its names are then missing, which is a difference like any other.
        exposed = {path: names for path, names in self._exposed.items() if (scratch.tree / path).is_file()}
        for path, names in exposed.items():
            scratch.write(path, (scratch.tree / path).read_bytes() + exposing(path, names))
        return {"task": "replay", "exposed": list(exposed)}

    def lines(self, answer: Mapping[str, Any]) -> Lines:
        ran = set(answer["ran"])
        return {
            path: (sorted(set(marks.values())), sorted({line for mark, line in marks.items() if mark not in ran}))
            for path, marks in self._marks.items()
        }


def split_names(typed: str) -> tuple[str, list[str]]:
    """Takes `PATH` or `PATH:NAME,…` apart."""
    path, _, names = typed.rpartition(":")
    if not path.endswith((*Python.suffixes, *Node.suffixes)):
        return typed, []
    return path, [name.strip() for name in names.split(",") if name.strip()]
