"""Runs a test command and reads its JUnit XML."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge.scratch import Scratch

Outcome = Literal["passed", "failed", "skipped"]
_END_OF_NODE_REPORT = b"<!-- duration_ms "


class Case(NamedTuple):
    """One `testcase` of a report."""

    owner: str  # its `classname`
    name: str
    outcome: Outcome
    labels: tuple[str, ...]  # whatever may name its file, the surest first

    @property
    def id(self) -> str:
        return "::".join(filter(None, [self.owner, self.name]))


class SuiteRun(NamedTuple):
    cases: dict[str, Case]  # by test id
    status: int | None
    error: str  # why the outcomes are not the whole story

    @property
    def outcomes(self) -> dict[str, Outcome]:
        return {test: case.outcome for test, case in self.cases.items()}

    def tests(self, outcome: Outcome) -> set[str]:
        return {test for test, case in self.cases.items() if case.outcome == outcome}


def require_junit(command: str, name: str) -> None:
    if "{junit}" not in command:
        raise TheseusError(f"{name} must write JUnit XML to {{junit}}, as in: python -m pytest --junitxml={{junit}}")


def run_suite(scratch: Scratch, command: str, seconds: int, within: str = "", **watch: object) -> SuiteRun:
    done = scratch.shell(command, seconds, within, **watch)
    cases: dict[str, Case] = {}
    try:
        cases = read_report(scratch.junit.read_bytes(), str(scratch.tree))
        fault = _fault([case.outcome for case in cases.values()], done.status)
    except OSError:
        fault = "wrote no JUnit report"
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        fault = f"wrote a JUnit report that cannot be read ({error})"
    return SuiteRun(cases, done.status, fault and f"the test command {fault}; it {done.ending()}")


def _fault(outcomes: list[Outcome], status: int | None) -> str:
    # Runners say 1 for failed tests; anything else is an interruption, a usage error or a crash.
    if status not in (0, 1):
        return "did not run to its end"
    if not outcomes:
        return "ran no test"
    return "failed although no test did" if status and "failed" not in outcomes else ""


def read_report(report: bytes, tree: str) -> dict[str, Case]:
    """Cases with one id are one test (a failure, then an error in its teardown), so failures come last and win."""
    cases = _cases(ElementTree.fromstring(report), tree, [] if _END_OF_NODE_REPORT in report else None)
    return {case.id: case for case in sorted(cases, key=lambda case: case.outcome == "failed")}


def _cases(suite: ElementTree.Element, tree: str, groups: list[str] | None) -> Iterator[Case]:
    """`node --test` gives all cases one class, so there the `groups` around a case tell it from its namesakes."""

    def field(element: ElementTree.Element, name: str) -> str:
        return element.get(name, "").removeprefix(tree + os.sep)

    for element in suite:
        if element.tag == "testcase":
            files = [field(element, "file"), field(suite, "file")]
            if groups is None:
                owner = field(element, "classname")
                labels = tuple(filter(None, [*files, owner]))
                if owner == field(element, "name"):  # Jest repeats the name here
                    owner = files[0]
            else:
                labels = tuple(filter(None, files))
                owner = " > ".join([*labels, *groups])
            yield Case(owner, field(element, "name"), _outcome(element), labels)
        else:
            yield from _cases(element, tree, None if groups is None else [*groups, field(element, "name")])


def _outcome(case: ElementTree.Element) -> Outcome:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"
