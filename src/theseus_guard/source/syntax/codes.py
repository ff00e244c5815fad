"""A body as text with one character for each token, so that runs of tokens can be sliced and compared as strings.

Punctuation stands for itself. Any other token is a hash of its spelling, in the Unicode plane of its class.
"""

import re
from functools import lru_cache
from zlib import crc32

from theseus_guard.source import tokens as t

END_STATEMENT, END_BLOCK, FUNCTION, PARAMETER = "\x81\x82\x83\x84"
MARKS = END_STATEMENT + END_BLOCK + FUNCTION + PARAMETER
ANY_NAME, ANY_LITERAL = "v", "0"

_KEYWORD, _MEMBER, _KEY, _NAME, _LOCAL, _STRING, _NUMBER, _MODULE = range(1, 9)
_PLANES = {
    t.FIXED: _KEYWORD,
    t.MARK: _KEYWORD,
    t.MEMBER: _MEMBER,
    t.KEY: _KEY,
    t.STRING: _STRING,
    t.NUMBER: _NUMBER,
    t.BOOLEAN: _NUMBER,
    t.MODULE: _MODULE,
}
_MARKS = {
    t.END_STATEMENT: END_STATEMENT,
    t.END_BLOCK: END_BLOCK,
    t.FUNCTION: FUNCTION,
    t.PARAMETER: PARAMETER,
    t.END_OPERATION: "",
}


def _in_plane(plane: int, token: bytes) -> str:
    return chr(plane << 16 | crc32(token) & 0xFFFF)


@lru_cache(maxsize=32_768)
def code_of(token: bytes) -> str:
    """Empty for a token that only keeps precedence."""
    if token in _MARKS:
        return _MARKS[token]
    if len(token) == 2 and token.startswith(t.FIXED) and token.isascii() and not token[1:].isalnum():
        return chr(token[1])
    return _in_plane(_PLANES.get(token[:1], _NAME), token)


def local_code(name: bytes) -> str:
    return _in_plane(_LOCAL, name)


def codes_of(prefix: bytes, spellings: str) -> str:
    """Of several tokens of one class, for a character class in a pattern."""
    return "".join(code_of(prefix + spelling.encode()) for spelling in spellings.split())


def _planes(first: int, last: int) -> str:
    return f"{chr(first << 16)}-{chr(last << 16 | 0xFFFF)}"


# For character classes in patterns.
KEYWORDS, MEMBERS, KEYS = _planes(_KEYWORD, _KEYWORD), _planes(_MEMBER, _MEMBER), _planes(_KEY, _KEY)
NAMES, LOCALS, LITERALS = _planes(_NAME, _NAME), _planes(_LOCAL, _LOCAL), _planes(_STRING, _NUMBER)
WORDS = _planes(_MEMBER, _MODULE)  # all but punctuation and keywords
FIRST_WORD = chr(_MEMBER << 16)
_BRANCHES = "if elif unless for foreach while match switch when case try guard && || and or ?? ?"
_ARITHMETIC = "+ - * % ** // += -= <= >="  # `<`, `>` and `/` also stand in tags and type arguments
_LONGEST_OPERAND = 8  # tokens


def is_member(code: str) -> bool:
    """Tells whether a token is a field, a method or a key."""
    return _MEMBER <= ord(code) >> 16 <= _KEY


def is_operand(codes: str) -> bool:
    """Tells whether a few tokens could be part of one argument. No tokens at all could."""
    if len(codes) > _LONGEST_OPERAND or END_STATEMENT in codes or END_BLOCK in codes:
        return False
    return not codes or max(codes) >= FIRST_WORD


def fixed_words(codes: str) -> str:
    """Keeps only the keywords, members, keys and callees, which a copy cannot rename.

    It drops `return`, which a helper loses when it is spelled out inside another function.
    """
    codes = codes.replace(code_of(t.FIXED + b"return"), "")
    return "".join(re.findall(f"[{KEYWORDS}{MEMBERS}{KEYS}]|[{NAMES}](?=[(!])", codes))


def count_logic(codes: str) -> int:
    """Counts the conditions, loops and arithmetic. A sign with no operand before it is none, as in `*args`."""
    arithmetic = re.findall(rf"[{WORDS})\]][{re.escape(codes_of(t.FIXED, _ARITHMETIC))}]", codes)
    return len(arithmetic) + sum(map(codes.count, codes_of(t.FIXED, _BRANCHES)))


def without_words(codes: str) -> str:
    return re.sub(f"[{WORDS}]", ANY_NAME, codes)


def is_local(code: str) -> bool:
    return ord(code) >> 16 == _LOCAL


def is_literal(code: str) -> bool:
    return _STRING <= ord(code) >> 16 <= _NUMBER


def size(codes: str) -> int:
    """In tokens, as the floors count them."""
    return len(codes) - sum(map(codes.count, MARKS))


def callees(codes: str) -> list[str]:
    return re.findall(rf"([{NAMES}{MEMBERS}])\(", codes)


def with_locals_numbered(codes: str) -> str:
    """Numbers the locals by their first use, so that their names no longer matter."""
    names = filter(is_local, dict.fromkeys(codes))
    return codes.translate({ord(name): 0x100 + number for number, name in enumerate(names)})


def without_literals(codes: str) -> str:
    return codes.translate({ord(code): ANY_LITERAL for code in set(codes) if is_literal(code)})


def shape(codes: str) -> str:
    """With locals, literals and the bare names that are not called all blanked. Every token keeps its position."""
    return re.sub(f"[{LOCALS}]|[{NAMES}](?![(!])", ANY_NAME, without_literals(codes))


def words_by_code(vocabulary: str) -> dict[str, str]:
    """Each identifier of a body's vocabulary, by the codes that it can have."""
    words = [word for word in vocabulary.split("\n") if not word.startswith('"')]
    return {code_of(prefix + word.encode()): word for word in words for prefix in (b"", t.MEMBER, t.KEY)}
