"""Runs a test command and reads its JUnit XML."""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge.scratch import Scratch

Outcome = Literal["passed", "failed", "skipped"]


class SuiteRun(NamedTuple):
    outcomes: dict[str, Outcome]  # by test id
    status: int | None
    error: str  # why the outcomes are not the whole story

    def tests(self, outcome: Outcome) -> set[str]:
        return {test for test, found in self.outcomes.items() if found == outcome}


def require_junit(command: str, name: str) -> None:
    if "{junit}" not in command:
        raise TheseusError(f"{name} must write JUnit XML to {{junit}}, as in: python -m pytest --junitxml={{junit}}")


def run_suite(scratch: Scratch, command: str, seconds: int, within: str = "", **watch: object) -> SuiteRun:
    done = scratch.shell(command, seconds, within, **watch)
    outcomes: dict[str, Outcome] = {}
    try:
        outcomes = dict(_outcomes(ElementTree.parse(scratch.junit).getroot()))
        fault = _fault(outcomes, done.status)
    except OSError:
        fault = "wrote no JUnit report"
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        fault = f"wrote a JUnit report that cannot be read ({error})"
    return SuiteRun(outcomes, done.status, fault and f"the test command {fault}; it {done.ending()}")


def _fault(outcomes: dict[str, Outcome], status: int | None) -> str:
    # Runners say 1 for failed tests; anything else is an interruption, a usage error or a crash.
    if status not in (0, 1):
        return "did not run to its end"
    if not outcomes:
        return "ran no test"
    return "failed although no test did" if status and "failed" not in outcomes.values() else ""


def _outcomes(report: ElementTree.Element) -> Iterator[tuple[str, Outcome]]:
    """Cases with one id are one test (a failure, then an error in its teardown), so failures come last and win."""
    cases = [(_test_id(case), _outcome(case)) for case in report.iter("testcase")]
    yield from sorted(cases, key=lambda case: case[1] == "failed")


def _test_id(case: ElementTree.Element) -> str:
    return "::".join(filter(None, [case.get("classname"), case.get("name")]))


def _outcome(case: ElementTree.Element) -> Outcome:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"
