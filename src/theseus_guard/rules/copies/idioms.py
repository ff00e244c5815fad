"""Code that is alike and still cannot be merged, so that no reviewer would ask for it."""

import re
from collections.abc import Sequence

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.words import parts_of

_CONSTRUCTORS = frozenset("__init__ constructor __construct initialize init new".split())
# What a constructor may call on a parameter while it hands it on.
_HANDING_ON = "move forward requireNonNull checkNotNull nameof ArgumentNullException ThrowIfNull ThrowIfNullOrEmpty"
_SMALL_METHODS = ((4, 80), (5, 50))  # the most statements, and the tokens that are too many
_LIST_VALUES, _ACCESSOR_TOKENS = 4, 40
_STAND_INS = frozenset("mock mocks fake fakes stub stubs dummy".split())
_TRANSLATION = r"(^|/)(translations?|locales?|i18n|l10n|lang)/[a-z]{2}([_-][A-Za-z]{2,4})?[./]"
_PLATFORM = r"(?i)[_./-](windows|win32|unix|posix|linux|darwin|macos|bsd|freebsd|wasm|android|ios|native)(?=[./])"


def _owner(placed: FunctionInFile) -> str:
    return placed.function.qualified.rpartition(".")[0].rpartition(".")[2]


def only_forwards(placed: FunctionInFile) -> bool:
    """A constructor that hands its parameters to its parent or to its fields, and at most refuses a null."""
    name, body = placed.function.name, placed.body
    if not (name in _CONSTRUCTORS or name == _owner(placed)):
        return False
    tests, refusals = (body.codes.count(c.code_of(token)) for token in (t.FIXED + b"if", b"ArgumentNullException"))
    if body.branches and not 0 < tests <= refusals:
        return False
    harmless = c.codes_of(b"", _HANDING_ON) + c.codes_of(t.MEMBER, _HANDING_ON)
    return sum(callee not in harmless for callee in c.callees(body.codes)) <= 2  # `super().__init__(…)`


def _is_small(body: Body) -> bool:
    return any(body.statements <= statements and body.tokens < tokens for statements, tokens in _SMALL_METHODS)


def are_small_overrides(members: Sequence[FunctionInFile]) -> bool:
    """Small methods of one name on several types: their interface asks each type for its own."""
    is_small = all(one.function.method and _is_small(one.body) for one in members)
    names, owners = {one.function.name for one in members}, set(map(_owner, members))
    return is_small and len(names) == 1 and len(owners) == len(members)


def are_overloads(members: Sequence[FunctionInFile]) -> bool:
    """One name in one place, for other parameter types: the language asks for each body."""
    is_one_name = len({one.label for one in members}) == 1 and members[0].function.name.isidentifier()
    return is_one_name and len({one.function.signature for one in members}) == len(members)


def are_lists(members: Sequence[FunctionInFile]) -> bool:
    """Straight runs of calls that share few of their literals, such as the options of two commands."""
    if any(one.body.branches or one.function.complexity > 1 for one in members):
        return False
    literals = [set(filter(c.is_literal, one.body.codes)) for one in members]
    fewest = min(map(len, literals))
    return fewest >= _LIST_VALUES and 2 * len(set.intersection(*literals)) < fewest


def keeps_its_own_state(placed: FunctionInFile) -> bool:
    """A small function that sets a variable of its file, such as a lazy logger. No other file could call it instead."""
    body = placed.body
    if body.tokens >= _ACCESSOR_TOKENS:
        return False
    sets_if_unset = c.codes_of(t.FIXED, "??= ||=")
    return bool(re.search(f"[{c.NAMES}][={sets_if_unset}]|{c.codes_of(t.FIXED, 'global')}", body.codes))


def is_a_stand_in(placed: FunctionInFile) -> bool:
    """A mock has the name of the real thing on purpose."""
    return not _STAND_INS.isdisjoint(parts_of(f"{placed.path} {placed.function.qualified}"))


def are_translations(path: str, other: str) -> bool:
    """Each language has its own forms of the plural, in a function with the same name."""
    return path != other and any(re.search(_TRANSLATION, one) for one in (path, other))


def are_platform_twins(path: str, other: str) -> bool:
    """`lock_unix.go` and `lock_windows.go` are never built together."""
    return path != other and re.sub(_PLATFORM, "_", path) == re.sub(_PLATFORM, "_", other)
