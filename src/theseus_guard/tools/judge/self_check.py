"""Tests the scenarios before they test the change: are they steady, sharp and wide enough?"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.tools.judge import mutants
from theseus_guard.tools.judge.differences import Difference, compare
from theseus_guard.tools.judge.mutants import Planted
from theseus_guard.tools.judge.replay_runner import Input, Runner, Side
from theseus_guard.tools.judge.runtimes import split_names

REQUIRED_PERCENT = 95


class Coverage(NamedTuple):
    covered: int
    lines: int
    missing: dict[str, list[int]]  # every measured file is a key

    @property
    def percent(self) -> float:
        """Rounded down, so that a miss never reads as 95."""
        return self.covered * 1000 // self.lines / 10 if self.lines else 0.0

    @property
    def ok(self) -> bool:
        return self.percent >= REQUIRED_PERCENT


class SelfCheck(NamedTuple):
    differences: list[Difference]  # old against old
    mutants: list[Planted]
    coverage: Coverage

    @property
    def ok(self) -> bool:
        return not self.differences and all(mutant.ok for mutant in self.mutants) and self.coverage.ok


def self_check(
    git: Git, runner: Runner, commit: str, inputs: list[Input], old: Side, rows: Sequence[object], cover: list[str]
) -> SelfCheck:
    files = git.files(commit)
    listed = [mutants.read_mutant(row, number) for number, row in enumerate(rows, 1)]
    wanted = [split_names(typed) for typed in cover]
    measured = list(dict.fromkeys(path for path, _ in wanted))
    for path in [*measured, *(mutant.file for mutant in listed)]:
        if path not in files:
            raise TheseusError(f"the old code has no file {path}; give its path from the root of the repository")
    counted: dict[str, set[int]] = defaultdict(set)
    for path, names in wanted:
        counted[path].update(_lines_of(path, git.blob(files[path]), names))
    edits = [{mutant.file: mutants.plant(mutant, git.blob(files[mutant.file]))} for mutant in listed]
    runner.announce("self-check: old against old")
    again = runner.side(commit, inputs, measure=measured)
    planted = []
    for number, (mutant, edit) in enumerate(zip(listed, edits, strict=True), 1):
        runner.announce(f"self-check: mutant {number}/{len(listed)}")
        planted.append(mutants.judge(mutant, compare(inputs, old, runner.side(commit, inputs, edit))))
    return SelfCheck(compare(inputs, old, again), planted, _coverage(again, counted))


def _lines_of(path: str, content: bytes, names: Sequence[str]) -> set[int]:
    """Gives the lines of the named functions, or of the whole file if none is named."""
    language = language_of(path)
    if not names or language is None:
        return set(range(1, len(content.splitlines()) + 1))
    functions = read_facts(language, content).functions
    lines: set[int] = set()
    for name in names:
        found = [function for function in functions if f".{function.qualified}".endswith(f".{name}")]
        if not found:
            raise TheseusError(f"the old code has no function {name} in {path} to cover")
        for function in found:
            lines.update(range(function.line, function.end_line + 1))
    return lines


def _coverage(side: Side, counted: Mapping[str, set[int]]) -> Coverage:
    total, missing = 0, {}
    for path, (statements, never_ran) in side.lines.items():
        total += len(counted[path].intersection(statements))
        missing[path] = sorted(counted[path].intersection(never_ran))
    return Coverage(total - sum(map(len, missing.values())), total, missing)
