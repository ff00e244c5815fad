"""Measures several attempts at one task, by the rule and the locks of the commit from which they all started."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.ledger.locks import LOCKS_PATH, parse_locks
from theseus_guard.model import TheseusError
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.settings import SETTINGS_PATH, Settings
from theseus_guard.tools.judge.locked_tests import Finder, Test, not_run
from theseus_guard.tools.judge.scratch import Scratch, Tell, open_scratch
from theseus_guard.tools.judge.standings import Attempt, Mutation, Score, lagging, partial_scores, spread, standings
from theseus_guard.tools.judge.suite import SuiteRun, require_junit, run_suite


class Disqualified(NamedTuple):
    branch: str
    commit: str
    locked_files: list[str]


class Ranking(NamedTuple):
    base: str
    rule: Settings
    order: list[str]  # the criteria that were applied
    attempts: list[tuple[int, Attempt]]
    dropped: list[Attempt]
    disqualified: list[Disqualified]
    spread: dict[str, tuple[Score, Score]]
    warnings: list[str]


class _Tested(NamedTuple):
    """The tests of one commit, run."""

    tree: Snapshot
    suite: SuiteRun
    tests: dict[str, Test]  # by test id; empty if nothing is locked

    def ran(self) -> dict[str, Test]:
        return {name: test for name, test in self.tests.items() if self.suite.cases[name].outcome != "skipped"}


def rank(workspace: Workspace, branches: Sequence[str], base: str | None, halfway: bool, tell: Tell) -> Ranking:
    git = workspace.git
    commits = {branch: git.commit(branch) for branch in branches}
    start = _common_ancestor(workspace, commits, base)
    rule = _rule(start)
    locks = parse_locks(start.content(LOCKS_PATH)) if LOCKS_PATH in start.files else {}
    # The settings of an attempt are never read: they could exclude its code from the count of lines.
    trees = {name: Snapshot(workspace.store, commit, git.files(commit), rule) for name, commit in commits.items()}
    touched = {name: _changed(locks, tree) for name, tree in trees.items()}
    eligible = {name: tree for name, tree in trees.items() if not touched[name]}
    with open_scratch(git, tell) as scratch:
        attempts, warnings = _attempts(scratch, eligible, start, locks)
        dropped = lagging(attempts) if halfway else []
        attempts = [_mutated(scratch, each, rule) for each in attempts if each not in dropped]
    order, unapplied = _criteria(rule, attempts)
    warnings += unapplied + _doubts_about_the_start(start, locks, commits if base is None else {})
    return Ranking(
        base=str(start.commit),
        rule=rule,
        order=order,
        attempts=standings(attempts, order),
        dropped=dropped,
        disqualified=[Disqualified(name, commits[name], paths) for name, paths in touched.items() if paths],
        spread=spread(attempts, order),
        warnings=warnings,
    )


def _doubts_about_the_start(start: Snapshot, locks: dict[str, str], commits: dict[str, str]) -> list[str]:
    doubts = [] if locks else ["no file is locked, so an attempt may have changed the tests that judge it"]
    if own := [name for name, commit in commits.items() if commit == start.commit]:
        doubts.append(f"the rule and the locks are those of the attempt {own[0]}; name the start with --base REV")
    return doubts


def _common_ancestor(workspace: Workspace, commits: dict[str, str], base: str | None) -> Snapshot:
    # A lone attempt is its own ancestor, and would set its own rule.
    if base is None and len(set(commits.values())) == 1:
        base = "HEAD"
    return workspace.snapshot(workspace.git.merge_base(*commits, *filter(None, [base])))


def _rule(start: Snapshot) -> Settings:
    if not start.settings.rank_test:
        raise TheseusError(
            f"the common ancestor {start.commit:.7} has no `test` under `rank:` in {SETTINGS_PATH}; "
            "commit the rule before the attempts start, or pass --config FILE"
        )
    require_junit(start.settings.rank_test, "`test` under `rank:`")
    return start.settings


def _changed(locks: Mapping[str, str], tree: Snapshot) -> list[str]:
    """By the recorded digest, as the common ancestor may already hold an attempt's edit."""
    return [path for path, digest in locks.items() if path not in tree.files or tree.sha256(path) != digest]


def _criteria(rule: Settings, attempts: Sequence[Attempt]) -> tuple[list[str], list[str]]:
    """The criteria that can be applied, and a warning if mutation is not among them after all."""
    partial = partial_scores(attempts) if rule.rank_mutation else []
    order = [name for name in rule.rank_order if name != "mutation" or (rule.rank_mutation and not partial)]
    warning = f"mutation scores rank no attempt, because of a partial or missing score: {', '.join(partial)}"
    return order, [warning] if partial else []


