"""Tells a comment that says why from one that does not, by the cues in its wording. Reads English only."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from theseus_guard.model import Comment
from theseus_guard.rules.reasons import cues
from theseus_guard.rules.reasons.tickets import tickets_in
from theseus_guard.source.words import words_in

_BANNER_WORDS = 8
_PROSE_WORDS = 12  # from this length, one hint makes a reason
_CLAUSE_WORDS = 7  # and from this one, two do
_STRING = r"""(?<!\w)[a-z]?("[^"]*"|'[^']*')"""
_COMMON_KEYWORDS = frozenset("if else for while in not and or return".split())


class Prose(NamedTuple):
    """Words are in lower case, with single spaces and no punctuation."""

    words: str  # all of them, so that a comment is the same however it is wrapped
    said: str  # less commented-out code and URLs
    core: str  # less directives and unfinished business too
    claims: tuple[str, ...]  # the sentences that make it a reason
    tickets: frozenset[str]
    is_reason: bool
    explains: bool = False  # it would be a reason without its tickets

    @property
    def content(self) -> frozenset[str]:
        return content_of(self.words)


@lru_cache(maxsize=8192)
def content_of(words: str) -> frozenset[str]:
    return frozenset(_stems(word for word in words.split() if word not in cues.FILLER))


def may_be_reason(written: str, patterns: Sequence[str] | None) -> bool:
    """Of a run of comments as written, markers and all. True for every reason, and for some other comments."""
    text = " ".join(re.sub(r"(?<!\S)(#+(?!\d)[:!]?|[/*]+!?)|\*/", " ", written).split())
    if tickets_in(text, patterns) or (patterns and tickets_in(written, patterns)):
        return True
    return _has_a_cue(text) or _has_enough_hints(_flowing(text))


def read_prose(
    comment: Comment, directives: str, patterns: Sequence[str] | None, keywords: Collection[str] = _COMMON_KEYWORDS
) -> Prose:
    """`directives` and `keywords` are those of the comment's language."""
    said, core = _said_and_core(comment, directives, patterns, keywords)
    tickets = tickets_in(core, patterns) | _tickets_in_the_marker(comment, core, patterns)
    is_prose = comment.kind != "docstring" and not cues.LICENCES.fires_on(core) and not _is_banner(comment, core)
    explains = is_prose and _explains(comment, core)
    is_reason = explains or (bool(tickets) and (is_prose or comment.kind == "docstring"))
    claims = _claims(core, patterns) if is_reason else ()
    said_words, core_words = _length_words(" ".join(said)), _length_words(core)
    return Prose(words_of(comment.text), said_words, core_words, claims, tickets, is_reason, explains)


def _said_and_core(
    comment: Comment, directives: str, patterns: Sequence[str] | None, keywords: Collection[str]
) -> tuple[list[str], str]:
    lines = [line.strip() for line in comment.text.split("\n")]
    if comment.kind == "docstring":
        said = [line for line in lines if not line.startswith(">>>")]
        return said, _finished("\n".join(said))
    said = _without_code(lines, patterns, keywords)
    if comment.source.lstrip().startswith("/*") and re.match(directives, lines[0]):
        return said, ""  # all of it is one directive
    directive = rf"(^|\s(#|//) ?)({directives}).*"
    return said, _finished("\n".join(re.sub(directive, "", line) for line in said).strip())


def words_of(text: str) -> str:
    return " ".join(words_in(text))


def stems_in(text: str) -> set[str]:
    """Spelled as in `Prose.content`."""
    return _stems(words_of(text).split())


def _stems(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}


def _length_words(text: str) -> str:
    return words_of(re.sub(r"https?://\S+", "", text))


def _flowing(text: str) -> str:
    """As the phrases among the cues expect it."""
    return " ".join(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("*", "").split())


