"""Runs the checks on a change, and applies levels and acceptances. Hook, command line and Action all come here."""

from collections.abc import Collection, Iterable, Sequence
from importlib import import_module

from theseus_guard.gate.acceptances import confirmed, with_acceptances
from theseus_guard.gate.cells import with_cells
from theseus_guard.gate.levels import levelled
from theseus_guard.ledger.entries import Acceptance, Entry, is_ledger_file, parse_entry
from theseus_guard.model import LEVEL_ORDER, Finding
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import CHECKS, RULES
from theseus_guard.rules import notices, with_distinct_ids
from theseus_guard.rules.copies.mirrors import said_once
from theseus_guard.rules.mends import with_mends
from theseus_guard.rules.reasons import merges as reasons_in_merges
from theseus_guard.settings import Settings

# Each has `check(change)`, and is imported only when its check runs.
_CHECK_MODULES = {
    "duplicates": "copies.check",
    "areas": "areas.map_check",
    "reasons": "reasons.check",
    "knots": "areas.import_check",
    "decisions": "decisions.check",
    "locks": "locks",
    "notices": "notices",
}


def blocks(findings: Iterable[Finding]) -> bool:
    return any(finding.level == "block" for finding in findings)


def judge(
    changes: Sequence[Change],
    only: Collection[str] = (),
    move: str | None = None,
    questions: bool = False,
    mend_questions: bool = True,
) -> list[Finding]:
    """`changes` holds one head against each of its parents. A finding counts if it is new against all of them.

    The exception is a reason that one side of a merge added and its resolution lost. With `questions`, the findings
    at the level `ask` are given too. An agent does without their mends, which cost as much as finding them.
    """
    for change in changes:
        change.wants_questions = questions
    checks = only or CHECKS
    findings = _new_against_all(changes, checks, move)
    if "reasons" in _switched_on(checks, changes[0].settings):
        findings += _lost_in_merges(changes, findings, move)
    if not questions:
        findings = without_questions(findings)
    head = changes[0].head
    if mend_questions:
        findings = with_mends(findings, head)
    else:
        findings = with_mends(without_questions(findings), head) + [one for one in findings if one.level == "ask"]
    return _in_order(with_cells(said_once(findings), head))


def _new_against_all(changes: Sequence[Change], checks: Collection[str], move: str | None) -> list[Finding]:
    findings = _judge_one(changes[0], checks, move)
    for change in changes[1:]:
        against_other = _judge_one(change, checks, move)
        results = [confirmed(finding, against_other, change.head) for finding in findings]
        findings = [finding for finding in results if finding]
    return findings


def without_questions(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.level != "ask"]


def _lost_in_merges(changes: Sequence[Change], told: Sequence[Finding], move: str | None) -> list[Finding]:
    known = {_reason_of(finding) for finding in told}
    lost = {_reason_of(finding): finding for finding in reasons_in_merges.check(changes)}
    new = [finding for reason, finding in lost.items() if reason not in known]
    return _levelled_and_accepted(new, changes[0], move) if new else []


def _reason_of(finding: Finding) -> tuple[str, int, str]:
    """Names a loss in the same way, whichever parent or merge shows it."""
    return finding.path, finding.line, finding.message.quote


def judge_all(workspace: Workspace, only: Collection[str] = (), revision: str | None = None) -> list[Finding]:
    """Judges the whole index, or a commit, against its ledger and locks."""
    from theseus_guard.rules import locks
    from theseus_guard.rules.copies import blessed
    from theseus_guard.rules.decisions import check as decisions

    snapshot = workspace.snapshot(revision)
    ledger = read_ledger(snapshot, snapshot.files)
    checks = _switched_on(only or CHECKS, snapshot.settings)
    found = blessed.beyond_the_ledger(workspace, snapshot, ledger) if "duplicates" in checks else []
    found += decisions.check_all(snapshot, ledger) if "decisions" in checks else []
    found += locks.check_all(snapshot) if "locks" in checks else []
    found += notices.unreadable_files(snapshot, snapshot.sources)
    # An accepted duplicate has raised its allowance already.
    accepted = [entry for entry in ledger.values() if isinstance(entry, Acceptance) and entry.rule != "duplicate"]
    findings = with_acceptances(_with_levels(found, snapshot.settings), accepted, snapshot)
    return _in_order(with_cells(with_mends(without_questions(findings), snapshot), snapshot))


def read_ledger(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, Entry]:
    entries = {path: parse_entry(path, snapshot.content(path)) for path in sorted(filter(is_ledger_file, paths))}
    return {path: entry for path, entry in entries.items() if entry}


def _switched_on(checks: Collection[str], settings: Settings) -> list[str]:
    on = {rule.check for name, rule in RULES.items() if settings.is_on(name)}
    return [check for check in CHECKS if check in checks and check in on]


def _judge_one(change: Change, checks: Collection[str], move: str | None) -> list[Finding]:
    names = (*_switched_on(checks, change.settings), "notices")
    modules = [import_module(f"theseus_guard.rules.{_CHECK_MODULES[name]}") for name in names]
    return _levelled_and_accepted([finding for module in modules for finding in module.check(change)], change, move)


def _levelled_and_accepted(findings: list[Finding], change: Change, move: str | None) -> list[Finding]:
    """Gives the findings their levels, and marks those that the change accepts."""
    findings = _with_levels(findings, change.settings, move, change.is_first)
    acceptances = [entry for path, entry in added_acceptances(change).items() if path not in change.unapproved]
    return with_acceptances(findings, acceptances, change.head)


def added_acceptances(change: Change) -> dict[str, Acceptance]:
    """An entry counts in the change that adds it. One that was only renamed or edited is an old one."""
    written = read_ledger(change.head, [file.path for file in change.files])
    old_ids = {change.base.files[path] for path in change.base.files if is_ledger_file(path)} if written else set()
    return {
        path: entry
        for path, entry in written.items()
        if isinstance(entry, Acceptance) and path not in change.base.files and change.head.files[path] not in old_ids
    }


def _with_levels(
    findings: Iterable[Finding], settings: Settings, move: str | None = None, is_first: bool = False
) -> list[Finding]:
    results = [levelled(finding, settings, move, is_first) for finding in with_distinct_ids(findings)]
    return [finding for finding in results if finding]


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Puts the gravest first. Questions go by their likelihood, and all others by their place."""

    def position(finding: Finding) -> tuple[int, float, str, int, str]:
        likelihood = finding.likelihood if finding.level == "ask" else 0.0
        return LEVEL_ORDER.index(finding.level), -likelihood, finding.path, finding.line, finding.id

    return sorted(findings, key=position)
