"""The checklist of each declared move: done, not done, or None for what the report cannot check."""

import pytest

from scratch import CONFIG, areas

SLUG = "def slug(text, joint='-'):\n    return joint.join(text.lower().split())\n"
KNOTTED = {
    CONFIG: areas(api="api/", core="core/", jobs="jobs/"),
    "api/views.py": "import core.orders\nWIDTH = 80\n" + SLUG,
    "core/orders.py": "from api.views import slug\n",
    "jobs/run.py": "import core.orders\n",
}
UNTIED = {"api/views.py": "import core.orders\n", "core/orders.py": "WIDTH = 80\n\n\n" + SLUG}
DONE = 'DONE = {"shipped", "refunded", "voided"}\n'


def marks(repo, move, before, edit):
    repo.commit(before)
    repo.stage(edit)
    return [item["done"] for item in repo.json("report", "--move", move)["move"]["checklist"]]


def arriving(old, new):
    return UNTIED | {"core/orders.py": UNTIED["core/orders.py"].replace(old, new)}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        pytest.param(UNTIED, [True, True, True, True], id="done"),
        pytest.param(arriving("'-'", '\n    "-",\n'), [True, True, True, True], id="reformatted"),
        pytest.param(arriving("lower", "upper"), [True, True, True, False], id="body edited"),
        pytest.param(arriving("'-'", "'_'"), [True, True, True, False], id="default edited"),
        pytest.param(arriving("80", "100"), [True, True, True, False], id="constant edited"),
        pytest.param(arriving("slug", "to_slug"), [True, True, True, False], id="renamed"),
        pytest.param(UNTIED | {"core/x.py": "import jobs.run\n"}, [True, False, True, True], id="ties another"),
        pytest.param({CONFIG: areas(core="api/ core/", jobs="jobs/")}, [False, True, False, True], id="on paper"),
    ],
)
def test_untie(repo, edit, expected):
    assert marks(repo, "untie", KNOTTED, edit) == [*expected, None, None]


RUST = "pub fn one() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() { assert!(true); }\n}\n"


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"tests/test_a.py": "x = 2\n", "tests/data/a.json": "{}", "src/lib.rs": RUST.replace("true", "!false")}, True),
        ({"tests/test_a.py": "x = 2\n", "a.py": "x = 2\n"}, False),
        ({"src/lib.rs": RUST.replace("{ 1 }", "{ 2 }")}, False),
        ({"a.py": None, "tests/a.py": "x = 1\n"}, False),
        ({"settings.json": "{}"}, False),
        ({"ui/__snapshots__/menu.test.js.snap": "1", "ui/menu.spec.ts-snapshots/open.png": "1"}, True),
        ({"dist/tool.snap": "1"}, False),
    ],
)
def test_free_seam(repo, edit, expected):
    before = {CONFIG: "include_tests: false\n", "a.py": "x = 1\n", "src/lib.rs": RUST}
    assert marks(repo, "free-seam", before, edit) == [expected, None, None]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        pytest.param(dict.fromkeys(("b/m.py", "c/m.py"), "from a.m import DONE\n"), [True, True, True], id="done"),
        pytest.param({"b/m.py": "from a.m import DONE\n"}, [True, False, True], id="one copy is left"),
        pytest.param({"b/m.py": None, "c/m.py": 'DONE = {"shipped", "lost"}\n'}, [True, False, True], id="one strayed"),
        pytest.param({"b/m.py": "import c.m\n", "a/m.py": "import b.m\n", "c/n.py": "import a.m\nimport b.m\n"},
                     [True, True, False], id="ties a knot"),
        pytest.param({"d/m.py": DONE}, [False, False, True], id="adds an owner and keeps the copies"),
    ],
)  # fmt: skip
def test_consolidate(repo, edit, expected):
    assert marks(repo, "consolidate", {f"{area}/m.py": DONE for area in "abc"}, edit) == [*expected, None, None]


def test_a_copy_that_now_calls_the_owner_is_deleted(repo, total):
    edit = {"b.py": "import a\ndef total(lines, rate):\n    return a.total(lines, rate)\n"}
    copy = total().replace("line.taxable", 'line.kind == "taxed"')
    before = {"a.py": copy, "b.py": copy, "c.py": 'x = kind == "taxed"\n'}  # this test loses a site on the way
    assert marks(repo, "consolidate", before, edit)[:3] == [True, True, True]


def test_checklist_as_text(repo):
    repo.commit(KNOTTED)
    repo.stage(arriving("lower", "upper"))
    text = repo.theseus("report", "--move", "untie").stdout
    assert "  [x] A knot is gone: api ↔ core\n" in text
    assert "  [ ] Moved code is identical (2 moved): no, it edits slug in core/orders.py\n" in text
    assert "  [?] unchecked: The code now lives in the area" in text


@pytest.mark.parametrize(
    ("suffix", "template"),
    [
        ("py", "@limit(N)\n@traced\ndef work():\n    go()\n"),
        ("py", "@limit(N)\nclass Work:\n    size = 4\n"),
        ("py", "WORK: Sized[N] = make()\n"),
        ("ts", "@Limit(N)\nexport class Work {}\n"),
        ("ts", "export const work: Sized<N> = () => go()\n"),
        ("rs", "#[limit(N)]\n// a remark\n#[inline]\npub fn work() {}\n"),
        ("rs", "#[limit(N)]\nconst WORK: u8 = 4;\n"),
        ("java", "@Limit(N) class Work {}\n"),
    ],
)
@pytest.mark.parametrize("arrives_with", ["5", "6"])
def test_what_decorates_moved_code_is_part_of_it(repo, suffix, template, arrives_with):
    neighbour = {
        "py": "@other\ndef stays():\n    pass\n",
        "ts": "@Other()\nclass Stays {}\n",
        "rs": "#![allow(unused)]\n#[cfg(test)]\nmod tests {}\n",
        "java": "@Other class Stays {}\n",
    }[suffix]
    before = {f"old.{suffix}": neighbour + template.replace("N", "5")}
    edit = {f"old.{suffix}": neighbour, f"new.{suffix}": template.replace("N", arrives_with)}
    assert marks(repo, "untie", before, edit)[3] is (arrives_with == "5")


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ({"b/m.py": "DONE = {(\n"}, "b/m.py cannot be fully read"),
        ({"b/m.py": None, "vendor/n.py": DONE}, "vendor/n.py is now out of scope"),
        ({"b/m.py": None, "vendor/m.py": SLUG * 5 + DONE}, "vendor/m.py is now out of scope"),
    ],
)
def test_code_that_is_not_read_earns_no_tick(repo, edit, why):
    repo.commit({CONFIG: "rules: {unreadable: 'off'}\n", "a/m.py": DONE, "b/m.py": DONE})
    repo.stage(edit)
    for move in ("untie", "consolidate", "rebuild"):
        items = repo.json("report", "--move", move)["move"]["checklist"]
        assert {item["text"] for item in items if item["done"]} <= {"The area map is unchanged"}
        assert any(item["done"] is None and why in item["text"] for item in items)
