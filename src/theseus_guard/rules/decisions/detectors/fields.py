"""Where each field or key of a file is read and written. A field is known by its name alone, whatever holds it."""

from collections.abc import Iterator
from typing import NamedTuple

from theseus_guard.rules.decisions.detectors.stream import (
    BRACE,
    COLON,
    DOTS,
    ENDS,
    EQUALS,
    SQUARE,
    Stream,
    fixed,
    words,
)
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.outline import read_outline
from theseus_guard.source.syntax.table import Language

_READ, _WRITE, _BOTH = ("read",), ("write",), ("read", "write")
_UPDATES = fixed("+= -= *= /= //= %= **= |= &= ^= <<= >>= ??= ||= &&= ++ --")
_MUTATORS = words(
    "append extend insert add update remove discard clear pop push shift unshift splice set put delete setdefault"
)
_BY_KEY = {
    **dict.fromkeys(words("get getattr hasattr has getItem getAttribute getenv containsKey contains_key"), _READ),
    **dict.fromkeys(words("set setattr delattr setItem removeItem setAttribute put insert delete"), _WRITE),
    **dict.fromkeys(words("pop setdefault"), _BOTH),
}


class Access(NamedTuple):
    field: str
    kind: str  # read or write
    line: int
    scope: str


def read_accesses(language: Language, content: bytes, include_tests: bool) -> list[Access]:
    stream = Stream(read_outline(language, content, include_tests))
    uses = (*_members(stream), *_keys(stream), *_class_fields(stream)) if stream.outline.tokens else ()
    found = {
        Access(t.spelling(stream.tokens[index]), kind, stream.line(index), stream.scope(index).name)
        for index, kinds in uses
        for kind in kinds
    }
    return sorted(found)


def _members(stream: Stream) -> Iterator[tuple[int, tuple[str, ...]]]:
    tokens, unpacked = stream.tokens, _unpacking_targets(stream)
    for dot in stream.where(fixed(". ?.")):
        if stream.is_word(dot + 1) and tokens[dot + 2] != t.OPEN and dot not in stream.in_types:
            yield dot + 1, _WRITE if dot + 2 in unpacked else _use(stream, dot + 2)
    for opener in stream.opened:
        is_key = tokens[opener] == SQUARE and stream.partner[opener] == opener + 2 and stream.is_applied(opener)
        if is_key and tokens[opener + 1].startswith(t.STRING):
            yield opener + 1, _WRITE if opener + 3 in unpacked else _use(stream, opener + 3)
    yield from ((index - 1, _READ) for index in stream.where(fixed("in")) if tokens[index - 1].startswith(t.STRING))


def _unpacking_targets(stream: Stream) -> set[int]:
    """Finds where each target of `a.x, b.y = ...` ends."""
    assigned = (opener for opener in stream.opened if stream.tokens[stream.partner[opener] + 1] == EQUALS)
    ends = {part.stop for opener in assigned if not stream.is_applied(opener) for part in stream.elements(opener)}
    for span in stream.outline.spans:
        if not span.statement:
            continue
        commas, end = [], stream.operand_end(span.start)
        while stream.tokens[end] == t.COMMA:
            commas.append(end)
            end = stream.operand_end(end + 1)
        if stream.tokens[end] == EQUALS:
            ends.update(commas)
    return ends


def _use(stream: Stream, end: int) -> tuple[str, ...]:
    """Tells what happens to the field that stops before `end`. Changing what it holds counts as writing it."""
    tokens, stop = stream.tokens, end
    while tokens[stop] == SQUARE and stop in stream.partner:
        stop = stream.partner[stop] + 1
    start = stream.operand_start(end)
    is_mutated = tokens[stop] in DOTS and t.spelling(tokens[stop + 1]) in _MUTATORS and tokens[stop + 2] == t.OPEN
    if tokens[stop] in _UPDATES or tokens[start - 1] in fixed("++ --"):
        return _BOTH
    is_deleted = tokens[start - 1] in fixed("del delete") and tokens[stop] not in DOTS
    is_annotated = tokens[stop] == COLON and (tokens[start - 1] in ENDS or tokens[start - 1] == COLON)
    return _WRITE if tokens[stop] == EQUALS or is_mutated or is_deleted or is_annotated else _READ


def _keys(stream: Stream) -> Iterator[tuple[int, tuple[str, ...]]]:
    tokens = stream.tokens
    for opener in stream.opened:
        parts = stream.elements(opener) if opener not in stream.in_types else []
        kinds = _READ if _is_pattern(stream, opener) else _WRITE
        yield from ((part.start, kinds) for part in parts if stream.key_of(part))
        if tokens[opener] == t.OPEN and (callee := stream.callee(opener)) in _BY_KEY:
            key = parts[1:2] if callee.endswith("attr") else parts[:1]  # `getattr` takes the object first
            named = (part.start for part in key if len(part) == 1 and tokens[part.start].startswith(t.STRING))
            yield from ((index, _BY_KEY[callee]) for index in named)


def _is_pattern(stream: Stream, opener: int) -> bool:
    """Tells whether the keys of a bracket take a value apart: in a declaration, among parameters, or in a `case`."""
    tokens, after = stream.tokens, stream.partner[opener] + 1
    if tokens[stream.operand_start(after) - 1] in fixed("case const let var") or tokens[after] in fixed("= =>"):
        return True
    is_last_parameter = tokens[after] == t.CLOSE and tokens[after + 1] in fixed("=> {")
    return tokens[opener] == BRACE and (is_last_parameter or (tokens[after] == COLON and after in stream.in_types))


def _class_fields(stream: Stream) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Finds each default in the body of a class."""
    for span in stream.outline.spans:
        if span.statement and stream.outline.scopes[span.scope].kind == "class" and stream.is_word(span.start):
            written = [stream.tokens[index] for index in stream.top_level(span.start, span.end)]
            if EQUALS in written and written[1] in (COLON, EQUALS):
                yield span.start, _WRITE
