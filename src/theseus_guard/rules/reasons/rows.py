"""Patterns as rows, each with a text on which it fires and one on which it stays quiet. A test runs every row."""

import re
from functools import cached_property
from typing import NamedTuple


class Row(NamedTuple):
    pattern: str  # every repeat in it is bounded or cannot be retried, so that a long comment takes linear time
    fires: str
    quiet: str


class Rows:
    """Matches any of some patterns. They are compiled when first used, as most runs need few of them."""

    def __init__(self, *rows: Row, around: str = "{}") -> None:
        self.rows, self.around = rows, around

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.around.format("(?:" + "|".join(row.pattern for row in self.rows) + ")"))

    def fires_on(self, text: str) -> bool:
        return self.regex.search(text) is not None

    def found_in(self, text: str) -> list[str]:
        return [match[0] for match in self.regex.finditer(text)]

    def removed_from(self, text: str) -> str:
        return self.regex.sub("", text)


def phrases(*rows: Row) -> Rows:
    """Matches whole words. They are searched for in text that is in lower case and has single spaces."""
    return Rows(*rows, around=r"(?<![\w-]){}(?!\w)")
