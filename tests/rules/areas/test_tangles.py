"""Links are written as `a>b` for one import, `a>b*3` for three, and `a>b~` for an import of types alone."""

import re

import pytest

from theseus_guard.rules.areas.knots import Edge, Links
from theseus_guard.rules.areas.tangles import closed_cycles, is_thin_side, tied_knots


def links(text):
    leaving = {}
    for source, target, count, types in re.findall(r"(\w)>(\w)(?:\*(\d+))?(~?)", text):
        edges = [Edge(f"{source}/{n}{types}", 1, f"{target}/0", type_only=bool(types)) for n in range(int(count or 1))]
        leaving.setdefault(source, {}).setdefault(target, []).extend(edges)
    return Links(lambda area: leaving.get(area, {}))


def judged(find, old, new):
    return list(find(links(old), links(f"{old} {new}"), re.findall(r"(\w)>(\w)", new)))


def named(link):
    return ">".join(link or ())


@pytest.mark.parametrize(
    ("text", "is_thin"),
    [
        ("a>b b>a*2", True),
        ("a>b b>a", False),
        ("a>b*3 b>a*6", True),
        ("a>b*3 b>a*5", False),
        ("a>b*5 b>a*90", True),
        ("a>b*6 b>a*90", False),
        ("a>b", False),
        ("b>a*2", False),
    ],
)
def test_side_of_a_knot_is_thin_enough_to_cut(text, is_thin):
    assert is_thin_side(links(text), ("a", "b")) == is_thin


def test_import_of_a_package_counts_once():
    edges = {"a": {"b": [Edge("a/0", 1, f"b/{n}") for n in range(9)]}, "b": links("b>a*2").leaving("b")}
    assert is_thin_side(Links(edges.get), ("a", "b"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a>b", "b>a", ["b>a"]),
        ("", "a>b*4 b>a", ["b>a"]),
        ("a>b b>a~", "b>a", ["b>a"]),
        ("a>b~ b>a~", "b>a", []),
        ("a>b b>c", "c>a", []),
        ("a>b*2 b>c*2 c>a", "a>c", ["a>c"]),
    ],
)
def test_knot_with_its_new_side(old, new, expected):
    assert [named(one.new_sides[0]) for one in judged(tied_knots, old, new)] == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a>b b>c", "c>a", [("cab", "")]),
        ("a>b", "b>c*3 c>a", [("cab", "")]),
        ("a>b b>c", "a>c", []),
        ("a>b", "b>a", []),
        ("a>b b>c a>c", "c>a", []),
        ("a>b c>a", "b>a~ a>d d>b", []),
        ("a>b b>c c>d d>a", "a>c", []),
        ("a>b b>c c>a~", "c>a", [("cab", "")]),
        # An area joins an old cycle: by ordinary imports, and by one that would close a cycle anyway.
        ("a>b*9 b>c*9 c>a", "a>g g>c", [("agc", "c>a")]),
        ("a>b*9 b>c*9 c>a*5", "a>g g>c", [("agc", "c>a")]),
        ("a>b*9 b>c*9 c>a*6", "a>g g>c", []),
        ("a>b b>c c>a", "a>g g>c", [("agc", "c>a")]),
        ("a>b*9 b>a g>a*9", "b>g", [("bga", "")]),
    ],
)
def test_cycle_from_its_new_link_with_any_older_fault(old, new, expected):
    assert [("".join(one.areas), named(one.old_fault)) for one in judged(closed_cycles, old, new)] == expected


@pytest.mark.parametrize(("new", "expected"), [("c>a", [True]), ("a>c", []), ("d>b", [True]), ("d>g g>c", [False])])
def test_inside_an_old_cycle_only_an_import_against_its_thick_links_counts(new, expected):
    cycles = judged(closed_cycles, "a>b*9 b>c*9 c>d*9 d>a", new)
    assert [cycle.is_inside_an_old_one for cycle in cycles] == expected


def test_knot_of_types_alone_does_not_hide_a_real_cycle():
    assert [cycle.areas for cycle in judged(closed_cycles, "a>b b>c a>c~", "c>a")] == [["c", "a", "b"]]
