"""The lower part of the comment: verbatim share, knots and retention."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from theseus_guard.model import Place
from theseus_guard.output import wording
from theseus_guard.output.comment_actions import copy_line
from theseus_guard.output.comment_page import OPEN_ITEMS, Page, Section
from theseus_guard.output.markdown import code, collapsed, mermaid_label, sentence, table
from theseus_guard.output.plain import counted
from theseus_guard.output.structure import edge_marks, first_few, sides_of
from theseus_guard.report.verbatim import METHOD, Row
from theseus_guard.rules.areas.knots import Knot
from theseus_guard.rules.reasons.check import quote_of
from theseus_guard.rules.reasons.fates import Loss

if TYPE_CHECKING:
    from theseus_guard.report import Report
    from theseus_guard.rules.decisions.changes import DecisionChange

_SMALL_LINES = 150  # added and removed; below this the diff is quicker to read than a table about it
_NAMED = 3
_FILE_ROWS = 15
_GRAPH_KNOTS = 8


def _shares(page: Page, first_column: str, rows: Sequence[Row], limit: int) -> list[str]:
    shown = rows[: min(limit, page.items)]
    cells = [
        (code(row.name), f"{row.share}%", f"{row.matched:,} / {row.new_lines:,}", f"{row.added:,}", f"{row.moved:,}")
        for row in shown
    ]
    header = (first_column, "Verbatim", "Lines", "Added", "Of those, moved")
    return [*table(header, cells), *page.left_out(len(rows) - len(shown))] if rows else []


def _is_small(report: "Report") -> bool:
    return report.verbatim.total.added + report.verbatim.removed < _SMALL_LINES


def verbatim_section(page: Page, report: "Report") -> Section:
    total, regions = report.verbatim.total, [row for row in report.verbatim.regions if row.new_lines]
    line = f"Verbatim share: {wording.share(total)}"
    if len(regions) == 1:
        return [f"{line}, in {code(regions[0].name)}."]
    if not regions:
        return [f"{line}."]
    if len(regions) <= min(OPEN_ITEMS if _is_small(report) else _NAMED, page.items):
        return [f"{line}: {', '.join(f'{code(row.name)} {row.share}%' for row in regions)}."]
    rows = _shares(page, "Region", sorted(regions, key=lambda row: -row.added), len(regions))
    return [f"{line}.", "", *(collapsed(f"In {len(regions)} regions", rows) if len(regions) > OPEN_ITEMS else rows)]


def _notes(page: Page, report: "Report") -> list[str]:
    unresolved = [f"{code(place.name)} at {page.link(place)}" for place in report.knots.unresolved if place.name]
    return [
        *(f"- {sentence(line)}" for line in wording.verbatim_details(report.verbatim)),
        *(f"  {copy_line(page, copy)}" for copy in wording.untold_copies(report)[1][: min(_NAMED, page.items)]),
        *([f"- Imports that did not resolve: {first_few(unresolved, _NAMED)}"] if unresolved else []),
    ]


def details_section(page: Page, report: "Report") -> Section:
    if _is_small(report) or not report.verbatim.total.new_lines:
        return []
    files = sorted((row for row in report.verbatim.files if row.added), key=lambda row: -row.added)
    shifts = [row for row in wording.shape_rows(*report.shape) if row[1] != row[2]]
    parts = [
        table(("Shape of the changed files", "Before", "After"), shifts) if shifts else [],
        _shares(page, "File", files, _FILE_ROWS),
        _notes(page, report),
    ]
    return collapsed("Per file, shape and method", [*(line for part in parts if part for line in (*part, "")), METHOD])


def _knot(page: Page, knot: Knot) -> str:
    lines = ["- " + " ↔ ".join(map(code, knot.areas))]
    for source, target, edges in sides_of(knot):
        places = [page.link(Place(edge.path, edge.line)) + edge_marks(edge) for edge in edges]
        lines.append(f"  - {code(source)} → {code(target)}: {first_few(list(dict.fromkeys(places)), _NAMED)}")
    return "\n".join(lines)


def _graph(knots: Sequence[Knot]) -> Section:
    """Two areas and two arrows need no picture."""
    areas = dict.fromkeys(area for knot in knots for area in knot.areas)
    nodes = {area: f"a{number}" for number, area in enumerate(areas)}
    lines = [f"  {node}[{mermaid_label(area)}]" for area, node in nodes.items()]
    for knot in knots:
        first, second = map(nodes.get, knot.areas)
        lines += [f"  {first} -->|{len(knot.forward)}| {second}", f"  {second} -->|{len(knot.backward)}| {first}"]
    return ["```mermaid", "graph LR", *lines, "```"] if len(knots) > 1 else []


def knot_sections(page: Page, report: "Report") -> list[Section]:
    tied = [knot for knot, _ in report.knots.tied]
    title = "Knots tied (areas inferred from folders)" if report.areas_inferred else "Knots tied"
    return [
        page.section(title, tied, partial(_knot, page)),
        _graph(tied[:_GRAPH_KNOTS]),
        [wording.KNOT_QUESTION] if tied else [],
        page.section("Knots untied", report.knots.untied, lambda knot: "- " + " ↔ ".join(map(code, knot.areas))),
        [" ".join(report.unseen_imports)] if report.unseen_imports else [],
    ]


def _ticket(report: "Report", ticket: str) -> str:
    cited = list(map(code, report.retention.still_cited.get(ticket, [])))
    return f"- {code(ticket)}: {f'still cited in {first_few(cited, _NAMED)}' if cited else 'cited in no other comment'}"


def _loss(page: Page, loss: Loss) -> str:
    place = Place(loss.reason.document.path, loss.reason.comment.line)
    tickets = f", with {first_few(list(map(code, sorted(loss.tickets))), _NAMED)}" if loss.tickets else ""
    return f"- {loss.fate}{tickets}: {page.link(place, at_base=True)} {code(quote_of(loss))}"


def retention_sections(page: Page, report: "Report") -> list[Section]:
    """The losses stand open, and not folded, as far as they took a ticket with them."""
    retention, line = report.retention, partial(_loss, page)
    summary = f"{counted(len(retention.losses), 'reason')} lost: {wording.fates(retention)}"
    with_tickets = [loss for loss in retention.losses if loss.tickets]
    others = page.listed([loss for loss in retention.losses if not loss.tickets], line)
    return [
        page.section("Tickets dropped", list(retention.dropped_tickets), partial(_ticket, report), _NAMED),
        page.section("Reasons lost with a ticket", with_tickets, line, _NAMED),
        collapsed(summary, [*others, "", wording.retention_counts(retention)]) if retention.losses else [],
    ]


def _thinned(page: Page, change: "DecisionChange") -> str:
    gone = [page.link(site.place, at_base=True) for site in wording.gone_sites(change)]
    return f"- {wording.decision(change, code)}. Gone from {first_few(gone, _NAMED)}"


def clean_up_section(page: Page, report: "Report") -> Section:
    """Lists the decisions that lost sites. That asks nothing of a reviewer, so it is folded unless it is the aim."""
    title, thinned = wording.LOST_SITES, wording.thinned_decisions(report)
    if report.move == "consolidate":
        return page.section(title, thinned, partial(_thinned, page))
    return collapsed(f"{title}: {len(thinned):,}", page.listed(thinned, partial(_thinned, page))) if thinned else []
