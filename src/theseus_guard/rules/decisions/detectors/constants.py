"""Named constants: a name, and a value made of literals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, DecimalException
from itertools import takewhile

from theseus_guard.rules.decisions.detectors.numbers import EXACT, spelled_number, value_of
from theseus_guard.rules.decisions.detectors.stream import (
    BRACE,
    CONSTANT_NAME,
    ENDS,
    EQUALS,
    Mention,
    Stream,
    fixed,
    quoted,
    words,
)
from theseus_guard.source import tokens as t

_SHORTEST_NAME = 4
_LONGEST_VALUE = 400  # tokens; more is data, not a rule
_DECLARES = fixed("const static")
_FIXES = fixed("const constexpr readonly final val let")  # before a type, or in a class
_LONGEST_DECLARATION = 12  # tokens before the name
_SAYS_NOTHING = words('"" 0 1 -1 true false')


def enumerations(stream: Stream) -> Iterator[range]:
    """Gives the body of each `enum`, and of each class that derives from one."""
    for index in stream.where(fixed("enum")):
        if stream.partner.get(index + 2, 0) > index + 2:
            yield range(index + 2, stream.partner[index + 2])
    for scope in stream.outline.scopes:
        opener = scope.start + 2
        if scope.kind == "class" and stream.tokens[opener] == t.OPEN and opener in stream.partner:
            bases = stream.tokens[opener : stream.partner[opener]]
            if any(base.endswith((b"Enum", b"Choices")) for base in bases):
                yield range(opener, scope.end)


def _class_fields(stream: Stream) -> dict[int, tuple[str, int]]:
    """Gives the name and the end of each JavaScript class field, by its `=`. Only its node says where it ends."""
    spans, fields = stream.outline.spans, {}
    for name in spans:
        if name.end == name.start + 1 and stream.tokens[name.start].startswith(t.KEY):
            field, scope = spans[name.parent], stream.scope(name.start)
            body = spans[field.parent]
            if scope.kind == "class" and body.end == scope.end and stream.tokens[body.start] == BRACE:
                signs = (index for index in stream.top_level(name.end, field.end) if stream.tokens[index] == EQUALS)
                fields[next(signs, 0)] = (t.spelling(stream.tokens[name.start]).lstrip("#"), field.end)
    return fields


def _target(stream: Stream, equals: int) -> str:
    """Gives the name that is assigned to, unless that is a keyword argument or an attribute."""
    return "" if stream.tokens[equals - 1].startswith((t.KEY, t.MEMBER)) else stream.assigned_name(equals + 1)


def constants(stream: Stream) -> Iterator[Mention]:
    """Finds the named constants. The members of an enumeration are left to the string sets."""
    members = {index for body in enumerations(stream) for index in body}
    fields = _class_fields(stream)
    signs = stream.where(frozenset((EQUALS,)))
    assignments = Counter(stream.tokens[equals - 1] for equals in (*signs, *stream.where(fixed("+= -= ++ --"))))
    yield from _defined(stream)
    for equals in signs:
        name, limit = fields.get(equals) or (_target(stream, equals), len(stream.tokens))
        if equals in members or len(name.lstrip("_")) < _SHORTEST_NAME:
            continue
        # `let` makes a constant in one language and a variable in another, so it must be assigned only once.
        is_single = equals not in fields and assignments[stream.tokens[equals - 1]] == 1
        is_fixed = is_single and _is_declared_fixed(stream, equals)
        if CONSTANT_NAME.fullmatch(name.encode()) or _is_declared_constant(stream, equals) or is_fixed:
            yield from _constant(stream, name, equals, limit)


def _constant(stream: Stream, name: str, equals: int, limit: int) -> Iterator[Mention]:
    rest = stream.top_level(equals + 1, limit)
    end = next((index for index in rest if stream.tokens[index] in ENDS | fixed(", as satisfies )")), limit)
    if value := _value(stream.tokens[equals + 1 : end]):
        yield Mention(
            "constant", (name.lstrip("_"), value), stream.line(equals), stream.last_line(equals, end - 1), name
        )


def _defined(stream: Stream) -> Iterator[Mention]:
    """Finds `define("MAX_SIZE", 10)`."""
    for call in stream.where(frozenset((b"define",))):
        arguments = stream.arguments(call)
        if len(arguments) != 2 or not stream.tokens[arguments[0].start].startswith(t.STRING):
            continue
        name = t.spelling(stream.tokens[arguments[0].start])
        value = _value(stream.tokens[arguments[1].start : arguments[1].stop])
        if value and CONSTANT_NAME.fullmatch(name.encode()):
            yield Mention("constant", (name, value), stream.line(call), stream.line(arguments[1].stop - 1), name)


def _is_declared_fixed(stream: Stream, equals: int) -> bool:
    """Recognises `static const int maxSize = 10`, outside any function."""
    before = reversed(stream.tokens[max(0, equals - _LONGEST_DECLARATION) : equals])
    declaration = set(takewhile(lambda token: token not in ENDS | fixed("{ } ( ,"), before))
    kind = stream.scope(equals).kind
    is_outside = kind == "class" or equals in stream.outermost or not declaration.isdisjoint(fixed("static constexpr"))
    return kind != "function" and is_outside and not declaration.isdisjoint(_FIXES)


def _is_declared_constant(stream: Stream, equals: int) -> bool:
    """Recognises `const maxSize = 10` outside any function, alone or in a bracketed run of constants."""
    before = equals - 2
    while before > 3 and stream.tokens[before] == t.END_BLOCK and stream.tokens[before - 2] == EQUALS:
        before -= 4
    if stream.tokens[before] == t.OPEN:
        before -= 1
    return stream.tokens[before] in _DECLARES and before in stream.outermost


def _value(tokens: Sequence[bytes]) -> str:
    """Spells equal values alike. Gives nothing for a value that depends on a variable, or is trivial."""
    written = [token for token in tokens if token not in t.MARKS]
    literals = [token for token in written if token.startswith(t.LITERALS)]
    following = [*written[1:], b""]
    uses_variable = any(
        t.is_name(token) and after not in fixed("( . { [") for token, after in zip(written, following, strict=False)
    )
    runs_a_command = not fixed("$(").isdisjoint(written)
    if not literals or uses_variable or runs_a_command or len(written) > _LONGEST_VALUE:
        return ""
    value = _result_of_arithmetic(tokens) or _spelled(written, literals)
    return "" if value in _SAYS_NOTHING else value


def _spelled(written: Sequence[bytes], literals: Sequence[bytes]) -> str:
    def spell(token: bytes) -> str:
        return quoted(token) if token.startswith(t.STRING) else t.spelling(token)

    if len(written) == 1 and written[0].startswith(t.BOOLEAN):
        return spell(written[0]).lower()
    if written[0] in fixed("[ ( {") and set(written[1:-1]) - set(literals) == {t.COMMA}:
        return f"[{', '.join(sorted(map(spell, literals)))}]"
    return "".join(spell(token) + " " * (token in fixed(", : new")) for token in written)


def _result_of_arithmetic(tokens: Sequence[bytes]) -> str:
    """Gives `3600` for `60 * 60`. A mark follows each operation, and so shows the order of evaluation."""
    stack: list[Decimal | bytes] = []
    for token in tokens:
        if (value := value_of(token)) is not None:
            stack.append(value)
        elif token in fixed("+ *"):
            stack.append(token)
        elif token == t.END_OPERATION and (result := _worked_out(stack[-3:])) is not None:
            stack[-3:] = [result]
        else:
            return ""
    return spelled_number(stack[0]) if len(stack) == 1 and isinstance(stack[0], Decimal) else ""


def _worked_out(operation: Sequence[Decimal | bytes]) -> Decimal | None:
    """Gives None if the result would be rounded, since two that differ could then look equal."""
    match operation:
        case [Decimal() as left, bytes() as sign, Decimal() as right]:
            with suppress(DecimalException):
                return EXACT.multiply(left, right) if sign in fixed("*") else EXACT.add(left, right)
    return None
