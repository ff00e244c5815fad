"""Resolves a Python import as the interpreter does, guessing `sys.path` from the layout of the repository."""

import posixpath
import re
import sys
from collections.abc import Collection, Sequence
from functools import cached_property

from theseus_guard.model import Import
from theseus_guard.source.languages.python.roots import declared_roots
from theseus_guard.source.syntax.absent import Absences
from theseus_guard.source.syntax.table import Tree, folders_above, joined

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_NO_ROOTS = r"(^|/)_?(tests?|vendor|fixtures|examples)\b"
_NATIVE = (".pyx", ".c", ".cc", ".cpp", ".rs")


def _namespace_roots(importer: str, top: str, files: Collection[str]) -> list[str]:
    """A file inside `app/` that imports `app.x` shows where the root is, with no marker file needed."""
    before, found, _ = f"/{importer}".partition(f"/{top}/")
    root = f"{before}/".lstrip("/")
    return [root] if found and f"{root}__init__.py" not in files else []


class PackageResolver:
    """Searches the importer's own root first, as a script or an installed package would, then the other roots."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._files = tree, tree.files
        self._absences = Absences(tree)
        self._portions: dict[str, list[str]] = {}
        self._local_roots: dict[str, tuple[str, ...]] = {}

    @cached_property
    def _shared_roots(self) -> list[str]:
        """Folders that could be on `sys.path`: each project, its `src`, and what holds a top-level package."""
        markers = [path for path in self._files if path.endswith(("__init__.py", *_MANIFESTS))]
        projects = {"", *(posixpath.dirname(path) for path in markers if posixpath.basename(path) in _MANIFESTS)}
        holders = {posixpath.dirname(posixpath.dirname(path)) for path in markers if path.endswith("/__init__.py")}
        roots = {*projects, *(posixpath.join(project, "src") for project in projects)}
        roots |= {holder for holder in holders if not re.search(_NO_ROOTS, holder)}
        roots.update(*map(self._declared_in, markers))
        outside_packages = [root for root in roots if root in projects or not self._in_package(root)]
        return sorted(outside_packages, key=lambda root: (root.count("/"), root))

    def _declared_in(self, marker: str) -> list[str]:
        folder, name = posixpath.split(marker)
        if name not in _MANIFESTS:
            return []
        return [joined(folder, root) for root in declared_roots(name, self._tree.text(marker))]

    def _in_package(self, folder: str) -> bool:
        while folder:
            if f"{folder}/__init__.py" in self._files and posixpath.basename(folder) != "src":
                return True
            folder = posixpath.dirname(folder)
        return False

    def _roots(self, folder: str) -> tuple[str, ...]:
        if folder not in self._local_roots:
            own = [root for root in reversed(self._shared_roots) if f"{folder}/".startswith(f"{root}/") or not root]
            script = [] if self._in_package(folder) else [folder]
            roots = dict.fromkeys([*script, *own, *self._shared_roots])
            self._local_roots[folder] = tuple(f"{root}/" if root else "" for root in roots)
        return self._local_roots[folder]

    def _find(self, path: str, member: str) -> str | None:
        for module in (f"{path}/{member}", path) if member else (path,):
            for ending in ("/__init__.py", ".py", ".pyi"):
                if (name := (module + ending).lstrip("/")) in self._files:
                    return name
        return None

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        name = written.target.lstrip(".")
        dots, path, top = len(written.target) - len(name), name.replace(".", "/"), name.partition(".")[0]
        folder = importer.rpartition("/")[0]
        if not written.target:
            return None
        if dots:
            return self._relative(importer, joined(folder, *[".."] * (dots - 1), path), written.member)
        if top in sys.stdlib_module_names:
            return []
        return self._absolute(importer, path, written.member)

    def _relative(self, importer: str, path: str, member: str) -> Sequence[str] | None:
        if found := self._find(path, member):
            return [found]
        for folder in folders_above(importer):
            top, inside = posixpath.basename(folder), f"{path}/".startswith(f"{folder}/")
            is_shared = inside and top != "src" and self._is_namespace(folder)
            if is_shared and (found := self._in_portions(top + path.removeprefix(folder), member)):
                return [found]
        return self._unresolved([joined(path, member) if self._is_folder(path) and member else path])

    def _absolute(self, importer: str, path: str, member: str) -> Sequence[str] | None:
        folder, top = importer.rpartition("/")[0], path.partition("/")[0]
        own = _namespace_roots(importer, top, self._files)
        for root in (*self._roots(folder), *own):
            found = self._find(root + path, member)
            # `import redis` means the library in a loose redis.py, and beside that of another project.
            is_loose = found == f"{root}{top}.py" and not root.endswith("src/") and not importer.startswith(root)
            if found and not is_loose and (found != importer or top != path):
                is_shared = found == f"{root}{top}/__init__.py" and self._is_namespace(root + top)
                return [(is_shared and self._in_portions(path, member)) or found]
        return self._beyond_the_roots(folder, own, path, member)

    def _beyond_the_roots(self, folder: str, own: Sequence[str], path: str, member: str) -> Sequence[str] | None:
        """No root has the module. Another portion of its namespace may."""
        top = path.partition("/")[0]
        homes = [root for root in (*self._roots(folder), *own) if f"{root}{top}/__init__.py" in self._files]
        if (own or homes) and all(self._is_namespace(root + top) for root in homes):
            found = self._in_portions(path, member)
            return [found] if found else self._unresolved([root + path for root in homes])
        return self._unresolved([root + path for root in homes])

    def _is_namespace(self, folder: str) -> bool:
        """Other roots may add to it: it has no `__init__.py`, or one that says so."""
        marker = f"{folder}/__init__.py"
        if marker not in self._files:
            return True
        return any(written.target in ("pkgutil", "pkg_resources") for written in self._tree.imports(marker)) and bool(
            re.search(r"extend_path|declare_namespace", self._tree.text(marker))
        )

    def _portions_of(self, top: str) -> list[str]:
        """Every root that holds a part of this namespace."""
        if top not in self._portions:
            holders = (path for path in self._files if f"/{top}/" in f"/{path}" and path.endswith(".py"))
            roots = {f"{f'/{path}'.partition(f'/{top}/')[0]}/".lstrip("/") for path in holders}
            outside = (root for root in roots if not self._in_package(root[:-1]) and not re.search(_NO_ROOTS, root))
            self._portions[top] = sorted(root for root in outside if self._is_namespace(root + top))
        return self._portions[top]

    def _in_portions(self, path: str, member: str) -> str | None:
        """A module of that name, in any portion, comes before a name in an `__init__.py`."""
        roots = self._portions_of(path.partition("/")[0])
        modules = [f"{path}/{member}", path] if member else [path]
        return next(filter(None, (self._find(root + module, "") for module in modules for root in roots)), None)

    @cached_property
    def _stems(self) -> set[str]:
        """Every folder, and every file less its suffixes."""
        stems = {posixpath.join(folder, name.partition(".")[0]) for folder, name in map(posixpath.split, self._files)}
        return stems.union(*map(folders_above, self._files))

    def _is_folder(self, path: str) -> bool:
        return any(file.startswith(f"{path}/".lstrip("/")) for file in self._files)

    def _unresolved(self, places: Sequence[str]) -> Sequence[str] | None:
        """A module that should be in one of `places` is missing, unless it is compiled, generated or a bare folder."""
        for place in places:
            name = posixpath.basename(place)
            is_compiled = name.startswith("_") and any(path.endswith(_NATIVE) for path in self._files)
            is_built = name in ("_version", "__version__") or self._absences.is_expected(f"{place}.py", f"{place}/x.py")
            if place in self._stems or is_compiled or is_built:
                return []
        return None if places else []
