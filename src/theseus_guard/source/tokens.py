"""The token stream that every language is reduced to, with all that a formatter changes taken out.

A token is bytes. Its first byte gives its class; a bare name has no prefix.
"""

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


def is_name(token: bytes) -> bool:
    return not token.startswith(PREFIXES)


def spelling(token: bytes) -> str:
    return (token if is_name(token) else token[1:]).decode(errors="replace")
