"""A piece of a file as codes for the aligner, each of which leads back to its text as it is written."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.source import tokens as t
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.module import Module
from theseus_guard.source.definitions.spelling import is_variable
from theseus_guard.source.syntax import codes
from theseus_guard.source.syntax.parsing import deep_recursion
from theseus_guard.source.syntax.walker import end_line_of, line_of, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSERTIONS = ("as_expression", "satisfies_expression", "non_null_expression")  # all but the first child is a type
_UNSEEN = (";", "'", '"', "`", "string_start", "string_end", "line_continuation")


class _Word(NamedTuple):
    code: str
    start: int
    end: int
    is_in_a_string: bool = False  # it is a piece of a string that has code in it


class Excerpt:
    """The code within some lines of a function's body, less its types, or else of the whole file."""

    def __init__(self, module: Module, function: Definition | None, lines: range) -> None:
        self._module, self._function, self._lines = module, function, lines
        self._local_names = function.local_names | function.outer_names if function else set()
        syntax = module.language.syntax
        self._statements = set(syntax.statements.split())
        self._left_out = {*_UNSEEN, *syntax.comments.split(), *(syntax.annotations.split() if function else ())}
        self._docstrings = set(module.walker.docstrings)
        self._word_before = ""
        nodes = [function.unit.body if function else module.root]
        if function and nodes[0].children and nodes[0].children[0].type == "{":
            nodes = nodes[0].children[1:-1]
        words: list[_Word] = []
        with deep_recursion():
            for node in nodes:
                self._read(node, words)
        self._words = [word for word, after in pairwise(words) if not _is_spare(word, after)] + words[-1:]
        self.codes = "".join(word.code for word in self._words)

    def text(self, positions: range) -> str:
        """Gives the source of these codes on one line, without the comments between them."""
        source, pieces = self._module.source, []
        words = [word for word in self._words[positions.start : positions.stop] if word.start < word.end]
        for before, word in pairwise([*words[:1], *words]):
            gap = source[before.end : word.start]
            pieces += [re.sub(rb"(?s)(#|//|/\*).*", b" ", gap), source[word.start : word.end]]
        return " ".join(b"".join(pieces).decode(errors="replace").split())

    def stands_alone(self, positions: range) -> bool:
        """Says whether these codes can be read without their line, as a name or a literal can."""
        words = self._words[positions.start : positions.stop]
        brackets = [self.codes.count(bracket, positions.start, positions.stop) for bracket in "()[]{}"]
        return bool(words) and not any(word.is_in_a_string for word in words) and brackets[::2] == brackets[1::2]

    def whole_lines(self, positions: range) -> range:
        """Widens a range of codes to the lines that they stand on. An empty range between two lines stays empty."""
        start, stop = positions.start, positions.stop
        if not positions and not self._are_on_one_line(start - 1, start):
            return positions
        while self._are_on_one_line(start - 1, start):
            start -= 1
        while self._are_on_one_line(stop - 1, stop):
            stop += 1
        return range(start, stop)

    def _are_on_one_line(self, first: int, second: int) -> bool:
        if first < 0 or second >= len(self._words):
            return False
        return b"\n" not in self._module.source[self._words[first].end : self._words[second].start]

    def _read(self, node: "Node", words: list[_Word]) -> None:
        if self._is_left_out(node):
            return
        if _is_plain_string(node):
            code = codes.code_of(t.STRING + re.sub(rb"[\"'`]", b"", text_of(node)))
            words.append(_Word(code, *node.byte_range, node.parent is not None and "string" in node.parent.type))
        elif node.children:
            children = node.children[:1] if node.type in _ASSERTIONS else node.children
            for child in children:
                self._read(child, words)
        elif text_of(node).strip():
            words.append(_Word(self._code(node), *node.byte_range))
            self._word_before = word_of(node)
        is_statement = node.type in self._statements
        if is_statement and line_of(node) in self._lines and end_line_of(node) in self._lines:
            words.append(_Word(codes.END_STATEMENT, node.end_byte, node.end_byte))

    def _is_left_out(self, node: "Node") -> bool:
        if end_line_of(node) < self._lines.start or line_of(node) >= self._lines.stop:
            return True
        return node.type in self._left_out or node in self._docstrings

    def _code(self, leaf: "Node") -> str:
        syntax, text = self._module.language.syntax, b" ".join(text_of(leaf).split())
        if is_variable(leaf, syntax, self._word_before):
            return codes.local_code(text) if word_of(leaf) in self._local_names else codes.code_of(text)
        if not leaf.is_named:
            return codes.code_of(t.FIXED + text)
        is_member = "identifier" in leaf.type or leaf.type in syntax.names.split()
        return codes.code_of((t.MEMBER if is_member else t.STRING) + text)


def _is_spare(word: _Word, after: _Word) -> bool:
    """A formatter adds a comma before a closing bracket."""
    return word.code == "," and after.code in ")]}"


def _is_plain_string(node: "Node") -> bool:
    is_only_text = all("string" in part.type or "escape" in part.type for part in node.named_children)
    return "string" in node.type and node.is_named and is_only_text
