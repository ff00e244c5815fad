"""A closely read file: its comments, the code that each governs, and the function or class that holds it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from theseus_guard.model import Comment, Outline, Scope, Span
from theseus_guard.rules.reasons.prose import Prose, read_prose
from theseus_guard.rules.reasons.recognition import TeamWords
from theseus_guard.rules.reasons.text import words_of
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.comments import keywords_of
from theseus_guard.source.syntax.table import Language

Code = tuple[bytes, ...]  # tokens


class Document:
    """`unread` holds the words of the lines that a syntax error spoils. A refused file is not readable at all."""

    def __init__(
        self,
        path: str,
        language: Language,
        outline: Outline,
        team: TeamWords,
        is_readable: bool = True,
        unread: str = "",
    ) -> None:
        self.path, self.language, self.outline, self.team = path, language, outline, team
        self.is_readable, self.unread = is_readable, unread
        self.remarks = [Remark(self, comment) for comment in outline.comments]
        self._statement_counts: dict[int, Counter[Code]] = {}

    def code(self, extent: Span | Scope) -> Code:
        return tuple(self.outline.tokens[extent.start : extent.end])

    @cached_property
    def statements(self) -> dict[int, list[Span]]:
        """Lists the statements of each scope, by the number of the scope."""
        by_scope = defaultdict(list)
        for span in self.outline.spans:
            if span.statement and span.end > span.start:
                by_scope[span.scope].append(span)
        return by_scope

    def statement_counts(self, scope: int) -> Counter[Code]:
        if scope not in self._statement_counts:
            self._statement_counts[scope] = Counter(map(self.code, self.statements[scope]))
        return self._statement_counts[scope]

    @cached_property
    def remarks_on(self) -> dict[int, list["Remark"]]:
        """Lists the comments by the index of the first token that they govern."""
        by_start = defaultdict(list)
        for remark in self.remarks:
            if remark.spans:
                by_start[remark.spans[0].start].append(remark)
        return by_start

    @cached_property
    def documentation(self) -> dict[str, list["Remark"]]:
        """Lists the docstrings and doc comments by the short name of the function or class that they are on."""
        by_name = defaultdict(list)
        for remark in self.remarks:
            subject = remark.container if remark.is_docstring else None
            if remark.comment.kind == "doc" and remark.spans:
                subject = self.defined_by(remark.spans[0])
            if subject:
                by_name[subject.short_name].append(remark)
        return by_name

    def directives_on(self, spans: Sequence[Span]) -> set[str]:
        """Names the tool directives, such as `noqa`, that stand in this code or on the line above it."""
        first = bisect_left(self.remarks, spans[0].line - 1, key=lambda remark: remark.comment.end_line)
        end = bisect_left(self.remarks, spans[-1].end_line + 1, key=lambda remark: remark.comment.line)
        text = "\n".join(remark.comment.text for remark in self.remarks[first:end])
        return {match[0].strip() for match in re.finditer(rf"(?m)^ *({self.language.directives})", text)}

    def defined_by(self, span: Span) -> "Container | None":
        """Finds the function or class of which this piece of code is the definition."""
        scopes = self.outline.scopes
        number = bisect_left(scopes, span.start, lo=1, key=lambda scope: scope.start)
        if number < len(scopes) and scopes[number].start < span.end and scopes[number].end_line == span.end_line:
            return Container(self, number)
        return None

    def outermost_statement(self, span: Span) -> Span:
        """Steps out to the whole statement around a piece of code, within its function, class or module."""
        spans, outermost = self.outline.spans, span
        while span.parent > 0 and spans[span.parent].scope == span.scope:
            span = spans[span.parent]
            if span.statement:
                outermost = span
        return outermost


class Remark:
    """A comment or docstring in its file."""

    def __init__(self, document: Document, comment: Comment) -> None:
        self.document, self.comment = document, comment
        self.words = words_of(comment.text)  # the same however the comment is wrapped
        self.spans = [document.outline.spans[index] for index in comment.governs]
        self.container = Container(document, comment.scope)

    @cached_property
    def prose(self) -> Prose:
        language = self.document.language
        return read_prose(self.comment, language.directives, keywords_of(language), self.document.team)

    @cached_property
    def code(self) -> tuple[Code, ...]:
        """Gives each piece of the code that it governs."""
        return tuple(map(self.document.code, self.spans))

    @property
    def is_docstring(self) -> bool:
        return self.comment.kind == "docstring"

    @property
    def is_file_header(self) -> bool:
        """A header stands above all code, and a blank line or an import follows it. It is about the whole file."""
        outline = self.document.outline
        governs_the_first_token = bool(self.spans) and self.spans[0].start <= 1
        if self.is_docstring or not governs_the_first_token or self.comment.end_line >= self.spans[0].line:
            return False
        first_line_of_code = outline.code_lines[0][0] if outline.code_lines else 0  # imports are not among them
        return first_line_of_code != self.comment.end_line + 1


class Container(NamedTuple):
    """A function, class or module."""

    document: Document
    number: int  # its position in the scopes of the outline

    @property
    def scope(self) -> Scope:
        return self.document.outline.scopes[self.number]

    @property
    def short_name(self) -> str:
        return self.scope.name.rpartition(".")[2]

    @property
    def code(self) -> Code:
        return self.document.code(self.scope)

    @property
    def statements(self) -> Counter[Code]:
        return self.document.statement_counts(self.number)


def size_of(code: Sequence[Code]) -> int:
    """Counts the tokens that are written, as opposed to those that only mark structure."""
    return sum(token not in t.MARKS and token != b" ;" for piece in code for token in piece)


def names_in(code: Sequence[Code]) -> set[bytes]:
    return {token for piece in code for token in piece if not token.startswith((t.FIXED, t.MARK))} - {b"self"}


def is_trivial(code: Sequence[Code]) -> bool:
    """Code such as `pass`, `raise error`, `return None` or a lone value proves nothing when it is found elsewhere."""
    opens_with_a_keyword = bool(code) and code[0][0].startswith(t.FIXED)
    return size_of(code) <= (3 if opens_with_a_keyword else 1)
