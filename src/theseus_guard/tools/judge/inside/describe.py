"""Turns any value into JSON that two processes can compare.

A leaf is text. A branch is `[type, [[step, child], ...]]`, where a step reads like code: `[0]`, `['key']`, `.name`.
Types are named without their module, so moving a class is no difference.
"""

from __future__ import annotations

import builtins
import collections
import datetime
import enum
import inspect
import io
import json
import numbers
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Set
from itertools import islice
from types import SimpleNamespace
from typing import Any
from unittest.mock import NonCallableMock

from .addresses import steady

Node = Any
CUT_SHORT = "<not compared any further>"

_MAX_DEPTH = 100
_MAX_YIELDS = 10_000
_SCALARS = (str, bytes, bytearray, numbers.Number, datetime.date, datetime.time, datetime.timedelta, enum.Enum)
_BRACKETS = {
    "list": "[]",
    "tuple": "()",
    "dict": "{}",
    "set": "{}",
    "[]": "[]",
    "{}": "{}",
}  # JavaScript has the last two


class _Verbatim(str):
    """A leaf that is already described."""


def mock_name(mock: NonCallableMock) -> str:
    return str(mock._extract_mock_name())


def is_standard(kind: Any) -> bool:
    return str(kind.__module__).partition(".")[0] in sys.stdlib_module_names


def _type_name(kind: type) -> str:
    """A namesake of a built-in class does not pass for it."""
    name = kind.__name__
    taken = isinstance(vars(builtins).get(name) or vars(collections).get(name), type)
    return f"own {name}" if taken and not is_standard(kind) else name


def _lineage(kind: type) -> _Verbatim:
    """Which `except` clauses catch it. The standard library has many a class called `Error`."""
    names = [
        f"{each.__module__}.{each.__name__}".removeprefix("builtins.") if is_standard(each) else _type_name(each)
        for each in kind.__mro__[:-1]
    ]
    return _Verbatim("|".join(names))


class Describer:
    """Also finds the mutable containers that can be reached by two paths."""

    def __init__(self, drain: bool = False) -> None:
        self.aliases: list[str] = []
        self._drain = drain  # reading an iterator uses it up, so only a result may be read
        self._first_seen: dict[int, tuple[str, object]] = {}
        self._open: list[int] = []

    def __call__(self, value: object, path: str = "") -> Node:
        if id(value) in self._open:
            return f"<cycle, {len(self._open) - self._open.index(id(value))} up>"
        if len(self._open) > _MAX_DEPTH:
            return CUT_SHORT
        if isinstance(value, (list, dict, set, bytearray, deque)):
            # The value is kept, as its id could be reused.
            first, _ = self._first_seen.setdefault(id(value), (path, value))
            if first != path:
                self.aliases.append(f"{path} is {first}")
        self._open.append(id(value))
        try:
            return _leaf(value) or self._branch(value, path)
        except Exception as error:  # the user's `__repr__` or `__iter__`
            return f"<{type(value).__name__} that raises {type(error).__name__}> {CUT_SHORT}"
        finally:
            self._open.pop()

    def without_draining(self) -> Describer:
        self._drain = False
        return self

    def _branch(self, value: object, path: str) -> Node:
        # Callers can hardly tell a generator from a `map`.
        kind = "iterator" if isinstance(value, Iterator) and is_standard(type(value)) else _type_name(type(value))
        children = self._children(value) + self._settings(value)
        return [kind, [[step, self(child, path + step)] for step, child in children]]

    def _settings(self, value: object) -> list[tuple[str, object]]:
        """What decides how a value behaves, but is neither an item nor in its `__dict__`."""
        if isinstance(value, defaultdict):
            factory = value.default_factory
            # All lambdas have one name. But a call may have effects, so only the factory of a result is called.
            return [
                (".default_factory()", _made(factory)) if factory and self._drain else (".default_factory", factory)
            ]
        if isinstance(value, deque) and value.maxlen is not None:
            return [(".maxlen", value.maxlen)]
        if isinstance(value, BaseException) and type(value).__module__ != "builtins":
            return [(".__mro__", _lineage(type(value)))]
        return []

    def _children(self, value: Any) -> list[tuple[str, object]]:
        items: list[tuple[str, object]] = []
        if isinstance(value, Mapping):
            items = [(f"[{text_of(describe(key))}]", child) for key, child in list(value.items())]
        elif isinstance(value, Set):
            items = _numbered(sorted(value, key=lambda member: json.dumps(describe(member))))
        elif isinstance(value, (list, tuple, deque)):
            fields = [f".{name}" for name in getattr(value, "_fields", ())]
            items = list(zip(fields, value, strict=True)) if fields else _numbered(list(value))
        elif isinstance(value, Iterator) and self._drain:
            items = _numbered(_drained(value))
        elif isinstance(value, BaseException):
            items = [(".message", str(value)), *([(".__cause__", value.__cause__)] if value.__cause__ else [])]
        elif hasattr(type(value), "tolist"):  # the repr of an array leaves out its middle
            return [(".tolist()", value.tolist())]
        return items + _attributes(value)


