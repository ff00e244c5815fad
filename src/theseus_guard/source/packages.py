"""The packages of a repository: where each lies, what it is called, and which others its manifest depends on."""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from theseus_guard.source.manifests import (
    BROKEN_XML,
    go_module,
    go_requirements,
    read_json,
    read_toml,
    read_xml,
    strings_in,
    table,
    xml_includes,
)
from theseus_guard.source.syntax.table import Tree, folders_above, joined

_Declared = tuple[object, Iterable[str]]  # a manifest's own name, and the names of its dependencies


_SHARED_BY_DOTNET_PROJECTS = ("Directory.Build.props", "Directory.Build.targets")
_ANYTHING = "*"  # stands for dependencies that only the build can work out


class Package(NamedTuple):
    folder: str  # empty at the root
    name: str  # as its manifest spells it; empty if that gives none
    dependencies: frozenset[str]  # of every kind, with their names normalised
    manifest: str

    def depends_on(self, other: "Package") -> bool:
        return _normalised(other.name) in self.dependencies or _ANYTHING in self.dependencies


def _normalised(name: str) -> str:
    """Pip and Cargo take `Shop_Core` for `shop-core`."""
    return re.sub(r"[-_.]+", "-", name.lower())


def _node_package(tree: Tree, path: str) -> _Declared:
    manifest = read_json(tree.text(path))
    dependencies: list[str] = []
    for kind in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"):
        dependencies += table(manifest, kind)
    return manifest.get("name"), dependencies


def _python_project(tree: Tree, path: str) -> _Declared:
    manifest = read_toml(tree.text(path))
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


def _rust_crate(tree: Tree, path: str) -> _Declared:
    manifest = read_toml(tree.text(path))
    dependencies = []
    for platform in (manifest, *table(manifest, "target").values()):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            for name, entry in table(platform, kind).items():
                dependencies.append(str(table(entry).get("package", name)))
    return table(manifest, "package").get("name"), dependencies


def _go_module(tree: Tree, path: str) -> _Declared:
    return go_module(tree.text(path)), go_requirements(tree.text(path))


def _composer_package(tree: Tree, path: str) -> _Declared:
    manifest = read_json(tree.text(path))
    return manifest.get("name"), table(manifest, "require") | table(manifest, "require-dev")


def _maven_module(tree: Tree, path: str) -> _Declared:
    project = read_xml(tree.text(path))
    dependencies = [element.text or "" for element in project.findall("dependencies/dependency/artifactId")]
    return project.findtext("artifactId"), dependencies


def _dotnet_references(text: str) -> list[str]:
    names = [name.partition(",")[0] for name in xml_includes(text, "PackageReference", "Reference")]
    for linked_file in xml_includes(text, "Compile"):
        names += re.split(r"[\\/]", linked_file)[:-1]  # one of its folders has the name of the project that owns it
    for project in xml_includes(text, "ProjectReference"):
        name = posixpath.splitext(re.split(r"[\\/)]", project)[-1])[0]
        names.append(name if re.fullmatch(r"\w[\w. -]*", name) else _ANYTHING)
    return [_ANYTHING] if read_xml(text).tag == BROKEN_XML else names


def _dotnet_project(tree: Tree, path: str) -> _Declared:
    """A project also sees what the projects that it refers to see."""
    by_name = {_stem(manifest).lower(): manifest for manifest in _manifests(tree, "csharp").values()}
    reached, names = [path], []
    for project in reached:
        shared = [joined(folder, name) for folder in folders_above(project) for name in _SHARED_BY_DOTNET_PROJECTS]
        for file in filter(tree.files.__contains__, [project, *shared]):
            names += _dotnet_references(tree.text(file))
        reached += {by_name[name.lower()] for name in names if name.lower() in by_name} - set(reached)
    return _stem(path), names


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _program(tree: Tree, path: str) -> _Declared:
    """A manifest that is a program marks a package, but tells its name and dependencies only when it is run."""
    return "", []


# By family of languages: how the paths of its manifests end, and their readers. In one folder, the first counts.
_READERS: dict[str, dict[str, Callable[[Tree, str], _Declared]]] = {
    "javascript": {"/package.json": _node_package},
    "python": {"/pyproject.toml": _python_project, "/setup.py": _program},
    "rust": {"/Cargo.toml": _rust_crate},
    "go": {"/go.mod": _go_module},
    "csharp": {".csproj": _dotnet_project},
    "java": {"/pom.xml": _maven_module, "/build.gradle": _program, "/build.gradle.kts": _program},
    "php": {"/composer.json": _composer_package},
    "ruby": {".gemspec": _program},
    "swift": {"/Package.swift": _program},
}


# What has been read of each tree: the manifests of each family, and the package of each manifest.
_manifests_of: WeakKeyDictionary[Tree, dict[str, dict[str, str]]] = WeakKeyDictionary()
_packages_of: WeakKeyDictionary[Tree, dict[str, Package]] = WeakKeyDictionary()


def _manifests(tree: Tree, family: str) -> dict[str, str]:
    """Gives the manifest of each folder that has one."""
    known = _manifests_of.setdefault(tree, {})
    if family not in known:
        known[family] = {}
        for ending in _READERS.get(family, ()):
            for path in sorted(path for path in tree.files if f"/{path}".endswith(ending)):
                # Inside a Python package, `setup.py` is a module like any other.
                if ending != "/setup.py" or joined(posixpath.dirname(path), "__init__.py") not in tree.files:
                    known[family].setdefault(posixpath.dirname(path), path)
    return known[family]


def _package(tree: Tree, manifest: str, family: str) -> Package:
    known = _packages_of.setdefault(tree, {})
    if manifest not in known:
        read = next(read for ending, read in _READERS[family].items() if f"/{manifest}".endswith(ending))
        name, dependencies = read(tree, manifest)
        normalised = frozenset(_normalised(dependency) for dependency in dependencies if dependency)
        known[manifest] = Package(
            posixpath.dirname(manifest), name if isinstance(name, str) else "", normalised, manifest
        )
    return known[manifest]


def package_of(tree: Tree, path: str, family: str) -> Package | None:
    """Gives the package of the nearest manifest for that family of languages. The file need not exist."""
    manifests = _manifests(tree, family)
    for folder in folders_above(path):
        if folder in manifests:
            return _package(tree, manifests[folder], family)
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
