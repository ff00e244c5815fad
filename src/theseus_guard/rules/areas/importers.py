"""Finds the files that may import a file, without parsing the rest: an import holds the name of what it imports."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.source.languages import languages_among
from theseus_guard.source.languages.declared import names_in
from theseus_guard.source.syntax.facts import word_key
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.words import ascii_words_in


def _stands_for_folder(snapshot: Snapshot, path: str) -> bool:
    """Tells whether the file is imported by the name of its folder, as `__init__.py` is."""
    return bool(re.fullmatch(snapshot.language(path).folder_files, posixpath.basename(path)))


def _file_name(snapshot: Snapshot, path: str) -> set[str]:
    """Gives the last word of the name by which the file is imported, if that has one."""
    folder, name = posixpath.split(path)
    written = posixpath.basename(folder) if _stands_for_folder(snapshot, path) else name.partition(".")[0]
    return set(re.findall(r"\w+", written)[-1:])


def _declared(snapshot: Snapshot, path: str) -> set[str]:
    """Gives the names that a file declares, in a language whose imports name no files."""
    return names_in(snapshot.imports(path)) if snapshot.is_parsed(path) else set()


def _files_importing(snapshot: Snapshot, family: str, names: Collection[str]) -> set[str]:
    """Gives the files whose imports hold any of these names."""
    found: set[str] = set()
    for name in names:
        word = re.split(r"\W", name)[0]  # imports are indexed by single words
        mentioning = snapshot.words(family).with_all(ascii_words_in(word))
        found.update(snapshot.holding_among([word_key(word)], mentioning))
    return found


def possible_importers(snapshot: Snapshot, path: str) -> set[str]:
    return _files_importing(snapshot, snapshot.family(path), _file_name(snapshot, path) | _declared(snapshot, path))


def _common_folder(paths: Collection[str]) -> str:
    shared = posixpath.commonprefix(list(paths))
    return shared[: shared.rfind("/") + 1]


def _folder_names(snapshot: Snapshot, targets: Sequence[str]) -> set[str]:
    """Gives the folders, one of which an import of these files from outside is likely to name."""
    outer = _common_folder(targets).removesuffix("src/")
    names = {posixpath.basename(outer.rstrip("/"))}
    manifests = "|".join(language.manifests for language in languages_among(targets))
    inside = (path.removeprefix(outer) for path in snapshot.files if path.startswith(outer))
    if any(re.fullmatch(manifests, name) for name in inside):
        # The folder of a whole package is often hidden by an alias, or is no part of its modules' names.
        for path in targets:
            top, slash, _ = path.removeprefix(outer).removeprefix("src/").partition("/")
            if slash:
                names.add(top)
    return names | {name.replace("-", "_") for name in names}


def likely_importers(snapshot: Snapshot, files: Sequence[str], targets: Sequence[str]) -> Iterator[str]:
    """Yields those of `files` that name a folder of `targets` as a path would, or all if they lie in that folder."""
    families = set(map(snapshot.family, files)) & set(map(snapshot.family, targets))
    files = [path for path in files if snapshot.family(path) in families]
    if not files or _common_folder(files).startswith(_common_folder(targets)):
        return iter(files)
    names = sorted(_folder_names(snapshot, targets))
    mentioning: set[str] = set()
    for family in families:
        for name in names:
            mentioning.update(snapshot.words(family).with_all(ascii_words_in(name)))
    either = "|".join(map(re.escape, names))
    # After a separator, or before one: `shop.http`, `@/http`, `http::get`, `from http import`. Not `over http, or`.
    as_path = re.compile(rf"(?:[./:\\]|import )(?:{either})\b|\b(?:{either})(?:[./\\]\w|::| import)", re.IGNORECASE)
    return (path for path in files if path in mentioning and as_path.search(snapshot.text(path)))


def _has_a_new_layout(change: Change, language: Language) -> bool:
    """A manifest counts only if what steers the resolver changed, which a version bump does not."""
    for path in change.paths:
        name = posixpath.basename(path)
        if not re.fullmatch(language.manifests, name):
            continue
        if path not in change.base.files or path not in change.head.files:
            return True
        if language.layout(name, change.base.text(path)) != language.layout(name, change.head.text(path)):
            return True
    return False


def _affected_by_manifests(change: Change) -> set[str]:
    head = change.head
    is_all_source = all(head.family(path) or change.base.family(path) for path in change.paths)
    languages = languages_among(change.paths if is_all_source else head.candidates)
    families = {language.family for language in languages if _has_a_new_layout(change, language)}
    return {path for path in head.candidates if head.family(path) in families} if families else set()


def importers_affected(change: Change) -> set[str]:
    """Gives the unchanged files whose imports may resolve differently, since files or declared names came or went."""
    base, head = change.base, change.head
    if any(path.endswith(".gitattributes") for path in change.paths):
        return set(head.candidates) - change.paths
    affected, folders = _affected_by_manifests(change), []
    for path in change.paths:
        if not base.is_parsed(path) and not head.is_parsed(path):
            continue
        side = head if head.is_parsed(path) else base
        names = _declared(base, path) ^ _declared(head, path)
        if base.is_parsed(path) != head.is_parsed(path):
            names |= _file_name(side, path)
            if _stands_for_folder(side, path):
                folders.append(path[: path.rfind("/") + 1])
        affected |= _files_importing(head, side.family(path), names)
    if folders:
        affected.update(path for path in head.candidates if path.startswith(tuple(folders)))
    return affected - change.paths
