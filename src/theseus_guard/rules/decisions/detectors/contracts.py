"""Text contracts: a heading or a bracketed marker that one place writes and another looks for."""

import re
from collections.abc import Iterator

from theseus_guard.rules.decisions.detectors.stream import Mention, Stream, fixed, words
from theseus_guard.source import tokens as t

_HEADING = re.compile(r"(?m)(?:^|\^|(?<=\(\?[a-z]\)))[ \t]*(?:#{2,6}|#\{[\d,]+\}) +([^\W\d_][\w '&/-]*)")
_MARKER = re.compile(r"(?<![\w\])])\[([a-z][a-z0-9_ :-]{2,30})\](?![(+*{])")
_CHARACTER_RANGE = re.compile(r"a-[fz]|0-9")
# The token of a JavaScript pattern with flags keeps its closing slash, and all flags but the last.
_PATTERN_END = re.compile(r"(?:/[dgimsuvy]{0,4}){1,2}$")
_SHORTEST_HEADING = 8
# Console markup is a contract with a library, not between two places in the code.
_STYLES = words("bold dim italic underline red green yellow blue magenta cyan white black")


def _as_text(written: str) -> str:
    """Turns a pattern or an escaped string into the text that it stands for."""
    spaced = re.sub(r"\\+s[+*]?| [+*]", " ", re.sub(r"\\+n", "\n", written))
    return re.sub(r"\\+([\[\]#:/ -])", r"\1", spaced)


def _contracts_in(text: str) -> Iterator[str]:
    for heading in _HEADING.finditer(text):
        title = " ".join(_PATTERN_END.sub("", heading[1].rstrip()).casefold().split())
        if " " in title or len(title) >= _SHORTEST_HEADING:
            yield f"## {title}"
    for marker in _MARKER.finditer(text):
        if not _CHARACTER_RANGE.search(marker[1]) and not _STYLES.intersection(marker[1].split()):
            yield marker[0]


def _first_line(stream: Stream, index: int) -> int:
    """A piece of a template has no line of its own, but the substitution beside it has."""
    if stream.tokens[index + 1] in fixed("{ ${"):
        return stream.line(index + 1) - stream.tokens[index].count(b"\n")
    follows_a_substitution = stream.tokens[index - 1] in fixed("}")
    return stream.line(index - 1 if follows_a_substitution else index)


def contracts(stream: Stream) -> Iterator[Mention]:
    for index, token in enumerate(stream.outline.tokens):
        if token.startswith(t.STRING) and (b"#" in token or b"[" in token):
            for line, row in enumerate(t.spelling(token).split("\n"), _first_line(stream, index)):
                for term in _contracts_in(_as_text(row)):
                    yield Mention("contract", (term,), line, line, stream.scope(index).name)
