"""Signs that a dropped reason went stale or was said anew. With one of them the drop only warns."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence, Set

from theseus_guard.model import Span
from theseus_guard.rules.reasons.documents import Code, Copy, Document, Home, Remark, is_trivial
from theseus_guard.rules.reasons.rewording import FreshComments
from theseus_guard.rules.reasons.whereabouts import Homes
from theseus_guard.source import tokens as t

_ECHO = (4, 0.3)  # words of the reason, and their share, that make a new comment an echo of it
_NEW_WORDS = 6
_COMPARABLE = 0.4  # of the reason's length


class Doubts:
    def __init__(self, homes: Homes, fresh: FreshComments) -> None:
        self._homes, self._fresh = homes, fresh
        self._names: dict[Home, Counter[str]] = {}

    def about(self, reason: Remark, survivor: Copy, remnants: Sequence[Remark], lost_tickets: Set[str]) -> str:
        """Empty if the loss is sure."""
        is_beside_an_edit = _line_above(reason.document, reason.spans[0]) != _line_above(
            survivor.home.document, survivor.spans[0]
        )
        # A comment with a blank line below it is often about code that is absent.
        if is_beside_an_edit and is_trivial(reason.code) and reason.comment.end_line + 1 < reason.spans[0].line:
            return "the code just above has changed"
        if _directives_on(reason.document, reason.spans) - _directives_on(survivor.home.document, survivor.spans):
            return "a directive on it has gone too"
        if lost_tickets:
            is_superseded = _is_explained_anew(reason, remnants) and self._homes_differ(reason, survivor)
            return "code near it changed and a new reason took its place" if is_superseded else ""
        if _was_reworded(reason, remnants):
            return "another comment took its place"
        return "" if reason.prose.tickets else self._without_a_ticket(reason, survivor, remnants, is_beside_an_edit)

    def _without_a_ticket(
        self, reason: Remark, survivor: Copy, remnants: Sequence[Remark], is_beside_an_edit: bool
    ) -> str:
        if any(remark.prose.explains for remark in remnants):
            return "a part of it is left"
        if self._has_an_echo(reason):
            return "a new comment says some of it"
        if survivor.home != self._homes.now(reason.home):
            return "it has moved"
        if is_beside_an_edit:
            return "the code just above has changed"
        if self._names_what_is_gone(reason, survivor):
            return "something that it names is gone"
        return ""

    def _homes_differ(self, reason: Remark, survivor: Copy) -> bool:
        return self._names_in(reason.home) != self._names_in(survivor.home)

    def _has_an_echo(self, reason: Remark) -> bool:
        """One with words of its own, as opposed to a leftover."""
        words, share = _ECHO
        sharing = self._fresh.sharing_words(reason)
        most = max((count for remark, count in sharing.items() if count < len(remark.prose.content)), default=0)
        return most >= max(words, share * len(reason.prose.content))

    def _names_in(self, home: Home) -> Counter[str]:
        """Less its locals, which may be renamed freely."""
        if home not in self._names:
            outline, scope = home.document.outline, home.scope
            numbered = enumerate(home.document.code(scope), scope.start)
            self._names[home] = Counter(t.spelling(one) for index, one in numbered if index not in outline.local_names)
        return self._names[home]

    def _names_what_is_gone(self, reason: Remark, survivor: Copy) -> bool:
        was, now = self._names_in(Home(reason.document, 0)), self._names_in(Home(survivor.home.document, 0))
        named = re.findall(r"\w+", reason.comment.text)
        return any(was[word] and not now[word] for word in named if not word.isalpha() or not word[1:].islower())


def _was_reworded(reason: Remark, remnants: Sequence[Remark]) -> bool:
    """As opposed to cut short, or left with a label beside its ticket."""
    comments = (remark for remark in remnants if remark.comment.kind != "docstring")
    reworded = [remark.prose.said for remark in comments if not remark.prose.content <= reason.prose.content]
    return bool(reworded) and (
        not reason.prose.tickets or len(" ".join(reworded)) >= _COMPARABLE * len(reason.prose.core)
    )


def _is_explained_anew(reason: Remark, remnants: Sequence[Remark]) -> bool:
    """By a comment that says why, mostly in other words."""
    contents = (one.prose.content for one in remnants if one.prose.is_reason and one.comment.kind != "docstring")
    return any(len(content - reason.prose.content) >= max(_NEW_WORDS, len(content) / 2) for content in contents)


def _directives_on(document: Document, spans: Sequence[Span]) -> set[str]:
    """A reason above `# type: ignore` is often about that."""
    remarks = document.remarks
    first = bisect_left(remarks, spans[0].line - 1, key=lambda remark: remark.comment.end_line)
    end = bisect_left(remarks, spans[-1].end_line + 1, key=lambda remark: remark.comment.line)
    lines = (line.strip() for remark in remarks[first:end] for line in remark.comment.text.split("\n"))
    return {line for line in lines if re.match(document.language.directives, line)}


def _line_above(document: Document, span: Span) -> Code:
    """The last line of code before `span`, without its local names and annotations."""
    outline = document.outline
    end = span.start
    while end > 1 and outline.tokens[end - 1] in t.MARKS:
        end -= 1
    start = bisect_left(outline.token_lines, outline.token_lines[end - 1], hi=end)
    left_out = outline.local_names, outline.annotations
    return tuple(outline.tokens[index] for index in range(start, end) if not any(index in some for some in left_out))
