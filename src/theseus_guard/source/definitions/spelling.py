"""Spells out a piece of code for an exact comparison.

A fingerprint leaves out what rarely tells two copies apart: signatures, types, and the flags of a literal. A proof
needs them, so this leaves out only comments, layout, the style of quotes and the names of locals.
"""

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.parsing import deep_recursion
from theseus_guard.source.syntax.table import Syntax
from theseus_guard.source.syntax.walker import Walker, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LAYOUT = ("(", ")", ",", ";", "line_continuation", "empty_statement")
_QUOTES = ("'", "string_start", "string_end")
_BEFORE_A_MEMBER = (".", "?.", "->", "::", "&.")
_TYPES = ("type_identifier", "predefined_type")


class Spelling:
    def __init__(self, walker: Walker, nodes: Iterable["Node"], local_names: Collection[str] = ()) -> None:
        self.code: list[str] = []  # each word, and the kind of each node where it ends
        self.lines: list[int] = []  # one for each entry of `code`
        self.types: list[str] = []  # the words of the annotations
        self.free_names: dict[str, None] = {}  # in the order of their first use
        self.comments: list[tuple[int, Node]] = []  # each with the length of `code` before it
        self._syntax, self._docstrings = walker.syntax, walker.docstrings
        self._local_names = {name.removeprefix("$") for name in local_names}
        self._numbers: dict[str, int] = {}
        self._last_word = ""
        with deep_recursion():
            for node in nodes:
                self._read(node, is_type=False)

    def _read(self, node: "Node", is_type: bool) -> None:
        kind, syntax = node.type, self._syntax
        if kind in syntax.comments.split() or node in self._docstrings:
            self.comments.append((len(self.code), node))
            return
        introduces_a_type = kind in (":", "->") and node.next_sibling is not None and node.next_sibling.type == "type"
        is_type = is_type or introduces_a_type or kind in _TYPES or kind in syntax.annotations.split()
        if not node.children:
            self._read_word(node, is_type)
            return
        for child in node.children:
            self._read(child, is_type)
        if not is_type and not kind.startswith("parenthesized_") and "parameter" not in kind:
            self._add(f"<{kind}>", self.lines[-1] if self.lines else line_of(node))

    def _read_word(self, node: "Node", is_type: bool) -> None:
        word = spelled = word_of(node)
        if is_variable(node, self._syntax, self._last_word):
            if word.removeprefix("$") in self._local_names and not is_type and not _is_default(node):
                spelled = f"${self._numbers.setdefault(word, len(self._numbers))}"
            else:
                self.free_names[word] = None
        elif node.type in _QUOTES:
            spelled = word.replace("'", '"')
        elif node.type == "jsx_text":
            spelled = " ".join(filter(None, re.split(r"\s*\n\s*", word)))
        self._last_word = word
        if not spelled or node.type in _LAYOUT:
            return
        if is_type:
            self.types.append(spelled)
        else:
            self._add(spelled, line_of(node))

    def _add(self, entry: str, line: int) -> None:
        self.code.append(entry)
        self.lines.append(line)


def is_variable(node: "Node", syntax: Syntax, word_before: str) -> bool:
    """Tells a name that a scope gives its meaning from a member or the keyword of an argument."""
    kind, parent = node.type, node.parent
    if word_before in _BEFORE_A_MEMBER or kind in syntax.members.split():
        return False
    if parent and parent.type == "keyword_argument" and parent.child(0) == node:
        return False
    return "identifier" in kind or kind in ("constant", "variable_name", *syntax.names.split())


def _is_default(node: "Node") -> bool:
    """In Python's `def fee(rate=rate)`, the second `rate` is not the parameter."""
    while node.parent and not node.parent.type.endswith(("default_parameter", "_statement")):
        node = node.parent
    return node.parent is not None and node.parent.type.endswith("default_parameter") and node.prev_sibling is not None
