"""Tests the scenarios before they test the change: are they steady, sharp and wide enough?"""

from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git
from theseus_guard.tools.judge import mutants
from theseus_guard.tools.judge.differences import Difference, compare
from theseus_guard.tools.judge.mutants import Planted
from theseus_guard.tools.judge.replay_runner import Input, Runner, Side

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
    for path in [*cover, *(mutant.file for mutant in listed)]:
        if path not in files:
            raise TheseusError(f"the old code has no file {path}; give its path from the root of the repository")
    edits = [{mutant.file: mutants.plant(mutant, git.blob(files[mutant.file]))} for mutant in listed]
    runner.announce("self-check: old against old")
    again = runner.side(commit, inputs, measure=cover)
    planted = []
    for number, (mutant, edit) in enumerate(zip(listed, edits, strict=True), 1):
        runner.announce(f"self-check: mutant {number}/{len(listed)}")
        planted.append(mutants.judge(mutant, compare(inputs, old, runner.side(commit, inputs, edit))))
    missing = {path: lines for path, (_, lines) in again.lines.items()}
    total = sum(statements for statements, _ in again.lines.values())
    return SelfCheck(
        compare(inputs, old, again), planted, Coverage(total - sum(map(len, missing.values())), total, missing)
    )
