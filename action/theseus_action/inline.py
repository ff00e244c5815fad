"""Review comments on the offending lines."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from theseus_guard.model import LEVEL_ORDER, Finding, Place
from theseus_guard.output import mends
from theseus_guard.output.comment import Context
from theseus_guard.output.findings import can_be_accepted
from theseus_guard.output.markdown import code, sentence
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.hunks import hunks_of
from theseus_guard.report import Report, Suggestion, suggestions
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import with_relabels_joined
from theseus_guard.settings import SETTINGS_PATH

MAX_INLINE_COMMENTS = 10
_MAX_SUGGESTION = 10_000  # characters
_RELATED = 3
_ABOUT_WHOLE_FILES = ("settings", "unreadable")
_MAP_EDIT = "m-map"  # in place of an id, so that one edit is told once however it grows
_NOT_UTF8 = re.compile("[\ud800-\udfff\ufffd]")  # what decoding leaves of such bytes
_LONE_CR = re.compile(rb"\r(?!\n)")  # ends a line for Python and for Markdown, but not for git


class InlineComment(NamedTuple):
    finding: str  # its id
    path: str
    first_line: int
    last_line: int
    text: str


def inline_comments(git: Git, change: Change, report: Report, context: Context) -> list[InlineComment]:
    """Comments on the gravest findings in the diff. GitHub rejects a whole review for one line outside it."""
    files = {file.path: file for file in change.files if file.path and not _NOT_UTF8.search(file.path)}
    hunks = cache(lambda path: hunks_of(git, files[path]))
    fixes = suggestions(change, report, report.findings)
    faults = [
        one
        for one in with_relabels_joined(report.findings)
        if one.level != "accepted" and one.rule not in _ABOUT_WHOLE_FILES
    ]

    def shown_part(path: str, first_line: int, last_line: int) -> range:
        """A comment stays within one hunk, so of a longer span it takes the first part that the diff shows."""
        shown = hunks(path).shown if path in files else ()
        parts = (range(max(first_line, hunk.start), min(last_line + 1, hunk.stop)) for hunk in shown)
        return next(filter(None, parts), range(0))

    def comment_on_map(finding: Finding) -> InlineComment | None:
        """The fault is in the map, and the files that it gives away are seldom in the diff."""
        if SETTINGS_PATH not in files or not (edit := hunks(SETTINGS_PATH)).shown:
            return None
        line = min(edit.added, default=edit.shown[0].start)
        about = "" if finding.path == SETTINGS_PATH else f"About {code(finding.path)}:\n\n"
        return InlineComment(_MAP_EDIT, SETTINGS_PATH, line, line, about + _text(finding, context, report.head, ""))

    def comment_on(finding: Finding) -> InlineComment | None:
        if finding.rule == "relabel":
            return comment_on_map(finding)
        if (fix := fixes.get(finding.id)) and _arrives_intact(fix, change):
            lines = range(fix.first_line, fix.last_line + 1)
            if shown_part(fix.path, fix.first_line, fix.last_line) == lines:
                text = _text(finding, context, report.head, _suggestion_block(fix.lines))
                return InlineComment(finding.id, fix.path, fix.first_line, fix.last_line, text)
        if lines := shown_part(finding.path, finding.line, max(finding.line, finding.end_line)):
            text = _text(finding, context, report.head, "")
            return InlineComment(finding.id, finding.path, lines[0], lines[-1], text)
        return None

    return list(islice(filter(None, map(comment_on, _taking_turns(faults))), MAX_INLINE_COMMENTS))


def _taking_turns(findings: Sequence[Finding]) -> list[Finding]:
    """Puts the gravest first. Within a level the rules take turns, so that one cannot crowd out the others."""
    seen: Counter[tuple[str, str]] = Counter()

    def turn(finding: Finding) -> tuple[int, int]:
        seen[finding.level, finding.rule] += 1
        return LEVEL_ORDER.index(finding.level), seen[finding.level, finding.rule]

    return sorted(findings, key=turn)


def _arrives_intact(fix: Suggestion, change: Change) -> bool:
    """GitHub commits a suggestion as UTF-8, whatever the encoding of the file."""
    text, content = "\n".join(fix.lines), change.head.content(fix.path)
    fits_encoding = text.isascii() or change.head.language(fix.path).encoding(content).startswith("utf-8")
    is_garbled = _NOT_UTF8.search(text) or "\r" in text or _LONE_CR.search(content)
    return fits_encoding and not is_garbled and len(text) <= _MAX_SUGGESTION


def _suggestion_block(lines: Sequence[str]) -> str:
    """The lines must stay as they are, so the fence outgrows any run of backticks in them."""
    longest_run = max(map(len, re.findall("`+", "\n".join(lines))), default=0)
    fence = "`" * max(3, longest_run + 1)
    return "\n".join([f"{fence}suggestion", *lines, fence])


def _mark(finding: Finding) -> str:
    return f"{'⛔' if finding.level == 'block' else '⚠️'} **{finding.rule}**"


def _link(place: Place, context: Context, head: str | None) -> str:
    lines = f"L{place.line}-L{place.end_line}" if place.end_line > place.line else f"L{place.line}"
    address = f"{context.blob_url}/{head}/{quote(place.path, errors='surrogateescape')}#{lines}"
    return f"[{code(f'{place.path}:{place.line}')}]({address})"


def _text(finding: Finding, context: Context, head: str | None, suggestion: str) -> str:
    # The places of a lost reason are in the base.
    related = () if RULES[finding.rule].check == "reasons" else finding.related[:_RELATED]
    twins = [_link(place, context, head) for place in related]
    arguments = f"{finding.id} {context.accept_flags}"
    rule = RULES[finding.rule]
    way_out = f'If {rule.accept_if}: `theseus accept {arguments} --reason "…"`'
    paragraphs = [
        f"{_mark(finding)}: {sentence(finding.message)}" + (f". See {', '.join(twins)}." if twins else ""),
        "\n".join(f"- {code(line)}" for line in finding.evidence) if finding.rule == "relabel" else "",
        suggestion or (f"Put it back: `theseus restore {arguments}`" if finding.restorable else ""),
        "\n".join(f"- {sentence(line)}" for line in mends.advice(finding)),
        (way_out if finding.mend else f"{rule.help} {way_out}") if can_be_accepted(finding) else "",
    ]
    return "\n\n".join(filter(None, paragraphs))
