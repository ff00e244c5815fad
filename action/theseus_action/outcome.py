"""Measures the change of an event, and keeps all that is needed to publish it."""

from typing import NamedTuple

from theseus_action.baseline import find_baselines
from theseus_action.clone import Clone
from theseus_action.event import Event
from theseus_action.inline import InlineComment, inline_comments
from theseus_action.inputs import Inputs
from theseus_action.runner import Runner
from theseus_guard.formats.comment import Context
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report import Report, build_report


class Outcome(NamedTuple):
    report: Report
    context: Context
    inline: list[InlineComment]


def measure(runner: Runner, inputs: Inputs, event: Event) -> Outcome:
    with Workspace(runner.checkout(inputs.working_directory)) as workspace:
        git = workspace.git
        # The job's own token can read the repository; one given for comments may not.
        clone = Clone(git, runner.server_url, runner.token or inputs.token)
        bases = find_baselines(clone, event, runner.commit)
        files = git.files(event.head)
        changes = [workspace.change(base, event.head, files) for base in bases]
        base, change = bases[0], changes[0]
        report = build_report(git, changes, event.move)
        flags = f"--base {base[:12]}" if base else ""
        context = Context(
            blob_url=f"{runner.server_url}/{runner.repository}/blob",
            accept_flags=flags,
            report_only=inputs.report_only,
            full_report=f"`theseus report {flags} --format json`" if base else "the file at the output `json-path`",
        )
        wants_inline = inputs.inline_comments and event.pull_request is not None
        return Outcome(report, context, inline_comments(git, change, report, context) if wants_inline else [])
