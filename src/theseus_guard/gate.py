"""Runs the checks on a change, and applies levels and acceptances. Hook, command line and Action all come here."""

from collections.abc import Collection, Iterable, Sequence
from importlib import import_module
from types import ModuleType

from theseus_guard.checks import notices, with_distinct_ids
from theseus_guard.ledger import Acceptance, Entry, is_ledger_file, parse_entry
from theseus_guard.model import Finding, Level
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import CHECKS, RULES
from theseus_guard.settings import Settings

_LEVEL_ORDER: tuple[Level, ...] = ("block", "warn", "accepted")


def blocks(findings: Iterable[Finding]) -> bool:
    return any(finding.level == "block" for finding in findings)


def judge(changes: Sequence[Change], only: Collection[str] = (), move: str | None = None) -> list[Finding]:
    """`changes` holds one head against each of its parents. A finding counts if it is new against all of them."""
    findings, *others = (_judge_one(change, only or CHECKS, move) for change in changes)
    for against_other in others:
        findings = [merged for finding in findings if (merged := _confirmed(finding, against_other))]
    return _in_order(findings)


def judge_all(snapshot: Snapshot, only: Collection[str] = ()) -> list[Finding]:
    """The whole snapshot against its ledger and locks."""
    ledger = read_ledger(snapshot, snapshot.files)
    modules = _modules(only or CHECKS, snapshot.settings)
    found = [
        finding for module in modules if hasattr(module, "check_all") for finding in module.check_all(snapshot, ledger)
    ]
    found += notices.unreadable_files(snapshot, snapshot.sources)
    # An accepted duplicate has raised its allowance already.
    rulings = [entry for entry in ledger.values() if isinstance(entry, Acceptance) and entry.rule != "duplicate"]
    return _in_order(_with_acceptances(_with_levels(found, snapshot.settings), rulings))


def read_ledger(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, Entry]:
    entries = {path: parse_entry(path, snapshot.content(path)) for path in sorted(filter(is_ledger_file, paths))}
    return {path: entry for path, entry in entries.items() if entry}


def _modules(checks: Collection[str], settings: Settings) -> list[ModuleType]:
    on = {rule.check for name, rule in RULES.items() if settings.level(name) != "off"}
    return [import_module(f"theseus_guard.checks.{check}") for check in CHECKS if check in checks and check in on]


def _judge_one(change: Change, checks: Collection[str], move: str | None) -> list[Finding]:
    settings = change.settings
    if move == "rebuild":
        settings = settings._replace(rules=(*settings.rules, ("reason-rewritten", "block")))
    acceptances = _added_acceptances(change)
    modules = [*_modules(checks, settings), notices]
    findings = _with_levels((finding for module in modules for finding in module.check(change)), settings)
    if change.is_first:
        findings = [finding._replace(level="warn") for finding in findings]
    return _with_acceptances(findings, acceptances)


def _added_acceptances(change: Change) -> list[Acceptance]:
    """An entry counts in the change that adds it. One that was only renamed or edited is an old one."""
    written = read_ledger(change.head, [file.path for file in change.files])
    old_ids = {change.base.files[path] for path in change.base.files if is_ledger_file(path)} if written else set()
    added = (
        entry
        for path, entry in written.items()
        if path not in change.base.files and change.head.files[path] not in old_ids
    )
    return [entry for entry in added if isinstance(entry, Acceptance)]


def _with_levels(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    levelled = ((finding, settings.level(finding.rule)) for finding in with_distinct_ids(findings))
    return [
        finding._replace(level="warn") if level == "warn" else finding for finding, level in levelled if level != "off"
    ]


def _names_same_fault(one: Finding | Acceptance, other: Finding) -> bool:
    """Over a wider range, or against another parent, the same fault can have another id."""
    if one.group and other.group:
        from theseus_guard.measures.allowance import affinity

        return one.rule == other.rule and affinity(one.group, other.group) > 0
    # A reason that one commit dropped is rewritten over a range in which its code changes too.
    is_same_rule = one.rule == other.rule or RULES[one.rule].check == RULES[other.rule].check == "reasons"
    return is_same_rule and bool(one.subject) and one.subject == other.subject


def _with_acceptances(findings: Sequence[Finding], acceptances: Sequence[Acceptance]) -> list[Finding]:
    """Each acceptance covers one finding: its own if that is there."""
    by_id = {finding.id: finding for finding in findings}
    reasons = {entry.finding: entry.reason for entry in acceptances if entry.finding in by_id}
    for entry in acceptances:
        open_findings = (finding for finding in findings if finding.id not in reasons)
        stand_in = (
            None
            if entry.finding in by_id
            else next((finding for finding in open_findings if _names_same_fault(entry, finding)), None)
        )
        if stand_in:
            reasons[stand_in.id] = entry.reason
    return [
        finding._replace(level="accepted", reason=reasons[finding.id]) if finding.id in reasons else finding
        for finding in findings
    ]


def _confirmed(finding: Finding, against_other: Sequence[Finding]) -> Finding | None:
    same = next((other for other in against_other if other.id == finding.id), None)
    kin = same or next((other for other in against_other if _names_same_fault(finding, other)), None)
    if kin is None:
        return None
    mildest = max(finding, kin, key=lambda one: _LEVEL_ORDER.index(one.level))
    # Each branch brought one copy and neither did wrong, so the merge is told and not stopped.
    met_in_merge = same is None and finding.group is not None and mildest.level == "block"
    return finding._replace(level="warn" if met_in_merge else mildest.level, reason=mildest.reason)


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda finding: (_LEVEL_ORDER.index(finding.level), finding.path, finding.line, finding.id)
    )
