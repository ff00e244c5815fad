"""Finds the files that may import a file, without parsing the rest: an import holds the name of what it imports."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.source.languages import languages_among
from theseus_guard.source.languages.declared import names_in
from theseus_guard.source.syntax.facts import word_key
from theseus_guard.source.words import ascii_words_in


def _stands_for_folder(snapshot: Snapshot, path: str) -> bool:
    return bool(re.fullmatch(snapshot.language(path).folder_files, posixpath.basename(path)))


def _file_name(snapshot: Snapshot, path: str) -> set[str]:
    """The last word of the name by which it is imported."""
    folder, name = posixpath.split(path)
    written = posixpath.basename(folder) if _stands_for_folder(snapshot, path) else name.partition(".")[0]
    return set(re.findall(r"\w+", written)[-1:])


def _declared(snapshot: Snapshot, path: str) -> set[str]:
    return names_in(snapshot.imports(path)) if snapshot.is_parsed(path) else set()


def _naming(snapshot: Snapshot, family: str, names: set[str]) -> set[str]:
    """The files whose imports hold any of these names."""
    found = (
        snapshot.holding_among([word_key(name)], snapshot.words(family).with_all(ascii_words_in(name)))
        for name in names
    )
    return set().union(*found)


def possible_importers(snapshot: Snapshot, path: str) -> set[str]:
    return _naming(snapshot, snapshot.language(path).family, _file_name(snapshot, path) | _declared(snapshot, path))


def _common_folder(paths: Collection[str]) -> str:
    shared = posixpath.commonprefix(list(paths))
    return shared[: shared.rfind("/") + 1]


def _signposts(snapshot: Snapshot, targets: Sequence[str]) -> set[str]:
    """The folders, one of which an import of these files from outside is likely to name."""
    root = _common_folder(targets)
    outer = root.removesuffix("src/")
    names = {posixpath.basename(outer.rstrip("/"))}
    manifests = "|".join(language.manifests for language in languages_among(targets))
    beside = (path[len(outer) :] for path in snapshot.files if path.startswith(outer))
    if any(re.fullmatch(manifests, name) for name in beside):
        # The folder of a whole package is often hidden by an alias, or is no part of its modules' names.
        inner = (path[len(outer) :].removeprefix("src/") for path in targets)
        names.update(path.partition("/")[0] for path in inner if "/" in path)
    return names


def likely_importers(snapshot: Snapshot, files: Sequence[str], targets: Sequence[str]) -> Iterator[str]:
    """Those of `files` that name a folder of `targets` as a path would. All of them, if they lie in that folder."""
    families = set(map(snapshot.family, files)) & set(map(snapshot.family, targets))
    files = [path for path in files if snapshot.family(path) in families]
    if not files or _common_folder(files).startswith(_common_folder(targets)):
        return iter(files)
    names = _signposts(snapshot, targets)
    spellings = {spelled for name in names for spelled in (name, name.replace("-", "_"))}
    holding = {
        path
        for family in families
        for name in spellings
        for path in snapshot.words(family).with_all(ascii_words_in(name))
    }
    either = "|".join(map(re.escape, sorted(spellings)))
    # After a separator, or before one: `shop.http`, `@/http`, `http::get`, `from http import`. Not `over http, or`.
    as_path = re.compile(rf"(?:[./:\\]|import )(?:{either})\b|\b(?:{either})(?:[./\\]\w|::| import)", re.IGNORECASE)
    return (path for path in files if path in holding and as_path.search(snapshot.text(path)))


def _families_with_a_new_layout(change: Change) -> set[str]:
    """A manifest counts only if what steers the resolver changed, which a version bump does not."""
    is_all_source = all(change.head.family(path) or change.base.family(path) for path in change.paths)
    families = set()
    for language in languages_among(change.paths if is_all_source else change.head.candidates):
        for path in (path for path in change.paths if re.fullmatch(language.manifests, posixpath.basename(path))):
            name = posixpath.basename(path)
            sides = (change.base, change.head)
            was, now = ([language.layout(name, side.text(path))] if path in side.files else [] for side in sides)
            families.update([language.family] if was != now else [])
    return families


def importers_affected(change: Change) -> set[str]:
    """Unchanged files whose imports may resolve differently, since files or declared names came or went."""
    base, head = change.base, change.head
    if any(path.endswith(".gitattributes") for path in change.paths):
        return set(head.candidates) - change.paths
    affected, folders = set(), []
    for path in sorted(path for path in change.paths if base.is_parsed(path) or head.is_parsed(path)):
        side = head if head.is_parsed(path) else base
        names = _declared(base, path) ^ _declared(head, path)
        if base.is_parsed(path) != head.is_parsed(path):
            names |= _file_name(side, path)
            folders += [path[: path.rfind("/") + 1]] if _stands_for_folder(side, path) else []
        affected |= _naming(head, side.language(path).family, names)
    families = _families_with_a_new_layout(change)
    if families or folders:
        inside = tuple(folders)
        affected.update(path for path in head.candidates if path.startswith(inside) or head.family(path) in families)
    return affected - change.paths
