"""One thing that `theseus init` does or leaves alone."""

from typing import NamedTuple


class Step(NamedTuple):
    path: str
    said: str
    content: bytes | None = None  # None leaves the file alone
    is_program: bool = False  # a new file that must be executable
