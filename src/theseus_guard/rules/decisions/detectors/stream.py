"""The token stream of one file, with the questions that every detector of the census asks of it."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from theseus_guard.model import Outline, Scope
from theseus_guard.rules.decisions.detectors.numbers import plain_number
from theseus_guard.source import tokens as t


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
_LONGEST_ANNOTATION = 39  # tokens
_SELVES = fixed("this self super")
_TYPE_OPENERS = fixed("interface type :")
_LOOKUPS = words("get getattr getAttribute getItem getenv")
# These hand on the value that they are taken from, so they do not name the subject.
_CONVERSIONS = words(
    "value lower upper casefold strip toLowerCase toUpperCase trim toString String as_str as_ref as_deref "
    "get downcase upcase to_s lowercase uppercase lowercased uppercased ToLower ToUpper ToLowerInvariant Trim "
    "to_lowercase to_uppercase c_str rawValue"
)


DISPATCH = "->"  # each member of the set leads to a branch or a value of its own


class Mention(NamedTuple):
    """One place where a rule is spelled out."""

    detector: str
    terms: tuple[str, ...]  # what it says; strings are in quotes
    line: int
    end_line: int
    name: str  # what it is called there, or the function that it is in
    subject: str = ""  # what is tested, for a chain or a comparison
    sign: str = ""  # the operator of a comparison; for a set, DISPATCH or nothing


class Subject(NamedTuple):
    name: str  # the last one in it: `state` for `order.state` and `order["state"].lower()`
    written: tuple[bytes, ...]


def quoted(token: bytes) -> str:
    return f'"{t.spelling(token)}"'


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
                opener = waiting.pop()
                self.opened.append(opener)
                self.partner[index], self.partner[opener] = opener, index
        self.opened.sort()

    def where(self, wanted: frozenset[bytes]) -> list[int]:
        return [index for index, token in enumerate(self.outline.tokens) if token in wanted]

    def line(self, index: int) -> int:
        return self.outline.token_lines[index]

    def last_line(self, first: int, last: int) -> int:
        """A closing bracket may carry the line of its opener."""
        return max(self.outline.token_lines[first : last + 1], default=self.line(first))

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
        """Walks the tokens of a range, with each bracketed part standing as its opening bracket."""
        while start < end:
            yield start
            start = max(start, self.partner.get(start, start)) + 1

    def elements(self, opener: int) -> list[range]:
        """Splits what a bracket holds at its commas."""
        closer = self.partner[opener]
        commas = [index for index in self.top_level(opener + 1, closer) if self.tokens[index] == t.COMMA]
        cuts = zip([opener, *commas], [*commas, closer], strict=True)
        return [range(before + 1, after) for before, after in cuts if after > before + 1]

    def arguments(self, callee: int) -> list[range]:
        """Gives the arguments of a call by the position of its name, and none if that name is not called."""
        opener = callee + 1
        return self.elements(opener) if self.tokens[opener] == t.OPEN and opener in self.partner else []

    def key_of(self, element: range) -> str | None:
        """Gives the key of `key: value`, `"key": value` and `key=value`."""
        first, second = self.tokens[element.start : element.start + 2]
        return t.spelling(first) if first.startswith((t.KEY, t.STRING)) and second in (COLON, EQUALS) else None

    def is_word(self, index: int) -> bool:
        token = self.tokens[index]
        return t.is_name(token) or token.startswith((t.MEMBER, t.KEY, t.MODULE)) or token in _SELVES

    def is_applied(self, opener: int) -> bool:
        """Tells whether a bracket calls or indexes what precedes it."""
        return self.is_word(opener - 1) or self.tokens[opener - 1] in fixed(") ] ?.")

    def callee(self, opener: int) -> str:
        return self.word(opener - 1)

    def operand_start(self, end: int) -> int:
        """Finds where the run of names, calls and indexes that stops before `end` begins."""
        start = end
        for _ in range(_LONGEST_OPERAND):
            if self.tokens[start - 1] == t.CLOSE and self.is_word(start):
                break  # a condition or a signature, with no token between it and its body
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
        """Finds where the run of names, calls and indexes that begins at `start` stops."""
        if not self.is_word(start):
            return start
        end = start + 1
        while True:
            if self.tokens[end] in DOTS:
                end += 2 if self.is_word(end + 1) else 1
            elif self.tokens[end] in (t.OPEN, SQUARE) and end in self.partner:
                end = self.partner[end] + 1
            else:
                return end

    def subject(self, start: int, end: int) -> Subject:
        return Subject(self._last_name(start, end), tuple(self.tokens[start:end]))

    def word(self, index: int) -> str:
        return t.spelling(self.tokens[index]) if self.is_word(index) else ""

    def _last_name(self, start: int, end: int) -> str:
        while end > start:
            last = end - 1
            opener = self.partner.get(last, last)
            if opener < last - 1:
                return self._key_looked_up(opener)
            if opener < last:
                last = opener - 1  # the name before empty brackets
            dot = last - 1
            if self.word(last) not in _CONVERSIONS or dot <= start:
                return self.word(last)
            end = dot
        return ""

    def _key_looked_up(self, opener: int) -> str:
        """Gives `state` for `["state"]` and `get("state")`."""
        if self.tokens[opener] != SQUARE and self.callee(opener) not in _LOOKUPS:
            return ""
        arguments = (self.tokens[part.start] for part in self.elements(opener) if len(part) == 1)
        return next((t.spelling(token) for token in arguments if token.startswith(t.STRING)), "")

    def assigned_name(self, start: int) -> str:
        """Finds the name that the value at `start` is given, past wrappers such as `frozenset(...)` and annotations."""
        if self.tokens[start - 1] == t.OPEN:
            start -= 1
        start = self.operand_start(start)
        if self.tokens[start - 1] in fixed("new &"):
            start -= 1
        sign = start - 1
        if self.tokens[sign] not in fixed("= :="):
            return ""
        if self.tokens[sign - 1] in fixed("]") and self.tokens[sign - 2] == SQUARE:
            return self.word(sign - 3)  # `names[] =`
        colon = self._annotation_before(sign)
        return self.word((colon or sign) - 1)

    def _annotation_before(self, sign: int) -> int | None:
        """Finds the colon of `name: type =`."""
        for index in range(sign - 1, max(0, sign - _LONGEST_ANNOTATION), -1):
            if self.tokens[index] in ENDS or self.tokens[index].startswith(t.KEY):
                return None
            if self.tokens[index] == COLON:
                before_name = self.tokens[index - 2]
                return index if before_name in ENDS | fixed("const let val var static :") else None
        return None

    def mention(self, detector: str, terms: tuple[str, ...], first: int, last: int, subject: str = "") -> Mention:
        name = ("" if subject else self.assigned_name(first)) or self.scope(first).name
        return Mention(detector, terms, self.line(first), self.last_line(first, last), name, subject)
