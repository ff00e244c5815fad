"""Findings and every measure of one change.

The gate gives the findings. Verbatim share, knots, retention, shape and decisions are then measured against the first
parent, and a declared move gets its done-when list from `checklists`. No measure gates.

Cannot see whether behaviour is the same: that takes `judge`, which runs the code.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.messages import say
from theseus_guard.model import Finding, Insertion
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.hunks import added_lines
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.checklists import CHECKLISTS, Evidence, Item, Score
from theseus_guard.report.overview import Overview, overview
from theseus_guard.report.shape import Shape, file_shapes, summarise
from theseus_guard.report.verbatim import Verbatim, measure_verbatim
from theseus_guard.rules import notices
from theseus_guard.rules.areas.knot_changes import KnotChanges, knot_changes
from theseus_guard.rules.areas.labels import Labels, MapEdit
from theseus_guard.rules.decisions.changes import DecisionChange, decision_changes
from theseus_guard.rules.reasons.check import with_findings
from theseus_guard.rules.reasons.losses import losses_of
from theseus_guard.rules.reasons.placement import insertion_in
from theseus_guard.rules.reasons.retention import Retention, measure_retention
from theseus_guard.source.languages import unseen_imports
from theseus_guard.source.syntax.editing import edited_lines, source_lines

_FORMATTING = b" \t\r\n'\"(),;\\"
_STRING_PREFIX = rb"f(?=['\"])"  # it is repeated when a string is wrapped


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
    decisions: Sequence[DecisionChange] = ()  # those that gained or lost sites
    overview: Overview = Overview()
    unseen_imports: Sequence[str] = ()  # a sentence for each changed language whose text does not show them all
    score: Score | None = None  # of the ticket that the change works from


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
    added = added_lines(
        git, change.base.commit, change.head.commit, [one for one in change.files if one.path in sources]
    )
    reformatted = _reformatted(change)
    verbatim = measure_verbatim(change, labels.new_area, added, reformatted)
    before = summarise(file_shapes(change.base, change.old_sources))
    after = summarise(file_shapes(change.head, change.new_sources))
    reasons_lost = sum(finding.rule.startswith("reason-") and finding.level != "accepted" for finding in findings)
    knots, decisions = knot_changes(change, labels), decision_changes(change.without(reformatted))
    evidence = Evidence(
        change, verbatim, knots, (before, after), decisions, reasons_lost, _unseen(change) if move else []
    )
    return Report(
        base=change.base.commit,
        head=change.head.commit,
        findings=findings,
        verbatim=verbatim,
        knots=knots,
        areas_inferred=labels.inferred,
        retention=measure_retention(change, losses_of(change)),
        map_edits=labels.edits(),
        shape=(before, after),
        not_read=_not_read(change),
        move=move,
        checklist=CHECKLISTS[move](evidence) if move else [],
        decisions=decisions,
        overview=overview(git, change, labels, decisions),
        unseen_imports=unseen_imports(change.head, change.new_sources),
    )


def _reformatted(change: Change) -> set[str]:
    """Gives the files in which only what a formatter writes has changed. Nothing in them is new."""
    kept = [path for path in change.new_sources if change.old_paths.get(path) == path]
    return {path for path in kept if _unformatted(change.base, path) == _unformatted(change.head, path)}


def _unformatted(snapshot: Snapshot, path: str) -> bytes:
    return re.sub(_STRING_PREFIX, b"", snapshot.content(path)).translate(None, _FORMATTING)


def _not_read(change: Change) -> list[str]:
    def is_unread(side: Snapshot, path: str) -> bool:
        return side.in_scope(path) and not side.is_parsed(path)

    files = (
        file for file in change.files if is_unread(change.base, file.old_path) or is_unread(change.head, file.path)
    )
    return sorted({file.path or file.old_path for file in files})


def _out_of_scope(change: Change) -> Iterator[str]:
    """Gives the new paths of source files that are no longer measured. Git calls a much edited one deleted."""
    deleted = {basename(path) for path in change.old_sources if path not in change.new_paths}
    heirs = {change.new_paths.get(path) for path in change.old_sources}
    for file in change.files:
        is_heir = file.path in heirs if file.old_path else basename(file.path) in deleted
        if is_heir and not change.head.is_source(file.path):
            yield file.path


def _unseen(change: Change) -> list[str]:
    why = {path: "could not be fully read before" for path in change.old_sources if change.base.problem(path)}
    why |= dict.fromkeys(_not_read(change), "is in a language that is not parsed")
    why |= dict.fromkeys(_out_of_scope(change), "is now out of scope")
    # Asked directly, since the settings can switch these findings off.
    for notice in notices.check(change):
        if notice.rule == "unreadable":
            why[notice.path] = "cannot be fully read"
    return [say("{} {}", path, say(cause)) for path, cause in sorted(why.items())]


def suggestions(change: Change, report: Report, findings: Sequence[Finding]) -> Mapping[str, Suggestion]:
    """Gives the edit that puts each dropped reason back, by the id of its finding."""
    losses = {finding.related[0]: loss for finding, loss in with_findings(report.retention.losses)}
    edits = {}
    for finding in findings:
        loss = losses.get(finding.related[0]) if finding.restorable else None
        if loss and loss.survivor:
            edits[finding.id] = _suggestion(change, insertion_in(change, loss, loss.survivor))
    return edits


def _suggestion(change: Change, insertion: Insertion) -> Suggestion:
    lines = source_lines(change.head.language(insertion.path), change.head.content(insertion.path))
    replaced, new = edited_lines(lines, insertion)
    if replaced:
        return Suggestion(insertion.path, replaced.start + 1, replaced.stop, new)
    # A suggestion must replace something, so it takes in the line below, or at the end of a file the line above.
    if any(lines[replaced.start : replaced.start + 2]) or replaced.start + 1 < len(lines):
        return Suggestion(insertion.path, insertion.line, insertion.line, [*new, lines[replaced.start]])
    return Suggestion(insertion.path, insertion.line - 1, insertion.line - 1, [lines[replaced.start - 1], *new])
