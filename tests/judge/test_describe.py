import json
from collections import namedtuple
from dataclasses import dataclass
from decimal import Decimal

import pytest

from theseus_guard.judge.differences import compare
from theseus_guard.judge.inside.describe import CUT_SHORT, Describer, describe, text_of
from theseus_guard.judge.replay_runner import Input, Side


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
        return Side(["{}", *map(json.dumps, seen)], "", [], {})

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
