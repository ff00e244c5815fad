"""Asks libcst, in a process of its own: a long enough expression crashes its parser."""

import json
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple

from theseus_guard.model import Insertion, PassingError, TheseusError

_TIME_LIMIT_SECONDS = 60
_WORKER = (sys.executable, "-P", "-m", f"{__package__}.cst_worker")
_WINDOWS_STACK_OVERFLOW = 0xC00000FD
_STACK_OVERFLOWS = (
    -signal.SIGSEGV,
    -signal.SIGILL,
    -getattr(signal, "SIGBUS", signal.SIGSEGV),
    _WINDOWS_STACK_OVERFLOW,
)


class Reading(NamedTuple):
    problem: str  # empty for a valid module
    listed: list[str]


def _read(*modules: bytes, listing: Literal["", "comments", "undefined names"] = "") -> list[Reading]:
    """Raises PassingError if libcst gave no answer, for a cause that is not in the source."""
    header = json.dumps({"sizes": list(map(len, modules)), "listing": listing}).encode()
    request = b"".join([header, b"\n", *modules])
    try:
        done = subprocess.run(_WORKER, input=request, capture_output=True, timeout=_TIME_LIMIT_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise PassingError(f"libcst could not read it within {_TIME_LIMIT_SECONDS} s") from None
    except OSError as error:
        raise PassingError(f"libcst could not be started: {error.strerror}") from error
    if done.returncode in _STACK_OVERFLOWS:
        return [Reading("it is nested too deeply for libcst", []) for _ in modules]
    if done.returncode:
        raise PassingError(f"libcst stopped without an answer (exit code {done.returncode})")
    return [Reading(*row) for row in json.loads(done.stdout)]


def validate(content: bytes) -> str:
    return _read(content)[0].problem


def broken_by_edit(before: bytes, after: bytes) -> str:
    """Says what is wrong with a module after an edit: its syntax, or a name that it no longer defines."""
    was, now = _read(before, after, listing="undefined names")
    lost = sorted(set(now.listed) - set(was.listed))
    return now.problem or (f"it does not define {lost[0]}" if lost else "")


def insert_comments(content: bytes, insertions: Sequence[Insertion]) -> bytes:
    """The bytes are spliced, since libcst's printer respells strings and spacing. Its parser judges the result."""
    from theseus_guard.source.languages import LANGUAGES
    from theseus_guard.source.syntax.editing import spliced

    edited = spliced(LANGUAGES["python"], content, insertions)
    was, now = _read(content, edited, listing="comments")
    if was.problem:
        return edited  # an error in another function; the caller still compares the code before and after
    if now.problem:
        raise TheseusError("a comment there would break the code")
    comments = "\n".join(now.listed)
    for insertion in insertions:
        first_line = insertion.text.strip().partition("\n")[0].rstrip()
        if first_line.startswith("#") and first_line not in comments:
            raise TheseusError(f"a comment cannot stand at line {insertion.line}")
    return edited
