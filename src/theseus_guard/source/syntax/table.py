"""What a language module provides. Nearly all of it is data about the grammar.

Node kinds are written as in the grammar, separated by spaces; an anonymous one goes in single quotes.
Where a table asks for a field, a path of `selectors` will do too.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from theseus_guard.model import Import, Insertion

if TYPE_CHECKING:
    from tree_sitter import Node

    from theseus_guard.source.syntax.walker import Walker

Reader = Callable[["Walker", "Node"], None]
ALL_CHILDREN = ""
NEVER = r"(?!)"


class Parts(NamedTuple):
    """Where one kind of function keeps its parts, as selectors."""

    name: str = "name"  # it may lead out of a lambda, to the variable that holds it
    parameters: str = "parameters"
    body: str = "body"  # one child, or a run of them
    listed: bool = False  # the children of that run are statements


class Syntax(NamedTuple):
    names: str
    members: str
    numbers: str
    booleans: str
    comments: str
    ignored: str  # what a formatter adds and removes
    annotations: str  # ignored in a fingerprint, kept in an outline
    parentheses: str
    operations: str  # nodes whose extent parentheses can change
    statements: str
    blocks: str
    decisions: str
    branches: str  # decisions that make a tiny function a rule
    imports: str
    functions: str
    classes: Mapping[str, str]  # kind -> the field that names it
    binders: Mapping[str, str]  # kind -> the field whose pattern binds local names
    patterns: Mapping[str, str]  # kind -> the field through which a pattern continues
    readers: Mapping[str, Reader]  # kinds that need code of their own
    function_name: Callable[["Node"], str] | None = None  # where `parts` cannot tell; empty for an anonymous one
    parameter_fields: str = "parameters"
    terminated: str = ""  # statements whose `;` is optional, so that we always supply it
    decorations: str = ""  # siblings that belong to the item after them
    selves: str = "this"
    binds: Callable[[bytes], bool] = bool  # whether a name in a pattern is a new local
    parts: Mapping[str, Parts] = {}  # kind of function -> its parts; these kinds need not be in `functions`
    member_operators: str = "."  # as respelled; the name after one is a member
    spellings: Mapping[str, str] = {}  # kind -> the keyword or operator by which the other languages know it
    implicit_self: bool = False  # a method can call itself by its bare name
    variables: str = ""  # kinds that have a reader, and are names all the same when a pattern holds them


class Gap(NamedTuple):
    """Valid syntax that the grammar rejects. Only the parser sees the other spelling; all text is read as written."""

    pattern: bytes  # its group, or all of it if it has none, is respelled
    spelling: bytes = b""  # padded with spaces to the same length
    within: str = ""  # the kinds of node in which it counts, if the pattern also fits code that parses
    cue: bytes = b""  # a quick pattern without which a slow one cannot match


class Fence(NamedTuple):
    """A string or a comment that runs up to a line which closes it, as a heredoc does."""

    opening: bytes  # a pattern with a group `word`
    closing: bytes  # a pattern in which WORD stands for the text of that group
    kinds: str  # what the grammar makes of that group where it does open one


class Tree(Protocol):
    """The files of one commit, as a resolver sees them."""

    @property
    def files(self) -> Collection[str]: ...

    def text(self, path: str) -> str: ...

    def imports(self, path: str) -> Sequence[Import]: ...

    def mentioning(self, family: str, text: str) -> list[str]:
        """The files in scope that hold every word of `text`. It parses none."""

    def holding_among(self, keys: Collection[int], paths: Iterable[str]) -> list[str]:
        """Those of `paths` whose imports hold any of these words."""


class Resolver(Protocol):
    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        """The files imported: none for a third party, None for what looks local and is not there."""


class NoImports:
    """The resolver of a language that has none."""

    def __init__(self, tree: Tree) -> None:
        pass

    def resolve(self, importer: str, written: Import) -> Sequence[str] | None:
        return []


class Validator(Protocol):
    def __call__(self, content: bytes) -> str:
        """What is wrong with a file that the grammar flagged; empty if it is valid after all."""


def on_demand(module: str, name: str) -> Callable[..., Any]:
    """Stands for a function or a class whose module is imported only when it is called, as most checks never do."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)


def joined(*parts: str) -> str:
    """A normal path inside the repository, whose root is the empty string."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def folders_above(path: str) -> Iterator[str]:
    """From the file's own folder up to the root."""
    while path:
        path = posixpath.dirname(path)
        yield path


def with_line_feeds(text: str) -> str:
    """Lines end where git's do, so a lone CR ends none, unless the file has no other line end."""
    if "\r" not in text:
        return text
    return re.sub(r"(?<!\r)\r++\n", "\n", text) if "\n" in text else text.replace("\r", "\n")


def decode_utf8(content: bytes) -> str:
    return with_line_feeds(content.decode("utf-8-sig", "replace"))


class Language(NamedTuple):
    name: str
    family: str  # languages that can import and copy each other
    suffixes: tuple[str, ...]
    grammar: tuple[str, str]  # the module of its wheel, and the function in it
    syntax: Syntax
    resolver: Callable[[Tree], Resolver] = NoImports
    folder_files: str = ""  # names of the files that are imported by the name of their folder, as a regular expression
    manifests: str = ""  # names of the files that steer the resolver
    layout: Callable[[str, str], object] = lambda file_name, text: None  # what the resolver takes from a manifest
    test_paths: str = NEVER
    generated_paths: str = NEVER
    directives: str = NEVER
    source_paths: str = ""  # where a folder named `test` or `vendor` is just a package
    line_comment: str = "//"
    doc_comments: tuple[str, ...] = ("/**",)
    comments_nest: bool = False
    fences: tuple[Fence, ...] = ()
    one_line_strings: str = ""  # the kind of string that must end on its line, if the grammar does not insist on that
    skips_to_the_end: bytes = b""  # set if the grammar can skip all that is left of a file; text that it stops at
    decode: Callable[[bytes], str] = decode_utf8
    encoding: Callable[[bytes], str] = lambda content: "utf-8"
    gaps: tuple[Gap, ...] = ()
    looks_generated: Callable[[bytes], bool] | None = None  # apart from a header
    is_test_module: Callable[[Tree, str], bool] | None = None  # by what another file says of it
    declaration_suffixes: tuple[str, ...] = ()  # of files that hold only types
    validate: Validator | None = None
    insert_comments: Callable[[bytes, Sequence[Insertion]], bytes] | None = None
    embedded: Callable[[bytes], bytes] | None = None  # the code inside a file of markup, each line in its place
    markup: Callable[[bytes], bytes] | None = None  # the rest of such a file, each line in its place
    dialect: "Callable[[bytes], Language] | None" = None  # chooses the grammar by what a file says of itself
    is_editable: bool = True  # its decoded lines are the lines of the file, so an edit of them can be written back
    part_at: Callable[[bytes, int], str] | None = None  # names the part that holds a line, where editors show no lines
    prepare: Callable[[bytes], bytes] | None = None  # what the parser is always shown, with every offset kept
    misreads: str = ""  # why the grammar often rejects valid code, so that its errors are not the author's
    unseen_imports: Callable[[Tree], str] = lambda tree: ""  # a sentence on dependencies that the text does not show
    relayout: Callable[[bytes], bytes] | None = None  # the same code on the same lines, spaced for the grammar
