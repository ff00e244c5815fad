"""The changed files of one side, searchable by code, by scope and by comment."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from theseus_guard.model import Comment, Outline, Scope, Span
from theseus_guard.rules.reasons.recognition import Prose, read_prose
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.comments import keywords_of
from theseus_guard.source.syntax.table import Language

Code = tuple[bytes, ...]


class Document:
    def __init__(
        self,
        path: str,
        language: Language,
        outline: Outline,
        sound: bool,
        tickets: Sequence[str] | None,
        unread: str = "",
    ) -> None:
        self.path, self.language, self.outline = path, language, outline
        self._counts: dict[int, Counter[Code]] = {}
        self.sound = sound  # its outline can be trusted
        self.unread = unread  # the words of the lines that a syntax error spoils, which the outline leaves out
        keywords = keywords_of(language)
        self.remarks = [
            Remark(self, comment, read_prose(comment, language.directives, tickets, keywords))
            for comment in outline.comments
        ]

    def code(self, extent: Span | Scope) -> Code:
        return tuple(self.outline.tokens[extent.start : extent.end])

    def heading(self, span: Span) -> Code:
        """What introduces the block or list that holds `span`, such as `except KeyError:`; empty in a plain body."""
        spans, scope = self.outline.spans, self.outline.scopes[span.scope]
        while span.parent > 0 and spans[span.parent][:2] == span[:2]:
            span = spans[span.parent]  # a wrapper with the same extent
        if span.parent < 0:
            return ()
        block = outer = spans[span.parent]
        while outer.parent >= 0 and block.start - outer.start < 2:
            outer = spans[outer.parent]
        return (
            tuple(self.outline.tokens[outer.start : block.start])
            if outer.start > scope.start and outer.parent >= 0
            else ()
        )

    @cached_property
    def scopes_named(self) -> dict[str, list[int]]:
        named = defaultdict(list)
        for index, scope in enumerate(self.outline.scopes):
            named[scope.name].append(index)
        return named

    @cached_property
    def statements(self) -> dict[int, list[Span]]:
        """By scope."""
        by_scope = defaultdict(list)
        for span in self.outline.spans:
            if span.statement and span.end > span.start:
                by_scope[span.scope].append(span)
        return by_scope

    @cached_property
    def remarks_on(self) -> dict[int, list["Remark"]]:
        """By the first token of the code that they govern."""
        by_start = defaultdict(list)
        for remark in self.remarks:
            if remark.comment.governs:
                by_start[self.outline.spans[remark.comment.governs[0]].start].append(remark)
        return by_start

    def statement_counts(self, scope: int) -> Counter[Code]:
        if scope not in self._counts:
            self._counts[scope] = Counter(map(self.code, self.statements[scope]))
        return self._counts[scope]

    def defined_by(self, span: Span) -> "Home | None":
        """The function or class that this piece of code is the definition of."""
        scopes = self.outline.scopes
        number = bisect_left(scopes, span.start, lo=1, key=lambda scope: scope.start)
        is_defined = (
            number < len(scopes) and scopes[number].start < span.end and scopes[number].end_line == span.end_line
        )
        return Home(self, number) if is_defined else None


class Remark(NamedTuple):
    document: Document
    comment: Comment
    prose: Prose

    @property
    def spans(self) -> list[Span]:
        return [self.document.outline.spans[index] for index in self.comment.governs]

    @property
    def code(self) -> tuple[Code, ...]:
        return tuple(map(self.document.code, self.spans))

    @property
    def home(self) -> "Home":
        return Home(self.document, self.comment.scope)

    def __hash__(self) -> int:
        return hash((self.document.path, self.comment.line))


class Home(NamedTuple):
    """A function, class or module."""

    document: Document
    number: int

    @property
    def scope(self) -> Scope:
        return self.document.outline.scopes[self.number]

    @property
    def statements(self) -> Counter[Code]:
        return self.document.statement_counts(self.number)


class Copy(NamedTuple):
    """One place where all of some governed code stands."""

    home: Home
    spans: tuple[Span, ...]
    is_ambiguous: bool = False  # another copy could as well be the one that is meant

    @property
    def position(self) -> tuple[Document, int]:
        return self.home.document, self.spans[0].start


def weight(code: Sequence[Code]) -> int:
    return sum(token not in t.MARKS and token != b" ;" for piece in code for token in piece)


def names_in(code: Sequence[Code]) -> set[bytes]:
    return {token for piece in code for token in piece if not token.startswith((t.FIXED, t.MARK))} - {b"self"}


def is_trivial(code: Sequence[Code]) -> bool:
    """`pass`, `raise error`, `return None`, a lone value: found elsewhere, it proves nothing."""
    return weight(code) <= (3 if code and code[0][0].startswith(t.FIXED) else 1)


class CodeIndex:
    """Finds code token for token."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = {document.path: document for document in documents}
        self._by_code: dict[int, dict[Code, dict[Home, list[Span]]]] = {}
        self._copies: dict[tuple[tuple[Code, ...], Home | None], list[Copy]] = {}

    def read(self, document: Document, span: Span) -> Code:
        return document.code(span)

    def length(self, document: Document, span: Span) -> int:
        """Of what `read` gives."""
        return span.end - span.start

    @cached_property
    def _by_length(self) -> dict[int, list[tuple[Document, Span]]]:
        spans = defaultdict(list)
        for document in self.documents.values():
            for span in document.outline.spans[1:]:
                spans[self.length(document, span)].append((document, span))
        return spans

    def occurrences(self, code: Code) -> dict[Home, list[Span]]:
        if len(code) not in self._by_code:
            index: dict[Code, dict[Home, list[Span]]] = defaultdict(lambda: defaultdict(list))
            for document, span in self._by_length[len(code)]:
                found = index[self.read(document, span)][Home(document, span.scope)]
                if found and span.start < found[-1].end:
                    found.pop()  # a wrapper with the same code
                found.append(span)
            self._by_code[len(code)] = index
        return self._by_code[len(code)].get(code, {})

    def copies(self, code: Sequence[Code], within: Home | None = None) -> list[Copy]:
        """Each scope holds as many copies as it has of the scarcest piece, with whatever was put between them."""
        key = (tuple(code), within)
        if key not in self._copies:
            pieces, needed = list(map(self.occurrences, code)), Counter(code)
            found = self._copies[key] = []
            for home in [within] if within else min(pieces, key=len, default=()):
                rows = [piece.get(home, []) for piece in pieces]
                count = min((len(row) // needed[piece] for row, piece in zip(rows, code, strict=True)), default=0)
                runs = [_run_from(first, rows[1:]) for first in rows[0]] if count else []
                found += [Copy(home, run) for run in sorted(sorted(runs, key=_looseness)[:count])]
        return self._copies[key]


class Side(CodeIndex):
    def __init__(self, documents: Sequence[Document]) -> None:
        super().__init__(documents)
        self.remarks = [remark for document in documents for remark in document.remarks if remark.prose.words]
        self.saying: dict[str, list[Remark]] = defaultdict(list)
        for remark in self.remarks:
            self.saying[remark.prose.words].append(remark)

    @cached_property
    def unread(self) -> str:
        return "\n".join(f" {document.unread} " for document in self.documents.values() if document.unread)

    @property
    def outlines(self) -> dict[str, Outline]:
        return {path: document.outline for path, document in self.documents.items()}


def _run_from(first: Span, rows: Sequence[Sequence[Span]]) -> tuple[Span, ...]:
    run = [first]
    for row in rows:
        following = bisect_left(row, run[-1].end, key=lambda span: span.start)
        run.append(row[min(following, len(row) - 1)])
    return tuple(run)


def _looseness(run: Sequence[Span]) -> tuple[int, int]:
    """How many pieces are out of order, and then how far apart they stand."""
    out_of_order = [later for earlier, later in pairwise(run) if later.start < earlier.end]
    return len(out_of_order), sum(abs(span.start - run[0].start) for span in run)
