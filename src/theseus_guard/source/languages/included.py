"""Imports by path, where the folders that are searched are known only to a build or at run time."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from theseus_guard.model import Import
from theseus_guard.source.languages import family_of
from theseus_guard.source.languages.declared import nearest
from theseus_guard.source.syntax.absent import Absences
from theseus_guard.source.syntax.table import Tree, folders_above, joined


class PathResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self._tree.files:
            files[path.rpartition("/")[2].lower()].append(path)
        return files

    def beside(self, importer: str, target: str) -> list[str]:
        path = joined(posixpath.dirname(importer), target)
        return [path] if path in self._tree.files else []

    def above(self, importer: str, target: str) -> list[str]:
        """From the importer's folder, or the nearest one above it."""
        candidates = (joined(folder, target) for folder in folders_above(importer))
        return [path for path in candidates if path in self._tree.files and path != importer][:1]

    def ending(self, importer: str, target: str) -> list[str]:
        """The nearest files whose paths end so."""
        named = self._by_name.get(target.rpartition("/")[2].lower(), ())
        return nearest(importer, [path for path in named if f"/{path}".endswith(f"/{target}") and path != importer])

    def in_any_case(self, importer: str, target: str) -> list[str]:
        """Finds the file as Windows and macOS would, which take `View.h` for `view.h`."""
        named = [path for path in self._by_name.get(target.rpartition("/")[2].lower(), ()) if path != importer]
        beside = joined(posixpath.dirname(importer), target).lower()
        if found := [path for path in named if path.lower() == beside]:
            return found
        return nearest(importer, [path for path in named if f"/{path.lower()}".endswith(f"/{target.lower()}")])

    def _is_likely(self, importer: str, written: Import, path: str) -> bool:
        """`$LIB_DIR/env.sh` is `lib/env.sh`, but `$1/env.sh` is not just any file of that name."""
        if not written.context or "/" in written.target or self.above(importer, written.target):
            return True
        folder = re.sub(r"[\W_]", "", posixpath.basename(posixpath.dirname(path)).lower())
        return folder.removesuffix("s") in written.context.lower().replace("_", "")

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        """A guess between two files could tie a false knot, so that counts as unresolved.

        The `context` of an import is the expression that leads its path.
        """
        if not written.target:
            return None
        if written.target.startswith(("/", "~")):
            return []
        found = self.above(importer, written.target) or self.ending(importer, written.target)
        if found and not self._is_likely(importer, written, found[0]):
            return None
        if found:
            return found if len(found) == 1 else None
        return None if self.is_missed(importer, written.target) else []

    def is_missed(self, importer: str, target: str) -> bool:
        """Only code at a relative path is expected in git. A `.env`, or a file of the machine, is not."""
        if not target.startswith(("./", "../")) or not family_of(target):
            return False
        return not Absences(self._tree).is_expected(joined(posixpath.dirname(importer), target))
