"""Small pieces of terminal text."""

import json
import os
import re
from collections.abc import Sequence

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]|^(\s*):(?=:)|(?<=##)\[")


def inert(text: str) -> str:
    """Makes repository text one line that neither a terminal nor a CI log will act on."""

    def escaped(match: re.Match[str]) -> str:
        code = ord(match[0][-1])
        return (match[1] or "") + (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")

    return _UNSAFE.sub(escaped, text)


def command_line(words: Sequence[str], is_windows: bool = os.name == "nt") -> str:
    """Spells a command for the user's shell. On Windows, `cmd` and Git Bash agree only on double quotes."""
    import shlex

    if not is_windows:
        return shlex.join(words)
    return " ".join(
        word if re.fullmatch(r"[\w./:@=+-]+", word) else '"' + word.replace('"', '""') + '"' for word in words
    )


def json_text(data: dict[str, object]) -> str:
    return json.dumps({"schema": 1, **data}, indent=2)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def table(rows: Sequence[Sequence[object]], indent: str = "  ") -> list[str]:
    """Aligns the first column to the left, and the others to the right."""
    cells = [[inert(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        (indent + "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])).rstrip()
        for first, *others in cells
    ]
