"""The pieces of Markdown that the clauses of a ticket share."""

import re
from collections.abc import Iterable, Sequence

from theseus_guard.output.markdown import code
from theseus_guard.output.plain import inert

QUESTION = "**Question**"
SHOWN_ROWS = 8
_LONGEST_LINE = 200


def question(text: str) -> str:
    return f"{QUESTION}: {text}"


def at(path: str, line: int) -> str:
    return code(f"{path}:{line}")


def codes(texts: Iterable[str]) -> str:
    return ", ".join(map(code, texts))


def bullets(items: Iterable[str], most: int | None = None) -> str:
    listed = list(items)
    shown = listed[:most]
    if len(shown) < len(listed):
        shown.append(f"and {len(listed) - len(shown):,} more, which `--format json` lists")
    return "\n".join(f"- {item}" for item in shown)


def fenced(lines: Sequence[str], most: int | None = None, kind: str = "text", indent: str = "") -> str:
    """The fence is longer than any that the lines hold, so they cannot end it."""
    shown = [inert(line.expandtabs(4)) for line in lines[:most]]
    if len(shown) < len(lines):
        shown.append(f"… {len(lines) - len(shown):,} more lines")
    if kind != "sh":
        shown = [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…" for line in shown]
    fence = "`" * max([3, *(len(run) + 1 for line in shown for run in re.findall("`+", line))])
    return "\n".join((indent + line).rstrip() for line in (fence + kind, *shown, fence))
