"""A PHP file depends on what it `use`s or requires, and on the classes of its own namespace that it names."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.declared import DECLARES, Declarations, declaration, nearest
from theseus_guard.source.languages.included import PathResolver
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.table import Tree
from theseus_guard.source.syntax.walker import Walker, declared_name, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_USE, _QUALIFIED, _OWN = "use", "qualified", "namespace"
_NAMES_A_CONSTANT = (t.FIXED + b"case", t.FIXED + b"const")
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
    named = _named_classes(walker.all_tokens()) - aliases.keys()
    walker.imports = [_in_full(one, namespace, aliases) if one.member == _QUALIFIED else one for one in walker.imports]
    walker.imports.append(Import(namespace, line, _OWN, " ".join(sorted(named))))
    for home in dict.fromkeys(home for home, _ in declared):
        walker.imports.append(declaration(home, (declared_name(one) for at, one in declared if at == home), line))


def _named_classes(tokens: Sequence[bytes]) -> set[str]:
    """A constant or the case of an enum may be spelled as a class is."""
    return {
        token.decode()
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if token[:1].isupper() and (before not in _NAMES_A_CONSTANT or after == t.FIXED + b"::")
    }


def _in_full(written: Import, namespace: str, aliases: dict[str, str]) -> Import:
    head, _, rest = written.target.partition("\\")
    start = aliases.get(head, f"{namespace}\\{head}") if head else ""
    return written._replace(target=f"{start}\\{rest}".lstrip("\\"))


def use(walker: Walker, node: "Node") -> None:
    prefix = word_of(first(node, ":namespace_name"))
    for clause in select(node, ":namespace_use_clause | body/:namespace_use_clause"):
        target = "\\".join([prefix, word_of(first(clause, "*"))]).lstrip("\\")
        alias = word_of(clause.child_by_field_name("alias")) or target.rpartition("\\")[2]
        walker.imports.append(Import(target, line_of(clause), _USE, alias))
        walker.tokens.append(t.MODULE + target.encode())


def qualified_name(walker: Walker, node: "Node") -> None:
    """`\\count` is `count`: a formatter adds the backslash, for speed."""
    written = word_of(node)
    if written.rfind("\\") > 0:
        walker.imports.append(Import(written, line_of(node), _QUALIFIED))
    *namespace, name = written.lstrip("\\").encode().split(b"\\")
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
        if written.member == _OWN:
            known = self._classes.within(written.target)
            return [path for name in written.context.split() for path in nearest(importer, known.get(name, []))]
        if written.member:
            namespace, _, name = written.target.rpartition("\\")
            return nearest(importer, self._classes.files(namespace, name))
        return super().resolve(importer, written)
