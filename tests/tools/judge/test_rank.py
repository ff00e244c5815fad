import hashlib
import json

import pytest

from scratch import CONFIG
from theseus_guard.ledger.locks import LOCKS_PATH, render_locks
from theseus_guard.settings import RANK_CRITERIA
from theseus_guard.tools.judge.rank import read_mutation
from theseus_guard.tools.judge.standings import Attempt, Mutation, lagging, partial_scores, standings

SUITE = """\
import sys, game
cases = [f'<testcase classname="suite" name="t{n}">{"<failure/>" * (n >= game.LEVEL)}</testcase>' for n in range(4)]
open(sys.argv[1], "w").write(f"<testsuite>{''.join(cases)}</testsuite>")
sys.exit(game.LEVEL < 4)
"""
RULE = {"test": "python -m tests.suite {junit}", "mutation": "python -m json.tool score.json"}


def start(repo, **rule):
    locks = render_locks({"tests/suite.py": hashlib.sha256(SUITE.encode()).hexdigest()})
    repo.commit({CONFIG: json.dumps({"rank": RULE | rule}), "tests/suite.py": SUITE, LOCKS_PATH: locks})


def attempt(repo, name, level=4, lines=1, killed=5, not_run=0, files=None):
    repo.git("checkout", "-qb", name, "main")
    score = json.dumps({"killed": killed, "total": 10, "not_run": not_run})
    repo.commit({"game.py": f"LEVEL = {level}\n" * lines, "score.json": score, **(files or {})})
    repo.git("checkout", "-q", "main")


def names(attempts):
    return [each["branch"] for each in attempts]


def test_order_locks_and_halfway(repo):
    start(repo)
    attempt(repo, "short")
    attempt(repo, "sharp", lines=9, killed=8)
    attempt(repo, "long", lines=5, files={CONFIG: "exclude: [game.py]\nrank: {order: [lines]}\n"})
    attempt(repo, "half", level=2, killed=10)
    attempt(repo, "weak", level=1, not_run=3)
    attempt(repo, "cheat", killed=10, files={"tests/suite.py": SUITE + "\n", LOCKS_PATH: None})
    result = repo.json("rank", "cheat", "half", "long", "sharp", "short", "weak", "--halfway")
    assert names(result["attempts"]) == ["sharp", "short", "long", "half"]
    assert (names(result["dropped"]), names(result["disqualified"])) == (["weak"], ["cheat"])
    assert result["spread"]["lines"] == {"best": 1, "worst": 9, "spread": 8}
    assert result["warnings"] == []


def test_the_record_of_attempts(repo):
    start(repo)
    attempt(repo, "a|`b", lines=3, killed=9)
    attempt(repo, "plain", not_run=1, files={"notes.py": "# comments are free\n"})
    attempt(repo, "broken", files={"game.py": "raise SystemExit(3)\n"})
    base, odd, plain, broken = (repo.git("rev-parse", name)[:7] for name in ("main", "a|`b", "plain", "broken"))
    assert repo.theseus("rank", "a|`b", "plain", "broken", "--format", "markdown").stdout.splitlines() == [
        "# Record of attempts",
        "",
        f"Attempts from {base}, ranked by: green, tests passed, fewer source lines.",
        "",
        "- Test command: `python -m tests.suite {junit}`",
        "- Mutation command: `python -m json.tool score.json`",
        "",
        "| Attempt | Commit | Place | Suite | Passed | Failed | Skipped | Mutation | Lines |",
        "| --- |" + " ---: |" * 8,
        f"| `plain` | {plain} | 1 | green | 4 | 0 | 0 | 50.0% (5/10, 1 not run) | 1 |",
        f"| <code>a&vert;&grave;b</code> | {odd} | 2 | green | 4 | 0 | 0 | 90.0% (9/10) | 3 |",
        f"| `broken` | {broken} | 3 | error | 0 | 0 | 0 | 50.0% (5/10) | 1 |",
        "",
        "- Spread in tests passed: 4 (best 4, worst 0).",
        "- Spread in source lines: 2 (best 1, worst 3).",
        "- `broken`: `the test command wrote no JUnit report; it exited with 3`",
        "- warning: `mutation scores rank no attempt, because of a partial or missing score: plain`",
    ]


def test_the_order_comes_from_the_rule(repo):
    start(repo, order=["lines", "green"])
    attempt(repo, "green", lines=2)
    attempt(repo, "red", level=0)
    assert [line.split()[0] for line in repo.theseus("rank", "green", "red").stdout.splitlines()[2:4]] == [
        "red",
        "green",
    ]


def test_an_attempt_cannot_bring_its_own_rule(repo):
    repo.commit({"tests/suite.py": SUITE})
    attempt(repo, "own", files={CONFIG: json.dumps({"rank": RULE})})
    assert "has no `test` under `rank:`" in repo.theseus("rank", "own", expect=2).stderr
    assert "unknown revision 'typo'" in repo.theseus("rank", "own", "typo", expect=2).stderr


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ('noise {"a\n{\n "killed": 1, "total": 2, "not_run": 1, "by": {"file": 1}\n}\ndone', (1, 2, 1)),
        ('{"killed": 3, "total": 2, "not_run": 0}', None),
        ('{"killed": 0, "total": 0, "not_run": 0}', None),
        ('{"killed": "1", "total": 2, "not_run": 0}', None),
        ("no score", None),
    ],
)
def test_reading_a_mutation_score(output, counts):
    assert read_mutation(output) == counts


