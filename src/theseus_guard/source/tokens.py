"""The token stream that every language is reduced to, with all that a formatter changes taken out.

A token is bytes. Its first byte gives its class; a bare name has no prefix.
"""

import re

FIXED = b" "  # keyword, operator or punctuation
MEMBER = b"."  # attribute, field or method
KEY = b"="  # keyword argument or unquoted key
STRING = b'"'
NUMBER = b"#"
BOOLEAN = b"?"
MODULE = b"/"  # imported module
MARK = b"!"  # structure that has no spelling of its own, so it is never counted

LITERALS = (STRING, NUMBER, BOOLEAN)
PREFIXES = (FIXED, MEMBER, KEY, MODULE, MARK, *LITERALS)

END_OPERATION = MARK + b")"  # keeps precedence, so that all grouping parentheses can go
END_STATEMENT = MARK + b";"
END_BLOCK = MARK + b"}"
FUNCTION = MARK + b"function"  # stands for the signature of a nested function
PARAMETER = MARK + b"("  # precedes each of its parameter names
MARKS = frozenset((END_OPERATION, END_STATEMENT, END_BLOCK, FUNCTION, PARAMETER))

COMMA = FIXED + b","
DOT = FIXED + b"."
OPEN = FIXED + b"("
CLOSE = FIXED + b")"


_FLOAT = rb"(?P<sign>-?)(?P<whole>\d*)(?:\.(?P<fraction>\d*))?(?:e(?P<exponent>[-+]?\d{1,4}))?(?P<suffix>[a-z]\w*)?"
_MOST_ZEROS = 30  # a float that needs more is spelled with an exponent


def number(written: bytes) -> bytes:
    """The token of a number. All spellings of one float give the same, and a dot after it marks it as a float."""
    spelled = written.lower().replace(b"_", b"").replace(b"'", b"")
    parts = None if spelled.isdigit() else re.fullmatch(_FLOAT, spelled)
    if parts is None or (parts["fraction"] is None and parts["exponent"] is None):
        return NUMBER + spelled
    all_digits = parts["whole"] + (parts["fraction"] or b"")
    digits = all_digits.strip(b"0")
    leading_zeros = len(all_digits) - len(all_digits.lstrip(b"0"))
    point = len(parts["whole"]) - leading_zeros + int(parts["exponent"] or 0)  # its place among `digits`
    sign, suffix = parts["sign"], parts["suffix"] or b""
    if digits and abs(point) > _MOST_ZEROS:
        return NUMBER + b"%b%b.e%d%b" % (sign, _with_point(digits, 1), point - 1, suffix)
    return NUMBER + b"%b%b%b." % (sign, _with_point(digits, point), suffix)


def _with_point(digits: bytes, point: int) -> bytes:
    if not digits:
        return b"0"
    if point <= 0:
        return b"0." + b"0" * -point + digits
    if point >= len(digits):
        return digits.ljust(point, b"0")
    return digits[:point] + b"." + digits[point:]


def is_name(token: bytes) -> bool:
    return not token.startswith(PREFIXES)


def spelling(token: bytes) -> str:
    return (token if is_name(token) else token[1:]).decode(errors="replace")
