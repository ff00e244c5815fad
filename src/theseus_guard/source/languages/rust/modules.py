"""Resolves a Rust path as the compiler does: down the tree of `mod` lines from a crate root."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from theseus_guard.model import Import
from theseus_guard.source.manifests import read_toml, table
from theseus_guard.source.syntax.absent import Absences
from theseus_guard.source.syntax.table import Tree, folders_above, joined

DECLARATION = "mod "  # starts the member of a `mod name;` line, which builds the tree and imports nothing
OWN_FOLDER = "*"  # starts the target of such a line if it leads from the module's folder, not the file's
INLINE = "inline"  # the member of a path outside a `use`

_Module = tuple[str, ...]  # the crate's root file, then the module path


class _Package(NamedTuple):
    names: list[str]  # of the package, and of its library
    library: str
    roots: list[str]
    dependencies: dict[str, str]


def _declared_dependencies(manifest: dict[str, Any]) -> dict[str, str]:
    """The name in code -> the name of the package here; empty if a registry supplies it."""
    declared = {}
    for name, entry in (table(manifest, "workspace", "dependencies") | table(manifest, "dependencies")).items():
        options = table(manifest, "workspace", "dependencies", name) if "workspace" in table(entry) else table(entry)
        if options or "workspace" not in table(entry):
            package = str(options.get("package", name)) if options.keys() & {"path", "package"} else ""
            declared[name.replace("-", "_")] = package.replace("-", "_")
    return declared


def _read_package(folder: str, text: str) -> _Package:
    manifest = read_toml(text)
    library = joined(folder, str(table(manifest, "lib").get("path", "src/lib.rs")))
    binaries = [str(table(entry).get("path")) for entry in manifest.get("bin", ())]
    roots = [library, *(joined(folder, path) for path in ("src/main.rs", *binaries))]
    spelled = (table(manifest, "package").get("name"), table(manifest, "lib").get("name"))
    names = [str(name).replace("-", "_") for name in spelled if name]
    return _Package(names, library, roots, _declared_dependencies(manifest))


def layout(file_name: str, text: str) -> object:
    """Gives what the resolver takes from a `Cargo.toml`, so that a new version is no new layout."""
    package = _read_package("", text)
    local = {name: crate for name, crate in package.dependencies.items() if crate}
    return package._replace(dependencies=local)


def _parents(tree: Tree, path: str) -> tuple[list[str], str]:
    """The files that could declare this one by convention, and its name as a module."""
    folder, name = posixpath.split(path.removesuffix(".rs").removesuffix("/mod"))
    parents = [f"{folder}.rs", *(joined(folder, owner) for owner in ("mod.rs", "lib.rs", "main.rs"))]
    is_root = name in ("lib", "main") or posixpath.basename(folder) == "bin"
    return [parent for parent in parents if parent in tree.files and parent != path and not is_root], name


def is_test_module(tree: Tree, path: str) -> bool:
    """`#[cfg(test)] mod fakes;` makes a test of that file and of all below it."""
    parents, name = _parents(tree, path)
    for parent in parents:
        declared = [written.test for written in tree.imports(parent) if written.member == DECLARATION + name]
        if declared:
            return all(declared) or is_test_module(tree, parent)
    # `#[cfg(test)] #[path = "cart_tests.rs"] mod tests;` in cart.rs
    folder, file = posixpath.split(path)
    for parent in (
        *parents,
        joined(folder, f"{file.rpartition('_')[0]}.rs"),
        joined(folder, f"{file.partition('.')[0]}.rs"),
    ):
        written = tree.imports(parent) if parent in tree.files and parent != path else ()
        declared = [one.test for one in written if path in _places(parent, one, owns_folder=False) and one.target]
        if declared:
            return all(declared)
    return False


def _places(path: str, written: Import, owns_folder: bool) -> list[str]:
    """The files that a `mod` line of this file may mean."""
    if not written.member.startswith(DECLARATION):
        return []
    beside = posixpath.dirname(path)
    folder = beside if owns_folder else path.removesuffix(".rs")
    if written.target.startswith(OWN_FOLDER):
        return [joined(folder, "." + written.target.removeprefix(OWN_FOLDER))]
    usual = joined(folder, written.member.removeprefix(DECLARATION).removeprefix("r#"))
    return [joined(beside, written.target)] if written.target else [f"{usual}.rs", f"{usual}/mod.rs"]


class CrateResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files_of: dict[_Module, list[str]] = {}  # several, if they depend on the platform
        self._missing: dict[_Module, list[str]] = {}  # where a declared module's file is not
        self._module_of: dict[str, _Module] = {}
        self._unread: dict[str, bool] = {}  # placed files, and whether each owns its folder
        self._packages: dict[str, _Package] = {}

    def _package(self, folder: str) -> _Package:
        if folder not in self._packages:
            self._packages[folder] = _read_package(folder, self._tree.text(joined(folder, "Cargo.toml")))
        return self._packages[folder]

    @cached_property
    def _libraries(self) -> dict[str, str]:
        """The root file of each library in the repository, by the name of its package."""
        folders = [posixpath.dirname(path) for path in self._tree.files if posixpath.basename(path) == "Cargo.toml"]
        packages = [package for package in map(self._package, folders) if package.library in self._tree.files]
        return {name: package.library for package in packages for name in package.names}

    def _add(self, module: _Module, path: str, relocated: bool = False) -> None:
        if path not in self._tree.files:
            self._missing.setdefault(module, []).append(path)
            return
        if path not in self._files_of.setdefault(module, []):
            self._files_of[module].append(path)
        if path not in self._module_of:
            self._module_of[path] = module
            # The compiler treats a file that `#[path]` names as a mod.rs.
            self._unread[path] = len(module) == 1 or path.endswith("/mod.rs") or relocated

    def _read(self, path: str) -> None:
        """Places the files that this one's `mod` lines name. Only on demand, to keep a cold run short."""
        if path not in self._unread:
            return
        module, owns_folder = self._module_of[path], self._unread.pop(path)
        for written in self._tree.imports(path):
            name = written.member.removeprefix(DECLARATION)
            for place in _places(path, written, owns_folder):
                is_usual = not written.target or (written.context and place.endswith(f"/{name}.rs"))
                self._add((*module, *filter(None, written.context.split("::")), name), place, not is_usual)

    def _read_above(self, module: _Module) -> None:
        for size in range(1, len(module)):
            for path in self._files_of.get(module[:size], ()):
                self._read(path)

    def _search(self, root: str, wanted: str) -> None:
        """Down from a crate's root until a file is placed, by the files nearest to it first."""
        self._add((root,), root)
        while wanted not in self._module_of:
            unread = [path for path in self._unread if self._module_of[path][0] == root]
            if not unread:
                return
            self._read(max(unread, key=lambda path: len(posixpath.commonprefix([path, wanted]))))

    def _home(self, path: str) -> _Package | None:
        folders = (folder for folder in folders_above(path) if joined(folder, "Cargo.toml") in self._tree.files)
        return next(map(self._package, folders), None)

    def _roots(self, importer: str) -> Iterator[str]:
        home = self._home(importer)
        yield from home.roots if home else ()
        yield from (joined(folder, name) for folder in folders_above(importer) for name in ("lib.rs", "main.rs"))

    def _place(self, importer: str) -> _Module:
        roots = self._roots(importer)
        while importer not in self._module_of and (root := next(roots, None)) is not None:
            self._search(root, importer)
        if importer not in self._module_of:
            self._adopt(importer)
        return self._module_of[importer]

    def _adopt(self, path: str) -> None:
        """No `mod` line that we can see reaches this file: a macro declares it, or it is a crate of its own."""
        parents, name = _parents(self._tree, path)
        self._add((*self._place(parents[0]), name) if parents else (path,), path)

    def _start(self, importer: str, here: _Module, first: str) -> _Module | None:
        if first == "crate":
            return here[:1]
        if first in ("self", "super"):
            return here[: max(1, len(here) - (first == "super"))]
        self._read_above((*here, first))
        if (*here, first) in self._files_of or (*here, first) in self._missing:
            return (*here, first)
        manifests = (folder for folder in folders_above(importer) if joined(folder, "Cargo.toml") in self._tree.files)
        declared = (self._package(folder).dependencies.get(first) for folder in manifests)
        library = self._libraries.get(next((package for package in declared if package is not None), first))
        if library is None or first in ("std", "core", "alloc"):
            return None
        return self._place(library)

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        if written.member.startswith(DECLARATION):
            return []
        first, *rest = written.target.split("::")
        uses = (other.target for other in self._tree.imports(importer) if not other.member)
        if written.member == INLINE and any(target.endswith(f"::{first}") for target in uses):
            return []  # the `use` that brought in this name makes the link
        module = self._start(importer, (*self._place(importer), *filter(None, written.context.split("::"))), first)
        if module is None:
            return []
        for segment in rest:
            module = module[: max(1, len(module) - 1)] if segment == "super" else (*module, segment)
        self._read_above(module)
        while module not in self._files_of:
            if module in self._missing:
                return [] if Absences(self._tree).is_expected(*self._missing[module]) else None
            module = module[:-1]
        return self._files_of[module]
