"""Works out what became of each reason: it was kept, dropped, rewritten, or deleted with its code."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from theseus_guard.rules.reasons import rewording
from theseus_guard.rules.reasons.code_search import Occurrence
from theseus_guard.rules.reasons.documents import Container, Document, Remark, names_in
from theseus_guard.rules.reasons.rewrites import Rewrites
from theseus_guard.rules.reasons.sides import Sides
from theseus_guard.rules.reasons.successors import NewComments
from theseus_guard.rules.reasons.survival import find_survivor, is_otherwise_unchanged
from theseus_guard.rules.reasons.text import sentences_in
from theseus_guard.rules.reasons.tickets import is_cited
from theseus_guard.source import tokens as t

Fate = Literal["dropped", "rewritten", "with-code"]


class Loss(NamedTuple):
    reason: Remark
    fate: Fate
    container: Container | None = None  # where its code, or else its function, class or module, is now
    line: int = 0  # of its code, or of what replaced that code
    survivor: Occurrence | None = None  # its code, if it was dropped
    successors: Sequence[Remark] = ()  # the new comments in its place or on its subject
    tickets: frozenset[str] = frozenset()  # those that none of them cites
    is_replaced: bool = False  # something new was written in its place
    is_outdated: bool = False  # it names code that the change deletes
    is_only_edit: bool = False  # the code around it is otherwise unchanged

    @property
    def lost_text(self) -> str:
        """Gives the text of a comment. Of a docstring, it gives only the sentences that are lost or lost a ticket."""
        if not self.reason.is_docstring:
            return self.reason.comment.text
        sentences = sentences_in(self.reason.prose.said)
        citing = [one for one in sentences if any(is_cited(ticket, one) for ticket in self.tickets)]
        return "\n".join(citing or rewording.claims_cut(self.reason, self.successors))


def lost_reasons(sides: Sides) -> list[Loss]:
    finder = _LossFinder(sides)
    losses = []
    for words, remarks in sides.before.by_words.items():
        if sides.after.count(words) < len(remarks) and any(remark.prose.is_reason for remark in remarks):
            losses += finder.losses(remarks)
    return sorted(losses, key=lambda loss: (loss.reason.document.path, loss.reason.comment.line))


class _LossFinder:
    def __init__(self, sides: Sides) -> None:
        self._sides, self._new_comments, self._rewrites = sides, NewComments(sides), Rewrites(sides)

    def losses(self, old: Sequence[Remark]) -> list[Loss]:
        """Judges all the comments of the base that have one wording, of which the head has fewer."""
        before, after, words = self._sides.before, self._sides.after, old[0].words
        new = list(dict.fromkeys([*after.by_words.get(words, ()), *self._new_comments.quoting(old[0])]))
        explained = {(remark.document, remark.spans[0].start) for remark in (*old, *new) if remark.spans}
        missing, spare = self._unpaired(old, new)
        losses = list(filter(None, (self._loss(reason, explained) for reason in missing)))
        hidden = max(0, after.count_in_broken_code(words) - before.count_in_broken_code(words))
        if new or hidden:
            # While the words are still there, only code that now stands without them has lost anything.
            losses = [loss for loss in losses if loss.fate == "dropped"]
        # A spare comment is one of the missing ones, moved away from its code. Those that are no loss come first.
        moved = max(0, len(spare) + hidden - (len(missing) - len(losses)))
        return losses[moved:]

    def _unpaired(self, old: Sequence[Remark], new: Sequence[Remark]) -> tuple[list[Remark], list[Remark]]:
        """Pairs comments by their function and their code, then by either, and gives what is left on each side."""
        missing, spare = list(old), list(new)
        for by_container, by_code in ((True, True), (True, False), (False, True)):
            waiting: dict[object, list[Remark]] = defaultdict(list)
            for remark in spare:
                waiting[by_container and remark.container, by_code and remark.code].append(remark)
            unpaired = []
            for remark in missing:
                partners = waiting[
                    by_container and self._sides.container_now(remark.container), by_code and remark.code
                ]
                if partners:
                    partners.pop()
                else:
                    unpaired.append(remark)
            missing, spare = unpaired, [remark for remarks in waiting.values() for remark in remarks]
        return missing, spare

    def _loss(self, reason: Remark, explained: set[tuple[Document, int]]) -> Loss | None:
        if not reason.prose.is_reason:
            return None
        survivor = find_survivor(reason, self._sides, explained)
        container = survivor.container if survivor else self._sides.container_now(reason.container)
        if self._may_be_hidden(reason, container, survivor):
            return None
        if survivor:
            if self._has_the_reason_of_its_twin(reason, survivor):
                return None
            explained.add(survivor.position)  # copies that were merged into one need one reason
        successors = self._new_comments.successors(reason, container, survivor)
        added = self._new_comments.words_added(reason, successors)
        tickets = _lost_tickets(reason, successors, container)
        is_a_deleted_docstring = reason.is_docstring and container is None
        if not tickets and (is_a_deleted_docstring or rewording.is_kept(reason, successors, added)):
            return None
        is_replaced = rewording.is_replaced(reason, successors, added, bool(tickets))
        if survivor and not is_replaced:
            is_replaced = rewording.is_given_by(reason, _documentation_of(reason, survivor))
        loss = Loss(reason, "with-code", container, successors=successors, tickets=tickets, is_replaced=is_replaced)
        return self._with_its_fate(loss, survivor)

    def _with_its_fate(self, loss: Loss, survivor: Occurrence | None) -> Loss:
        """A directive such as `noqa` counts as part of the code, since a reason beside one is often about it."""
        reason = loss.reason
        if survivor and reason.document.directives_on(reason.spans) <= survivor.document.directives_on(survivor.spans):
            is_only_edit = is_otherwise_unchanged(reason, survivor)
            return loss._replace(
                fate="dropped", line=survivor.spans[0].line, survivor=survivor, is_only_edit=is_only_edit
            )
        if re.match(reason.document.language.directives, reason.comment.text.strip()):
            return loss
        line = survivor.spans[0].line if survivor else self._rewrites.rewritten_line(reason)
        return loss if line is None else loss._replace(fate="rewritten", line=line)

    def _may_be_hidden(self, reason: Remark, container: Container | None, survivor: Occurrence | None) -> bool:
        """Where part of its file cannot be read, only what its own function shows is known."""
        documents = list(filter(None, (reason.document, self._sides.document_now(reason.document))))
        if not all(document.is_readable for document in documents):
            return True
        if not any(document.unread for document in documents):
            return False
        if container is None or container != self._sides.container_now(reason.container):
            return True
        return survivor is None and container.scope.kind != "function"

    def _has_the_reason_of_its_twin(self, reason: Remark, survivor: Occurrence) -> bool:
        """Copies that were merged into one need one reason, even if each had its own wording."""
        for remark in survivor.document.remarks_on.get(survivor.spans[0].start, ()):
            for old in self._sides.before.by_words.get(remark.words, ()):
                if old.prose.is_reason and old.code == reason.code and old.container != reason.container:
                    return True
        return False


def _documentation_of(reason: Remark, survivor: Occurrence) -> list[frozenset[str]]:
    """Gives the words of the doc comments in its file that are on its function, or on one that its code names."""
    if reason.comment.kind in ("doc", "docstring"):
        return []
    names = {t.spelling(name) for name in names_in(reason.code)} | {survivor.container.short_name}
    return [remark.prose.content for name in names for remark in survivor.document.documentation.get(name, ())]


def _lost_tickets(reason: Remark, successors: Sequence[Remark], container: Container | None) -> frozenset[str]:
    if not reason.prose.tickets:
        return frozenset()
    keepers = list(successors)
    if container and reason.is_docstring:
        # A docstring is about its whole function, so any comment in there keeps its tickets.
        keepers += [remark for remark in container.document.remarks if remark.container == container]
    text = "\n".join(remark.comment.text for remark in keepers)
    return frozenset(ticket for ticket in reason.prose.tickets if not is_cited(ticket, text))
