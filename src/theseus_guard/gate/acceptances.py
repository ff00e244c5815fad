"""Matches findings with the acceptances that cover them, and with those against the other parents of a merge."""

from collections.abc import Sequence

from theseus_guard.ledger.entries import Acceptance
from theseus_guard.model import LEVEL_ORDER, Finding
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import accepts_whole_edit, covered_by


def _is_same_fault(one: Finding | Acceptance, other: Finding, head: Snapshot) -> bool:
    """Over a wider range, or against another parent, the same fault can have another id."""
    if one.group and other.group:
        from theseus_guard.rules.copies.allowance import affinity

        return affinity(one.group, other.group, head) > 0
    # A reason that one commit dropped is rewritten over a range in which its code changes too.
    is_same_rule = one.rule == other.rule or RULES[one.rule].check == RULES[other.rule].check == "reasons"
    is_same_file = one.path == other.path or one.path not in head.files
    return is_same_rule and is_same_file and bool(set(one.subject.split()) & set(other.subject.split()))


def _whole_rulings(findings: Sequence[Finding], acceptances: Sequence[Acceptance]) -> dict[str, str]:
    """The reason for each finding that a ruling on a whole edit of the map covers."""
    entries = filter(accepts_whole_edit, acceptances)
    return {finding.id: entry.reason for entry in entries for finding in covered_by(entry, findings)}


def with_acceptances(findings: Sequence[Finding], acceptances: Sequence[Acceptance], head: Snapshot) -> list[Finding]:
    """Each acceptance covers one finding: its own if that is there. One on a whole edit of the map covers its files."""
    ids = {finding.id for finding in findings}
    reasons = _whole_rulings(findings, acceptances)
    reasons |= {entry.finding: entry.reason for entry in acceptances if entry.finding in ids}
    for entry in (entry for entry in acceptances if entry.finding not in ids and not accepts_whole_edit(entry)):
        uncovered = (finding for finding in findings if finding.id not in reasons)
        if stand_in := next((finding for finding in uncovered if _is_same_fault(entry, finding, head)), None):
            reasons[stand_in.id] = entry.reason
    return [
        finding._replace(level="accepted", reason=reasons[finding.id]) if finding.id in reasons else finding
        for finding in findings
    ]


def confirmed(finding: Finding, against_other: Sequence[Finding], head: Snapshot) -> Finding | None:
    """The finding, at the milder of its levels, if it is new against the other parent too."""
    same = next((other for other in against_other if other.id == finding.id), None)
    nearby = (other for other in against_other if finding.group or other.line == finding.line)
    kin = same or next((other for other in nearby if _is_same_fault(finding, other, head)), None)
    if kin is None:
        return None
    mildest = max(finding, kin, key=lambda one: LEVEL_ORDER.index(one.level))
    # Each branch brought one copy and neither did wrong, so the merge is told and not stopped.
    met_in_merge = same is None and finding.group is not None and mildest.level == "block"
    return finding._replace(level="warn" if met_in_merge else mildest.level, reason=mildest.reason)
