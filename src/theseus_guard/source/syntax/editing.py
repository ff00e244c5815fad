"""Puts comments into source bytes and leaves every other byte as it was."""

from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from functools import lru_cache
from io import BytesIO

from theseus_guard.model import Insertion, Outline, TheseusError
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline
from theseus_guard.source.syntax.table import Language

_BLANKS = " \t"


@lru_cache(maxsize=4)
def _lines(decode: Callable[[bytes], str], content: bytes) -> list[str]:
    return decode(content).split("\n")


def source_lines(language: Language, content: bytes) -> list[str]:
    return _lines(language.decode, content)


def edited_lines(lines: Sequence[str], insertion: Insertion) -> tuple[range, list[str]]:
    """Gives the positions in `lines` that an insertion replaces, and what takes their place."""
    index = insertion.line - 1
    if not insertion.trailing:
        return range(index, index + insertion.replaces), insertion.text.split("\n")
    old = "\n".join(lines[index : index + insertion.remnant.count("\n") + 1])
    kept = old.rstrip(_BLANKS).removesuffix(insertion.remnant.rstrip(_BLANKS)) if insertion.remnant else old
    spacing = kept[len(kept.rstrip(_BLANKS)) :]
    return range(index, index + old.count("\n") + 1), (kept + insertion.text.removeprefix(spacing)).split("\n")


def raw_lines(language: Language, content: bytes) -> list[bytes]:
    """Splits as `source_lines` does, and keeps each ending. A lone CR ends a line only where the language says so."""
    if len(source_lines(language, content)) == content.count(b"\n") + 1:
        return BytesIO(content).readlines()
    return content.splitlines(keepends=True)


def _ending(line: bytes) -> bytes:
    return next((ending for ending in (b"\r\n", b"\n", b"\r") if line.endswith(ending)), b"")


def _replacement(raw: Sequence[bytes], insertion: Insertion, encoding: str) -> tuple[int, int, list[bytes]]:
    """Gives the start and end of the lines that are replaced, and the new ones. Each of `raw` has an ending."""
    start = insertion.line - 1
    ending = _ending(raw[min(start, len(raw) - 1)])
    if not insertion.trailing:
        new = insertion.text.encode(encoding, "surrogateescape").split(b"\n")
        return start, start + insertion.replaces, [line + ending for line in new]
    # Latin-1 gives every byte back. Some encodings, such as cp932, have two spellings for one character.
    text, remnant = (
        part.encode(encoding, "surrogateescape").decode("latin-1") for part in (insertion.text, insertion.remnant)
    )
    old = [line.removesuffix(_ending(line)).decode("latin-1") for line in raw[start : start + remnant.count("\n") + 1]]
    _, lines = edited_lines(old, insertion._replace(line=1, text=text, remnant=remnant))
    return start, start + len(old), [line.encode("latin-1") + ending for line in lines]


def spliced(language: Language, content: bytes, insertions: Sequence[Insertion]) -> bytes:
    mark = BOM_UTF8 if content.startswith(BOM_UTF8) else b""
    encoding = language.encoding(content).removesuffix("-sig")
    raw = raw_lines(language, content.removeprefix(mark))
    is_unended = not _ending(raw[-1])
    if is_unended:
        raw[-1] += _ending(raw[-2]) if len(raw) > 1 else b"\n"
    for insertion in sorted(insertions, key=lambda item: (item.line, item.trailing))[::-1]:
        start, end, new = _replacement(raw, insertion, encoding)
        raw[start:end] = new
    if is_unended:
        raw[-1] = raw[-1].removesuffix(_ending(raw[-1]))
    return mark + b"".join(raw)


def insert_comments(language: Language, content: bytes, insertions: Sequence[Insertion]) -> bytes:
    """Raises TheseusError instead of returning a file whose code has changed."""
    if not language.is_editable:
        raise TheseusError(f"a {language.name} is not edited, so put the comment back by hand")
    try:
        if language.insert_comments:
            edited = language.insert_comments(content, insertions)
        else:
            edited = spliced(language, content, insertions)
    except UnicodeError as error:
        raise TheseusError("the encoding of the file cannot hold the comment") from error
    was, now = _with_every_comment(language, content), _with_every_comment(language, edited)
    if now.tokens != was.tokens:
        raise TheseusError("a comment there would change the code")
    if _written(now) == _written(was):
        raise TheseusError("the text would not be a comment there")
    return edited


def _with_every_comment(language: Language, content: bytes) -> Outline:
    return read_outline(language, content, True, read_facts(language, content, despite_header=True).broken)


def _written(outline: Outline) -> list[str]:
    return [comment.source for comment in outline.comments]
