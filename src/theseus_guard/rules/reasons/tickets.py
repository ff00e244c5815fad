"""Finds tickets in text: `#481`, `!481`, `PAY-481`, `PAY-481/482`, `gt-2n28`, and the URL of an issue or advisory."""

import re
from collections.abc import Iterator, Sequence

from theseus_guard.rules.reasons.rows import Row, Rows
from theseus_guard.rules.reasons.text import CJK

# Spelled like tickets, but they name standards, algorithms and products, or subtract from a constant.
_NOT_PROJECTS = frozenset(
    "AES AGPL ANSI APACHE ARGON ASCII BASE BCP BSD CC CIFAR COUNT COVID CP CRC CWE DES EAN ECMA EPSG ES EUC FIPS FNV "
    "GB GMT GPL GPT GTIN HMAC HTML HTTP ICD IEC IEEE INT IPV ISBN ISO JDK JIS JSR KOI LATIN LEN LGPL MAX MD MPEG MPL "
    "NIST PBKDF PCI PEP PKCS RFC RS RSA SHA SIZE SOC SSL TLS UCS UINT UPC US UTC UTF UUID WCAG WGS WINDOWS WPA X "
    "YYYY BIP EIP ERC JEP KEP SEP".split()
)

KEYS = Rows(
    Row(r"[A-Z][A-Z0-9]*[A-Z]-\d+(-\d{2,})?", "PAY-481/482", "PAY-4.1"),
    Row(r"[A-Z]+\d-\d{3,}", "S3-481", "A1-2"),
    Row(r"[A-Z]{2,}\d{1,4}-\d{2,}", "PAY24-481", "UTF8-2"),
    Row(r"[A-Z][A-Z\d]+_[A-Z\d]{1,4}-\d{2,}", "PAY_EU-481", "MAX_ROWS-1"),
    Row(r"(gh|bpo)-\d+", "bpo-481", "high-5"),
    around=r"(?<![\w/.-])(?P<ticket>{})(?P<more>(/\d+)*)(?![\w+]|\.\d|-\d)",
)
NUMBERS = Rows(
    Row(r"(?<![&#\w])(GH|gh|PR|AB)?", "AB#481", "&#481;"),
    Row(r"(?<![\w.-])(?P<repository>[\w.-]++/[\w.-]++)", "acme/shop#12", "shop#12"),
    around=r"{}#(?P<issue>[1-9]\d{{0,6}})(?P<more>(/\d+)*)(?!\w|\.\d)",
)
MERGE_REQUESTS = Rows(
    Row(r"(?<![^\s(\[])!\d{2,6}", "see !481", "if x !=481"),
    Row(r"(?<![\w.-])[\w.-]++/[\w.-]++!\d{1,6}", "acme/shop!4", "Sheet!481"),
    around=r"{}(?!\w|\.\d)",
)
SPELLED_NUMBERS = Rows(
    Row(r"GH", "GH 481", "HIGH 481"),
    Row(r"[Ii]ssue|[Bb]ug|PR", "see issue 12", "issue 12 tokens"),
    around=r"\b{} (?P<issue>[1-9]\d{{1,6}})(?![\w%]|[.,-]\d| [a-z]+s\b)",
)
ADDRESSES = Rows(
    Row(r"/(issues?|pull|merge_requests|bugs?|tickets?|discussions)/\d+", "https://a.b/pull/9", "https://a.b/pull/x"),
    Row(r"/(browse|issue)/[A-Z]+-\d+", "https://a.b/browse/PAY-4", "https://a.b/browse/all"),
    Row(r"/issue\d+", "https://a.b/issue481", "https://a.b/issue"),
    Row(r"(show_bug\.cgi|detail)\?id=\d+|crbug\.com/\d+", "https://a.b/detail?id=4", "https://a.b/user?id=4"),
    Row(r"/(advisories|vulnerability|vuln)/[\w-]+", "https://a.b/vuln/GO-1", "https://a.b/vuln"),
    Row(r"CVE-\d+-\d+", "https://a.b/CVE-2024-3094", "https://a.b/CVE"),
    around=r"""https?://[^\s<>)\]"']{{0,300}}{}""",
)
ADVISORIES = Rows(Row(r"\bGHSA(-\w{4}){3}\b", "GHSA-abcd-efgh-ijkl", "GHSA-abcd"))

