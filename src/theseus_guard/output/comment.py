"""The report as the one comment of a pull request: the verdict, what a reviewer should do, then the measures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Finding
from theseus_guard.output import comment_actions as actions
from theseus_guard.output import comment_measures as measures
from theseus_guard.output import wording
from theseus_guard.output.comment_page import COMMENT_LIMIT, Context, Page, Section, fitted
from theseus_guard.output.markdown import code, collapsed, sentence
from theseus_guard.output.plain import counted
from theseus_guard.output.score import score_markdown

if TYPE_CHECKING:
    from theseus_guard.report import Report

__all__ = ["COMMENT_LIMIT", "Context", "findings_markdown", "report_markdown"]

_MARKS = {True: "✅", False: "❌", None: "⬜ unchecked:"}
_DELETED_IN_VIEW = 5


def _deleted(page: Page, report: "Report") -> Section:
    paths, shown = report.overview.deleted, min(report.overview.deleted_code, _DELETED_IN_VIEW, page.items)
    title = f"Deletes {counted(len(paths), 'file')}"
    others = page.listed(paths[shown:], lambda path: f"- {code(path)}")
    if not shown:
        return collapsed(title, others)
    line = f"{title}: {', '.join(map(code, paths[:shown]))}"
    return [line, "", *collapsed(f"and {len(paths) - shown:,} more", others)] if others else [f"{line}."]


def _sections(page: Page, report: "Report") -> list[Section]:
    checklist = page.section(
        f"Declared move: {report.move}", report.checklist, lambda item: f"- {_MARKS[item.done]} {sentence(item.text)}"
    )
    # A relabel is a finding, unless its rule is off.
    is_told = any(finding.rule == "relabel" for finding in report.findings)
    edits = [edit for edit in report.map_edits if edit.kind != "relabel" or not is_told]
    return [
        [actions.verdict(report.findings, page.context)],
        [wording.summary(report, lambda text: f"**{text}**", code)],
        *actions.finding_sections(page, report.findings),
        score_markdown(report.score),
        checklist,
        *actions.lead_sections(page, report),
        _deleted(page, report),
        measures.verbatim_section(page, report),
        *measures.knot_sections(page, report),
        page.section("Area map", wording.map_edits(edits, code), lambda line: f"- {line}"),
        *measures.retention_sections(page, report),
        measures.clean_up_section(page, report),
        measures.details_section(page, report),
        [wording.not_read(report)] if report.not_read else [],
    ]


def report_markdown(report: "Report", context: Context | None = None) -> str:
    given = context or Context()
    return fitted(given, lambda items: _sections(Page(given, items, report.base, report.head), report))


def findings_markdown(findings: Sequence[Finding], context: Context | None = None) -> str:
    given = context or Context()
    verdict = [actions.verdict(findings, given)]
    return fitted(given, lambda items: [verdict, *actions.finding_sections(Page(given, items), findings)])
