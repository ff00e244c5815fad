"""The `package.json` and `tsconfig.json` files of a repository, and their tables of paths."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from theseus_guard.source.manifests import read_json, strings_in
from theseus_guard.source.syntax.table import Tree, folders_above, joined


def matches(rows: Mapping[str, Any], name: str) -> Iterator[str]:
    """The targets for `name` in a table of `paths`, `exports` or `imports`: exact first, then the longest prefix."""
    yield from strings_in(rows.get(name))
    for pattern in sorted((key for key in rows if "*" in key), key=lambda key: -key.index("*")):
        prefix, _, suffix = pattern.partition("*")
        if name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            middle = name[len(prefix) : len(name) - len(suffix)]
            yield from (target.replace("*", middle) for target in strings_in(rows[pattern]))


def split(name: str) -> tuple[str, str]:
    """The package, and the path inside it."""
    parts = name.split("/")
    size = 2 if name.startswith("@") else 1
    return "/".join(parts[:size]), "/".join(parts[size:])


class Manifests:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._documents: dict[str, dict[str, Any]] = {}

    def json(self, path: str) -> dict[str, Any]:
        if path not in self._documents:
            self._documents[path] = read_json(self.tree.text(path)) if path in self.tree.files else {}
        return self._documents[path]

    def nearest(self, importer: str, *names: str) -> str | None:
        candidates = (joined(folder, name) for folder in folders_above(importer) for name in names)
        return next((path for path in candidates if path in self.tree.files), None)

    @cached_property
    def packages(self) -> dict[str, str]:
        """The folder of each workspace package, by name."""
        manifests = [path for path in self.tree.files if path.endswith("/package.json") or path == "package.json"]
        ours = [path for path in manifests if not re.search(r"(^|/)(node_modules|vendor|(__)?fixtures(__)?)/", path)]
        ours.sort(key=lambda path: (-path.count("/"), path))
        return {str(self.json(path).get("name")): posixpath.dirname(path) for path in ours}
