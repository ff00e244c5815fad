"""A function's tokens -> the hashes by which its copies are found."""

import re
import struct
from _blake2 import blake2b  # hashlib would load OpenSSL
from binascii import a2b_base64, b2a_base64
from collections.abc import Collection, Mapping, Sequence
from itertools import filterfalse, pairwise
from zlib import crc32

from theseus_guard.model import Body, BodyHashes
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import codes
from theseus_guard.source.syntax.walker import Unit

_OWN_NAME = b"$own"
_ANY_NAME, _ANY_LITERAL = b"$", b"$literal"
_SWAPPED = t.MARK + b"swapped"
_SHORT_LITERAL, _LONG_LITERAL, _MUCH_TEXT = 14, 30, 80  # bytes
_QUERY = rb"(?is)\b(select\b.*\bfrom|insert\s+into|update\b.*\bset|delete\s+from|(create|alter|drop)\s+(table|index))\b"
_QUERY_PIECE = rb"\b(FROM|INTO|JOIN|WHERE) \S"
_TABLE_VALUES, _TOKENS_PER_VALUE = 8, 7  # a table has this many literals, and at most this many tokens for each
_THIN_STATEMENTS, _THIN_DECISIONS = 8, 2
_ADDRESS = rb'"(\w+://\S+|[^\s/]*/[\w{%:$]\S*|GET|POST|PUT|PATCH|DELETE)'
_COMPLAINS = frozenset(
    b" raise| throw| assert|.debug|.info|.warn|.warning|.error|.exception|.Errorf|.log|print|panic".split(b"|")
)
_OPERATORS = frozenset(t.FIXED + operator for operator in b"- / // % ** < > <= >= << >> in ??".split())
_BREAKS = frozenset((t.COMMA, t.END_STATEMENT, t.FIXED + b":", t.FIXED + b"{", t.FIXED + b"="))


class Fingerprinter:
    """For the functions of one file. Each distinct token is classed once, so that a body needs no loop in Python."""

    def __init__(self, tokens: list[bytes], family: str, selves: Collection[bytes]) -> None:
        self._tokens, self._selves = tokens, selves
        self._empty_hash = blake2b(digest_size=8, person=family.encode())
        self._literals: dict[bytes, bytes] = {}
        self._loosened = {_OWN_NAME: _ANY_NAME}
        self._words: dict[bytes, bytes] = {}
        self._codes = {token: codes.code_of(token) for token in set(tokens)}
        for token in self._codes:
            prefix = token[:1]
            if prefix in t.LITERALS:
                self._literals[token], self._loosened[token] = prefix, _ANY_LITERAL
                if prefix == t.STRING and 2 < len(token) <= 60 and ord("\n") not in token:
                    self._words[token] = token
            elif prefix not in t.PREFIXES:
                self._loosened[token], self._words[token] = _ANY_NAME, token
            elif prefix == t.MODULE:
                self._loosened[token], self._words[token] = _ANY_NAME, token[1:]
            elif prefix in (t.MEMBER, t.KEY):
                self._words[token] = token[1:]

    def body(self, unit: Unit) -> Body:
        extent = body_extent(self._tokens, unit)
        body = self._tokens[extent.start : extent.stop]
        local = unit.bound.union(unit.parameters) - unit.unbound
        distinct = dict.fromkeys(body)
        without_own_name = _without_own_name(body, unit, local, self._selves)
        prints, loose = self._prints(without_own_name or body, distinct, unit, local)
        counted = _counted(loose)
        words = set(map(self._words.get, distinct.keys() - local))
        own_codes = {name: codes.local_code(name) for name in local}
        coded = "".join(map(own_codes.get, body, map(self._codes.__getitem__, body)))
        literals = list(filter(self._literals.__contains__, distinct))
        values = _telling_values(unit, body, literals, counted) or _meaningful_literals(body, literals)
        return Body(
            tokens=len(counted),
            statements=unit.statements or int(bool(counted)),
            branches=unit.branches,
            prints=prints,
            as_written=self._prints(body, distinct, unit, local)[0] if without_own_name else None,
            shingles=_shingles(counted),
            vocabulary=b"\n".join(sorted(filter(None, words))).decode(errors="replace"),
            codes=coded,
            local_names=b" ".join(sorted(local)).decode(errors="replace"),
            values=self._hash(values) if values else 0,
        )

    def _prints(
        self, body: list[bytes], distinct: Collection[bytes], unit: Unit, local: set[bytes]
    ) -> tuple[BodyHashes, list[bytes]]:
        numbered = {name: b"$%d" % number for number, name in enumerate(filter(local.__contains__, distinct))}
        order = _operand_order(body, unit.parameters, numbered)
        exact = [*map(numbered.get, body, body), *order]
        kept = _meaningful_literals(body, list(filter(self._literals.__contains__, distinct)))
        renamed = [*map(self._literals.get, exact, exact), *kept]
        loose = list(map(self._loosened.get, body, body))
        return BodyHashes(*map(self._hash, (exact, renamed, loose))), loose

    def _hash(self, stream: Sequence[bytes]) -> int:
        digest = self._empty_hash.copy()
        digest.update(b"\0".join(stream))
        return int.from_bytes(digest.digest()) >> 1


