"""Reads a file closely enough to prove that two functions mean the same, and to replace one by the other.

`Module` reads any language. Python and JavaScript have an `EditableModule`, which also knows what a file imports and
exports, what it does when it is imported, and how to edit it.
"""

from theseus_guard.source.definitions.javascript import JavaScriptModule
from theseus_guard.source.definitions.module import Module
from theseus_guard.source.definitions.python import PythonModule
from theseus_guard.source.syntax.table import Language

_EDITABLE: dict[str, type[Module]] = {"python": PythonModule, "javascript": JavaScriptModule}


def read_module(language: Language, path: str, content: bytes) -> Module:
    """Raises RefusedError for a file that is not parsed at all."""
    return _EDITABLE.get(language.family, Module)(language, path, content)
