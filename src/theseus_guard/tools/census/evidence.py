"""How likely a group is to be one rule, and not a habit, a protocol's words or a framework's keywords.

The weights were set by reading the census of real repositories. They order the list, and gate nothing.
"""

import re
from collections import Counter
from statistics import median
from typing import NamedTuple

from theseus_guard.rules.decisions.decision import Decision
from theseus_guard.rules.decisions.detectors.stream import words
from theseus_guard.shares import covered
from theseus_guard.source.words import one_spelling

CREDIBLE = 0.3  # below this, a group is more often noise than not

# Vocabularies that the world has fixed. A program repeats them, and no area of it could change them.
_PROTOCOLS = (
    words("get post put patch delete head options trace connect"),
    words("trace debug info notice warn warning error critical fatal alert emergency success"),
    words("array boolean integer null number object string function undefined bigint symbol int float str bool"),
    words("user assistant system tool developer function model"),
    words("http https ws wss file http: https: http:// https:// tcp udp unix"),
    words("windows win32 darwin linux freebsd macos amd64 arm64 x64"),
    words("enter escape tab backspace delete arrowup arrowdown arrowleft arrowright home end space"),
    words("top bottom left right center start end horizontal vertical auto smooth"),
    words("xs sm md lg xl default small medium large"),
    words("asc desc"),
    words("stdin stdout stderr pipe ignore inherit"),
)
_SET_WEIGHTS = {2: 0.15, 3: 0.45, 4: 0.65}  # by members
_LARGE_SET_WEIGHT = 0.8
_SHORT_CODE, _LONG_CODE = 6, 15  # lines
_CLOSE_WORDS, _LOOSE_WORDS = 0.8, 0.6
_IDIOM_FILES = 8
_RICH_RECORD = 6
_DEFAULTS = words('null nil true false 0 1 ""')


class Evidence(NamedTuple):
    weight: float = 1.0
    reasons: tuple[str, ...] = ()  # in our own words

    def times(self, factor: float, reason: str) -> "Evidence":
        return Evidence(self.weight * factor, (*self.reasons, reason))


def has_drifted(decision: Decision) -> bool:
    """Its sites no longer say the same."""
    return decision.detector == "near-clone" or any(
        site.terms != decision.usual for site in decision.sites if decision.usual
    )


def _shares_a_name(decision: Decision) -> bool:
    """Whether two files, and half of all its sites, call it the same."""
    names = Counter(
        name for name, _ in {(one_spelling(site.name.split(".")[-1]), site.path) for site in decision.sites}
    )
    name, count = names.most_common(1)[0]
    return bool(name) and count > 1 and 2 * count >= len(decision.sites)


def _of_code(decision: Decision) -> Evidence:
    lines = median(site.end_line - site.line + 1 for site in decision.sites)
    found = {
        "clone": Evidence(0.9, ("copied code",)),
        "near-clone": Evidence(0.7, ("copied code",)),
        "fragment": Evidence(0.6, ("a copied run of statements",)),
        "port": Evidence(0.4, ("the same words in two languages",)),
        "tiny-rule": Evidence(0.4, ("a short rule of one shape",)),
    }[decision.detector]
    if decision.cohesion < _LOOSE_WORDS:
        found = found.times(0.3, "mostly about different things")
    elif decision.cohesion < _CLOSE_WORDS:
        found = found.times(0.65, "partly about different things")
    if _shares_a_name(decision) and decision.detector != "fragment":
        found = found.times(1.25, "under one name")
    if len(decision.paths) == 1:
        found = found.times(0.7, "in one file")
    if lines < _SHORT_CODE:
        return found.times(0.7, "short")
    return found.times(1.15, f"{lines:.0f} lines each") if lines >= _LONG_CODE else found


def _of_set(decision: Decision) -> Evidence:
    members = {term.strip('"').lower() for term in decision.usual}
    found = Evidence(_SET_WEIGHTS.get(len(decision.usual), _LARGE_SET_WEIGHT), (f"{len(decision.usual)} members",))
    if any(members and covered(members, protocol) > 0.75 for protocol in _PROTOCOLS):
        return found.times(0.2, "the words of a protocol")
    if any(re.match(r"--?[a-z]", member) for member in members):
        return found.times(0.3, "the arguments of a command")
    if any(site.subject for site in decision.sites):
        found = found.times(1.15, "code branches on it")
    return found


def _of_record(decision: Decision) -> Evidence:
    fillings = [term.partition(": ")[2] for term in decision.usual]
    telling = [filling for filling in fillings if re.search(r"[a-zA-Z0-9]", filling) and filling not in _DEFAULTS]
    if len(telling) < _RICH_RECORD or len(decision.paths) >= _IDIOM_FILES:
        return Evidence(0.08, ("keywords that any caller would write",))
    return Evidence(0.45, (f"{len(telling)} keys filled alike",))


def _of_constant(decision: Decision) -> Evidence:
    value = decision.sites[0].terms[1]
    if re.fullmatch(r"\d", value):
        return Evidence(0.4, ("one name for one small number",))
    return Evidence(0.8, ("one name and one value, defined again",))


def _of_contract(decision: Decision) -> Evidence:
    if decision.label.startswith("["):
        return Evidence(0.1, ("a word in brackets",))
    return Evidence(0.25, ("a heading that several places write or look for",))


def _of_comparison(decision: Decision) -> Evidence:
    value = decision.sites[0].terms[1].strip('"').lower()
    if re.fullmatch(r"[1-5]\d\d", value) or any(value in protocol for protocol in _PROTOCOLS):
        return Evidence(0.02, ("one comparison with the word of a protocol",))
    return Evidence(0.1, ("one comparison",))


_WEIGHERS = {
    "string-set": _of_set,
    "record": _of_record,
    "constant": _of_constant,
    "contract": _of_contract,
    "comparison": _of_comparison,
}


def evidence_for(decision: Decision, edited_together: int) -> Evidence:
    """`edited_together` counts the commits that touched its own lines in several files."""
    found = _WEIGHERS.get(decision.detector, _of_code)(decision)
    if has_drifted(decision):
        found = found.times(1.15, "has drifted")
    # One such commit may be the one that made the copies.
    if edited_together > 1:
        found = found.times(1.25, f"{edited_together} commits edited it in several files")
    return found
