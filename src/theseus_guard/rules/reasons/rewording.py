"""Judges what the successors of a reason make of it: whether they keep it, or at least replace it.

Nothing here can tell whether new prose says the same as the old. It goes by cues, length and shared words.
"""

from collections.abc import Iterable, Sequence, Set

from theseus_guard.rules.reasons import cues
from theseus_guard.rules.reasons.documents import Remark
from theseus_guard.rules.reasons.successors import LEAST_DENSITY
from theseus_guard.rules.reasons.text import content_of, is_cut_from
from theseus_guard.shares import covered
from theseus_guard.source import tokens as t
from theseus_guard.source.words import stems_of

_WORDS_OF_A_SENTENCE = 5
_WORDS_OF_A_REPLACEMENT = 3  # new words that carry meaning
_WORDS_OF_A_CUT = 4  # taking out fewer only tidies a comment
_MOST_OF_A_REASON = 0.6
# Prose is of comparable length if it has this share of the old words, or else this many.
_ON_THE_SAME_SUBJECT = (0.4, 8)
_ON_ANOTHER_SUBJECT = (0.5, 17)


def is_kept(reason: Remark, successors: Sequence[Remark], words_added: Set[str]) -> bool:
    """Tells whether the successors still say why. The caller sees to the tickets."""
    keeps_every_claim = not claims_cut(reason, successors)
    if reason.is_docstring:
        return keeps_every_claim or bool(words_added)
    if _is_only_cut(reason, successors):
        # A bare "See #481" needs the sentence that it backs.
        says_why = any(remark.prose.sign or remark.prose.length >= _WORDS_OF_A_SENTENCE for remark in successors)
        return keeps_every_claim and says_why and any(remark.prose.is_reason for remark in successors)
    telling = [remark for remark in successors if remark.prose.sign or not _narrates(remark, reason)]
    if any(remark.prose.is_reason and remark.prose.length >= _WORDS_OF_A_SENTENCE for remark in telling):
        return True
    return _is_of_comparable_length(reason, telling)


def is_replaced(reason: Remark, successors: Sequence[Remark], words_added: Set[str], has_lost_a_ticket: bool) -> bool:
    """Tells whether someone wrote something in its place, which suggests that the old text had gone stale."""
    if len(words_added) >= _WORDS_OF_A_REPLACEMENT:
        return True
    if has_lost_a_ticket:
        return any(remark.prose.tickets - reason.prose.tickets for remark in successors)  # a corrected number
    return len(claims_cut(reason, successors)) < len(reason.prose.claims)  # another sentence still explains


def is_given_by(reason: Remark, texts: Iterable[Set[str]]) -> bool:
    """Tells whether one of these texts, each given by its words, has most of the reason's words."""
    gist = reason.prose.gist
    if len(gist) < _WORDS_OF_A_SENTENCE:
        return False
    return any(covered(gist, text) >= _MOST_OF_A_REASON and covered(text, gist) >= LEAST_DENSITY for text in texts)


def claims_cut(reason: Remark, successors: Sequence[Remark]) -> list[str]:
    """Lists the sentences that said why and of which at least half of the words are gone."""
    left = {word for remark in successors for word in remark.prose.content}
    return [claim for claim in reason.prose.claims if covered(content_of(claim), left) <= 0.5]


def _is_only_cut(reason: Remark, successors: Sequence[Remark]) -> bool:
    """Tells whether the successors are the reason with some words taken out, and nothing else."""
    new = " ".join(remark.prose.said for remark in successors)
    is_shorter = reason.prose.length - sum(remark.prose.length for remark in successors) >= _WORDS_OF_A_CUT
    return is_shorter and is_cut_from(reason.prose.said, new)


def _narrates(remark: Remark, reason: Remark) -> bool:
    """Narration says what the code does, in the code's words or as an instruction, and little of what was said."""
    code_words = stems_of(" ".join(t.spelling(token) for code in (*remark.code, *reason.code) for token in code))
    if not reason.prose.sign or covered(reason.prose.content - code_words, remark.prose.content) >= 0.5:
        return False
    first_word = remark.words.partition(" ")[0]
    opens_with_a_verb = first_word.removesuffix("s") in cues.NARRATING_VERBS or bool(stems_of(first_word) & code_words)
    is_an_instruction = opens_with_a_verb and not remark.is_docstring
    return is_an_instruction or covered(remark.prose.content, code_words) >= 0.5


def _is_of_comparable_length(reason: Remark, successors: Sequence[Remark]) -> bool:
    shared = reason.prose.content & {word for remark in successors for word in remark.prose.content}
    share, words = _ON_THE_SAME_SUBJECT if len(shared) >= 2 else _ON_ANOTHER_SUBJECT
    length = sum(remark.prose.length for remark in successors)
    return bool(successors) and length >= min(share * reason.prose.length, words)
