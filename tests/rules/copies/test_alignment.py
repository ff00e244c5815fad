"""The aligner and the choice of a stretch, on bodies alone."""

import random
from itertools import combinations

import pytest

from sources import FEE, FINE, REMIND_PASTED, SHELF_LIST, SHELVE, function_of
from theseus_guard.rules.copies.alignment import (
    REACH,
    TELLING_RUN,
    Hole,
    Run,
    align,
    holes_between,
    longest_run,
    verbatim_runs,
)
from theseus_guard.rules.copies.evidence import best_stretch, compare


def codes(source):
    return function_of(source).body.codes


def keywords(count, start=0):
    """Tokens that all differ."""
    return "".join(chr(0x10000 + start + number) for number in range(count))


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("", "", []),
        ("25", "40", ["value"]),
        ("25", "limits.most", ["value"]),
        ("min(", "max(", ["name"]),
        (".waived", ".excused", ["name"]),
        (" > ", " < ", ["code"]),
        ("    return", "    audit(today)\n    return", ["code"]),
        ("min(sum_due", "min(late", ["value"]),
    ],
)
def test_kinds_of_hole(old, new, kinds):
    assert [hole.kind for hole in holes_between(codes(FINE.replace(old, new) if old else FINE), codes(FEE))] == kinds


@pytest.mark.parametrize("seed", range(20))
def test_holes_are_all_that_differs(seed):
    chance = random.Random(seed)
    there = "".join(chance.choices(keywords(9), k=chance.randrange(300)))
    here = "".join(chance.choice([code] * 20 + ["", "+", f"{code}-"]) for code in there)
    mended = here
    for hole in reversed(holes_between(here, there)):
        mended = mended[: hole.here.start] + there[hole.there.start : hole.there.stop] + mended[hole.here.stop :]
    assert mended == there


@pytest.mark.parametrize(("length", "found"), [(TELLING_RUN - 1, None), (TELLING_RUN, Run(3, 1, TELLING_RUN))])
def test_the_shortest_run_to_start_from(length, found):
    here = "+++" + keywords(length)
    assert longest_run(here, "-" + keywords(length), range(len(here))) == found


@pytest.mark.parametrize(("gap", "shared"), [(REACH - TELLING_RUN, 50), (REACH, 30)])
def test_an_alignment_goes_on_past_a_gap_within_reach(gap, shared):
    first, second = keywords(30), keywords(20, start=100)
    steps = align(first + "+" * gap + second, first + second, Run(0, 0, 30))
    assert sum(step.length for step in steps if isinstance(step, Run)) == shared


def test_equal_holes_are_paid_for_once():
    runs = [keywords(20, start) for start in (0, 100, 200)]
    there = "*".join(runs)
    same, distinct = "+".join(runs), f"{runs[0]}+{runs[1]}-{runs[2]}"
    savings = [best_stretch(here, there, align(here, there, Run(0, 0, 20)), range(62))[0] for here in (same, distinct)]
    assert savings == [42, 23]


def test_a_run_that_does_not_pay_for_its_hole_is_left_out():
    steps = [Run(0, 0, 30), Hole(range(30, 31), range(30, 31), "code"), Run(31, 31, 10)]
    assert best_stretch(keywords(41), keywords(41), steps, range(41)) == (30, steps[:1])


def test_a_better_stretch_outside_the_window_does_not_hide_the_one_inside():
    steps = [Run(0, 0, 10), Hole(range(10, 11), range(10, 11), "code"), Run(11, 11, 30)]
    assert best_stretch(keywords(41), keywords(41), steps, range(10)) == (10, steps[:1])


def test_evidence_on_a_paste():
    pair = compare(function_of(REMIND_PASTED), function_of(SHELF_LIST))
    evidence = pair.evidence
    assert (evidence.savings, evidence.other_values, evidence.other_holes) == (evidence.shared, 0, 0)
    assert evidence.shared > 150
    assert evidence.repeats_all_of_twin
    assert not evidence.is_whole


def test_names_of_locals_change_no_evidence():
    twin = function_of(SHELVE + FEE, "a.py", "late_fee")
    one, other = (function_of(source.replace("late_fee", "fine").replace("min(", "max(")) for source in (FEE, FINE))
    assert compare(one, twin).evidence == compare(other, twin).evidence


def test_a_function_that_repeats_itself_is_not_aligned_over_itself():
    block = "".join(SHELVE.splitlines(keepends=True)[1:-1])
    one = function_of(f"def twice(book, shelves):\n{block * 3}")
    pair = compare(one, one)
    assert len(pair.here) >= len(one.body.codes) // 3
    assert not set(pair.here) & set(pair.there)


@pytest.mark.parametrize(
    ("here", "there", "runs"),
    [
        ("xabcdy", "abcd", [Run(1, 0, 4)]),
        ("abxcd", "abcd", []),
        ("defabc", "abcdef", [Run(0, 3, 3), Run(3, 0, 3)]),  # in any order
        ("abcabc", "abc", [Run(0, 0, 3), Run(3, 0, 3)]),
        ("abcde", "abc-abcde", [Run(0, 0, 3), Run(0, 4, 5)]),  # the first place is not the best
        ("abcdef", "abcd-bcdef", [Run(0, 0, 4), Run(1, 5, 5)]),
        ("", "", []),
    ],
)
def test_verbatim_runs(here, there, runs):
    assert list(verbatim_runs(here, there, 3)) == runs


def test_verbatim_runs_miss_no_shared_piece():
    chance = random.Random(1)
    for _ in range(300):
        here, there = ("".join(chance.choices("abc", k=25)) for _ in range(2))
        runs = list(verbatim_runs(here, there, 3))
        assert all(here[run.here : run.here_end] == there[run.there : run.there_end] for run in runs)
        for start, end in combinations(range(len(here) + 1), 2):
            if end - start >= 3 and here[start:end] in there:
                assert any(run.here <= start and end <= run.here_end for run in runs)
