"""Source bytes -> a syntax tree, within stated limits. A grammar is loaded when its first file appears."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import Walker, action_table, line_of

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node, Parser

MAX_SOURCE_BYTES = 5 * 1024 * 1024
MAX_NESTING = 25_000
_FRAMES_PER_LEVEL = 5

# Decoding gives the replacement character for a byte that is not UTF-8, which is still some letter. Where the file
# itself has that character, an editor has destroyed the letter. A check must be able to tell the two apart.
LOST_CHARACTER = "\N{OBJECT REPLACEMENT CHARACTER}"

_grammars: dict[str, "Grammar"] = {}
_tables: dict[tuple[str, bool], list[Any]] = {}


class RefusedError(ValueError):
    """The file is not parsed at all; the message says why."""


def grammar_of(language: Language) -> "Grammar":
    from tree_sitter import Language as Grammar

    if language.name not in _grammars:
        wheel, function = language.grammar
        _grammars[language.name] = Grammar(getattr(_binding_of(wheel), function)())
    return _grammars[language.name]


def _binding_of(wheel: str) -> ModuleType:
    """Loads only the compiled part of a grammar. Its package would import a tenth of what a warm check does."""
    package = find_spec(wheel)
    binding = package and PathFinder.find_spec(f"{wheel}._binding", package.submodule_search_locations)
    return module_from_spec(binding) if binding else import_module(wheel)


def actions_of(language: Language, annotations: bool) -> list[Any]:
    key = (language.name, annotations)
    if key not in _tables:
        _tables[key] = action_table(grammar_of(language), language.syntax, annotations)
    return _tables[key]


def dialect_of(language: Language, content: bytes) -> Language:
    """The language of one file, where its suffix does not say which grammar reads it."""
    return language.dialect(content) if language.dialect else language


def decoded(language: Language, content: bytes) -> bytes:
    if len(content) > MAX_SOURCE_BYTES:
        raise RefusedError(f"it is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB")
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise RefusedError("it is saved as UTF-16; save it as UTF-8")
    if b"\0" in content[:8000]:
        raise RefusedError("it is binary, or has a NUL byte")
    if re.match(rb"version https://git-lfs\S+\r?\noid ", content):
        raise RefusedError("it is a Git LFS pointer")
    content = content.replace("\N{REPLACEMENT CHARACTER}".encode(), LOST_CHARACTER.encode())
    try:
        source = language.decode(content).encode()
    except (UnicodeError, SyntaxError, LookupError) as error:
        raise RefusedError(f"its encoding is wrong ({error})") from error
    return language.embedded(source) if language.embedded else source


def parse(language: Language, source: bytes) -> "Node":
    """`source` is UTF-8, with LF line ends."""
    from tree_sitter import Parser

    parser = Parser(grammar_of(language))
    shown = language.prepare(source) if language.prepare else source
    root = _parsed_to_the_end(language, parser, shown, source)
    if root.has_error:
        from theseus_guard.source.syntax.gaps import respelled

        if (mended := respelled(shown, language.gaps, parser)) != shown:
            root = _parsed_to_the_end(language, parser, mended, source)
    return root


def _parsed_to_the_end(language: Language, parser: "Parser", shown: bytes, source: bytes) -> "Node":
    """Where the grammar skipped the end of the file without an error, it is made to give one."""
    root = _parsed_as(parser, shown, source)
    if language.skips_to_the_end:
        read_up_to = root.children[-1].end_byte if root.child_count else 0
        if shown[read_up_to:].replace(b";", b"").strip():
            return _parsed_as(parser, shown + language.skips_to_the_end, source)
    return root


def _parsed_as(parser: "Parser", shown: bytes, source: bytes) -> "Node":
    if shown is source:
        return parser.parse(source).root_node
    buffer = bytearray(shown)
    root = parser.parse(buffer).root_node
    buffer[: len(source)] = source  # nodes read their text from it
    return root


def parse_part(language: Language, source: bytes, holder: "Node", start: int, end: int) -> "Node":
    """A node of its own for a part of a token. `start` and `end` are offsets in the text of that token."""
    from tree_sitter import Parser, Range

    def point(offset: int) -> tuple[int, int]:
        row = holder.start_point[0] + source.count(b"\n", holder.start_byte, offset)
        return row, offset - source.rfind(b"\n", 0, offset) - 1

    first, last = holder.start_byte + start, holder.start_byte + end
    parser = Parser(grammar_of(language), included_ranges=[Range(point(first), point(last), first, last)])
    return parser.parse(source).root_node.children[0]


def walked(language: Language, source: bytes, kind: type[Walker] = Walker) -> Walker:
    root = parse(language, source)
    walker = kind(language.syntax, actions_of(language, annotations=False), source, root)
    with deep_recursion():
        walker.visit((root,))
    return walker


def first_error_line(node: "Node") -> int:
    if not node.has_error:
        return 0
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return line_of(node)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Calls between Python functions take no C stack, so a long operator chain needs only a higher limit."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + MAX_NESTING * _FRAMES_PER_LEVEL)
    try:
        yield
    except RecursionError:
        raise RefusedError(f"it is nested deeper than the limit of {MAX_NESTING:,} levels") from None
    finally:
        sys.setrecursionlimit(usual)
