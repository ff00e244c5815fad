"""Names the cell of a notebook in each finding, since no editor of notebooks shows the lines of the file."""

from collections.abc import Iterable

from theseus_guard.messages import say
from theseus_guard.model import Finding, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rule_table import RULES


def with_cells(findings: Iterable[Finding], head: Snapshot) -> list[Finding]:
    return [_with_cells(finding, head) for finding in findings]


def _with_cells(finding: Finding, head: Snapshot) -> Finding:
    if cell := _cell_of(finding.place, head):
        finding = finding._replace(message=say(f"in {cell}, {{}}", finding.message))
    if RULES[finding.rule].check == "reasons":
        return finding  # its related place is a line of the base
    return finding._replace(related=tuple(_named(place, head) for place in finding.related))


def _named(place: Place, head: Snapshot) -> Place:
    cell = _cell_of(place, head)
    return place._replace(name=f"{place.name} ({cell})".lstrip()) if cell else place


def _cell_of(place: Place, head: Snapshot) -> str:
    part_at = head.language(place.path).part_at if head.is_parsed(place.path) else None
    if part_at is None or head.facts(place.path).refusal:
        return ""
    return part_at(head.content(place.path), place.line)
