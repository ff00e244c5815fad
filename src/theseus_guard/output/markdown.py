"""Markdown in which repository text stays text: no mention, link, HTML or table cell gets out."""

import re
from collections.abc import Iterable, Sequence

from theseus_guard.output.plain import inert

_LONGEST_TEXT = 240
_ENTITY_NAMES = "amp lt gt vert grave lsqb rsqb ast lowbar bsol #126 dollar excl colon num period"
# An address is linked even inside <code>, unless something parts it at the @.
_ENTITIES = {mark: f"&{name};" for mark, name in zip("&<>|`[]*_\\~$!:#.", _ENTITY_NAMES.split(), strict=True)}
_ENTITIES["@"] = "&commat;<wbr>"
# Plain words and figures, with the punctuation of a sentence. Seven hexadecimal digits would link to a commit.
_HARMLESS = re.compile(r"(?!\(?[0-9a-f]{7})\(?(?:[^\W_]+(?:[-'][^\W\d_]+)*|[\d,.]+%?|→|↔)\)?[,;:.?]?")


def code(text: str) -> str:
    text = inert(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…")
    if text.strip() and not re.search(r"[<@|`]|\\$", text):
        return f"`{text}`"
    return f"<code>{text.translate(str.maketrans(_ENTITIES))}</code>"


def sentence(text: str, quote: str = "") -> str:
    """One of our messages. Any word that is not plain is set as code, and so is the quote that follows it."""
    words = filter(None, text[: 4 * _LONGEST_TEXT].split(" "))
    safe = " ".join(word if _HARMLESS.fullmatch(word) else _as_code(word) for word in words)
    return f"{safe}: {code(quote)}" if quote else safe


def _as_code(word: str) -> str:
    core = word.lstrip("(").rstrip("),;:")
    start = word.index(core)
    return word[:start] + code(core) + word[start + len(core) :] if core else code(word)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """The cells must be safe already. All columns but the first align right."""
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return ["| " + " | ".join(map(str, cells)) + " |" for cells in lines]


def folded(summary: str, lines: Sequence[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", "", *lines, "", "</details>"] if lines else []


def mermaid_label(text: str) -> str:
    return '"' + (re.sub(r"[^\w ./-]", " ", text[:40]).strip() or "area") + '"'
