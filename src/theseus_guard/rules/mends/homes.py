"""Chooses the one file in which shared code should live: for a copy, a decision or a ticket alike."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain

from theseus_guard.ledger.entries import DECISIONS_FOLDER
from theseus_guard.model import Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.words import nearest_first
from theseus_guard.rules.areas.import_rules import ImportRules
from theseus_guard.rules.mends.reading import Reading
from theseus_guard.source.languages.import_lines import loaded_with
from theseus_guard.source.packages import manifests_allow

# What can stand in the way of an import, besides a rule on areas.
LANGUAGE, PACKAGE, CIRCLE, PROGRAM, OFF_THE_PATH = "language", "package", "circle", "program", "off-the-path"
PLATFORM = "platform"

_SHARED_NAME = r"(?i:_?(utils?|utilities|helpers?|common|shared|core|lib|base))"
_SHARED_FILE = r"(?i)(^|/)_?(utils?|utilities|helpers?|common|shared)(/(index|__init__|mod))?\.\w+$"
_RUNTIME = r"(?:node|deno|bun|browser|web|native|ios|android)(?=\.[cm]?[jt]sx?$)"
_SYSTEM = r"(?:windows|linux|darwin|unix)(?=\.(?:go|rs)$)"
_PLATFORM_FILE = rf"(?:^|[/._-])({_RUNTIME}|{_SYSTEM})"
_FILES_TRIED = 5


def _are_for_two_platforms(one: str, other: str) -> bool:
    """Says whether the files are variants such as `node.ts` and `deno.ts`, of which a program can load only one."""
    platforms = {platform for path in (one, other) for platform in re.findall(_PLATFORM_FILE, path)}
    return len(platforms) == 2


def _served_folder(path: str) -> str:
    """Gives the folder for whose code a shared file is meant: `shop/` for `shop/lib/utils.py`."""
    folders = path.split("/")[:-1]
    while folders and (folders[-1] == "src" or re.fullmatch(_SHARED_NAME, folders[-1])):
        folders.pop()
    return "".join(f"{folder}/" for folder in folders)


class Homes:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.reading = Reading(snapshot)
        self._rules = ImportRules(snapshot)
        self._files_for_sharing = cache(self._find_files_for_sharing)
        self.obstacle = cache(self._obstacle)

    def _obstacle(self, importer: str, target: str) -> str:
        """Says what stands in the way of this import: a rule's name, or one of the words above. Empty if nothing."""
        snapshot, reading = self.snapshot, self.reading
        if importer == target:
            return ""
        if snapshot.family(importer) != snapshot.family(target):
            return LANGUAGE
        if _are_for_two_platforms(importer, target) and target not in reading.imported_by(importer):
            return PLATFORM
        if not reading.can_read(importer) or not reading.can_read(target):
            return self._by_the_rules(importer, target)
        home = reading.module(target)
        if home.shares_names_with(importer):
            return ""
        if not home.can_be_imported:
            return PROGRAM
        if target in reading.imported_by(importer):
            return ""
        if rule := self._by_the_rules(importer, target):
            return rule
        if home.is_script:
            return PROGRAM
        if home.needs_a_search_path and reading.import_source(importer, target) is None:
            return OFF_THE_PATH
        return CIRCLE if importer in reading.loaded_by(*loaded_with(snapshot, importer, target)) else ""

    def _by_the_rules(self, importer: str, target: str) -> str:
        if not manifests_allow(self.snapshot, importer, target, self.snapshot.family(importer)):
            return PACKAGE
        return self._rules.rule_against(importer, target)

    def home(self, sites: Sequence[Place], owner: str = "", is_for_all: bool = False) -> str:
        """Gives the file that the files of all these sites may import, or an empty string if there is none.

        A named decision has no home but its owner. For other code, the sites' own files are tried in their order, and
        then the files that are meant for shared code. With `is_for_all`, only those are.
        """
        users = list(dict.fromkeys(site.path for site in sites))
        owner = owner or self.owner_of(sites)
        candidates = chain([] if is_for_all else users, self._shared_files(sites[0], users))
        for candidate in [owner] if owner else candidates:
            if not any(self.obstacle(user, candidate) for user in users):
                return candidate
        return ""

    def _shared_files(self, site: Place, users: Collection[str]) -> Iterator[str]:
        """Gives the files that are named for sharing, and then one file of each declared area that is meant for it."""
        snapshot, area_of = self.snapshot, self.snapshot.area_map.area_of
        named, by_area = self._files_for_sharing(snapshot.family(site.path))
        serving = [path for path in named if all(user.startswith(_served_folder(path)) for user in users)]
        found = nearest_first(serving, site.path)[:_FILES_TRIED]
        for area in sorted(by_area.keys() - set(map(area_of, users))):
            found += nearest_first(by_area[area], site.path)[:1]
        return (path for path in found if snapshot.is_source(path) and self._can_take(path, site))

    def _find_files_for_sharing(self, family: str) -> tuple[list[str], dict[str, list[str]]]:
        snapshot, settings = self.snapshot, self.snapshot.settings
        paths = [path for path in snapshot.candidates if snapshot.family(path) == family]
        areas = {area.name for area in settings.areas if re.fullmatch(_SHARED_NAME, area.name)}
        areas.update(*settings.layers)
        by_area = {area: [path for path in paths if snapshot.area_map.area_of(path) == area] for area in areas}
        return [path for path in paths if re.search(_SHARED_FILE, path)], by_area

    def _can_take(self, path: str, site: Place) -> bool:
        """Says whether a file could import all that the code at `site` uses from other files."""
        if not self.reading.can_read(site.path):
            return False
        for written in self.reading.module(site.path).imports_used_in(site.lines):
            if any(self.obstacle(path, needed) for needed in self.snapshot.resolve(site.path, written) or ()):
                return False
        return True

    def owner_of(self, sites: Sequence[Place]) -> str:
        """Gives the owner of the named decision that lists one of these sites, if there is one."""
        for site in sites:
            for path, name, owner in self._named_sites:
                if path == site.path and site.name and site.name in (name, name.rpartition(".")[2]):
                    return owner
        return ""

    @cached_property
    def _named_sites(self) -> list[tuple[str, str, str]]:
        if not any(path.startswith(DECISIONS_FOLDER) for path in self.snapshot.files):
            return []
        from theseus_guard.rules.decisions.rulings import rulings_in

        rulings = [ruling for ruling in rulings_in(self.snapshot).values() if not ruling.dismissed]
        return [(path, name, ruling.owner) for ruling in rulings for path, name in ruling.mark.labels]
