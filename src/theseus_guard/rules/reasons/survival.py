"""Whether the code that a reason governed is all still there, local names and annotations aside."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence

from theseus_guard.model import Span
from theseus_guard.rules.reasons.documents import CodeIndex, Copy, Document, Home, Remark, is_trivial, names_in, weight
from theseus_guard.rules.reasons.loose_code import is_only_respelled
from theseus_guard.rules.reasons.whereabouts import Homes
from theseus_guard.source import tokens as t

_PROOF_OF_A_MOVE = 6  # tokens; shorter code recurs by chance
_MORE_THAN_AN_IDIOM = 5  # distinct names
_CONTEXT = 8  # tokens on each side
_MOST_RIVALS = 50  # copies that are told apart by their neighbours

Explained = Collection[tuple[Document, int]]


def survivor(reason: Remark, homes: Homes, explained: Explained) -> Copy | None:
    """A copy of the code that stands without the reason now and did not before.

    `explained` holds the positions, on both sides, that have these words or have been blamed for lacking them.
    """
    if not reason.spans:
        return None
    exact = _Search(reason, homes, explained, homes.before, homes.after)
    loose = _Search(reason, homes, explained, homes.loosely_before, homes.loosely_after)
    for find in (exact.in_its_home, loose.in_its_home, exact.elsewhere, loose.elsewhere):
        copy = find()
        if copy and is_only_respelled(reason, copy, homes.now(reason.home)):
            return copy
    return None


class _Search:
    def __init__(self, reason: Remark, homes: Homes, explained: Explained, before: CodeIndex, after: CodeIndex) -> None:
        self._reason, self._homes, self._explained = reason, homes, explained
        self._before, self._after = before, after
        self._home = homes.now(reason.home)
        # A span that is all annotation reads as nothing, and goes with the item that it is on.
        self._code = [code for span in reason.spans if (code := before.read(reason.document, span))]
        self._is_short = weight(self._code) < _PROOF_OF_A_MOVE
        # `pass` under `except KeyError:` is not the `pass` under another heading.
        self._needs_heading = is_trivial(self._code) or (self._is_short and not reason.spans[0].statement)

    def _is_unexplained(self, copy: Copy) -> bool:
        document, reason = copy.home.document, self._reason
        if not document.sound or copy.position in self._explained:
            return False
        return not self._needs_heading or document.heading(copy.spans[0]) == reason.document.heading(reason.spans[0])

    def _unexplained(self, copies: Sequence[Copy]) -> list[Copy]:
        explained = self._explained
        bare = (copy for copy in copies if (copy.home.document, copy.spans[0].start) not in explained)
        return [copy for copy in bare if self._is_unexplained(copy) and not _is_its_own_code(copy, self._reason)]

    def in_its_home(self) -> Copy | None:
        now = self._after.copies(self._code, self._home) if self._home else []
        if not now:
            return None
        was = self._before.copies(self._code, self._reason.home)
        above = _copies_above(self._reason, was)
        if len(now) == len(was) > above and self._is_unexplained(now[above]):
            return now[above]
        bare_before = self._unexplained(was)
        if not bare_before and len(now) > _MOST_RIVALS:
            # Every copy had the reason, so any bare one has lost it. Starting at its own place keeps this linear.
            from_its_place = (now[(above + step) % len(now)] for step in range(len(now)))
            return next(filter(self._is_unexplained, from_its_place), None)
        bare_now = self._unexplained(now)
        if len(bare_now) <= len(bare_before):
            return None
        if len(bare_now) == 1:
            return bare_now[0]
        # Those that stood above it never had the reason, so the next one is the likeliest.
        likeliest = bare_now[_copies_above(self._reason, bare_before)]
        return _with_its_neighbours(self._reason, bare_now) or likeliest._replace(is_ambiguous=True)

    def elsewhere(self) -> Copy | None:
        reason = self._reason
        if is_trivial(self._code) or (self._is_short and reason.home.scope.kind == "function"):
            return None
        now = self._unexplained(self._after.copies(self._code))
        was = self._unexplained(self._before.copies(self._code)) if now else []
        arrivals = (copy for copy in _arrivals(was, now, self._homes) if _came_from(reason, copy, self._home))
        first = next(arrivals, None)
        return first._replace(is_ambiguous=next(arrivals, None) is not None) if first else None


def _is_its_own_code(copy: Copy, reason: Remark) -> bool:
    if copy.home.document is not reason.document:
        return False
    return reason.spans[0].start <= copy.spans[0].start < reason.spans[-1].end


def _copies_above(reason: Remark, copies: Sequence[Copy]) -> int:
    return bisect_left(copies, reason.spans[0].start, key=lambda copy: copy.spans[0].start)


def _with_its_neighbours(reason: Remark, copies: Sequence[Copy]) -> Copy | None:
    """The one copy that best keeps what stood before and after the code."""
    if len(copies) > _MOST_RIVALS:
        return None
    wanted = _neighbours(reason.document, reason.spans)
    kept = [len(wanted & _neighbours(copy.home.document, copy.spans)) for copy in copies]
    return copies[kept.index(max(kept))] if kept.count(max(kept)) == 1 else None


def _neighbours(document: Document, spans: Sequence[Span]) -> set[tuple[object, ...]]:
    tokens, start, end = document.outline.tokens, spans[0].start, spans[-1].end
    return {("before", *tokens[max(0, start - _CONTEXT) : start]), ("after", *tokens[end : end + _CONTEXT])}


def _came_from(reason: Remark, copy: Copy, home: Home | None) -> bool:
    """Whether code that turns up somewhere else has moved there, as opposed to being a common idiom."""
    code, there = reason.code, copy.home
    if weight(code) < _PROOF_OF_A_MOVE:
        return there.scope.kind != "function"  # a constant
    words = names_in(code)
    has_a_value = any(word.startswith((t.STRING, t.NUMBER)) and len(word) > 2 for word in words)
    if has_a_value or len(words) >= _MORE_THAN_AN_IDIOM:
        return True
    return (home is not None and _calls(home, there)) or _brought_a_neighbour(reason, there)


def _calls(caller: Home, callee: Home) -> bool:
    name = callee.scope.name.rpartition(".")[2].encode()
    tokens = caller.document.code(caller.scope)
    return name in tokens or t.MEMBER + name in tokens


def _brought_a_neighbour(reason: Remark, there: Home) -> bool:
    neighbours = (reason.home.statements.keys() & there.statements.keys()) - set(reason.code)
    return any(not is_trivial([code]) and not code[0].endswith(b"import") for code in neighbours)


def _arrivals(was: Sequence[Copy], now: Sequence[Copy], homes: Homes) -> list[Copy]:
    """The copies in those functions that hold more of them than they did."""
    if len(now) <= len(was):
        return []
    settled = Counter(filter(None, (homes.now(copy.home) for copy in was)))
    gained = Counter(copy.home for copy in now) - settled
    return [copy for copy in now if copy.home in gained]
