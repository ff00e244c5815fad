"""A file as nested blocks of lines, by indentation alone. That still holds where the brackets do not."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.source.syntax.faults import TEXT_KINDS, long_tokens

if TYPE_CHECKING:
    from tree_sitter import Node

_CLOSING_WORDS = rb"end|fi|done|esac"
_CLAUSE_WORDS = rb"else|elif|elsif|except|finally|catch|rescue|ensure|when|where|then|do$"
_CLOSES = rb"(?:[)\]};, ]+|" + _CLOSING_WORDS + rb")$"
_CONTINUES = rb"[)\]{}>.:]|(?:" + _CLOSING_WORDS + b"|" + _CLAUSE_WORDS + rb")\b(?! *=)"
_LABEL = rb"(?:case\b.*|\w+(?: slots)?):$"


class Block(NamedTuple):
    """Rows count from 0."""

    own: list[int]  # its heading, its clauses and its closing line
    inner: list[int]  # the rows that are indented under those
    last: int

    @property
    def first(self) -> int:
        return self.own[0]


class Layout:
    def __init__(self, source: bytes, root: "Node", line_comment: str) -> None:
        self.lines = source.split(b"\n")
        self._continues = re.compile(_CONTINUES if line_comment == "#" else _CONTINUES + b"|" + _LABEL).match
        self._ends: dict[int, int] = {}  # the row on which a token ends, by the row of code that it belongs to
        # Neither a comment nor a preprocessor line says anything by its indentation.
        no_code = (b"#", b"/*", line_comment.encode())
        rows = {row for row, line in enumerate(self.lines) if line.strip() and not line.lstrip().startswith(no_code)}
        starts: dict[int, int] = {}
        for token in long_tokens(root):
            first, (last, column) = token.start_point[0], token.end_point
            if not column and not any(kind in token.type for kind in TEXT_KINDS):
                last -= 1
            starts[last] = starts.get(first, first)
            self._ends[starts[last]] = last
            rows.difference_update(range(first + 1, last + 1))
        self.code_rows = sorted(rows)

    def indent(self, row: int) -> int:
        return len(self.lines[row]) - len(self.lines[row].lstrip())

    def end_of(self, row: int) -> int:
        return self._ends.get(row, row)

    def only_closes(self, row: int) -> bool:
        return bool(re.match(_CLOSES, self.lines[row].strip()))

    def text(self, first: int, last: int) -> bytes:
        return b"\n".join(self.lines[first : last + 1]) + b"\n"

    def blocks(self, rows: Sequence[int]) -> list[Block]:
        parts: list[tuple[list[int], list[int]]] = []
        for row in rows:
            if parts and self.indent(row) > self.indent(parts[-1][0][0]):
                parts[-1][1].append(row)
            elif parts and self._continues(self.lines[row].strip()):
                parts[-1][0].append(row)
            else:
                parts.append(([row], []))
        return [Block(own, inner, self.end_of(max([own[-1], *inner[-1:]]))) for own, inner in parts]
