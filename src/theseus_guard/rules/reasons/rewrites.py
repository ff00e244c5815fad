"""Tells code that was rewritten from code that was deleted, and finds the line that stands in its place."""

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property

from theseus_guard.rules.reasons.documents import Code, Container, Remark, is_trivial, names_in
from theseus_guard.rules.reasons.sides import Sides
from theseus_guard.shares import jaccard
from theseus_guard.source import tokens as t
from theseus_guard.source.words import words_in

_NEIGHBOURING_TOKENS = 8
_NEARBY_LINES = 40


class Rewrites:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._edits: dict[Container, _Edit] = {}

    def rewritten_line(self, reason: Remark) -> int | None:
        """Finds where the reason's code stands in its new form. Gives None if the code was simply deleted."""
        container = self._sides.container_now(reason.container)
        if container is None or not reason.spans:
            return None
        if reason.is_docstring or reason.is_file_header:
            return container.scope.line
        edit = self._edits.setdefault(reason.container, _Edit(reason.container, container))
        if defined := reason.document.defined_by(reason.spans[0]):
            defined_now = self._sides.container_now(defined)
            if defined_now is None:
                return None
            return defined_now.scope.line if defined_now.document is container.document else container.scope.line
        if edit.keeps_a_part(reason) or (edit.adds_a_replacement(reason) and not edit.closes_the_gap(reason)):
            return edit.line_like(reason.spans[0].line)
        return None


class _Edit:
    """One function, class or module, before and after."""

    def __init__(self, old: Container, new: Container) -> None:
        self._old, self._new = old, new

    def keeps_a_part(self, reason: Remark) -> bool:
        statements = reason.document.statements[self._old.number]
        first = bisect_left(statements, reason.spans[0].start, key=lambda span: span.start)
        end = bisect_left(statements, reason.spans[-1].end, key=lambda span: span.start)
        governed = map(reason.document.code, statements[first:end])
        was, now = self._old.statements, self._new.statements
        return any(now[code] >= was[code] and not is_trivial([code]) for code in governed)

    @cached_property
    def _tokens(self) -> tuple[Code, bytes]:
        """Gives the old tokens, and the new ones joined. A mark at each end stands for the edge of the container."""
        return (t.MARK, *self._old.code, t.MARK), b"\0".join((t.MARK, *self._new.code, t.MARK))

    def closes_the_gap(self, reason: Remark) -> bool:
        """Tells whether what stood before the code and what stood after it are neighbours now."""
        was, now = self._tokens
        offset = self._old.scope.start - 1
        start, end = reason.spans[0].start - offset, reason.spans[-1].end - offset
        if was[end : end + 1] == (t.COMMA,):
            end += 1
        before, after = was[max(0, start - _NEIGHBOURING_TOKENS) : start], was[end : end + _NEIGHBOURING_TOKENS]
        return b"\0".join(before + after) in now

    @cached_property
    def _added(self) -> list[Code]:
        return list(self._new.statements - self._old.statements)

    @cached_property
    def _added_subjects(self) -> set[Code]:
        return set(map(_subject, self._added))

    @cached_property
    def _added_with_name(self) -> dict[bytes, list[int]]:
        holders = defaultdict(list)
        for number, code in enumerate(self._added):
            for name in names_in([code]):
                holders[name].append(number)
        return holders

    def adds_a_replacement(self, reason: Remark) -> bool:
        if self._old.scope.kind == "function" or not reason.spans[0].statement:
            return bool(self._added)
        # A module or class gains unrelated statements all the time.
        if subject := _subject(reason.code[0]):
            return subject in self._added_subjects
        names = names_in(reason.code)
        shared = Counter(number for name in names for number in self._added_with_name.get(name, ()))
        return 2 * max(shared.values(), default=0) > len(names)

    @cached_property
    def _old_lines(self) -> dict[int, str]:
        return dict(_code_lines(self._old))

    @cached_property
    def _new_lines(self) -> list[tuple[int, str]]:
        return _code_lines(self._new)

    def line_like(self, old_line: int) -> int:
        """Finds the most similar line near the place where the old one is expected."""
        expected = self._new.scope.line + old_line - self._old.scope.line
        position = bisect_left(self._new_lines, (expected, ""))
        nearby = self._new_lines[max(0, position - _NEARBY_LINES) : position + _NEARBY_LINES]
        words = words_in(self._old_lines.get(old_line, ""))
        ranked = [(jaccard(words, words_in(text[:500])), -abs(line - expected), line) for line, text in nearby]
        return max(ranked)[-1] if ranked else self._new.scope.line


def _code_lines(container: Container) -> list[tuple[int, str]]:
    lines, scope = container.document.outline.code_lines, container.scope
    return lines[bisect_left(lines, (scope.line, "")) : bisect_left(lines, (scope.end_line + 1, ""))]


def _subject(code: Code) -> Code:
    """Gives what a statement assigns to, or what it calls with its first string. Other statements have no subject."""
    for index, token in enumerate(code[:_NEIGHBOURING_TOKENS]):
        if token in (t.FIXED + b"=", t.FIXED + b":"):
            return code[:index]
        if token == t.OPEN:
            has_a_label = index + 1 < len(code) and code[index + 1].startswith(t.STRING)
            return code[: index + 2] if has_a_label else code[:index]
    return ()
