"""Runs old and new code on the same inputs, and says where they differ."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git
from theseus_guard.tools.judge.differences import IMPORT, Difference, compare
from theseus_guard.tools.judge.inside.describe import CUT_SHORT, text_of
from theseus_guard.tools.judge.records import Observation
from theseus_guard.tools.judge.replay_runner import HOW_TO_ALLOW, Input, Request, Runner, Side, with_advice
from theseus_guard.tools.judge.scratch import Tell, open_scratch, path_in_repository, uncommitted
from theseus_guard.tools.judge.self_check import SelfCheck, self_check

_LISTED = 5


class Replay(NamedTuple):
    base: str
    head: str
    inputs: int  # that both sides ran
    tiers: dict[str, int]
    differences: list[Difference]
    network: dict[str, int]  # blocked attempts, by side
    refused: dict[str, dict[str, int]]  # by side: how often the guard refused each action
    self_check: SelfCheck | None
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return not self.differences and (self.self_check is None or self.self_check.ok)


def replay(git: Git, request: Request, tell: Tell) -> Replay:
    base, head = git.commit(request.base), git.commit(request.head)
    with open_scratch(git, tell, request.is_for_node) as scratch:
        runner = Runner(scratch, request)
        changed = _code_among((change.old_path for change in git.diff(base, head)), runner)
        runner.announce("making the inputs")
        plan = runner.plan(base)
        functions = [*request.functions] or [*map(str, plan["capture"])]
        runner.announce("capturing the calls of the tests")
        calls, warnings = runner.captured(base, functions) if request.capture else ([], [])
        inputs = [Input(*row) for row in plan["inputs"]] + calls
        runner.announce("old code")
        old = _old_side(runner, base, inputs)
        checked = None
        if request.self_check:
            named = _from_the_root(git, request.cover) or [*map(str, plan["cover"])]
            loaded = _code_among(old.loaded, runner)
            cover = named or sorted(loaded & changed or loaded)
            checked = self_check(git, runner, base, inputs, old, plan["mutants"], cover)
        runner.announce("new code")
        new = runner.side(head, inputs)
    warnings += [*_idle_inputs(inputs, old), *_doubts(old, new, changed)]
    if head == git.find_commit("HEAD") and set(uncommitted(git)) - {runner.scenario_path}:
        warnings.append("uncommitted changes were not replayed")
    ran = zip(inputs, old.observations[1:], new.observations[1:], strict=False)
    tiers = Counter(source.tier for source, seen, _ in ran if "unbuilt" not in seen)
    sides = {"base": old, "head": new}
    network = {name: _stopped(side, "network").total() for name, side in sides.items()}
    refused = {name: dict(_stopped(side, "refused")) for name, side in sides.items()}
    warnings += _refusals(list(refused["base"] | refused["head"]))
    differences = compare(inputs, old, new)
    return Replay(base, head, tiers.total(), dict(tiers), differences, network, refused, checked, warnings)


def _from_the_root(git: Git, typed: Sequence[str]) -> list[str]:
    return [path_in_repository(git, path) or path for path in typed]


def _old_side(runner: Runner, commit: str, inputs: list[Input]) -> Side:
    old = runner.side(commit, inputs)
    if old.crash:
        source = [IMPORT, *inputs][min(len(old.observations), len(inputs))]
        raise TheseusError(f"the old code did not survive input {source.key} ({source.tier}): {old.crash}")
    if failure := old.observations[0].get("exception"):
        raise TheseusError(f"the scenarios cannot be imported at {commit[:7]}: {with_advice(text_of(failure))}")
    slips = [_slip(seen) for seen in old.observations[1:]]
    if all(slips):
        raise TheseusError(
            f"the scenarios cannot be run at {commit[:7]}: every input raises outside the old code, as in "
            + with_advice(slips[0])
        )
    return old


def _slip(seen: Observation) -> str:
    """The error of an input that failed in the scenario file, and so says nothing about the code."""
    error = seen["exception"] if "slip" in seen else seen.get("unbuilt")
    return text_of(error) if error else ""


def _idle_inputs(inputs: list[Input], old: Side) -> Iterator[str]:
    for tier in dict.fromkeys(source.tier for source in inputs):
        rows = zip(inputs, old.observations[1:], strict=True)
        errors = [_slip(seen) for source, seen in rows if source.tier == tier]
        slips = list(filter(None, errors))
        if len(slips) == len(errors):
            yield f"every input of the tier '{tier}' raises outside the old code, the first {slips[0]}"
        elif slips:
            yield f"inputs of the tier '{tier}' that raise outside the old code: {len(slips):,}; the first {slips[0]}"


def _code_among(paths: Iterable[str], runner: Runner) -> set[str]:
    code = {path for path in paths if path.endswith(runner.runtime.suffixes) and not path.endswith(".d.ts")}
    return code - {runner.scenario_path}


def _stopped(side: Side, channel: str) -> Counter[str]:
    """Counts each thing that the code tried and was not allowed to do."""
    attempts: Counter[str] = Counter()
    for seen in side.observations:
        if channel in seen:
            attempts.update(text for _, text in seen[channel][1])
    return attempts


def _refusals(actions: Sequence[str]) -> list[str]:
    if not actions:
        return []
    return [
        f"the code was not allowed to {_some(actions)}, so what it does after that was not compared; {HOW_TO_ALLOW}"
    ]


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _doubts(old: Side, new: Side, changed: set[str]) -> Iterator[str]:
    """Ways in which "no difference" could mean less than it says."""
    seen = old.observations[1:]
    if not any("value" in each for each in seen):
        first = seen[0].get("exception") or seen[0]["unbuilt"]
        yield f"no input gives a value in the old code; the first raises {text_of(first)}"
    if cut := sum(CUT_SHORT in json.dumps(each) for each in old.observations):
        yield f"inputs with a value that is too deep, too long or too broken to be compared in full: {cut}"
    if len(new.observations) < len(old.observations):
        yield "the new code stopped early, so the remaining inputs were not compared"
    if unloaded := sorted(changed - set(old.loaded)):
        yield f"changed, but never imported by the scenarios: {_some(unloaded)}"
