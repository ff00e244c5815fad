"""A report as terminal text and as JSON."""

from collections.abc import Sequence

from theseus_guard.model import Place
from theseus_guard.output import wording
from theseus_guard.output.findings import CommandFor, findings_json, findings_text, place_json, place_text, span_text
from theseus_guard.output.plain import inert, table
from theseus_guard.output.score import score_json, score_lines
from theseus_guard.output.structure import (
    first_few,
    knot_json,
    knot_lines,
    shape_json,
    unresolved_json,
    unresolved_lines,
)
from theseus_guard.report import Report
from theseus_guard.report.verbatim import METHOD, Row, Verbatim
from theseus_guard.rules.decisions.changes import DecisionChange
from theseus_guard.rules.decisions.decision import Site
from theseus_guard.rules.reasons.check import quote_of
from theseus_guard.rules.reasons.retention import Retention
from theseus_guard.shares import percent

_SHOWN_ROWS = 30
_SHOWN_SITES = 3
_MARKS = {True: "[x]", False: "[ ]", None: "[?] unchecked:"}


def site_json(site: Site) -> dict[str, object]:
    return {"path": site.path, "line": site.line, "end_line": site.end_line, "name": site.name}


def _row_json(row: Row, key: str = "name") -> dict[str, object]:
    counts = {"new_lines": row.new_lines, "matched": row.matched, "share": row.share}
    return ({key: row.name} if key else {}) | counts | {"added": row.added, "moved": row.moved}


def _verbatim_json(verbatim: Verbatim) -> dict[str, object]:
    return {
        **_row_json(verbatim.total, key=""),
        "old_lines": verbatim.old_lines,
        "old_share": verbatim.surviving_share,
        "loose": {
            "matched": verbatim.loosely_matched,
            "share": percent(verbatim.loosely_matched, verbatim.total.new_lines),
        },
        "longest_run": {
            "lines": verbatim.longest_run,
            **(place_json(verbatim.run_start) if verbatim.run_start else {}),
        },
        "restyled": verbatim.restyled,
        "removed": verbatim.removed,
        "copied": verbatim.copied,
        "copies": [
            {**place_json(copy.place), "lines": copy.lines, "from": place_json(copy.origin)} for copy in verbatim.copies
        ],
        "character": verbatim.character,
        "regions": [_row_json(row) for row in verbatim.regions],
        "files": [_row_json(row, "path") for row in verbatim.files],
        "method": METHOD,
    }


def _retention_json(retention: Retention) -> dict[str, object]:
    reasons = [
        {
            "path": loss.reason.document.path,
            "line": loss.reason.comment.line,
            "text": loss.reason.comment.text,
            "fate": loss.fate,
        }
        for loss in retention.losses
    ]
    return {
        "tickets": dict(zip(("before", "after"), retention.tickets, strict=True)),
        "comment_lines": dict(zip(("before", "after"), retention.comment_lines, strict=True)),
        "tickets_dropped": list(retention.dropped_tickets),
        "dropped_from": retention.dropped_tickets,
        "still_cited": retention.still_cited,
        "reasons": reasons,
    }


def _decision_json(report: Report, change: DecisionChange) -> dict[str, object]:
    reuse = report.overview.reuses.get(change.after)
    return {
        "home": (reuse and reuse.home) or None,
        "detector": change.detector,
        "label": change.label,
        "before": len(change.before),
        "after": len(change.after),
        "gained": list(map(site_json, change.gained)),
        "lost": list(map(site_json, change.lost)),
        "sites": list(map(site_json, change.after)),
    }


def report_json(report: Report) -> dict[str, object]:
    return {
        "base": report.base,
        "head": report.head,
        "findings": findings_json(report.findings),
        "verbatim": _verbatim_json(report.verbatim),
        "knots": {
            "tied": [knot_json(knot) for knot, _ in report.knots.tied],
            "untied": list(map(knot_json, report.knots.untied)),
            "unresolved": unresolved_json(report.knots.unresolved),
            "inferred": report.areas_inferred,
            "notes": report.unseen_imports,
        },
        "retention": _retention_json(report.retention),
        "decisions": [_decision_json(report, change) for change in report.decisions],
        "map_edits": [edit._asdict() for edit in report.map_edits],
        "shape": {
            "before": shape_json(report.shape[0]),
            "after": shape_json(report.shape[1]),
            "worse": [
                {**place_json(one.place), "before": one.before, "after": one.after} for one in report.overview.worse
            ],
        },
        "deleted": report.overview.deleted,
        "not_read": report.not_read,
        **score_json(report.score),
        "move": {"name": report.move, "checklist": [item._asdict() for item in report.checklist]}
        if report.move
        else None,
    }


