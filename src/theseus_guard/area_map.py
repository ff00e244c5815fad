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
_LAYOUT_FOLDER = r"(?:^(?:lib|libs|source|packages|apps|crates|pkg|internal)|(?:^|/)src(?:/main(?:/java)?)?)(?=/|$)"
_FACADES = ("__init__", "index", "mod", "lib")  # files that stand for their folder
_ENTRY_POINTS = ("__main__", "main")  # like a facade, they stand above the rest of it
_DOMINANT_SHARE = 0.6
_LARGE_SHARES = (1 / 6, 1 / 10)  # the second, if the first gives too few areas
_LARGE_FROM, _ALWAYS_LARGE = 20, 300  # files
_SUBSTANTIAL = 3  # files that make a subfolder a part in its own right
_FEWEST_AREAS = 10


class Area(NamedTuple):
    name: str
    paths: tuple[Pattern, ...]
    loose: bool = False  # it is the rest of a folder whose parts are areas of their own


def is_hidden(path: str) -> bool:
    """Tells whether a file lies in a dot folder, where tools keep their own scripts."""
    return "/." in f"/{posixpath.dirname(path)}"


def is_layout_folder(folder: str) -> bool:
    return bool(re.search(f"{_LAYOUT_FOLDER}$", folder))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _is_facade_or_entry(path: str) -> bool:
    return _stem(path) in (*_FACADES, *_ENTRY_POINTS) and "." in posixpath.basename(path)


def _name_under(name: str, path: str) -> str:
    """The name `plugins/*` stands for one area for each folder in `plugins`."""
    parent = name.removesuffix("*")
    if posixpath.basename(name) != "*" or not path.startswith(parent):
        return name
    folder, slash, _ = path[len(parent) :].partition("/")
    return parent + folder if slash else name


class AreaMap:
    """Ordered areas; the first match wins."""

    inferred = False

    def __init__(self, areas: Sequence[Area]) -> None:
        self._areas = areas
        self._known: dict[str, str] = {}
        self.names = list(dict.fromkeys(area.name for area in areas))
        broad = {area.name for area in areas if not all(_is_facade_or_entry(pattern.text) for pattern in area.paths)}
        self._facade_areas = set(self.names) - broad
        self._loose = {area.name for area in areas if area.loose}

    def area_of(self, path: str) -> str:
        if path not in self._known:
            self._known[path] = self._match(path)
        return self._known[path]

    def row_of(self, path: str) -> Area | None:
        """Gives the row of the settings that claims a file."""
        return next((area for area in self._areas if patterns.last_match(area.paths, path)), None)

    def _match(self, path: str) -> str:
        row = self.row_of(path)
        return _name_under(row.name, path) if row else UNMAPPED

    def makes_no_link(self, importer: str, target: str) -> bool:
        """A facade re-exports its whole folder, and a loose area holds both its entry point and its logger.

        Either stands above the folder's parts and below them at once, so an import of it from inside ties nothing.
        """
        if _stem(target) in _ENTRY_POINTS:
            return False
        if self.area_of(target) in self._facade_areas and _stem(target) in _FACADES:
            return importer.startswith(target[: target.rfind("/") + 1])
        return self.area_of(target) in self._loose and self._claims_a_folder_above(importer, target)

    def _claims_a_folder_above(self, importer: str, target: str) -> bool:
        """Tells whether the target's row would still claim it in one of the folders that hold the importer."""
        row, name = self.row_of(target), posixpath.basename(target)
        folders = importer.split("/")[:-1]
        places = ("/".join([*folders[:depth], name]) for depth in range(len(folders) + 1))
        return row is not None and any(patterns.last_match(row.paths, place) for place in places)


class _Region(NamedTuple):
    folder: str
    whole: bool  # with its subfolders, and not only its own files
    within: str  # the large folder that was opened to reach it, if any


