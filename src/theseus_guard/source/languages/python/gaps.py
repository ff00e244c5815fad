"""Valid Python that the grammar rejects."""

import re

from theseus_guard.source.syntax.table import Gap

_BRACKETS = rb"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*+\])*+\]"
_STRING = b"|".join(
    rb"%b(?:\\(?s:.)|%b)*?%b" % (quote, rb"[^\\]" if len(quote) == 3 else rb"[^\\\n]", quote)
    for quote in (b'"""', b"'''", b'"', b"'")
)
_PIECE = _STRING + rb"|#[^\n]*|[(\[{)\]}]|[\n\r][ \t]*"

GAPS = (
    Gap(rb"(?m)^[ \t]*(lazy import)\b", b"import"),
    Gap(rb"(?m)^[ \t]*(lazy from)\b", b"from"),
    # Type parameters, for their defaults. What follows them is kept open, since they may be wrapped.
    Gap(rb"\b(?:def|class) \w+(" + _BRACKETS + rb"\()", b"("),
    Gap(rb"\b(?:class|type) \w+\[(?=[^\]]*=)(" + _BRACKETS[2:-2] + rb")\]", b"T"),
)


def relaid(source: bytes) -> bytes:
    """Inside brackets Python ignores indentation and the grammar does not. A lone CR ends a statement but no line."""
    depth, indent = 0, b""

    def respaced(match: re.Match[bytes]) -> bytes:
        nonlocal depth, indent
        piece = match[0]
        if piece in (b"(", b"[", b"{"):
            depth += 1
        elif piece in (b")", b"]", b"}"):
            depth -= 1
        elif piece.startswith(b"\r"):
            return b" " if depth or source[match.start() - 1 : match.start()] in (b":", b"\n") else b";"
        elif piece.startswith(b"\n") and depth:
            return piece if len(piece) > len(indent) else b"\n" + indent
        elif piece.startswith(b"\n"):
            indent = piece[1:]
        return piece

    result = re.sub(_PIECE, respaced, source)
    return source if depth else result
