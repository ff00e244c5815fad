"""Reads an `#include`, and finds its header without knowing the folders that the build searches."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.languages.included import PathResolver
from theseus_guard.source.syntax.walker import Walker, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SYSTEM = "system"
_TEMPLATES = (".in", ".cmake")  # from which the build makes a header


def include(walker: Walker, node: "Node") -> None:
    path = word_of(node.child_by_field_name("path"))
    walker.add_import(node, path[1:-1] if path[:1] in '"<' else "", _SYSTEM if path.startswith("<") else "")
    walker.tokens.append(t.MODULE + path.encode())
    walker.visit([child for child in node.children if child.is_extra])


class IncludeResolver(PathResolver):
    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        target = re.sub(r"\\+", "/", written.target)
        if not target:
            return None
        if target.startswith("."):
            found = self.beside(importer, target) or self.in_any_case(importer, target)
            return found or (None if self.is_missed(importer, target) else [])
        if written.member == _SYSTEM and "/" not in target:
            # A file called time.h is not <time.h>, unless it lies among the public headers.
            found = self.ending(importer, f"include/{target}")
        else:
            found = self.above(importer, target)
            if not found and not any(self.above(importer, target + suffix) for suffix in _TEMPLATES):
                found = self.ending(importer, target) or self.in_any_case(importer, target)
        return found if len(found) < 2 else None
