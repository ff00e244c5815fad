"""Decisions that gain or lose sites in a report."""

import pytest

DONE = 'DONE = {"shipped", "refunded", "voided"}\n'
CHAIN = 'def over(s):\n    return s == "shipped" or s == "refunded" or s == "voided"\n'
WIDER = DONE.replace("}", ', "lost"}')
PAIR = {"a.py": DONE, "b.py": DONE}


def changes(repo):
    return [
        (one["detector"], one["before"], one["after"], [site["path"] for site in one["gained"] + one["lost"]])
        for one in repo.json("report")["decisions"]
    ]


@pytest.mark.parametrize(
    ("before", "edit", "expected"),
    [
        pytest.param(PAIR, {"c.py": CHAIN}, [("string-set", 2, 3, ["c.py"])], id="grows"),
        pytest.param({"a.py": DONE}, {"c.py": CHAIN}, [("string-set", 1, 2, ["c.py"])], id="born"),
        pytest.param(PAIR, {"b.py": "from a import DONE\n"}, [("string-set", 2, 1, ["b.py"])], id="gathered"),
        pytest.param(
            PAIR, dict.fromkeys(("a.py", "b.py", "c.py"), WIDER), [("string-set", 2, 3, ["c.py"])], id="wider"
        ),
        pytest.param(
            dict.fromkeys(("a.py", "b.py"), "LIMIT = 5\n"),
            dict.fromkeys(("a.py", "b.py", "c.py"), "LIMIT = 6\n"),
            [("constant", 2, 3, ["c.py"])],
            id="edited everywhere as it grows",
        ),
        pytest.param(PAIR, {"b.py": None, "c.py": "x = 1\n" * 9 + DONE}, [], id="moved"),
        pytest.param(PAIR, {"b.py": "x = 1\n" + WIDER}, [], id="drifted"),
        pytest.param(PAIR, {"c.py": 'OPEN = {"new", "held"}\n'}, [], id="written once"),
    ],
)
def test_sites(repo, before, edit, expected):
    repo.commit(before)
    repo.stage(edit)
    assert changes(repo) == expected


def test_a_clone_group_grows_in_every_format(repo, total):
    repo.commit({"a.py": total(), "b.py": total()})
    repo.stage({"a.py": "x = 1\n" + total(), "c.py": total("sum_up")})
    assert changes(repo) == [("clone", 2, 3, ["c.py"])]
    assert "gained sites" not in repo.theseus("report").stdout  # the finding has said it
    repo.commit({"c.py": None, ".theseus/config.yaml": "rules: {duplicate: 'off'}\n"})
    repo.stage({"c.py": total("sum_up")})
    assert "2 → 3 sites" in repo.theseus("report").stdout
    assert "2 → 3 sites" in repo.theseus("report", "--format", "markdown").stdout


def test_other_spellings_are_found_by_their_words(repo):
    repo.commit({
        "names.py": 'STATE_A = "shipped"\nSTATE_B = "refunded"\nSTATE_C = "voided"\n',
        "a.py": "from names import *\nX = (STATE_A, STATE_B, STATE_C)\n",
        "b.ts": "const maxSize = 3600;\n",
    })  # fmt: skip
    repo.stage({"c.py": DONE + "_MAX_SIZE = 60 * 60\n"})
    assert sorted(changes(repo)) == [("constant", 1, 2, ["c.py"]), ("string-set", 1, 2, ["c.py"])]


def test_labels_stay_text_in_the_comment(repo):
    mentions = 'TEAM = ["@everyone", "<img src=x>"]\n'
    repo.commit({"a.py": mentions})
    repo.stage({"b.py": mentions})
    markdown = repo.theseus("report", "--format", "markdown").stdout
    assert "&commat;<wbr>everyone" in markdown
    assert "<img" not in markdown


def test_a_deleted_file_whose_words_stand_in_many_others(repo, total):
    repo.commit({f"copy{number}.py": total() for number in range(25)})
    repo.stage({"copy0.py": None})
    assert changes(repo) == [("clone", 25, 24, ["copy0.py"])]
