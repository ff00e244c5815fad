"""Groups the rules that are spelled out in literals: sets, records, constants, contracts and comparisons."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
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
    strings = named_strings(chain.from_iterable(mentions.values()))
    sites = set()
    for path, found in mentions.items():
        for mention in found:
            one = with_strings(mention, strings)
            sites.add((one.detector, Site(path, one.line, one.end_line, one.name, one.terms, one.subject, one.sign)))
    return sites


def are_alike(detector: str, one: Terms, other: Terms) -> bool:
    """Tells whether two sites say the same, or nearly so."""
    if detector in ("constant", "comparison"):
        return (one_spelling(one[0]), one[1]) == (one_spelling(other[0]), other[1])
    may_drift = detector in NEAR and min(len(one), len(other)) >= NEAR_TERMS
    return set(one) == set(other) or (may_drift and jaccard(one, other) >= NEAR[detector])


def spelled_groups(found: Iterable[Found]) -> list[Decision]:
    """Groups the sites that say the same. `is_scattered` tells which of the groups count."""
    by_terms: dict[str, dict[Terms, list[Site]]] = defaultdict(lambda: defaultdict(list))
    for detector, site in found:
        terms = site.terms
        if detector in ("constant", "comparison"):
            terms = (one_spelling(terms[0]), terms[1])
        by_terms[detector][terms].append(site)
    comparisons = by_terms.pop("comparison", {})
    groups: list[Decision] = []
    for detector, sites in by_terms.items():
        groups += _groups(detector, sites)
    sets = list(chain.from_iterable(by_terms["string-set"].values()))
    return [*groups, *_groups("comparison", _standing_alone(comparisons, sets, groups))]


class _Chains:
    """Sets of strings against which one subject is tested, such as the cases of a `switch`."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._by_subject = defaultdict(list)
        for site in sites:
            self._by_subject[site.path, site.subject].append(site)

    def include(self, comparison: Site) -> bool:
        around = self._by_subject[comparison.path, comparison.subject]
        return any(site.holds(comparison) and comparison.terms[1] in site.terms for site in around)


def _standing_alone(
    comparisons: Mapping[Terms, list[Site]], sets: Sequence[Site], groups: Sequence[Decision]
) -> dict[Terms, list[Site]]:
    """Keeps the comparisons that say more than the chains do.

    A link of a scattered chain is reported with that chain. One tag of a long scattered dispatch, or one that two
    different chains happen to share, is no rule of its own.
    """
    scattered: list[Site] = []
    for group in groups:
        if len(group.paths) > 1:
            scattered += [site for site in group.sites if site.subject]
    tags: set[Terms] = set()
    for site in scattered:
        if len(site.terms) >= _LONG_CHAIN:
            tags.update((one_spelling(site.subject), term) for term in site.terms)
    reported, all_chains = _Chains(scattered), _Chains(sets)
    kept = {}
    for terms, sites in comparisons.items():
        if terms not in tags and not all(map(all_chains.include, sites)):
            kept[terms] = [site for site in sites if not reported.include(site)]
    return kept


def _groups(detector: str, by_terms: Mapping[Terms, list[Site]]) -> Iterator[Decision]:
    may_drift = detector in NEAR
    version_lists = _near_versions(by_terms, NEAR[detector]) if may_drift else [[terms] for terms in by_terms]
    for versions in version_lists:
        sites = sorted(chain.from_iterable(by_terms[terms] for terms in versions))
        is_given = detector in _GIVEN and re.fullmatch(_GIVEN[detector], " ".join(versions[0]))
        if len(sites) > 1 and not is_given:
            first = min(by_terms[versions[0]])
            label = _label(detector, first.terms, first.sign)
            yield Decision(detector, label, tuple(sites), first.terms if may_drift else ())


def _near_versions(by_terms: Mapping[Terms, list[Site]], overlap: float) -> Iterator[list[Terms]]:
    """Gives the most widespread version with those near it, and so on. Joining further would link unrelated sets."""

    def most_widespread_first(terms: Terms) -> tuple[int, int, Terms]:
        return -len({site.path for site in by_terms[terms]}), -len(terms), terms

    holders = defaultdict(list)
    for terms in by_terms:
        if len(terms) >= NEAR_TERMS:
            for term in terms:
                holders[term].append(terms)
    taken = set()
    for terms in sorted(by_terms, key=most_widespread_first):
        if terms in taken:
            continue
        taken.add(terms)
        near = []
        if len(terms) >= NEAR_TERMS:
            # A near version lacks so few of these terms that it must hold one of the rarest.
            may_lack = len(terms) - ceil(overlap * len(terms))
            rarest = sorted((holders[term] for term in terms), key=len)[: may_lack + 1]
            near = sorted(other for other in set().union(*rarest) - taken if jaccard(terms, other) >= overlap)
        taken.update(near)
        yield [terms, *near]


def _label(detector: str, terms: Terms, sign: str) -> str:
    label = {"constant": " = ", "comparison": f" {sign} "}.get(detector, ", ").join(terms)
    return label if len(label) <= _LABEL_LENGTH else label[: _LABEL_LENGTH - 1] + "…"
