"""Tells a comment that says why from one that does not, by its wording. Reads English only, apart from tickets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.model import Comment

# Spelled like tickets, but they name standards, algorithms and products.
_NOT_PROJECTS = frozenset(
    [
        "AES",
        "AGPL",
        "ANSI",
        "APACHE",
        "ARGON",
        "ASCII",
        "BASE",
        "BCP",
        "BSD",
        "CC",
        "CP",
        "CRC",
        "CWE",
        "DES",
        "ECMA",
        "ES",
        "EUC",
        "FIPS",
        "FNV",
        "GB",
        "GMT",
        "GPL",
        "GPT",
        "HMAC",
        "HTML",
        "HTTP",
        "IEC",
        "IEEE",
        "INT",
        "IPV",
        "ISO",
        "JDK",
        "JIS",
        "JSR",
        "KOI",
        "LATIN",
        "LGPL",
        "MD",
        "MPEG",
        "MPL",
        "NIST",
        "PBKDF",
        "PCI",
        "PEP",
        "PKCS",
        "RFC",
        "RS",
        "RSA",
        "SHA",
        "SOC",
        "SSL",
        "TLS",
        "UCS",
        "UINT",
        "US",
        "UTC",
        "UTF",
        "UUID",
        "WCAG",
        "WINDOWS",
        "WPA",
        "YYYY",
        "COVID",
    ]
)
_KEY = (
    r"(?<![\w/.-])(?P<key>[A-Z][A-Z0-9]*[A-Z]|gh|bpo)-(?P<number>\d+(?:-\d{4,})?)(?P<more>(?:/\d+)*)(?![\w+]|\.\d|-\d)"
)
_NUMBER = (
    r"(?<![&#\w])(?P<repository>[\w.-]+/[\w.-]+|GH|gh|PR)?#(?P<issue>[1-9]\d{0,6})(?P<others>(?:/\d+)*)(?!\w|\.\d)"
)
_URL = (
    r"https?://[^\s<>)\]\"']*(?:/(?:issues?|pull|merge_requests|bugs?|tickets?|discussions)/\d+|/browse/[A-Z]+-\d+"
    r"|/issue/[A-Z]+-\d+|/issue\d+|show_bug\.cgi\?id=\d+|detail\?id=\d+|crbug\.com/\d+|/advisories/[\w-]+|CVE-\d+-\d+)"
)
_ADVISORY = r"\bGHSA(?:-\w{4}){3}\b"
_CITES = r"(?i)(\b(issues?|bugs?|prs?|see|fix(e[sd])?|closes|tickets?|gh|github|ref|cf\.?)[:\s]*|\()$"
_COLOURS = r"(?i)colou?r|\b(gr[ae]y|background|bg|fill|stroke|border|hex|rgb|white|black|red|green|blue|dark|light)\b"
_ORDINAL = (
    r"(?i)\b(step|case|item|rule|option|attempt|number|no\.?|phase|pass|check|row|line|arg|param|pkcs|uax|uts)\s*$"
)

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
    """A comment, less its directives, commented-out code and unfinished business."""

    words: str  # lower case, single spaces, no punctuation
    tickets: frozenset[str]
    is_reason: bool

    @property
    def content(self) -> set[str]:
        return {word.removesuffix("s") for word in self.words.split() if word not in _FILLER}


def tickets_in(text: str, patterns: Sequence[str] | None) -> frozenset[str]:
    if patterns is not None:
        found = (match for pattern in patterns for match in re.finditer(pattern, text))
        return frozenset(ticket for match in found for ticket in _continued(match[0], text[match.end() :]))
    tickets = {*re.findall(_URL, text), *re.findall(_ADVISORY, text)}
    text = re.sub(r"https?://\S+", "", text)
    for match in re.finditer(_KEY, text):
        if match["key"] not in _NOT_PROJECTS:
            tickets.update(_continued(f"{match['key']}-{match['number']}", match["more"]))
    for match in re.finditer(_NUMBER, text):
        if match["repository"] or _is_issue_number(
            match["issue"], text[max(0, match.start() - 20) : match.start()], text
        ):
            repository = match["repository"] if "/" in (match["repository"] or "") else ""
            tickets.update(_continued(f"{repository}#{match['issue']}", match["others"]))
    return frozenset(tickets)


def _continued(ticket: str, after: str) -> list[str]:
    """`PAY-481/482` is two tickets."""
    more = re.match(r"(/\d+\b)*", after)
    return [ticket, *(ticket.rstrip("0123456789") + number for number in (more[0] if more else "").split("/")[1:])]


def _is_issue_number(number: str, before: str, text: str) -> bool:
    if (
        len(number) in (3, 6)
        and re.search(_COLOURS, text)
        and (len(number) == 6 or len(set(number)) == 1 or re.search(f"({_COLOURS[4:]})\\W*$", before.lower()))
    ):
        return False
    if re.search(_CITES, before):
        return True
    return 1 < len(number) != 6 and not re.search(_ORDINAL, before)


def may_be_reason(written: str, patterns: Sequence[str] | None) -> bool:
    """Of a run of comments as written, markers and all. True for every reason, and for some other comments."""
    flowing = " ".join(re.sub(r"(?<!\S)(#+(?!\d)[:!]?|[/*]+!?)|\*/", " ", written).split())
    cues = (_MARKER.replace("^", ""), _CAUSE, _EXPLANATION, _OTHERWISE)
    return bool(tickets_in(flowing, patterns)) or any(re.search(cue, flowing) for cue in cues)


def read_prose(comment: Comment, directives: str, patterns: Sequence[str] | None) -> Prose:
    text = comment.text if comment.kind == "docstring" else _sentences(comment, directives)
    tickets = tickets_in(_finished(text), patterns)
    words = " ".join(re.findall(r"\w+", text.lower()))
    return Prose(words, tickets, _is_reason(comment, _finished(text), tickets))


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
    return (
        ""
        if len(lines) > 2 and 2 * len([line for line in prose if line]) < sum(map(_is_code, lines))
        else "\n".join(prose).strip()
    )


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
