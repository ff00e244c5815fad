"""Findings as terminal text and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from theseus_guard.model import Finding, Place
from theseus_guard.output import mends
from theseus_guard.output.plain import counted, inert
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import with_relabels_joined
from theseus_guard.rules.copies.mirrors import is_family, with_families_joined

# From a verb and the id of a finding to the command line that does it. That is empty if the reader may not run it.
CommandFor = Callable[[str, str], str]

_SHOWN_PER_RULE = 40
_SHOWN_RELATED = 6
_SHOWN_OF_A_FAMILY = 20
_COLOURS = {"block": "1;31", "warn": "33", "ask": "36", "accepted": "32"}
_PREFIXES = {"block": "", "warn": "warning: ", "ask": "question: ", "accepted": "accepted: "}


def span_text(place: Place) -> str:
    end = f"-{place.end_line}" if place.end_line > place.line else ""
    return f"{place.path}:{place.line}{end}"


def place_text(place: Place) -> str:
    return inert(f"{span_text(place)} {place.name}".rstrip())


def own_lines(finding: Finding) -> list[str]:
    """Gives the evidence that a person needs beside the message. That of other rules only repeats their places."""
    return list(finding.evidence) if finding.rule == "relabel" else []


def can_be_accepted(finding: Finding) -> bool:
    return bool(RULES[finding.rule].accept_if) and finding.level != "ask" and not finding.awaits_approval


def tally(findings: Sequence[Finding]) -> str:
    levels = Counter(finding.level for finding in with_relabels_joined(findings))
    parts = [
        f"{levels['block']:,} blocking" if levels["block"] else "nothing blocks",
        counted(levels["warn"], "warning") if levels["warn"] else "",
        counted(levels["ask"], "question") if levels["ask"] else "",
        f"{levels['accepted']:,} accepted" if levels["accepted"] else "",
    ]
    return ", ".join(filter(None, parts))


def headline(finding: Finding, colour: bool = False) -> str:
    rule = f"\x1b[{_COLOURS[finding.level]}m{finding.rule}\x1b[0m" if colour else finding.rule
    return f"{inert(finding.path)}:{finding.line}: {rule}: {_PREFIXES[finding.level]}{inert(finding.message)}"


def as_shown(findings: Sequence[Finding]) -> list[Finding]:
    """Joins what a person should read once: the relabels of one edit of the map, and each family of copies."""
    return with_families_joined(with_relabels_joined(findings))


def family_row(finding: Finding) -> str:
    """Gives the settings that would let a family grow, and nothing for another finding."""
    if not is_family(finding):
        return ""
    members = [path for path, _ in finding.group.members] if finding.group else []
    return mends.parallel_row(
        [*members, *(part.path for part in finding.parts), *(one.path for one in finding.related)]
    )


def _finding_lines(finding: Finding, command: CommandFor, colour: bool) -> list[str]:
    lines = [headline(finding, colour), *(f"  {inert(line)}" for line in own_lines(finding))]
    if finding.level == "accepted":
        return [*lines, f"  Reason: {inert(finding.reason)}"]
    shown = _SHOWN_OF_A_FAMILY if is_family(finding) else _SHOWN_RELATED
    lines += [f"  {place_text(place)}" for place in finding.related[:shown]]
    if len(finding.related) > shown:
        lines.append("  and more")
    return lines + [f"  {line}" for line in _ways_out(finding, command)]


def _ways_out(finding: Finding, command: CommandFor) -> Iterator[str]:
    rule = RULES[finding.rule]
    if finding.restorable:
        yield f"Put it back: {command('restore', finding.id)}"
    elif finding.mend:
        yield from map(inert, mends.advice(finding))
    elif rule.accept_if:  # a notice says all in its message
        yield rule.help
    if ids := mends.fixable_ids(finding):
        yield f"To have it done: {command('fix', ' '.join(ids))}"
    if not can_be_accepted(finding):
        return
    accept = command("accept", finding.id)
    if not accept:
        yield f"If {rule.accept_if}: ask the user, who alone may rule on {finding.id}."
        return
    yield f'If {rule.accept_if}: {accept} --reason "…"'
    if row := family_row(finding):
        yield f"{mends.TO_LET_IT_GROW} {inert(row)}"


def findings_text(findings: Sequence[Finding], command: CommandFor, colour: bool = False) -> str:
    seen: Counter[str] = Counter()
    blocks = []
    for finding in as_shown(findings):
        seen[finding.rule] += 1
        if seen[finding.rule] <= _SHOWN_PER_RULE:
            blocks.append("\n".join(_finding_lines(finding, command, colour)))
    blocks += [
        f"{count - _SHOWN_PER_RULE:,} more of {rule} are left out; --format json lists them all."
        for rule, count in seen.items()
        if count > _SHOWN_PER_RULE
    ]
    return "\n\n".join([*blocks, f"theseus: {tally(findings)}"])


def place_json(place: Place) -> dict[str, object]:
    optional = {"name": place.name, "end_line": place.end_line}
    return {"path": place.path, "line": place.line} | {key: value for key, value in optional.items() if value}


def findings_json(findings: Sequence[Finding]) -> list[dict[str, object]]:
    return [
        {
            **{field: getattr(finding, field) for field in ("id", "rule", "level", "path", "line", "message")},
            **({"end_line": finding.end_line} if finding.end_line else {}),
            "related": list(map(place_json, finding.related)),
            **({"mend": mends.mend_json(finding.mend)} if finding.mend else {}),
            **({"reason": finding.reason} if finding.level == "accepted" else {}),
        }
        for finding in findings
    ]
