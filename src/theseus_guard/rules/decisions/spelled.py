"""Groups the rules that are spelled out in literals: sets, records, constants, contracts and comparisons."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from math import ceil

from theseus_guard.rules.decisions.decision import Decision, Site
from theseus_guard.rules.decisions.detectors.mentions import named_strings, with_strings
from theseus_guard.rules.decisions.detectors.stream import Mention
from theseus_guard.shares import jaccard
from theseus_guard.source.words import one_spelling

Found = tuple[str, Site]  # with its detector
Terms = tuple[str, ...]

NEAR = {"string-set": 0.66, "record": 0.7}  # the overlap at which two that differ are one that has drifted
NEAR_TERMS = 3
_LONG_CHAIN = 6
_LABEL_LENGTH = 100
# Rules that a language or a protocol lays down. They are everywhere, and no area could change them.
_GIVEN = {
    "string-set": r'("(true|false)" ?)+|("(bigint|boolean|function|number|object|string|symbol|undefined)" ?){7,}',
    "record": r"(configurable|enumerable): .*",
    "comparison": r'status(code)? [2-5]00|readystate .*|(length|len) \d+|.* "__main__"',
}


def sites_of(mentions: Mapping[str, Sequence[Mention]]) -> set[Found]:
    """`mentions` are those of a whole snapshot, so that a constant from another file can stand for its string."""
    strings = named_strings(mention for found in mentions.values() for mention in found)
    resolved = ((path, with_strings(mention, strings)) for path, found in mentions.items() for mention in found)
    return {
        (one.detector, Site(path, one.line, one.end_line, one.name, one.terms, one.subject, one.sign))
        for path, one in resolved
    }


def are_alike(detector: str, one: Terms, other: Terms) -> bool:
    """Whether two sites say the same, or what is the same but for drift."""
    if detector in ("constant", "comparison"):
        return (one_spelling(one[0]), one[1]) == (one_spelling(other[0]), other[1])
    may_drift = detector in NEAR and min(len(one), len(other)) >= NEAR_TERMS
    return set(one) == set(other) or (may_drift and jaccard(one, other) >= NEAR[detector])


def spelled_groups(found: Iterable[Found]) -> list[Decision]:
    """Groups of any size; `is_scattered` says which of them count."""
    alike: dict[str, dict[Terms, list[Site]]] = defaultdict(lambda: defaultdict(list))
    for detector, site in found:
        is_named = detector in ("constant", "comparison")
        alike[detector][(one_spelling(site.terms[0]), site.terms[1]) if is_named else site.terms].append(site)
    comparisons = alike.pop("comparison", {})
    groups = [group for detector, sites in alike.items() for group in _gathered(detector, sites)]
    sets = [site for sites in alike["string-set"].values() for site in sites]
    return [*groups, *_gathered("comparison", _own_rules(comparisons, sets, groups))]


def _links_of(chains: Iterable[Site]) -> Callable[[Site], bool]:
    by_subject = defaultdict(list)
    for chain in chains:
        by_subject[chain.path, chain.subject].append(chain)
    return lambda test: any(
        chain.holds(test) and test.terms[1] in chain.terms for chain in by_subject[test.path, test.subject]
    )


def _own_rules(
    comparisons: Mapping[Terms, list[Site]], sets: Sequence[Site], groups: Sequence[Decision]
) -> dict[Terms, list[Site]]:
    """The comparisons that say more than the chains do.

    A link of a scattered chain is reported with that chain. One tag of a long scattered dispatch, or one that two
    different chains happen to share, is no rule of its own.
    """
    scattered = [site for group in groups if len(group.paths) > 1 for site in group.sites if site.subject]
    tags = {
        (one_spelling(site.subject), term)
        for site in scattered
        if len(site.terms) >= _LONG_CHAIN
        for term in site.terms
    }
    is_reported, is_link = _links_of(scattered), _links_of(sets)
    return {
        terms: list(filterfalse(is_reported, tests))
        for terms, tests in comparisons.items()
        if terms not in tags and not all(map(is_link, tests))
    }


def _gathered(detector: str, alike: Mapping[Terms, list[Site]]) -> Iterator[Decision]:
    for versions in _drifted(alike, NEAR[detector]) if detector in NEAR else ([terms] for terms in alike):
        sites = tuple(sorted(site for terms in versions for site in alike[terms]))
        if len(sites) > 1 and not re.fullmatch(_GIVEN.get(detector, "(?!)"), " ".join(versions[0])):
            first = min(alike[versions[0]])
            usual = first.terms
            yield Decision(detector, _label(detector, usual, first.sign), sites, usual if detector in NEAR else ())


def _drifted(alike: Mapping[Terms, list[Site]], overlap: float) -> Iterator[list[Terms]]:
    """The most widespread version, then those near it. Joining transitively would chain unrelated sets together."""
    holders = defaultdict(list)
    for terms in alike:
        for term in terms if len(terms) >= NEAR_TERMS else ():
            holders[term].append(terms)
    taken = set()
    for terms in sorted(alike, key=lambda terms: (-len({site.path for site in alike[terms]}), -len(terms), terms)):
        if terms in taken:
            continue
        taken.add(terms)
        # A near version lacks so few of these terms that it must hold one of the rarest.
        rarest = sorted((holders[term] for term in terms), key=len)[: len(terms) - ceil(overlap * len(terms)) + 1]
        candidates = set().union(*rarest) - taken if len(terms) >= NEAR_TERMS else ()
        near = sorted(other for other in candidates if jaccard(terms, other) >= overlap)
        taken.update(near)
        yield [terms, *near]


def _label(detector: str, terms: Terms, sign: str) -> str:
    label = {"constant": " = ", "comparison": f" {sign} "}.get(detector, ", ").join(terms)
    return label if len(label) <= _LABEL_LENGTH else label[: _LABEL_LENGTH - 1] + "…"
