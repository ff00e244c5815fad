"""One exact spelling for each number, whatever its base, type suffix or exponent."""

import re
from decimal import Context, Decimal, Inexact
from functools import lru_cache

from theseus_guard.source import tokens as t

EXACT = Context(prec=200, traps=[Inexact])

_WITH_BASE = re.compile(r"(0x[\da-f]{1,128}|0o[0-7]{1,128}|0b[01]{1,128})(?:[ln]|[iu](?:\d+|size))?", re.ASCII)
# A leading zero means octal in some languages only, so such a number stays as it is written.
_DECIMAL = re.compile(r"(?!0\d)(\d{1,80}(?:\.\d{0,80})?(?:e-?\d{1,3})?)(?:[lnfd]|[iuf](?:\d+|size))?", re.ASCII)
_WRITTEN_OUT = range(-6, 40)  # powers of ten


def _written(token: bytes) -> str:
    """Spells a number without the dot with which the token stream marks a float."""
    return re.sub(r"\.(?=e|$)", "", t.spelling(token))


def value_of(token: bytes) -> Decimal | None:
    written = _written(token) if token.startswith(t.NUMBER) else ""
    if match := _WITH_BASE.fullmatch(written):
        return Decimal(int(match[1], 0))
    return Decimal(match[1]) if (match := _DECIMAL.fullmatch(written)) else None


def spelled_number(value: Decimal) -> str:
    value = value.normalize(EXACT)
    return format(value, "f" if value.adjusted() in _WRITTEN_OUT else "e").replace("+", "")


@lru_cache(maxsize=4096)
def plain_number(token: bytes) -> bytes:
    value = value_of(token)
    return t.NUMBER + (_written(token) if value is None else spelled_number(value)).encode()
