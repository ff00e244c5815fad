"""The packages of a repository: where each lies, what it is called, and which others its manifest depends on."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from theseus_guard.source.manifests import go_module, go_requirements, read_json, read_toml, strings_in, table
from theseus_guard.source.syntax.table import Tree, folders_above, joined

_Declared = tuple[object, Iterable[str]]  # a manifest's own name, and the names of its dependencies


class Package(NamedTuple):
    folder: str  # empty at the root
    name: str  # as its manifest spells it; empty if that gives none
    dependencies: frozenset[str]  # of every kind, with their names normalised

    def depends_on(self, other: "Package") -> bool:
        return _normalised(other.name) in self.dependencies


def _normalised(name: str) -> str:
    """Pip and Cargo take `Shop_Core` for `shop-core`."""
    return re.sub(r"[-_.]+", "-", name.lower())


def _node_package(text: str) -> _Declared:
    manifest = read_json(text)
    dependencies: list[str] = []
    for kind in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"):
        dependencies += table(manifest, kind)
    return manifest.get("name"), dependencies


def _python_project(text: str) -> _Declared:
    manifest = read_toml(text)
    project, poetry = table(manifest, "project"), table(manifest, "tool", "poetry")
    requirements = [
        project.get("dependencies"),
        project.get("optional-dependencies"),
        manifest.get("dependency-groups"),
        table(manifest, "tool", "uv").get("dev-dependencies"),
    ]
    dependencies = [re.split(r"[^\w.-]", line.strip())[0] for line in strings_in(requirements)]
    for group in (poetry, *table(poetry, "group").values()):
        dependencies += table(group, "dependencies") | table(group, "dev-dependencies")
    return project.get("name") or poetry.get("name"), dependencies


def _rust_crate(text: str) -> _Declared:
    manifest = read_toml(text)
    dependencies = []
    for platform in (manifest, *table(manifest, "target").values()):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            for name, entry in table(platform, kind).items():
                dependencies.append(str(table(entry).get("package", name)))
    return table(manifest, "package").get("name"), dependencies


def _go_module(text: str) -> _Declared:
    return go_module(text), go_requirements(text)


class _Manifest(NamedTuple):
    file_name: str
    read: Callable[[str], _Declared]


_MANIFESTS = {
    "javascript": _Manifest("package.json", _node_package),
    "python": _Manifest("pyproject.toml", _python_project),
    "rust": _Manifest("Cargo.toml", _rust_crate),
    "go": _Manifest("go.mod", _go_module),
}


@lru_cache(maxsize=1024)
def _package(folder: str, manifest: _Manifest, text: str) -> Package:
    name, dependencies = manifest.read(text)
    return Package(
        folder, name if isinstance(name, str) else "", frozenset(map(_normalised, filter(None, dependencies)))
    )


def package_of(tree: Tree, path: str, family: str) -> Package | None:
    """Gives the package of the nearest manifest for that family of languages. The file need not exist."""
    if family not in _MANIFESTS:
        return None
    manifest = _MANIFESTS[family]
    for folder in folders_above(path):
        if joined(folder, manifest.file_name) in tree.files:
            return _package(folder, manifest, tree.text(joined(folder, manifest.file_name)))
    return None


def manifests_allow(tree: Tree, importer: str, target: str, family: str) -> bool:
    """The importer lies in no package, or in the target's, or in one that declares a dependency on the target's."""
    own, other = package_of(tree, importer, family), package_of(tree, target, family)
    if own is None or own == other:
        return True
    return other is not None and own.depends_on(other)


def are_shipped_apart(tree: Tree, path: str, other_path: str, family: str) -> bool:
    """The files lie in two named packages, neither of which depends on the other."""
    one, other = package_of(tree, path, family), package_of(tree, other_path, family)
    if one is None or other is None or one == other:
        return False
    return bool(one.name and other.name) and not one.depends_on(other) and not other.depends_on(one)
