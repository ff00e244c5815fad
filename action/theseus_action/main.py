"""`theseus-action`, which `action.yml` starts. The exit code is the verdict."""

import os
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence

from theseus_action import log
from theseus_action.inputs import read_inputs
from theseus_action.outcome import Outcome, measure
from theseus_action.publish import News, publish
from theseus_action.reruns import as_it_is_now, rerun_outdated_checks
from theseus_action.runner import SUMMARY_LIMIT, Runner
from theseus_guard.console.command import BLOCKED, CLEAN, guarded
from theseus_guard.gate import blocks
from theseus_guard.output import wording
from theseus_guard.output.plain import json_text
from theseus_guard.output.report import report_json
from theseus_guard.output.sarif import sarif
from theseus_guard.review.outcome import failure_markdown, problem, verdict_markdown

_AFTER_APPROVAL = "If the check is still red after that review, rerun it."


def _markdown(outcome: Outcome, max_bytes: int) -> str:
    return verdict_markdown(outcome.verdict, outcome.context._replace(max_bytes=max_bytes), _AFTER_APPROVAL)


def _record(runner: Runner, outcome: Outcome) -> None:
    """Writes the log, the job summary and the outputs, none of which needs a token."""
    report, summary = outcome.verdict.report, _markdown(outcome, SUMMARY_LIMIT)
    log.say(wording.summary(report) + "\n")
    log.log_findings(report.findings, outcome.context.accept_flags, outcome.context.report_only)
    if outcome.verdict.waiting:
        log.notice("\n".join(outcome.verdict.waiting.lines(str)))
    runner.add_summary(summary)
    data = json_text(report_json(report))
    paths = runner.save({"report.json": data, "report.md": summary, "report.sarif": sarif(outcome.alerts)})
    levels, share = Counter(finding.level for finding in report.findings), report.verbatim.total.share
    runner.set_outputs(
        {
            "verdict": "block" if blocks(report.findings) else "pass",
            "blocking": levels["block"],
            "warnings": levels["warn"],
            "accepted": levels["accepted"],
            "verbatim-share": "" if share is None else share,
            **dict(zip(("json-path", "markdown-path", "sarif-path"), paths, strict=True)),
        }
    )


def _judge(runner: Runner) -> int:
    inputs, event = read_inputs(os.environ), as_it_is_now(runner, runner.event())
    if not event.head:
        runner.add_summary("### ✅ Theseus Guard: nothing to judge\n\nThis push deletes its branch.")
        runner.set_outputs({"verdict": "pass", "blocking": 0, "warnings": 0, "accepted": 0})
        return CLEAN
    try:
        outcome = measure(runner, inputs, event)
    except Exception as error:
        # Otherwise the comment would go on showing the verdict of an older commit.
        text = failure_markdown(error)
        publish(runner, inputs, event, News(lambda _: text))
        raise
    _record(runner, outcome)
    verdict = outcome.verdict
    publish(runner, inputs, event, News(lambda room: _markdown(outcome, room), verdict.needs_attention, outcome.inline))
    passes = inputs.report_only or not blocks(verdict.report.findings)
    rerun_outdated_checks(runner, event, passes, verdict.change.settings.acceptance == "approved")
    return CLEAN if passes else BLOCKED


def _measure(runner: Runner) -> int:
    from theseus_action.standing import record_standing_measures

    record_standing_measures(runner, read_inputs(os.environ))
    return CLEAN


def _run(runner: Runner) -> int:
    try:
        return _measure(runner) if runner.is_scheduled else _judge(runner)
    except Exception as error:
        log.failure(problem(error))
        runner.add_summary(failure_markdown(error))
        runner.set_outputs({"verdict": "error"})
        raise


def main(argv: Sequence[str] | None = None) -> int:
    description = "Judge the change of a GitHub Actions event. Reads the GITHUB_* and INPUT_* variables."
    ArgumentParser(prog="theseus-action", description=description).parse_args(argv)
    # Workers start as `python -c`, which would import modules from the checkout before the standard library.
    os.environ["PYTHONSAFEPATH"] = "1"
    return guarded(lambda: _run(Runner(os.environ)))
