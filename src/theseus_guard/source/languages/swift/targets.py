"""Resolves a Swift import to a target that a `Package.swift` declares. The manifest is read as text, and never run."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from theseus_guard.model import Import
from theseus_guard.source.languages.declared import nearest
from theseus_guard.source.manifests import bracket_items, code_tokens
from theseus_guard.source.syntax.table import Tree, joined

_TARGET_KINDS = ("target", "executableTarget", "macro")
_USUAL_FOLDERS = ("Sources", "Source", "src", "srcs")


def unseen_imports(tree: Tree) -> str:
    return "Swift files of one module use each other without an import, so those links are not seen."


def _literal_arguments(tokens: list[str]) -> dict[str, str]:
    """Gives the labelled arguments that are plain strings, of the call whose bracket starts `tokens`."""
    arguments = {}
    for item in bracket_items(tokens):
        if len(item) == 3 and item[1] == ":" and item[2].startswith('"'):
            arguments[item[0]] = item[2].strip('"')
    return arguments


def _declared_paths(tokens: list[str]) -> dict[str, str]:
    """Gives the `path:` of each target that has one."""
    paths = {}
    for position, token in enumerate(tokens):
        if token in _TARGET_KINDS and tokens[position + 1 : position + 2] == ["("]:
            arguments = _literal_arguments(tokens[position + 1 :])
            if "name" in arguments and "path" in arguments:
                paths[arguments["name"]] = arguments["path"]
    return paths


def layout(file_name: str, text: str) -> object:
    return [token for token in code_tokens(text) if re.fullmatch(r'"[A-Za-z_.][\w./ -]*"', token)]


def _targets(tree: Tree, manifest: str, sources: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields the name and the folder of each target of one package."""
    package, tokens = posixpath.dirname(manifest), code_tokens(tree.text(manifest))
    declared = {name: joined(package, path) for name, path in _declared_paths(tokens).items()}
    yield from declared.items()
    # Targets are often made by a helper function, so any folder in the usual place counts if the manifest names it.
    words = {token.strip('"') for token in tokens}
    lists_its_targets = not words.isdisjoint(_TARGET_KINDS)
    for usual in _USUAL_FOLDERS:
        parent = joined(package, usual)
        names = {path[len(parent) + 1 :].partition("/")[0] for path in sources if path.startswith(f"{parent}/")}
        for name in sorted(names - declared.keys()):
            folder = f"{parent}/{name}"
            is_in_another = any(_holds(other, folder) for other in declared.values())
            if not is_in_another and (f'"{name}"' in tokens or not lists_its_targets):
                yield name, folder


def _holds(folder: str, path: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


class TargetResolver:
    """An import names a module, so it links to every file of that target."""

    def __init__(self, tree: Tree) -> None:
        swift = [path for path in tree.files if path.endswith(".swift")]
        manifests = [path for path in swift if posixpath.basename(path) == "Package.swift"]
        self._sources = [path for path in swift if path not in manifests]
        self._folders = defaultdict(list)
        for manifest in manifests:
            for name, folder in _targets(tree, manifest, self._sources):
                self._folders[re.sub(r"\W", "_", name)].append(folder)  # `shop-core` is imported as `shop_core`

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        folders = self._folders.get(written.target)
        if not folders:
            return []
        files = [path for path in self._sources if any(_holds(folder, path) for folder in folders)]
        if importer in files:
            return []  # a target that has the name of a framework imports that framework
        return nearest(importer, files) if len(folders) > 1 else files
