"""Finds a string or a comment that is never closed, and so takes in the rest of its file.

The parser's errors are not enough. Some grammars read `/*` as two operators, let a string of one line run on to the
next quote, or end a heredoc with the file.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.faults import faults_in, long_tokens
from theseus_guard.source.syntax.lexing import strings_and_comments
from theseus_guard.source.syntax.table import Fence, Language

if TYPE_CHECKING:
    from tree_sitter import Node

_QUOTES = (b'"', b"'", b"`")
_BARE_QUOTE = rb"\w{0,3}[\"'`]+"  # which some grammars give a name, as the start or the end of a string
_TEXT_KINDS = r"string|str_text|text$|regex|heredoc|nowdoc|comment|preproc_arg"


def unclosed_row(language: Language, source: bytes, root: "Node") -> int | None:
    """The first row, counted from 0, on which a string or a comment opens that has no end."""
    rows: list[int] = []
    if language.line_comment == "//":
        rows += _open_block_comments(source, root, language.comments_nest)
    for fence in language.fences:
        rows += _open_fences(source, root, fence)
    if language.one_line_strings:
        rows += _strings_past_their_line(root, language.one_line_strings)
    if root.has_error:
        faults = faults_in(root)
        rows += _texts_without_an_end(faults)
        rows += _stray_quotes(source, root, faults, language.line_comment)
    return min(rows, default=None)


def _open_block_comments(source: bytes, root: "Node", comments_nest: bool) -> Iterator[int]:
    # Every `/*` before the last `*/` is closed, unless comments nest and there are too few ends.
    may_lack_an_end = comments_nest and source.count(b"/*") > source.count(b"*/")
    start = 0 if may_lack_an_end else source.rfind(b"*/") + 1
    for opener in re.compile(rb"/\*").finditer(source, start):
        token = root.descendant_for_byte_range(opener.start(), opener.start() + 1)
        if token and token.start_byte == opener.start() and not token.child_count and not _is_whole_text(token):
            yield token.start_point[0]
            return


def _is_whole_text(token: "Node") -> bool:
    """Whether the token is, or is a piece of, a string or a comment that has its end."""
    return any(node and re.search(_TEXT_KINDS, node.type) and not node.has_error for node in (token, token.parent))


def _open_fences(source: bytes, root: "Node", fence: Fence) -> Iterator[int]:
    for opener in re.finditer(fence.opening, source):
        token = root.descendant_for_byte_range(*opener.span("word"))
        if token is None or token.type not in fence.kinds.split():
            continue
        closing = re.compile(fence.closing.replace(b"WORD", re.escape(opener["word"])))
        if not closing.search(source, opener.end()):
            yield token.start_point[0]
            return


def _strings_past_their_line(root: "Node", kind: str) -> Iterator[int]:
    """Code inside a string may span lines, so only the string's own text counts."""
    pending = [root]
    while pending:
        node = pending.pop()
        spanning = [child for child in node.named_children if child.start_point[0] != child.end_point[0]]
        if node.type == kind and any(not child.child_count for child in spanning):
            yield node.start_point[0]
        pending += spanning


def _texts_without_an_end(faults: list["Node"]) -> Iterator[int]:
    """The parser made up the last token of a string or a comment."""
    for fault in faults:
        holder = fault.parent
        if not fault.is_missing or holder is None or fault.next_sibling:
            continue
        if fault.type.encode() in _QUOTES or re.search("string|comment", holder.type):
            yield holder.start_point[0]


def _stray_quotes(source: bytes, root: "Node", faults: list["Node"], line_comment: str) -> Iterator[int]:
    """The parser skipped an odd number of quotes of one kind.

    A parser that has lost its way skips half a string as readily as a whole one, so the text must agree.
    """
    bare_code = re.sub(strings_and_comments(line_comment), b"", source)
    strays: dict[bytes, list[int]] = {quote: [] for quote in _QUOTES}
    for fault in faults:
        loose = fault.type.encode() if fault.is_missing else _loose_text(source, fault)
        for row, line in enumerate(loose.split(b"\n"), fault.start_point[0]):
            for quote in _QUOTES:
                strays[quote] += [row] * (line.count(quote) % 2)
    for quote, rows in strays.items():
        if len(rows) % 2 and quote in bare_code:
            yield min([rows[0], *_runaway_strings(source, root, faults, quote)])


def _loose_text(source: bytes, fault: "Node") -> bytes:
    """The text of an error, less the parts that the parser made sense of."""
    text, pending = bytearray(source[fault.start_byte : fault.end_byte]), list(fault.children)
    while pending:
        node = pending.pop()
        start, end = (offset - fault.start_byte for offset in node.byte_range)
        if node.has_error:
            pending += node.children
        elif node.is_named and not re.fullmatch(_BARE_QUOTE, text[start:end]):
            text[start:end] = re.sub(rb".", b" ", text[start:end])
    return bytes(text) if fault.is_error else b""


def _runaway_strings(source: bytes, root: "Node", faults: list["Node"], quote: bytes) -> Iterator[int]:
    """An open string ends at the next one's first quote, and the parser stumbles only over what follows that."""
    stumbles = {fault.start_point[0] for fault in faults}
    for token in long_tokens(root):
        last, after = token.end_point[0], source[token.end_byte : token.end_byte + 1]
        is_followed_by_text = after.isalnum() or after == b"$"
        if source[token.end_byte - 1 : token.end_byte] == quote and (
            is_followed_by_text or stumbles & {last, last + 1}
        ):
            yield token.start_point[0]
