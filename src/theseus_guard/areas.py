"""The area map: which part of the architecture owns a file."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.patterns import Pattern

UNMAPPED = "(unmapped)"

# Folders that say how a build is laid out, and nothing about the design.
_CONTAINER = r"(?:^(?:lib|libs|source|packages|apps|crates|pkg|internal)|(?:^|/)src(?:/main(?:/java)?)?)(?=/|$)"
_DOMINANT_SHARE = 0.6


class Area(NamedTuple):
    name: str
    paths: tuple[Pattern, ...]


class AreaMap:
    """Ordered areas; the first match wins."""

    inferred = False

    def __init__(self, areas: Sequence[Area]) -> None:
        self._areas = areas
        self._known: dict[str, str] = {}
        self.names = list(dict.fromkeys(area.name for area in areas))

    def area_of(self, path: str) -> str:
        if path not in self._known:
            self._known[path] = self._match(path)
        return self._known[path]

    def _match(self, path: str) -> str:
        return next((area.name for area in self._areas if patterns.ruling(area.paths, path)), UNMAPPED)


class InferredMap(AreaMap):
    """The folders that a newcomer would name. A folder that was split keeps only its own files."""

    inferred = True

    def __init__(self, sources: Collection[str]) -> None:
        super().__init__(())
        self._sources = sources
        folders = Counter(path.rpartition("/")[0] for path in sources)
        self._whole = dict(_areas_under("", folders, len(sources)))
        self._names = _short_names(self._whole)
        self.names = sorted(self._names.values())

    def _match(self, path: str) -> str:
        folder = posixpath.dirname(path)
        if folder in self._names:
            return self._names[folder]
        while folder := posixpath.dirname(folder):
            if self._whole.get(folder):
                return self._names[folder]
        return UNMAPPED

    def proposal(self) -> dict[str, list[str]]:
        """The same map as patterns."""
        proposed = {}
        for folder, whole in sorted(self._whole.items()):
            prefix = patterns.literal(folder + "/" if folder else "")
            suffixes = {posixpath.splitext(path)[1] for path in self._sources if posixpath.dirname(path) == folder}
            proposed[self._names[folder]] = [prefix] if whole else [f"{prefix}*{suffix}" for suffix in sorted(suffixes)]
        return proposed


def _children(parent: str, folders: Counter[str]) -> dict[str, Counter[str]]:
    children: dict[str, Counter[str]] = defaultdict(Counter)
    start = len(parent) + 1 if parent else 0
    for folder, files in folders.items():
        if folder != parent:
            children[folder[:start] + folder[start:].partition("/")[0]][folder] = files
    return children


def _areas_under(parent: str, folders: Counter[str], total: int) -> Iterator[tuple[str, bool]]:
    """Each area's folder, and whether it includes its subfolders."""
    if folders[parent]:
        yield parent, False
    for child, inside in _children(parent, folders).items():
        subfolders = len(_children(child, inside))
        container = re.search(f"{_CONTAINER}$", child)
        dominant = inside.total() > _DOMINANT_SHARE * total and (subfolders > 1 or not inside[child])
        if subfolders and (container or dominant):
            yield from _areas_under(child, inside, total)
        else:
            yield child, True


def _short_names(folders: Collection[str]) -> dict[str, str]:
    """The fewest last words that tell each folder from the others."""
    names: dict[str, str] = {}
    words = {folder: re.sub(_CONTAINER, "", folder).strip("/").split("/") for folder in folders}
    for count in (1, 2, 3):
        endings = {folder: "/".join(words[folder][-count:]) or folder or "root" for folder in folders}
        taken = Counter(endings.values())
        names = {folder: ending for folder, ending in endings.items() if taken[ending] == 1} | names
    return {folder: names.get(folder, f"{folder}/") for folder in folders}
