"""Finds a reason again among the comments that a change brought.

Cannot tell whether new prose says the same as the old. It asks for its place, its tickets and its length, and that it
does more than narrate the code.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from theseus_guard.rules.reasons import cues
from theseus_guard.rules.reasons.documents import Copy, Home, Remark, Side, names_in
from theseus_guard.rules.reasons.recognition import content_of, stems_in, words_of
from theseus_guard.shares import covered
from theseus_guard.source import tokens as t

_SAME_SUBJECT = 0.5  # the share of its words that marks a comment anywhere as the same one
_NEARBY_SUBJECT = 0.25  # the same, inside one function
_LEAST_DENSITY = 0.15  # the share of a far comment that those words must be
_NO_CHANCE = 8  # unless they are this many
_SHARED_BY_A_TICKET = 2  # words
_COMMON = 30  # a word or name in more new comments than this leads to none of them
# Prose of comparable length has this share of the old letters, or is a full sentence of this many.
_ON_THE_SUBJECT = (0.4, 45)
_IN_ITS_PLACE = (0.5, 100)
_SENTENCE = 5  # words
_CUT = 4  # words; fewer are a tidying


class FreshComments:
    def __init__(self, before: Side, after: Side) -> None:
        self._by_clue: dict[object, list[Remark]] = defaultdict(list)
        self._new_words: dict[Remark, frozenset[str]] = {}
        documented = {_owner(one): one.prose.content for one in before.remarks if one.comment.kind == "docstring"}
        for remark in after.remarks:
            if len(before.saying.get(remark.prose.words, ())) < len(after.saying[remark.prose.words]):
                # What an edited docstring said already is no sign that a reason has moved into it.
                known = documented.get(_owner(remark), ()) if remark.comment.kind == "docstring" else ()
                self._new_words[remark] = remark.prose.content.difference(known)
                for clue in _clues(remark):
                    self._by_clue[clue].append(remark)

    def _with(self, clue: object) -> list[Remark]:
        return self._by_clue.get(clue, [])

    def _with_any(self, clues: Iterable[object]) -> set[Remark]:
        """Common clues are passed over, or a thousand reworded comments would each be compared with all others."""
        return {remark for found in map(self._with, clues) if len(found) <= _COMMON for remark in found}

    def quoting(self, reason: Remark) -> list[Remark]:
        """Longer comments and docstrings that took the reason in, word for word."""
        candidates = min(map(self._with, sorted(reason.prose.content)), key=len, default=[])
        return [remark for remark in candidates if f" {reason.prose.words} " in f" {remark.prose.words} "]

    def sharing_words(self, reason: Remark) -> dict[Remark, int]:
        """With how many of the reason's words each has."""
        content = reason.prose.content
        return {remark: len(content & self._new_words[remark]) for remark in self._with_any(content)}

    def successors(self, reason: Remark, home: Home | None, survivor: Copy | None) -> tuple[Remark, ...]:
        """Those that could be the reason in other words, in the order of their places."""
        size = len(reason.prose.content)
        found = {
            remark
            for remark, shared in self.sharing_words(reason).items()
            if _has_its_subject(remark, shared, size) or (remark.home == home and shared >= _NEARBY_SUBJECT * size)
        }
        found.update(self._beside(survivor, reason) if survivor else self._on_the_rewrite(reason, home))
        return tuple(sorted(found, key=lambda remark: (remark.document.path, remark.comment.line)))

    def _citing(self, reason: Remark) -> list[Remark]:
        return [remark for ticket in reason.prose.tickets for remark in self._with(ticket)[:_COMMON]]

    def _beside(self, survivor: Copy, reason: Remark) -> Iterator[Remark]:
        document, content = survivor.home.document, reason.prose.content
        enough = max(_NEARBY_SUBJECT * len(content), _SHARED_BY_A_TICKET + 1)
        # One ticket is often cited for many things, so a far comment must also be a docstring or share some words.
        for remark in self._citing(reason):
            is_docstring = remark.document is document and "docstring" in (remark.comment.kind, reason.comment.kind)
            if remark.home == survivor.home or is_docstring or len(content & remark.prose.content) >= enough:
                yield remark
        in_file = self._with(document)
        first = bisect_left(in_file, survivor.spans[0].line - 1, key=lambda remark: remark.comment.end_line)
        end = bisect_left(in_file, survivor.spans[-1].end_line + 1, key=lambda remark: remark.comment.line)
        near = [*in_file[first:end], *self._with(survivor.position), *self._with(("docstring", survivor.home))]
        yield from (remark for remark in near if _is_beside(remark, survivor, len(content & self._new_words[remark])))

    def _on_the_rewrite(self, reason: Remark, home: Home | None) -> list[Remark]:
        return [*self._citing(reason), *self._with_any((home, name) for name in names_in(reason.code))]


