"""`theseus gitlab`, which the job of a GitLab pipeline runs. The exit code is the verdict."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from theseus_guard.console.command import BLOCKED, CLEAN, Command, open_workspace, show
from theseus_guard.gate import blocks
from theseus_guard.model import TheseusError
from theseus_guard.output import wording
from theseus_guard.output.comment import Context
from theseus_guard.output.findings import findings_text
from theseus_guard.output.gitlab import code_quality
from theseus_guard.output.plain import inert
from theseus_guard.repo.git import Git, decode
from theseus_guard.review.approval import Reviews
from theseus_guard.review.baseline import baseline_of
from theseus_guard.review.clone import Clone, FetchError
from theseus_guard.review.event import Event
from theseus_guard.review.gitlab.pipeline import TOKEN_VARIABLE, Pipeline
from theseus_guard.review.outcome import Verdict, failure_markdown, judge_event, verdict_markdown
from theseus_guard.review.publishing import CommentMode, keep_comment, optional
from theseus_guard.review.retry import plain_failure, with_retries

if TYPE_CHECKING:
    from theseus_guard.review.gitlab.merge_request import MergeRequest

_AFTER_APPROVAL = "Then retry this job, as an approval starts no pipeline."


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE", help="write a Code Quality report")
    parser.add_argument("--note", choices=get_args(CommentMode), default="always", help="default: always")
    parser.add_argument("--report-only", action="store_true", help="pass even if something blocks")


def _say(line: str) -> None:
    show(inert(line))


def _connect(pipeline: Pipeline, event: Event) -> "MergeRequest":
    if event.pull_request is None:
        raise TheseusError("this branch has no open merge request")
    if not pipeline.token:
        raise TheseusError(f"{TOKEN_VARIABLE} is not set, and the job's own token cannot do this")
    try:
        from theseus_guard.review.gitlab.merge_request import MergeRequest
    except ModuleNotFoundError as error:
        raise TheseusError("python-gitlab is missing; install theseus-guard with its extra `gitlab`") from error
    return MergeRequest(pipeline.server_url, pipeline.token, pipeline.project, event.pull_request)


def _signature(git: Git, commit: str) -> list[str]:
    """Gives the names and addresses of a commit's author and committer."""
    return decode(git.run("log", "-1", "--no-show-signature", "--format=%an%n%ae%n%cn%n%ce", commit, "--")).splitlines()


def _reviews(pipeline: Pipeline, event: Event, git: Git, commits: Collection[str]) -> Reviews:
    request = _connect(pipeline, event)
    signatures = {commit: _signature(git, commit) for commit in commits}
    try:
        return with_retries(lambda: request.reviews(signatures), request.explain)
    except Exception as error:
        raise TheseusError(request.explain(error).cause) from error


def _publish(
    pipeline: Pipeline, event: Event, mode: CommentMode, markdown: Callable[[int], str], needs_attention: bool
) -> None:
    if event.pull_request is None or mode == "never":
        return
    task = "write the note on the merge request"
    with optional(task, plain_failure, _say):
        request = _connect(pipeline, event)
        with optional(task, request.explain, _say):
            keep_comment(request, event, mode, markdown, needs_attention, _say)


def _clone(git: Git, pipeline: Pipeline, event: Event) -> Clone:
    """The runner leaves its credentials for origin in the checkout. A fork's target branch is in another project."""
    if pipeline.upstream_url:
        upstream = Clone(git, pipeline.upstream_url)
        try:
            upstream.fetch_branch(event.target_branch)
        except FetchError as error:
            _say(f"Judged by the fork's own {event.target_branch}, which may be behind the project's: {error}.")
        else:
            return upstream
    return Clone(git)


def _judge(args: Namespace, pipeline: Pipeline, event: Event) -> Verdict:
    with open_workspace(args) as workspace:
        clone = _clone(workspace.git, pipeline, event)
        ask = None if pipeline.is_past_review else partial(_reviews, pipeline, event, workspace.git)
        return judge_event(workspace, clone, event, baseline_of(clone, event, _say), ask)


def _log(verdict: Verdict) -> None:
    _say(wording.summary(verdict.report))
    flags = verdict.range_flags
    show(findings_text(verdict.report.findings, lambda verb, finding: f"theseus {verb} {finding} {flags}".rstrip()))
    for line in (*verdict.waiting.lines(str), _AFTER_APPROVAL) if verdict.waiting else ():
        _say(line)


def _run(args: Namespace) -> int:
    # Workers start as `python -c`, which would import modules from the checkout before the standard library.
    os.environ["PYTHONSAFEPATH"] = "1"
    pipeline = Pipeline(os.environ)
    event = pipeline.event()
    try:
        verdict = _judge(args, pipeline, event)
    except Exception as error:
        # Otherwise the note would go on showing the verdict of an older commit.
        text = failure_markdown(error)
        _publish(pipeline, event, args.note, lambda _: text, True)
        raise
    _log(verdict)
    report = verdict.report
    if args.report:
        # GitLab compares a merge request's report with its target's, and calls whatever only that one holds "fixed".
        Path(args.report).write_text(code_quality([] if pipeline.is_past_review else report.findings) + "\n")

    def markdown(room: int) -> str:
        whole = f"`theseus report {verdict.range_flags} --format json`"
        context = Context(pipeline.blob_url, verdict.range_flags, args.report_only, room, whole)
        return verdict_markdown(verdict, context, _AFTER_APPROVAL)

    _publish(pipeline, event, args.note, markdown, verdict.needs_attention)
    return BLOCKED if blocks(report.findings) and not args.report_only else CLEAN


COMMANDS = {"gitlab": Command(_add_arguments, _run)}
