"""Tells a comment that says why from one that does not, by its wording. Reads English only."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.measures.tickets import tickets_in
from theseus_guard.model import Comment

_MARKER = r"\b(NOTE|WHY|HACK|SAFETY|WORKAROUND)\b|^(Why|Safety|Hack):"
_CAUSE = (
    r"(?i)\b(because|work(s|ing)?[ -]?around|on purpose|deliberately|intentionally"
    r"|to (avoid|prevent)|(do not|don't|never) (remove|delete|reorder|simplify|inline))\b"
)
_EXPLANATION = (
    r"(?i)\b(must(n't| not| never)|so (that|we|it|they)|in order to|due to|or else|the reason|intentional"
    r"|(?<!ever )since (we|it|they|this|these|there)|would (otherwise|break|fail|crash|leak|deadlock|hang|lose|race))\b"
)
# "Otherwise, use the default" only narrates a branch.
_OTHERWISE = (
    r"(?i)\botherwise,? (?!(just |we )?(use|return|fall|try|create|check|default|set|add|treat|keep|call|assume"
    r"|continue|proceed|look|get|build|pass|skip|false|true|none|null|nil|if)(s|ed)?\b)\w"
)
_UNFINISHED = r"(?im)^\W*(TODO|FIXME|XXX)\b|\b(TODO|FIXME)\b[:(]"
_LICENCE = (
    r"(?i)copyright\s+(\(c\)|©|\d{4})|spdx-license|licen[sc]ed under|all rights reserved|permission is hereby"
    r"|general public licen"
)
_RULE = r"[-=*#~_+─━═]{3,}|[─━═]{2}"
_CODE = (
    r"[\w.\[\]\"']+(: \S+)? ?[-+*/|:]?= ?[^=\s](?!.*(?:\b[a-z]+ ){4}).*"
    r"|(await |return |raise |throw )?[\w.:!]+\((?!.*\) [^-+*/=<>|&]).*(?<![a-z.])"
    r"|(if|elif|for|while|def|class|with|except|fn|func|function)\b(?!.*(?:\b[a-z]+ ){5}).*[(=._<].*[:{]"
    r"|import [\w.]+|from [\w.]+ import .+|(const|let|var) \w+.* = .*|[\])}]+[;,]?|[\"'][^\"']*[\"']: \S+,"
)
_BANNER_WORDS = 8
_FILLER = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "by",
        "for",
        "from",
        "if",
        "in",
        "is",
        "it",
        "its",
        "not",
        "of",
        "on",
        "or",
        "so",
        "that",
        "the",
        "this",
        "to",
        "we",
        "when",
        "will",
        "with",
    ]
)


class Prose(NamedTuple):
    """Words are in lower case, with single spaces and no punctuation."""

    words: str  # all of them, so that a comment is the same however it is wrapped
    sentences: str  # less directives and commented-out code
    tickets: frozenset[str]  # less those of unfinished business too
    is_reason: bool

    @property
    def content(self) -> set[str]:
        return {word.removesuffix("s") for word in self.words.split() if word not in _FILLER}


def may_be_reason(written: str, patterns: Sequence[str] | None) -> bool:
    """Of a run of comments as written, markers and all. True for every reason, and for some other comments."""
    flowing = " ".join(re.sub(r"(?<!\S)(#+(?!\d)[:!]?|[/*]+!?)|\*/", " ", written).split())
    cues = (_MARKER.replace("^", ""), _CAUSE, _EXPLANATION, _OTHERWISE)
    return bool(tickets_in(flowing, patterns)) or any(re.search(cue, flowing) for cue in cues)


def read_prose(comment: Comment, directives: str, patterns: Sequence[str] | None) -> Prose:
    text = comment.text if comment.kind == "docstring" else _sentences(comment, directives)
    finished = _finished(text)
    tickets = tickets_in(finished, patterns)
    return Prose(_words(comment.text), _words(text), tickets, _is_reason(comment, finished, tickets))


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _finished(text: str) -> str:
    """A TODO, and the rest of its paragraph, goes away when the work is done."""
    if not re.search(_UNFINISHED, text):
        return text
    if re.match(_UNFINISHED, text):
        return ""
    return "\n\n".join(re.split(_UNFINISHED, paragraph)[0] for paragraph in re.split(r"\n\s*\n", text))


def _sentences(comment: Comment, directives: str) -> str:
    lines = [line.strip() for line in comment.text.split("\n")]
    prose = [line for line in lines if not re.match(directives, line) and not _is_code(line)]
    # What remains of a commented-out block is its own comments and odd lines.
    is_mostly_code = len(lines) > 2 and 2 * len(list(filter(None, prose))) < sum(map(_is_code, lines))
    return "" if is_mostly_code else "\n".join(prose).strip()


def _is_code(line: str) -> bool:
    return len(line) < 300 and bool(re.fullmatch(_CODE, re.split(r"\s{2,}#|\s+//", line)[0]))


def _is_reason(comment: Comment, text: str, tickets: frozenset[str]) -> bool:
    if comment.kind == "docstring":
        return bool(tickets)
    if re.search(_LICENCE, text) or _is_banner(comment, text):
        return False
    if tickets or re.search(_MARKER, text):
        return True
    if comment.kind == "doc":
        # "false otherwise" and "must not be null" are how a reference states its contract.
        return bool(re.search(_CAUSE, " ".join(re.split(r"(?m)^\s*(?:@\w|# Errors|# Panics)", text)[0].split())))
    flowing = " ".join(text.split())
    narrates_branches = re.match(r"(?i)(if|returns?|true|use)\b.*\botherwise", flowing) and "would" not in flowing
    return bool(
        re.search(_CAUSE, flowing)
        or re.search(_EXPLANATION, flowing)
        or (re.search(_OTHERWISE, flowing) and not narrates_branches)
    )


def _is_banner(comment: Comment, text: str) -> bool:
    ruled = (
        re.search(rf"(?m)^\s*(?:#|//|/\*)?\s*(?:{_RULE})(?<!\*\*)|(?:{_RULE})\s*$", text) or "####" in comment.source
    )
    return bool(ruled) and len(re.findall(r"[^\W\d_]+", text)) <= _BANNER_WORDS