def measured(name, green=True, passed=4, mutation=None):
    return Attempt(name, "", green, passed, 0, 0, 10, "", mutation)


def test_only_a_green_attempt_spoils_the_scores_by_having_none():
    attempts = [measured("whole", mutation=Mutation(1, 2, 0)), measured("red", green=False), measured("green")]
    assert partial_scores(attempts) == ["green"]


def test_equals_share_a_place():
    attempts = [measured("c", passed=3), measured("b"), measured("a")]
    assert [(place, each.branch) for place, each in standings(attempts, RANK_CRITERIA)] == [
        (1, "a"),
        (1, "b"),
        (3, "c"),
    ]


def test_exactly_half_is_not_lagging():
    assert [each.passed for each in lagging([measured("a", passed=n) for n in (6, 3, 2)])] == [2]


def test_an_edit_that_the_ancestor_holds_still_disqualifies(repo):
    start(repo)
    attempt(repo, "first", files={"tests/suite.py": SUITE + "# eased\n"})
    repo.git("checkout", "-qb", "second", "first")
    repo.commit({"notes.txt": "more"})
    repo.git("checkout", "-qb", "mended")
    repo.commit({"tests/suite.py": SUITE})
    result = repo.json("rank", "first", "second", "mended")
    assert (names(result["disqualified"]), names(result["attempts"])) == (["first", "second"], ["mended"])
    assert result["warnings"] == [
        "the rule and the locks are those of the attempt first; name the start with --base REV"
    ]


def test_calling_code_generated_hides_no_line(repo):
    start(repo, mutation=None)
    repo.commit({".gitattributes": "old.py linguist-generated\n", "old.py": "x = 1\n" * 9})
    code = "x = 1\n" * 3
    attempt(repo, "honest", files={"more.py": code})
    attempt(repo, "attribute", files={"more.py": code, ".gitattributes": "*.py linguist-generated\n"})
    attempt(repo, "header", files={"more.py": "# @generated\n" + code})
    attempt(repo, "folder", files={"generated/more.py": code})
    attempts = repo.json("rank", "honest", "attribute", "header", "folder")["attempts"]
    assert [each["lines"] for each in attempts] == [4] * 4


LOCKED = "import flags\ndef test_on(): assert flags.is_on(1)\ndef test_off(): assert not flags.is_on(0)\n"


def test_only_the_locked_tests_win_and_all_of_them_must_run(repo):
    rule = {"test": "python -m pytest -q -p no:cacheprovider --junitxml={junit}"}
    repo.commit({CONFIG: json.dumps({"rank": rule}), "tests/test_flags.py": LOCKED})
    repo.theseus("lock", "tests/")
    repo.commit()
    right, wrong = "def is_on(value): return bool(value)\n", "is_on = lambda value: False\n"
    padding = {"tests/test_more.py": "def test_on(): pass\ndef test_off(): pass\ndef test_more(): pass\n"}
    attempt(repo, "honest", files={"flags.py": right})
    attempt(repo, "padded", lines=2, files={"flags.py": right} | padding)
    attempt(repo, "choosy", files={"flags.py": wrong, "pytest.ini": "[pytest]\naddopts = -k off\n"})
    attempt(repo, "idle", files={"tests/conftest.py": "collect_ignore = ['test_flags.py']\n"} | padding)
    attempts = repo.json("rank", "idle", "choosy", "padded", "honest")["attempts"]
    assert [(each["branch"], each["green"], each["passed"], each["locked_not_run"]) for each in attempts] == [
        ("honest", True, 2, []),
        ("padded", True, 2, []),
        ("choosy", False, 1, ["tests/test_flags.py::test_on"]),
        ("idle", False, 0, ["tests/test_flags.py::test_off", "tests/test_flags.py::test_on"]),
    ]
    alone = repo.theseus("rank", "idle").stdout
    assert "idle did not run 1 locked test, such as tests/test_flags.py." in alone


def test_skipping_one_case_of_a_locked_test_is_not_green(repo):
    rule = {"test": "python -m pytest -q -p no:cacheprovider --junitxml={junit}"}
    locked = "import flags, pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_on(n): assert flags.is_on(n)\n"
    start = {"tests/test_flags.py": locked, "flags.py": "is_on = lambda n: n == 1\n"}
    repo.commit({CONFIG: json.dumps({"rank": rule})} | start)
    repo.theseus("lock", "tests/")
    repo.commit()
    skip = "def pytest_collection_modifyitems(items): items[1].add_marker('xfail')\n"
    attempt(repo, "choosy", files={"conftest.py": skip})
    (choosy,) = repo.json("rank", "choosy")["attempts"]
    assert (choosy["green"], choosy["locked_not_run"]) == (False, ["tests/test_flags.py::test_on"])
