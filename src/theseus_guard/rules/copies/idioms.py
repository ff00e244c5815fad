"""Recognises code that is alike and still cannot be merged, so that no reviewer would ask for it."""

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
_LIST_VALUES = 4
_ACCESSOR_TOKENS = 40
SMALLEST_FUNCTION = 20  # tokens; a single statement with fewer is not worth sharing
_MOCK_WORDS = frozenset("mock mocks fake fakes stub stubs dummy".split())
_TRANSLATION = r"(^|/)(translations?|locales?|i18n|l10n|lang)/[a-z]{2}([_-][A-Za-z]{2,4})?[./]"
_PLATFORM = r"(?i)[_./-](windows|win32|unix|posix|linux|darwin|macos|bsd|freebsd|wasm|android|ios|native)(?=[./])"


def cannot_be_merged(members: Sequence[FunctionInFile]) -> bool:
    """Tells whether functions with one body are no group of duplicates after all."""
    return all(map(only_forwards, members)) or are_small_overrides(members) or are_overloads(members)


def _type_of(method: FunctionInFile) -> str:
    return method.function.qualified.rpartition(".")[0].rpartition(".")[2]


def only_forwards(one: FunctionInFile) -> bool:
    """Tells whether a constructor just hands its parameters to its parent or its fields, and at most refuses a null."""
    name, body = one.function.name, one.body
    if name not in _CONSTRUCTORS and name != _type_of(one):
        return False
    tests = body.codes.count(c.code_of(t.FIXED + b"if"))
    refusals = body.codes.count(c.code_of(b"ArgumentNullException"))
    if body.branches and not 0 < tests <= refusals:
        return False
    harmless = c.codes_of(b"", _HANDING_ON) + c.codes_of(t.MEMBER, _HANDING_ON)
    return sum(callee not in harmless for callee in c.callees(body.codes)) <= 2  # `super().__init__(…)`


def only_passes_names(codes: str) -> bool:
    """Tells whether code is one call, or one JSX tag, of bare names. That is what stays once a copy is merged."""
    has_more = re.search(f"[{c.MEMBERS}{c.LITERALS}{c.END_STATEMENT}]", codes.strip(c.MARKS))
    calls = re.findall(f"[{c.WORDS}][(]|<[{c.WORDS}]", codes)
    return len(calls) == 1 and not has_more and not c.count_logic(codes)


def is_small(body: Body) -> bool:
    return any(body.statements <= statements and body.tokens < tokens for statements, tokens in _SMALL_METHODS)


def are_small_overrides(members: Sequence[FunctionInFile]) -> bool:
    """Tells whether these are small methods of one name on several types, as an interface would ask for.

    No interface asks for a private method.
    """
    if not all(one.function.method and not one.function.private and is_small(one.body) for one in members):
        return False
    return len({one.function.name for one in members}) == 1 and len(set(map(_type_of, members))) == len(members)


def are_overloads(members: Sequence[FunctionInFile]) -> bool:
    """Tells whether these have one name in one place, for other parameter types. The language asks for each body."""
    is_one_name = len({one.label for one in members}) == 1 and members[0].function.name.isidentifier()
    return is_one_name and len({one.function.signature for one in members}) == len(members)


def are_lists(members: Sequence[FunctionInFile]) -> bool:
    """Tells whether these are straight runs of calls that share few literals, such as the options of two commands."""
    if any(one.body.branches or one.function.complexity > 1 for one in members):
        return False
    literals = [set(filter(c.is_literal, one.body.codes)) for one in members]
    fewest = min(map(len, literals))
    return fewest >= _LIST_VALUES and 2 * len(set.intersection(*literals)) < fewest


def keeps_its_own_state(one: FunctionInFile) -> bool:
    """Tells whether a small function sets a variable of its file, as a lazy logger does. No other can stand in."""
    if one.body.tokens >= _ACCESSOR_TOKENS:
        return False
    sets_if_unset = c.codes_of(t.FIXED, "??= ||=")
    return bool(re.search(f"[{c.NAMES}][={sets_if_unset}]|{c.codes_of(t.FIXED, 'global')}", one.body.codes))


def is_trivial(one: FunctionInFile) -> bool:
    """Tells whether a function is one short statement, which is as quickly written as looked for."""
    return one.body.statements <= 1 and one.body.tokens < SMALLEST_FUNCTION


def is_a_mock(one: FunctionInFile) -> bool:
    return not _MOCK_WORDS.isdisjoint(parts_of(f"{one.path} {one.function.qualified}"))


def are_translations(path: str, other: str) -> bool:
    """Tells whether one file is a language's own, which has its plural forms under the same names as the others."""
    return path != other and any(re.search(_TRANSLATION, one) for one in (path, other))


def are_platform_twins(path: str, other: str) -> bool:
    """Tells whether two files are never built together, as `lock_unix.go` and `lock_windows.go` are not."""
    return path != other and re.sub(_PLATFORM, "_", path) == re.sub(_PLATFORM, "_", other)
