"""Finds the new comments that could be a lost reason in other words: by their place, their words or their tickets."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from theseus_guard.rules.reasons.code_search import Occurrence
from theseus_guard.rules.reasons.documents import Container, Remark, names_in
from theseus_guard.rules.reasons.sides import Sides
from theseus_guard.rules.reasons.text import content_of, is_cut_from

_SHARE_ANYWHERE = 0.5  # a comment in any file is on the same subject if it has this share of the reason's words
_SHARE_NEARBY = 0.25  # and one in the same function if it has this share
_LEAST_SHARED_WORDS = 3
LEAST_DENSITY = 0.15  # a long docstring has a few words of any comment, so the shared ones must be this share of it
_BEYOND_CHANCE = 8  # or else this many
_COMMON = 30  # a word or name that more new comments have leads to none of them


class NewComments:
    """The comments that a change added or edited, indexed by everything that can lead to one."""

    def __init__(self, sides: Sides) -> None:
        self._by_clue: dict[object, list[Remark]] = defaultdict(list)
        self._new_words: dict[Remark, frozenset[str]] = {}
        self._edited: dict[object, list[Remark]] = defaultdict(list)  # the old comments that are not there as they were
        for remark in sides.before.remarks:
            if sides.after.count(remark.words) < sides.before.count(remark.words):
                self._edited[remark.code[:1]].append(remark)
        old_docstrings = {_name_of(remark): remark for remark in sides.before.remarks if remark.is_docstring}
        for remark in sides.after.remarks:
            if sides.after.count(remark.words) <= sides.before.count(remark.words):
                continue
            self._new_words[remark] = remark.prose.content
            # What an edited docstring said already is no sign that a reason has moved into it.
            if remark.is_docstring and _name_of(remark) in old_docstrings:
                self._new_words[remark] -= old_docstrings[_name_of(remark)].prose.content
            for clue in _clues(remark):
                self._by_clue[clue].append(remark)

    def _with(self, clue: object) -> list[Remark]:
        return self._by_clue.get(clue, [])

    def _with_any(self, clues: Iterable[object]) -> set[Remark]:
        """Common clues are passed over, or a thousand reworded comments would each be compared with all others."""
        return {remark for found in map(self._with, clues) if len(found) <= _COMMON for remark in found}

    def quoting(self, reason: Remark) -> list[Remark]:
        """Lists the longer comments and docstrings that took the reason in, word for word."""
        candidates = min(map(self._with, sorted(reason.prose.content)), key=len, default=[])
        return [remark for remark in candidates if f" {reason.words} " in f" {remark.words} "]

    def successors(self, reason: Remark, container: Container | None, survivor: Occurrence | None) -> list[Remark]:
        """`container` is where the reason's code, or else its function, is now."""
        found = set(self._on_its_subject(reason, container))
        citing = [remark for ticket in reason.prose.tickets for remark in self._with(ticket)[:_COMMON]]
        if survivor:
            found.update(self._beside(survivor, reason))
            found.update(remark for remark in citing if _cites_it_for_the_same_thing(remark, reason, survivor))
        else:
            found.update(citing)
            found.update(self._with_any((container, name) for name in names_in(reason.code)))
        if container and reason.is_docstring:
            found.update(self._with(("docstring", container)))
        if container and reason.is_file_header:
            found.update(self._with(("header", container.document)))
        successors = [remark for remark in found if not self._is_what_is_left_of_another(remark, reason)]
        return sorted(successors, key=lambda remark: (remark.document.path, remark.comment.line))

    def _is_what_is_left_of_another(self, remark: Remark, reason: Remark) -> bool:
        """A neighbouring comment that was only cut short says nothing new, so it cannot stand for the reason."""
        if is_cut_from(reason.comment.text, remark.comment.text):
            return False
        on_the_same_code = self._edited.get(remark.code[:1], [])[:_COMMON]
        return any(is_cut_from(old.comment.text, remark.comment.text) for old in on_the_same_code)

    def words_added(self, reason: Remark, successors: Iterable[Remark]) -> set[str]:
        """Gives the words with a meaning that the successors bring, and that the reason did not have."""
        return {word for remark in successors for word in self._new_words[remark]} - content_of(reason.comment.text)

    def _on_its_subject(self, reason: Remark, container: Container | None) -> Iterator[Remark]:
        content = reason.prose.gist
        for remark in self._with_any(content):
            shared = len(content & self._new_words[remark])
            beyond_chance = min(_BEYOND_CHANCE, LEAST_DENSITY * len(remark.prose.content))
            enough_anywhere = max(_LEAST_SHARED_WORDS, _SHARE_ANYWHERE * len(content), beyond_chance)
            is_enough_nearby = remark.container == container and shared >= _SHARE_NEARBY * len(content)
            if is_enough_nearby or (shared >= enough_anywhere and not _cites_only_other_tickets(remark, reason)):
                yield remark

    def _beside(self, survivor: Occurrence, reason: Remark) -> Iterator[Remark]:
        in_file = self._with(survivor.document)
        first = bisect_left(in_file, survivor.spans[0].line - 1, key=lambda remark: remark.comment.end_line)
        end = bisect_left(in_file, survivor.spans[-1].end_line + 1, key=lambda remark: remark.comment.line)
        near = [*in_file[first:end], *self._with(survivor.position), *self._with(("docstring", survivor.container))]
        for remark in near:
            shares_words = len(reason.prose.gist & self._new_words[remark]) >= 2
            if _is_about(remark, survivor, shares_words):
                yield remark


def _name_of(remark: Remark) -> tuple[str, str]:
    return remark.document.path, remark.container.scope.name


def _clues(remark: Remark) -> Iterator[object]:
    yield from (remark.document, *remark.prose.tickets, *remark.prose.content)
    if remark.spans:
        yield remark.document, remark.spans[0].start
    if remark.is_file_header or (remark.is_docstring and remark.container.scope.kind == "module"):
        yield "header", remark.document
    if remark.is_docstring:
        yield "docstring", remark.container
    else:
        yield from ((remark.container, name) for name in names_in(remark.code))


def _cites_only_other_tickets(remark: Remark, reason: Remark) -> bool:
    """Far from the reason's code, the same words under another ticket are about another matter."""
    own, theirs = reason.prose.tickets, remark.prose.tickets
    return bool(own and theirs) and own.isdisjoint(theirs)


def _cites_it_for_the_same_thing(remark: Remark, reason: Remark, survivor: Occurrence) -> bool:
    """One ticket is often cited for many things, so a far comment must also be a docstring or share some words."""
    if remark.container == survivor.container:
        return True
    if remark.document is survivor.document and (remark.is_docstring or reason.is_docstring):
        return True
    content = reason.prose.content
    return len(content & remark.prose.content) >= max(_LEAST_SHARED_WORDS, _SHARE_NEARBY * len(content))


def _is_about(remark: Remark, code: Occurrence, shares_words: bool) -> bool:
    comment, first = remark.comment, code.spans[0]
    if remark.is_docstring:
        documents_the_code = remark.container == remark.document.defined_by(first)
        documents_its_function = remark.container == code.container
        return documents_the_code or (documents_its_function and (shares_words or remark.spans[:1] == [first]))
    if remark.spans and remark.spans[0].start in {span.start for span in code.spans}:
        return True
    is_just_above = comment.kind != "trailing" and comment.end_line == first.line - 1
    is_inside = first.line <= comment.line <= code.spans[-1].end_line
    return is_just_above or (is_inside and shares_words)
