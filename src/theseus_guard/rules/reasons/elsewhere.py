"""Looks in the rest of a change for signs that a lost reason is not needed any more."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from theseus_guard.repo.change import Change
from theseus_guard.rules.reasons.documents import Container
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.rewording import is_given_by
from theseus_guard.rules.reasons.text import content_of
from theseus_guard.source import tokens as t

_PAGE_SUFFIXES = (".md", ".mdx", ".rst", ".adoc")
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def with_signs_from_elsewhere(change: Change, losses: Sequence[Loss]) -> list[Loss]:
    """Marks a reason as replaced if a changed page gives it, and as outdated if it names code that is deleted."""
    paragraphs = _paragraphs_of_changed_pages(change)
    deleted = _deleted_among(change, {name for loss in losses for name in _names_in_comment(loss)})
    marked = []
    for loss in losses:
        is_replaced = loss.is_replaced or is_given_by(loss.reason, paragraphs)
        is_outdated = not deleted.isdisjoint(_names_in_comment(loss))
        marked.append(loss._replace(is_replaced=is_replaced, is_outdated=is_outdated))
    return marked


def _paragraphs_of_changed_pages(change: Change) -> list[frozenset[str]]:
    paragraphs: list[frozenset[str]] = []
    for file in change.files:
        if file.path.endswith(_PAGE_SUFFIXES) and file.path in change.head.files:
            paragraphs += map(content_of, change.head.text(file.path).replace("\r", "").split("\n\n"))
    return paragraphs


def _names_in_comment(loss: Loss) -> set[str]:
    """Gives the words that are spelled or quoted as names. Those of its own code are at most renamed."""
    reason, text = loss.reason, loss.reason.prose.said
    quoted = _NAME.findall(" ".join(re.findall(r"`([^`]+)`", text)))
    spelled = [word for word in _NAME.findall(text) if re.search(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]", word)]
    if loss.is_only_edit and reason.container.scope.kind == "function":
        return {*quoted, *spelled} - _names_in_function(reason.container)
    return {*quoted, *spelled} - {t.spelling(token) for piece in reason.code for token in piece}


@lru_cache(maxsize=8)
def _names_in_function(function: Container) -> frozenset[str]:
    return frozenset(map(t.spelling, function.code))


def _deleted_among(change: Change, names: set[str]) -> set[str]:
    """Picks the names that the code of the changed files had, and that those files no longer have at all."""
    for path in change.new_sources:
        if names:
            names = names.difference(_NAME.findall(change.head.text(path)))
    deleted: set[str] = set()
    for path in change.old_sources:
        if names:
            in_file = Counter(_NAME.findall(change.base.text(path)))
            in_comments = Counter(_NAME.findall(" ".join(change.base.facts(path).remarks)))
            deleted.update(name for name in names if in_file[name] > in_comments[name])
    return deleted