def _explains(comment: Comment, text: str) -> bool:
    if cues.MARKERS.fires_on(text):
        return True
    if comment.kind == "doc":
        untagged = cues.DOC_TAGS.regex.split(text, maxsplit=1)[0]
        return cues.CAUSES.fires_on(_without_lookalikes(cues.CONTRACTS.removed_from(_flowing(untagged))))
    flowing = _without_lookalikes(_flowing(text))
    return cues.CAUSES.fires_on(flowing) or cues.PURPOSES.fires_on(flowing) or _has_enough_hints(flowing)


def _without_lookalikes(flowing: str) -> str:
    if "otherwise" in flowing and not cues.PREDICTIONS.fires_on(flowing):
        flowing = cues.OTHER_HALF_OF_AN_IF.regex.sub(lambda match: match[0].removesuffix("otherwise"), flowing)
    # A sign stays in their place, so that the words around them do not join into a cue.
    return cues.LOOKALIKES.regex.sub("~", flowing)


def _has_a_cue(text: str) -> bool:
    flowing = _flowing(text)
    return cues.MARKERS.fires_on(text) or cues.CAUSES.fires_on(flowing) or cues.PURPOSES.fires_on(flowing)


def _has_enough_hints(flowing: str) -> bool:
    length = len(re.findall(r"\w\S*", flowing))
    if length < _CLAUSE_WORDS:
        return False
    hints = len(set(cues.HINTS.found_in(flowing)))
    return hints >= (1 if length >= _PROSE_WORDS else 2)


def _claims(core: str, patterns: Sequence[str] | None) -> tuple[str, ...]:
    sentences = re.split(r"(?<=[.!?])\s+|\n(?=[A-Z\n])", core)
    cued = [one for one in sentences if _has_a_cue(one) or tickets_in(one, patterns)]
    return tuple(map(words_of, cued or [one for one in sentences if cues.HINTS.fires_on(_flowing(one))]))


def _tickets_in_the_marker(comment: Comment, core: str, patterns: Sequence[str] | None) -> frozenset[str]:
    """In `#T77`, one sign both opens the comment and starts the user's ticket."""
    if not patterns:
        return frozenset()
    found = tickets_in(comment.source, patterns)
    return frozenset(ticket for ticket in found if ticket.startswith("#") and ticket[1:] in core)


def _finished(text: str) -> str:
    """A TODO, and the rest of its paragraph, goes away when the work is done."""
    unfinished = cues.UNFINISHED.regex
    if not unfinished.search(text):
        return text
    if unfinished.match(text):
        return ""
    return "\n\n".join(unfinished.split(paragraph, maxsplit=1)[0] for paragraph in re.split(r"\n\s*\n", text))


def _without_code(lines: Sequence[str], patterns: Sequence[str] | None, keywords: Collection[str]) -> list[str]:
    prose = [line for line in lines if not _is_code(line, patterns, keywords)]
    # What remains of a commented-out block is its own comments and odd lines.
    return [] if 2 * len(list(filter(None, prose))) < len(lines) - len(prose) else prose


def _is_code(line: str, patterns: Sequence[str] | None, keywords: Collection[str]) -> bool:
    """Code has "because" or a ticket only in its strings and its own comments, and no three plain words in a row."""
    bare = re.split(r"\s\s#|\s//", re.sub(_STRING, '""', line))[0].rstrip()
    if not cues.CODE_SHAPES.fires_on(bare):
        return False
    plain = re.sub(r"\w+", lambda word: "=" if word[0] in keywords else word[0], bare)
    if re.search(r"[A-Za-z],? [A-Za-z]+,? [A-Za-z]", plain):
        return False
    # In `lock.guards(x)` a cue is only a name.
    spoken = re.sub(r"\.\w+|\b\w++(?=[(.]\S| ?=)", "", bare)
    return not (_has_a_cue(spoken) or tickets_in(bare, patterns))


def _is_banner(comment: Comment, text: str) -> bool:
    is_ruled = cues.RULED_LINES.fires_on(text) or "####" in comment.source
    return is_ruled and len(re.findall(r"[^\W\d_]+", text)) <= _BANNER_WORDS
