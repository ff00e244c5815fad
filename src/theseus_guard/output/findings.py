"""Findings as terminal text and as JSON."""

from collections import Counter
from collections.abc import Callable, Sequence

from theseus_guard.model import Finding, Place
from theseus_guard.output.plain import counted, inert
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import with_relabels_joined

# From a verb and the id of a finding to the command line that does it. It is empty if the reader may not.
CommandFor = Callable[[str, str], str]

_SHOWN_PER_RULE = 40
_SHOWN_RELATED = 6
_COLOURS = {"block": "1;31", "warn": "33", "ask": "36", "accepted": "32"}
_PREFIXES = {"block": "", "warn": "warning: ", "ask": "question: ", "accepted": "accepted: "}


def span_text(place: Place) -> str:
    end = f"-{place.end_line}" if place.end_line > place.line else ""
    return f"{place.path}:{place.line}{end}"


def place_text(place: Place) -> str:
    return inert(f"{span_text(place)} {place.name}".rstrip())


def own_lines(finding: Finding) -> list[str]:
    """Repository text that a person needs beside the message. The evidence of other rules repeats their places."""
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


def _finding_lines(finding: Finding, command: CommandFor, colour: bool) -> list[str]:
    lines = [headline(finding, colour), *(f"  {inert(line)}" for line in own_lines(finding))]
    if finding.level == "accepted":
        return [*lines, f"  Reason: {inert(finding.reason)}"]
    lines += [f"  {place_text(place)}" for place in finding.related[:_SHOWN_RELATED]]
    if len(finding.related) > _SHOWN_RELATED:
        lines.append("  and more")
    if finding.restorable:
        lines.append(f"  Put it back: {command('restore', finding.id)}")
    elif RULES[finding.rule].accept_if:  # a notice says all in its message
        lines.append(f"  {RULES[finding.rule].help}")
    if can_be_accepted(finding):
        accept = command("accept", finding.id)
        way_out = f'{accept} --reason "…"' if accept else f"ask the user, who alone may rule on {finding.id}."
        lines.append(f"  If {RULES[finding.rule].accept_if}: {way_out}")
    return lines


def findings_text(findings: Sequence[Finding], command: CommandFor, colour: bool = False) -> str:
    seen: Counter[str] = Counter()
    blocks = []
    for finding in with_relabels_joined(findings):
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
            **({"reason": finding.reason} if finding.level == "accepted" else {}),
        }
        for finding in findings
    ]
