"""What `fix` needs from a language, and the edits that all of them share. An edit changes no byte outside it."""

import posixpath
import re
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple, Self

from theseus_guard.model import Import
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.module import Binding, Module, is_within
from theseus_guard.source.syntax.editing import raw_lines
from theseus_guard.source.syntax.walker import end_line_of, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_HEADER_LINES = 2  # a shebang, a coding line and the like stand no lower
# A compiler or a test runner reads these only above the first statement.
_PRAGMA = r"^///\s*<|@(ts-nocheck|ts-check|jsx|flow|jest-environment|vitest-environment)"


class DeclinedError(Exception):
    """The mend is not made. The message gives the cause."""


class Edit(NamedTuple):
    """New text for a range of `Module.source`."""

    start: int
    end: int
    text: str = ""


class Replacement(NamedTuple):
    """The code that takes the place of a copy."""

    import_edit: Edit
    in_place: str = ""  # a statement that keeps the copy's name or its export


class EditableModule(Module, ABC):
    has_keyword_arguments = False

    @abstractmethod
    def first_work(self) -> "Node | None":
        """Gives the first code that may have an effect beyond this file when it is imported."""

    @abstractmethod
    def check_replaceable(self, copy: Definition, home: "EditableModule", original: Definition) -> None:
        """Raises DeclinedError for whatever this language does not allow."""

    @abstractmethod
    def exporting(self, function: Definition) -> Self:
        """Gives the file, edited if need be so that others can import the function."""

    @abstractmethod
    def importing(self, copy: Definition, home: Self, original: str, source: str, is_shared: bool) -> Replacement:
        """Gives the copy's name to the function `original` of `source`. With `is_shared`, other files use that name."""

    @abstractmethod
    def aliasing(self, copy: Definition, original: str) -> str:
        """Gives a statement that makes the copy's name stand for another function of this file."""

    @abstractmethod
    def removable_part(self, binding: Binding) -> "Node | None":
        """Gives what to delete once nothing in the file uses the name, or None to leave it."""

    def keywords_passed_to(self, name: str) -> set[str] | None:
        """Gives the names of the arguments that this file passes to a function, or None if they cannot be known."""
        return set()

    def passes_on(self, name: str) -> bool:
        """Says whether this file hands a function to code that may go by its name or its docstring."""
        return False

    def is_exported_whole_by(self, text: str) -> bool:
        """Says whether another file, with this text, exports whatever this one does."""
        return False

    def names_taken_by(self, text: str) -> set[str]:
        """Gives the names that another file, with this text, may take from this one without an export."""
        return set()

    @abstractmethod
    def is_mocked_by(self, text: str, names: Collection[str], is_home: bool) -> bool:
        """Says whether a test replaces one of these names here, so that it matters which file uses the name."""

    @abstractmethod
    def is_at_hand(self, package: str, loaded: Collection[str]) -> bool:
        """Says whether a package comes with the runtime of a program that has loaded these others."""

    def never_loaded(self) -> list[Import]:
        """Gives the imports that the compiler drops although nothing marks them as types."""
        return []

    def verify(self, before: bytes) -> None:
        """Raises DeclinedError if a second parser finds that the edits since `before` broke the file."""

    @property
    def short_name(self) -> str:
        """Gives a word that every import of this file holds, unless it is a mere dot."""
        folder, name = posixpath.split(self.path)
        is_folder_file = re.fullmatch(self.language.folder_files, name)
        return posixpath.basename(folder) if is_folder_file else posixpath.splitext(name)[0]

    def statement_of(self, node: "Node") -> "Node":
        while node.parent and node.parent != self.root:
            node = node.parent
        return node

    def statement_at(self, offset: int) -> "Node":
        return next(node for node in self.root.children if offset < node.end_byte)

    def has_attributes(self, name: str) -> bool:
        """Says whether the file reads or sets a member of a function, such as its name."""
        member = rb"(?!\.(call|apply|bind)\b)\.[\w$]"
        is_code = (node for node in self.mentions(name) if node.type == "identifier")
        return any(re.match(member, self.source[node.end_byte : node.end_byte + 8]) for node in is_code)

    def first_line_of_work(self) -> int:
        work = self.first_work()
        return line_of(work) if work else 0

    def is_used_outside(self, name: str, part: "Node") -> bool:
        return any(not is_within(node, part) for node in self.mentions(name))

    def line_start(self, offset: int) -> int:
        return self.source.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """Gives the offset after the line's ending."""
        return self.source.find(b"\n", offset) + 1 or len(self.source)

    def has_own_lines(self, node: "Node") -> bool:
        before = self.source[self.line_start(node.start_byte) : node.start_byte]
        return not before.strip() and not self.source[node.end_byte : self.line_end(node.end_byte)].strip()

    def comments_above(self, statement: "Node") -> list["Node"]:
        """Gives the comments that stand directly above a statement, less those that speak for the whole file."""
        by_last_line = {end_line_of(node): node for node in self.walker.comments if self.has_own_lines(node)}
        found, line = [], line_of(statement)
        while comment := by_last_line.get(line - 1):
            line = line_of(comment)
            if (line <= _HEADER_LINES and self.is_directive(comment)) or re.search(_PRAGMA, word_of(comment)):
                break
            found.append(comment)
        return found[::-1]

    def start_with_comments(self, statement: "Node") -> int:
        return self.line_start([*self.comments_above(statement), statement][0].start_byte)

    def is_directive(self, comment: "Node") -> bool:
        text = word_of(comment)
        return text.startswith("#!") or bool(re.match(rf"[#/*\s]*({self.language.directives})", text))

    def as_comment(self, node: "Node") -> str:
        """Gives a comment or a docstring as the whole lines of a comment, without their indent."""
        lines = [line.strip() for line in word_of(node).splitlines()]
        return "".join(f" {line}\n" if line.startswith("*") else f"{line}\n" for line in lines)

    def before_first_name(self, item: "Node", text: str) -> Edit:
        """Adds a name to a list, on a line of its own if the first name has one."""
        indent = self.source[self.line_start(item.start_byte) : item.start_byte].decode()
        return Edit(item.start_byte, item.start_byte, f"{text}, " if indent.strip() else f"{text},\n{indent}")

    def after_line_of(self, node: "Node", lines: str) -> Edit:
        end = self.line_end(node.end_byte)
        return Edit(end, end, lines if self.source[:end].endswith(b"\n") else "\n" + lines.removesuffix("\n"))

    def edited(self, edits: Iterable[Edit]) -> Self:
        """Applies edits that do not overlap. New lines end as the line that they are written into."""
        mark = BOM_UTF8 if self.content.startswith(BOM_UTF8) else b""
        content = self.content.removeprefix(mark)
        lines = [*raw_lines(self.language, content), b""]
        encoding = self.language.encoding(self.content).removesuffix("-sig")
        try:
            for edit in sorted(edits, reverse=True):
                start, end = (self._offset_in(lines, offset, encoding) for offset in (edit.start, edit.end))
                ending = re.compile(rb"\r\n?|\n").search(content, start) or re.search(rb"\r\n?|\n", content)
                text = edit.text.encode(encoding).replace(b"\n", ending[0] if ending else b"\n")
                content = content[:start] + text + content[end:]
        except UnicodeError:
            raise DeclinedError(f"the encoding of {self.path} cannot hold the edit") from None
        return type(self)(self.language, self.path, mark + content)

    def _offset_in(self, lines: list[bytes], offset: int, encoding: str) -> int:
        """Turns an offset in the source as it was parsed into one in the lines as they are stored."""
        row = self.source.count(b"\n", 0, offset)
        before = self.source[self.line_start(offset) : offset].decode().encode(encoding)
        if not lines[row].startswith(before):
            raise DeclinedError(f"line {row + 1} of {self.path} is not valid {encoding}")
        return sum(map(len, lines[:row])) + len(before)
