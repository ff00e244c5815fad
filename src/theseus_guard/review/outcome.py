"""Measures the change of an event, and words the verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.model import TheseusError
from theseus_guard.output.comment import Context, report_markdown
from theseus_guard.output.markdown import code
from theseus_guard.repo.change import Change
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report import Report
from theseus_guard.review.approval import AskReviews, Waiting, needs_approval, waiting_acceptances
from theseus_guard.review.clone import Clone
from theseus_guard.review.event import Event
from theseus_guard.rules.areas import relabels
from theseus_guard.tools.plan.scoring import report_with_held_ticket


class Verdict(NamedTuple):
    report: Report
    change: Change  # against the first baseline
    waiting: Waiting | None = None
    rests_on_reviews: bool = False

    @property
    def range_flags(self) -> str:
        """As `theseus accept` needs them."""
        return f"--base {self.report.base[:12]}" if self.report.base else ""

    @property
    def needs_attention(self) -> bool:
        return bool(self.report.findings or self.report.score)


def judge_event(
    workspace: Workspace, clone: Clone, event: Event, bases: Sequence[str | None], ask: AskReviews | None
) -> Verdict:
    """Without `ask`, the change is past review, as in a merge queue, and its acceptances count."""
    clone.fetch_sources(event.head, *filter(None, bases))
    files = workspace.git.files(event.head)
    changes = [workspace.change(base, event.head, files) for base in bases]
    target = event.base or f"refs/remotes/origin/{event.default_branch}"
    if not (ask and gate.added_acceptances(changes[0]) and needs_approval(workspace, changes[0], target)):
        return Verdict(report_with_held_ticket(workspace.git, changes, event.move), changes[0])
    waiting = waiting_acceptances(clone, changes[0], ask)
    for change in changes:
        change.unapproved = waiting.entries if waiting else ()
    report = report_with_held_ticket(workspace.git, changes, event.move)
    if not waiting:
        return Verdict(report, changes[0], rests_on_reviews=True)
    # To advise `accept` for these would send the author round in a circle.
    ruled = {entry.finding for entry in waiting.entries.values()}
    for entry in filter(relabels.accepts_whole_edit, waiting.entries.values()):
        ruled.update(finding.id for finding in relabels.covered_by(entry, report.findings))
    findings = [
        finding._replace(awaits_approval=True) if finding.id in ruled else finding for finding in report.findings
    ]
    return Verdict(report._replace(findings=findings), changes[0], waiting, rests_on_reviews=True)


def verdict_markdown(report: Report, context: Context, waiting: Waiting | None, then: str) -> str:
    """`then` says what to do on this host once someone has approved."""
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
