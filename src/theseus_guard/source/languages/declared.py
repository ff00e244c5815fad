"""Imports by name, in languages where any file may declare anything in any namespace.

A file records what it declares as an import of its own kind. So declarations are cached and indexed as imports are,
and a resolver reads only the files of the namespaces that it is asked about.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source.languages import family_of
from theseus_guard.source.syntax.facts import word_key
from theseus_guard.source.syntax.table import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

DECLARES = "declares"


def nodes_at(file: "Node", pattern: bytes, *kinds: str) -> Iterator["Node"]:
    """Yields the leaves of these kinds that start where the pattern matches. It is quicker than a second walk."""
    for match in re.finditer(pattern, file.text or b""):
        start = file.start_byte + match.start()
        leaf = file.descendant_for_byte_range(start, start + 1)
        if leaf is not None and leaf.type in kinds and leaf.start_byte == start:
            yield leaf


def by_first_line(own_namespace: Import, names: Iterable[str], code: str, start: int) -> list[Import]:
    """A file imports from its own namespace by naming things, so each such import stands where its names first do."""
    missing, imports = set(names), []
    for number, line in enumerate(code.split("\n"), start):
        if found := missing.intersection(re.findall(r"\w+", line)):
            imports.append(own_namespace._replace(line=number, context=" ".join(sorted(found))))
            missing -= found
    return [own_namespace._replace(context=" ".join(sorted(missing))), *imports]


def declaration(namespace: str, names: Iterable[str], line: int) -> Import:
    return Import(_index_word(namespace), line, DECLARES, " ".join(sorted(set(names))))


def _index_word(namespace: str) -> str:
    """One word, which only the files that declare something in the namespace hold."""
    return "in__" + re.sub(r"\W", "__", namespace)


def names_in(imports: Iterable[Import]) -> set[str]:
    """All that a file declares."""
    return {name for written in imports if written.member == DECLARES for name in written.context.split()}


def nearest(importer: str, paths: Sequence[str]) -> list[str]:
    """Several projects may declare the same name. The importer's own comes first, with all the parts of its type."""
    if importer in paths:
        return [importer]
    shared = {path: posixpath.commonprefix([path, importer]).count("/") for path in paths}
    return sorted(path for path in paths if shared[path] == max(shared.values()))


def _implied_by(path: str) -> set[str]:
    """Java knows the functions of `money.kt` as those of a class `MoneyKt`."""
    stem, suffix = posixpath.splitext(posixpath.basename(path))
    return {f"{stem[:1].upper()}{stem[1:]}Kt"} if suffix == ".kt" else set()


class Declarations:
    def __init__(self, tree: Tree, suffixes: tuple[str, ...]) -> None:
        self._tree, self._suffixes = tree, suffixes
        self._namespaces: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def _is_present(self) -> bool:
        return any(path.endswith(self._suffixes) for path in self._tree.files)

    def _declaring(self, namespace: str) -> list[str]:
        """Only the files that spell its name are parsed."""
        spelling = self._tree.mentioning(family_of(self._suffixes[0]), namespace) if self._is_present else []
        ours = [path for path in spelling if path.endswith(self._suffixes)]
        return self._tree.holding_among([word_key(_index_word(namespace))], ours)

    def within(self, namespace: str) -> dict[str, list[str]]:
        """The files that declare each name of a namespace."""
        if namespace not in self._namespaces:
            word, files = _index_word(namespace), defaultdict(list)
            for path in self._declaring(namespace):
                names = names_in(written for written in self._tree.imports(path) if written.target == word)
                for name in names | _implied_by(path):
                    files[name].append(path)
            self._namespaces[namespace] = dict(files)
        return self._namespaces[namespace]

    def files(self, namespace: str, name: str) -> list[str]:
        return self.within(namespace).get(name, [])
