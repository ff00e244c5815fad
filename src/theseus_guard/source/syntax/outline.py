"""Source bytes -> the close reading of one file: where each piece of code is, and what each comment governs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Outline, Scope
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.close_reader import CloseReader
from theseus_guard.source.syntax.comments import Attacher
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import end_line_of

if TYPE_CHECKING:
    from tree_sitter import Node

EMPTY = Outline([], [], [], [], [], [])


def read_outline(
    language: Language, content: bytes, include_tests: bool, broken: Sequence[tuple[int, int]] = ()
) -> Outline:
    """The lines from the first to the last of each `broken` pair are read as blank, so that they spoil no others."""
    try:
        source = _blanked(parsing.decoded(language, content), broken)
        root = parsing.parse(language, source)
        actions = parsing.actions_of(language, annotations=True)
        reader = CloseReader(language.syntax, actions, source, root, include_tests)
        with parsing.deep_recursion():
            reader.visit((root,))
    except parsing.RefusedError:
        return EMPTY
    reader.scopes[0] = Scope("", "module", 0, len(reader.tokens), 1, end_line_of(root))
    comments = sorted(Attacher(language, reader, source).comments())
    code_lines = _code_lines(source, [*reader.comments, *reader.docstrings, *reader.not_code])
    return Outline(
        reader.tokens,
        reader.token_lines,
        reader.spans,
        reader.scopes,
        comments,
        code_lines,
        reader.local_names(),
        frozenset(reader.annotations),
    )


def _blanked(source: bytes, parts: Sequence[tuple[int, int]]) -> bytes:
    lines = source.split(b"\n")
    for first, last in parts:
        lines[first - 1 : last] = [b"" for _ in lines[first - 1 : last]]
    return b"\n".join(lines)


def _code_lines(source: bytes, left_out: Sequence["Node"]) -> list[tuple[int, str]]:
    pieces, position = [], 0
    for start, end in sorted(node.byte_range for node in left_out):
        start = max(start, position)
        pieces += [source[position:start], b"\n" * source.count(b"\n", start, end)]
        position = max(position, end)
    lines = b"".join([*pieces, source[position:]]).decode().split("\n")
    has_letter_or_digit = re.compile(r"[^\W_]").search
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if has_letter_or_digit(line)]
