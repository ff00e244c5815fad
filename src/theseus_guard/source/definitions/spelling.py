"""Spells out a piece of code for an exact comparison.

A fingerprint leaves out what rarely tells two copies apart: signatures, types, and the flags of a literal. A proof
needs them, so this leaves out only comments, layout, the style of quotes and the names of locals.
"""

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.parsing import deep_recursion
from theseus_guard.source.syntax.table import Syntax
from theseus_guard.source.syntax.walker import Walker, code_children, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LAYOUT = ("(", ")", ",", ";", "line_continuation", "empty_statement")
_QUOTES = ("'", "string_start", "string_end")
_BEFORE_A_MEMBER = (".", "?.", "->", "::", "&.")
_TYPES = ("type_identifier", "predefined_type")
_OWN_TYPE = ("super", "Self")


class Spelling:
    def __init__(self, walker: Walker, nodes: Iterable["Node"], local_names: Collection[str] = ()) -> None:
        self.code: list[str] = []  # each word, and the kind of each node where it ends
        self.lines: list[int] = []  # one for each entry of `code`
        self.types: list[str] = []  # the words of the annotations
        self.free_names: dict[str, None] = {}  # in the order of their first use
        self.comments: list[tuple[int, Node]] = []  # each with the length of `code` before it
        self.uses_self = False  # it names the object or the type that holds it
        self._syntax, self._docstrings = walker.syntax, set(walker.docstrings)
        self._numbers: dict[str, int] = {}
        self._last_word = ""
        with deep_recursion():
            for node in nodes:
                self._read(node, {name.removeprefix("$") for name in local_names}, is_type=False)

    def _read(self, node: "Node", local_names: Collection[str], is_type: bool) -> None:
        kind = node.type
        if kind in self._syntax.comments.split() or node in self._docstrings:
            self.comments.append((len(self.code), node))
            return
        is_type = is_type or _is_a_type(node, self._syntax)
        if lookup := _lookup_from_the_file(node):
            self.free_names[lookup] = None
        if _text_counts(node):
            self._add(word_of(node), line_of(node))
        if not node.children:
            self._read_word(node, () if is_type else local_names, is_type)
            return
        # In Python's `def fee(rate=rate)`, the second `rate` is not the parameter.
        default = node.child_by_field_name("value") if kind.endswith("default_parameter") else None
        for child in node.children:
            self._read(child, () if child == default else local_names, is_type)
        if not is_type and not kind.startswith("parenthesized_") and "parameter" not in kind:
            self._add(f"<{kind}>", self.lines[-1] if self.lines else line_of(node))

    def _read_word(self, node: "Node", local_names: Collection[str], is_type: bool) -> None:
        word = spelled = word_of(node)
        is_name = is_variable(node, self._syntax, self._last_word)
        if is_name and word.removeprefix("$") in local_names:
            spelled = f"${self._numbers.setdefault(word, len(self._numbers))}"
        elif is_name:
            self.free_names[word] = None
        elif node.type in _QUOTES:
            spelled = word.replace("'", '"')
        elif node.type == "jsx_text":
            spelled = " ".join(filter(None, re.split(r"\s*\n\s*", word)))
        self.uses_self |= spelled in (*self._syntax.selves.split(), *_OWN_TYPE) and "string" not in node.type
        self._last_word = word
        if not spelled or node.type in _LAYOUT:
            return
        if is_type:
            self.types.append(spelled)
        elif spelled == word and node.type not in _QUOTES and re.search("string|identifier|^name$", node.type):
            self._add(f"`{word}`", line_of(node))  # so the string "private" is never taken for the keyword
        else:
            self._add(spelled, line_of(node))

    def _add(self, entry: str, line: int) -> None:
        self.code.append(entry)
        self.lines.append(line)


def _is_a_type(node: "Node", syntax: Syntax) -> bool:
    if node.type in (":", "->"):
        return node.next_sibling is not None and node.next_sibling.type == "type"
    return node.type in _TYPES or node.type in syntax.annotations.split()


def _lookup_from_the_file(node: "Node") -> str:
    """Names the JavaScript expressions whose result depends on the file in which they stand."""
    if node.type == "meta_property" and word_of(node) == "import.meta":
        return "" if word_of(node.parent) == "import.meta.env" else "import.meta"
    if node.type != "call_expression":
        return ""
    callee = word_of(node.children[0])
    if callee in ("require.resolve", "require.context"):
        return callee
    if callee in ("import", "require") and any(one.type != "string" for one in code_children(node.children[-1])):
        return f"{callee}(…)"  # a plain string is resolved like any import
    return ""


def _text_counts(node: "Node") -> bool:
    """Says whether the node has text that its children lack, or that makes the name of a local matter."""
    if node.type == "interpolation":
        return any(child.type == "=" for child in node.children)  # Python's f"{count=}"
    return node.type.startswith("shorthand_property") or (node.type == "string_content" and bool(node.children))


def is_variable(node: "Node", syntax: Syntax, word_before: str) -> bool:
    """Tells a name that a scope gives its meaning from a member or the keyword of an argument."""
    kind = node.type
    if word_before in _BEFORE_A_MEMBER or kind in syntax.members.split():
        return False
    if "identifier" not in kind and kind not in ("constant", "variable_name", *syntax.names.split()):
        return False
    parent = node.parent
    return not (parent and parent.type == "keyword_argument" and parent.child(0) == node)
