"""Joins adjacent comments into blocks, and finds the code that each block governs."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

from theseus_guard.model import Comment, Span
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.close_reader import CloseReader
from theseus_guard.source.syntax.parsing import grammar_of
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import end_line_of, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node

_BEFORE_AN_ITEM = frozenset((t.COMMA, t.END_STATEMENT, t.END_BLOCK, *(t.FIXED + bytes([mark]) for mark in b"([{}")))


def _without_markers(comment: str, language: Language) -> str:
    if comment.startswith("<!--"):
        return comment[4:-3].strip()
    if comment.startswith("/*"):
        inside = comment.removesuffix("*/").rstrip("*")
        return re.sub(r"(?m)^[ \t]*\*+ ?", "", re.sub(r"^/\**[!<]? ?", "", inside)).strip("\n")
    first, *inner = comment.rstrip().split("\n")
    if inner and not first.startswith(language.line_comment):
        return "\n".join([first.partition(" ")[2], *inner[:-1]]).strip("\n")  # fenced by lines, as by `=begin`
    # A language may have a second marker, so the sign is taken from the comment. "#481" is still a ticket.
    sign = re.escape(comment[:1])
    return re.sub(rf"^{sign}+(?<!#(?=\d))[:!<]? ?", "", comment).rstrip()


@cache
def _keywords(grammar: "Grammar") -> frozenset[str]:
    unnamed = (kind for kind in range(grammar.node_kind_count) if not grammar.node_kind_is_named(kind))
    return frozenset(word for word in map(grammar.node_kind_for_id, unnamed) if word and word.isalpha())


def keywords_of(language: Language) -> frozenset[str]:
    return _keywords(grammar_of(language))


class Attacher:
    def __init__(self, language: Language, reader: CloseReader, source: bytes) -> None:
        self._language, self._reader, self._source = language, reader, source
        self._spans = reader.spans
        self._children: dict[int, list[int]] = defaultdict(list)
        self._code: list[int] = []  # spans come in the order of the source, so their lines never fall
        tokens = reader.tokens
        for index, (start, end, _, _, parent, _, _) in enumerate(self._spans):
            # A piece that was joined to the string before it can lie past the last token.
            if index and start < min(end, len(tokens)) and tokens[start] not in t.MARKS:
                self._children[parent].append(index)
                self._code.append(index)
        self._code_lines = [self._spans[index].line for index in self._code]
        self._lines = source.split(b"\n")

    def comments(self) -> Iterator[Comment]:
        for block in self._blocks():
            yield self._comment(block)
        for node in self._reader.docstrings:
            parent, scope = self._reader.holders[node.id]
            siblings = self._children[parent]
            above = [index for index in siblings if self._spans[index].end_line < line_of(node)]
            # A string after an assignment documents that assignment.
            governs = tuple(above[-1:] or siblings)
            text = text_of(node).decode().lstrip("rRuU").strip("\"'")
            yield Comment(line_of(node), end_line_of(node), text, self._written([node]), "docstring", scope, governs)

    def _before(self, node: "Node") -> bytes:
        return self._lines[node.start_point[0]][: node.start_point[1]]

    def _stands_alone(self, node: "Node") -> bool:
        before = self._before(node)
        if before.strip() == b"{":
            # The brace of `{/* why */}` is part of the comment. That of a block is code.
            return node.parent is not None and node.parent.type == "jsx_expression"
        return not before.strip()

    def _is_doc(self, node: "Node") -> bool:
        return text_of(node).decode().startswith(self._language.doc_comments)

    def _blocks(self) -> Iterator[list["Node"]]:
        block: list[Node] = []
        for node in sorted(set(self._reader.comments), key=lambda node: node.start_byte):
            if block and not self._continues(block, node):
                yield block
                block = []
            block.append(node)
        if block:
            yield block

    def _continues(self, block: list["Node"], node: "Node") -> bool:
        if line_of(node) != end_line_of(block[-1]) + 1 or not self._stands_alone(node):
            return False
        if self._is_doc(node) != self._is_doc(block[-1]):
            return False
        return self._stands_alone(block[0]) or node.start_point[1] == block[0].start_point[1]

    def _written(self, block: Sequence["Node"]) -> str:
        before = self._before(block[0])
        start = block[0].start_byte - (len(before) - len(before.rstrip()))
        return self._source[start : block[-1].end_byte].decode().rstrip("\n")

    def _comment(self, block: list["Node"]) -> Comment:
        first, last = block[0], block[-1]
        parent, scope = self._reader.holders.get(first.id, (0, 0))
        kind: Literal["own-line", "trailing", "doc"]
        if self._is_between_elements(parent) and self._stands_alone(first):
            kind, governs = "own-line", self._next_element(last, self._spans[parent].parent)
        elif self._stands_alone(first):
            kind, governs = "doc" if self._is_doc(first) else "own-line", self._led(first, last, parent)
        else:
            kind, governs = "trailing", self._trailed(line_of(first), parent)
        text = "\n".join(_without_markers(text_of(node).decode(), self._language) for node in block)
        if kind == "own-line" and governs and self._names_its_subject(text, self._spans[governs[0]]):
            kind = "doc"
        scope = self._spans[governs[0]].scope if governs else scope
        return Comment(line_of(first), end_line_of(last), text, self._written(block), kind, scope, governs)

    def _is_between_elements(self, holder: int) -> bool:
        """Tells a comment that stands between JSX elements, as in `{/* why */}`. Its braces give no tokens."""
        span = self._spans[holder]
        return span.start == span.end and span.parent in self._reader.markup

    def _next_element(self, last: "Node", parent: int) -> tuple[int, ...]:
        """Finds the JSX element after a comment. Without one, it takes the element before, or else the one around."""
        elements = [index for index in self._children[parent] if index in self._reader.markup]
        position = bisect_left(elements, end_line_of(last), key=lambda index: self._spans[index].line)
        return tuple(elements[position : position + 1] or elements[-1:] or [parent])

    def _names_its_subject(self, text: str, span: Span) -> bool:
        """Where doc comments have no marker, they start with the name that they document."""
        word = text.partition(" ")[0].encode()
        heading = self._reader.tokens[span.start : min(span.end, span.start + 10)]
        return not self._language.doc_comments and span.parent == 0 and (word in heading or t.KEY + word in heading)

    def _is_item(self, index: int) -> bool:
        """An item is something that a comment can be about: a statement, or an element of a bracketed list."""
        span = self._spans[index]
        if span.statement or span.parent == 0 or index in self._reader.markup:
            return True
        return self._reader.tokens[span.start - 1] in _BEFORE_AN_ITEM

    def _enclosing_item(self, index: int) -> int:
        while index > 0 and not self._is_item(index):
            index = self._spans[index].parent
        return index

    def _outermost_item(self, index: int) -> int:
        """Steps from a bare run of statements to the first one, or out to the item around a fragment."""
        inner = self._children[index][:1]
        wraps_statements = inner and self._spans[inner[0]].statement and not self._spans[index].statement
        if wraps_statements and self._spans[inner[0]].start == self._spans[index].start:
            return inner[0]
        return self._enclosing_item(index)

    def _led(self, first: "Node", last: "Node", parent: int) -> tuple[int, ...]:
        position = bisect_left(self._code_lines, end_line_of(last) + self._stands_at_line_end(last))
        following = self._code[position] if position < len(self._code) else 0
        if following and not self._ends_its_block(first, last, self._spans[following], parent):
            return self._paragraph(self._outermost_item(following))
        # With nothing after it in its block, a comment is about what it follows.
        above = [index for index in self._children[parent] if self._spans[index].end_line < line_of(first)]
        return tuple(index for index in [self._enclosing_item(above[-1] if above else parent)] if index > 0)

    def _stands_at_line_end(self, node: "Node") -> bool:
        row, column = node.end_point
        return not column or not self._lines[row][column:].strip()

    def _ends_its_block(self, first: "Node", last: "Node", following: Span, parent: int) -> bool:
        line = self._lines[following.line - 1]
        dedented = len(line) - len(line.lstrip()) < first.start_point[1] and following.line > end_line_of(last)
        return dedented and following.start >= self._spans[parent].end - 1

    def _paragraph(self, first: int) -> tuple[int, ...]:
        """Gives `first` and the items after it, up to the next blank line or comment."""
        if first <= 0:
            return ()
        if first in self._reader.markup:
            return (first,)
        siblings = self._children[self._spans[first].parent]
        run = [first]
        for position in range(bisect_left(siblings, first) + 1, len(siblings)):
            index = siblings[position]
            if self._spans[index].line > self._spans[run[-1]].end_line + 1 and run[-1] not in self._reader.decorations:
                break
            run.append(index)
        return tuple(run)

    def _trailed(self, line: int, parent: int) -> tuple[int, ...]:
        on_line = self._code[bisect_left(self._code_lines, line) : bisect_left(self._code_lines, line + 1)]
        closing = [index for index in self._children[parent] if self._spans[index].end_line == line]
        # `)  # why` trails the statement that the bracket ends.
        earlier = [index for index in closing if self._spans[index].line < line]
        item = self._outermost_item((earlier or on_line or [parent])[0])
        if item <= 0:
            return ()
        beside = [index for index in on_line if index > item and self._spans[index].parent == self._spans[item].parent]
        return (item, *beside)
