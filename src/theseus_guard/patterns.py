"""Gitignore-style patterns, translated once by pathspec and then matched as plain regular expressions."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple


class Pattern(NamedTuple):
    text: str
    regex: str
    include: bool


def translate(text: str) -> Pattern:
    """Raises ValueError for a pattern that is malformed or can match nothing."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        pattern = GitIgnoreSpecPattern(text)
    except re.error as error:
        raise ValueError(str(error)) from error
    if pattern.regex is None or pattern.include is None:
        raise ValueError("it matches nothing")
    return Pattern(text, pattern.regex.pattern, pattern.include)


def literal(path: str) -> str:
    """The pattern that matches just `path`, from the root of the repository."""
    return "/" + re.sub(r"([\\*?\[\]]| $)", r"\\\1", path)


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.DOTALL)  # a path may hold a newline


def last_match(patterns: Iterable[Pattern], path: str) -> bool | None:
    """Whether the last pattern that matches includes `path`; None if none matches."""
    verdict = None
    for pattern in patterns:
        if verdict is not pattern.include and _compiled(pattern.regex).search(path):
            verdict = pattern.include
    return verdict
