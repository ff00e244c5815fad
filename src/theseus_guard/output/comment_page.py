"""The pieces from which a comment is set: links, lists that fold, and the cut that makes it fit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from theseus_guard.model import Place
from theseus_guard.output.findings import span_text
from theseus_guard.output.markdown import code, collapsed

T = TypeVar("T")
Section = list[str]

COMMENT_LIMIT = 65_536
OPEN_ITEMS = 8  # longer lists fold
_ITEM_LIMITS = (100, 50, 20, 8, 3, 1, 0)
_LONG_PATH = 48


class Context(NamedTuple):
    """Where the comment will stand."""

    blob_url: str = ""  # such as https://github.com/acme/shop/blob; empty for no links
    accept_flags: str = ""  # the range, as `theseus accept` needs it
    report_only: bool = False
    max_bytes: int = COMMENT_LIMIT - 500  # leaves room for a marker
    full_report: str = "`theseus report --format json`"  # where to find what was left out


class Page(NamedTuple):
    context: Context
    items: int  # the most that any list may hold
    base: str | None = None
    head: str | None = None

    def link(self, place: Place, at_base: bool = False) -> str:
        """A link leads to the whole path, so its text may be the end of it."""
        commit = self.base if at_base else self.head
        if not self.context.blob_url or not commit:
            return code(span_text(place))
        text, parts = span_text(place), span_text(place).split("/")
        if len(place.path) > _LONG_PATH and len(parts) > 3:
            text = "/".join(["…", *parts[-2:]])
        lines = f"L{place.line}-L{place.end_line}" if place.end_line > place.line else f"L{place.line}"
        return f"[{code(text)}]({self.context.blob_url}/{commit}/{quote(place.path, errors='surrogateescape')}#{lines})"

    def left_out(self, more: int) -> list[str]:
        return ["", f"{more:,} more left out; {self.context.full_report} has them."] if more > 0 else []

    def listed(self, items: Sequence[T], line: Callable[[T], str]) -> list[str]:
        return [*map(line, items[: self.items]), *self.left_out(len(items) - self.items)]

    def section(self, title: str, items: Sequence[T], line: Callable[[T], str], shown: int = OPEN_ITEMS) -> Section:
        """Lists the items under a title, and folds all but the first few."""
        if not items:
            return []
        lines = self.listed(items, line)
        if min(len(items), self.items) <= shown + 1:
            return [f"**{title}**", "", *lines]
        return [f"**{title}**", "", *lines[:shown], "", *collapsed(f"{len(items) - shown:,} more", lines[shown:])]


def fitted(context: Context, sections: Callable[[int], list[Section]]) -> str:
    """Shortens every list until the whole fits. Bytes are counted, since no way of counting characters gives more."""
    for items in _ITEM_LIMITS:
        text = "\n\n".join("\n".join(section) for section in sections(items) if section)
        if len(text.encode()) <= context.max_bytes:
            break
    return text
