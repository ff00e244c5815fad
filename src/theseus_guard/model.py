"""Frozen facts, findings and the base error.

These are named tuples because importing `dataclasses` would add a tenth to the time of a warm hook.
"""

from _blake2 import blake2b  # the one that hashlib gives, without loading OpenSSL
from typing import Literal, NamedTuple, get_args

from theseus_guard.messages import Message

Level = Literal["block", "warn", "ask", "accepted"]
LEVEL_ORDER: tuple[Level, ...] = get_args(Level)
DOCSTRING = '"'  # starts each docstring in `Facts.remarks`

Label = tuple[str, str]  # a path and a qualified name
Line = tuple[int, str]  # its number and its text
Lines = tuple[int, int]  # the first and the last


class TheseusError(Exception):
    """We could not check. The message names the place and the cause; the exit code is 2."""


class PassingError(TheseusError):
    """A tool failed for a cause that may pass, such as a timeout. Its answer is unknown, and is never cached."""


def digest(*parts: object, size: int = 4) -> str:
    """A short name for `parts` that is the same on every machine."""
    text = "\0".join(map(str, parts))
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()


class BodyHashes(NamedTuple):
    """Three ever looser hashes of one body. They are 63 bits wide, so that SQLite can index them."""

    exact: int  # ignores local names
    renamed: int  # also ignores literal values
    loose: int  # also ignores bare names and imported modules


class Body(NamedTuple):
    """The fingerprint of a function body."""

    tokens: int
    statements: int
    branches: bool
    prints: BodyHashes
    as_written: BodyHashes | None  # for a recursive function: with its own name left in
    shingles: str  # packed; see `syntax.fingerprint`
    vocabulary: str  # callees, attributes and short strings, one on each line
    codes: str = ""  # one character for each token; see `syntax.codes`
    local_names: str = ""  # separated by spaces
    values: int = 0  # a hash of the literals in which its meaning lies; 0 if it lies in its code


class Function(NamedTuple):
    """A unit of code. Anonymous functions have no body fingerprint: they count for shape only."""

    name: str
    qualified: str
    line: int
    end_line: int
    complexity: int
    test: bool
    body: Body | None
    signature: str = ""
    doc: str = ""  # how its documentation begins
    method: bool = False
    private: bool = False  # a method that no interface or parent can have asked for
    anonymous: bool = False  # one of `Facts.callbacks`, which is named after what holds it

    def place_in(self, path: str) -> "Place":
        return Place(path, self.line, self.name, self.end_line)


class Data(NamedTuple):
    """A type, a list of fields or a table, outside any function."""

    name: str
    line: int
    end_line: int
    kind: Literal["type", "table"]
    entries: tuple[str, ...]  # its distinct fields or rows, without their quotes and layout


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
    remarks: tuple[str, ...] = ()  # each run of comments, and each docstring, with its spacing collapsed
    module_complexity: int = 1
    lines: int = 0
    generated: bool = False
    error_line: int = 0  # where the grammar first gave up
    refusal: str = ""  # why the blob was not parsed at all
    broken: tuple[Lines, ...] = ()  # each part that an error spoils
    callbacks: tuple[Function, ...] = ()  # anonymous functions outside any other, named after what holds them
    data: tuple[Data, ...] = ()
    is_unclosed: bool = False  # the error is a string or a comment that has no end
    not_code: str | None = None  # the offsets of comments, docstrings and imports; None where that takes an outline
    comment_lines: int = 0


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
    code_lines: list[Line]  # numbered and trimmed, less comments, docstrings and imports
    local_names: frozenset[int] = frozenset()  # indexes of the tokens that name a parameter or a local
    annotations: frozenset[int] = frozenset()  # indexes of the tokens that belong to an annotation


class Place(NamedTuple):
    """A run of lines in a file."""

    path: str
    line: int
    name: str = ""
    end_line: int = 0  # 0 if it is not known

    @property
    def lines(self) -> range:
        return range(self.line, max(self.line, self.end_line) + 1)

    def holds(self, other: "Place") -> bool:
        return self.path == other.path and other.lines[0] in self.lines and other.lines[-1] in self.lines

    def shared_lines(self, other: "Place") -> int:
        if self.path != other.path:
            return 0
        return len(range(max(self.line, other.line), min(self.lines.stop, other.lines.stop)))

    def overlaps(self, other: "Place") -> bool:
        return self.path == other.path and (other.line in self.lines or self.line in other.lines)


class FunctionInFile(NamedTuple):
    """A function that has a fingerprint, with the file that holds it."""

    path: str
    function: Function
    body: Body
    family: str  # of languages; only those of one family can copy each other

    @property
    def place(self) -> Place:
        return self.function.place_in(self.path)

    @property
    def label(self) -> Label:
        return self.path, self.function.qualified

    def encloses(self, other: "FunctionInFile") -> bool:
        return other.function.qualified.startswith(f"{self.function.qualified}.") and self.place.holds(other.place)

    def __hash__(self) -> int:
        return hash((self.path, self.function.line))  # hashing the body is slow and adds nothing


class Insertion(NamedTuple):
    """How to put a comment back: above `line`, or at its end."""

    path: str
    line: int
    text: str
    trailing: bool = False
    replaces: int = 0  # lines that hold what is left of the comment
    remnant: str = ""  # what is left of a trailing one


class GroupMark(NamedTuple):
    """What lets the ledger recognise a duplicate group after moves, edits and parser upgrades."""

    members: tuple[Label, ...]
    fingerprint: str
    uses: tuple[str, ...]


class Difference(NamedTuple):
    """Source text in which a copy differs from its twin."""

    here: str
    there: str


class Mend(NamedTuple):
    """How to get rid of a copy."""

    kind: Literal["call", "export", "parameterise", "extract"]
    home: str  # the file that should hold the one copy; empty if there is none that both places can import
    differences: tuple[Difference, ...]
    twin: Place  # what the copy was compared with
    obstacle: str = ""  # why the twin's file cannot be imported
    signature: str = ""  # of the twin, if it is a whole function
    import_line: str = ""
    fixable: bool = False  # `theseus fix` will make it


class Finding(NamedTuple):
    id: str
    rule: str
    path: str
    line: int
    message: Message
    related: tuple[Place, ...] = ()
    level: Level = "block"  # a check gives the strictest level that its evidence bears; the gate sets the final one
    subject: str = ""  # words, any of which names the same fault when a wider range gives it another id
    group: GroupMark | None = None
    restorable: bool = False
    reason: str = ""  # why it was accepted
    awaits_approval: bool = False  # the change accepts it, but nobody has approved that yet
    end_line: int = 0
    evidence: tuple[str, ...] = ()  # repository text that a mend needs, such as a signature or a lost comment
    twin_file: str = ""  # set if most of its file is like most of that one
    parts: tuple["Finding", ...] = ()  # the findings that it says at once
    likelihood: float = 0.0  # from 0 to 1; the likeliest question is asked first
    mend: Mend | None = None

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, "", self.end_line)
