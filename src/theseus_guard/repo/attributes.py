"""The files that `.gitattributes` marks as generated or vendored, as git itself reads it."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from posixpath import basename
from typing import TYPE_CHECKING, cast

from theseus_guard import patterns
from theseus_guard.model import digest
from theseus_guard.patterns import Pattern
from theseus_guard.repo.git import Git, decode, encode

if TYPE_CHECKING:
    from theseus_guard.repo.snapshot import Store

_ATTRIBUTES = ("linguist-generated", "linguist-vendored")
_NOT_SET = ("unspecified", "unset", "false")


def attribute_files(files: Mapping[str, str]) -> dict[str, str]:
    """Picks the `.gitattributes` files, outermost first."""
    paths = [path for path in files if path.endswith(".gitattributes") and basename(path) == ".gitattributes"]
    return {path: files[path] for path in sorted(paths, key=len)}


def marking_lines(content: bytes) -> list[str]:
    """Lists the lines of a `.gitattributes` file that name one of the marks."""
    lines = [" ".join(line.split()) for line in decode(_without_bom(content)).splitlines()]
    return [line for line in lines if not line.startswith("#") and any(mark in line for mark in _ATTRIBUTES)]


class Marks:
    """Tells which paths some `.gitattributes` files mark. The paths need not exist."""

    def __init__(self, store: "Store", attributes: Mapping[str, str]) -> None:
        self._store, self._attributes = store, attributes

    def among(self, paths: Collection[str]) -> set[str]:
        """Git is asked once for each set of paths and rules, and never if no rule could mark."""
        store, blob_ids = self._store, self._attributes.values()
        if not paths or not any(store.remember("marking", blob_id, marking_lines) for blob_id in blob_ids):
            return set()

        def ask() -> list[str]:
            contents = {path: store.git.blob(blob_id) for path, blob_id in self._attributes.items()}
            return _ask_git(store.git, contents, paths)

        name = digest(*self._attributes.items(), *sorted(paths), size=16)
        return set(cast(list[str], store.cache.remember(f"marked:{name}", ask)))


def _ask_git(git: Git, files: Mapping[str, bytes], paths: Collection[str]) -> list[str]:
    """In an empty repository that holds only `files`, so that nobody's own attributes change a verdict."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="theseus-") as folder:
        home = os.path.join(folder, ".git")
        places = {"GIT_DIR": home, "GIT_COMMON_DIR": home, "GIT_WORK_TREE": folder, "GIT_ATTR_NOSYSTEM": "1"}
        places |= {"GIT_INDEX_FILE": os.path.join(home, "index"), "GIT_OBJECT_DIRECTORY": os.path.join(home, "objects")}
        aside = git.configured([*git.no_hooks, f"core.attributesFile={os.devnull}", "core.ignoreCase=false"], places)
        aside.run("-C", folder, "init", "--quiet", "--template=")
        # Through the index and not the disk, which cannot hold every name that git can.
        rows = (
            b"100644 %b\t%b\0"
            % (aside.run("hash-object", "-w", "--stdin", stdin=_without_bom(text)).strip(), encode(path))
            for path, text in files.items()
        )
        aside.run("-C", folder, "update-index", "-z", "--index-info", stdin=b"".join(rows))
        listed = encode("\0".join(paths) + "\0")
        answer = aside.run("-C", folder, "check-attr", "--cached", "-z", "--stdin", *_ATTRIBUTES, stdin=listed)
    fields = decode(answer).split("\0")[:-1]
    return sorted({path for path, value in zip(fields[::3], fields[2::3], strict=True) if value not in _NOT_SET})


def _without_bom(text: bytes) -> bytes:
    """Git passes over a byte order mark in a file on disk, but not in a blob."""
    return text.removeprefix(b"\xef\xbb\xbf")


def generated_patterns(attributes: bytes) -> list[Pattern]:
    """The marks as the first release read them, like the lines of a `.gitignore`. Its ledgers rest on that."""
    found = []
    for line in attributes.decode("utf-8-sig", "replace").splitlines():
        match = re.match(r'\s*(?:"([^"]+)"|([^#!\s]\S*)).*?\s([-!]?)linguist-(?:generated|vendored)(=\w+)?', line)
        if match:
            is_set = not match[3] and match[4] != "=false"
            try:
                found.append(patterns.translate(match[1] or match[2])._replace(include=is_set))
            except ValueError:
                continue  # git ignores such a line too
    return found


class GeneratedMarks(dict[str, bool]):
    """Whether those patterns mark each path, worked out on first use."""

    def __init__(self, by_folder: Sequence[tuple[str, Sequence[Pattern]]]) -> None:
        self._innermost_first = by_folder[::-1]

    def __missing__(self, path: str) -> bool:
        self[path] = False
        for folder, rules in self._innermost_first:
            if path.startswith(folder) and (ruling := patterns.last_match(rules, path[len(folder) :])) is not None:
                self[path] = ruling
                break
        return self[path]
