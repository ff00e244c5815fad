"""What a Kotlin file declares, and the names that it takes from its own package or from a wildcard."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.declared import by_first_line, declaration
from theseus_guard.source.languages.java import code_of, named_in_full, own_types
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.walker import Walker, line_of, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_ANNOTATION = r"(?<!\w)@(?:\w+:)?(?:\[[^\]]*\]|[\w.]+(?:\((?:[^()]|\([^()]*\))*+\))?)"


def add_named_imports(walker: Walker, node: "Node") -> None:
    """Completes the imports of a file that has been walked."""
    header = first(node, ":package_header/:qualified_identifier")
    package, line = word_of(header).replace("`", ""), line_of(header or node)
    tokens, code = walker.all_tokens(), code_of(node)
    own = {unit.name for unit in walker.units} | set(_declared(node, private=True)) | own_types(code)
    own.update(written.target.rpartition(".")[2] for written in walker.imports)
    annotations = " ".join(re.findall(_ANNOTATION, code))  # the tokens leave them out
    types = {token.decode() for token in tokens if token[:1].isupper()}
    types = types.union(re.findall(r"(?<![\w.])[A-Z]\w*", annotations)) - own
    called = {name.decode() for name, after in pairwise(tokens) if after in (t.OPEN, b" {") and t.is_name(name)} - own
    walker.imports = [
        *(one._replace(context=" ".join(sorted(types | called))) if one.member else one for one in walker.imports),
        *named_in_full(code, line_of(node)),
        *by_first_line(Import(package, line, "package"), types, code, line_of(node)),
        declaration(package, _declared(node, private=False), line),
    ]


def _declared(file: "Node", private: bool) -> Iterator[str]:
    for node in file.named_children:
        name = first(node, "name | :variable_declaration/:identifier | type")
        if name and (private or b"private" not in map(text_of, select(node, ":modifiers/*"))):
            yield word_of(name).strip("`")
