"""What the comment says, and what it leaves in view."""

import os
import re

import pytest

from scratch import CONFIG, areas, clean_environment
from sources import FEE, SHELVE
from theseus_guard.messages import say
from theseus_guard.model import Finding, Place
from theseus_guard.output.comment import Context, findings_markdown, report_markdown
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report import build_report
from theseus_guard.rule_table import RULES


@pytest.fixture
def comment(repo, monkeypatch):
    monkeypatch.setattr(os, "environ", clean_environment())

    def written(before, after):
        base = repo.commit(before)
        repo.commit(after)
        with Workspace(str(repo.path)) as workspace:
            return report_markdown(build_report(workspace.git, workspace.changes(base)))

    return written


def in_view(text):
    return re.sub(r"<details>.*?</details>", "", text, flags=re.DOTALL)


def lines(name, count):
    return "".join(f"{name}_{n}()\n" for n in range(count))


def branches(name, count):
    return f"def {name}(order):\n" + "".join(f"    if order.has_{n}:\n        step_{n}()\n" for n in range(count))


LARGE = lines("kept", 600)
HEADLINES = {
    "deletion": (
        {"old.py": lines("old", 90)},
        {"a.py": LARGE + "new()\n", "old.py": None},
        "**Mostly removes code.** 1 line added, 90 removed, 0 moved.",
    ),
    "only deletion": ({}, {"a.py": lines("kept", 598)}, "**Only removes code.** 0 lines added, 2 removed, 0 moved."),
    "new package": (
        {},
        {"a.py": LARGE + "pay()\n", "pay/card.py": lines("card", 50)},
        "**Mostly adds code.** 51 lines added, 0 removed, 0 moved. New area: `pay`.",
    ),
    "move": (
        {"b.py": lines("moved", 20) + lines("stays", 40)},
        {"a.py": LARGE + lines("moved", 20), "b.py": lines("stays", 40)},
        "**Mostly moved code.** 20 lines added, 20 removed, 20 moved.",
    ),
    "large edit": (
        {},
        {"a.py": lines("kept", 490) + lines("other", 110)},
        "**A large edit.** 110 lines added, 110 removed, 0 moved.",
    ),
    "one line of one": (
        {"b.py": "old()\n"},
        {"b.py": "new()\n"},
        "**An ordinary edit.** 1 line added, 1 removed, 0 moved.",
    ),
    "rebuild": (
        {"b.py": lines("old", 9)},
        {"b.py": lines("new", 9)},
        "**Rebuilt.** 9 lines added, 9 removed, 0 moved.",
    ),
    "comment": (
        {},
        {"a.py": LARGE + "# done\n"},
        "**Only imports, comments or layout changed in the code.** The diff is +1 -0 in 1 file.",
    ),
    "mostly tests": (
        {},
        {"a.py": LARGE + "new()\n", "tests/test_a.py": lines("check", 200)},
        "**An ordinary edit.** 1 line added, 0 removed, 0 moved. "
        "With tests, comments and all else: +201 -0 in 2 files.",
    ),
}


@pytest.mark.parametrize("name", HEADLINES)
def test_headline(comment, name):
    before, after, expected = HEADLINES[name]
    assert comment({"a.py": LARGE} | before, after).split("\n")[2] == f"{expected} No knot tied; no reason lost."


@pytest.mark.parametrize(("added", "is_named"), [(199, False), (200, True)])
def test_a_function_that_grew_by_hundreds_of_lines_is_named(repo, added, is_named):
    source = "cli.action(() => {{\n  start();\n{}}});\n"
    repo.commit({"a.js": source.format("")})
    repo.stage({"a.js": source.format("".join(f"  step{number}();\n" for number in range(added)))})
    comment = repo.theseus("report", "--format", "markdown").stdout
    assert ("- `cli.action()`: complexity 1 → 1, 3 → 203 lines" in comment) == is_named


def test_a_value_that_cannot_be_shared_gets_no_row(repo):
    source = 'KINDS = ["late", "lost", "torn"]\n\n\ndef is_due(loan):\n    return loan.state == "overdue"\n'
    manifests = {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n' for name in "ab"}
    repo.commit({"a/x.py": source, **manifests})
    repo.stage({"b/x.py": source})
    assert [
        (one["detector"], one["home"]) for one in repo.json("report")["decisions"] if one["detector"] == "string-set"
    ] == [("string-set", None)]
    assert "gained sites" not in repo.theseus("report", "--format", "markdown").stdout


def test_small_clean_change_gets_three_lines(comment):
    before = {CONFIG: areas(web="web/", db="db/"), "web/a.py": lines("a", 4), "db/b.py": lines("b", 9)}
    assert comment(before, {"web/a.py": lines("a", 5), "db/b.py": lines("b", 10)}).split("\n\n") == [
        "### ✅ Theseus Guard: nothing blocks",
        "**An ordinary edit.** 2 lines added, 0 removed, 0 moved. No knot tied; no reason lost.",
        "Verbatim share: 86.7% (13 of 15 lines): `db` 90.0%, `web` 80.0%.",
    ]


def test_deleted_code_is_in_view_and_other_files_are_folded(comment):
    text = comment({"old.py": FEE, "data.json": "{}"}, {"old.py": None, "data.json": None})
    assert "Deletes 2 files: `old.py`\n" in in_view(text)
    assert ("data.json" in text, "data.json" in in_view(text)) == (True, False)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"a.py": branches("ship", 37)}, ["`ship`: complexity 31 → 38"]),
        ({"a.py": branches("ship", 32)}, []),
        ({"a.py": "X = 1\n", "b.py": branches("ship", 31)}, []),
        ({"a.py": branches("send", 30)}, []),
        ({"b.py": branches("pack", 25).replace("has", "is")}, ["`pack`: new, with complexity 26"]),
    ],
    ids=["much worse", "a little worse", "moved", "renamed", "born complex"],
)
def test_functions_that_got_much_worse(comment, after, expected):
    text = in_view(comment({"a.py": branches("ship", 30)}, after))
    assert re.findall(r"- (`\w+`: [^\n]*complexity[^,]*), at", text) == expected


