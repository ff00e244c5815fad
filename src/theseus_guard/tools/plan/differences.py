"""How the sites of a decision differ. Whether a difference is a bug or a requirement, only a person knows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import unified_diff
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.decision import OF_CODE, Decision, Site, outermost_sites
from theseus_guard.rules.decisions.reading import mentions_in
from theseus_guard.rules.decisions.spelled import sites_of
from theseus_guard.shares import jaccard
from theseus_guard.tools.census.ranking import source_of
from theseus_guard.tools.plan.surroundings import functions_around

# Calls that decide what a value is compared as: `.lower()`, `strings.TrimSpace(`, `.to_lowercase()`, `.downcase`.
_NORMALISER = re.compile(
    r"(?i)\.((?:to_?)?(?:ascii_)?(?:lower|upper)\w*|casefold|(?:down|up)case|[lr]?strip|trim\w*)\b"
)
_FAINT_OVERLAP = 0.5
_LINES_BEFORE = 3  # a value is often made ready just before it is tested


class Variant(NamedTuple):
    """Sites that say the same."""

    sites: list[Site]
    adds: list[str]  # to the first variant
    lacks: list[str]
    patch: list[str]  # for code: from the first variant


def variants(snapshot: Snapshot, decision: Decision) -> list[Variant]:
    """The most widespread first."""
    is_code = decision.detector in OF_CODE
    alike: dict[tuple[str, ...], list[Site]] = defaultdict(list)
    for site in decision.sites:
        is_by_text = decision.detector == "fragment"
        alike[tuple(" ".join(source_of(snapshot, site)).split()) if is_by_text else site.terms].append(site)
    usual, *others = sorted(alike, key=lambda terms: (terms != decision.usual, -len(alike[terms])))
    found = [Variant(alike[usual], [], [], [])]
    for terms in others:
        if is_code:
            found.append(Variant(alike[terms], [], [], list(_patch(snapshot, alike[usual][0], alike[terms][0]))))
        else:
            found.append(Variant(alike[terms], sorted({*terms} - {*usual}), sorted({*usual} - {*terms}), []))
    return found


def _patch(snapshot: Snapshot, old: Site, new: Site) -> Iterator[str]:
    """Indents are left out, or a copy from a file with tabs would differ in every line."""
    before, after = ([line.strip() for line in source_of(snapshot, site) if line.strip()] for site in (old, new))
    lines = list(unified_diff(before, after, lineterm="", n=0))
    return (line for line in lines[2:] if not line.startswith("@@"))


def near_misses(snapshot: Snapshot, decision: Decision) -> list[Variant]:
    """Sets that have drifted too far to be counted as sites, and may be this rule all the same. The nearest first."""
    if decision.detector != "string-set":
        return []
    usual = set(decision.usual or decision.sites[0].terms)
    sets = (site for detector, site in sites_of(mentions_in(snapshot, snapshot.sources)) if detector == "string-set")
    alike = defaultdict(list)
    for site in outermost_sites(
        site
        for site in sets
        if len(usual.intersection(site.terms)) > 1 and jaccard(usual, site.terms) >= _FAINT_OVERLAP
    ):
        if not any(own.holds(site) or site.holds(own) for own in decision.sites):
            alike[site.terms].append(site)
    nearest = sorted(alike, key=lambda terms: (-jaccard(usual, terms), terms))
    return [Variant(alike[terms], sorted({*terms} - usual), sorted(usual - {*terms}), []) for terms in nearest]


def preparations(snapshot: Snapshot, decision: Decision) -> dict[tuple[str, ...], list[Site]]:
    """The sites of a set or a comparison, by the calls that change case or trim spaces at them or just before."""
    if decision.detector not in ("string-set", "comparison"):
        return {}
    found: dict[tuple[str, ...], list[Site]] = defaultdict(list)
    for site in decision.sites:
        around = functions_around(snapshot, site.place)
        first = max(around[-1].line, site.line - _LINES_BEFORE) if around else site.line
        text = "\n".join(source_of(snapshot, site._replace(line=first)))
        found[tuple(sorted(set(_NORMALISER.findall(text))))].append(site)
    return dict(sorted(found.items(), key=lambda row: -len(row[1])))
