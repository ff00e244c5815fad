"""Finds the code that a reason governed, if all of it is still there, local names and annotations aside."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from theseus_guard.model import Span
from theseus_guard.rules.reasons import cues
from theseus_guard.rules.reasons.code_search import ExactIndex, Occurrence, loose_code, unannotated
from theseus_guard.rules.reasons.documents import Code, Container, Document, Remark, is_trivial, names_in, size_of
from theseus_guard.rules.reasons.sides import Sides
from theseus_guard.source import tokens as t

_SHORT_CODE = 6  # with fewer tokens, code recurs by chance
_MORE_THAN_AN_IDIOM = 5  # distinct names
_NEIGHBOURING_TOKENS = 8
_MOST_RIVALS = 50  # occurrences that are told apart by their neighbours

Positions = Collection[tuple[Document, int]]


def find_survivor(reason: Remark, sides: Sides, explained: Positions) -> Occurrence | None:
    """Finds an occurrence of the code that lacks the reason now and did not lack it before.

    `explained` holds the positions, on both sides, that have the reason or are already blamed for lacking it.
    """
    if not reason.spans:
        return None
    exact = _Search(reason, sides, explained, sides.before.exact, sides.after.exact)
    loose = _Search(reason, sides, explained, sides.before.loose, sides.after.loose)
    for find in (exact.in_its_container, loose.in_its_container, exact.elsewhere, loose.elsewhere):
        found = find()
        if found and _is_the_same_code(reason, found, sides.container_now(reason.container)):
            return found
    return None


def is_otherwise_unchanged(reason: Remark, survivor: Occurrence) -> bool:
    """Compares the whole function around the code, or outside a function the whole statement. A header has its file."""
    if reason.container.scope.kind == "function" or reason.is_file_header:
        return _code_without_name(reason.container) == _code_without_name(survivor.container)
    old = reason.document.outermost_statement(reason.spans[0])
    new = survivor.document.outermost_statement(survivor.spans[0])
    return old == reason.spans[0] or _loose_statement(reason.document, old) == _loose_statement(survivor.document, new)


_loose_statement = lru_cache(maxsize=8)(loose_code)


@lru_cache(maxsize=8)
def _code_without_name(container: Container) -> Code:
    name = container.short_name
    return tuple(token for token in loose_code(container.document, container.scope) if t.spelling(token) != name)


class _Search:
    """An occurrence is called bare if it lacks the reason."""

    def __init__(self, reason: Remark, sides: Sides, explained: Positions, before: ExactIndex, after: ExactIndex):
        self._reason, self._sides, self._explained = reason, sides, explained
        self._before, self._after = before, after
        self._container_now = sides.container_now(reason.container)
        # A span that is all annotation reads as nothing, and goes with the item that it is on.
        pieces = [before.read(reason.document, span) for span in reason.spans]
        self._code = [piece for piece in pieces if piece]
        self._is_short = size_of(self._code) < _SHORT_CODE
        # `pass` under `except KeyError:` is not the `pass` under another heading.
        self._needs_heading = is_trivial(self._code) or (self._is_short and not reason.spans[0].statement)

    def _is_bare(self, found: Occurrence) -> bool:
        reason = self._reason
        if found.position in self._explained or not found.document.is_readable:
            return False
        if found.document is reason.document and reason.spans[0].start <= found.spans[0].start < reason.spans[-1].end:
            return False
        if self._needs_heading:
            return _heading(found.document, found.spans[0]) == _heading(reason.document, reason.spans[0])
        return True

    def _bare(self, occurrences: Sequence[Occurrence]) -> list[Occurrence]:
        return list(filter(self._is_bare, occurrences))

    def in_its_container(self) -> Occurrence | None:
        now = self._after.find(self._code, self._container_now) if self._container_now else []
        if not now:
            return None
        was = self._before.find(self._code, self._reason.container)
        above = _count_above(self._reason, was)
        if len(now) == len(was) > above and self._is_bare(now[above]):
            return now[above]
        bare_before = self._bare(was)
        if not bare_before and len(now) > _MOST_RIVALS:
            # Each had the reason, so any bare one has lost it. Starting at its own place keeps this linear.
            from_its_place = (now[(above + step) % len(now)] for step in range(len(now)))
            return next(filter(self._is_bare, from_its_place), None)
        bare_now = self._bare(now)
        if len(bare_now) <= len(bare_before):
            return None
        if len(bare_now) == 1:
            return bare_now[0]
        # Those that stood above it never had the reason, so the next one is the likeliest.
        likeliest = bare_now[_count_above(self._reason, bare_before)]
        return _with_the_same_neighbours(self._reason, bare_now) or likeliest._replace(is_ambiguous=True)

    def elsewhere(self) -> Occurrence | None:
        """Looks in the containers that hold the code more often than they did."""
        if is_trivial(self._code) or (self._is_short and self._reason.container.scope.kind == "function"):
            return None
        now = self._bare(self._after.find(self._code))
        was = self._bare(self._before.find(self._code)) if now else []
        if len(now) <= len(was):
            return None
        gained = Counter(found.container for found in now)
        gained.subtract(filter(None, (self._sides.container_now(found.container) for found in was)))
        moved = (found for found in now if gained[found.container] > 0 and self._has_moved_to(found.container))
        first, second = next(moved, None), next(moved, None)
        return first._replace(is_ambiguous=second is not None) if first else None

    def _has_moved_to(self, there: Container) -> bool:
        """Tells code that was moved from a common idiom that someone wrote again."""
        reason = self._reason
        if size_of(reason.code) < _SHORT_CODE:
            return there.scope.kind != "function"  # a constant
        names = names_in(reason.code)
        has_a_value = any(name.startswith((t.STRING, t.NUMBER)) and len(name) > 2 for name in names)
        if has_a_value or len(names) >= _MORE_THAN_AN_IDIOM:
            return True
        if self._container_now and _calls(self._container_now, there):
            return True
        moved_along = (reason.container.statements.keys() & there.statements.keys()) - set(reason.code)
        return any(not is_trivial([code]) and not code[0].endswith(b"import") for code in moved_along)


def _calls(caller: Container, callee: Container) -> bool:
    name = callee.short_name.encode()
    return not {name, t.MEMBER + name}.isdisjoint(caller.code)


def _heading(document: Document, span: Span) -> Code:
    """Gives what opens the block or list around `span`, such as `except KeyError:`. A plain body has nothing."""
    spans, scope = document.outline.spans, document.outline.scopes[span.scope]
    while span.parent > 0 and spans[span.parent][:2] == span[:2]:
        span = spans[span.parent]  # a wrapper with the same extent
    if span.parent < 0:
        return ()
    block = outer = spans[span.parent]
    while outer.parent >= 0 and block.start - outer.start < 2:
        outer = spans[outer.parent]
    if outer.start <= scope.start or outer.parent < 0:
        return ()
    return tuple(document.outline.tokens[outer.start : block.start])


def _count_above(reason: Remark, occurrences: Sequence[Occurrence]) -> int:
    return bisect_left(occurrences, reason.spans[0].start, key=lambda found: found.spans[0].start)


def _with_the_same_neighbours(reason: Remark, rivals: Sequence[Occurrence]) -> Occurrence | None:
    """Picks the one occurrence that best keeps what stood before and after the code."""
    if len(rivals) > _MOST_RIVALS:
        return None
    wanted = _neighbours(reason.document, reason.spans)
    kept = [len(wanted & _neighbours(rival.document, rival.spans)) for rival in rivals]
    return rivals[kept.index(max(kept))] if kept.count(max(kept)) == 1 else None


def _neighbours(document: Document, spans: Sequence[Span]) -> set[tuple[object, ...]]:
    tokens, start, end = document.outline.tokens, spans[0].start, spans[-1].end
    before, after = tokens[max(0, start - _NEIGHBOURING_TOKENS) : start], tokens[end : end + _NEIGHBOURING_TOKENS]
    return {("before", *before), ("after", *after)}


def _is_the_same_code(reason: Remark, found: Occurrence, container_now: Container | None) -> bool:
    """Checks that code which reads the same loosely has only renamed locals, and annotations that do not matter."""
    if reason.code == tuple(map(found.document.code, found.spans)):
        return True
    was, now = _plain_tokens(reason.document, reason.spans), _plain_tokens(found.document, found.spans)
    renames = set(zip(was, now, strict=True))
    is_one_to_one = len(renames) == len(set(was)) == len(set(now))
    if not is_one_to_one or _was_about_a_changed_annotation(reason, found):
        return False
    if found.container != container_now or found.container.scope.kind != "function":
        return True
    # `send(raw)` and `send(clean)` differ in more than a name if the function has both.
    old_names, new_names = _locals(reason.container), _locals(found.container)
    return all(old == new or (old not in new_names and new not in old_names) for old, new in renames)


def _plain_tokens(document: Document, spans: Sequence[Span]) -> list[bytes]:
    return [document.outline.tokens[index] for span in spans for index in unannotated(document, span)]


@lru_cache(maxsize=8)
def _locals(container: Container) -> frozenset[bytes]:
    outline, scope = container.document.outline, container.scope
    return frozenset(outline.tokens[index] for index in range(scope.start, scope.end) if index in outline.local_names)


def _annotations(document: Document, spans: Sequence[Span]) -> list[bytes]:
    outline = document.outline
    indexes = [index for span in spans for index in range(span.start, span.end)]
    return [outline.tokens[index] for index in indexes if index in outline.annotations]


def _was_about_a_changed_annotation(reason: Remark, found: Occurrence) -> bool:
    was, now = _annotations(reason.document, reason.spans), _annotations(found.document, found.spans)
    if was == now:
        return False
    removed = {t.spelling(token) for token in set(was) - set(now)}
    stands_on_one = reason.spans[0].start in reason.document.outline.annotations
    if removed and (stands_on_one or removed.intersection(re.findall(r"\w+", reason.comment.text))):
        return True
    return cues.ABOUT_TYPES.fires_on(reason.words)
