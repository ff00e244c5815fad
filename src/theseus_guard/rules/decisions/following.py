"""Finds the sites of one known decision, down to the last, without a census.

A site says what the `Mark` recorded, or what the owner says today, so the rule can change without a new ruling.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from theseus_guard.model import FunctionInFile, digest
from theseus_guard.repo.lineage import likeness
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.candidates import functions_in
from theseus_guard.rules.copies.nesting import are_nested
from theseus_guard.rules.decisions.decision import OF_CODE, Decision, Site, outermost_sites
from theseus_guard.rules.decisions.detectors.stream import DISPATCH
from theseus_guard.rules.decisions.functions import holder_of, port_spellings, site_of
from theseus_guard.rules.decisions.reading import mentions_in
from theseus_guard.rules.decisions.rulings import Mark, Ruling
from theseus_guard.rules.decisions.spelled import are_alike, sites_of
from theseus_guard.shares import jaccard

_SAME_WORDS = 0.5
_NEAR = 0.7
_FEWEST_WORDS = 5  # fewer meet by chance
_WORDS_OF_A_FRAGMENT = 0.9


def words_of(placed: FunctionInFile) -> tuple[str, ...]:
    return tuple(sorted({word for word in placed.body.vocabulary.split("\n") if word.strip()}))


def fingerprints_of(placed: FunctionInFile, snapshot: Snapshot) -> set[str]:
    return {f"f{key:016x}" for key in (placed.body.prints.exact, *clones.twin_keys(placed.body, snapshot.settings))}


def _fingerprint(site: Site) -> str:
    return f"f{site.terms[0]:0>16}"


def _fragment_words(snapshot: Snapshot, site: Site, holder: FunctionInFile) -> tuple[str, ...]:
    text = "\n".join(snapshot.text(site.path).split("\n")[site.line - 1 : site.end_line])
    written = set(re.findall(r"\w+", text))
    return tuple(word for word in words_of(holder) if word in written or (word[0] == '"' and word[1:] in text))


def _signs(site: Site) -> set[str]:
    return {f"s{digest(*site.terms)}", f"s{digest(site.path, site.name)}"}


def mark_of(snapshot: Snapshot, decision: Decision, homes: Sequence[str] = ()) -> Mark:
    """Makes a mark that, followed in this snapshot, finds exactly the sites that it lists."""
    mark = _plain_mark(snapshot, decision)
    others = [site for site in follow(snapshot, mark, homes) if not any(map(site.holds, decision.sites))]
    # A look-alike can share its function with a true site, and is then known only by what it says.
    signs = {sign for site in others for sign in _signs(site)} - {
        sign for site in decision.sites for sign in _signs(site)
    }
    # One that cannot be told from a true site at all counts as one.
    more = tuple((site.path, site.name) for site in others if signs.isdisjoint(_signs(site)))
    return mark._replace(labels=mark.labels + more, apart=tuple(sorted(signs)))


def _plain_mark(snapshot: Snapshot, decision: Decision) -> Mark:
    labels = tuple((site.path, site.name) for site in decision.sites)
    if decision.detector not in OF_CODE:
        spellings = sorted({site.terms for site in decision.sites}, key=lambda terms: (terms != decision.usual, terms))
        return Mark(decision.detector, tuple(spellings), labels)
    holders = {site: holder for site in decision.sites if (holder := holder_of(snapshot, site))}
    if decision.detector == "fragment":
        versions = {_fragment_words(snapshot, site, holder) for site, holder in holders.items()}
        return Mark(decision.detector, tuple(sorted(versions)) or ((),), labels)
    fingerprints = {one for holder in holders.values() for one in fingerprints_of(holder, snapshot)}
    versions = set(map(words_of, holders.values()))
    return Mark(decision.detector, tuple(sorted(versions)), labels, tuple(sorted(fingerprints)))


def covers(ruling: Ruling, decision: Decision) -> bool:
    """Tells whether a group of the census is the one that was ruled on."""
    mark = ruling.mark
    if ruling.id == decision.id:
        return True
    if decision.detector in OF_CODE:
        is_same_kind = mark.detector in OF_CODE and (mark.detector == "fragment") == (decision.detector == "fragment")
        if not is_same_kind:
            return False
        known = [
            site
            for site in decision.sites
            if (site.path, site.name) in mark.labels or _fingerprint(site) in mark.fingerprints
        ]
        return len(known) >= 2 or 2 * len(known) >= len(decision.sites)
    if mark.detector != decision.detector:
        return False
    says_the_same = sum(site.terms in mark.versions for site in decision.sites)
    edited = sum((site.path, site.name) in mark.labels and _says(mark, site) for site in decision.sites)
    return 2 * max(says_the_same, edited) >= len(decision.sites)


def ruling_on(decision: Decision, rulings: Iterable[Ruling]) -> Ruling | None:
    return next((ruling for ruling in rulings if covers(ruling, decision)), None)


def _says(mark: Mark, site: Site) -> bool:
    """What is near only to a version that has drifted itself is too far off."""
    return site.terms in mark.versions or any(are_alike(mark.detector, site.terms, one) for one in mark.versions[:1])


def _has_old_terms(mark: Mark, site: Site) -> bool:
    """A constant is its name, whatever its value has become."""
    return mark.detector == "constant" or len(set(site.terms) & set().union(*mark.versions)) > 1


class Sighting(NamedTuple):
    site: Site
    is_sure: bool  # otherwise it has only the same words
    is_apart: bool  # it was another decision when the mark was made


class Follower:
    """`homes` are files that hold the decision as it is today, each in its snapshot."""

    def __init__(self, mark: Mark, homes: Iterable[tuple[Snapshot, str]]) -> None:
        self._mark = mark
        self._models: list[FunctionInFile] = []
        self._spellings: list[tuple[str, ...]] = []
        self._homes = [(snapshot, path) for snapshot, path in homes if snapshot.is_source(path)]
        for snapshot, path in self._homes:
            if mark.detector in OF_CODE:
                self._models += self._heirs(snapshot, path)
            else:
                self._spellings += self._respelled(snapshot, path)

    def _respelled(self, snapshot: Snapshot, path: str) -> list[tuple[str, ...]]:
        """What the sites of a home have become: they have their old name, and something of their old terms."""
        mark = self._mark
        names = {name for _, name in mark.labels if name}
        sites = [site for site in self._spelled(snapshot, [path]) if not self._is_apart(site)]
        alike = [site.terms for site in sites if _says(mark, site)]
        return alike or [site.terms for site in sites if site.name in names and _has_old_terms(mark, site)]

    def _heirs(self, snapshot: Snapshot, path: str) -> list[FunctionInFile]:
        """The function of a home that is most like the decision. Gathering renames it and gives it parameters."""
        if self._mark.detector == "fragment":
            return []
        fitting = [
            placed
            for placed in snapshot.bodies([path])
            if self._overlap(placed) >= _SAME_WORDS and placed.body.statements > 1
        ]
        return [max(fitting, key=self._overlap)] if fitting else []

    def _overlap(self, placed: FunctionInFile) -> float:
        words = words_of(placed)
        return max((jaccard(words, version) for version in self._mark.versions if version), default=0)

    def _spelled(self, snapshot: Snapshot, paths: Collection[str]) -> list[Site]:
        # The constants of a home can stand for their strings in any file.
        homes = [path for side, path in self._homes if side is snapshot]
        found = sites_of(mentions_in(snapshot, {*paths, *homes}))
        return [site for detector, site in found if detector == self._mark.detector and site.path in paths]

    def sightings(self, snapshot: Snapshot, paths: Collection[str]) -> list[Sighting]:
        if self._mark.detector in OF_CODE:
            functions = functions_in(snapshot, paths) if self._mark.detector == "fragment" else snapshot.bodies(paths)
            judged = ((placed, self._is_surely(snapshot, placed)) for placed in functions)
            found = {site_of(placed): is_sure for placed, is_sure in judged if is_sure or self._has_the_words(placed)}
            if self._mark.detector == "fragment":
                # A function has the words of those inside it.
                found = {
                    site: found[site] for site in found if not any(site.holds(one) for one in found if one != site)
                }
        else:
            found = self._spelled_sightings(snapshot, paths)
        return [Sighting(site, found[site], self._is_apart(site)) for site in outermost_sites(found)]

    def _spelled_sightings(self, snapshot: Snapshot, paths: Collection[str]) -> dict[Site, bool]:
        """No import of a list can replace a branch for each member, so that is sure only if the owner has one too."""
        sites = list(filter(self._says_it, self._spelled(snapshot, paths)))
        at_home = (site for side, path in self._homes for site in self._spelled(side, [path]) if self._says_it(site))
        plain = [site for site in sites if site.sign != DISPATCH]
        is_like_home = len(plain) < len(sites) and {site.sign for site in at_home} == {DISPATCH}
        return {site: is_like_home or any(map(site.holds, plain)) for site in sites}

    def _says_it(self, site: Site) -> bool:
        return _says(self._mark, site) or any(
            are_alike(self._mark.detector, site.terms, one) for one in self._spellings
        )

    def _is_apart(self, site: Site) -> bool:
        return not _signs(site).isdisjoint(self._mark.apart)

    def sites(self, snapshot: Snapshot, paths: Collection[str]) -> list[Site]:
        return [sighting.site for sighting in self.sightings(snapshot, paths) if not sighting.is_apart]

    def _is_surely(self, snapshot: Snapshot, placed: FunctionInFile) -> bool:
        if not fingerprints_of(placed, snapshot).isdisjoint(self._mark.fingerprints):
            return True
        if placed.label in self._mark.labels and self._mark.detector != "fragment" and placed.body.statements > 1:
            return self._overlap(placed) >= _SAME_WORDS  # a copy that was only edited is still a copy
        return any(self._repeats(placed, model) for model in self._models)

    def _repeats(self, placed: FunctionInFile, model: FunctionInFile) -> bool:
        prints, models = placed.body.prints, model.body.prints
        if prints.exact == models.exact:
            return True
        shares_words = jaccard(words_of(placed), words_of(model)) >= _SAME_WORDS
        # Stored decisions counted their sites by this measure. One that saw more would fail `check --all` on them.
        is_long = min(placed.body.statements, model.body.statements) >= clones.FEW_STATEMENTS
        is_near = is_long and not are_nested(placed, model) and likeness(placed.body, model.body) >= _NEAR
        return shares_words and (prints.loose == models.loose or is_near)

    def _has_the_words(self, placed: FunctionInFile) -> bool:
        """A port and a fragment have no fingerprint."""
        if self._mark.detector not in ("port", "fragment"):
            return False
        words = words_of(placed)
        versions = [version for version in self._mark.versions if len(version) >= _FEWEST_WORDS]
        if self._mark.detector == "port":
            return any(jaccard(port_spellings(words), port_spellings(version)) >= _SAME_WORDS for version in versions)
        if placed.label in self._mark.labels:
            versions = [version for version in self._mark.versions if version]
        return any(len(set(version) & set(words)) >= _WORDS_OF_A_FRAGMENT * len(version) for version in versions)


def follow(snapshot: Snapshot, mark: Mark, homes: Sequence[str]) -> list[Site]:
    """Every site in a snapshot."""
    return Follower(mark, [(snapshot, path) for path in homes]).sites(snapshot, set(snapshot.sources))
