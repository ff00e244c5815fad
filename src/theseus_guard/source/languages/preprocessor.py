"""Hides `#if` from the grammars of C, C++, C# and Swift, which can read it only between whole statements.

All branches are shown if they can stand one after another, and otherwise only the first. Every byte keeps its offset.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_CONDITIONAL = rb"(?m)^[ \t]*#[ \t]*(if|el|endif)\w*((?:\\\n|/(?![/*])|[^\n/])*)"
_NOT_CODE = rb"(?s)/\*.*?(?:\*/|\Z)|//[^\n]*|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])*'|\n[ \t]*#(?:\\\n|[^\n])*"


class _Directive(NamedTuple):
    start: int
    end: int  # before any comment
    condition: bytes


def without_conditionals(source: bytes, endings: bytes = b"") -> bytes:
    """`endings` are the marks with which a whole statement or element can end; none where a line break will do."""
    shown = bytearray(source)
    for group in _groups(source):
        branches = [(opening.end, closing.start) for opening, closing in pairwise(group)]
        hidden = [(directive.start, directive.end) for directive in group]
        if group[0].condition in (b"0", b"false") and branches:
            hidden.append(branches.pop(0))
        is_lone_statement = source[max(0, group[0].start - 4) : group[0].start] in (b" do\n", b"\tdo\n")
        if len(branches) > 1 and (
            is_lone_statement or not all(_is_whole(bytes(shown[start:end]), endings) for start, end in branches)
        ):
            hidden += branches[1:]
        for start, end in hidden:
            shown[start:end] = blanked(source[start:end])
    return bytes(shown)


def blanked(text: bytes) -> bytes:
    return b"\n".join(b" " * len(line) for line in text.split(b"\n"))


def _groups(source: bytes) -> Iterator[list[_Directive]]:
    """The directives from each `#if` to its `#endif`, inner groups first."""
    opened: list[list[_Directive]] = []
    for match in re.finditer(_CONDITIONAL, source):
        if match[1] == b"if":
            opened.append([])
        if opened:
            opened[-1].append(_Directive(*match.span(), match[2].strip()))
            if match[1] == b"endif":
                yield opened.pop()


def _is_whole(branch: bytes, endings: bytes) -> bool:
    code = re.sub(_NOT_CODE, b"", branch).strip()
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    continues = code.startswith((b"{", b";", b"=>", b":"))
    return is_balanced and not continues and (not code or not endings or code[-1] in endings)
