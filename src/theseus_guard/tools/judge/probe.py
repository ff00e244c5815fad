"""Finds tests that pin the text or the place of code, by rewriting the code without changing what it does."""

import posixpath
from collections.abc import Callable, Sequence
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git
from theseus_guard.source.languages.javascript.running.script import SUFFIXES as NODE_SUFFIXES
from theseus_guard.tools.judge import records, rewrites
from theseus_guard.tools.judge.rewrites import javascript
from theseus_guard.tools.judge.scratch import Scratch, Tell, open_scratch, path_in_repository, uncommitted
from theseus_guard.tools.judge.suite import SuiteRun, require_junit, run_suite


class Request(NamedTuple):
    file: str
    command: str
    revision: str
    rewrites: Sequence[str]  # all of its language if empty
    seconds: int


class Trial(NamedTuple):
    """One rewrite. Its lists hold only what differs from the run without it."""

    name: str
    changed: bool
    error: str
    failed: Sequence[str] = ()
    vanished: Sequence[str] = ()  # no longer ran, whether missing or skipped
    skipped: Sequence[str] = ()
    cleared: Sequence[str] = ()  # failed before, and passed now


class Probe(NamedTuple):
    file: str
    commit: str
    tests: int
    already_failing: list[str]
    rewrites: list[Trial]
    readers: list[str]
    vacuous: list[str]
    flaky: list[str]
    network: list[str]
    warnings: list[str]


class _Run(NamedTuple):
    suite: SuiteRun
    reads: list[records.Read]


def probe(git: Git, request: Request, tell: Tell) -> Probe:
    require_junit(request.command, "--test")
    commit = git.commit(request.revision)
    path = _probed_file(git, request, commit)
    with open_scratch(git, tell, with_node=path.endswith(NODE_SUFFIXES)) as scratch:

        def run(edits: dict[str, bytes], stage: str) -> _Run:
            scratch.stage = stage
            scratch.export(commit, edits)
            within = path_in_repository(git, ".") or ""
            traced = sorted({path, *edits})
            suite = run_suite(scratch, request.command, request.seconds, within, reads=traced)
            return _Run(suite, records.reads(scratch.notes("opened"), scratch.tree, traced))

        edits, errors = _rewritten(scratch, commit, path)
        names = list(dict.fromkeys(request.rewrites or edits))
        if unknown := [name for name in names if name not in edits]:
            raise TheseusError(f"--rewrite {unknown[0]} is only for Python; {path} has {', '.join(edits)}")
        baseline = run({}, "tests before any rewrite")
        if baseline.suite.error:
            raise TheseusError(f"before any rewrite, {baseline.suite.error}")
        if not baseline.suite.tests("passed"):
            raise TheseusError(f"before any rewrite, no test passes: {min(baseline.suite.cases)} does not, for one")
        network, warnings = sorted(set(scratch.notes("network"))), _warnings(scratch, path, commit)
        runs, flaky = _run_all(baseline, {name: edits[name] for name in names}, run)
    trials = [
        _trial(name, baseline.suite, runs[name].suite, flaky) if name in runs else Trial(name, False, errors[name])
        for name in names
    ]
    return Probe(
        file=path,
        commit=commit,
        tests=len(baseline.suite.outcomes),
        already_failing=sorted(baseline.suite.tests("failed") - flaky),
        rewrites=trials,
        readers=sorted({read.reader for read in baseline.reads}),
        vacuous=_vacuous(runs["move"], path) if "move" in runs else [],
        flaky=sorted(flaky),
        network=network,
        warnings=warnings,
    )


def _probed_file(git: Git, request: Request, commit: str) -> str:
    path = path_in_repository(git, request.file)
    if path is None or path not in git.files(commit):
        raise TheseusError(f"{request.file} is not a file in {request.revision}; the probe reads only commits")
    if not path.endswith((".py", *NODE_SUFFIXES)):
        raise TheseusError(f"{request.file}: the probe rewrites only Python, JavaScript and TypeScript")
    return path


