"""Recognises the sites of a mark, for each kind of site: a function, a part of one, or a literal.

Each `find` gives the sites in some files, and says of each whether it is sure or has only the same words.
"""

from collections.abc import Collection, Sequence

from theseus_guard.model import FunctionInFile
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies.candidates import functions_in
from theseus_guard.rules.copies.listing import is_similar
from theseus_guard.rules.copies.nesting import are_nested
from theseus_guard.rules.decisions.decision import Site
from theseus_guard.rules.decisions.detectors.stream import DISPATCH
from theseus_guard.rules.decisions.functions import port_spellings, site_of
from theseus_guard.rules.decisions.marks import fingerprints_of, is_apart, is_spelled_as_recorded, words_of
from theseus_guard.rules.decisions.reading import mentions_in
from theseus_guard.rules.decisions.rulings import Mark
from theseus_guard.rules.decisions.spelled import are_alike, sites_of
from theseus_guard.settings import Settings
from theseus_guard.shares import covered, jaccard

Home = tuple[Snapshot, str]  # a file that holds the decision as it is today

_SAME_WORDS = 0.5
_FEWEST_WORDS = 5  # fewer meet by chance
_WORDS_OF_A_FRAGMENT = 0.9


class FunctionFinder:
    def __init__(self, mark: Mark, homes: Sequence[Home]) -> None:
        self._mark = mark
        self._models = [model for snapshot, path in homes if (model := self._model_in(snapshot, path))]

    def find(self, snapshot: Snapshot, paths: Collection[str]) -> dict[Site, bool]:
        found, settings = {}, snapshot.settings
        for one in snapshot.bodies(paths):
            if self._is_as_recorded(one, settings) or any(_repeats(one, model, settings) for model in self._models):
                found[site_of(one)] = True
            elif self._mark.detector == "port" and self._is_a_port(one):
                found[site_of(one)] = False
        return found

    def _model_in(self, snapshot: Snapshot, path: str) -> FunctionInFile | None:
        """Finds the function of a home that is most like the decision. Gathering renames it and gives it parameters."""
        return max(filter(self._has_the_words, snapshot.bodies([path])), key=self._overlap, default=None)

    def _overlap(self, one: FunctionInFile) -> float:
        words = words_of(one)
        return max((jaccard(words, version) for version in self._mark.versions if version), default=0)

    def _has_the_words(self, one: FunctionInFile) -> bool:
        return one.body.statements > 1 and self._overlap(one) >= _SAME_WORDS

    def _is_as_recorded(self, one: FunctionInFile, settings: Settings) -> bool:
        """A listed copy that was only edited is still a copy."""
        if not fingerprints_of(one, settings).isdisjoint(self._mark.fingerprints):
            return True
        return one.label in self._mark.labels and self._has_the_words(one)

    def _is_a_port(self, one: FunctionInFile) -> bool:
        words = port_spellings(words_of(one))
        versions = [version for version in self._mark.versions if len(version) >= _FEWEST_WORDS]
        return any(jaccard(words, port_spellings(version)) >= _SAME_WORDS for version in versions)


def _repeats(one: FunctionInFile, model: FunctionInFile, settings: Settings) -> bool:
    """Tells whether a function is a copy of the owner's. The same shape in other words is another rule."""
    if one.body.prints.exact == model.body.prints.exact:
        return True
    if jaccard(words_of(one), words_of(model)) < _SAME_WORDS:
        return False
    if one.body.prints.loose == model.body.prints.loose:
        return True
    return not are_nested(one, model) and is_similar(one, model, settings)


class FragmentFinder:
    """A fragment has no fingerprint. Its site is the function that has its words, and is never sure."""

    def __init__(self, mark: Mark) -> None:
        self._mark = mark

    def find(self, snapshot: Snapshot, paths: Collection[str]) -> dict[Site, bool]:
        sites = {site_of(one) for one in functions_in(snapshot, paths) if self._has_the_words(one)}
        # A function has the words of those inside it.
        innermost = [site for site in sites if not any(map(site.holds, sites - {site}))]
        return dict.fromkeys(innermost, False)

    def _has_the_words(self, one: FunctionInFile) -> bool:
        fewest = 1 if one.label in self._mark.labels else _FEWEST_WORDS
        versions = [set(version) for version in self._mark.versions if len(version) >= fewest]
        words = set(words_of(one))
        return any(covered(version, words) >= _WORDS_OF_A_FRAGMENT for version in versions)


class LiteralFinder:
    def __init__(self, mark: Mark, homes: Sequence[Home]) -> None:
        self._mark, self._homes = mark, homes
        self._spellings = [site.terms for snapshot, path in homes for site in self._models_in(snapshot, path)]

    def find(self, snapshot: Snapshot, paths: Collection[str]) -> dict[Site, bool]:
        """No import of a list can replace a branch for each member, so that is sure only if the owner has one too."""
        sites = self._sites_in(snapshot, paths)
        plain = [site for site in sites if site.sign != DISPATCH]
        is_like_home = len(plain) < len(sites) and self._owner_only_branches()
        return {site: is_like_home or any(map(site.holds, plain)) for site in sites}

    def _owner_only_branches(self) -> bool:
        return {site.sign for snapshot, path in self._homes for site in self._sites_in(snapshot, [path])} == {DISPATCH}

    def _sites_in(self, snapshot: Snapshot, paths: Collection[str]) -> list[Site]:
        return list(filter(self._says_it, self._literals_in(snapshot, paths)))

    def _literals_in(self, snapshot: Snapshot, paths: Collection[str]) -> list[Site]:
        # The constants of a home can stand for their strings in any file.
        homes = [path for side, path in self._homes if side is snapshot]
        found = sites_of(mentions_in(snapshot, {*paths, *homes}))
        return [site for detector, site in found if detector == self._mark.detector and site.path in paths]

    def _says_it(self, site: Site) -> bool:
        if is_spelled_as_recorded(self._mark, site):
            return True
        return any(are_alike(self._mark.detector, site.terms, spelling) for spelling in self._spellings)

    def _models_in(self, snapshot: Snapshot, path: str) -> list[Site]:
        """Finds the sites of a home. If they have changed, they have their old name and some of their old terms."""
        mark = self._mark
        names = {name for _, name in mark.labels if name}
        sites = [site for site in self._literals_in(snapshot, [path]) if not is_apart(mark, site)]
        alike = [site for site in sites if is_spelled_as_recorded(mark, site)]
        return alike or [site for site in sites if site.name in names and self._has_old_terms(site)]

    def _has_old_terms(self, site: Site) -> bool:
        """A constant is its name, whatever its value has become."""
        return self._mark.detector == "constant" or len(set(site.terms) & set().union(*self._mark.versions)) > 1
