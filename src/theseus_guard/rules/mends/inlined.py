"""Recognises lines that are a whole function's body, with arguments in place of its parameters."""

import re

from theseus_guard.model import Place
from theseus_guard.rules.mends.sameness import Side
from theseus_guard.source import tokens
from theseus_guard.source.definitions.excerpts import Excerpt
from theseus_guard.source.syntax import codes as c

_RETURN = c.codes_of(tokens.FIXED, "return")
_ARGUMENT = f"[{c.WORDS}](?:[.][{c.WORDS}])*"  # reading it twice does the same as reading it once
_OPERATORS = "|".join(re.escape(c.codes_of(tokens.FIXED, one)) for one in "= += -= *= /= //= %= |= ++ --".split())
_NEW_VALUE = f"(?:{_OPERATORS})"
_ASSIGNMENT = f"[^{c.END_STATEMENT}=]+:?="


def is_inlined(place: Place, here: Side, there: Side) -> bool:
    """Says whether a call of the function `there` could take the place of these lines."""
    lines = Excerpt(*here, place.lines).codes
    later = Excerpt(*here, range(place.lines.stop, here.function.lines.stop + 1)).codes
    body = Excerpt(*there, there.function.lines).codes
    parameters = {c.local_code(name.encode()) for name in there.function.parameters}
    # A parameter that gets a new value is like any local: a call would not pass that value back.
    arguments = {code for code in parameters if not re.search(re.escape(code) + _NEW_VALUE, body)}
    for pattern, result in _ways_to_inline(body, is_last=not later.strip(c.END_STATEMENT)):
        match = re.fullmatch(_expression(pattern, arguments), lines)
        if match is None:
            continue
        bound = {chr(int(group[1:])): found for group, found in match.groupdict().items()}
        own = [found for code, found in bound.items() if code not in arguments and code != result]
        if len(set(own)) == len(own) and not any(local in later for local in own):
            return True
    return False


def _ways_to_inline(body: str, is_last: bool) -> list[tuple[list[str], str]]:
    """Gives the pieces that the lines could consist of, and the local in which they would leave the result.

    Even pieces are codes of the body. Odd ones are regular expressions.
    """
    before, found, value = body.rpartition(_RETURN)
    ends_with_return = found and value.count(c.END_STATEMENT) == 1
    ways = [([body], "")] if ends_with_return or is_last or not found else []
    if ends_with_return and _RETURN not in before:
        ways.append(([before, _ASSIGNMENT, value], ""))
        if c.is_local(value[0]) and len(value) == 2:
            ways.append(([before], value[0]))
    return ways


def _expression(pieces: list[str], parameters: set[str]) -> str:
    parts, seen = [], set()
    for number, piece in enumerate(pieces):
        if number % 2:
            parts.append(piece)
            continue
        for code in piece:
            if not c.is_local(code):
                parts.append(re.escape(code))
            elif code in seen:
                parts.append(f"(?P=v{ord(code)})")
            else:
                seen.add(code)
                parts.append(f"(?P<v{ord(code)}>{_ARGUMENT if code in parameters else f'[{c.LOCALS}]'})")
    return "".join(parts)
