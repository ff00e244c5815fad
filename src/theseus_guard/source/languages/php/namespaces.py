"""A PHP file depends on what it `use`s or requires, and on the classes of its own namespace that it names."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.declared import DECLARES, Declarations, declaration, nearest, nodes_at
from theseus_guard.source.languages.included import PathResolver
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.table import Tree
from theseus_guard.source.syntax.walker import Walker, declared_name, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_USE, _QUALIFIED = "use", "qualified"
_CLASS_NAME = rb"(?<![\w$\\])(?<!->)(?<!::)[A-Z]"
_NAMES_SOMETHING_ELSE = frozenset(
    "const_element enum_case method_declaration namespace_name namespace_use_clause qualified_name".split()
)
_DECLARATIONS = (
    "class_declaration",
    "interface_declaration",
    "trait_declaration",
    "enum_declaration",
    "function_definition",
)
# __DIR__ . '/lib/a.php', or 'lib/a.php': the literal with which the path ends.
_PATH = r"""(?s)(.*\.\s*)?["']([^"'$]+)["']\s*\)?"""


def program(walker: Walker, node: "Node") -> None:
    walker.visit(node.children)
    namespace, line, declared = "", 1, []
    for child in node.named_children:
        if child.type == "namespace_definition":
            namespace, line = declared_name(child), line_of(child)
        declared += [(namespace, one) for one in [*select(child, "body/*"), child] if one.type in _DECLARATIONS]
    aliases = {written.context: written.target for written in walker.imports if written.member == _USE}
    for name in _qualified_names(node):
        walker.imports.append(Import(_in_full(word_of(name), namespace, aliases), line_of(name), _QUALIFIED))
    for class_name, first_line in _named_classes(node).items():
        if class_name not in aliases:
            walker.imports.append(Import(f"{namespace}\\{class_name}", first_line, _QUALIFIED))
    for home in dict.fromkeys(home for home, _ in declared):
        walker.imports.append(declaration(home, (declared_name(one) for at, one in declared if at == home), line))


def _named_classes(file: "Node") -> dict[str, int]:
    """Gives the line on which each class is first named without a namespace, in attributes too."""
    lines: dict[str, int] = {}
    for name in nodes_at(file, _CLASS_NAME, "name"):
        is_a_label = name in select(name, "^argument/name")
        if name.parent and name.parent.type not in _NAMES_SOMETHING_ELSE and not is_a_label:
            lines.setdefault(word_of(name), line_of(name))
    return lines


def _qualified_names(file: "Node") -> Iterator["Node"]:
    """Yields the names with a backslash, outside `use` lines."""
    for backslash in nodes_at(file, rb"\\(?=\w+\b(?!\\))", "\\"):
        name = first(backslash, "^qualified_name")
        if name and not select(name, "^namespace_use_clause"):
            yield name


def _in_full(name: str, namespace: str, aliases: dict[str, str]) -> str:
    head, _, rest = name.partition("\\")
    start = aliases.get(head, f"{namespace}\\{head}") if head else ""
    return f"{start}\\{rest}".lstrip("\\")


def use(walker: Walker, node: "Node") -> None:
    prefix = word_of(first(node, ":namespace_name"))
    for clause in select(node, ":namespace_use_clause | body/:namespace_use_clause"):
        target = "\\".join([prefix, word_of(first(clause, "*"))]).lstrip("\\")
        alias = word_of(clause.child_by_field_name("alias")) or target.rpartition("\\")[2]
        walker.imports.append(Import(target, line_of(clause), _USE, alias))
        walker.tokens.append(t.MODULE + target.encode())


def qualified_name(walker: Walker, node: "Node") -> None:
    """`\\count` is `count`: a formatter adds the backslash, for speed."""
    *namespace, name = word_of(node).lstrip("\\").encode().split(b"\\")
    for part in namespace:
        walker.tokens += (t.MODULE + part, t.FIXED + b"\\")
    walker.tokens.append(t.MEMBER + name if namespace else name)


def require(walker: Walker, node: "Node") -> None:
    path = re.fullmatch(_PATH, "".join(map(word_of, select(node, "*"))).removeprefix("("))
    walker.add_import(node, "" if path is None else path[2].lstrip("/") if path[1] else path[2])
    walker.imports[-1] = walker.imports[-1]._replace(context=(path and path[1]) or "")
    walker.leave_out(node)
    walker.visit(node.children)


class NamespaceResolver(PathResolver):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._classes = Declarations(tree, (".php",))

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        if written.member == DECLARES or written.target.endswith("vendor/autoload.php"):
            return []
        if written.member:
            namespace, _, name = written.target.rpartition("\\")
            return nearest(importer, self._classes.files(namespace, name))
        return super().resolve(importer, written)
