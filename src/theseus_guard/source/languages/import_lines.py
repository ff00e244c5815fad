"""How one file would import a name from another, as advice for whoever should call it."""

import posixpath
import re
from collections.abc import Callable

from theseus_guard.source.languages import family_of
from theseus_guard.source.syntax.table import Tree, folders_above, joined


def _relative(importer: str, path: str) -> str:
    relative = posixpath.relpath("/" + path, "/" + posixpath.dirname(importer))
    return relative if relative.startswith("../") else f"./{relative}"


def _declared(tree: Tree, path: str, keyword: str) -> str:
    return "".join(re.findall(rf"(?m)^\s*{keyword}\s+([\w.\\/-]+)", tree.text(path))[:1])


def _python(tree: Tree, importer: str, path: str, name: str) -> str:
    packages = [folder for folder in folders_above(path) if folder and f"{folder}/__init__.py" in tree.files]
    inside = path.removeprefix(posixpath.dirname(packages[-1]) if packages else "src/").lstrip("/")
    module = posixpath.splitext(inside)[0].removesuffix("/__init__")
    return f"from {module.replace('/', '.')} import {name}"


def _javascript(tree: Tree, importer: str, path: str, name: str) -> str:
    specifier = re.sub(r"(/index)?\.[jt]sx?$", "", _relative(importer, path))
    return f'import {{ {name} }} from "{specifier}"'


def _go(tree: Tree, importer: str, path: str, name: str) -> str:
    folder = posixpath.dirname(path)
    root = next((above for above in folders_above(path) if joined(above, "go.mod") in tree.files), None)
    if root is None or folder == posixpath.dirname(importer):
        return ""
    module = _declared(tree, joined(root, "go.mod"), "module")
    return f'import "{joined(module, folder.removeprefix(root).lstrip("/"))}"'


def _rust(tree: Tree, importer: str, path: str, name: str) -> str:
    crate, _, inside = f"/{path}".rpartition("/src/")
    is_own = f"/{importer}".startswith(f"{crate}/src/")
    modules = re.sub(r"(^|/)(mod|lib|main)$", "", inside.removesuffix(".rs")).split("/")
    root = "crate" if is_own else posixpath.basename(crate).replace("-", "_")
    return f"use {'::'.join(filter(None, [root, *modules, name]))};"


def _java(tree: Tree, importer: str, path: str, name: str) -> str:
    package = _declared(tree, path, "package")
    return f"import {package}.{name};" if package else ""


def _csharp(tree: Tree, importer: str, path: str, name: str) -> str:
    namespace = _declared(tree, path, "namespace")
    return f"using {namespace};" if namespace else ""


def _php(tree: Tree, importer: str, path: str, name: str) -> str:
    namespace = _declared(tree, path, "namespace")
    return f"use {namespace}\\{name};" if namespace else f'require_once __DIR__ . "/{_relative(importer, path)}";'


def _ruby(tree: Tree, importer: str, path: str, name: str) -> str:
    return f'require_relative "{_relative(importer, path).removeprefix("./").removesuffix(".rb")}"'


_BY_FAMILY: dict[str, Callable[[Tree, str, str, str], str]] = {
    "python": _python,
    "javascript": _javascript,
    "go": _go,
    "rust": _rust,
    "java": _java,
    "csharp": _csharp,
    "php": _php,
    "ruby": _ruby,
}


def import_line(tree: Tree, importer: str, path: str, qualified: str) -> str:
    """Of a method, it imports the class. Empty if no import is needed, or the text cannot tell which."""
    write = _BY_FAMILY.get(family_of(path))
    return write(tree, importer, path, qualified.partition(".")[0]) if write and importer != path else ""
