"""Tells code that was rewritten from code that was deleted, and finds what stands in its place."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cached_property

from theseus_guard.rules.reasons.documents import Code, Home, Remark, is_trivial, names_in
from theseus_guard.rules.reasons.whereabouts import Homes
from theseus_guard.shares import jaccard
from theseus_guard.source import tokens as t

_GAP_CONTEXT = 8  # tokens on each side
_REACH = 40  # lines on each side of where the code is expected


class Rewrites:
    def __init__(self, homes: Homes) -> None:
        self._homes = homes
        self._edits: dict[tuple[Home, Home], _Edit] = {}

    def _edit(self, old: Home, new: Home) -> "_Edit":
        return self._edits.setdefault((old, new), _Edit(old, new))

    def has_replaced(self, reason: Remark) -> bool:
        """Something of the reason's code is left, or something new stands for it."""
        home = self._homes.now(reason.home)
        if home is None or not reason.spans:
            return False
        if reason.comment.kind == "docstring":
            return True
        if defined := reason.document.defined_by(reason.spans[0]):
            return self._homes.now(defined) is not None
        edit = self._edit(reason.home, home)
        return edit.keeps_a_part(reason) or (not edit.closed_the_gap(reason) and edit.has_a_replacement(reason))

    def line_now(self, reason: Remark, home: Home) -> int:
        """Where the rewritten code starts in `home`."""
        if reason.comment.kind == "docstring":
            return home.scope.line
        defined = reason.document.defined_by(reason.spans[0])
        if defined and (heir := self._homes.now(defined)) and heir.document is home.document:
            return heir.scope.line
        return self._edit(reason.home, home).line_now(reason.spans[0].line)


class _Edit:
    """One function, class or module, before and after."""

    def __init__(self, old: Home, new: Home) -> None:
        self._old, self._new = old, new

    def keeps_a_part(self, reason: Remark) -> bool:
        statements, was, now = reason.document.statements[self._old.number], self._old.statements, self._new.statements
        first = bisect_left(statements, reason.spans[0].start, key=lambda span: span.start)
        end = bisect_left(statements, reason.spans[-1].end, key=lambda span: span.start)
        inside = map(reason.document.code, statements[first:end])
        return any(now[code] >= was[code] and not is_trivial([code]) for code in inside)

    @cached_property
    def _fenced(self) -> tuple[Code, bytes]:
        """With a mark at each end, so that the first and the last statement have neighbours too."""
        was, now = ((t.MARK, *home.document.code(home.scope), t.MARK) for home in (self._old, self._new))
        return was, b"\0".join(now)

    def closed_the_gap(self, reason: Remark) -> bool:
        """What stood before the code and what stood after it are neighbours now."""
        was, now = self._fenced
        fence = self._old.scope.start - 1  # where `was` starts in its file
        start, end = reason.spans[0].start - fence, reason.spans[-1].end - fence
        if was[end : end + 1] == (t.COMMA,):
            end += 1
        return b"\0".join(was[max(0, start - _GAP_CONTEXT) : start] + was[end : end + _GAP_CONTEXT]) in now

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

    def has_a_replacement(self, reason: Remark) -> bool:
        if self._old.scope.kind == "function" or not reason.spans[0].statement:
            return bool(self._added)
        # A module or class gains unrelated statements all the time.
        if subject := _subject(reason.code[0]):
            return subject in self._added_subjects
        names = names_in(reason.code)
        shared = Counter(number for name in names for number in self._added_with_name.get(name, ()))
        return 2 * max(shared.values(), default=0) > len(names)

    @cached_property
    def _lines(self) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
        return _code_lines(self._old), _code_lines(self._new)

    @cached_property
    def _anchors(self) -> list[tuple[int, int]]:
        """The positions in `_lines` of each line that stands once on each side."""
        was, now = (Counter(text for _, text in lines) for lines in self._lines)
        positions = {text: position for position, (_, text) in enumerate(self._lines[1])}
        old_lines = enumerate(self._lines[0])
        return [(0, 0), *((old, positions[text]) for old, (_, text) in old_lines if was[text] == now[text] == 1)]

    def line_now(self, old_line: int) -> int:
        """The most similar line near where it is expected, going by the last unchanged line above it."""
        was, now = self._lines
        position = bisect_left(was, (old_line, ""))
        if position == len(was) or not now:
            return self._new.scope.line
        anchor = bisect_right(self._anchors, (position, len(now))) - 1
        old, new = self._anchors[anchor]
        expected = min(new + position - old, len(now) - 1)
        unchanged = {new for old, new in self._anchors[max(1, anchor - _REACH) : anchor + _REACH] if old != position}
        near = (
            one for one in range(max(0, expected - _REACH), min(len(now), expected + _REACH)) if one not in unchanged
        )
        words = _words(was[position][1])

        def likeness(candidate: int) -> tuple[float, int]:
            theirs = _words(now[candidate][1])
            return jaccard(words, theirs), -abs(candidate - expected)

        return now[max(near, key=likeness, default=expected)][0]


def _code_lines(home: Home) -> list[tuple[int, str]]:
    lines, scope = home.document.outline.code_lines, home.scope
    return lines[bisect_left(lines, (scope.line, "")) : bisect_left(lines, (scope.end_line + 1, ""))]


def _words(line: str) -> set[str]:
    return set(re.findall(r"\w+", line[:500])) or {line}


def _subject(code: Code) -> Code:
    """What a statement assigns to, or what it calls with its first argument; empty if it does neither at once."""
    for index, token in enumerate(code[:_GAP_CONTEXT]):
        if token in (t.FIXED + b"=", t.FIXED + b":"):
            return code[:index]
        if token == t.OPEN:
            has_a_label = code[index + 1 : index + 2] and code[index + 1].startswith(t.STRING)
            return code[: index + 2] if has_a_label else code[:index]
    return ()