def describe(value: object) -> Node:
    return Describer()(value)


def _numbered(values: list[Any]) -> list[tuple[str, object]]:
    return [(f"[{index}]", value) for index, value in enumerate(values)]


def _drained(iterator: Iterator[object]) -> list[object]:
    values: list[object] = []
    try:
        values.extend(islice(iterator, _MAX_YIELDS))
    except Exception as error:
        values.append(error)
    return [*values, CUT_SHORT] if len(values) == _MAX_YIELDS else values


def _made(factory: Callable[[], object]) -> _Verbatim:
    """Described apart, as a factory may make another dictionary with the same factory, without end."""
    try:
        return _Verbatim(text_of(describe(factory())))
    except Exception as error:
        return _Verbatim(f"<raises {text_of(describe(error))}>")


def _attributes(value: object) -> list[tuple[str, object]]:
    state = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        if "__slots__" in vars(kind):
            slots = (name for name, member in vars(kind).items() if inspect.ismemberdescriptor(member))
            state.update({name: getattr(value, name) for name in slots if hasattr(value, name)})
    return [(f".{name}", state[name]) for name in sorted(state)]


def _leaf(value: Any) -> str:
    """Empty for a value that must be taken apart."""
    kind = type(value)
    if kind is _Verbatim:
        return str(value)
    if kind is int and value.bit_length() > 10_000:  # too long for `repr`
        return hex(value)
    if isinstance(value, NonCallableMock):
        return f"<fake {mock_name(value)}>"
    if isinstance(value, _SCALARS):
        return steady(repr(value) if is_standard(kind) else f"{kind.__name__}({value!r})")
    if inspect.isclass(value):
        return f"<{_lineage(value) if issubclass(value, BaseException) else _type_name(value)}>"
    if inspect.isroutine(value) or inspect.ismodule(value):
        return f"<{getattr(value, '__name__', kind.__name__)}>"
    return _contents(value)


def _contents(value: Any) -> str:
    """For an object that says what it holds, by its `repr` or in another way."""
    kind = type(value)
    if isinstance(value, (io.StringIO, io.BytesIO)) and not value.closed:
        return f"{kind.__name__}({value.getvalue()!r})"
    if kind.__module__.startswith("pandas") and hasattr(kind, "to_csv"):  # its repr leaves out the middle rows
        return f"{kind.__name__}({value.to_csv()!r}, dtypes={str(value.dtypes)!r})"
    return steady(repr(value)) if _shows_itself(value) else ""


def _shows_itself(value: object) -> bool:
    kind = type(value)
    if isinstance(value, io.IOBase):
        return True
    if isinstance(value, (Mapping, Set, list, tuple, deque, Iterator, BaseException, SimpleNamespace)):
        return False
    has_repr = kind.__repr__ is not object.__repr__ and not hasattr(kind, "tolist")
    return has_repr and (is_standard(kind) or not _attributes(value))


def text_of(node: Node) -> str:
    """A node much as Python would show its value."""
    if isinstance(node, str):
        return node
    kind, children = node
    parts = []
    for index, (step, child) in enumerate(children):
        if step.startswith("."):
            parts.append(f"{step[1:]}={text_of(child)}")
        elif step == f"[{index}]" and not kind.lower().endswith("dict"):
            parts.append(text_of(child))
        else:
            parts.append(f"{step[1:-1]}: {text_of(child)}")
    brackets = _BRACKETS.get(kind)
    return f"{brackets[0]}{', '.join(parts)}{brackets[1]}" if brackets else f"{kind}({', '.join(parts)})"
