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


def with_acceptances(findings: Sequence[Finding], acceptances: Sequence[Acceptance], head: Snapshot) -> list[Finding]:
    """Marks the findings that are accepted, and leaves out the questions that are."""
    # A question uses up no acceptance, so that the verdict is the same whether or not questions are asked.
    reasons = _reasons_for([finding for finding in findings if finding.level != "ask"], acceptances, head)
    answered = {entry.finding for entry in acceptances}
    results = []
    for finding in findings:
        if finding.id in reasons:
            results.append(finding._replace(level="accepted", reason=reasons[finding.id]))
        elif finding.id not in answered:
            results.append(finding)
    return results


def _reasons_for(findings: Sequence[Finding], acceptances: Sequence[Acceptance], head: Snapshot) -> dict[str, str]:
    """Gives the reason of each accepted finding, by its id.

    An acceptance covers its own finding if that is there, or else one other for the same fault. An acceptance of a
    whole edit of the map covers all files of that edit.
    """
    ids = {finding.id for finding in findings}
    reasons = {}
    without_their_finding = []
    for entry in acceptances:
        if entry.finding in ids:
            reasons[entry.finding] = entry.reason
        elif accepts_whole_edit(entry):
            for finding in covered_by(entry, findings):
                reasons.setdefault(finding.id, entry.reason)
        else:
            without_their_finding.append(entry)
    for entry in without_their_finding:
        for finding in findings:
            if finding.id not in reasons and _is_same_fault(entry, finding, head):
                reasons[finding.id] = entry.reason
                break
    return reasons


def confirmed(finding: Finding, against_other: Sequence[Finding], head: Snapshot) -> Finding | None:
    """Gives the finding at the milder of its two levels, if it is new against the other parent of a merge too."""
    counterpart = _counterpart(finding, against_other, head)
    if counterpart is None:
        return None
    mildest = max(finding, counterpart, key=lambda one: LEVEL_ORDER.index(one.level))
    # Each branch brought one copy and neither did wrong, so the merge is told and not stopped.
    met_in_merge = counterpart.id != finding.id and finding.group is not None and mildest.level == "block"
    return finding._replace(level="warn" if met_in_merge else mildest.level, reason=mildest.reason)


def _counterpart(finding: Finding, others: Sequence[Finding], head: Snapshot) -> Finding | None:
    for other in others:
        if other.id == finding.id:
            return other
    for other in others:
        if (finding.group or other.line == finding.line) and _is_same_fault(finding, other, head):
            return other
    return None
