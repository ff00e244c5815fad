import pytest

from scratch import CONFIG, areas

TREE = {"web/pages.py": "import db.rows\n", "web/forms.py": "A = 1\n", "db/rows.py": "B = 1\n", "db/pool.py": "C = 1\n"}
ONE_WAY = TREE | {CONFIG: areas(web="web/", db="db/")}
BACK = {"db/pool.py": "import web.forms\n"}
TYPES = {"db/pool.py": "import typing\nif typing.TYPE_CHECKING:\n    import web.forms\n"}
BLOCK, WARN = ["block knot"], ["warn knot"]
RENAMED = {
    "db/rows.py": None,
    "db/pool.py": None,
    "store/rows.py": "B = 1\n",
    "store/pool.py": BACK["db/pool.py"],
    "web/pages.py": "import store.rows\n",
}

CASES = {
    "import back": (ONE_WAY, BACK, BLOCK),
    "inside a function": (ONE_WAY, {"db/pool.py": "def f():\n    from web import forms\n"}, BLOCK),
    "by importlib": (ONE_WAY, {"db/pool.py": "import importlib\nimportlib.import_module('web.forms')\n"}, BLOCK),
    "in a new file": (ONE_WAY, {"db/new.py": "import web.forms\n"}, BLOCK),
    "a missing module arrives": (ONE_WAY | {"db/pool.py": "import web.later\n"}, {"web/later.py": "D = 1\n"}, BLOCK),
    "type-only becomes real": (ONE_WAY | TYPES, BACK, BLOCK),
    "with a map edit that hides it": (
        ONE_WAY,
        BACK | {CONFIG: areas(db="db/ web/forms.py", web="web/")},
        [*BLOCK, "block relabel"],
    ),
    "type-only": (ONE_WAY, TYPES, WARN),
    "inferred areas": (TREE, BACK, WARN),
    "through the catch-all": (TREE | {CONFIG: areas(web="web/")}, BACK, WARN),
    "old knot grows": (ONE_WAY | BACK, {"db/rows.py": "import web.pages\n"}, []),
    "old knot moves to another file": (
        ONE_WAY | BACK,
        {"db/pool.py": "C = 1\n", "db/rows.py": "import web.forms\n"},
        [],
    ),
    "direction reversed": (ONE_WAY, BACK | {"web/pages.py": "E = 1\n"}, []),
    "first map over an old knot": (TREE | BACK, {CONFIG: ONE_WAY[CONFIG]}, []),
    "area and folder of a knot renamed": (ONE_WAY | BACK, RENAMED | {CONFIG: areas(web="web/", store="store/")}, []),
    "inferred area of a knot renamed": (TREE | BACK, RENAMED, []),
    "from a test": (ONE_WAY, {"db/test_pool.py": "import web.forms\n"}, []),
    "longer cycle": (
        ONE_WAY | {CONFIG: areas(web="web/", db="db/", jobs="jobs/"), "jobs/run.py": "import web.forms\n"},
        {"db/pool.py": "import jobs.run\n"},
        [],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdict, name):
    before, after, expected = CASES[name]
    assert verdict(before, after) == expected


def test_new_alias_ties_a_knot_between_unchanged_files(verdict):
    before = {
        CONFIG: ONE_WAY[CONFIG],
        "web/a.ts": "import '../db/b'\n",
        "db/b.ts": "import 'ui/a'\n",
        "tsconfig.json": "{}",
    }
    assert verdict(before, {"tsconfig.json": '{"compilerOptions": {"paths": {"ui/*": ["./web/*"]}}}'}) == BLOCK


def test_finding_points_at_the_new_import_and_relates_the_other_direction(judge):
    (found,) = judge(ONE_WAY, {"db/pool.py": "import os\nimport web.forms\n"})
    assert (found.path, found.line, [place[:2] for place in found.related]) == ("db/pool.py", 2, [("web/pages.py", 1)])