# A prefix, and a code in which letters and digits are mixed. The rows below tell it from a hyphenated word.
HASHED = Rows(
    Row(r"[a-z]{2,4}-(?=[a-z]{0,5}\d)[a-z\d]{3,6}(\.\d{1,3})*", "(gt-2n28)", "re-run"),
    around=r"(?<![\w/.@$=:\"'`-]){}(?![\w/\"'`=*-]|\.\w)",
)
NOT_HASHES = Rows(
    Row(r"\d+", "255", "2n28"),
    Row(r"(u?int|float|utf|base|sha|md|crc|aes|ipv|http|tls|ssl|arm|amd|win|py|es)\d+", "utf8", "uxf8"),
    Row(r"(latin|oauth|html|gpt|top|level|step|tier|phase|node|user|test|item|rev)\d+", "oauth2", "auth2x"),
    Row(r"[vhpxfiu]\d+|ec2|k8s|i18n|l10n|a11y|e2e|p2p|2fa|\dxx", "x86", "x8a6"),
    Row(r"\d+(st|nd|rd|th|bits?|bytes?|days?|min|sec|ms|px|r?em|xl|[kmg]i?b|[a-z])", "32bit", "3bt2"),
    around=r"^{}$",
)
_WORD_PREFIXES = frozenset(
    "all anti any bg co col de end ex for full half high in low max mid min new no non off old on one out over per "
    "post pre re row self semi sub text to top two un up via".split()
)
EXAMPLES = Rows(
    Row(r"e\.g\.|example|such as|like|format", "an id, e.g. ", "see "),
    Row(r"->|=>|→", "alias -> ", "fixed in "),
    around=r"(?i){}[^.;)]*$",
)

# What stands before `#12`.
CITING = Rows(
    Row(r"\b(issues?|bugs?|prs?|tickets?|gh|github)[:\s]*", "bug: ", "debug "),
    Row(r"\b(see|fix(e[sd])?|closes|ref|cf\.?|in|from|per)[:\s]*", "Fixes ", "prefix "),
    Row(r"\(", "slow (", "(slow) "),
    around=r"(?i){}$",
)
ORDINALS = Rows(
    Row(r"step|case|item|rule|option|attempt|number|no\.?|phase|pass|check", "Step ", "misstep "),
    Row(r"row|line|arg|param|pkcs|uax", "PKCS ", "throw "),
    around=r"(?i)\b{}\s*$",
)
COLOURS = Rows(
    Row(r"colou?r", "textColor", "collar"),
    Row(r"\b(background|bg|stroke|border|hex|rgb)\b", "a border", "a hexagon"),
    Row(r"\b(gr[ae]y|white|black|muted|shade|dark|light)\b", "dark grey", "a slight delay"),
    around=r"(?i){}",
)
_CONTEXT = 200  # characters on each side


def tickets_in(text: str, patterns: Sequence[str] | None) -> frozenset[str]:
    """Finds the tickets that a text cites. A team's own `patterns` replace the default ones."""
    if patterns is not None:
        return frozenset({*_own_tickets(text, patterns), *_own_tickets(_set_apart(text), patterns)})
    text = _set_apart(text)
    advisories = ADVISORIES.found_in(text) if "GHSA" in text else []
    if not re.search(r"\d|://", text):
        return frozenset(advisories)
    plain = re.sub(r"https?://\S+", "", text)
    return frozenset((*advisories, *ADDRESSES.found_in(text), *_keys(plain), *_numbers(plain), *_hashed(plain)))


