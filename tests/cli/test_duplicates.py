import textwrap

import pytest

from scratch import CONFIG
from sources import FEE, FINE, REMIND, SHELVE, renamed

HAS = "def has_{0}():\n    try:\n        import {0}\n    except ImportError:\n        return False\n    return True\n"
JAVA = """\
int top(List<Row> rows) {
  int best = 0;
  for (Row row : rows) { best = Math.max(best, row.size()); }
  return best;
}
"""


@pytest.fixture
def library(repo):
    near = SHELVE.replace("    return", "    log(book)\n    return")
    tiny = {f"{name}.py": HAS.format(name) for name in ("x", "y", "z")}
    repo.commit(
        {"a.py": FEE, "b.py": FINE, "s.py": SHELVE, "t.py": near, "Top.java": f"class Top {{\n{JAVA}}}", **tiny}
    )
    return repo


def test_groups_of_each_kind(library):
    def groups(*revision):
        listed = library.json("duplicates", *revision)["groups"]
        return [(group["kind"], "".join(member["path"][0] for member in group["members"])) for group in listed]

    library.stage({"c.py": FEE.replace("25", "30"), "broken.py": "def (:\n"})
    assert groups("HEAD") == [("exact", "ab"), ("similar", "st"), ("tiny", "xyz")]
    assert groups()[0] == ("renamed", "abc")
    assert "Not fully read: broken.py" in library.theseus("duplicates").stdout


@pytest.mark.parametrize(
    ("name", "paths"),
    [("late_fee", ["a.py"]), ("lateFee", ["a.py"]), ("has_x", ["x.py"]), ("Top.top", ["Top.java"]), ("fee", [])],
)
def test_name(library, name, paths):
    assert [match["path"] for match in library.json("duplicates", "--name", name)["matches"]] == paths


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        (textwrap.indent(FEE, "    "), [("a.py", "exact"), ("b.py", "exact")]),
        (SHELVE, [("s.py", "exact"), ("t.py", "similar")]),
        (HAS.format("lxml"), [("x.py", "tiny"), ("y.py", "tiny"), ("z.py", "tiny")]),
        (JAVA.replace("best", "most"), [("Top.java", "exact")]),
        ("def new():\n    return 1\n", []),
    ],
)
def test_like_from_standard_input(library, snippet, expected):
    matches = library.json("duplicates", "--like", "-", stdin=snippet)["matches"]
    assert [(match["path"], match["kind"]) for match in matches if match["kind"] != "related"] == expected


def test_like_a_tracked_file_does_not_find_itself(library):
    assert (
        library.theseus("duplicates", "--like", "a.py").stdout
        == "b.py:1 fine (exact: late_fee)\n  def fine(items, today)\n"
    )


def test_like_without_a_function_is_not_a_no(library):
    assert "holds no function" in library.theseus("duplicates", "--like", "-", stdin="x = 1\n", expect=2).stderr
    assert "none.py" in library.theseus("duplicates", "--like", "none.py", expect=2).stderr


def test_like_finds_a_copy_below_its_original(library):
    library.write({"new.py": REMIND + renamed(REMIND, remind="nag")})
    matches = library.json("duplicates", "--like", "new.py")["matches"]
    assert (matches[0]["query"], matches[0]["name"], matches[0]["kind"]) == ("nag", "remind", "exact")
    assert {match["kind"] for match in matches[1:]} == {"related"}


def test_like_finds_a_draft_in_other_words(library):
    draft = "def overdue_fee(loans, today):\n    return sum((today - loan.due).days * loan.book.daily_rate for loan in loans)\n"
    first = library.json("duplicates", "--like", "-", stdin=draft)["matches"][0]
    assert (first["name"], first["kind"], first["signature"]) == ("late_fee", "related", "def late_fee(loans, today)")


def test_like_takes_an_anonymous_function(repo):
    handler = "app.get('/due', (request, reply) => {\n  reply.send(loans.dueBy(request.query.day));\n});\n"
    repo.commit({"routes.js": handler})
    assert [match["name"] for match in repo.json("duplicates", "--like", "-", stdin=handler)["matches"]] == [
        'app.get("/due")'
    ]


def test_a_name_that_nothing_has_gives_its_near_namesakes(library):
    matches = library.json("duplicates", "--name", "computeLateFees")["matches"]
    assert [(match["name"], match["kind"]) for match in matches] == [("late_fee", "related")]


def test_like_goes_by_the_body_when_the_name_says_nothing(library):
    draft = "def zq(a, b):\n    return b.find(a.subject).label\n"
    assert library.json("duplicates", "--like", "-", stdin=draft)["matches"][0]["name"] == "shelve"


def test_explain(library):
    def explained(*places):
        answer = library.json("duplicates", "--explain", *places)
        return answer["level"], answer["rule"], answer["evidence"]["savings"] > 20

    assert explained("b.py:3", "a.py:1") == ("block", "duplicate", True)
    assert explained("t.py:1-7", "s.py:1") == ("warn", "similar", True)
    assert explained("s.py:1", "a.py:1") == (None, None, False)
    library.stage({CONFIG: "duplicates: {parallel: [{paths: ['*.py'], reason: x}]}\n"})
    text = library.theseus("duplicates", "--explain", "b.py:1", "a.py:1").stdout
    assert text.startswith("This pair passes.")
    assert "Exemption parallel" in text
    assert "block  from 0.75, with savings of 80" in text


@pytest.mark.parametrize(
    ("place", "cause"),
    [("a.py", "two places"), ("no.py:1", "no such file"), ("a.py:90", "no function"), ("Top.java:2", "families")],
)
def test_explain_names_what_is_wrong_with_a_place(library, place, cause):
    assert cause in library.theseus("duplicates", "--explain", place, "b.py:1", expect=2).stderr