def _attempts(
    scratch: Scratch, trees: Mapping[str, Snapshot], start: Snapshot, locks: Mapping[str, str]
) -> tuple[list[Attempt], list[str]]:
    """Runs the tests of each, and also gives warnings."""
    runs = {}
    for number, (name, tree) in enumerate(trees.items(), 1):
        scratch.stage = f"attempt {number}/{len(trees)}, {name}"
        runs[name] = _tested(scratch, tree, locks)
    required = _locked_tests(scratch, start, list(runs.values()), locks)
    warnings = []
    if locks and runs and not required:
        warnings.append("no test in the reports is known to be from a locked file, so an attempt may have skipped them")
    return [_attempt(name, run, start, required) for name, run in runs.items()], warnings


def _tested(scratch: Scratch, tree: Snapshot, locks: Mapping[str, str]) -> _Tested:
    scratch.export(str(tree.commit))
    suite = run_suite(scratch, tree.settings.rank_test, tree.settings.rank_timeout)
    if not locks:
        return _Tested(tree, suite, {})
    finder = Finder(tree, locks)
    return _Tested(tree, suite, {name: finder.test_of(case) for name, case in suite.cases.items()})


def _locked_tests(scratch: Scratch, start: Snapshot, runs: list[_Tested], locks: Mapping[str, str]) -> dict[str, Test]:
    """Those that ran in any attempt, or at the start, which shows them even if every attempt skips them."""
    if locks and runs and not _changed(locks, start):
        scratch.stage = "the tests at the start"
        runs = [*runs, _tested(scratch, start, locks)]
    return {name: test for run in runs for name, test in run.ran().items() if test.file in locks}


def _attempt(branch: str, run: _Tested, start: Snapshot, required: Mapping[str, Test]) -> Attempt:
    """Where locked tests judge, those that an attempt wrote for itself can fail it, but win it nothing."""
    suite, tree = run.suite, run.tree
    passed = suite.tests("passed")
    # Parameters may come from the code, so a case may be absent. But one that is skipped spoils its whole test.
    spoiled = {required[name] for name in suite.tests("skipped") if name in required}
    missing = not_run(required.values(), set(run.ran().values()) - spoiled)
    green = bool(passed) and not suite.tests("failed") and not missing and suite.status == 0
    if required:
        own_files = {path for path, blob in tree.files.items() if start.files.get(path) != blob}
        own_files -= {test.file for test in required.values()}
        passed = {name for name in passed if run.tests[name].file not in own_files}
    return Attempt(
        branch=branch,
        commit=str(tree.commit),
        green=green,
        passed=len(passed),
        failed=len(suite.tests("failed")),
        skipped=len(suite.tests("skipped")),
        lines=_source_lines(tree, start),
        error=suite.error,
        locked_not_run=[str(test) for test in missing],
    )


def _is_counted(path: str, tree: Snapshot, start: Snapshot) -> bool:
    """The start says what is left out. An attempt wins nothing by a mark, a name or a folder that says "generated"."""
    if path in start.files:
        return start.is_parsed(path)
    is_excluded = patterns.last_match(start.settings.exclude, path)
    return tree.is_readable(path) and tree.scope.kind(path) != "test" and not is_excluded


def _source_lines(tree: Snapshot, start: Snapshot) -> int:
    """Comments are free, so that deleting reasons wins nothing."""
    paths = [path for path in tree.files if _is_counted(path, tree, start)]
    tree.prepare(paths)
    return sum(
        tree.facts(path).lines if tree.facts(path).refusal else len(tree.outline(path).code_lines) for path in paths
    )


def _mutated(scratch: Scratch, attempt: Attempt, rule: Settings) -> Attempt:
    if not rule.rank_mutation:
        return attempt
    scratch.stage = f"mutants of {attempt.branch}"
    scratch.export(attempt.commit)
    done = scratch.shell(rule.rank_mutation, rule.rank_timeout)
    mutation = None if done.status is None else read_mutation(done.stdout)
    error = "" if mutation else f"the mutation command gave no usable killed, total and not_run; it {done.ending()}"
    return attempt._replace(mutation=mutation, mutation_error=error)


def read_mutation(output: str) -> Mutation | None:
    """From the last JSON object with `killed` that a command printed, among whatever else it printed."""
    for start in reversed([found.start() for found in re.finditer(r'\{\s*"', output)]):
        with suppress(ValueError, RecursionError):
            fields = json.JSONDecoder().raw_decode(output, start)[0]
            if "killed" in fields:
                counts = Mutation(fields["killed"], fields.get("total"), fields.get("not_run", 0))
                whole = all(type(count) is int and count >= 0 for count in counts)
                return counts if whole and counts.total >= max(counts.killed, 1) else None
    return None