def _set_apart(text: str) -> str:
    """Puts a space in the place of Chinese, Japanese and Korean text, which may touch a ticket."""
    if text.isascii():
        return text
    return re.sub(f"[{CJK}]+", " ", text.replace("\N{FULLWIDTH LEFT PARENTHESIS}", "("))


def _own_tickets(text: str, patterns: Sequence[str]) -> Iterator[str]:
    for pattern in patterns:
        for match in re.finditer(pattern, text):
            yield from _continued(match[0], _after(match))


def _keys(text: str) -> Iterator[str]:
    for match in KEYS.regex.finditer(text):
        project = match["ticket"].partition("-")[0]
        if _NOT_PROJECTS.isdisjoint(part.rstrip("0123456789") for part in project.split("_")):
            yield from _continued(match["ticket"], match["more"])


def _numbers(text: str) -> Iterator[str]:
    for match in filter(_is_issue, NUMBERS.regex.finditer(text)):
        yield from _continued(f"{match['repository'] or ''}#{match['issue']}", match["more"])
    yield from (f"#{match['issue']}" for match in SPELLED_NUMBERS.regex.finditer(text))
    yield from MERGE_REQUESTS.found_in(text)


def _hashed(text: str) -> Iterator[str]:
    for match in HASHED.regex.finditer(text):
        prefix, _, code = match[0].partition("-")
        is_cited_here = re.search(r"(?i)(\(|\b(see|issue|bug|ticket|fix(es)?):? )$", _before(match, 20))
        is_an_example = not is_cited_here and EXAMPLES.fires_on(_before(match, 40))
        if prefix in _WORD_PREFIXES or prefix.upper() in _NOT_PROJECTS or is_an_example:
            continue
        # `bd-481` and `hq-12a` are spelled like `top-100` and `pre-90s`, so they count only where they are cited.
        if not NOT_HASHES.fires_on(code) or (is_cited_here and re.fullmatch(r"\d+[a-z]?|[a-z]\d+", code)):
            yield match[0]


def _before(match: re.Match[str], length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def _after(match: re.Match[str]) -> str:
    return match.string[match.end() : match.end() + _CONTEXT]


def _continued(ticket: str, after: str) -> list[str]:
    """Reads `PAY-481/482` as two tickets."""
    more = re.match(r"(/\d+\b)*", after)
    return [ticket, *(ticket.rstrip("0123456789") + number for number in (more[0] if more else "").split("/")[1:])]


def _is_issue(match: re.Match[str]) -> bool:
    """Tells the number of an issue from a colour or an ordinal."""
    number, before = match["issue"], _before(match, 20)
    if not match[0].startswith("#"):
        return True
    is_grey = len(number) == 3 and len(set(number)) == 1
    if (len(number) == 6 or is_grey) and COLOURS.fires_on(f"{_before(match, _CONTEXT)} {_after(match)}"):
        return False
    if len(number) == 3 and COLOURS.fires_on(re.split(r"\W", before.rstrip(" \t\n:="))[-1]):
        return False
    return CITING.fires_on(before) or (len(number) not in (1, 6) and not ORDINALS.fires_on(before))


def is_cited(ticket: str, text: str) -> bool:
    """Looks for a ticket in any spelling: `#481` may become the URL of that issue."""
    if key := re.search(r"GHSA(-\w{4}){3}$|\b(?!GH-)[A-Z][A-Z\d_]+(-\d+)+$", ticket):
        project, _, number = key[0].rpartition("-")
        return bool(re.search(rf"{re.escape(project)}-(\d+/)*{number}(?![A-Za-z\d])", text))
    spellings = [re.escape(ticket)]
    if digits := re.search(r"(?:[#!/=-]|issue)(\d+)$", ticket):
        spellings.append(f"([#!/=-]|(?i:issue|bug|gh|pr) ?){digits[1]}")
    return bool(re.search(rf"({'|'.join(spellings)})(?!\d)", text))


def ticket_order(ticket: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", ticket)]
