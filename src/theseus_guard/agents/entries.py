"""One finding in words for an agent. It never offers `accept`."""

from textwrap import dedent

from theseus_guard.agents.feedback import count_that_fits, quoted
from theseus_guard.console.command import program
from theseus_guard.messages import Message
from theseus_guard.model import Finding, Place
from theseus_guard.output.mends import advice, fixable_ids
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rule_table import RULES

_LEVELS = {"block": "blocks", "warn": "warning", "ask": "question", "accepted": "accepted"}
_EVIDENCE_LENGTH = 1600
_LONGEST_ENTRY = 6000  # as JSON, so that any one can be told
_SHOWN_RELATED = 3
_SHOWN_EVIDENCE = 6
_TWIN_LINES = 30
_TWIN_LENGTH = 1500


def place_text(place: Place) -> str:
    lines = f"lines {place.line}-{place.end_line}" if place.end_line > place.line else f"line {place.line}"
    return f"{quoted(place.path)} {lines}" + (f", {quoted(place.name, 100)}" if place.name else "")


def entry(finding: Finding, head: Snapshot, fix: str = "") -> str:
    """`fix` is the command that mends the finding, if one is known to."""
    is_quoted_below = bool(finding.message.quote and finding.evidence)
    lines = [
        f"{finding.rule} ({_LEVELS[finding.level]}, {finding.id}) in {place_text(finding.place)}",
        f"  Found: {quoted(finding.message.without_quote if is_quoted_below else finding.message, 400)}",
    ]
    if finding.level == "ask" and finding.related and RULES[finding.rule].check == "duplicates":
        return "\n".join([*lines, *_question_on_a_copy(finding.related[0], head)])
    lines += [f"  See: {place_text(place)}" for place in finding.related[:_SHOWN_RELATED]]
    step, *details = [_words(message) for message in advice(finding)] or [RULES[finding.rule].help]
    lines += [f"  Do: {step}", *(f"    {detail}" for detail in details)]
    evidence = finding.evidence[:_SHOWN_EVIDENCE]
    if finding.mend and finding.mend.signature:
        evidence = (finding.mend.signature,)
    lines += [f"    {quoted(text, _EVIDENCE_LENGTH // len(evidence))}" for text in evidence]
    if fix:
        lines.append(f"  Or have it done: {fix}")
    return "\n".join(lines[: count_that_fits(lines, _LONGEST_ENTRY)])


def fix_command(finding: Finding, base: str | None) -> str:
    """The command that mends a finding of `check --worktree` against this base. It is empty unless it will succeed."""
    ids = [finding.id] if finding.restorable else fixable_ids(finding)
    flags = ["--worktree", "--base", base[:12]] if base else ["--worktree"]
    return " ".join([program(), "fix", *ids, *flags]) if ids else ""


def _words(message: Message) -> str:
    return "".join(part.text if part.kind == "words" else quoted(part.text) for part in message.parts)


def _question_on_a_copy(twin: Place, head: Snapshot) -> list[str]:
    """Shows enough of the existing code to decide without opening its file."""
    lines = [f"  See: {place_text(twin)}"]
    if twin.path in head.files:
        code = head.text(twin.path).split("\n")[twin.line - 1 : twin.lines[-1]]
        shown = [line.rstrip() for line in code[:_TWIN_LINES]] + (["…"] if len(code) > _TWIN_LINES else [])
        text = dedent("\n".join(shown))
        lines.append(f"    {quoted(text, _TWIN_LENGTH)}")
    return [
        *lines,
        "  Does this do your job, or a large part of it? Then call it or share it, and do not write it again.",
    ]