def body_extent(tokens: Sequence[bytes], unit: Unit) -> range:
    """Without its braces."""
    is_braced = unit.end > unit.start and (tokens[unit.start], tokens[unit.end - 1]) == (t.FIXED + b"{", t.FIXED + b"}")
    return range(unit.start + 1, unit.end - 1) if is_braced else range(unit.start, unit.end)


def _without_own_name(body: list[bytes], unit: Unit, local: set[bytes], selves: Collection[bytes]) -> list[bytes]:
    """The body with its recursive calls made anonymous; empty if it has none."""
    name = unit.name.encode()
    own = t.MEMBER + name if unit.method else name
    if own not in body or own in local:
        return []
    anonymous = list(body)
    for index, token in enumerate(body):
        # `self.client.get()` inside `get` is another object's method. Where there is no `self`, a receiver is.
        if token == own and (body[index - 1] != t.DOT or body[index - 2] in (selves or unit.parameters[:1])):
            anonymous[index] = _OWN_NAME
    return anonymous if anonymous != body else []


def _operand_order(body: list[bytes], parameters: Sequence[bytes], numbered: Mapping[bytes, bytes]) -> list[bytes]:
    """Numbering by first use cannot tell `a - b` from `b - a` when that is the first use of both."""
    used = [name for name in numbered if name in parameters]
    marks = []
    for first, second in pairwise(used):
        if parameters.index(first) > parameters.index(second):
            between = set(body[body.index(first) : body.index(second)])
            if between & _OPERATORS and not between & _BREAKS:
                marks.append(_SWAPPED + numbered[first])
    return marks


def _meaningful_literals(body: list[bytes], literals: Collection[bytes]) -> list[bytes]:
    """The long strings of a body that is mostly about them, such as a query or a template. Messages do not count."""
    wordy = [token for token in literals if len(token) > (_SHORT_LITERAL if ord(" ") in token else _LONG_LITERAL)]
    long = [token for token in wordy if len(token) > _LONG_LITERAL and not _is_message(body, body.index(token))]
    if sum(map(len, long)) >= max(len(body), _MUCH_TEXT):
        return long
    queries = (token for token in wordy if re.search(_QUERY, token[:2000]) or re.search(_QUERY_PIECE, token))
    return [token for token in queries if not _is_message(body, body.index(token))]


def _telling_values(unit: Unit, body: list[bytes], literals: list[bytes], counted: list[bytes]) -> list[bytes]:
    """The values of a lookup table or a list of routes, and the address that a thin wrapper stands for."""
    if len(literals) >= _TABLE_VALUES and _TOKENS_PER_VALUE * counted.count(_ANY_LITERAL) >= len(counted):
        return [token for token in literals if not _is_message(body, body.index(token))]
    if unit.statements <= _THIN_STATEMENTS and unit.decisions <= _THIN_DECISIONS:
        return [token for token in literals if re.fullmatch(_ADDRESS, token)]
    return []


def _is_message(body: list[bytes], index: int) -> bool:
    for token in reversed(body[max(0, index - 40) : index]):
        if token in _COMPLAINS:
            return True
        if token == t.END_STATEMENT:
            break
    return False


def _counted(stream: list[bytes]) -> list[bytes]:
    if t.PARAMETER in stream:
        stream = [token for before, token in pairwise([b"", *stream]) if before != t.PARAMETER]
    return list(filterfalse(t.MARKS.__contains__, stream))


def _shingles(counted: list[bytes]) -> str:
    runs = zip(counted, counted[1:], counted[2:], counted[3:], strict=False)
    hashes = sorted(set(map(crc32, map(b"".join, runs))))
    return b2a_base64(struct.pack(f"<{len(hashes)}I", *hashes), newline=False).decode()


def shingles_of(body: Body) -> tuple[int, ...]:
    """The sorted hashes of each run of four tokens, with bare names and literals blanked."""
    packed = a2b_base64(body.shingles)
    return struct.unpack(f"<{len(packed) // 4}I", packed)


def copy_keys(body: Body) -> list[int]:
    """Any two bodies that are the same apart from names and literals share one of these."""
    return [prints.loose for prints in (body.prints, body.as_written) if prints]
