"""Measures the change of an event, and keeps all that is needed to publish it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from theseus_action.checkout import open_checkout
from theseus_action.inline import InlineComment, inline_comments
from theseus_action.inputs import Inputs
from theseus_action.log import notice
from theseus_action.reviews import ask_reviews
from theseus_action.runner import Runner
from theseus_guard import gate
from theseus_guard.ledger.entries import MARKER_PATH
from theseus_guard.model import Finding, TheseusError
from theseus_guard.output.comment import Context
from theseus_guard.repo.workspace import Workspace
from theseus_guard.review.baseline import baseline_of
from theseus_guard.review.clone import Clone
from theseus_guard.review.event import Event
from theseus_guard.review.outcome import Verdict, judge_event


class Outcome(NamedTuple):
    verdict: Verdict
    context: Context
    inline: list[InlineComment]
    alerts: Sequence[Finding]  # for code scanning


def _with_base_of_test_merge(clone: Clone, event: Event, job_commit: str) -> Event:
    """The payload's base can lag behind the branch. The test merge, which is GITHUB_SHA, names a newer one."""
    parents = clone.parents(job_commit) if event.pull_request is not None else []
    return event._replace(base=parents[0]) if parents[1:] == [event.head] else event


def _standing(workspace: Workspace, head: str, of_the_push: list[Finding]) -> list[Finding]:
    """Code scanning calls an alert fixed once a branch's next upload lacks it, so a push gives all that still holds."""
    try:
        findings = gate.judge_all(workspace, revision=head)
    except TheseusError as error:  # an old fault in the ledger must not fail the push
        notice(f"The SARIF holds only the findings of this push: {error}")
        return of_the_push
    if MARKER_PATH in workspace.git.files(head):
        return findings
    return [one._replace(level="warn") if one.rule == "duplicate" else one for one in findings]


def measure(runner: Runner, inputs: Inputs, event: Event) -> Outcome:
    # The job's own token can read the repository; one given for comments may not.
    token = runner.token or inputs.token
    with open_checkout(runner.checkout(inputs.working_directory), runner.server_url, token) as workspace:
        clone = Clone(workspace.git)
        baseline = baseline_of(clone, _with_base_of_test_merge(clone, event, runner.commit), notice)
        is_pull_request = event.pull_request is not None
        ask = partial(ask_reviews, runner, token, event) if is_pull_request else None
        verdict = judge_event(workspace, clone, event, baseline, ask)
        report, flags = verdict.report, verdict.range_flags
        context = Context(
            blob_url=f"{runner.server_url}/{runner.repository}/blob",
            accept_flags=flags,
            report_only=inputs.report_only,
            full_report=f"`theseus report {flags} --format json`" if flags else "the file at the output `json-path`",
        )
        wants_inline = inputs.inline_comments and is_pull_request
        inline = inline_comments(workspace.git, verdict.change, report, context) if wants_inline else []
        alerts = _standing(workspace, event.head, report.findings) if event.default_branch else report.findings
        return Outcome(verdict, context, inline, alerts)
