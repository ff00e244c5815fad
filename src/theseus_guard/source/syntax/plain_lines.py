"""Reads the lines that have no syntax tree, so that their comments are still guarded.

They are the lines that an error spoils, the branches of an `#if` that are hidden from the grammar, and the markup of a
component. Each is one statement, and its tokens are its words and marks. The parser is shown every such line as one
long name, which JavaScript's grammar takes for a statement, and so comments are attached as they are anywhere else.

Cannot see functions, or that a reformatted line is the same code.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.lexing import STRING, strings_and_comments
from theseus_guard.source.syntax.table import Language, Syntax
from theseus_guard.source.syntax.unclosed import unclosed_row
from theseus_guard.source.syntax.walker import Walker, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TOKEN = rb"(?P<string>" + STRING + rb")|(?P<number>\d[\w.]*)|(?P<name>[\w\x80-\xff]+)|\S"
# A comment that holds a tag or an attribute is markup that was switched off, and is read as that.
_IN_MARKUP = rb'"[^"\n]*"|(?P<comment><!--(?:(?!<[!/\w]|=")(?s:.))*?-->|/\*(?:(?!/\*)(?s:.))*?\*/)'


def plain_parts(
    language: Language, content: bytes, broken: Sequence[tuple[int, int]]
) -> Iterator[tuple[Language, bytes]]:
    """Each text that has no tree, with all other lines left blank, and the language in which to read it."""
    source = parsing.decoded(language, content)
    rows = _spoiled_rows(language, source, broken) | _hidden_rows(language, source)
    if rows:
        yield _plain(language, strings_and_comments(language.line_comment)), _only(source, rows)
    if language.markup:
        yield _plain(language, _IN_MARKUP), language.markup(parsing.decoded(language._replace(embedded=None), content))


def _spoiled_rows(language: Language, source: bytes, broken: Sequence[tuple[int, int]]) -> set[int]:
    """After an unclosed string or comment, nothing tells code from text."""
    rows = {row for first, last in broken for row in range(first - 1, last)}
    unclosed = unclosed_row(language, source, parsing.parse(language, source)) if rows else None
    return {row for row in rows if unclosed is None or row < unclosed}


def _hidden_rows(language: Language, source: bytes) -> set[int]:
    if not language.prepare or not re.search(rb"#[ \t]*el", source):
        return set()
    pairs = zip(source.split(b"\n"), language.prepare(source).split(b"\n"), strict=False)
    return {row for row, (line, shown) in enumerate(pairs) if shown.isspace() and not re.match(rb"\s*(#|$)", line)}


def _only(source: bytes, rows: Collection[int]) -> bytes:
    return b"\n".join(line if row in rows else b"" for row, line in enumerate(source.split(b"\n")))


def _plain(language: Language, strings_and_comments: bytes) -> Language:
    """A language in which every text is valid."""
    return Language(
        name="plain lines",
        family=language.family,
        suffixes=(),
        grammar=("tree_sitter_javascript", "language"),
        syntax=_SYNTAX,
        line_comment=language.line_comment,
        doc_comments=language.doc_comments,
        prepare=partial(_shown, strings_and_comments),
    )


def _shown(strings_and_comments: bytes, source: bytes) -> bytes:
    pieces, position = [], 0
    for match in re.finditer(strings_and_comments, source):
        if match["comment"]:
            pieces += [_as_names(source[position : match.start()]), _as_comment(match["comment"])]
            position = match.end()
    return b"".join([*pieces, _as_names(source[position:])])


def _as_comment(written: bytes) -> bytes:
    if written.startswith((b"/*", b"<!--")):
        return b"/*" + re.sub(rb".", b" ", written[2:-2]) + b"*/"
    return b"/" * len(written) if len(written) > 1 else b" "


def _as_names(code: bytes) -> bytes:
    """Each name ends in a semicolon, since a comment may stand between two of them on one line."""

    def name(line: re.Match[bytes]) -> bytes:
        return b"_" * (len(line[0]) - 1) + b";"

    return re.sub(rb"\S(?:.*\S)?", name, code)


def _line(walker: Walker, node: "Node") -> None:
    for token in re.finditer(_TOKEN, text_of(node)):
        if token["string"]:
            walker.string(token[0][1:-1])
        elif token["number"]:
            walker.tokens.append(t.NUMBER + token[0])
        elif token["name"]:
            walker.tokens.append(token[0])
        else:
            walker.fixed(token[0])


_SYNTAX = Syntax(
    names="",
    members="",
    numbers="",
    booleans="",
    comments="comment",
    ignored="",
    annotations="",
    parentheses="",
    operations="",
    statements="expression_statement empty_statement",
    blocks="",
    decisions="",
    branches="",
    imports="",
    functions="",
    classes={},
    binders={},
    patterns={},
    readers=dict.fromkeys(("expression_statement", "empty_statement"), _line),
)
