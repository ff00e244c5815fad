"""How one file would import a name from another, and which other files that would load."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from theseus_guard.model import Import
from theseus_guard.source.manifests import read_json, table
from theseus_guard.source.packages import Package, package_of
from theseus_guard.source.syntax.table import Tree, folders_above, joined

_SCRIPT_SUFFIX = r"\.[cm]?[jt]sx?$"
_NEIGHBOURS_ASKED = 20  # for the style of their imports


class Project(Tree, Protocol):
    def family(self, path: str) -> str: ...

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None: ...


def import_source(project: Project, importer: str, path: str) -> str | None:
    """Gives the words by which `importer` would name the file in an import, or None if there are none that work.

    The answer is empty for a language whose imports do not name files.
    """
    propose = {"python": _python_modules, "javascript": _javascript_specifiers}.get(project.family(path))
    if propose is None:
        return ""
    known = [written.target for written in project.imports(importer)]
    for source in (*known, *propose(project, importer, path)):
        if project.resolve(importer, Import(source, 0)) == [path]:
            return source
    return None


def _python_modules(project: Project, importer: str, path: str) -> Iterator[str]:
    module = path.removesuffix(".py").removesuffix("/__init__")
    package = _top_package(project, path)
    is_relative = any(written.target.startswith(".") for written in project.imports(importer))
    if package and is_relative and package == _top_package(project, importer):
        steps = _relative(importer, module).removeprefix("./").split("/")
        yield "." * (1 + steps.count("..")) + ".".join(step for step in steps if step.strip("."))
    roots = [posixpath.dirname(package)] if package else []
    roots += _roots_in_use(project, importer)
    # Python puts the folder of a script on its path.
    if re.search(r"(?m)^(#!|if __name__|[\w.]+\()", project.text(importer)):
        roots.append(posixpath.dirname(importer))
    else:
        roots += [folder for folder in folders_above(path) if posixpath.basename(folder) == "src"]
        roots += reversed(list(folders_above(path)))
    for root in roots:
        dotted = module.removeprefix(f"{root}/").split("/")
        if module.startswith(f"{root}/".lstrip("/")) and all(map(str.isidentifier, dotted)):
            yield ".".join(dotted)


def _top_package(project: Project, path: str) -> str:
    packages = [folder for folder in folders_above(path) if folder and f"{folder}/__init__.py" in project.files]
    return next((folder for folder in reversed(packages) if posixpath.basename(folder) != "src"), "")


def _roots_in_use(project: Project, path: str) -> list[str]:
    """Gives the folders that must be on `sys.path` for the imports of this file, and for those of it, to work."""
    stem = posixpath.basename(path).removesuffix(".py")
    roots = []
    for importer in (path, *project.mentioning("python", stem)[:_NEIGHBOURS_ASKED]):
        for written in project.imports(importer):
            for target in project.resolve(importer, written) or ():
                root, found, _ = f"/{target}".partition("/" + written.target.replace(".", "/"))
                if found and not written.target.startswith(".") and path in (importer, target):
                    roots.append(root.lstrip("/"))
    return roots


def _javascript_specifiers(project: Project, importer: str, path: str) -> Iterator[str]:
    package = package_of(project, path, "javascript")
    if package and package != package_of(project, importer, "javascript"):
        yield from _entry_points(project, package, path)
        # A relative path may leave its package only where the file has such imports already.
        targets = [project.resolve(importer, one) for one in project.imports(importer) if one.target.startswith(".")]
        if not any(package_of(project, found[0], "javascript") == package for found in targets if found):
            return
    relative, suffix = _relative(importer, path), _suffix_in_use(project, importer)
    if re.fullmatch(r"\.[cm]?tsx?", suffix):
        yield relative
    elif suffix or re.search(r"\.[cm][jt]s$", path):
        yield re.sub(r"\.([cm]?)tsx?$", r".\1js", relative)
    else:
        yield re.sub(rf"(/index)?{_SCRIPT_SUFFIX}", "", relative)


def _entry_points(project: Project, package: Package, path: str) -> Iterator[str]:
    """Gives the names under which another package might reach this file. A table of `exports` hides all others."""
    from theseus_guard.source.languages.javascript.manifests import matches

    manifest = read_json(project.text(joined(package.folder, "package.json")))
    inside = re.sub(rf"(/index)?{_SCRIPT_SUFFIX}", "", posixpath.relpath(path, package.folder or "."))
    yield package.name
    if "exports" not in manifest:
        yield f"{package.name}/{inside}"
    steps = inside.split("/")
    for start in range(len(steps)):
        subpath = "/".join(steps[start:])
        if any(matches(table(manifest, "exports"), f"./{subpath}")):
            yield f"{package.name}/{subpath}"


def _suffix_in_use(project: Project, importer: str) -> str:
    """Gives the suffix with which relative imports end here; it is empty if they have none."""
    folder = posixpath.dirname(importer)
    neighbours = (
        path for path in project.files if posixpath.dirname(path) == folder and re.search(_SCRIPT_SUFFIX, path)
    )
    for path in (importer, *islice(neighbours, _NEIGHBOURS_ASKED)):
        for written in project.imports(path):
            found = project.resolve(path, written) if written.target.startswith(".") else None
            if found and re.search(_SCRIPT_SUFFIX, found[0]):
                return "".join(re.findall(_SCRIPT_SUFFIX, written.target))
    if importer.endswith((".js", ".mjs")):
        return ".js"  # Node needs it, and bundlers allow it
    configs = [joined(above, "tsconfig.json") for above in folders_above(importer)]
    is_for_node = any(
        re.search(r'(?i)"node(1\d|2\d|next)"', project.text(one)) for one in configs if one in project.files
    )
    return ".js" if is_for_node else ""


def _relative(importer: str, path: str) -> str:
    relative = posixpath.relpath("/" + path, "/" + posixpath.dirname(importer))
    return relative if relative.startswith("..") else f"./{relative}"


def _declared(project: Project, path: str, keyword: str) -> str:
    return "".join(re.findall(rf"(?m)^\s*{keyword}\s+([\w.\\/-]+)", project.text(path))[:1])


def _named(name: str, alias: str, word: str = " as ") -> str:
    return f"{name}{word}{alias}" if alias else name


def _python(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    module = import_source(project, importer, path)
    return f"from {module} import {_named(name, alias)}" if module else ""


def _javascript(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    source = import_source(project, importer, path)
    if not source:
        return ""
    if re.search(rf"(?m)^export default (async |function\*? |class )*{re.escape(name)}\b", project.text(path)):
        return f'import {alias or name} from "{source}"'
    if not re.search(r"(?m)^(import|export)\b", project.text(path) + "\n" + project.text(importer)):
        return f'const {{ {_named(name, alias, ": ")} }} = require("{source}")'
    return f'import {{ {_named(name, alias)} }} from "{source}"'


def _go(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    folder, package = posixpath.dirname(path), package_of(project, path, "go")
    if package is None or folder == posixpath.dirname(importer):
        return ""
    return f'import "{joined(package.name, folder.removeprefix(package.folder).lstrip("/"))}"'


def _rust(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    crate, _, inside = f"/{path}".rpartition("/src/")
    is_own = f"/{importer}".startswith(f"{crate}/src/")
    modules = re.sub(r"(^|/)(mod|lib|main)$", "", inside.removesuffix(".rs")).split("/")
    package = package_of(project, path, "rust")
    root = "crate" if is_own else (package.name if package else posixpath.basename(crate)).replace("-", "_")
    return f"use {'::'.join(filter(None, [root, *modules, _named(name, alias)]))};"


def _java(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    if alias:
        return ""  # Java cannot rename an import
    package = _declared(project, path, "package")
    return f"import {package}.{name};" if package not in ("", _declared(project, importer, "package")) else ""


def _csharp(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    namespace = _declared(project, path, "namespace")
    return f"using {namespace};" if namespace not in ("", _declared(project, importer, "namespace")) else ""


def _php(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    namespace = _declared(project, path, "namespace")
    if not namespace:
        return f'require_once __DIR__ . "/{_relative(importer, path)}";'
    is_function = re.search(rf"(?m)^function {re.escape(name)}\b", project.text(path))
    return f"use {'function ' if is_function else ''}{namespace}\\{_named(name, alias)};"


def _ruby(project: Project, importer: str, path: str, name: str, alias: str) -> str:
    return f'require_relative "{_relative(importer, path).removeprefix("./").removesuffix(".rb")}"'


_BY_FAMILY: dict[str, Callable[[Project, str, str, str, str], str]] = {
    "python": _python,
    "javascript": _javascript,
    "go": _go,
    "rust": _rust,
    "java": _java,
    "csharp": _csharp,
    "php": _php,
    "ruby": _ruby,
}


def import_line(project: Project, importer: str, path: str, qualified: str, alias: str = "") -> str:
    """For a method, it imports the class. It is empty if no import is needed, or the text cannot tell which."""
    write = _BY_FAMILY.get(project.family(path))
    return write(project, importer, path, qualified.partition(".")[0], alias) if write and importer != path else ""


def loaded_with(project: Project, importer: str, path: str) -> list[str]:
    """Gives the files that an import of `path` loads first. It gives none where imports may run in a circle."""
    family, folder = project.family(path), posixpath.dirname(path)
    if family == "python":
        above = set(folders_above(path)) - set(folders_above(importer))
        return [path, *sorted(file for one in above if (file := joined(one, "__init__.py")) in project.files)]
    if family == "go" and folder != posixpath.dirname(importer):
        return [file for file in project.files if posixpath.dirname(file) == folder and file.endswith(".go")]
    return [path] if family == "javascript" else []
