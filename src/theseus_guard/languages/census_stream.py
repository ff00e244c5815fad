"""The token stream of one file, with the questions that every detector of the census asks of it."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from theseus_guard import tokens as t
from theseus_guard.languages.census_numbers import plain_number
from theseus_guard.model import Outline, Scope


@cache
def fixed(spellings: str) -> frozenset[bytes]:
    return frozenset(t.FIXED + spelling.encode() for spelling in spellings.split())


def words(spellings: str) -> frozenset[str]:
    return frozenset(spellings.split())


COLON, EQUALS, BRACE, SQUARE = (t.FIXED + spelling for spelling in (b":", b"=", b"{", b"["))
OPENERS, CLOSERS = fixed("( [ { ${"), fixed(") ] }")
ENDS = fixed(";") | {t.END_STATEMENT, t.END_BLOCK}
DOTS = fixed(". ?. ::")
CONSTANT_NAME = re.compile(rb"_*[A-Z][A-Z0-9_]{2,}")

_LONGEST_OPERAND = 60  # steps; without a limit, an endless chain of calls would take quadratic time
_SELVES = fixed("this self super")
_TYPE_OPENERS = fixed("interface type :")
_LOOKUPS = words("get getattr getAttribute getItem getenv")
# These hand on the value that they are taken from, so they do not name the subject.
_CONVERSIONS = words(
    "value lower upper casefold strip toLowerCase toUpperCase trim toString String as_str as_ref as_deref"
)


class Mention(NamedTuple):
    """One place where a rule is spelled out."""

    detector: str
    terms: tuple[str, ...]  # what it says; strings are in quotes
    line: int
    end_line: int
    name: str  # what it is called there, or the function that it is in
    subject: str = ""  # what is tested, for a chain or a comparison


class Subject(NamedTuple):
    name: str  # the last one in it: `state` for `order.state` and `order["state"].lower()`
    written: tuple[bytes, ...]


def quoted(token: bytes) -> str:
    return f'"{t.spelling(token)}"'


def folded(name: str) -> str:
    """One spelling for `max_size`, `maxSize` and `MAX_SIZE`."""
    return name.replace("_", "").lower()


class Stream:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.tokens = [plain_number(token) if token.startswith(t.NUMBER) else token for token in outline.tokens]
        # Padding lets a detector look a few tokens past either end.
        self.tokens += [t.END_STATEMENT] * 8
        self.partner: dict[int, int] = {}  # of each bracket that has one
        self.opened: list[int] = []
        waiting = []
        for index, token in enumerate(outline.tokens):
            if token in OPENERS:
                waiting.append(index)
            elif token in CLOSERS and waiting:
                self.opened.append(waiting.pop())
                self.partner[index], self.partner[self.opened[-1]] = self.opened[-1], index
        self.opened.sort()

    def where(self, wanted: frozenset[bytes]) -> list[int]:
        return [index for index, token in enumerate(self.outline.tokens) if token in wanted]

    def line(self, index: int) -> int:
        return self.outline.token_lines[index]

    @cached_property
    def _scopes(self) -> list[Scope]:
        innermost = [self.outline.scopes[0]] * len(self.tokens)
        for scope in self.outline.scopes[1:]:
            innermost[scope.start : scope.end] = [scope] * (scope.end - scope.start)
        return innermost

    def scope(self, index: int) -> Scope:
        return self._scopes[index]

    @cached_property
    def in_types(self) -> set[int]:
        """The tokens of type declarations and annotations, which describe data and build none."""
        spans = (span for span in self.outline.spans if self.tokens[span.start] in _TYPE_OPENERS)
        return {index for span in spans for index in range(span.start, span.end)}

    @cached_property
    def outermost(self) -> set[int]:
        """The tokens that no bracket encloses."""
        return set(self.top_level(0, len(self.tokens)))

    def top_level(self, start: int, end: int) -> Iterator[int]:
        """The tokens of a range, with each bracketed part standing as its opening bracket."""
        while start < end:
            yield start
            start = max(start, self.partner.get(start, start)) + 1

    def elements(self, opener: int) -> list[range]:
        """What the commas of a bracket separate."""
        closer = self.partner[opener]
        commas = [index for index in self.top_level(opener + 1, closer) if self.tokens[index] == t.COMMA]
        cuts = zip([opener, *commas], [*commas, closer], strict=True)
        return [range(before + 1, after) for before, after in cuts if after > before + 1]

    def key_of(self, element: range) -> str | None:
        """The key of `key: value`, `"key": value` and `key=value`."""
        first, second = self.tokens[element.start : element.start + 2]
        return t.spelling(first) if first.startswith((t.KEY, t.STRING)) and second in (COLON, EQUALS) else None

    def is_word(self, index: int) -> bool:
        token = self.tokens[index]
        return t.is_name(token) or token.startswith((t.MEMBER, t.KEY, t.MODULE)) or token in _SELVES

    def is_applied(self, opener: int) -> bool:
        """Whether a bracket calls or indexes what precedes it."""
        return self.is_word(opener - 1) or self.tokens[opener - 1] in fixed(") ] ?.")

    def callee(self, opener: int) -> str:
        return t.spelling(self.tokens[opener - 1]) if self.is_word(opener - 1) else ""

    def operand_start(self, end: int) -> int:
        """Where the run of names, calls and indexes that stops before `end` begins."""
        start = end
        for _ in range(_LONGEST_OPERAND):
            if self.tokens[start - 1] in CLOSERS and start - 1 in self.partner:
                start = self.partner[start - 1]
                if not self.is_applied(start):
                    break
            elif self.tokens[start - 1] in DOTS or (self.is_word(start - 1) and not self.is_word(start)):
                start -= 1
            else:
                break
        return start

    def operand_end(self, start: int) -> int:
        end = start + self.is_word(start)
        while end > start:
            if self.tokens[end] in DOTS:
                end += 1 + self.is_word(end + 1)
            elif self.tokens[end] in (t.OPEN, SQUARE) and end in self.partner:
                end = self.partner[end] + 1
            else:
                break
        return end

    def subject(self, start: int, end: int) -> Subject:
        return Subject(self._last_name(start, end), tuple(self.tokens[start:end]))

    def _last_name(self, start: int, end: int) -> str:
        while end > start:
            opener = self.partner.get(end - 1, end)
            if opener < end - 2:
                is_lookup = self.tokens[opener] == SQUARE or self.callee(opener) in _LOOKUPS
                keys = (self.tokens[part.start] for part in self.elements(opener) if is_lookup and len(part) == 1)
                return next((t.spelling(key) for key in keys if key.startswith(t.STRING)), "")
            end = min(end, opener)
            name = t.spelling(self.tokens[end - 1]) if self.is_word(end - 1) else ""
            if name not in _CONVERSIONS or end - 2 <= start:
                return name
            end -= 2
        return ""

    def assigned_name(self, start: int) -> str:
        """The name that the value at `start` is given, through wrappers such as `frozenset(...)` and annotations."""
        if self.tokens[start - 1] == t.OPEN:
            start -= 1
        start = self.operand_start(start)
        start -= self.tokens[start - 1] in fixed("new &")
        if self.tokens[start - 1] not in fixed("= :="):
            return ""
        target = start - 2
        for index in range(start - 2, max(0, start - 40), -1):
            if self.tokens[index] in ENDS or self.tokens[index].startswith(t.KEY):
                break
            if self.tokens[index] == COLON:
                target = index - 1 if self.tokens[index - 2] in ENDS | fixed("const let var static :") else target
                break
        return t.spelling(self.tokens[target]) if self.is_word(target) else ""

    def mention(self, detector: str, terms: tuple[str, ...], first: int, last: int, subject: str = "") -> Mention:
        name = ("" if subject else self.assigned_name(first)) or self.scope(first).name
        return Mention(detector, terms, self.line(first), self.line(last), name, subject)
