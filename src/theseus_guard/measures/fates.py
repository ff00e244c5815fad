"""What became of each reason: kept, dropped, rewritten, or gone with its code.

Cannot tell whether new prose says the same as the old; it asks only for its tickets and a comparable length.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from theseus_guard import tokens as t
from theseus_guard.measures.documents import Code, Copy, Document, Home, Remark, Side, is_trivial, weight

Fate = Literal["dropped", "rewritten", "with-code"]

_COMPARABLE_LENGTH = 0.4
_SAME_SUBJECT = 0.5  # share of the old words that marks a comment anywhere as the same one
_NEARBY_SUBJECT = 0.25  # the same, inside one function
_PROOF_OF_A_MOVE = 6  # tokens; shorter statements recur by chance


class Loss(NamedTuple):
    reason: Remark
    fate: Fate
    home: Home | None  # where its function, class or module is now
    survivor: Copy | None
    tickets: frozenset[str]  # those that no nearby comment cites any more
    remnants: tuple[Remark, ...]


class _Tracker:
    def __init__(self, before: Side, after: Side, renames: Mapping[str, str]) -> None:
        self._before, self._after, self._renames = before, after, renames
        self._old_paths = {new: old for old, new in renames.items()}
        self._homes: dict[Home, Home | None] = {}
        self._blamed: set[tuple[str, Document, int]] = set()

    def losses(self) -> Iterator[Loss]:
        for words, remarks in self._before.saying.items():
            reasons = [remark for remark in remarks if remark.prose.is_reason and self._is_judged(remark.document)]
            if not reasons or len(self._after.saying.get(words, ())) >= len(remarks):
                continue
            holders = [*self._after.saying.get(words, ()), *self._quoting(reasons[0])]
            missing, spare = self._unpaired(remarks, holders)
            found = [self._loss(reason, remarks, holders) for reason in missing if reason in reasons]
            # While the words are still there, only code that now stands without them has lost anything.
            lost = [loss for loss in found if loss and (loss.fate == "dropped" or not holders)]
            yield from lost[max(0, spare - (len(missing) - len(lost))) :]

    def _is_judged(self, document: Document) -> bool:
        heir = self._after.documents.get(self._renames.get(document.path, document.path))
        return document.sound and (heir is None or heir.sound)

    @cached_property
    def _fresh(self) -> list[Remark]:
        """Comments whose wording the change brought."""
        saying = self._before.saying
        return [
            remark
            for remark in self._after.remarks
            if len(saying.get(remark.prose.words, ())) < len(self._after.saying[remark.prose.words])
        ]

    @cached_property
    def _fresh_by_clue(self) -> dict[object, list[Remark]]:
        index: dict[object, list[Remark]] = defaultdict(list)
        for remark in self._fresh:
            for clue in (remark.home, *remark.prose.tickets, *remark.prose.content):
                index[clue].append(remark)
        return index

    def _quoting(self, reason: Remark) -> list[Remark]:
        """Longer comments and docstrings that took the reason in, word for word."""
        candidates = min(
            (self._fresh_by_clue.get(word, []) for word in sorted(reason.prose.content)), key=len, default=[]
        )
        return [remark for remark in candidates if f" {reason.prose.words} " in f" {remark.prose.words} "]

    def _unpaired(self, remarks: Sequence[Remark], holders: Sequence[Remark]) -> tuple[list[Remark], int]:
        """The instances of one wording that have no counterpart, and the number of counterparts left over."""
        missing, spare = list(remarks), list(holders)
        for by_home, by_code in ((True, True), (True, False), (False, True)):
            waiting: dict[object, list[Remark]] = defaultdict(list)
            for holder in spare:
                waiting[by_home and holder.home, by_code and holder.code].append(holder)
            keys = [(by_home and self._home_now(remark.home), by_code and remark.code) for remark in missing]
            missing = [
                remark for remark, key in zip(missing, keys, strict=True) if not (waiting[key] and waiting[key].pop())
            ]
            spare = [holder for left in waiting.values() for holder in left]
        return missing, len(spare)

    def _home_now(self, old: Home) -> Home | None:
        if old not in self._homes:
            self._homes[old] = self._same_name(old) or self._moved(old) or self._renamed(old)
        return self._homes[old]

    def _same_name(self, old: Home) -> Home | None:
        document = self._after.documents.get(self._renames.get(old.document.path, old.document.path))
        numbers = document.scopes_named.get(old.scope.name) if document else None
        if document is None or not numbers:
            return None
        # Overloads and property setters share a name.
        namesakes = old.document.scopes_named[old.scope.name]
        if len(numbers) == len(namesakes):
            return Home(document, numbers[namesakes.index(old.number)])
        return max((Home(document, number) for number in numbers), key=lambda home: _shared_statements(old, home))

    def _is_new(self, home: Home) -> bool:
        was = self._before.documents.get(self._old_paths.get(home.document.path, home.document.path))
        return was is None or home.scope.name not in was.scopes_named

    def _moved(self, old: Home) -> Home | None:
        namesakes = self._after.homes_called.get(old.scope.name.rpartition(".")[2], []) if old.scope.name else []
        arrivals = [home for home in namesakes if self._is_new(home)]
        best = max(
            arrivals, key=lambda home: (_shared_statements(old, home), home.scope.name == old.scope.name), default=None
        )
        return (
            best
            if best and (_shared_statements(old, best) or (best.scope.name == old.scope.name and len(arrivals) == 1))
            else None
        )

    def _renamed(self, old: Home) -> Home | None:
        statements = [old.document.code(span) for span in old.document.statements_in(old.number)]
        telling = [code for code in statements if not is_trivial([code])]
        votes = Counter(home for code in telling for home in self._after.occurrences(code) if self._is_new(home))
        home, count = next(iter(votes.most_common(1)), (None, 0))
        return home if home and 2 * count > len(telling) and home.scope.kind == old.scope.kind else None

    def _loss(self, reason: Remark, same_words: Sequence[Remark], holders: Sequence[Remark]) -> Loss | None:
        home = self._home_now(reason.home)
        survivor = self._survivor(reason, home, same_words, holders)
        remnants = self._successors(reason, home, survivor)
        lost_tickets = reason.prose.tickets.difference(*(remnant.prose.tickets for remnant in remnants))
        if reason.comment.kind == "docstring" and home:
            lost_tickets = lost_tickets.difference(
                *(remark.prose.tickets for remark in home.document.remarks if remark.home == home)
            )
        if not lost_tickets and _stands_in(remnants, reason):
            return None
        if survivor:
            self._blamed.add((reason.prose.words, *survivor.position))
        fate: Fate = "dropped" if survivor else "rewritten" if self._was_rewritten(reason, home) else "with-code"
        return Loss(reason, fate, survivor.home if survivor else home, survivor, lost_tickets, remnants)

    def _survivor(
        self, reason: Remark, home: Home | None, same_words: Sequence[Remark], holders: Sequence[Remark]
    ) -> Copy | None:
        """A copy of the governed code that stands without the reason now, and did not before."""
        code = reason.code
        if not code:
            return None
        explained = {(remark.document, remark.spans[0].start) for remark in (*same_words, *holders) if remark.spans}
        heading = reason.document.heading(reason.spans[0])

        def bare(side: Side, within: Home | None, same_heading: bool) -> list[Copy]:
            copies = (copy for copy in side.copies(code, within) if copy.home.document.sound)
            copies = (
                copy for copy in copies if not same_heading or copy.home.document.heading(copy.spans[0]) == heading
            )
            return [
                copy
                for copy in copies
                if copy.position not in explained and (reason.prose.words, *copy.position) not in self._blamed
            ]

        is_slight = is_trivial(code) or (not reason.spans[0].statement and weight(code) < _PROOF_OF_A_MOVE)
        if home:
            was, now = bare(self._before, reason.home, is_slight), bare(self._after, home, is_slight)
            if len(now) > len(was):
                return now[min(len(now) - 1, sum(copy.spans[0].start < reason.spans[0].start for copy in was))]
        if is_trivial(code) or (weight(code) < _PROOF_OF_A_MOVE and reason.home.scope.kind == "function"):
            return None
        was, now = bare(self._before, None, is_slight), bare(self._after, None, is_slight)
        settled = Counter(filter(None, (self._home_now(copy.home) for copy in was)))
        arrivals = Counter(copy.home for copy in now) - settled
        return next((copy for copy in now if copy.home in arrivals), None) if len(now) > len(was) else None

    def _successors(self, reason: Remark, home: Home | None, survivor: Copy | None) -> tuple[Remark, ...]:
        """New comments that could be the reason in other words, in order of their place."""
        content, index = reason.prose.content, self._fresh_by_clue
        shared = Counter(remark for word in content for remark in index.get(word, ()))
        found = {remark for remark, count in shared.items() if count >= max(3, _SAME_SUBJECT * len(content))}
        for ticket in reason.prose.tickets:
            # One ticket is often cited for many things, so a far comment must also share some words.
            found.update(
                remark
                for remark in index.get(ticket, ())
                if not survivor
                or remark.document is survivor.home.document
                or shared[remark] >= _NEARBY_SUBJECT * len(content)
            )
        here = survivor.home if survivor else home
        for remark in index.get(here, ()):
            if shared[remark] >= _NEARBY_SUBJECT * len(content) or _takes_its_place(remark, reason, survivor):
                found.add(remark)
        if survivor:
            # A comment above a definition may become its docstring, and the other way round.
            first = survivor.spans[0]
            found.update(
                remark
                for remark in survivor.home.document.remarks
                if _is_about(remark, first.line, survivor) and remark in self._fresh_set
            )
        return tuple(sorted(found, key=lambda remark: (remark.document.path, remark.comment.line)))

    @cached_property
    def _fresh_set(self) -> set[Remark]:
        return set(self._fresh)

    def _was_rewritten(self, reason: Remark, home: Home | None) -> bool:
        """As opposed to deleted: something of the code is left, or something new stands for it."""
        if home is None or not reason.spans:
            return False
        if reason.comment.kind == "docstring":
            return True
        old, new = reason.document, home.document
        start, end = reason.spans[0].start, reason.spans[-1].end
        defined = [number for number, scope in enumerate(old.outline.scopes) if number and start <= scope.start < end]
        if defined and old.outline.scopes[defined[0]].end >= reason.spans[0].end - 3:
            return any(self._home_now(Home(old, number)) for number in defined[:1])
        was = Counter(map(old.code, old.statements_in(reason.home.number)))
        now = Counter(map(new.code, new.statements_in(home.number)))
        inside = [old.code(span) for span in old.statements_in(reason.home.number) if start <= span.start < end]
        if any(now[code] >= was[code] and not is_trivial([code]) for code in inside):
            return True
        return _has_replacement(reason, home, list(now - was))


def _shared_statements(old: Home, new: Home) -> int:
    codes = [{home.document.code(span) for span in home.document.statements_in(home.number)} for home in (old, new)]
    return sum(not is_trivial([code]) for code in codes[0] & codes[1])


def _names(code: Sequence[Code]) -> set[bytes]:
    return {token for piece in code for token in piece if not token.startswith((t.FIXED, t.MARK))} - {b"self"}


def _has_replacement(reason: Remark, home: Home, new_statements: Sequence[Code]) -> bool:
    tokens = reason.document.outline.tokens
    start, end = reason.spans[0].start, reason.spans[-1].end
    end += tokens[end : end + 1] == [t.COMMA]
    scope = reason.home.scope
    closed_gap = b"\0".join([*tokens[max(scope.start, start - 8) : start], *tokens[end : min(scope.end, end + 8)]])
    if closed_gap in b"\0".join(home.document.code(home.scope)):
        return False
    if scope.kind == "function":
        return bool(new_statements)
    # A module or class gains unrelated statements all the time.
    return any(code[0] == reason.code[0][0] and not code[0].startswith(t.FIXED) for code in new_statements) or any(
        2 * len(_names([code]) & _names(reason.code)) > len(_names(reason.code)) for code in new_statements
    )


def _takes_its_place(remark: Remark, reason: Remark, survivor: Copy | None) -> bool:
    if remark.comment.kind == "docstring" and reason.comment.kind == "docstring":
        return True
    if survivor:
        return (
            bool(remark.spans)
            and remark.spans[0].start in {span.start for span in survivor.spans}
            and remark.comment.kind != "docstring"
        )
    return remark.comment.kind != "docstring" and bool(_names(remark.code) & _names(reason.code))


def _is_about(remark: Remark, line: int, survivor: Copy) -> bool:
    """Whether it stands just above the code, or is the docstring of the definition that starts there."""
    if remark.comment.kind == "docstring":
        first = survivor.spans[0]
        return (
            remark.home != survivor.home
            and first.start <= remark.home.scope.start
            and remark.home.scope.end >= first.end - 3
            and remark.home.scope.start < first.end
        )
    return 0 <= line - remark.comment.end_line <= 1 and (
        remark.comment.kind != "trailing" or remark.comment.line == line
    )


def _stands_in(remnants: Sequence[Remark], reason: Remark) -> bool:
    if reason.comment.kind == "docstring":
        return True  # only its tickets make a docstring a reason
    words = " ".join(remnant.prose.words for remnant in remnants)
    still_explains = any(remnant.prose.is_reason and len(remnant.prose.words.split()) >= 5 for remnant in remnants)
    old, new = reason.prose.words.split(), words.split()
    # Cutting out the sentence that said why leaves much of the length and none of the reason.
    only_cut = set(new) <= set(old) and len(old) - len(new) >= 4
    return still_explains or (
        len(words) >= _COMPARABLE_LENGTH * len(reason.prose.words) and (not only_cut or bool(reason.prose.tickets))
    )


def lost_reasons(before: Side, after: Side, renames: Mapping[str, str]) -> list[Loss]:
    losses = _Tracker(before, after, renames).losses()
    return sorted(losses, key=lambda loss: (loss.reason.document.path, loss.reason.comment.line))
