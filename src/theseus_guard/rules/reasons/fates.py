"""What became of each reason: kept, dropped, rewritten, or gone with its code."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from theseus_guard.repo.change import Change
from theseus_guard.rules.reasons import survival
from theseus_guard.rules.reasons.documents import Copy, Document, Home, Remark, Side
from theseus_guard.rules.reasons.doubts import Doubts
from theseus_guard.rules.reasons.rewording import FreshComments, stand_in_for
from theseus_guard.rules.reasons.rewrites import Rewrites
from theseus_guard.rules.reasons.tickets import is_cited
from theseus_guard.rules.reasons.whereabouts import Homes

Fate = Literal["dropped", "rewritten", "with-code"]


class Loss(NamedTuple):
    reason: Remark
    fate: Fate
    home: Home | None  # where its function, class or module is now
    survivor: Copy | None
    tickets: frozenset[str]  # those that no nearby comment cites any more
    remnants: tuple[Remark, ...]
    doubt: str = ""  # why a drop may be right after all, so that it only warns
    line: int = 0  # where its code, or what replaced that, is now

    @property
    def citing_lines(self) -> list[str]:
        """The lines of the reason that cite a lost ticket."""
        return [
            line for line in self.reason.comment.text.split("\n") if any(is_cited(one, line) for one in self.tickets)
        ]


def lost_reasons(before: Side, after: Side, change: Change) -> list[Loss]:
    inquiry = _Inquiry(before, after, change)
    thinned = [remarks for words, remarks in before.saying.items() if len(after.saying.get(words, ())) < len(remarks)]
    losses = [
        loss
        for remarks in thinned
        if any(remark.prose.is_reason for remark in remarks)
        for loss in inquiry.losses(remarks)
    ]
    return sorted(losses, key=lambda loss: (loss.reason.document.path, loss.reason.comment.line))


class _Inquiry:
    def __init__(self, before: Side, after: Side, change: Change) -> None:
        self._homes, self._fresh = Homes(before, after, change), FreshComments(before, after)
        self._rewrites, self._doubts = Rewrites(self._homes), Doubts(self._homes, self._fresh)

    def losses(self, remarks: Sequence[Remark]) -> list[Loss]:
        """`remarks` are all the comments of the base that have one wording."""
        after, words = self._homes.after, remarks[0].prose.words
        holders = list(dict.fromkeys([*after.saying.get(words, ()), *self._fresh.quoting(remarks[0])]))
        explained = {(remark.document, remark.spans[0].start) for remark in (*remarks, *holders) if remark.spans}
        missing, spare = _unpaired(remarks, holders, self._homes)
        lost = [loss for reason in missing if self._is_judged(reason) and (loss := self._loss(reason, explained))]
        # While the words are still there, only code that now stands without them has lost anything.
        hidden = after.unread.count(f" {words} ") - self._homes.before.unread.count(f" {words} ")
        if holders or hidden > 0:
            lost = [loss for loss in lost if loss.fate == "dropped"]
        moved_from_their_code = max(0, spare + max(0, hidden) - (len(missing) - len(lost)))
        return lost[moved_from_their_code:]

    def _is_judged(self, reason: Remark) -> bool:
        heir = self._homes.heir(reason.document)
        return reason.prose.is_reason and reason.document.sound and (heir is None or heir.sound)

    def _loss(self, reason: Remark, explained: set[tuple[Document, int]]) -> Loss | None:
        survivor = survival.survivor(reason, self._homes, explained)
        if survivor and _has_the_reason_of_its_twin(reason, survivor, self._homes):
            return None
        home = survivor.home if survivor else self._homes.now(reason.home)
        if self._may_be_hidden(reason, home, survivor):
            return None
        remnants = self._fresh.successors(reason, home, survivor)
        tickets = _lost_tickets(reason, remnants, home)
        if survivor:
            explained.add(survivor.position)  # copies that were merged into one need one reason
        if not tickets and stand_in_for(reason, remnants):
            return None
        if survivor:
            doubt = self._doubts.about(reason, survivor, remnants, tickets)
            return Loss(reason, "dropped", home, survivor, tickets, remnants, doubt, survivor.spans[0].line)
        if home and self._rewrites.has_replaced(reason):
            return Loss(reason, "rewritten", home, None, tickets, remnants, line=self._rewrites.line_now(reason, home))
        return Loss(reason, "with-code", home, None, tickets, remnants)

    def _may_be_hidden(self, reason: Remark, home: Home | None, survivor: Copy | None) -> bool:
        """Where part of its file cannot be read, only what its own function shows is known."""
        heir = self._homes.heir(reason.document)
        if not reason.document.unread and not (heir and heir.unread):
            return False
        if home is None or home != self._homes.now(reason.home):
            return True
        return survivor is None and home.scope.kind != "function"


def _unpaired(remarks: Sequence[Remark], holders: Sequence[Remark], homes: Homes) -> tuple[list[Remark], int]:
    """The instances that have no counterpart in their own function or on their own code, and the counterparts left."""
    missing, spare = list(remarks), list(holders)
    for by_home, by_code in ((True, True), (True, False), (False, True)):
        waiting: dict[object, list[Remark]] = defaultdict(list)
        for holder in spare:
            waiting[by_home and holder.home, by_code and holder.code].append(holder)
        queues = [waiting[by_home and homes.now(remark.home), by_code and remark.code] for remark in missing]
        missing = [remark for remark, queue in zip(missing, queues, strict=True) if not (queue and queue.pop())]
        spare = [holder for left in waiting.values() for holder in left]
    return missing, len(spare)


def _has_the_reason_of_its_twin(reason: Remark, survivor: Copy, homes: Homes) -> bool:
    """Copies that were merged into one need one reason, even if each had its own wording."""
    given = (one for one in survivor.home.document.remarks_on.get(survivor.spans[0].start, ()) if one.prose.is_reason)
    earlier = (old for remark in given for old in homes.before.saying.get(remark.prose.words, ()))
    return any(old.code == reason.code and old.home != reason.home for old in earlier)


def _lost_tickets(reason: Remark, remnants: Sequence[Remark], home: Home | None) -> frozenset[str]:
    """A docstring is about its whole function, so any comment in there keeps its tickets."""
    if not reason.prose.tickets:
        return frozenset()
    if home and reason.comment.kind == "docstring":
        remnants = [*remnants, *(remark for remark in home.document.remarks if remark.home == home)]
    nearby = "\n".join(remark.comment.text for remark in remnants)
    return frozenset(ticket for ticket in reason.prose.tickets if not is_cited(ticket, nearby))
