"""What is decided outside the user's process, from the bare stacks and paths that it wrote down."""

import json
from pathlib import Path

import pytest

from theseus_guard.tools.judge import records
from theseus_guard.tools.judge.inside.describe import text_of

TREE, HOME = Path("/run/the tree").resolve(), Path("/run/home").resolve()
NOTHING = dict.fromkeys(("aliasing", "logs", "calls", "network", "refused"), ()) | {"output": {}, "files": {}}


def scripts(*paths):
    return [path if path.startswith("node:") else str(TREE / path) for path in paths]


def observed(**record):
    line = json.dumps({"input": "1", "arguments": "1", **NOTHING, **record}).encode()
    return records.observation(line, TREE, HOME, "s.mjs")


def test_only_the_scripts_of_the_project_are_its_own():
    given = [(TREE / "src/a.ts").as_uri() + "?fresh", f"{TREE}-2/b.js", "", *scripts("node:fs", "node_modules/c/d.js")]
    assert records.own_paths(given, TREE) == ["src/a.ts"]


@pytest.mark.parametrize(
    ("stack", "is_slip"),
    [
        (["s.mjs"], True),
        (["node_modules/c/d.js", "s.mjs"], True),
        (["src/a.ts", "s.mjs"], False),
        (["node:internal/fs/promises"], False),
        ([], False),
    ],
)
def test_a_slip_passed_through_the_scenario_file_alone(stack, is_slip):
    assert ("slip" in observed(exception="Error", stack=scripts(*stack))) == is_slip


def test_a_channel_appears_only_if_something_happened_on_it():
    assert observed(value="2") == {"input": "1", "value": "2"}
    seen = observed(value="2", files={str(TREE / "a/b"): "3", str(HOME / ".rc"): "4"})
    assert text_of(seen["files"]) == "{'~/.rc': 4, 'a/b': 3}"


@pytest.mark.parametrize(
    ("stack", "running", "readers"),
    [
        (["node:fs", "helper.js", "a.test.js"], "b.test.js", ["a.test.js"]),
        (["node:fs", "helper.js"], "checks/b.js", ["checks/b.js"]),
        (["helper.js"], "node_modules/mocha/bin.js", ["helper.js"]),
        (["node_modules/fs-extra/index.js", "a.test.js", "node_modules/jest/run.js"], "", ["a.test.js"]),
        (["node:internal/modules/cjs/loader", "a.test.js"], "a.test.js", []),
        (["node_modules/@jest/transform/index.js", "a.test.js"], "a.test.js", []),
        (["pay.js", "a.test.js"], "a.test.js", []),
        (["node:fs"], "a.test.js", []),
    ],
)
def test_a_read_belongs_to_the_test_file_that_wanted_the_text(stack, running, readers):
    note = {"path": "pay.js", "stack": scripts(*stack), "running": str(TREE / running), "test": "pays"}
    assert [read.reader for read in records.reads([note], TREE, ["pay.js"])] == readers


def test_the_index_of_jest_does_not_count_as_loading_a_file():
    assert records.was_opened([{"stack": scripts("node_modules/jest-runtime/index.js")}])
    assert not records.was_opened([{"stack": scripts("node_modules/jest-haste-map/worker.js")}])