def _rewritten(scratch: Scratch, commit: str, path: str) -> tuple[dict[str, dict[str, bytes]], dict[str, str]]:
    """By rewrite: its files, and why it has none."""
    scratch.export(commit)
    if scratch.with_node:
        results = javascript.rewrite(scratch.tree, path, scratch.git.files(commit))
    else:
        results = rewrites.rewrite(scratch.tree / path, scratch.folder / "rewrites.json", path)
    folder = posixpath.dirname(path)
    edits = {
        name: {posixpath.join(folder, file): content for file, content in result.files.items()}
        for name, result in results.items()
    }
    return edits, {name: result.error for name, result in results.items()}


def _warnings(scratch: Scratch, path: str, commit: str) -> list[str]:
    warnings = []
    if not scratch.notes("started"):
        program = "Node.js that honours NODE_OPTIONS" if scratch.with_node else "Python that honours PYTHONPATH"
        warnings.append(f"reads were not traced: the test command starts no {program}")
    elif not records.was_opened(scratch.notes("opened")):
        warnings.append(f"no test loaded {path}, so these runs prove nothing; do the tests import an installed copy?")
    if commit == scratch.git.find_commit("HEAD") and uncommitted(scratch.git):
        warnings.append("uncommitted changes were not probed")
    return warnings


def _run_all(
    baseline: _Run,
    edits: dict[str, dict[str, bytes]],
    run: Callable[[dict[str, bytes], str], _Run],
) -> tuple[dict[str, _Run], set[str]]:
    """The run of each rewrite, and the flaky tests. A change in outcomes counts only if it happens twice."""
    runs = {}
    flaky: set[str] = set()
    for done, (name, files) in enumerate(edits.items()):
        if files:
            stage = f"rewrite {done + 1}/{len(edits)}, {name}"
            runs[name] = run(files, stage)
            if not runs[name].suite.error and _unsteady(baseline.suite, runs[name].suite) - flaky:
                flaky |= _unsteady(runs[name].suite, run(files, f"{stage}, again").suite)
    if any(_unsteady(baseline.suite, each.suite) - flaky for each in runs.values()):
        flaky |= _unsteady(baseline.suite, run({}, "tests without a rewrite, again").suite)
    return runs, flaky


def _unsteady(first: SuiteRun, second: SuiteRun) -> set[str]:
    """The tests with two outcomes. A crash says nothing about any one test."""
    return set() if second.error else {test for test, _ in first.outcomes.items() ^ second.outcomes.items()}


def _trial(name: str, before: SuiteRun, after: SuiteRun, flaky: set[str]) -> Trial:
    ran = (before.tests("passed") | before.tests("failed")) - flaky
    return Trial(
        name,
        changed=True,
        error=after.error,
        failed=sorted(after.tests("failed") - before.tests("failed") - flaky),
        vanished=sorted(ran - after.tests("passed") - after.tests("failed")),
        skipped=sorted(ran & after.tests("skipped")),
        cleared=sorted(ran & before.tests("failed") & after.tests("passed")),
    )


def _vacuous(moved: _Run, path: str) -> list[str]:
    """Tests that read the emptied file, did not follow the code to its new one, and passed all the same."""
    fooled = {test for read in moved.reads if read.path == path for test in _tests_of(read, moved.suite)}
    followed = {test for read in moved.reads if read.path != path for test in _tests_of(read, moved.suite)}
    return sorted((fooled - followed) & moved.suite.tests("passed"))


def _tests_of(read: records.Read, suite: SuiteRun) -> list[str]:
    """Gives the id in the report of the test that made a read. It is empty where the name fits none, or several."""
    if read.reader.endswith(".py"):
        return [_junit_id(read.test)]
    namesakes = [case for case in suite.cases.values() if read.test and case.name.strip() == read.test]
    if len(namesakes) > 1:
        namesakes = [case for case in namesakes if read.reader.endswith(case.labels)]
    return [case.id for case in namesakes] if len(namesakes) == 1 else []


def _junit_id(node_id: str) -> str:
    """How pytest spells `tests/test_a.py::Group::test_b[x]` in its report."""
    address, bracket, parameters = node_id.partition("[")
    file, *names = address.split("::")
    owner = ".".join([file.removesuffix(".py").replace("/", "."), *names[:-1]])
    return f"{owner}::{''.join(names[-1:])}{bracket}{parameters}"
