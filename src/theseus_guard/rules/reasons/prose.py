"""Reads what a comment says, leaving out commented-out code, tool directives and TODOs."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from theseus_guard.model import Comment
from theseus_guard.rules.reasons import cues
from theseus_guard.rules.reasons.recognition import (
    Sign,
    TeamWords,
    gives_a_cause,
    has_a_cue,
    has_a_hint,
    sign_in_comment,
    sign_in_doc_comment,
)
from theseus_guard.rules.reasons.text import content_of, length_of, sentences_in
from theseus_guard.rules.reasons.tickets import tickets_in

_MOST_WORDS_IN_A_BANNER = 8
_STRING = r"""(?<!\w)[a-z]?("[^"]*"|'[^']*')"""
# What follows the name of a directive and still belongs to it, as in `noqa: E501, W291` or `disable no-console`.
_ARGUMENTS = r"(?:(?<=:) *[^\s#]+|\S*)(?: +(?!https?:)(?=[\w@])\S*[-=/_\[\d]\S*)*"


class Prose(NamedTuple):
    said: str  # its text without code, directives and TODOs
    tickets: frozenset[str]
    sign: Sign | None  # what shows that it explains something, apart from its tickets
    claims: tuple[str, ...]  # the sentences that make it a reason
    gist: frozenset[str]  # the words by which the reason is known elsewhere

    @property
    def is_reason(self) -> bool:
        return bool(self.tickets or self.sign)

    @property
    def content(self) -> frozenset[str]:
        return content_of(self.said)

    @property
    def length(self) -> int:
        return length_of(self.said)


def read_prose(comment: Comment, directives: str, keywords: Collection[str], team: TeamWords) -> Prose:
    """`directives` and `keywords` are those of the programming language."""
    lines = [line.strip() for line in comment.text.split("\n")]
    if comment.kind == "docstring":
        return _docstring(lines, team)
    said = _without_todos(_without_directives(_without_code(lines, keywords, team), directives))
    if cues.LICENCES.fires_on(said) or _is_banner(comment, said):
        return Prose(said, frozenset(), None, (), frozenset())
    tickets = tickets_in(said, team.tickets) | _tickets_in_the_marker(comment, said, team)
    sign = sign_in_doc_comment(said, team) if comment.kind == "doc" else sign_in_comment(said, team)
    claims = _claims(said, team) if tickets or sign else ()
    return Prose(said, tickets, sign, claims, content_of(said))


def _docstring(lines: Sequence[str], team: TeamWords) -> Prose:
    """A docstring is a reason only by its tickets and its sentences of cause."""
    said = _without_todos("\n".join(line for line in lines if not line.startswith(">>>")))
    causes = tuple(sentence for sentence in sentences_in(said) if gives_a_cause(sentence, team))
    gist = content_of(" ".join(causes) or said)
    return Prose(said, tickets_in(said, team.tickets), "cue" if causes else None, causes, gist)


def _claims(said: str, team: TeamWords) -> tuple[str, ...]:
    sentences = sentences_in(said)
    with_a_cue = [one for one in sentences if has_a_cue(one, team) or tickets_in(one, team.tickets)]
    return tuple(with_a_cue or filter(has_a_hint, sentences))


def _tickets_in_the_marker(comment: Comment, said: str, team: TeamWords) -> frozenset[str]:
    """In `#T77`, one sign both opens the comment and starts a team's ticket."""
    if not team.tickets:
        return frozenset()
    found = tickets_in(comment.source, team.tickets)
    return frozenset(ticket for ticket in found if ticket.startswith("#") and ticket[1:] in said)


def _without_directives(lines: Sequence[str], directives: str) -> str:
    """Keeps what is said after a directive on its line, as in `noqa: E501  # because…`."""
    directive = rf"(^|\s(#|//) ?)({directives}){_ARGUMENTS}"
    return "\n".join(re.sub(directive, "", line) for line in lines).strip()


def _without_todos(text: str) -> str:
    """A TODO, and the rest of its paragraph, goes away when the work is done."""
    todo = cues.UNFINISHED.regex
    if not todo.search(text):
        return text
    if todo.match(text):
        return ""
    return "\n\n".join(todo.split(paragraph, maxsplit=1)[0] for paragraph in re.split(r"\n\s*\n", text))


def _without_code(lines: Sequence[str], keywords: Collection[str], team: TeamWords) -> list[str]:
    prose = [line for line in lines if not _is_code(line, keywords, team)]
    lines_of_code = len(lines) - len(prose)
    # What remains of a commented-out block is its own comments and odd lines.
    if 2 * sum(1 for line in prose if line) < lines_of_code:
        return []
    return prose


def _is_code(line: str, keywords: Collection[str], team: TeamWords) -> bool:
    """Code has "because" or a ticket only in its strings and its own comments, and no three plain words in a row."""
    bare = re.split(r"\s\s#|\s//", re.sub(_STRING, '""', line))[0].rstrip()
    if not cues.CODE_SHAPES.fires_on(bare):
        return False
    without_keywords = re.sub(r"\w+", lambda word: "=" if word[0] in keywords else word[0], bare)
    if re.search(r"[^\W\d_],? [^\W\d_]+,? [^\W\d_]|[^\W\x00-\u024f]{2}", without_keywords):
        return False
    # In `lock.guards(x)` a cue is only a name.
    without_names = re.sub(r"\.\w+|\b\w++(?=[(.]\S| ?=)", "", bare)
    return not (has_a_cue(without_names, team) or tickets_in(bare, team.tickets))


def _is_banner(comment: Comment, text: str) -> bool:
    is_ruled = cues.RULED_LINES.fires_on(text) or "####" in comment.source
    return is_ruled and length_of(text) <= _MOST_WORDS_IN_A_BANNER
