"""Sets of strings, however they are written: a list, a union, an enumeration, or the keys of a lookup table."""

from collections.abc import Iterable, Iterator

from theseus_guard.rules.decisions.detectors.constants import enumerations
from theseus_guard.rules.decisions.detectors.stream import (
    BRACE,
    CONSTANT_NAME,
    DISPATCH,
    DOTS,
    EQUALS,
    SQUARE,
    Mention,
    Stream,
    fixed,
    quoted,
    words,
)
from theseus_guard.source import tokens as t

_LONGEST_MEMBER = 60
_COLLECTORS = words("of asList newHashSet setOf listOf arrayOf hashSetOf mutableSetOf mutableListOf")
_NOT_RULES = words("__all__ __slots__ __match_args__")
_BAR = t.FIXED + b"|"


def member_at(stream: Stream, start: int, end: int) -> str:
    """Gives the string, `SHIPPED` or `State.SHIPPED`, if that is all that the range holds."""
    if end - start == 1 and stream.tokens[start].startswith(t.STRING):
        return quoted(stream.tokens[start]) if len(stream.tokens[start]) <= _LONGEST_MEMBER else ""
    if end - start not in (1, 3, 5) or not DOTS.issuperset(stream.tokens[start + 1 : end : 2]):
        return ""
    names = list(map(t.spelling, stream.tokens[start:end:2]))
    return ".".join(names[-2:]) if stream.is_word(start) and CONSTANT_NAME.fullmatch(names[-1].encode()) else ""


def is_telling(member: str) -> bool:
    """Blanks and single marks of punctuation turn up together by chance."""
    text = member.strip('"').strip()
    return text.isalnum() or len(text.removeprefix("\\")) > 1


def set_mention(stream: Stream, members: Iterable[str], first: int, last: int, subject: str = "") -> list[Mention]:
    terms = tuple(sorted(set(filter(is_telling, members))))
    found = stream.mention("string-set", terms, first, last, subject) if len(terms) > 1 else None
    return [found] if found and found.name not in _NOT_RULES else []


def listed_members(stream: Stream, opener: int) -> list[str]:
    """Gives the members of a bracket that holds nothing else."""
    if not stream.tokens[opener + 1].startswith(t.STRING) and not stream.is_word(opener + 1):
        return []
    inside = range(opener + 1, stream.partner[opener])
    is_word_list = stream.tokens[opener - 1] == EQUALS and stream.tokens[opener] == t.OPEN  # a shell's array
    if is_word_list and all(stream.tokens[index].startswith(t.STRING) for index in inside):
        members = [member_at(stream, index, index + 1) for index in inside]
    else:
        members = [member_at(stream, part.start, part.stop) for part in stream.elements(opener)]
    return members if all(members) else []


def string_sets(stream: Stream) -> Iterator[Mention]:
    tables = _looked_up_names(stream)
    for opener in stream.opened:
        is_call = stream.tokens[opener] == t.OPEN and stream.is_applied(opener)
        configures_a_tool = stream.tokens[opener - 3] in fixed("@") and stream.tokens[opener] == BRACE
        lists_names = stream.tokens[opener - 1] in fixed("export import")
        if (not is_call or stream.callee(opener) in _COLLECTORS) and not configures_a_tool and not lists_names:
            yield from _bracketed(stream, opener, tables)
    yield from _unions(stream)
    yield from _enumerated(stream)


def _bracketed(stream: Stream, opener: int, tables: set[str]) -> Iterator[Mention]:
    listed = listed_members(stream, opener)
    for found in set_mention(stream, listed or _table_keys(stream, opener, tables), opener, stream.partner[opener]):
        yield found if listed else found._replace(sign=DISPATCH)


def _enumerated(stream: Stream) -> Iterator[Mention]:
    for body in enumerations(stream):
        own = (index for index in body if stream.scope(index) == stream.scope(body.start))
        values = [stream.tokens[index + 1] for index in own if stream.tokens[index] == EQUALS]
        strings = (quoted(value) for value in values if value.startswith(t.STRING))
        last = max(index for index in body if stream.tokens[index] not in t.MARKS)
        name = t.spelling(stream.tokens[body.start - 1])
        yield from (found._replace(name=name) for found in set_mention(stream, strings, body.start, last))


def _unions(stream: Stream) -> Iterator[Mention]:
    tokens = stream.tokens
    for bar in stream.where(frozenset((_BAR,))):
        is_first = tokens[bar - 2] != _BAR or not tokens[bar - 3].startswith(t.STRING)
        if is_first and tokens[bar - 1].startswith(t.STRING):
            last = bar - 1
            while tokens[last + 1] == _BAR and tokens[last + 2].startswith(t.STRING):
                last += 2
            yield from set_mention(stream, map(quoted, tokens[bar - 1 : last + 1 : 2]), bar - 1, last)


def _is_looked_up(stream: Stream, after: int) -> bool:
    """Tells whether what stops before `after` is indexed by a variable."""
    first, second, third, fourth = stream.tokens[after : after + 4]
    if first == SQUARE:
        return not second.startswith(t.LITERALS)
    return first == t.DOT and second == b".get" and third == t.OPEN and not fourth.startswith(t.LITERALS)


def _looked_up_names(stream: Stream) -> set[str]:
    """Gives the names that are used as tables: indexed by a variable, searched with `in`, or walked."""
    tokens = stream.tokens
    positions = [index - 1 for index in stream.where(fixed("[ .")) if _is_looked_up(stream, index)]
    positions += [index + 1 for index in stream.where(fixed("in")) if not tokens[index - 1].startswith(t.STRING)]
    for method in stream.where(frozenset((b".keys", b".entries", b".items"))):
        has_no_argument = tokens[method + 2] == t.CLOSE  # `table.keys()`, as against `Object.keys(table)`
        positions.append(method - 2 if has_no_argument else method + 2)
    return {t.spelling(tokens[index]) for index in positions}


def _table_keys(stream: Stream, opener: int, tables: set[str]) -> list[str]:
    if stream.tokens[opener] != BRACE or not stream.tokens[opener + 1].startswith((t.KEY, t.STRING)):
        return []
    keys = [stream.key_of(element) for element in stream.elements(opener)]
    name = stream.assigned_name(opener)
    is_table = (name and name in tables) or _is_looked_up(stream, stream.partner[opener] + 1)
    return [f'"{key}"' for key in keys] if is_table and None not in keys else []
