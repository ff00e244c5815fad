"""Frozen facts, findings and the base error.

These are named tuples because importing `dataclasses` would add a tenth to the time of a warm hook.
"""

from hashlib import blake2b
from typing import Literal, NamedTuple

Level = Literal["block", "warn", "accepted"]


class TheseusError(Exception):
    """We could not check. The message names the place and the cause; the exit code is 2."""


def digest(*parts: object, size: int = 4) -> str:
    """A short name for `parts` that is the same on every machine."""
    text = "\0".join(map(str, parts))
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()


class Body(NamedTuple):
    """The fingerprint of a function body. Hashes are 63 bits wide, so that SQLite can index them."""

    tokens: int
    statements: int
    branches: bool
    exact: int  # ignores local names
    renamed: int  # also ignores literal values
    outline: int  # also ignores bare names and imported modules
    twin: int  # shared by all members of a duplicate group; 0 under the floor
    twin_by_name: int  # `twin` with recursive calls left as written; 0 without recursion
    shingles: str  # packed; see `languages.fingerprint`
    bands: tuple[int, ...]
    vocabulary: str  # callees, attributes and short strings, one on each line


class Function(NamedTuple):
    """A unit of code. Anonymous functions have no body fingerprint: they count for shape only."""

    name: str
    qualified: str
    line: int
    end_line: int
    complexity: int
    test: bool
    body: Body | None


class Import(NamedTuple):
    """One import as written. Only its language can say what `target`, `member` and `context` mean."""

    target: str
    line: int
    member: str = ""
    context: str = ""
    deferred: bool = False
    type_only: bool = False
    test: bool = False


class Facts(NamedTuple):
    """What every check needs to know about one blob."""

    functions: tuple[Function, ...] = ()
    imports: tuple[Import, ...] = ()
    remarks: tuple[int, ...] = ()  # a checksum for each comment and docstring
    module_complexity: int = 1
    lines: int = 0
    generated: bool = False
    error_line: int = 0  # where the grammar first gave up
    refusal: str = ""  # why the blob was not parsed at all


class Span(NamedTuple):
    """One node of a file: its range in `Outline.tokens`, and where it sits."""

    start: int
    end: int
    line: int
    end_line: int
    parent: int  # index into `Outline.spans`; -1 at the top
    scope: int  # index into `Outline.scopes`
    statement: bool


class Scope(NamedTuple):
    name: str  # qualified; empty for the module
    kind: Literal["module", "class", "function"]
    start: int
    end: int
    line: int
    end_line: int


class Comment(NamedTuple):
    """A block of adjacent comments, or a docstring."""

    line: int
    end_line: int
    text: str  # without comment markers
    source: str  # as written, with the whitespace before it
    kind: Literal["own-line", "trailing", "doc", "docstring"]
    scope: int
    governs: tuple[int, ...]  # indexes into `Outline.spans`


class Outline(NamedTuple):
    """The close reading of one blob. Unlike `Facts`, it keeps annotations and signatures."""

    tokens: list[bytes]
    token_lines: list[int]
    spans: list[Span]
    scopes: list[Scope]
    comments: list[Comment]
    code_lines: list[tuple[int, str]]  # numbered and trimmed, less comments, docstrings and imports


class Place(NamedTuple):
    path: str
    line: int
    name: str = ""


class Insertion(NamedTuple):
    """How to put a comment back: at `line`, in place of the `replaces` lines that hold what is left of it."""

    path: str
    line: int
    text: str
    trailing: bool = False
    replaces: int = 0


class GroupMark(NamedTuple):
    """What lets the ledger recognise a duplicate group after moves, edits and parser upgrades."""

    members: tuple[tuple[str, str], ...]  # path and qualified name
    fingerprint: str
    uses: tuple[str, ...]


class Finding(NamedTuple):
    id: str
    rule: str
    path: str
    line: int
    message: str
    related: tuple[Place, ...] = ()
    advice: str = ""
    level: Level = "block"  # a check sets "warn" to cap the configured level
    subject: str = ""  # names the same fault when a wider range gives it another id
    group: GroupMark | None = None
    fix: Insertion | None = None
    reason: str = ""  # why it was accepted
