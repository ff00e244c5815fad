"""Measures the change of an event, and words the verdict."""

from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.ledger.entries import DECISIONS_FOLDER
from theseus_guard.ledger.locks import LOCKS_PATH
from theseus_guard.model import TheseusError
from theseus_guard.output.comment import Context, report_markdown
from theseus_guard.output.markdown import code
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report import Report
from theseus_guard.review.approval import AskReviews, Waiting, waiting_acceptances
from theseus_guard.review.baseline import Baseline
from theseus_guard.review.clone import Clone
from theseus_guard.review.event import Event
from theseus_guard.rules.areas import relabels
from theseus_guard.settings import SETTINGS_PATH
from theseus_guard.tools.plan.scoring import report_with_held_ticket


class Verdict(NamedTuple):
    report: Report
    change: Change  # against the first baseline
    base: str  # the commit to give to `--base` for the same findings; empty for a first commit
    waiting: Waiting | None

    @property
    def range_flags(self) -> str:
        """These are the flags with which `theseus accept` meets the same findings."""
        return f"--base {self.base[:12]}" if self.base else ""

    @property
    def needs_attention(self) -> bool:
        return bool(self.report.findings or self.report.score)


def judge_event(
    workspace: Workspace, clone: Clone, event: Event, baseline: Baseline, ask: AskReviews | None
) -> Verdict:
    """Without `ask`, the change is past review, as in a merge queue, and its acceptances count."""
    bases, target = baseline
    clone.fetch_sources(event.head, *bases)
    files = workspace.git.files(event.head)
    changes = [workspace.change(base, event.head, files, target=target) for base in bases]
    if not changes:
        changes = [workspace.change(None, event.head, files)]
    waiting = None
    if ask and changes[0].settings.acceptance == "approved" and gate.added_acceptances(changes[0]):
        waiting = waiting_acceptances(clone, changes[0], ask)
    for change in changes:
        change.unapproved = waiting.entries if waiting else ()
    report = report_with_held_ticket(workspace.git, changes, event.move)
    if waiting:
        report = _without_advice_to_accept(report, waiting)
    base = _base_to_print(workspace.git, target, bases[0]) if target else ""
    return Verdict(report, changes[0], base, waiting)


def _base_to_print(git: Git, tip: str, merge_base: str) -> str:
    """The author surely has the merge base, but only the tip gives the same findings once its guards have changed."""
    guards = (SETTINGS_PATH, LOCKS_PATH, DECISIONS_FOLDER, ":(glob)**/.gitattributes")
    return tip if git.run("diff-tree", "-r", "--name-only", merge_base, tip, "--", *guards) else merge_base


def _without_advice_to_accept(report: Report, waiting: Waiting) -> Report:
    # To advise `accept` for these would send the author round in a circle.
    ruled = {entry.finding for entry in waiting.entries.values()}
    for entry in filter(relabels.accepts_whole_edit, waiting.entries.values()):
        ruled.update(finding.id for finding in relabels.covered_by(entry, report.findings))
    findings = [
        finding._replace(awaits_approval=True) if finding.id in ruled else finding for finding in report.findings
    ]
    return report._replace(findings=findings)


def verdict_markdown(verdict: Verdict, context: Context, then: str) -> str:
    """`then` says what to do on this host once someone has approved."""
    report, waiting = verdict.report, verdict.waiting
    if waiting is None:
        return report_markdown(report, context)
    first, *details = waiting.lines()
    note = "\n".join([f"⏳ {first} {then}", "", *details])
    shorter = context._replace(max_bytes=context.max_bytes - len(note.encode()) - len("\n\n"))
    heading, _, rest = report_markdown(report, shorter).partition("\n\n")
    return "\n\n".join([heading, note, rest])


def problem(error: Exception) -> str:
    return str(error) if isinstance(error, TheseusError | OSError) else f"internal error: {error!r}"


def failure_markdown(error: Exception) -> str:
    return f"### ❓ Theseus Guard could not check this change\n\n{code(problem(error))}"
