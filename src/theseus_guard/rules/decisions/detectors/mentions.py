"""Source bytes -> every place in them that spells out a rule. The detectors read tokens, so they serve any language."""

from collections.abc import Iterable, Mapping

from theseus_guard.rules.decisions.detectors.chains import chains_and_comparisons
from theseus_guard.rules.decisions.detectors.constants import constants
from theseus_guard.rules.decisions.detectors.contracts import contracts
from theseus_guard.rules.decisions.detectors.records import records
from theseus_guard.rules.decisions.detectors.sets import string_sets
from theseus_guard.rules.decisions.detectors.stream import Mention, Stream
from theseus_guard.source.syntax.outline import read_outline
from theseus_guard.source.syntax.table import Language

_DETECTORS = (string_sets, chains_and_comparisons, records, constants, contracts)


def read_mentions(language: Language, content: bytes, include_tests: bool) -> list[Mention]:
    stream = Stream(read_outline(language, content, include_tests))
    found = [mention for detect in _DETECTORS for mention in detect(stream)] if stream.outline.tokens else []
    strings = named_strings(found)
    distinct = {mention[:3]: with_strings(mention, strings) for mention in found}
    return sorted(distinct.values(), key=lambda mention: (mention.line, mention))


def named_strings(mentions: Iterable[Mention]) -> dict[str, str]:
    """Gives the constants that hold a string, and the same one wherever they are defined."""
    values: dict[str, str] = {}
    for mention in mentions:
        if mention.detector == "constant":
            value = mention.terms[1]
            values[mention.name] = value if values.get(mention.name, value) == value else ""
    return {name: value for name, value in values.items() if value.startswith('"')}


def with_strings(mention: Mention, strings: Mapping[str, str]) -> Mention:
    """`(SHIPPED, "voided")` is the same set as `("shipped", "voided")`."""
    if mention.detector != "string-set" or strings.keys().isdisjoint(mention.terms):
        return mention
    return mention._replace(terms=tuple(sorted({strings.get(term, term) for term in mention.terms})))
