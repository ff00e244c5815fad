"""Statements that do nothing, or only log or print. A copy is no less a copy for them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import codes as c

_LOGGERS = (
    "log logger logging LOG LOGGER Log Logger _log _logger console tracing slog warnings Debug Console Timber "
    "metrics statsd telemetry"
)
_PRINTERS = "print println printf puts echo eprintln eprint dbg debug info warn trace pprint NSLog error_log perror"
_PRINT_METHODS = "Print Println Printf Fprint Fprintln Fprintf println printf print echo"
_SIMPLE = f"[^{c.END_STATEMENT}]*"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    def among(spellings: str, *prefixes: bytes) -> str:
        return "[" + "".join(c.codes_of(prefix, spellings) for prefix in prefixes) + "]"

    loggers = among(_LOGGERS, b"", t.MEMBER)[:-1] + "".join(map(c.local_code, _LOGGERS.encode().split())) + "]"
    word, value = f"[{c.NAMES}{c.LOCALS}{c.MEMBERS}{c.KEYWORDS}]", f"[{c.NAMES}{c.LOCALS}{c.LITERALS}]"
    dot = rf"(?:\.|{among(':: -> ?.', t.FIXED)})"
    nothing = among("None null nil undefined", t.FIXED, b"")
    inert = (
        rf"(?:{word}{dot})*{loggers}{dot}{word}[(!]{_SIMPLE}",  # self.log.debug(key)
        rf"{among(_PRINTERS, b'', t.FIXED)}[(!{c.LITERALS}]{_SIMPLE}",  # print(key)
        rf"(?:{word}{dot})+{among(_PRINT_METHODS, t.MEMBER)}\({_SIMPLE}",  # fmt.Println(key)
        among("pass ...", t.FIXED),
        rf"(?<!:)(?:{nothing}|[{c.LITERALS}])",  # None; but not the end of `a ? b : null`
        rf"{among('assert void', t.FIXED)}[{c.LITERALS}]",  # assert True
        rf"(?P<name>[{c.LOCALS}])=(?P=name)",  # total = total
        rf"{among('let', t.FIXED)}?[{c.code_of(b'_')}{c.local_code(b'_')}{c.code_of(b' _')}_]={value}",  # _ = total
    )
    starts = rf"(?:^|(?<=[{c.END_STATEMENT}{c.END_BLOCK}{{:]))"
    ends = rf";?{c.END_STATEMENT}"
    declares, gives = among("let const var val int", t.FIXED), rf"(?:=|{c.code_of(b' :=')})"
    measure = rf"{among('len str int bool id type repr list String Number', b'')}\({value}\)"  # len(rows)
    spare_local = rf"{starts}{declares}?([{c.LOCALS}]){gives}(?:{nothing}|{value}|\[\]|\{{\}}|{measure}){ends}"
    empty_if = rf"{starts}{among('if', t.FIXED)}[^{c.END_STATEMENT}{{:]*(?::|\{{\}}){c.END_BLOCK}?{c.END_STATEMENT}"
    return re.compile(f"{starts}(?:{'|'.join(inert)}){ends}"), re.compile(spare_local), re.compile(empty_if)


def _is_whole(match: re.Match[str]) -> bool:
    """What starts after the colon of `lambda: print(x)` closes a bracket that it did not open, and is no statement."""
    return all(match[0].count(opener) == match[0].count(closer) for opener, closer in ("()", "[]", "{}"))


def _is_never_read(match: re.Match[str]) -> bool:
    """Tells whether the local that a statement sets is used nowhere else."""
    return match.string.count(match[1]) == 1 and _is_whole(match)


class Unpadded(NamedTuple):
    """The codes of a body without its padding."""

    codes: str
    kept: Sequence[int]  # the position in the body of each of them

    def from_body(self, positions: range) -> range:
        return range(bisect_left(self.kept, positions.start), bisect_left(self.kept, positions.stop))

    def in_body(self, positions: range) -> range:
        return range(self.kept[positions.start], self.kept[positions.stop - 1] + 1)


@lru_cache(maxsize=512)
def unpadded(codes: str) -> Unpadded:
    kept = list(range(len(codes)))
    for pattern, is_padding in zip(_patterns(), (_is_whole, _is_never_read, _is_whole), strict=True):
        for match in reversed(list(filter(is_padding, pattern.finditer(codes)))):
            del kept[match.start() : match.end()]
            codes = codes[: match.start()] + codes[match.end() :]
    return Unpadded(codes, kept)
