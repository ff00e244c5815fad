"""Tells code that was rewritten from code that was deleted, and finds the line that stands in its place."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from theseus_guard.model import Line
from theseus_guard.rules.reasons.documents import Code, Container, Remark, is_trivial, names_in
from theseus_guard.rules.reasons.sides import Sides
from theseus_guard.shares import jaccard
from theseus_guard.source import tokens as t
from theseus_guard.source.words import words_in

_TOKENS_OF_A_SUBJECT = 8
_MOST_LINES = 400  # that are compared with the code of one reason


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
        if defined := reason.document.defined_by(reason.spans[0]):
            defined_now = self._sides.container_now(defined)
            if defined_now is None:
                return None
            return defined_now.scope.line if defined_now.document is container.document else container.scope.line
        if reason.container not in self._edits:
            self._edits[reason.container] = _Edit(reason.container, container)
        edit = self._edits[reason.container]
        in_its_place = edit.new_lines_in_place_of(reason)
        # A module or class gains unrelated statements all the time, so there the place alone shows nothing.
        place_counts = container.scope.kind == "function" or not reason.spans[0].statement
        if edit.keeps_a_part(reason) or (place_counts and in_its_place) or edit.adds_a_statement_like(reason):
            return edit.line_like(reason, in_its_place)
        return None


class _Edit:
    """One function, class or module, before and after."""

    def __init__(self, old: Container, new: Container) -> None:
        self._old, self._new = old, new
        self._old_lines, self._new_lines = dict(_code_lines(old)), _code_lines(new)
        old_texts = set(self._old_lines.values())
        self._added_lines = [(line, text) for line, text in self._new_lines if text not in old_texts]

    def keeps_a_part(self, reason: Remark) -> bool:
        statements = reason.document.statements[self._old.number]
        first = bisect_left(statements, reason.spans[0].start, key=lambda span: span.start)
        end = bisect_left(statements, reason.spans[-1].end, key=lambda span: span.start)
        governed = map(reason.document.code, statements[first:end])
        was, now = self._old.statements, self._new.statements
        return any(now[code] >= was[code] and not is_trivial([code]) for code in governed)

    @cached_property
    def _added(self) -> list[Code]:
        added = self._new.statements - self._old.statements
        # A block is new as soon as anything in it changes, so in a function only the simple statements count.
        is_function = self._new.scope.kind == "function"
        return [code for code in added if not is_function or t.END_BLOCK not in code]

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

    def adds_a_statement_like(self, reason: Remark) -> bool:
        if subject := _subject(reason.code[0]):
            return subject in self._added_subjects
        names = names_in(reason.code)
        shared = Counter(number for name in names for number in self._added_with_name.get(name, ()))
        return 2 * max(shared.values(), default=0) > len(names)

    @cached_property
    def _anchors(self) -> list[tuple[int, int]]:
        """Pairs the old and new number of each line that stands once on both sides, between the container's ends."""
        old, new = self._old.scope, self._new.scope
        was, now = Counter(self._old_lines.values()), Counter(text for _, text in self._new_lines)
        new_numbers = {text: line for line, text in self._new_lines}
        pairs = [(line, new_numbers[text]) for line, text in self._old_lines.items() if was[text] == now[text] == 1]
        return [(old.line - 1, new.line - 1), *pairs, (old.end_line + 1, new.end_line + 1)]

    def new_lines_in_place_of(self, reason: Remark) -> list[Line]:
        """Lists the added lines between the unchanged lines above and below the reason's code."""
        above = self._anchors[max(0, bisect_left(self._anchors, (reason.spans[0].line, 0)) - 1)]
        following = bisect_left(self._anchors, (reason.spans[-1].end_line + 1, 0))
        below = self._anchors[min(following, len(self._anchors) - 1)]
        first = bisect_left(self._added_lines, (above[1] + 1, ""))
        end = bisect_left(self._added_lines, (below[1], ""))
        return self._added_lines[first : min(end, first + _MOST_LINES)]

    def line_like(self, reason: Remark, in_its_place: Sequence[Line]) -> int:
        """Finds the line that is most like the first of the reason's code."""
        words = words_in(self._old_lines.get(reason.spans[0].line, ""))
        candidates = in_its_place or self._new_lines[:_MOST_LINES] or [(self._new.scope.line, "")]
        line, _ = max(candidates, key=lambda candidate: jaccard(words, words_in(candidate[1][:500])))
        return line


def _code_lines(container: Container) -> list[Line]:
    lines, scope = container.document.outline.code_lines, container.scope
    return lines[bisect_left(lines, (scope.line, "")) : bisect_left(lines, (scope.end_line + 1, ""))]


def _subject(code: Code) -> Code:
    """Gives what a statement assigns to, or what it calls with its first string. Other statements have no subject."""
    for index, token in enumerate(code[:_TOKENS_OF_A_SUBJECT]):
        if token in (t.FIXED + b"=", t.FIXED + b":"):
            return code[:index]
        if token == t.OPEN:
            has_a_label = index + 1 < len(code) and code[index + 1].startswith(t.STRING)
            return code[: index + 2] if has_a_label else code[:index]
    return ()
