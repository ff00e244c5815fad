"""Resolves a Swift import to a target of a package."""

import re
from collections import defaultdict
from collections.abc import Sequence

from theseus_guard.model import Import
from theseus_guard.source.syntax.table import Tree


def unseen_imports(tree: Tree) -> str:
    return "Swift files of one module use each other without an import, so those links are not seen."


class TargetResolver:
    """An import names a module, so it links to every file of that target of a package."""

    def __init__(self, tree: Tree) -> None:
        self._modules = defaultdict(list)
        for path in tree.files:
            target = re.fullmatch(r"(|.*/)Sources/([^/]+)/.*\.swift", path)
            if target and f"{target[1]}Package.swift" in tree.files:
                self._modules[target[2]].append(path)

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        # A folder such as Sources/Combine/ that imports the framework of its name is no target.
        files = self._modules.get(written.target, [])
        return [] if importer in files else files
