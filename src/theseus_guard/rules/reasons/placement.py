"""Works out where, and in what form, a dropped reason goes back."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from theseus_guard.model import Insertion, Span
from theseus_guard.repo.change import Change
from theseus_guard.rules.reasons.code_search import Occurrence, unannotated
from theseus_guard.rules.reasons.documents import Container, Document, Remark
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.text import is_cut_from
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.editing import raw_lines, source_lines


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def insertion_in(change: Change, loss: Loss, survivor: Occurrence) -> Insertion:
    old, new = loss.reason.document, survivor.document
    old_lines = source_lines(old.language, change.base.content(old.path))
    return _insertion(loss, survivor, old_lines, source_lines(new.language, change.head.content(new.path)))


def with_its_own_bytes(change: Change, loss: Loss, insertion: Insertion) -> Insertion:
    """A comment that is not UTF-8 was read with replacement characters, which must not be written back."""
    if "\N{REPLACEMENT CHARACTER}" not in insertion.text:
        return insertion
    document, comment = loss.reason.document, loss.reason.comment
    lines = raw_lines(document.language, change.base.content(document.path))[comment.line - 1 : comment.end_line]
    words = {word.decode(errors="replace"): word.decode(errors="surrogateescape") for word in b"".join(lines).split()}
    return insertion._replace(text=re.sub(r"\S+", lambda word: words.get(word[0], word[0]), insertion.text))


def _insertion(loss: Loss, survivor: Occurrence, old_lines: Sequence[str], new_lines: Sequence[str]) -> Insertion:
    reason, path = loss.reason, survivor.document.path
    comment, first = reason.comment, survivor.spans[0]
    leftover = _leftover(loss, survivor)
    if comment.kind == "trailing":
        if leftover and leftover.comment.kind == "trailing":
            return Insertion(path, leftover.comment.line, comment.source, True, remnant=leftover.comment.source)
        return Insertion(path, _same_line(reason, survivor), _with_its_braces(reason, old_lines), trailing=True)
    old_indent, new_indent = _indent(old_lines[reason.spans[0].line - 1]), _indent(new_lines[first.line - 1])
    if comment.kind == "docstring" and not leftover and _has_a_docstring(survivor.container):
        written = [old_indent + line for line in _as_comment(loss)]
    elif _fills_its_lines(reason, old_lines):
        written = list(old_lines[comment.line - 1 : comment.end_line])
    else:
        written = [old_indent + comment.source.strip()]
    text = "\n".join(new_indent + line.removeprefix(old_indent) if line.strip() else line for line in written)
    if leftover and _fills_its_lines(leftover, new_lines):
        return Insertion(
            path, leftover.comment.line, text, replaces=leftover.comment.end_line - leftover.comment.line + 1
        )
    return Insertion(path, _own_line(reason, survivor, old_lines, new_lines), text)


def _with_its_braces(reason: Remark, lines: Sequence[str]) -> str:
    """Without its braces, a comment after a JSX element would be text on the page."""
    comment = reason.comment
    written = "\n".join(lines[comment.line - 1 : comment.end_line]).rstrip()
    before = written.removesuffix(f"{{{comment.source}}}")
    return written[len(before.rstrip()) :] if before != written and before.rstrip().endswith(">") else comment.source


def _has_a_docstring(container: Container) -> bool:
    return any(remark.is_docstring and remark.container == container for remark in container.document.remarks)


def _as_comment(loss: Loss) -> list[str]:
    """A docstring that was reworded stays as it is, and gets what it lost as a comment beneath it."""
    return [f"{loss.reason.document.language.line_comment} {line.strip()}" for line in loss.lost_text.split("\n")]


def _fills_its_lines(remark: Remark, lines: Sequence[str]) -> bool:
    """Tells whether a comment has its lines to itself, apart from the braces that hold one in JSX."""
    whole = "\n".join(lines[remark.comment.line - 1 : remark.comment.end_line]).strip()
    return remark.comment.source.strip() in (whole, whole.removeprefix("{").removesuffix("}"))


def _leftover(loss: Loss, survivor: Occurrence) -> Remark | None:
    """Finds a comment in the same place that is the reason with words taken out, and so is safe to write over."""
    reason = loss.reason
    for remark in survivor.document.remarks_on.get(survivor.spans[0].start, ()):
        is_new_and_alike = remark in loss.successors and remark.is_docstring == reason.is_docstring
        is_cut = is_cut_from(reason.comment.text, remark.comment.text)
        if is_new_and_alike and is_cut and remark.container == survivor.container:
            return remark
    return None


def _pieces(reason: Remark, survivor: Occurrence) -> list[tuple[Span, Span]]:
    """Pairs each piece of the code, then and now. One that is all annotation may have gone."""
    old = reason.spans
    if len(old) != len(survivor.spans):
        old = [span for span in old if unannotated(reason.document, span)]
    return list(zip(old, survivor.spans, strict=True))


def _line_now(index: int, old: tuple[Document, Span], new: tuple[Document, Span]) -> int:
    """Finds the line that holds the token which had this index, or else the next one that is no annotation."""
    (old_document, old_span), (document, span) = old, new
    if old_document.code(old_span) == document.code(span):
        return document.outline.token_lines[span.start + index - old_span.start]
    tokens = unannotated(document, span)
    position = bisect_left(unannotated(old_document, old_span), index)
    return document.outline.token_lines[tokens[min(position, len(tokens) - 1)]]


def _same_line(reason: Remark, survivor: Occurrence) -> int:
    """Finds the line that now holds the last token which the comment trailed."""
    outline, line = reason.document.outline, survivor.spans[0].line
    for old, new in _pieces(reason, survivor):
        if old.end_line == reason.comment.line:
            line = new.end_line
            continue
        trailed = [
            index
            for index, token in enumerate(reason.document.code(old), old.start)
            if outline.token_lines[index] == reason.comment.line and not token.startswith(t.MARK)
        ]
        if trailed:
            line = _line_now(trailed[-1], (reason.document, old), (survivor.document, new))
    return line


def _own_line(reason: Remark, survivor: Occurrence, old_lines: Sequence[str], new_lines: Sequence[str]) -> int:
    """Keeps the blank lines and other comments that stood between the reason and its code."""
    comment, old, new = reason.comment, reason.spans[0], survivor.spans[0]
    if comment.line > old.end_line:
        anchor, step, between = new.end_line + 1, 1, old_lines[old.end_line : comment.line - 1]
    elif comment.line > old.line:
        return _inside(reason, survivor)
    else:
        anchor, step, between = _first_line(reason, survivor), -1, old_lines[comment.end_line : old.line - 1][::-1]
    for line in between:
        neighbour = anchor - 1 if step > 0 else anchor - 2
        if 0 <= neighbour < len(new_lines) and new_lines[neighbour].strip() == line.strip():
            anchor += step
    return anchor


def _first_line(reason: Remark, survivor: Occurrence) -> int:
    """Goes above the annotations of the code, unless the reason stood below one."""
    if reason.spans[0].start - 1 in reason.document.outline.annotations:
        return survivor.spans[0].line
    outline, first = survivor.document.outline, survivor.spans[0]
    start = first.start
    while start - 1 in outline.annotations and start not in survivor.document.remarks_on:
        start -= 1
    is_on_own_lines = start < first.start and outline.token_lines[start - 1] < outline.token_lines[start]
    return outline.token_lines[start] if is_on_own_lines else first.line


def _inside(reason: Remark, survivor: Occurrence) -> int:
    """Places a comment from the middle of a statement above the token that followed it."""
    old, new = _pieces(reason, survivor)[0]
    lines = reason.document.outline.token_lines[old.start : old.end]
    following = next(
        (index for index, line in enumerate(lines, old.start) if line > reason.comment.end_line), old.start
    )
    return _line_now(following, (reason.document, old), (survivor.document, new))
