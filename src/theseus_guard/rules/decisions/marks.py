"""What a `Mark` records of the sites of a decision, and whether a group of the census is the one that it records.

Rulings and tickets store marks, so the words, fingerprints and signs here must keep their spelling.
"""

import re
from collections.abc import Iterable

from theseus_guard.model import FunctionInFile, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones
from theseus_guard.rules.decisions.decision import OF_CODE, Decision, Site
from theseus_guard.rules.decisions.functions import holder_of
from theseus_guard.rules.decisions.rulings import Mark, Ruling
from theseus_guard.rules.decisions.spelled import are_alike
from theseus_guard.settings import Settings


def words_of(one: FunctionInFile) -> tuple[str, ...]:
    return tuple(sorted({word for word in one.body.vocabulary.split("\n") if word.strip()}))


def fingerprints_of(one: FunctionInFile, settings: Settings) -> set[str]:
    return {f"f{key:016x}" for key in (one.body.prints.exact, *clones.twin_keys(one.body, settings))}


def signs_of(site: Site) -> set[str]:
    """Gives the two digests by which a mark can set a look-alike apart: of what it says, and of where it stands."""
    return {f"s{digest(*site.terms)}", f"s{digest(site.path, site.name)}"}


def is_apart(mark: Mark, site: Site) -> bool:
    return not signs_of(site).isdisjoint(mark.apart)


def is_spelled_as_recorded(mark: Mark, site: Site) -> bool:
    """A site may be near the usual version. One that is near only to a version that has drifted is too far off."""
    return site.terms in mark.versions or any(are_alike(mark.detector, site.terms, one) for one in mark.versions[:1])


def mark_of_sites(snapshot: Snapshot, decision: Decision) -> Mark:
    """Records the sites of a decision, and sets no look-alike apart."""
    labels = tuple((site.path, site.name) for site in decision.sites)
    if decision.detector not in OF_CODE:
        spellings = sorted({site.terms for site in decision.sites}, key=lambda terms: (terms != decision.usual, terms))
        return Mark(decision.detector, tuple(spellings), labels)
    holders = {site: holder for site in decision.sites if (holder := holder_of(snapshot, site))}
    if decision.detector == "fragment":
        versions = {_fragment_words(snapshot, site, holder) for site, holder in holders.items()}
        return Mark(decision.detector, tuple(sorted(versions)) or ((),), labels)
    fingerprints = {one for holder in holders.values() for one in fingerprints_of(holder, snapshot.settings)}
    versions = set(map(words_of, holders.values()))
    return Mark(decision.detector, tuple(sorted(versions)), labels, tuple(sorted(fingerprints)))


def _fragment_words(snapshot: Snapshot, site: Site, holder: FunctionInFile) -> tuple[str, ...]:
    text = "\n".join(snapshot.text(site.path).split("\n")[site.line - 1 : site.end_line])
    written = set(re.findall(r"\w+", text))
    return tuple(word for word in words_of(holder) if word in written or (word[0] == '"' and word[1:] in text))


def ruling_on(decision: Decision, rulings: Iterable[Ruling]) -> Ruling | None:
    return next((ruling for ruling in rulings if covers(ruling, decision)), None)


def covers(ruling: Ruling, decision: Decision) -> bool:
    """Tells whether a group of the census is the one that was ruled on."""
    if ruling.id == decision.id:
        return True
    if decision.detector in OF_CODE:
        return _covers_code(ruling.mark, decision)
    return _covers_literals(ruling.mark, decision)


def _covers_code(mark: Mark, decision: Decision) -> bool:
    if mark.detector not in OF_CODE or (mark.detector == "fragment") != (decision.detector == "fragment"):
        return False
    known = sum(mark.lists(site) or f"f{site.terms[0]:0>16}" in mark.fingerprints for site in decision.sites)
    return known >= 2 or 2 * known >= len(decision.sites)


def _covers_literals(mark: Mark, decision: Decision) -> bool:
    if mark.detector != decision.detector:
        return False
    unchanged = sum(site.terms in mark.versions for site in decision.sites)
    edited = sum(mark.lists(site) and is_spelled_as_recorded(mark, site) for site in decision.sites)
    return 2 * max(unchanged, edited) >= len(decision.sites)
