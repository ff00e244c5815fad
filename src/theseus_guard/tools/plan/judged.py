"""What `replay` and `probe` should be run on for a target. They run Python, JavaScript and TypeScript."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from theseus_guard.model import Place, TheseusError
from theseus_guard.output.plain import command_line
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.source.languages.javascript.running.callables import Callables
from theseus_guard.source.languages.javascript.running.script import SUFFIXES as NODE_SUFFIXES
from theseus_guard.source.languages.javascript.running.script import read_script
from theseus_guard.tools.plan.surroundings import Use, functions_around

_MOST_TEST_FILES = 10  # a command with more would be hard to read, and so runs them all
_PYTEST = "python -m pytest -q TESTS --junitxml={junit}"
_NODE_TEST = "node --test --test-reporter=junit --test-reporter-destination={junit} TESTS"
# By what a package.json says of its runner.
_RUNNERS = {
    '"vitest"': "npx vitest run TESTS --reporter=junit --outputFile={junit}",
    '"jest"': "JEST_JUNIT_OUTPUT_FILE={junit} npx jest TESTS --reporters=jest-junit",
}


class Judged(NamedTuple):
    files: list[str]
    functions: list[str]  # each file with the functions that hold a site, as `--scaffold` takes them
    scenarios: str  # a name for the scenario file
    test_command: str


def what_to_judge(
    snapshot: Snapshot, paths: Sequence[str], sites: Sequence[Place], tests: Sequence[Use]
) -> Judged | None:
    """One replay runs one language, so Python files come before the others. None if no file can be run."""
    suffixes = (".py",) if any(path.endswith(".py") for path in paths) else NODE_SUFFIXES
    files = [path for path in dict.fromkeys(paths) if path.endswith(suffixes)]
    if not files:
        return None
    is_python = suffixes != NODE_SUFFIXES
    test_files = [use.path for use in tests if use.path.endswith(suffixes)]
    named = command_line(test_files) if len(test_files) <= _MOST_TEST_FILES else ""
    command = _PYTEST if is_python else _runner_of(snapshot, files[0])
    return Judged(
        files=files,
        functions=[_with_functions(snapshot, path, [site for site in sites if site.path == path]) for path in files],
        scenarios="scenarios.py" if is_python else "scenarios.mjs",
        test_command=command.replace(" TESTS", f" {named}".rstrip()),
    )


def _runner_of(snapshot: Snapshot, path: str) -> str:
    for folder in PurePosixPath(path).parents:
        manifest = str(folder / "package.json")
        for word, command in _RUNNERS.items():
            if manifest in snapshot.files and word in snapshot.text(manifest):
                return command
    return _NODE_TEST


def _with_functions(snapshot: Snapshot, path: str, sites: Sequence[Place]) -> str:
    """Names its functions that hold a site, and its constants that are one. If one cannot be named, none is."""
    holders = {}
    for site in sites:
        holders[site] = next((one.qualified for one in functions_around(snapshot, site) if one.body), site.name)
    can_name = _can_name_in_python if path.endswith(".py") else _can_name_in_javascript
    if holders and all(holders.values()) and can_name(snapshot, path, holders):
        return f"{path}:{','.join(dict.fromkeys(holders.values()))}"
    return path


def _can_name_in_python(snapshot: Snapshot, path: str, holders: dict[Place, str]) -> bool:
    """A field of a class cannot be named, as only the methods of the class reach it."""
    classes = [scope for scope in snapshot.outline(path).scopes if scope.kind == "class"]
    functions = {one.qualified for one in snapshot.functions(path)}
    lines = [site.line for site, name in holders.items() if name not in functions]
    return not any(scope.line <= line <= scope.end_line for scope in classes for line in lines)


def _can_name_in_javascript(snapshot: Snapshot, path: str, holders: dict[Place, str]) -> bool:
    try:
        module = Callables(read_script(path, snapshot.content(path)))
    except TheseusError:
        return False
    functions = {callee.name for callee in module.callees()}
    return all(name in functions or module.defines(name) for name in holders.values())
