"""Keeps the runs of one commit in agreement.

A review starts a run of its own, and GitHub counts it beside the run of the last push. Either can keep a check red.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from github import GithubException
from github.WorkflowRun import WorkflowRun

from theseus_action.log import notice
from theseus_action.pull_request import connect
from theseus_action.retry import explain, patiently
from theseus_action.runner import Runner
from theseus_guard.review.event import Event, declared_move
from theseus_guard.review.publishing import optional


def as_it_is_now(runner: Runner, event: Event) -> Event:
    """A rerun is given the event of its first attempt, whose labels and target branch may be out of date."""
    if runner.is_rerun and event.pull_request is not None:
        with suppress(Exception):  # then the event stands
            pull = connect(runner.api_url, runner.token).get_repo(runner.repository).get_pull(event.pull_request)
            move = declared_move(label.name for label in pull.labels)
            if pull.head.sha == event.head:
                return event._replace(move=move, target_branch=pull.base.ref)
    return event


def _other_runs(runner: Runner, runs: Sequence[WorkflowRun]) -> list[WorkflowRun]:
    """Picks those of the same workflow as this run."""
    workflows = {run.workflow_id for run in runs if str(run.id) == runner.run_id}
    return [run for run in runs if run.workflow_id in workflows and str(run.id) != runner.run_id]


def _outdated(runner: Runner, runs: Sequence[WorkflowRun], passes: bool) -> list[WorkflowRun]:
    """Lists the finished runs of this workflow that gave the other verdict."""
    others = _other_runs(runner, runs)
    outdated = []
    if passes:
        outdated += [run for run in others if run.event == "pull_request_review" and run.conclusion == "failure"]
    # Only a new review reruns the push, or two runs that disagree would rerun each other for ever.
    if runner.is_for_review and not runner.is_rerun:
        last = max((run for run in others if run.event == "pull_request"), key=lambda run: run.id, default=None)
        if last and last.conclusion and (last.conclusion == "success") != passes:
            outdated.append(last)
    return outdated


def rerun_outdated_checks(runner: Runner, event: Event, passes: bool, needs_approval: bool) -> None:
    if event.pull_request is None or not runner.token or not (passes or runner.is_for_review):
        return
    task = "rerun an earlier check of this commit, so rerun it by hand if it differs"
    with optional(task, partial(explain, permission="actions: write"), notice):
        client = connect(runner.api_url, runner.token)
        try:
            runs = patiently(lambda: list(client.get_repo(runner.repository).get_workflow_runs(head_sha=event.head)))
        except GithubException:
            if needs_approval:
                raise
            return  # such a workflow is not asked to grant the permission, and seldom has a run from a review
        for run in _outdated(runner, runs, passes):
            # `WorkflowRun.rerun` hides why it was refused.
            patiently(partial(client.requester.requestJsonAndCheck, "POST", run.rerun_url), repeatable=False)
