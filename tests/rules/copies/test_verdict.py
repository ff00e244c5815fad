"""Both sides of each floor and threshold. Nothing here builds a repository."""

import pytest

from sources import FEE, SHELVE, function_of
from theseus_guard.model import Data
from theseus_guard.rules.copies import clones, data
from theseus_guard.rules.copies.evidence import Evidence, Pair
from theseus_guard.rules.copies.verdict import THRESHOLDS, judge, likelihood_of
from theseus_guard.settings import Settings
from theseus_guard.source.syntax.codes import count_logic

NEW, TWIN = function_of(FEE, "b.py"), function_of(SHELVE, "a.py")
# A large part with so many values in common that its score is no limit.
SURE = Evidence(
    shared=200,
    savings=200,
    shared_values=60,
    other_values=0,
    other_holes=0,
    statements=4,
    logic=9,
    variety=0.8,
    agreeing=200,
    preamble=False,
    namesake=0.0,
    cover=0.5,
    twin_cover=0.5,
    words=0.8,
    same_name=False,
    same_file=False,
    same_rule=False,
)
WHOLE = {"cover": 0.75, "twin_cover": 0.75}
COMPLETE = {"cover": 0.9, "twin_cover": 0.9}
UNLIKELY = {"shared_values": 0, "logic": 0, "words": 0.0}


def verdict(settings=None, new=NEW, twin=TWIN, **evidence):
    return judge(Pair(new, twin, range(1), range(1), SURE._replace(**evidence)), settings or Settings())


def with_body(one, **body):
    return one._replace(body=one.body._replace(**body))


def of_size(tokens):
    return {"shared": tokens, "savings": tokens, "agreeing": tokens}


@pytest.mark.parametrize(
    ("tokens", "statements", "floor"),
    [(39, 5, ""), (40, 5, "renamed"), (40, 4, "exact"), (40, 2, "exact"), (40, 1, ""), (79, 1, ""), (80, 1, "exact")],
)
def test_floors_of_a_duplicate(tokens, statements, floor):
    assert clones.floor_of(NEW.body._replace(tokens=tokens, statements=statements), Settings()) == floor


@pytest.mark.parametrize(
    ("statements", "branches", "is_rule"),
    [(1, True, False), (2, True, True), (4, True, True), (5, True, False), (3, False, False)],
)
def test_size_of_a_tiny_rule(statements, branches, is_rule):
    assert clones.is_tiny_rule(NEW.body._replace(statements=statements, branches=branches)) == is_rule


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        (of_size(80), "block fragment"),
        (of_size(79), "warn fragment"),
        (of_size(40), "warn fragment"),
        (of_size(39), "ask same-job"),
        (of_size(20) | {"twin_cover": 0.75}, "warn fragment"),
        (of_size(20) | {"cover": 0.75}, "warn fragment"),
        (of_size(19) | {"twin_cover": 0.75}, "ask same-job"),
        (of_size(20) | {"twin_cover": 0.74}, "ask same-job"),
        (of_size(12) | WHOLE, "warn similar"),
        (WHOLE, "block near-copy"),
        (WHOLE | {"cover": 0.74}, "block fragment"),
        (of_size(0) | UNLIKELY | {"words": 0.55}, "ask same-job"),
        (of_size(0) | UNLIKELY | {"words": 0.54}, "pass same-job"),
        (of_size(0) | UNLIKELY | {"words": 0.55, "same_file": True}, "pass same-job"),
        (of_size(20) | UNLIKELY | {"twin_cover": 0.75}, "ask same-job"),
        (of_size(19) | UNLIKELY | {"twin_cover": 0.75}, "pass same-job"),
        (of_size(20) | UNLIKELY | {"twin_cover": 0.74}, "pass same-job"),
        (of_size(40) | UNLIKELY | COMPLETE | {"other_holes": 1}, "warn similar"),
        (of_size(40) | UNLIKELY | COMPLETE | {"other_holes": 2}, "ask same-job"),
        (of_size(40) | UNLIKELY | COMPLETE | {"other_holes": 1, "same_file": True}, "ask same-job"),
        (of_size(40) | UNLIKELY | COMPLETE | {"other_holes": 1, "cover": 0.89}, "ask same-job"),
        (of_size(9) | {"rule_files": 3}, "warn similar"),
        (of_size(9) | {"rule_files": 2}, "ask same-job"),
    ],
)
def test_floors_of_each_level(evidence, expected):
    found = verdict(**evidence)
    assert f"{found.level} {found.rule}" == expected


@pytest.mark.parametrize(("statements", "rule"), [(4, "same-job"), (5, "similar")])
def test_a_small_function_only_does_the_same_job(statements, rule):
    assert verdict(new=with_body(NEW, statements=statements), **WHOLE, **of_size(50)).rule == rule


@pytest.mark.parametrize(
    ("min_tokens", "savings", "level"), [(100, 200, "block"), (100, 199, "warn"), (100, 99, "ask"), (20, 79, "warn")]
)
def test_the_floors_follow_min_tokens(min_tokens, savings, level):
    assert verdict(Settings(min_tokens=min_tokens), **of_size(savings)).level == level


