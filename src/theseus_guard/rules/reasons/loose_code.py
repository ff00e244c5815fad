"""Code as it stays when a local is renamed or an annotation changes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from theseus_guard.model import Span
from theseus_guard.rules.reasons import cues
from theseus_guard.rules.reasons.documents import Code, CodeIndex, Copy, Document, Home, Remark
from theseus_guard.source import tokens as t


def plain_tokens(document: Document, span: Span) -> list[int]:
    """The indexes of those that are no annotation."""
    annotations, end = document.outline.annotations, min(span.end, len(document.outline.tokens))
    return [index for index in range(span.start, end) if index not in annotations]


class LooseIndex(CodeIndex):
    """Finds code without its annotations, and with its locals numbered in the order in which they appear."""

    def __init__(self, documents: Sequence[Document]) -> None:
        super().__init__(documents)
        self._plain_before: dict[Document, list[int]] = {}

    def read(self, document: Document, span: Span) -> Code:
        tokens, local_names = document.outline.tokens, document.outline.local_names
        numbers: dict[bytes, int] = {}
        return tuple(
            b"$%d" % numbers.setdefault(tokens[index], len(numbers)) if index in local_names else tokens[index]
            for index in plain_tokens(document, span)
        )

    def length(self, document: Document, span: Span) -> int:
        if document not in self._plain_before:
            outline = document.outline
            sizes = (0 if index in outline.annotations else 1 for index in range(len(outline.tokens)))
            self._plain_before[document] = list(accumulate(sizes, initial=0))
        counts = self._plain_before[document]
        last = len(counts) - 1
        return counts[min(span.end, last)] - counts[min(span.start, last)]


def is_only_respelled(reason: Remark, copy: Copy, heir: Home | None) -> bool:
    """Of a copy that reads the same loosely. `heir` is where the reason's own function is now."""
    document = copy.home.document
    if reason.code == tuple(map(document.code, copy.spans)):
        return True
    was, now = _spelled(reason.document, reason.spans), _spelled(document, copy.spans)
    renames = set(zip(was, now, strict=True))
    if not len(renames) == len(set(was)) == len(set(now)) or _explains_an_annotation(reason, copy):
        return False
    if copy.home != heir or copy.home.scope.kind != "function":
        return True
    # `send(raw)` and `send(clean)` differ in more than a name if the function has both.
    old_names, new_names = _locals(reason.home), _locals(copy.home)
    return all(old == new or (old not in new_names and new not in old_names) for old, new in renames)


def _spelled(document: Document, spans: Sequence[Span]) -> list[bytes]:
    return [document.outline.tokens[index] for span in spans for index in plain_tokens(document, span)]


@lru_cache(maxsize=8)
def _locals(home: Home) -> frozenset[bytes]:
    outline, scope = home.document.outline, home.scope
    return frozenset(outline.tokens[index] for index in range(scope.start, scope.end) if index in outline.local_names)


def _annotations(document: Document, spans: Sequence[Span]) -> list[bytes]:
    outline = document.outline
    indexes = (index for span in spans for index in range(span.start, min(span.end, len(outline.tokens))))
    return [outline.tokens[index] for index in indexes if index in outline.annotations]


def _explains_an_annotation(reason: Remark, copy: Copy) -> bool:
    """One that has changed, so that the very code it was about is gone."""
    was, now = _annotations(reason.document, reason.spans), _annotations(copy.home.document, copy.spans)
    if was == now:
        return False
    removed = {t.spelling(token) for token in set(was) - set(now)}
    stands_on_one = reason.spans[0].start in reason.document.outline.annotations
    if removed and (stands_on_one or removed.intersection(re.findall(r"\w+", reason.comment.text))):
        return True
    return cues.ABOUT_TYPES.fires_on(reason.prose.words)