class InferredMap(AreaMap):
    """The folders that a newcomer would name. A folder that was opened keeps its own files, apart from its facade."""

    inferred = True

    def __init__(self, sources: Collection[str]) -> None:
        super().__init__(())
        self._sources = [path for path in sources if not is_hidden(path)]
        folders = Counter(path.rpartition("/")[0] for path in self._sources)
        regions = _regions(folders)
        self._whole = {region.folder: region.whole for region in regions}
        self._names = _short_names(regions)
        ungrouped = list(filter(self._is_in_an_opened_folder, self._sources))
        self._has_other_files = {posixpath.dirname(path) for path in ungrouped if not _is_facade_or_entry(path)}
        self._facade_areas = {self._match(path) for path in ungrouped if _is_facade_or_entry(path)}
        folder_names = (self._names[region.folder] for region in regions if region.whole)
        self.names = sorted({*folder_names, *map(self._match, ungrouped)})

    def _is_in_an_opened_folder(self, path: str) -> bool:
        """`routes.rs` beside `routes/` does not count, since it belongs to that folder."""
        return self._whole.get(path.rpartition("/")[0]) is False and not self._whole.get(posixpath.splitext(path)[0])

    def _match(self, path: str) -> str:
        if is_hidden(path):
            return UNMAPPED
        if self._is_in_an_opened_folder(path):
            folder = posixpath.dirname(path)
            stands_apart = _is_facade_or_entry(path) and folder in self._has_other_files
            return f"{self._names[folder]} facade" if stands_apart else self._names[folder]
        folder = posixpath.splitext(path)[0]
        while folder and not self._whole.get(folder):
            folder = posixpath.dirname(folder)
        return self._names[folder] if folder else UNMAPPED


def _children(parent: str, folders: Counter[str]) -> dict[str, Counter[str]]:
    children: dict[str, Counter[str]] = defaultdict(Counter)
    start = len(parent) + 1 if parent else 0
    for folder, files in folders.items():
        if folder != parent:
            children[folder[:start] + folder[start:].partition("/")[0]][folder] = files
    return children


def _has_parts(folder: str, inside: Counter[str]) -> bool:
    """Tells whether most of a folder lies in two or more subfolders, here or inside a wrapper such as `src`."""
    parts = {child: files for child, files in _children(folder, inside).items() if files.total() >= _SUBSTANTIAL}
    if 2 * sum(files.total() for files in parts.values()) <= inside.total():
        return False
    return len(parts) > 1 or _has_parts(*parts.popitem())


def _regions(folders: Counter[str]) -> list[_Region]:
    total = folders.total()
    for share in _LARGE_SHARES:
        regions = list(_regions_under("", folders, total, min(max(_LARGE_FROM, share * total), _ALWAYS_LARGE), ""))
        if len(regions) >= _FEWEST_AREAS:
            break
    return regions


def _regions_under(parent: str, folders: Counter[str], total: int, large: float, within: str) -> Iterator[_Region]:
    if folders[parent]:
        yield _Region(parent, False, within)
    for child, inside in _children(parent, folders).items():
        subfolders, size = len(_children(child, inside)), inside.total()
        dominant = size > _DOMINANT_SHARE * total and (subfolders > 1 or not inside[child])
        if subfolders and (is_layout_folder(child) or dominant):
            yield from _regions_under(child, inside, total, large, within)
        elif size >= large and _has_parts(child, inside):
            yield from _regions_under(child, inside, total, large, within or child)
        else:
            yield _Region(child, True, within)


def _words(folder: str) -> list[str]:
    return list(dict.fromkeys(re.sub(_LAYOUT_FOLDER, "", folder).strip("/").split("/")))


def _short_names(regions: Collection[_Region]) -> dict[str, str]:
    """Gives each folder the fewest last words that tell it apart. A part of a large folder starts with its name."""
    names: dict[str, str] = {}
    for extra in (0, 1, 2):
        endings = {}
        for folder, _, within in regions:
            words = _words(folder)
            count = 1 + extra + (len(words) - len(_words(within)) if within else 0)
            endings[folder] = "/".join(words[-count:]) or folder or "root"
        taken = Counter(endings.values())
        names = {folder: ending for folder, ending in endings.items() if taken[ending] == 1} | names
    return {folder: names.get(folder, f"{folder}/") for folder, _, _ in regions}