def _capped(title: str, lines: Sequence[str]) -> list[str]:
    more = [f"  and {len(lines) - _SHOWN_ROWS:,} more; --format json lists them all"] if lines[_SHOWN_ROWS:] else []
    return [title, *(f"  {inert(line)}" for line in lines[:_SHOWN_ROWS]), *more] if lines else []


def _share_lines(first_column: str, rows: list[Row]) -> list[str]:
    cells = [
        (row.name, f"{row.share}%", f"{row.matched:,}/{row.new_lines:,}", row.added, row.moved)
        for row in rows
        if row.new_lines
    ]
    header, *lines = table([(first_column, "verbatim", "lines", "added", "moved"), *cells], indent="")
    return _capped(f"  {header}", lines)


def _retention_lines(retention: Retention) -> list[str]:
    tickets = [
        f"{ticket}: "
        + (
            f"still cited in {', '.join(retention.still_cited[ticket][:3])}"
            if ticket in retention.still_cited
            else "cited in no other comment"
        )
        for ticket in retention.dropped_tickets
    ]
    reasons = [
        f"{loss.reason.document.path}:{loss.reason.comment.line} {loss.fate}: {quote_of(loss)}"
        for loss in retention.losses
    ]
    return [
        wording.retention_counts(retention),
        *_capped("Tickets dropped:", tickets),
        *_capped("Reasons lost:", reasons),
    ]


def _decision_line(report: Report, change: DecisionChange) -> str:
    if change.growth > 0:
        return f"{wording.decision(change)}. {wording.reuse(report, change, str, span_text)}"
    gone = first_few([span_text(site.place) for site in wording.gone_sites(change)], _SHOWN_SITES)
    return f"{wording.decision(change)}. Gone from {gone}"


def _copy_line(place: Place, origin: Place, lines: int) -> str:
    return f"{span_text(place)}: {lines:,} lines, as in {span_text(origin)}"


def report_text(report: Report, command: CommandFor, colour: bool) -> str:
    """A terminal shows the end, so what to act on comes last."""
    verbatim, knots, overview = report.verbatim, report.knots, report.overview
    sections = [
        [inert(wording.summary(report)), f"Verbatim share: {wording.share(verbatim.total)}."],
        score_lines(report.score),
        _capped(f"Declared move: {report.move}", [f"{_MARKS[item.done]} {item.text}" for item in report.checklist]),
        _share_lines("region", verbatim.regions),
        _share_lines("file", verbatim.files),
        _capped(f"Method: {METHOD}", wording.verbatim_details(verbatim)),
        table([("shape of the changed files", "before", "after"), *wording.shape_rows(*report.shape)]),
        _capped("Deleted:", list(overview.deleted)),
        *([inert(f"Knot tied: {' ↔ '.join(knot.areas)}"), *knot_lines(knot)] for knot, _ in knots.tied),
        [inert(f"Knot untied: {' ↔ '.join(knot.areas)}") for knot in knots.untied],
        [*unresolved_lines(knots.unresolved), *report.unseen_imports],
        _retention_lines(report.retention),
        _capped("Area map:", wording.map_edits(report.map_edits)),
        [wording.not_read(report)] if report.not_read else [],
        _capped(f"{wording.LOST_SITES}:", [_decision_line(report, one) for one in wording.thinned_decisions(report)]),
        _capped(f"{wording.GAINED_SITES}:", [_decision_line(report, one) for one in wording.grown_decisions(report)]),
        _capped("Copied lines:", [_copy_line(*copy) for copies in wording.untold_copies(report) for copy in copies]),
        _capped(
            "Much more complex or longer:", [f"{place_text(one.place)}: {wording.worse(one)}" for one in overview.worse]
        ),
        [findings_text(report.findings, command, colour)],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)
