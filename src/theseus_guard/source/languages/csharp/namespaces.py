"""A C# file depends on the types that it names, in the namespaces and projects that it can see.

A `using` alone links to nothing.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.csharp.type_names import (
    TYPE_DECLARATIONS,
    may_be_a_property,
    named_types,
    with_arity,
)
from theseus_guard.source.languages.declared import Declarations, declaration, nearest
from theseus_guard.source.manifests import xml_includes
from theseus_guard.source.packages import manifests_allow, package_of
from theseus_guard.source.syntax.selectors import first
from theseus_guard.source.syntax.table import Tree
from theseus_guard.source.syntax.walker import Walker, code_children, declared_name, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_FAMILY = "csharp"
_NAMED, _USING, _ALIAS = "named", "*", "alias"
_TYPE_OR_PROPERTY = "type or property"  # its target runs on to the member that is used
_GLOBAL_USINGS = "global using"  # a namespace of our own, in which they are declared


def compilation_unit(walker: Walker, node: "Node") -> None:
    walker.visit(node.children)
    declared = list(_declared(node, ""))
    for namespace in dict.fromkeys(namespace for namespace, _ in declared):
        names = [_name_of(one) for home, one in declared if home == namespace]
        walker.imports.append(declaration(namespace, names, 1))
    aliases = {written.context: written.target for written in walker.imports if written.member == _ALIAS}
    first_lines: dict[tuple[str, str, str], int] = {}
    for name, (head, *rest) in named_types(node):
        around = [namespace for namespace, one in declared if one.start_byte <= name.start_byte < one.end_byte]
        dotted = ".".join([aliases.get(head, head), *rest])
        kind = _TYPE_OR_PROPERTY if may_be_a_property(name) else _NAMED
        first_lines.setdefault((dotted, kind, around[0] if around else ""), line_of(name))
    for (dotted, kind, namespace), line in first_lines.items():
        walker.imports.append(Import(dotted, line, kind, namespace))


def _declared(node: "Node", namespace: str) -> Iterator[tuple[str, "Node"]]:
    """Yields each outermost type with its namespace."""
    for child in node.named_children:
        if child.type in TYPE_DECLARATIONS:
            yield namespace, child
        elif child.type.endswith("namespace_declaration"):
            inner = f"{namespace}.{declared_name(child)}".lstrip(".")
            yield from _declared(child.child_by_field_name("body") or child, inner)


def _name_of(declared: "Node") -> str:
    return with_arity(declared_name(declared), first(declared, ":type_parameter_list"))


def using(walker: Walker, node: "Node") -> None:
    keywords = {child.type for child in node.children}
    written = "".join(map(word_of, code_children(node)[-1:]))
    target = re.sub(r"\s|global::|<.*", "", written)
    walker.tokens.append(t.MODULE + target.encode())
    if keywords & {"static", "="}:
        generic = first(node, ":qualified_name/name/:type_argument_list")
        walker.imports.append(Import(with_arity(target, generic), line_of(node), _ALIAS, declared_name(node)))
        return
    walker.add_import(node, target, _USING)
    if "global" in keywords:
        walker.imports.append(declaration(_GLOBAL_USINGS, [target], line_of(node)))


def layout(file_name: str, text: str) -> object:
    return xml_includes(text, "Using", "ProjectReference", "PackageReference", "Reference", "Compile")


def _outwards(namespace: str) -> list[str]:
    """`Shop.Core` gives itself, `Shop`, and the global namespace."""
    parts = namespace.split(".") if namespace else []
    return [".".join(parts[:size]) for size in range(len(parts), -1, -1)]


class NamespaceResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._types = Declarations(tree, (".cs",))
        self._usings = cache(self._read_usings)
        self._words = cache(lambda path: set(re.findall(r"\w+", tree.text(path))))
        self._project = cache(lambda path: package_of(tree, path, _FAMILY))

    def _read_usings(self, importer: str) -> list[str]:
        """Gives the file's own usings, and those that its project makes global."""
        project = self._project(importer)
        usings = [written.target for written in self._tree.imports(importer) if written.member == _USING]
        for name, paths in self._types.within(_GLOBAL_USINGS).items():
            if project in map(self._project, paths):
                usings.append(name)
        if project:
            usings += xml_includes(self._tree.text(project.manifest), "Using")
        return usings

    def _can_see(self, importer: str, path: str) -> bool:
        """A file outside every project may be compiled into any."""
        return self._project(path) is None or manifests_allow(self._tree, importer, path, _FAMILY)

    def _find(self, importer: str, namespaces: Sequence[str], name: str, member: str = "") -> list[str]:
        """With a `member`, the type counts only if one of its files has that word."""
        for namespace in namespaces:
            visible = [path for path in self._types.files(namespace, name) if self._can_see(importer, path)]
            if visible and (not member or any(member in self._words(path) for path in visible)):
                return self._main_part(importer, visible, name)
        return []

    def _main_part(self, importer: str, paths: Sequence[str], name: str) -> list[str]:
        """A partial type may have parts in many folders. To name it is to depend on the one where it is at home."""
        if importer in paths:
            return []
        project = self._project(nearest(importer, paths)[0])
        parts = [path for path in paths if self._project(path) == project]
        file_name = f"/{name.partition('`')[0]}.cs"
        named_after_it = [path for path in parts if f"/{path}".endswith(file_name)]
        return nearest(importer, named_after_it or parts)[:1]

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        if written.member not in (_NAMED, _ALIAS, _TYPE_OR_PROPERTY):
            return []
        parts = written.target.split(".")
        around = _outwards(written.context if written.member != _ALIAS else "")
        member = parts[1].partition("`")[0] if written.member == _TYPE_OR_PROPERTY else ""
        # A type of the file's own namespace, or of one around it, hides one that a `using` brings.
        if found := self._find(importer, [*around, *self._usings(importer)], parts[0], member):
            return found
        for size in range(1, len(parts)):
            namespaces = [".".join([outer, *parts[:size]]).lstrip(".") for outer in around]
            if found := self._find(importer, namespaces, parts[size]):
                return found
        return []
