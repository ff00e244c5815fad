"""Points imports at the export. An editable install would otherwise test the working tree, whatever the commit."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from typing import Any


def is_within(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(os.path.join(folder, "")))


def first_spec(finders: Iterable[Any], name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    specs = (finder.find_spec(name, path) for finder in finders if hasattr(finder, "find_spec"))
    return next(filter(None, specs), None)


class _Redirect:
    """Some editable installs add a folder to `sys.path`; others add a finder, which this one overrules."""

    def __init__(self, working_tree: str, tree: str, scratch: str) -> None:
        self._working_tree = os.path.realpath(working_tree)
        self._tree = tree
        # An environment, or the temporary folder, may lie inside the working tree.
        folders = map(os.path.realpath, (sys.prefix, sys.base_prefix, scratch))
        self._foreign = [folder for folder in folders if not is_within(self._working_tree, folder)]

    def exported(self, path: str) -> str:
        """Also for code that the commit lacks: the working tree must not fill the gap."""
        real = os.path.realpath(path)
        installed = "site-packages" in real or any(is_within(real, folder) for folder in self._foreign)
        if installed or not is_within(real, self._working_tree):
            return path
        return os.path.normpath(os.path.join(self._tree, os.path.relpath(real, self._working_tree)))

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = first_spec(sys.meta_path[sys.meta_path.index(self) + 1 :], name, path)
        if spec is None or not spec.origin or self.exported(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(self.exported(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r} in this commit", name=name)
        return spec_from_file_location(name, self.exported(spec.origin))


def redirect(working_tree: str, tree: str, scratch: str) -> None:
    finder = _Redirect(working_tree, tree, scratch)
    sys.path[:] = map(finder.exported, sys.path)
    # The commit must win over an installed copy of the project, but not over the standard library.
    installed = (index for index, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages")))
    position = next(installed, len(sys.path))
    sys.path[position:position] = [os.path.join(tree, "src"), tree]
    sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, finder)
