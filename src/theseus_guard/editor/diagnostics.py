"""Findings and edits as the types of the Language Server Protocol."""

from difflib import SequenceMatcher
from io import StringIO
from pathlib import Path

from lsprotocol import types

from theseus_guard.editor.checkout import Edit
from theseus_guard.messages import say
from theseus_guard.model import Finding
from theseus_guard.output import mends
from theseus_guard.output.findings import can_be_accepted
from theseus_guard.output.plain import inert
from theseus_guard.rule_table import RULES

SOURCE = "theseus"
MEND, ACCEPT = "theseus.mend", "theseus.accept"  # commands; each takes the root of a checkout and the id of a finding


def uri_of(root: str, path: str) -> str:
    return Path(root, path).as_uri()


def _lines(first: int, end: int) -> types.Range:
    """Counts from 0, and stops before `end`."""
    return types.Range(types.Position(first, 0), types.Position(end, 0))


def diagnostic(root: str, finding: Finding) -> types.Diagnostic:
    """Marks only the first line, since a mark on a whole function would hide every other diagnostic in it."""
    # The related place of a lost reason is in the base, which the editor cannot open.
    related = () if RULES[finding.rule].check == "reasons" else finding.related
    advice = mends.advice(finding) or [say(RULES[finding.rule].help)]
    return types.Diagnostic(
        range=_lines(finding.line - 1, finding.line),
        message="\n".join(map(inert, [finding.message, *advice])),
        severity=types.DiagnosticSeverity.Error if finding.level == "block" else types.DiagnosticSeverity.Warning,
        code=finding.rule,
        source=SOURCE,
        related_information=[
            types.DiagnosticRelatedInformation(
                types.Location(uri_of(root, place.path), _lines(place.line - 1, place.lines[-1])),
                inert(place.name or place.path),
            )
            for place in related
        ],
    )


def actions(root: str, finding: Finding) -> list[types.CodeAction]:
    offers = []
    if finding.restorable:
        offers.append(("Restore the reason", MEND))
    if mends.fixable_ids(finding):
        offers.append(("Fix: use the original instead of this copy", MEND))
    if can_be_accepted(finding):
        offers.append((f"Accept this {finding.rule} finding, with a reason", ACCEPT))
    return [
        types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic(root, finding)],
            command=types.Command(title, command, arguments=[root, finding.id]),
        )
        for title, command in offers
    ]


def text_edits(edit: Edit) -> list[types.TextEdit]:
    """Replaces only the lines that differ, so that the cursor and the marks of the editor stay where they are."""
    old, new = _with_their_ends(edit.old), _with_their_ends(edit.new)
    return [
        types.TextEdit(_lines(old_start, old_end), "".join(new[new_start:new_end]))
        for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _with_their_ends(text: str) -> list[str]:
    """`str.splitlines` would also split at a form feed, which ends no line in the protocol."""
    return StringIO(text).readlines()