@pytest.mark.parametrize(
    ("level", "milder", "above", "below"),
    [("block", "warn", 0.75, 0.74), ("warn", "ask", 0.36, 0.35), ("ask", "pass", 0.08, 0.07)],
)
def test_thresholds_of_likelihood(level, milder, above, below, monkeypatch):
    levels = []
    for likelihood in (above, below):
        monkeypatch.setattr("theseus_guard.rules.copies.verdict.likelihood_of", lambda _, value=likelihood: value)
        levels.append(verdict(words=0.5, other_holes=1).level)
    assert (THRESHOLDS[level], levels) == (above, [level, milder])


@pytest.mark.parametrize(
    ("savings", "statements", "holes", "level"),
    [(80, 5, 0, "block"), (79, 5, 0, "ask"), (80, 4, 0, "ask"), (80, 5, 1, "warn"), (80, 5, 2, "ask")],
)
def test_a_long_paste_needs_no_score(savings, statements, holes, level):
    assert verdict(**UNLIKELY, **of_size(savings), statements=statements, other_holes=holes).level == level


@pytest.mark.parametrize(
    "weaker",
    [{"savings": 100}, {"shared_values": 1}, {"other_values": 2}, {"logic": 1}, {"preamble": True}],
)
def test_what_lowers_the_likelihood(weaker):
    assert likelihood_of(SURE._replace(**weaker)) < likelihood_of(SURE)


def test_a_shared_name_raises_the_likelihood():
    assert likelihood_of(SURE._replace(namesake=0.5)) > likelihood_of(SURE)


@pytest.mark.parametrize(
    ("evidence", "level", "exemptions"),
    [
        ({"new_share": 0.5}, "block", []),
        (of_size(159) | {"new_share": 0.5}, "warn", []),
        ({"new_share": 0.49}, "pass", ["old-code"]),
        ({"siblings": 1}, "block", []),
        ({"siblings": 2}, "warn", ["house-pattern"]),
        ({"siblings": 2, "cover": 0.9, "twin_cover": 0.9}, "block", []),
        ({"siblings": 2, "cover": 0.89, "twin_cover": 0.9}, "warn", ["house-pattern"]),
        ({"siblings": 2, "other_holes": 1, "cover": 1, "twin_cover": 1}, "warn", ["house-pattern"]),
        ({"variety": 0.25, "other_values": 1}, "block", []),
        ({"variety": 0.24, "other_values": 1}, "ask", ["list"]),
        ({"variety": 0.24}, "block", []),
        (of_size(80) | {"shipped_apart": True}, "block", []),
        (of_size(79) | {"shipped_apart": True}, "pass", ["out-of-reach"]),
        ({"parallel": True}, "pass", ["parallel"]),
        ({"were_twins": True}, "pass", ["old-twins"]),
    ],
)
def test_exemptions(evidence, level, exemptions):
    found = verdict(**evidence)
    assert (found.level, [one.name for one in found.exemptions]) == (level, exemptions)


def test_a_body_whose_meaning_lies_in_other_literals_never_blocks():
    assert verdict(new=with_body(NEW, values=1), **WHOLE).level == "warn"


@pytest.mark.parametrize(("other_values", "level"), [(0, "block"), (1, "warn")])
def test_a_part_of_such_a_body_blocks_only_if_its_values_agree(other_values, level):
    assert verdict(new=with_body(NEW, values=1), other_values=other_values).level == level


@pytest.mark.parametrize(
    ("code", "logic"), [("a * b - 1", 2), ("f(*a, **b)", 0), ("-a", 0), ("a if b or f(a) + 1 else b", 3)]
)
def test_what_counts_as_logic(code, logic):
    assert count_logic(function_of(f"def one(a, b):\n    return {code}\n", "a.py").body.codes) == logic


@pytest.mark.parametrize(
    ("statements", "logic", "savings", "level"),
    [(1, 0, 79, "ask"), (2, 0, 79, "warn"), (1, 1, 79, "warn"), (1, 0, 80, "warn")],
)
def test_plain_one_liners_are_only_asked_about(statements, logic, savings, level):
    new, twin = with_body(NEW, statements=statements), with_body(TWIN, statements=1)
    assert verdict(new=new, twin=twin, logic=logic, **of_size(savings)).level == level


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        ("abcde", "edcba", True),
        ("abcd", "abcd", False),
        ("abcdefgh", "abcdefghij", True),
        ("abcdefg", "abcdefghi", False),
    ],
)
def test_floors_of_copied_data(one, other, is_copy):
    assert data.repeats(*(Data("A", 1, 9, "type", tuple(entries)) for entries in (one, other))) == is_copy


@pytest.mark.parametrize(("tokens", "statements", "level"), [(19, 1, "pass"), (20, 1, "ask"), (19, 2, "ask")])
def test_nobody_is_asked_about_one_short_statement(tokens, statements, level):
    new = with_body(NEW, tokens=tokens, statements=statements)
    assert verdict(new=new, **of_size(10)).level == level
