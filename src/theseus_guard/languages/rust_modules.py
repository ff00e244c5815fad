"""Resolves a Rust path as the compiler does: down the tree of `mod` lines from a crate root."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from theseus_guard.languages.base import Tree, folders_above, joined
from theseus_guard.model import Import

DECLARATION = "mod "  # starts the member of a `mod name;` line, which builds the tree and imports nothing
INLINE = "inline"  # the member of a path outside a `use`

_Module = tuple[str, ...]  # the crate's root file, then the module path


class _Package(NamedTuple):
    name: str
    library: str
    roots: list[str]
    dependencies: dict[str, str]  # the name in code -> the name of the package


def _section(table: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


class CrateResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._file_of: dict[_Module, str] = {}
        self._module_of: dict[str, _Module] = {}
        self._packages: dict[str, _Package] = {}

    def _package(self, folder: str) -> _Package:
        import tomllib

        if folder not in self._packages:
            try:
                manifest = tomllib.loads(self._tree.text(joined(folder, "Cargo.toml")))
            except tomllib.TOMLDecodeError:
                manifest = {}
            library = joined(folder, str(_section(manifest, "lib").get("path", "src/lib.rs")))
            binaries = [str(_section(entry).get("path")) for entry in manifest.get("bin", ())]
            roots = [library, *(joined(folder, path) for path in ("src/main.rs", *binaries))]
            renamed = {
                name.replace("-", "_"): str(_section(entry).get("package", name))
                for name, entry in _section(manifest, "dependencies").items()
            }
            self._packages[folder] = _Package(str(_section(manifest, "package").get("name")), library, roots, renamed)
        return self._packages[folder]

    @cached_property
    def _libraries(self) -> dict[str, str]:
        """The root file of each library in the repository, by the name of its package."""
        folders = [posixpath.dirname(path) for path in self._tree.files if posixpath.basename(path) == "Cargo.toml"]
        packages = [package for package in map(self._package, folders) if package.library in self._tree.files]
        return {package.name.replace("-", "_"): package.library for package in packages}

    def _grow(self, module: _Module, path: str) -> None:
        """Places a file, and every file that its `mod` lines reach."""
        if path in self._module_of or path not in self._tree.files:
            return
        self._file_of[module], self._module_of[path] = path, module
        owns_folder = len(module) == 1 or path.endswith("/mod.rs")
        folder = posixpath.dirname(path) if owns_folder else path.removesuffix(".rs")
        for written in self._tree.imports(path):
            if written.member.startswith(DECLARATION):
                names = [*filter(None, written.context.split("::")), written.member.removeprefix(DECLARATION)]
                usual = joined(folder, *names)
                relocated = [joined(posixpath.dirname(path), written.target)] if written.target else []
                for candidate in relocated or (f"{usual}.rs", f"{usual}/mod.rs"):
                    self._grow((*module, *names), candidate)

    def _home(self, path: str) -> _Package | None:
        folders = (folder for folder in folders_above(path) if joined(folder, "Cargo.toml") in self._tree.files)
        return next(map(self._package, folders), None)

    def _roots(self, importer: str) -> Iterator[str]:
        home = self._home(importer)
        yield from home.roots if home else ()
        yield from (joined(folder, name) for folder in folders_above(importer) for name in ("lib.rs", "main.rs"))

    def _place(self, importer: str) -> _Module:
        for root in self._roots(importer):
            if importer not in self._module_of:
                self._grow((root,), root)
        if importer not in self._module_of:
            self._adopt(importer)
        return self._module_of[importer]

    def _adopt(self, path: str) -> None:
        """No `mod` line that we can see reaches this file: a macro declares it, or it is a crate of its own."""
        stem = path.removesuffix(".rs").removesuffix("/mod")
        folder, name = posixpath.split(stem)
        parents = [f"{folder}.rs", *(joined(folder, owner) for owner in ("mod.rs", "lib.rs", "main.rs"))]
        parent = next((parent for parent in parents if parent in self._tree.files and parent != path), None)
        is_root = parent is None or name in ("lib", "main") or posixpath.basename(folder) == "bin"
        self._grow((path,) if is_root or parent is None else (*self._place(parent), name), path)

    def _start(self, importer: str, here: _Module, first: str) -> _Module | None:
        if first == "crate":
            return here[:1]
        if first in ("self", "super"):
            return here[: max(1, len(here) - (first == "super"))]
        if (*here, first) in self._file_of:
            return (*here, first)
        home = self._home(importer)
        library = self._libraries.get((home.dependencies.get(first, first) if home else first).replace("-", "_"))
        if library is None or first in ("std", "core", "alloc"):
            return None
        return self._place(library)

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        if written.member.startswith(DECLARATION):
            return []
        first, *rest = written.target.split("::")
        module = self._start(importer, (*self._place(importer), *filter(None, written.context.split("::"))), first)
        if module is None:
            return []
        for segment in rest:
            module = module[: max(1, len(module) - 1)] if segment == "super" else (*module, segment)
        while module not in self._file_of:
            module = module[:-1]
        return [self._file_of[module]]
