"""Markdown in which repository text stays text: no mention, link, HTML or table cell gets out."""

import re
from collections.abc import Iterable, Sequence

from theseus_guard.messages import Message
from theseus_guard.output.plain import inert

_LONGEST_TEXT = 240
_ENTITY_NAMES = "amp lt gt vert grave lsqb rsqb ast lowbar bsol #126 dollar excl colon num period"
# An address is linked even inside <code>, unless something parts it at the @.
_ENTITIES = {mark: f"&{name};" for mark, name in zip("&<>|`[]*_\\~$!:#.", _ENTITY_NAMES.split(), strict=True)}
_ENTITIES["@"] = "&commat;<wbr>"


def code(text: str, whole: bool = False) -> str:
    text = inert(text if whole or len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…")
    if text.strip() and not re.search(r"[<@|`]|\\$", text):
        return f"`{text}`"
    return f"<code>{text.translate(str.maketrans(_ENTITIES))}</code>"


def sentence(message: Message) -> str:
    """Our own words stay as they are, and each part that comes from the repository is set as code."""
    pieces = []
    for kind, text in message.parts:
        if kind == "words":
            pieces.append(text)
        else:
            pieces.append(f": {code(text)}" if kind == "quote" else code(text))
    return "".join(pieces)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """The cells must be safe already. All columns but the first align right."""
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return ["| " + " | ".join(map(str, cells)) + " |" for cells in lines]


def collapsed(summary: str, lines: Sequence[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", "", *lines, "", "</details>"] if lines else []


def mermaid_label(text: str) -> str:
    return '"' + (re.sub(r"[^\w ./-]", " ", text[:40]).strip() or "area") + '"'
