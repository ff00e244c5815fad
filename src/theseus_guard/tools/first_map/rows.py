"""Chooses the rows of a first map from paths alone: the packages, and then the largest folders."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from theseus_guard import patterns
from theseus_guard.area_map import is_hidden, is_layout_folder
from theseus_guard.source.syntax.table import folders_above

MOST_ROWS = 20
_ENOUGH_ROWS = 10  # past these, a folder needs some size to get a row
_LEAST_FILES, _LEAST_SHARE = 5, 0.01
_LARGE_PACKAGE = 0.3  # of all source; its folders get rows
_MOST = 0.6
_NEARLY_ALL = 0.9
_ROOT = ""


class Row(NamedTuple):
    name: str
    paths: list[str]
    package: str = ""  # the folder of its package, or its own outside any; empty if it has many folders
    loose: bool = False  # it holds what the rows for its subfolders leave


def _owner(path: str, folders: Collection[str]) -> str:
    return next((folder for folder in folders_above(path) if folder in folders), _ROOT)


def _grouped(paths: Iterable[str], folders: Collection[str]) -> dict[str, list[str]]:
    """Gives each path to the nearest of the folders, or else to the root."""
    groups = defaultdict(list)
    for path in paths:
        groups[_owner(path, folders)].append(path)
    return groups


def _subfolders(folder: str, paths: Iterable[str]) -> dict[str, list[str]]:
    subfolders = defaultdict(list)
    for path in paths:
        name, slash, _ = path.removeprefix(f"{folder}/").partition("/")
        if slash:
            subfolders[posixpath.join(folder, name)].append(path)
    return subfolders


class _Part(NamedTuple):
    folder: str
    size: int
    whole: str  # the package, or the opened folder, of which it is a part


def _parts(whole: str, folder: str, paths: Sequence[str], package_size: int, total: int) -> Iterator[_Part]:
    """Yields the folders that could be areas. It looks through wrappers, and opens one that holds most source."""
    for child, inside in _subfolders(folder, paths).items():
        subfolders = _subfolders(child, inside)
        share = len(inside) / package_size
        only_leads_on = list(subfolders.values()) == [inside]
        is_wrapper = is_layout_folder(child) or share > _NEARLY_ALL or (only_leads_on and share > _MOST)
        if subfolders and is_wrapper:
            yield from _parts(whole, child, inside, package_size, total)
            continue
        yield _Part(child, len(inside), whole)
        if len(inside) > _MOST * total and len(subfolders) > 1:
            yield from _parts(child, child, inside, package_size, total)


def _is_sizeable(size: int, total: int) -> bool:
    return size >= max(_LEAST_FILES, _LEAST_SHARE * total)


def _shared_rows(sizes: Mapping[str, int], total: int, surplus: int) -> dict[str, list[str]]:
    """Gives packages by their parent folder: all the small ones, and as many more as saves `surplus` rows."""
    siblings = defaultdict(list)
    for folder in sorted(sizes, key=lambda folder: (sizes[folder], folder)):
        if surplus > 0 or not _is_sizeable(sizes[folder], total):
            parent = posixpath.dirname(folder)
            surplus -= 1 if parent in siblings else 0
            siblings[parent].append(folder)
    return {parent: folders for parent, folders in siblings.items() if len(folders) > 1}


def _chosen_packages(files: Mapping[str, list[str]], total: int) -> tuple[list[str], dict[str, list[str]]]:
    """Gives the packages with a row of their own, and those that share a `folder/*` row.

    Many small packages, such as samples, must leave room for the large folders outside them.
    """
    sizes = Counter({folder: len(paths) for folder, paths in files.items() if folder != _ROOT})
    outside = _parts(_ROOT, _ROOT, files.get(_ROOT, []), total, total)
    wanted = [part for part in outside if _is_sizeable(part.size, total)]
    room = MOST_ROWS - 1 - min(len(wanted), MOST_ROWS // 2)  # one row is for the root
    shared = _shared_rows(sizes, total, len(sizes) - room) if len(sizes) > room else {}
    shared = dict(sorted(shared.items(), key=lambda row: -len(row[1]))[: room // 2])
    sharing = {folder for folders in shared.values() for folder in folders}
    largest = [folder for folder, _ in sizes.most_common() if folder not in sharing]
    return largest[: room - len(shared)], shared


def _all_parts(files: Mapping[str, list[str]], total: int) -> list[_Part]:
    """Gives the folders outside every package, and those of the large packages, largest first."""
    parts = list(_parts(_ROOT, _ROOT, files.get(_ROOT, []), total, total))
    for package, paths in files.items():
        if package != _ROOT and len(paths) > _LARGE_PACKAGE * total:
            parts += _parts(package, package, paths, len(paths), total)
    return sorted(parts, key=lambda part: (-part.size, part.folder))


def _chosen_parts(files: Mapping[str, list[str]], total: int, taken_rows: int) -> list[_Part]:
    chosen: list[_Part] = []
    for part in _all_parts(files, total):
        rows = taken_rows + len(chosen)
        if rows < _ENOUGH_ROWS or (rows < MOST_ROWS and _is_sizeable(part.size, total)):
            chosen.append(part)
    return chosen


def _plain_path(folder: str) -> str:
    """Leaves out `src` and its like."""
    above = [*reversed(list(folders_above(folder))[:-1]), folder]
    return "/".join(posixpath.basename(one) for one in above if one == folder or not is_layout_folder(one))


def _names(short: Mapping[str, str]) -> dict[str, str]:
    """Gives each folder its short name, or as much of its path as tells it from the others."""
    names: dict[str, str] = {}
    for spell in (short.__getitem__, _plain_path, str, "./{}".format):
        spelled = {folder: spell(folder) for folder in short if folder not in names}
        taken = Counter([*names.values(), *spelled.values()])
        names |= {folder: name for folder, name in spelled.items() if taken[name] == 1}
    return names


def _root_name(declared: str, paths: Sequence[str], taken: Collection[str]) -> str:
    """Gives the name in its manifest, or else that of the one folder in which all its files lie."""
    shared_folder = posixpath.commonpath([posixpath.dirname(path) for path in paths]) if paths else ""
    names = (posixpath.basename(declared), shared_folder.partition("/")[0], "root", ".")
    return next(name for name in names if name and name not in taken)


def _root_patterns(paths: Sequence[str], has_row: Collection[str]) -> list[str]:
    """Claims the top folders that hold these files and have no row, and the files beside them."""
    found = set()
    for path in paths:
        top, slash, _ = path.partition("/")
        suffix = posixpath.splitext(path)[1]
        if not slash:
            found.add(f"/*{suffix}" if suffix else patterns.literal(path))
        elif top not in has_row:
            found.add(patterns.literal(f"{top}/"))
    return sorted(found)


def _folder_pattern(folder: str) -> str:
    return patterns.literal(f"{folder}/")


def _narrow_first(folder: str) -> list[tuple[int, str]]:
    """The first match wins, so a folder comes after its subfolders, and `crates/*` after the other crates."""
    words = [(int(word == "*"), word) for word in folder.split("/") if word]
    return [*words, (2, "")]


def _folder_rows(
    own_row: Sequence[str], sharing: Sequence[str], parts: Sequence[_Part], sources: Sequence[str]
) -> dict[str, Row]:
    short = {folder: posixpath.basename(folder) for folder in [*own_row, *sharing]}
    for part in parts:
        short[part.folder] = posixpath.join(posixpath.basename(part.whole), posixpath.basename(part.folder))
    names, opened = _names(short), {part.whole for part in parts}
    rows = {}
    for folder in [*own_row, *(part.folder for part in parts)]:
        package = _owner(f"{folder}/", own_row) or folder
        # `db.rs` beside `db/` is the head of that folder.
        heads = [patterns.literal(path) for path in sources if posixpath.splitext(path)[0] == folder]
        rows[folder] = Row(names[folder], [_folder_pattern(folder), *heads], package, loose=folder in opened)
    return rows


def _shared_row(parent: str, folders: Sequence[str]) -> Row:
    # At the top, a wildcard would take in the dot folders.
    paths = [f"{_folder_pattern(parent)}*/"] if parent else sorted(map(_folder_pattern, folders))
    return Row(posixpath.join(parent, "*"), paths)


def first_rows(sources: Iterable[str], packages: Mapping[str, str]) -> list[Row]:
    """`packages` gives the name that the manifest in each package's folder declares."""
    sources = sorted(path for path in sources if not is_hidden(path))
    own_row, shared = _chosen_packages(_grouped(sources, packages), len(sources))
    sharing = [folder for folders in shared.values() for folder in folders]
    files = _grouped(sources, {*own_row, *sharing})
    in_root = files.get(_ROOT, [])

    openable = {folder: paths for folder, paths in files.items() if folder not in sharing}
    parts = _chosen_parts(openable, len(sources), len(own_row) + len(shared) + bool(in_root))
    rows = _folder_rows(own_row, sharing, parts, sources)
    for parent, folders in shared.items():
        rows[posixpath.join(parent, "*")] = _shared_row(parent, folders)

    is_one_package = _ROOT in packages and 2 * len(in_root) > len(sources)
    root_paths = ["*"] if is_one_package else _root_patterns(in_root, rows)
    if root_paths:
        name = _root_name(packages.get(_ROOT, ""), in_root, {row.name for row in rows.values()})
        rows[_ROOT] = Row(name, root_paths, loose=bool(rows))
    return [rows[folder] for folder in sorted(rows, key=_narrow_first)]
