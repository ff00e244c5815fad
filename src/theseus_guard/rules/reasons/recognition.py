"""Tells a comment that says why from one that does not, by its wording."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from theseus_guard.rules.reasons import cues, foreign_cues
from theseus_guard.rules.reasons.text import (
    CJK,
    THAI,
    is_chinese,
    is_foreign_prose,
    is_in_another_latin_language,
    length_of,
    sentences_in,
)
from theseus_guard.rules.reasons.tickets import tickets_in

_WORDS_WITH_ONE_HINT = 12
_WORDS_WITH_TWO_HINTS = 7
_WORDS_OF_FOREIGN_PROSE = 13

# What shows that a text explains something, from the surest sign down. A cue is a marker, a cause or a purpose.
Sign = Literal["cue", "hint", "length"]


class TeamWords(NamedTuple):
    """The settings `reasons.tickets` and `reasons.cues`."""

    tickets: Sequence[str] | None = None  # patterns that replace the default ones
    cues: Sequence[str] = ()  # more words of cause


def sign_in_comment(text: str, team: TeamWords) -> Sign | None:
    english = _english(text)
    if cues.MARKERS.fires_on(text) or gives_a_cause(text, team) or cues.PURPOSES.fires_on(english):
        return "cue"
    if _has_enough_hints(text, english) and not cues.ABOUT_REMOVED_CODE.fires_on(english):
        return "hint"
    if is_foreign_prose(text, _WORDS_OF_FOREIGN_PROSE) and not is_chinese(text):
        return "length"
    return None


def sign_in_doc_comment(text: str, team: TeamWords) -> Sign | None:
    """A doc comment says what a function does in the words of a purpose, so only a marker or a cause counts."""
    untagged = cues.DOC_TAGS.regex.split(text, maxsplit=1)[0]
    if cues.MARKERS.fires_on(text) or gives_a_cause(cues.CONTRACTS.removed_from(_flowing(untagged)), team):
        return "cue"
    return None


def gives_a_cause(text: str, team: TeamWords) -> bool:
    return cues.CAUSES.fires_on(_english(text)) or _has_a_foreign_cue(text) or _has_a_team_cue(text, team)


def has_a_cue(text: str, team: TeamWords) -> bool:
    """Looks for any marker, cause or purpose, without asking whether the words around it make it a lookalike."""
    flowing = _flowing(text)
    if cues.MARKERS.fires_on(text) or cues.CAUSES.fires_on(flowing) or cues.PURPOSES.fires_on(flowing):
        return True
    return _has_a_foreign_cue(text) or _has_a_team_cue(text, team)


def has_a_hint(text: str) -> bool:
    return cues.HINTS.fires_on(_flowing(text))


def may_be_reason(written: str, team: TeamWords) -> bool:
    """Takes a quick look at a run of comments with their markers. It says yes for every reason, and for some others."""
    text = " ".join(re.sub(r"(?<!\S)(#+(?!\d)[:!]?|[/*]+!?)|\*/", " ", written).split())
    if tickets_in(text, team.tickets) or tickets_in(written, team.tickets) or "WARNING" in text:
        return True
    if has_a_cue(text, team) or _has_enough_hints(text, _flowing(text)):
        return True
    return is_foreign_prose(text, _WORDS_OF_FOREIGN_PROSE)


def may_have_cut_a_reason(old_docstrings: str, new_comments: str, team: TeamWords) -> bool:
    """Takes a quick look at whether a ticket or a sentence of cause is no longer there as it was written."""
    if tickets_in(old_docstrings, team.tickets) - tickets_in(new_comments, team.tickets):
        return True
    missing = [sentence for sentence in sentences_in(old_docstrings) if sentence not in new_comments]
    return any(has_a_cue(sentence, team) for sentence in missing)


def _flowing(text: str) -> str:
    """Spells a text as the cues expect it: in lower case, on one line, and with single spaces."""
    flowing = " ".join(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("*", "").split())
    if flowing.isascii():
        return flowing
    # Chinese and Japanese are wrapped in the middle of a word.
    return re.sub("(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])", "", flowing)


def _english(text: str) -> str:
    """Gives the text in which to look for English cues. Phrases that only look like one are taken out."""
    if is_in_another_latin_language(text):
        return ""
    flowing = _flowing(text)
    if "otherwise" in flowing and not cues.PREDICTIONS.fires_on(flowing):
        flowing = cues.OTHER_HALF_OF_AN_IF.regex.sub(lambda match: match[0].removesuffix("otherwise"), flowing)
    # A sign stays in their place, so that the words around them do not join into a cue.
    return cues.LOOKALIKES.regex.sub("~", flowing)


def _has_a_foreign_cue(text: str) -> bool:
    flowing = _flowing(text)
    if any(table.fires_on(flowing) for table in foreign_cues.IN_LATIN_LETTERS):
        return True
    return not text.isascii() and any(table.fires_on(flowing) for table in foreign_cues.IN_OTHER_SCRIPTS)


def _has_a_team_cue(text: str, team: TeamWords) -> bool:
    """A team's cue is a whole word or phrase, except in a script where nothing marks the end of a word."""
    for cue in team.cues:
        pattern = re.escape(_flowing(cue))
        if not re.search(f"[{CJK}{THAI}]", cue):
            pattern = rf"(?<!\w){pattern}(?!\w)"
        if re.search(pattern, _flowing(text)):
            return True
    return False


def _has_enough_hints(text: str, english: str) -> bool:
    length = length_of(text)
    if length < _WORDS_WITH_TWO_HINTS:
        return False
    hints = set(cues.HINTS.found_in(english))
    if not text.isascii():
        hints.update(foreign_cues.CHINESE_HINTS.found_in(text))
    return len(hints) >= (1 if length >= _WORDS_WITH_ONE_HINT else 2)
