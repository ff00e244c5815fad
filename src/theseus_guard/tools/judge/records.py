"""Makes sense of what the user's processes wrote down, in one way for Python and Node.js.

They record only what cannot be seen from outside, and name each file as they know it: by its whole path, or its URL.
"""

import json
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from theseus_guard.tools.judge.inside.describe import Node

Observation = dict[str, Node]  # an input, and each channel on which something happened

# They read source to run it, to measure it or to show where something went wrong.
_NODE_MACHINERY = re.compile(
    r"^node:(assert|internal/(modules|source_map|assert|errors))|node_modules[\\/]"
    r"(@?jest|babel-jest|ts-jest|@?vite|tsx|ts-node|jiti|@swc|@babel|pirates|(@cspotcode.)?source-map-support|nyc|c8)"
)
_TEST_FILE = re.compile(r"[._-](test|spec)\.\w+$|(^|/)(test[-_][^/]*|tests?\.\w+)$")


class Read(NamedTuple):
    """A test read a file as text."""

    path: str
    reader: str
    test: str  # as its runner names it; empty if it is not known


def own_paths(scripts: Iterable[str], tree: Path) -> list[str]:
    """Gives those of the scripts that are the project's, from the root of the export."""
    root = os.path.join(tree, "")
    files = [url2pathname(urlsplit(script).path) if script.startswith("file:") else script for script in scripts]
    paths = [file.removeprefix(root).replace(os.sep, "/") for file in files if file.startswith(root)]
    return [path for path in paths if "node_modules" not in path.split("/")]


def observation(line: bytes, tree: Path, home: Path, scenario_path: str) -> Observation:
    record = json.loads(line)
    seen = {name: record[name] for name in ("input", "value", "exception", "unbuilt") if name in record}
    if "unbuilt" in record:
        return seen
    # A slip is an error of the scenario file, which passed through no code of the project.
    if "exception" in record and set(own_paths(record["stack"], tree)) == {scenario_path}:
        seen["slip"] = True
    if record["arguments"] != record["input"]:
        seen["arguments"] = record["arguments"]
    for channel in ("aliasing", "logs", "calls", "network", "refused"):
        if record[channel]:
            seen[channel] = ["list", [[f"[{index}]", node] for index, node in enumerate(record[channel])]]
    files = {_shown(Path(path), tree, home): state for path, state in sorted(record["files"].items())}
    for channel, nodes in (("output", record["output"]), ("files", files)):
        if nodes:
            seen[channel] = ["dict", [[f"[{name!r}]", node] for name, node in nodes.items()]]
    return seen


def _shown(path: Path, tree: Path, home: Path) -> str:
    for folder, name in ((tree, "."), (home, "~")):
        if path.is_relative_to(folder):
            return (name / path.relative_to(folder)).as_posix()
    return path.as_posix()


def was_opened(notes: Iterable[Mapping[str, Any]]) -> bool:
    """Says whether a run opened a traced file. Jest's index does not count, as it reads every file."""
    return any("jest-haste-map" not in " ".join(note["stack"]) for note in notes)


def reads(notes: Iterable[Mapping[str, Any]], tree: Path, traced: Collection[str]) -> list[Read]:
    """Gives the reads that tests made. A helper or a fixture reads on behalf of a test file."""
    found = []
    for note in notes:
        callers = _callers(note["stack"], tree)
        if callers and callers[0] not in traced:
            candidates = [*filter(_TEST_FILE.search, callers), *own_paths([note["running"]], tree), *callers]
            found.append(Read(note["path"], candidates[0], note["test"]))
    return found


def _callers(stack: Iterable[str], tree: Path) -> list[str]:
    """Gives the project's files on a stack, the innermost first. There are none if the read only serves a loader."""
    callers: list[str] = []
    for script in stack:
        callers += own_paths([script], tree)
        if not callers and _NODE_MACHINERY.search(script):
            return []
    return callers
