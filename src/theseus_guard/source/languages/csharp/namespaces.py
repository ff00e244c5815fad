"""A C# file depends on the types that it names, in the namespaces that it can see. A `using` alone links to nothing."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.declared import Declarations, declaration, nearest
from theseus_guard.source.syntax.table import Tree, folders_above
from theseus_guard.source.syntax.walker import Walker, code_children, declared_name, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMED, _USING, _TYPE = "named", "*", "type"
_NOT_CODE = r"(?m)(?s:/\*.*?(?:\*/|\Z))|//.*|\"(?:\\.|[^\"\\\n])*\"|^(?:using|namespace) [\w.]+"
_GLOBAL_USINGS = "global using"  # a namespace of our own, in which they are declared
_TYPES = tuple(f"{kind}_declaration" for kind in "class struct interface enum record delegate".split())
_NEW, _ASSIGNS = t.FIXED + b"new", t.FIXED + b"="


def compilation_unit(walker: Walker, node: "Node") -> None:
    walker.visit(node.children)
    declared = list(_declared(node, ""))
    text = re.sub(_NOT_CODE, lambda match: "\n" * match[0].count("\n"), word_of(node))
    attributes = (f"{name}Attribute" for name in re.findall(r"(?m)^[ \t]*\[([A-Z]\w*)", text))
    named = sorted({*_named_types(walker.all_tokens()), *attributes})
    lines = _first_lines(text, line_of(node))
    for namespace in dict.fromkeys(namespace for namespace, _ in declared) or [""]:
        walker.imports.append(
            declaration(namespace, (declared_name(one) for at, one in declared if at == namespace), 1)
        )
        for name in named:
            word = name.rpartition(".")[2]
            line = lines.get(word) or lines.get(word.removesuffix("Attribute"), 1)
            walker.imports.append(Import(name, line, _NAMED, namespace))


def _first_lines(text: str, start: int) -> dict[str, int]:
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), start):
        for word in re.findall(r"[A-Z]\w*", line):
            lines.setdefault(word, number)
    return lines


def _declared(node: "Node", namespace: str) -> Iterator[tuple[str, "Node"]]:
    for child in node.named_children:
        if child.type in _TYPES:
            yield namespace, child
        elif child.type.endswith("namespace_declaration"):
            inner = f"{namespace}.{declared_name(child)}".lstrip(".")
            yield from _declared(child.child_by_field_name("body") or child, inner)


def _named_types(tokens: Sequence[bytes]) -> set[str]:
    """Methods and properties have capitals too, so a name that is used as one counts only where it must be a type."""
    sure, likely = set(), set()
    members = {token[1:] for token in tokens if token.startswith(t.KEY)}
    for index, token in enumerate(tokens[:-1]):
        if not token[:1].isupper():
            continue
        after = tokens[index + 1]
        if tokens[index - 1] == _NEW or t.is_name(after) or after.startswith(t.KEY):
            sure.add(token)
        elif after in (t.OPEN, _ASSIGNS):
            members.add(token)
        else:
            likely.add(token)
        if after == t.DOT:
            sure.add(_dotted(tokens, index))
    return {name.decode() for name in sure | (likely - members)}


def _dotted(tokens: Sequence[bytes], start: int) -> bytes:
    end = start + 1
    while tokens[end : end + 1] == [t.DOT]:
        end += 2
    return tokens[start] + b"".join(tokens[start + 2 : end : 2])


def using(walker: Walker, node: "Node") -> None:
    keywords = {child.type for child in node.children}
    target = re.sub(r"\s|global::|<.*", "", "".join(map(word_of, code_children(node)[-1:])))
    member = _TYPE if keywords & {"static", "="} else _USING
    walker.add_import(node, target, member)
    if "global" in keywords and member == _USING:
        walker.imports.append(declaration(_GLOBAL_USINGS, [target], line_of(node)))
    walker.tokens.append(t.MODULE + target.encode())


def project_usings(manifest: str) -> list[str]:
    return re.findall(r'<Using\s+Include="([\w.]+)"\s*/>', manifest)


def _outwards(namespace: str) -> list[str]:
    parts = namespace.split(".") if namespace else []
    return [".".join(parts[:size]) for size in range(len(parts), -1, -1)]


class NamespaceResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._types = Declarations(tree, (".cs",))
        self._usings_of: dict[str, list[str]] = {}

    @cached_property
    def _projects(self) -> dict[str, str]:
        return {posixpath.dirname(path): path for path in sorted(self._tree.files) if path.endswith(".csproj")}

    @cached_property
    def _folder_words(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self._tree.files}
        return {word for folder in folders for word in re.split(r"[/.]", folder.lower())}

    def _project(self, path: str) -> str:
        return next((self._projects[folder] for folder in folders_above(path) if folder in self._projects), "")

    def _usings(self, importer: str) -> list[str]:
        """Its own, and those that its project makes global."""
        if importer not in self._usings_of:
            project, shared = self._project(importer), self._types.within(_GLOBAL_USINGS)
            self._usings_of[importer] = [
                *(written.target for written in self._tree.imports(importer) if written.member == _USING),
                *(name for name, paths in shared.items() if project in map(self._project, paths)),
                *(project_usings(self._tree.text(project)) if project else ()),
            ]
        return self._usings_of[importer]

    def _find(self, importer: str, namespaces: Sequence[str], name: str) -> list[str]:
        found = (self._types.files(namespace, name) for namespace in namespaces)
        return nearest(importer, next(filter(None, found), []))

    def _qualified(self, importer: str, around: Sequence[str], dotted: str) -> list[str]:
        """`Core.Money.Zero` looks like `Order.Total.Cents`, so only a folder's name is tried as a namespace."""
        parts = dotted.split(".")
        for size in (size for size in range(1, len(parts)) if parts[size - 1].lower() in self._folder_words):
            namespaces = [".".join([outer, *parts[:size]]).lstrip(".") for outer in around]
            if found := self._find(importer, namespaces, parts[size]):
                return found
        return []

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        if written.member == _TYPE:
            namespace, _, name = written.target.rpartition(".")
            return self._find(importer, [namespace], name)
        if written.member != _NAMED:
            return []
        around = _outwards(written.context)
        if "." in written.target:
            return self._qualified(importer, around, written.target)
        # A type of the file's own namespace, or of one around it, hides one that a `using` brings.
        return self._find(importer, [*around, *self._usings(importer)], written.target)
