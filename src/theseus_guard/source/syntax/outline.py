"""Source bytes -> the close reading of one file: where each piece of code is, and what each comment governs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Outline, Scope
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.close_reader import CloseReader
from theseus_guard.source.syntax.comments import Attacher
from theseus_guard.source.syntax.plain_lines import plain_parts
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import end_line_of, not_code_in

if TYPE_CHECKING:
    pass

EMPTY = Outline([], [], [], [], [], [])


def read_outline(
    language: Language, content: bytes, include_tests: bool, broken: Sequence[tuple[int, int]] | None = None
) -> Outline:
    """Given the first and last line of each `broken` part, if only of none, it holds every comment of the file.

    Those parts then spoil no others, and are read as `plain_lines`, as is all else that has no tree.
    """
    try:
        language = parsing.dialect_of(language, content)
        source = parsing.decoded(language, content)
        if broken is None:
            return _outline(language, source, include_tests)
        outline = _outline(language, _blanked(source, broken), include_tests)
        for plain, text in plain_parts(language, content, broken):
            outline = _joined(outline, _outline(plain, text, include_tests))
        return outline
    except parsing.RefusedError:
        return EMPTY


def _blanked(source: bytes, parts: Sequence[tuple[int, int]]) -> bytes:
    lines = source.split(b"\n")
    for first, last in parts:
        lines[first - 1 : last] = [b"" for _ in lines[first - 1 : last]]
    return b"\n".join(lines)


def _joined(sound: Outline, plain: Outline) -> Outline:
    """The tokens and spans of the plain lines follow all the others, as statements of the module."""
    tokens = sound.tokens + plain.tokens
    token_offset, span_offset = len(sound.tokens), len(sound.spans) - 1  # the two share their first span
    spans = [span._replace(start=span.start + token_offset, end=span.end + token_offset) for span in plain.spans[1:]]
    comments = [
        comment._replace(governs=tuple(index + span_offset for index in comment.governs)) for comment in plain.comments
    ]
    return sound._replace(
        tokens=tokens,
        token_lines=sound.token_lines + plain.token_lines,
        spans=[sound.spans[0]._replace(end=len(tokens)), *sound.spans[1:], *spans],
        scopes=[sound.scopes[0]._replace(end=len(tokens)), *sound.scopes[1:]],
        comments=sorted(sound.comments + comments),
    )


def _outline(language: Language, source: bytes, include_tests: bool) -> Outline:
    root = parsing.parse(language, source)
    actions = parsing.actions_of(language, annotations=True)
    reader = CloseReader(language.syntax, actions, source, root, include_tests)
    with parsing.deep_recursion():
        reader.visit((root,))
    reader.scopes[0] = Scope("", "module", 0, len(reader.tokens), 1, end_line_of(root))
    comments = sorted(Attacher(language, reader, source).comments())
    code_lines = _code_lines(source, not_code_in(reader))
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


def code_lines_of(language: Language, content: bytes, not_code: str) -> list[tuple[int, str]]:
    """Gives `Outline.code_lines` from `Facts.not_code`, with no parse."""
    offsets = list(map(int, not_code.split()))
    source = parsing.decoded(parsing.dialect_of(language, content), content)
    return _code_lines(source, list(zip(offsets[::2], offsets[1::2], strict=True)))


def _code_lines(source: bytes, left_out: Sequence[tuple[int, int]]) -> list[tuple[int, str]]:
    pieces, position = [], 0
    for start, end in left_out:
        start = max(start, position)
        pieces += [source[position:start], b"\n" * source.count(b"\n", start, end)]
        position = max(position, end)
    lines = b"".join([*pieces, source[position:]]).decode().split("\n")
    has_letter_or_digit = re.compile(r"[^\W_]").search
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if has_letter_or_digit(line)]
