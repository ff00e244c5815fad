import csv
import json
import shutil
import weakref
from collections import defaultdict, deque, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from unittest.mock import MagicMock

import pytest

from theseus_guard.tools.judge.differences import compare
from theseus_guard.tools.judge.inside.addresses import steady
from theseus_guard.tools.judge.inside.describe import CUT_SHORT, Describer, describe, text_of
from theseus_guard.tools.judge.replay_runner import Input, Side


@dataclass(slots=True)
class Money:
    cents: int


class Plain:
    def __init__(self, **fields):
        vars(self).update(fields)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"b": [1, True, 1.0], 0: None}, "{'b': [1, True, 1.0], 0: None}"),
        ({0: "a"}, "{0: 'a'}"),
        ({"b", "a"}, "{'a', 'b'}"),
        ([float("nan"), -0.0, Decimal("1.10")], "[nan, -0.0, Decimal('1.10')]"),
        (Money(3), "Money(cents=3)"),
        (Plain(b=object(), a=len), "Plain(a=<len>, b=object())"),
        (namedtuple("Pair", "x y")(1, 2), "Pair(x=1, y=2)"),
        (KeyError("k"), "KeyError(message=\"'k'\")"),
    ],
)
def test_values_read_like_python(value, text):
    assert text_of(describe(value)) == text


def test_cycles_and_depth_end():
    loop, deep = [], []
    loop.append(loop)
    for _ in range(5000):
        deep = [deep]
    assert text_of(describe(loop)) == "[<cycle, 1 up>]"
    assert CUT_SHORT in json.dumps(describe(deep))


def test_only_a_result_is_drained():
    numbers = iter([1, 2])
    assert text_of(describe(numbers)) == "iterator()"
    assert text_of(Describer(drain=True)(numbers)) == "iterator(1, 2)"


def groups(old, new, values):
    def side(function):
        seen = [{"input": describe(value), "value": describe(function(value))} for value in values]
        return Side([{}, *seen], "", [], {})

    found = compare([Input("generated", "", "")] * len(values), side(old), side(new))
    return [(each.kind, each.where, each.inputs, each.input) for each in found]


def test_differences_are_grouped_by_kind_and_place_and_shown_by_the_smallest_input():
    def new(n):
        return {"rows": [n], "n": n} if n % 2 else {"n": n, "rows": [n + (n > 5)]}

    assert groups(lambda n: {"n": n, "rows": [n]}, new, range(20, 0, -1)) == [
        ("key order", "", 10, "1"),
        ("changed", "['rows'][*]", 8, "6"),
    ]


def test_keys_that_are_data_make_one_group():
    assert groups(lambda n: {f"k{n}": 0}, lambda n: {f"k{n}": 1}, range(30)) == [("changed", "['k0']", 30, "0")]


@pytest.mark.parametrize(
    "text",
    [
        "fault at 0x10",
        "<Segment at 0x00401000>",
        "no object at 0x00401000",
        "page at 0xffff800000001000",
        "<tr id='1000000'>",
    ],
)
def test_numbers_that_only_look_like_addresses_stay(text):
    assert steady(text) == text


def test_real_addresses_and_mock_ids_go():
    thing = Plain()
    values = [thing, lambda: 0, (n for n in ()), [].append, weakref.ref(Plain), f"Plain at {id(thing):#x}"]
    assert "0x" not in steady(str(values))
    assert steady("<a.B object at 0x00000123456789A0>") == "<a.B object>"
    assert "id=" not in describe(f'"{MagicMock(name="bank")!r}"')


def error(name, *bases, module="shop"):
    return type(name, bases, {"__module__": module})("no")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (error("Late", KeyError), error("Late", KeyError, OSError)),
        (error("Late", type(error("Base", OSError))), error("Late", type(error("Base", ValueError)))),
        (TimeoutError("no"), error("TimeoutError", OSError)),
        (csv.Error("no"), shutil.Error("no")),
        ([], type("list", (list,), {})()),
        (defaultdict(set), defaultdict(list)),
        (defaultdict(lambda: 0), defaultdict(lambda: 1)),
        (deque(), deque(maxlen=2)),
    ],
)
def test_lookalikes_differ(old, new):
    assert Describer(drain=True)(old) != Describer(drain=True)(new)


def test_a_moved_exception_is_the_same():
    assert describe(error("Late", OSError)) == describe(error("Late", OSError, module="shop.errors"))


def test_only_the_factory_of_a_result_is_called_and_only_once():
    made = []

    def tree():
        made.append(1)
        return defaultdict(tree)

    assert text_of(describe(defaultdict(tree))) == "defaultdict(default_factory=<tree>)"
    assert CUT_SHORT not in text_of(Describer(drain=True)(defaultdict(tree)))
    assert made == [1]


@pytest.mark.parametrize(
    ("new", "kinds"),
    [
        (Plain(_width=1, _height=2, name="a"), []),
        (Plain(_across=1, _up=2, name="a"), []),
        (Plain(_across=1, _height=3, name="a"), ["other members"]),
        (Plain(_width=2, _height=1, name="a"), ["order"]),
        (Plain(_width=1, _height=2, title="a"), ["other members"]),
    ],
)
def test_a_private_attribute_may_be_renamed(new, kinds):
    def side(value):
        return Side([{}, {"input": "0", "value": describe([value])}], "", [], {})

    old = Plain(_width=1, _height=2, name="a")
    assert [each.kind for each in compare([Input("cases", "0", "")], side(old), side(new))] == kinds
