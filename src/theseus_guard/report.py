"""Findings and every measure of one change."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.checks.reasons import identified
from theseus_guard.languages.editing import edited_lines, source_lines
from theseus_guard.measures.knots import KnotChanges, knot_changes
from theseus_guard.measures.labels import Labels, MapEdit
from theseus_guard.measures.moves import Item, rebuild_checklist
from theseus_guard.measures.restoration import insertion_in
from theseus_guard.measures.retention import Retention, losses_of, measure_retention
from theseus_guard.measures.shape import Shape, file_shapes, summarise
from theseus_guard.measures.verbatim import Verbatim, measure_verbatim
from theseus_guard.model import Finding, Insertion
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.hunks import hunks_of


class Report(NamedTuple):
    base: str | None
    head: str | None  # None for the index
    findings: list[Finding]
    verbatim: Verbatim
    knots: KnotChanges
    areas_inferred: bool
    retention: Retention
    map_edits: list[MapEdit]
    shape: tuple[Shape, Shape]  # of the changed files, before and after
    not_read: list[str]  # changed source files in languages that we do not parse
    move: str | None
    checklist: list[Item]


class Suggestion(NamedTuple):
    """New text for a run of lines at head."""

    path: str
    first_line: int
    last_line: int
    lines: list[str]


def build_report(git: Git, changes: Sequence[Change], move: str | None = None) -> Report:
    """In a merge, the findings hold against every parent and the measures against the first."""
    change = changes[0]
    findings, labels = gate.judge(changes, move=move), Labels(change)
    sources = set(change.new_sources)
    added = {file.path: hunks_of(git, file).added for file in change.files if file.path in sources}
    verbatim = measure_verbatim(change, labels.new_area, added)
    before = summarise(file_shapes(change.base, change.old_sources))
    after = summarise(file_shapes(change.head, change.new_sources))
    reasons_lost = sum(finding.rule.startswith("reason-") and finding.level != "accepted" for finding in findings)
    sides = (change.base, change.head)
    return Report(
        base=change.base.commit,
        head=change.head.commit,
        findings=findings,
        verbatim=verbatim,
        knots=knot_changes(change, labels),
        areas_inferred=labels.inferred,
        retention=measure_retention(change, losses_of(change)),
        map_edits=labels.edits(),
        shape=(before, after),
        not_read=sorted(
            {
                file.path or file.old_path
                for file in change.files
                if any(
                    side.in_scope(path) and not side.is_parsed(path)
                    for side, path in zip(sides, (file.old_path, file.path), strict=True)
                )
            }
        ),
        move=move,
        checklist=rebuild_checklist(verbatim, before, after, reasons_lost) if move == "rebuild" else [],
    )


def suggestions(change: Change, report: Report, findings: Sequence[Finding]) -> Mapping[str, Suggestion]:
    """For each of `findings` that is a dropped reason, by its id: the edit that puts the reason back."""
    losses = {finding.related[0]: loss for finding, loss in identified(report.retention.losses)}
    dropped = ((finding.id, losses.get(finding.related[0])) for finding in findings if finding.restorable)
    return {
        identity: _suggestion(change, insertion_in(change, loss, loss.survivor))
        for identity, loss in dropped
        if loss and loss.survivor
    }


def _suggestion(change: Change, insertion: Insertion) -> Suggestion:
    lines = source_lines(change.head.language(insertion.path), change.head.content(insertion.path))
    replaced, new = edited_lines(lines, insertion)
    if replaced:
        return Suggestion(insertion.path, replaced.start + 1, replaced.stop, new)
    # A suggestion must replace something, so it takes in the line below, or at the end of a file the line above.
    if any(lines[replaced.start : replaced.start + 2]) or replaced.start + 1 < len(lines):
        return Suggestion(insertion.path, insertion.line, insertion.line, [*new, lines[replaced.start]])
    return Suggestion(insertion.path, insertion.line - 1, insertion.line - 1, [lines[replaced.start - 1], *new])
