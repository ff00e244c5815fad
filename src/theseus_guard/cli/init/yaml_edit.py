"""Adds to a user's YAML by inserting text, so that comments, quotes, layout and line ends stay as they are.

The parser says where to insert, and then reads the result back: it must be the old document plus the addition.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from theseus_guard import yamlfile
from theseus_guard.model import TheseusError

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_PLAIN = re.compile(r"(?:[A-Za-z/]|\./)(?:[\w./@:+-]*[\w/])?")
_KEYWORDS = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
_NULLS = ("", "~", "null", "Null", "NULL")


class _Node(NamedTuple):
    first: Any  # the parser's events, which carry the positions
    last: Any
    children: list["_Node"]  # in a mapping, keys and values take turns

    @property
    def kind(self) -> str:
        return type(self.first).__name__.removesuffix("Event").removesuffix("Start")

    @property
    def is_null(self) -> bool:
        return self.kind == "Scalar" and not self.first.style and self.first.value in _NULLS

    @property
    def is_block(self) -> bool:
        return self.kind in ("Mapping", "Sequence") and not self.first.flow_style

    @property
    def end(self) -> int:
        """A block collection is closed only by what follows it, so its last child says where its text ends."""
        return self.children[-1].end if self.is_block else int(self.last.end_mark.index)

    def value_of(self, key: str) -> "_Node | None":
        pairs = zip(self.children[::2], self.children[1::2], strict=True) if self.kind == "Mapping" else ()
        return next((value for name, value in pairs if name.kind == "Scalar" and name.first.value == key), None)

    def data(self) -> object:
        items = [child.data() for child in self.children]
        if self.kind == "Mapping":
            return dict(zip(map(str, items[::2]), items[1::2], strict=True))
        return items if self.kind == "Sequence" else getattr(self.first, "value", None)

    def meaning(self, edited: "_Node | None" = None, into: object = None) -> object:
        """Gives all that the node says, apart from its layout. The node `edited` counts as `into`."""
        if self is edited:
            return into
        if self.kind in ("Scalar", "Alias"):
            return self.kind, getattr(self.first, "value", None) if self.kind == "Scalar" else self.first.anchor
        return self.kind, [child.meaning(edited, into) for child in self.children]


def _documents(text: str) -> list[_Node]:
    from ruamel.yaml import YAML

    stack: list[tuple[Any, list[_Node]]] = [(None, [])]
    for event in YAML().parse(text):
        name = type(event).__name__
        if name in ("MappingStartEvent", "SequenceStartEvent"):
            stack.append((event, []))
        elif name in ("MappingEndEvent", "SequenceEndEvent"):
            first, children = stack.pop()
            stack[-1][1].append(_Node(first, event, children))
        elif name in ("ScalarEvent", "AliasEvent"):
            stack[-1][1].append(_Node(event, event, []))
    return stack[0][1]


def _line_start(text: str, index: int) -> int:
    return max(text.rfind("\n", 0, index) + 1, text.rfind("\r", 0, index) + 1, 1 if text[:1] == "\ufeff" else 0)


def _after_line(text: str, index: int, indent: int = 0) -> int:
    """Finds the start of the next line, past the comments that are indented as part of what ends here."""
    if index > _line_start(text, index) and (rest := _LINE.match(text, index)):
        index = rest.end()
    while (line := _LINE.match(text, index)) and re.match(rf" {{{indent + 1},}}#", line[0]):
        index = line.end()
    return index


def _with_lines(text: str, index: int, lines: Sequence[str], indent: int) -> str:
    endings = re.findall(r"\r\n|\r|\n", text[:index]) or re.findall(r"\r\n|\r|\n", text) or ["\n"]
    opening = endings[-1] if index > _line_start(text, index) else ""
    added = "".join((" " * indent + line if line else "") + endings[-1] for line in lines)
    return text[:index] + opening + added + text[index:]


def _as_flow(lines: Sequence[str]) -> str:
    """Spells the lines as JSON, which is right in both kinds of file."""
    return json.dumps(yamlfile.load("\n".join(lines).encode(), "the addition").data, ensure_ascii=False)


def _block_edits(text: str, node: _Node, lines: Sequence[str]) -> Iterator[str]:
    opening = node.first.end_mark.index
    if node.kind == "Sequence" and text[opening] != "-":
        opening -= 1  # a list that is not indented under its key opens after its dash
    indent = opening - _line_start(text, opening)
    yield _with_lines(text, _after_line(text, node.end, indent), lines, indent)
    # A block scalar at the very end of the file would gain a line break.
    yield _with_lines(text, _line_start(text, opening), lines, indent)


def _flow_edit(text: str, node: _Node, start: int, end: int, lines: Sequence[str]) -> str:
    if node.is_null:
        return f"{text[:start]}{' ' if start == end else ''}{_as_flow(lines)}{text[end:]}"
    index = node.children[-1].end if node.children else node.first.end_mark.index
    return f"{text[:index]}{', ' if node.children else ''}{_as_flow(lines)[1:-1]}{text[index:]}"


def _edits(text: str, node: _Node, parent: _Node | None, lines: Sequence[str]) -> Iterator[str]:
    """Gives the ways to add `lines` to a collection or a null, best first."""
    start, end = node.first.start_mark.index, node.end
    if node.is_block:
        yield from _block_edits(text, node, lines)
        return
    is_empty = node.is_null or re.fullmatch(r"\[ *\]|\{ *\}", text[start:end])
    if is_empty and (parent is None or parent.is_block):
        indent = parent.first.end_mark.column + 2 if parent else 0
        if start == end and parent:
            # A null that is not spelled out is placed at whatever follows it.
            position = next(n for n, child in enumerate(parent.children) if child is node)
            start = end = parent.children[position - 1].end
        before = text[:start].rstrip(" ") if start < end else text[:start]
        bare = before + text[end:]
        yield _with_lines(bare, _after_line(bare, len(before)), lines, indent)
    yield _flow_edit(text, node, start, end, lines)


def _reads_as(text: str, meanings: Sequence[object]) -> bool:
    from ruamel.yaml.error import YAMLError

    try:
        return _documents(text)[-1].meaning() in meanings
    except YAMLError:
        return False


def _extended(text: str, root: _Node, node: _Node, parent: _Node | None, lines: Sequence[str]) -> str | None:
    (added,) = _documents("\n".join([*lines, ""]))
    if not node.is_null and node.kind != added.kind:
        return None
    old, new = ([child.meaning() for child in one.children] for one in (node, added))
    meanings = [root.meaning(node, (added.kind, children)) for children in (old + new, new + old)]
    edits = _edits(text, node, parent, lines)
    return next((edit for edit in edits if _reads_as(edit, meanings)), None)


def _parsed(content: bytes, file: str) -> tuple[str, _Node | None]:
    """Gives the text and its last document, since a GitLab pipeline may start with a header."""
    from ruamel.yaml.error import YAMLError

    try:
        text = content.decode()
        return text, next(reversed(_documents(text)), None)
    except (YAMLError, UnicodeDecodeError) as error:
        yamlfile.load(content, file)  # names the line and the cause
        raise TheseusError(f"{file}: not UTF-8 text; save it as UTF-8") from error


def with_addition(content: bytes, file: str, lines: Sequence[str], under: Sequence[str] = ()) -> bytes:
    """Adds a block mapping or list to what lies `under` these nested keys. Keys that are missing are added too."""
    text, root = _parsed(content, file)
    parent, node, missing = None, root, list(under)
    while node and missing and (child := node.value_of(missing[0])):
        parent, node, missing = node, child, missing[1:]
    for key in reversed(missing):
        lines = [f"{key}:", *(f"  {line}" for line in lines)]
    if root is None or node is None:
        edited: str | None = _with_lines(text, len(text), lines, 0)
    elif missing and node.value_of("<<"):
        edited = None  # a key of ours could hide one that is merged in
    else:
        edited = _extended(text, root, node, parent, lines)
    if edited is None:
        raise TheseusError(f"{file}: cannot add to it without changing what is there; add by hand: {_as_flow(lines)}")
    return edited.encode()


def top_level(content: bytes, file: str) -> dict[str, Any]:
    """Reads a file as dictionaries, lists and strings. Any tag will do, and an alias reads as None."""
    _, root = _parsed(content, file)
    data = root.data() if root else None
    return data if isinstance(data, dict) else {}


def scalar(text: str) -> str:
    """Quotes a string unless YAML is sure to read it as it is, in a list in brackets too."""
    is_plain = _PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS
    return text if is_plain else json.dumps(text, ensure_ascii=False)
