"""Files that an import may name although git does not have them: a build makes them, or a submodule holds them."""

import re

from theseus_guard import patterns
from theseus_guard.source.syntax.table import Tree, folders_above, joined

_BUILT_FOLDERS = r"(^|/)(node_modules|dist|build|out|target|_*gen(erated)?_*|\.[^./][^/]*)(/|$)"
_BUILT_NAMES = r"[._-](gen|generated|pb2?|pb2_grpc)(\.\w+)?$"


class Absences:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._ignored: dict[str, list[patterns.Pattern]] = {}

    def is_expected(self, *paths: str) -> bool:
        """`paths` are the places where one module could be."""
        return any(self._is_built(path) or self._is_elsewhere(path) or self._is_ignored(path) for path in paths)

    def _is_built(self, path: str) -> bool:
        """A folder named `build` that holds committed files is one like any other."""
        folder = re.search(_BUILT_FOLDERS, path)
        prefix = path[: folder.end(2)] + "/" if folder else ""
        is_output = folder is not None and not any(file.startswith(prefix) for file in self._tree.files)
        return is_output or bool(re.search(_BUILT_NAMES, path))

    def _is_elsewhere(self, path: str) -> bool:
        listing = self._tree.text(".gitmodules") if ".gitmodules" in self._tree.files else ""
        submodules = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", listing)
        return f"{path}/".startswith(("../", *(f"{folder}/" for folder in submodules)))

    def _is_ignored(self, path: str) -> bool:
        for folder in folders_above(path.lstrip("/")):
            ruling = patterns.last_match(self._rules(joined(folder, ".gitignore")), path[len(folder) :].lstrip("/"))
            if ruling is not None:
                return ruling
        return False

    def _rules(self, path: str) -> list[patterns.Pattern]:
        if path not in self._ignored:
            self._ignored[path] = []
            for line in self._tree.text(path).splitlines() if path in self._tree.files else ():
                try:
                    self._ignored[path] += [patterns.translate(line)] if line.strip() and line[0] != "#" else []
                except ValueError:
                    continue  # git passes over such a line too
        return self._ignored[path]
