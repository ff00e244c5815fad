"""One parsed file, and edits of its bytes."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.parsing import RefusedError, decoded, first_error_line, parse
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import word_of

if TYPE_CHECKING:
    from tree_sitter import Node

SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx")
TYPESCRIPT_SUFFIXES = SUFFIXES[4:]
FUNCTIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
)


class Script(NamedTuple):
    path: str
    language: Language
    source: bytes  # UTF-8, with LF line ends
    root: "Node"


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes


def read_script(path: str, content: bytes) -> Script:
    language = language_of(path)
    if language is None or not path.endswith(SUFFIXES):
        raise TheseusError(f"{path} is not a JavaScript or TypeScript file")
    try:
        source = decoded(language, content)
    except RefusedError as error:
        raise TheseusError(f"{path} cannot be read: {error}") from error
    root = parse(language, source)
    if root.has_error:
        raise TheseusError(f"{path} cannot be read: it has a syntax error at line {first_error_line(root)}")
    return Script(path, language, source, root)


def descendants(node: "Node", stop_at: tuple[str, ...] = ()) -> Iterator["Node"]:
    """Gives the node and all named nodes in it, in the order of the text, but nothing inside those of `stop_at`."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if node.type not in stop_at:
            waiting += reversed(node.named_children)


def field(node: "Node", name: str) -> str:
    return word_of(node.child_by_field_name(name))


def replacing(node: "Node", text: bytes) -> Edit:
    return Edit(node.start_byte, node.end_byte, text)


def edited(source: bytes, edits: Iterable[Edit]) -> bytes:
    """The edits must not overlap. Those at one position keep their order."""
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        pieces += [source[position : edit.start], edit.text]
        position = edit.end
    return b"".join([*pieces, source[position:]])
