"""How a function introduces itself: its signature, its documentation and, if it has no name, what holds it."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.walker import Unit, Walker, line_of, text_of

_LONGEST_SIGNATURE, _LONGEST_DOC, _LONGEST_LABEL = 200, 240, 40  # characters
_LOOK_BACK = 400  # tokens
_COMMENT_MARKERS = re.compile(r"""(?<!\S)(/[/*]+!?|\*+/?|#+)(?!\d)|^[rRuU]?["']+|["']+$|</?summary>""")
_OPENERS = {t.OPEN, t.FIXED + b"[", t.FIXED + b"{"}
_CLOSERS = {t.CLOSE, t.FIXED + b"]", t.FIXED + b"}"}
_GIVES_A_VALUE = {t.FIXED + b"=", t.FIXED + b":", t.FIXED + b":=", t.FIXED + b"=>"}


class Headings:
    def __init__(self, walker: Walker, comments: Mapping[int, str]) -> None:
        """`comments` holds each run of comments by the line after it."""
        self._walker, self._comments = walker, comments
        self._lines = walker.source.split(b"\n")
        self._docstring_starts = [node.start_byte for node in walker.docstrings]

    def signature(self, unit: Unit) -> str:
        written = self._walker.source[unit.node.start_byte : unit.body.start_byte][: 4 * _LONGEST_SIGNATURE]
        code = re.sub(r"\s(#|//) .*", "", written.decode(errors="replace"))
        signature = " ".join(code.split()).replace("( ", "(").replace(", )", ")").removesuffix("=>").rstrip(" :")
        return (signature if unit.name in signature else f"{unit.name} = {signature}")[:_LONGEST_SIGNATURE]

    def doc(self, unit: Unit) -> str:
        start = unit.body.start_byte
        position = bisect_left(self._docstring_starts, start)
        if self._docstring_starts[position : position + 1] == [start]:
            written = text_of(self._walker.docstrings[position])[: 2 * _LONGEST_DOC].decode(errors="replace")
        else:
            line = line_of(unit.node)
            while line > 1 and self._lines[line - 2].lstrip().startswith((b"@", b"#[")):
                line -= 1  # decorations stand between the comment and its function
            written = self._comments.get(line, "")[: 2 * _LONGEST_DOC]
            if written.startswith("#!"):
                written = written.removeprefix(self._lines[0].decode(errors="replace").strip())
        return " ".join(_COMMENT_MARKERS.sub("", written).split())[:_LONGEST_DOC]


def holder_name(tokens: Sequence[bytes], unit: Unit) -> str:
    """`sweep.Run` for a field of a literal, `app.post("/orders")` for an argument. A number would shift."""
    names: list[str] = []
    depth, is_open = 0, True  # whether the innermost bracket still lacks its name
    for index in range(unit.start - 1, max(0, unit.start - _LOOK_BACK), -1):
        token = tokens[index]
        if token in _CLOSERS:
            depth += 1
        elif token in _OPENERS and depth:
            depth -= 1
        elif depth:
            continue
        elif token == t.END_STATEMENT:
            break
        elif token == t.OPEN and _is_word(tokens[index - 1]):
            names.append(_call_at(tokens, index))
            is_open = True
        elif token in _OPENERS:
            is_open = True
        elif token == t.COMMA:
            is_open = False
        elif token in _GIVES_A_VALUE and is_open and _is_word(tokens[index - 1]):
            names.append(t.spelling(tokens[index - 1]))
    return ".".join(reversed(names[:2])) or "<callback>"


def _is_word(token: bytes) -> bool:
    return t.is_name(token) or token.startswith((t.MEMBER, t.KEY))


def _call_at(tokens: Sequence[bytes], opener: int) -> str:
    callee = t.spelling(tokens[opener - 1])
    if tokens[opener - 2] == t.DOT and _is_word(tokens[opener - 3]):
        callee = f"{t.spelling(tokens[opener - 3])}.{callee}"
    first = tokens[opener + 1]
    return f'{callee}("{t.spelling(first)[:_LONGEST_LABEL]}")' if first.startswith(t.STRING) else f"{callee}()"
