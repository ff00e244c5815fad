"""Rewrites that leave the tokens and the line numbers as they are."""

import re

from theseus_guard.source.languages.javascript.running.script import Edit, Script, descendants, edited
from theseus_guard.source.syntax.walker import word_of

_LITERALS = ("string", "template_string")


def reindent(script: Script) -> bytes:
    """Each indent gets narrower, since a wider one would still contain the old text."""
    inside_literals: set[int] = set()
    for node in descendants(script.root, stop_at=_LITERALS):
        if node.type in _LITERALS:
            inside_literals.update(range(node.start_point[0] + 1, node.end_point[0] + 1))
    lines = script.source.split(b"\n")
    for row, line in enumerate(lines):
        code = line.lstrip(b" \t")
        if row not in inside_literals:
            lines[row] = b" " * (len(line[: len(line) - len(code)].expandtabs(4)) // 2) + code
    return b"\n".join(lines)


def blank_comments(script: Script) -> bytes:
    """A comment that instructs a tool stays."""
    edits = []
    for node in descendants(script.root):
        if node.type == "comment" and not re.match(rf"[/*\s]*({script.language.directives})", word_of(node)):
            # A line break in a comment can end a statement, and a comment can keep two words apart.
            breaks = b"\n" * (node.end_point[0] - node.start_point[0])
            edits.append(Edit(node.start_byte, node.end_byte, breaks or b" "))
    return edited(script.source, edits)