def _owner(remark: Remark) -> tuple[str, str]:
    return remark.document.path, remark.home.scope.name


def _has_its_subject(remark: Remark, shared: int, size: int) -> bool:
    """A long docstring has a few words of any short comment."""
    return shared >= max(3, _SAME_SUBJECT * size, min(_NO_CHANCE, _LEAST_DENSITY * len(remark.prose.content)))


def _clues(remark: Remark) -> Iterator[object]:
    yield from (remark.document, *remark.prose.tickets, *remark.prose.content)
    if remark.spans:
        yield remark.document, remark.spans[0].start
    if remark.comment.kind == "docstring":
        yield "docstring", remark.home
    else:
        yield from ((remark.home, name) for name in names_in(remark.code))


def _is_beside(remark: Remark, code: Copy, shared_words: int) -> bool:
    comment, first = remark.comment, code.spans[0]
    if comment.kind == "docstring":
        # Of the definition that the reason stood above, or of the function that held it, if that is about the same.
        opens_body = remark.home == code.home and (remark.spans[:1] == [first] or shared_words >= 2)
        return opens_body or remark.home == remark.document.defined_by(first)
    if remark.spans and remark.spans[0].start in {span.start for span in code.spans}:
        return True
    is_inside = first.line <= comment.line <= code.spans[-1].end_line
    return (is_inside and shared_words >= 2) or (comment.kind != "trailing" and comment.end_line == first.line - 1)


def stand_in_for(reason: Remark, successors: Sequence[Remark]) -> bool:
    """Given that they keep its tickets."""
    if reason.comment.kind == "docstring":
        return True  # only its tickets make a docstring a reason
    successors = [remark for remark in successors if not _is_its_opening(remark, reason)]
    if any(remark.prose.explains and len(remark.prose.core.split()) >= _SENTENCE for remark in successors):
        return True
    if _keep_its_claims(reason, successors):
        return True
    telling = [remark for remark in successors if not _narrates(remark, reason)]
    if any(remark.prose.is_reason and len(remark.prose.core.split()) >= _SENTENCE for remark in telling):
        return True
    return _is_comparable_prose(reason, telling)


def _is_comparable_prose(reason: Remark, telling: Sequence[Remark]) -> bool:
    old, new = reason.prose.core, " ".join(remark.prose.said for remark in telling)
    if not reason.prose.tickets and is_cut_from(old, new):
        return False
    shared = reason.prose.content & set().union(*(remark.prose.content for remark in telling))
    share, sentence = _ON_THE_SUBJECT if len(shared) >= 2 else _IN_ITS_PLACE
    return bool(telling) and len(new) >= min(share * len(old), sentence)


def _is_its_opening(remark: Remark, reason: Remark) -> bool:
    """The first line of the reason, or a lesser part from its start, and nothing else."""
    old, new = reason.prose.core.split(), remark.prose.core.split()
    if old[: len(new)] != new or len(old) - len(new) < _CUT:
        return False
    first_line = words_of(reason.comment.text.strip().partition("\n")[0])
    return 2 * len(new) < len(old) or remark.prose.words == first_line


def _narrates(remark: Remark, reason: Remark) -> bool:
    """It says what the code does, in the code's words or as an instruction, and little of what the reason said."""
    spelled = " ".join(t.spelling(token) for code in (*remark.code, *reason.code) for token in code)
    code_words = stems_in(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", spelled))
    said, told = content_of(remark.prose.said), content_of(reason.prose.core) - code_words
    if not reason.prose.explains or covered(told, said) >= 0.5:
        return False
    opening = stems_in(remark.prose.said.partition(" ")[0])
    is_an_instruction = remark.comment.kind != "docstring" and opening <= code_words | cues.NARRATING_VERBS
    return is_an_instruction or covered(said, code_words) >= 0.5


def _keep_its_claims(reason: Remark, successors: Sequence[Remark]) -> bool:
    """The sentences that said why are all still there. A bare "See #481" needs the sentence that it backs."""
    claims, words = reason.prose.claims, " ".join(remark.prose.words for remark in successors)
    stand_alone = any(len(claim.split()) > 3 or not reason.prose.tickets for claim in claims)
    return stand_alone and all(claim in words for claim in claims)


def is_cut_from(old_words: str, new_words: str) -> bool:
    """Taking out the sentence that said why can leave much of the length and none of the reason."""

    def common(one: Sequence[str], other: Sequence[str]) -> int:
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))

    old, new = old_words.split(), new_words.split()
    return len(old) - len(new) >= _CUT and common(old, new) + common(old[::-1], new[::-1]) >= len(new)