def test_copied_lines_come_with_both_places(comment):
    before = {"old.py": "first()\n" + lines("step", 3) + "# on\nmiddle()\n" + lines("later", 3), "a.py": "x()\n"}
    text = comment(before, {"a.py": "x()\ny()\n" + lines("step", 3) + "middle()\n" + lines("later", 3)})
    assert "- `a.py:3-9`: 7 lines, word for word as in `old.py:2-9`" in in_view(text)


def test_copy_that_is_a_finding_is_told_once(comment):
    text = comment({"old.py": FEE + SHELVE}, {"a.py": FEE})
    assert ("**duplicate**" in text, "Copied lines" in text, "gained sites" in text) == (True, False, False)


def test_decision_names_the_site_to_import_from(comment):
    kinds = '("late", "lost", "torn")'
    before = {"desk.py": f"def show(kind):\n    return pick({kinds})\n", "kinds.py": f"KINDS = {kinds}\n"}
    text = in_view(comment(before, {"fees.py": f"FINED = {kinds}\n"}))
    assert "2 → 3 sites. New at `fees.py:1`, as at `kinds.py:1`. Use `KINDS` instead" in text


def test_function_that_grew_out_of_its_group_is_no_clean_up(comment):
    grown = FEE.replace("    return", lines("    audit", 30) + "    return", 1)
    before = {"a.py": FEE, "b.py": FEE, "c.py": FEE}
    assert "lost sites" not in comment(before, {"a.py": grown})
    assert "lost sites" in comment({}, {"b.py": None})


def test_what_to_do_comes_before_the_measures(comment):
    before = {CONFIG: areas(web="web/", db="db/"), "web/a.py": "import db.b\n", "db/b.py": branches("ship", 9)}
    text = comment(before, {"db/b.py": "import web.a\n" + branches("ship", 20)})
    parts = ("What blocks", "got much worse", "Verbatim share", "Knots tied")
    assert sorted(parts, key=text.index) == list(parts)


def test_edit_of_the_map_is_one_item(comment):
    files = {f"{area}/m{n}.py": "" for area in ("web", "db") for n in range(20)}
    text = comment(files | {CONFIG: areas(web="web/", db="db/")}, {CONFIG: areas(web="web/ db/")})
    assert (text.count("**relabel**"), "db → web: 20 files" in text, "accept --rule relabel" in text) == (1, True, True)


def test_imports_that_the_text_does_not_show_are_not_called_no_knot(comment, repo):
    text = comment({"App/A.swift": "let a = 1\n"}, {"App/A.swift": "let a = 2\n", "x.lua": "x = 1\n"})
    assert "No knot tied by the imports that can be read" in text
    for shown in (text, repo.theseus("knots").stdout):
        assert ("Swift" in shown, "Not read: 1 .lua file" in shown, "0 knots" in shown) == (True, True, False)


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.check not in ("areas", "reasons")])
def test_finding_shows_its_related_places_and_spans(rule):
    finding = Finding("x-1", rule, "a.py", 3, say("repeats it"), (Place("b.py", 7, "f", 19),), end_line=15)
    text = findings_markdown([finding], Context())
    assert f"- **{rule}** `a.py:3-15`: repeats it. See `b.py:7-19`" in text


def test_accept_is_offered_only_for_a_finding_that_does_not_wait_for_approval():
    waiting, open_one = (
        Finding("k-1", "knot", "a.py", 1, say("ties"), awaits_approval=True),
        Finding("k-2", "knot", "b.py", 1, say("ties")),
    )
    assert "accept" not in findings_markdown([waiting])
    assert "theseus accept k-2 " in findings_markdown([waiting, open_one])


@pytest.mark.parametrize(
    ("source", "advice"),
    [("KINDS = {}\n", "Use `KINDS` instead"), ("option('--kind', type=Choice({}))\n", "Name it once in `a.py`")],
)
def test_only_a_declared_name_is_offered_for_use(repo, source, advice):
    kinds = '["late", "lost", "torn", "wet"]'
    repo.commit({"a.py": source.format(kinds)})
    repo.stage({"b.py": f"def is_fined(loan):\n    return loan.kind in {kinds}\n"})
    assert advice in repo.theseus("report", "--format", "markdown").stdout
