"""What a CI job is asked to judge, on any host."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from theseus_guard.rule_table import MOVES


class Event(NamedTuple):
    head: str  # empty when a push deletes its branch
    base: str  # empty when only the default branch can say
    pull_request: int | None = None
    move: str | None = None
    # Only a push has these.
    default_branch: str = ""
    to_default_branch: bool = False
    # Only a pull request has these, and only if the host says.
    target_branch: str = ""
    author: str = ""
    base_is_fork_point: bool = False  # the host names only the merge base, and not the target's tip


def commit_id(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", text):
        raise ValueError(f"commit id: '{text}'")
    return text


def tip(text: str) -> str:
    """A push has zeros for the side on which its branch does not exist."""
    return commit_id(text) if text.strip("0") else ""


def declared_move(labels: Iterable[str]) -> str | None:
    """GitLab writes a scoped label with two colons."""
    names = {label.lower().replace("::", ":") for label in labels}
    return next((move for move in MOVES if f"theseus:{move}" in names), None)
