"""What became of the code that a reason governed: all still there, rewritten, or deleted."""

from collections import Counter
from collections.abc import Collection, Sequence

from theseus_guard import tokens as t
from theseus_guard.measures.documents import Code, Copy, Document, Home, Remark, Side, is_trivial, names_in, weight
from theseus_guard.measures.homes import Homes

_PROOF_OF_A_MOVE = 6  # tokens; shorter code recurs by chance
_MORE_THAN_AN_IDIOM = 5  # distinct names
_GAP_CONTEXT = 8  # tokens on each side


def survivor(reason: Remark, homes: Homes, explained: Collection[tuple[Document, int]]) -> Copy | None:
    """A copy of the code that stands without the reason now and did not before.

    `explained` holds the positions, on both sides, that have these words or have been blamed for lacking them.
    """
    code, home = reason.code, homes.now(reason.home)
    if not code:
        return None
    is_short = weight(code) < _PROOF_OF_A_MOVE
    needs_heading = is_trivial(code) or (is_short and not reason.spans[0].statement)
    heading = reason.document.heading(reason.spans[0]) if needs_heading else None

    def bare(side: Side, within: Home | None) -> list[Copy]:
        copies = [
            copy for copy in side.copies(code, within) if copy.home.document.sound and copy.position not in explained
        ]
        return [copy for copy in copies if heading in (None, copy.home.document.heading(copy.spans[0]))]

    if home:
        was, now = bare(homes.before, reason.home), bare(homes.after, home)
        if len(now) > len(was):
            return now[sum(copy.spans[0].start < reason.spans[0].start for copy in was)]
    if is_trivial(code) or (is_short and reason.home.scope.kind == "function"):
        return None
    arrivals = _arrivals(bare(homes.before, None), bare(homes.after, None), homes)
    return next((copy for copy in arrivals if _came_from(reason, copy, home)), None)


def _came_from(reason: Remark, copy: Copy, home: Home | None) -> bool:
    """Whether code that turns up somewhere else has moved there, as opposed to being a common idiom."""
    code, there = reason.code, copy.home
    if weight(code) < _PROOF_OF_A_MOVE:
        return there.scope.kind != "function"  # a constant
    words = names_in(code)
    has_a_value = any(word.startswith((t.STRING, t.NUMBER)) and len(word) > 2 for word in words)
    if has_a_value or len(words) >= _MORE_THAN_AN_IDIOM:
        return True
    companions = (reason.home.statements.keys() & there.statements.keys()) - set(code)
    name = there.scope.name.rpartition(".")[2].encode()
    is_called = home is not None and bool({name, t.MEMBER + name}.intersection(home.document.code(home.scope)))
    return is_called or any(not is_trivial([piece]) and not piece[0].endswith(b"import") for piece in companions)


def _arrivals(was: Sequence[Copy], now: Sequence[Copy], homes: Homes) -> list[Copy]:
    settled = Counter(filter(None, (homes.now(copy.home) for copy in was)))
    gained = Counter(copy.home for copy in now) - settled
    return [copy for copy in now if copy.home in gained] if len(now) > len(was) else []


def was_rewritten(reason: Remark, homes: Homes) -> bool:
    """As opposed to deleted: something of the code is left, or something new stands for it."""
    home = homes.now(reason.home)
    if home is None or not reason.spans:
        return False
    if reason.comment.kind == "docstring":
        return True
    if defined := reason.document.defined_by(reason.spans[0]):
        return homes.now(defined) is not None
    old, was, now = reason.document, reason.home.statements, home.statements
    start, end = reason.spans[0].start, reason.spans[-1].end
    inside = [old.code(span) for span in old.statements[reason.home.number] if start <= span.start < end]
    if any(now[code] >= was[code] and not is_trivial([code]) for code in inside):
        return True
    return not _gap_closed(reason, home) and _has_replacement(reason, list(now - was))


def _gap_closed(reason: Remark, home: Home) -> bool:
    """What stood before the code and what stood after it are neighbours now."""
    was, now = ((t.MARK, *side.document.code(side.scope), t.MARK) for side in (reason.home, home))
    start, end = (position - reason.home.scope.start + 1 for position in (reason.spans[0].start, reason.spans[-1].end))
    end += was[end : end + 1] == (t.COMMA,)
    around = was[max(0, start - _GAP_CONTEXT) : start] + was[end : end + _GAP_CONTEXT]
    return b"\0".join(around) in b"\0".join(now)


def _has_replacement(reason: Remark, new_statements: Sequence[Code]) -> bool:
    if reason.home.scope.kind == "function" or not reason.spans[0].statement:
        return bool(new_statements)
    # A module or class gains unrelated statements all the time.
    if subject := _subject(reason.code[0]):
        return any(_subject(code) == subject for code in new_statements)
    names = names_in(reason.code)
    return any(2 * len(names_in([code]) & names) > len(names) for code in new_statements)


def _subject(code: Code) -> Code:
    """What a statement assigns to, or what it calls with its first argument; empty if it does neither at once."""
    for index, token in enumerate(code[:_GAP_CONTEXT]):
        if token in (t.FIXED + b"=", t.FIXED + b":"):
            return code[:index]
        if token == t.OPEN:
            return code[: index + 2] if code[index + 1].startswith(t.STRING) else code[:index]
    return ()
