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
THREE = areas(web="web/", db="db/", jobs="jobs/")
UNMAPPED_CHAIN = TREE | {"jobs/run.py": "import web.forms\n"}
CHAIN = UNMAPPED_CHAIN | {CONFIG: THREE}
CLOSE = {"db/pool.py": "import jobs.run\n"}
CLOSE_BY_TYPES = {"db/pool.py": TYPES["db/pool.py"].replace("web.forms", "jobs.run")}
LOPSIDED = ONE_WAY | BACK | {"web/forms.py": "import db.rows\n"}
LAYERED = TREE | {CONFIG: THREE + "layers: [[web, jobs], db]\n", "web/pages.py": "E = 1\n", "jobs/run.py": "F = 1\n"}
PARTLY = LAYERED | {CONFIG: THREE + "layers: [web, db]\n"}
UP, LAYER = BACK, ["block layer"]
GO = {CONFIG: LAYERED[CONFIG], "go.mod": "module shop\n", "web/a.go": "package web\n", "db/a.go": "package db\n"}
GO_UP = {"db/a.go": 'package db\nimport "shop/web"\n'}
SHARED_ROW = areas(web="web/", **{"plugins/*": "plugins/*/"})
PACKAGE = {
    "shop/__init__.py": "import shop.db.rows, shop.web.pages\n",
    "shop/errors.py": "A = 1\n",
    "shop/db/rows.py": "B = 1\n",
    "shop/web/pages.py": "C = 1\n",
}
BANNED = LAYERED | {CONFIG: THREE + "forbid:\n  - {from: db, to: web, reason: it must run without a server}\n"}
LOOSE = PACKAGE | {
    CONFIG: "areas: [{name: db, paths: [shop/db/]}, {name: shop, paths: [shop/], loose: true}]\n",
    "shop/main.py": "import shop.db.rows\n",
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
    # Cycles
    "cycle of three": (CHAIN, CLOSE, ["block cycle"]),
    "cycle of inferred areas": (UNMAPPED_CHAIN, CLOSE, ["warn cycle"]),
    "cycle through the catch-all": (CHAIN | {CONFIG: ONE_WAY[CONFIG]}, CLOSE, ["warn cycle"]),
    "cycle through types": (CHAIN, CLOSE_BY_TYPES, ["warn cycle"]),
    "cycle through types becomes real": (CHAIN | CLOSE_BY_TYPES, CLOSE, ["block cycle"]),
    "cycle is no stricter than knot": (CHAIN | {CONFIG: THREE + "rules: {knot: warn}\n"}, CLOSE, ["warn cycle"]),
    "old cycle grows": (CHAIN | CLOSE, {"db/more.py": "import jobs.run\n"}, []),
    "knot inside an old cycle": (CHAIN | CLOSE, {"db/more.py": "import web.forms\n"}, BLOCK),
    "knot that also closes a cycle": (CHAIN | {"jobs/db.py": "import db.rows\n"}, CLOSE, BLOCK),
    "new area joins an old knot by two links": (
        ONE_WAY | BACK | {CONFIG: THREE},
        {"jobs/run.py": "import web.forms\n", "db/rows.py": "import jobs.run\n"},
        ["warn cycle"],
    ),
    "cycle closed and opened at once": (CHAIN, CLOSE | {"web/pages.py": "E = 1\n"}, []),
    "shortcut down a chain": (CHAIN, {"jobs/db.py": "import db.rows\n"}, []),
    # Old knots
    "thinner side grows": (LOPSIDED, {"db/rows.py": "import web.pages\n"}, ["warn knot-deepened"]),
    "thicker side grows": (LOPSIDED, {"web/more.py": "import db.rows\n"}, []),
    "thinner side moves": (LOPSIDED, {"db/pool.py": "C = 1\n", "db/rows.py": BACK["db/pool.py"]}, []),
    # Layers
    "upward": (LAYERED, UP, ["block layer"]),
    "upward by types": (LAYERED, TYPES, ["block layer"]),
    "downward": (LAYERED, {"web/forms.py": "import db.pool\n"}, []),
    "along a row": (LAYERED, {"jobs/run.py": "import web.forms\n"}, []),
    "area outside the layers": (LAYERED | {CONFIG: THREE + "layers: [web, jobs]\n"}, UP, []),
    "detour begins": (PARTLY | {"jobs/run.py": "import web.forms\n"}, CLOSE, ["warn layer"]),
    "detour ends": (PARTLY | CLOSE, {"jobs/run.py": "import web.forms\n"}, ["warn layer"]),
    "detour joined inside its area": (
        PARTLY | CLOSE | {"jobs/mail.py": "import web.forms\n"},
        {"jobs/run.py": "import jobs.mail\n"},
        ["warn layer"],
    ),
    "no detour through another file": (PARTLY | {"jobs/mail.py": "import web.forms\n"}, CLOSE, []),
    "second way round beside an old detour": (
        PARTLY | CLOSE | {"jobs/run.py": "import web.forms\n"},
        {"jobs/run.py": "import web.forms\nimport web.pages\n"},
        [],
    ),
    "old detour": (PARTLY | CLOSE | {"jobs/run.py": "import web.forms\n"}, {"db/rows.py": "import db.pool\n"}, []),
    "one more name beside an old violation": (LAYERED | UP, {"db/pool.py": "from web import forms, pages\n"}, LAYER),
    "second file repeats an old violation": (LAYERED | UP, {"db/rows.py": UP["db/pool.py"]}, LAYER),
    "old violation moves to another file": (LAYERED | UP, {"db/pool.py": "C = 1\n", "db/new.py": UP["db/pool.py"]}, []),
    "imported file of an old violation is renamed": (
        LAYERED | UP,
        {"web/forms.py": None, "web/sheets.py": "A = 1\n", "db/pool.py": "import web.sheets\n"},
        [],
    ),
    "file moves below what it imports": (
        LAYERED | {"jobs/run.py": "import web.forms\n"},
        {"jobs/run.py": None, "db/run.py": "import web.forms\n"},
        LAYER,
    ),
    "layers reversed to let it through": (
        LAYERED,
        UP | {CONFIG: THREE + "layers: [db, [web, jobs]]\n"},
        [*LAYER, "warn settings"],
    ),
    "first layers over an old violation": (
        LAYERED | UP | {CONFIG: THREE},
        {CONFIG: LAYERED[CONFIG]},
        ["warn settings"],
    ),
    "imported Go package gains a file": (GO | GO_UP, {"web/b.go": "package web\n"}, []),
    "Go package imported upward": (GO | {"web/b.go": "package web\n"}, GO_UP, LAYER),
    "folders of a shared row have its height": (
        {CONFIG: SHARED_ROW + "layers: [web, 'plugins/*']\n", "web/forms.py": "A = 1\n"},
        {"plugins/pdf/a.py": "import web.forms\n"},
        LAYER,
    ),
    "folders of a shared row are areas apart": (
        {CONFIG: SHARED_ROW, "web/a.py": "import plugins.csv.a\n", "plugins/csv/a.py": "A = 1\n"},
        {"plugins/pdf/a.py": "import web.a\n"},
        [],
    ),
    # Forbid
    "forbidden": (BANNED, UP, ["block forbidden"]),
    "forbidden for types too": (BANNED, TYPES, ["block forbidden"]),
    "forbidden the other way only": (BANNED, {"web/forms.py": "import db.pool\n"}, []),
    "forbidden import moves": (BANNED | UP, {"db/pool.py": "C = 1\n", "db/new.py": UP["db/pool.py"]}, []),
    "forbidden by two rows": (BANNED | {CONFIG: BANNED[CONFIG] + "  - {from: db, to: web}\n"}, UP, ["block forbidden"]),
    "forbidden area reached in two new steps": (BANNED, CLOSE | {"jobs/run.py": UP["db/pool.py"]}, ["warn forbidden"]),
    "ban lifted to let it through": (BANNED, UP | {CONFIG: THREE}, ["block forbidden", "warn settings"]),
    # Loose areas
    "part imports the rest of its folder": (LOOSE, {"shop/db/rows.py": "import shop.errors\n"}, []),
    "part imports the entry point": (LOOSE, {"shop/db/rows.py": "import shop.main\n"}, BLOCK),
    "rest of a folder is forbidden": (
        LOOSE | {CONFIG: LOOSE[CONFIG] + "forbid: [{from: db, to: shop}]\n"},
        {"shop/db/rows.py": "import shop.errors\n"},
        ["block forbidden"],
    ),
    "area made loose to let it through": (
        LOOSE | {CONFIG: LOOSE[CONFIG].replace("true", "false")},
        {CONFIG: LOOSE[CONFIG], "shop/new.py": "D = 1\n", "shop/db/rows.py": "import shop.new\n"},
        [*BLOCK, "warn settings"],
    ),
    # Facades
    "leaf imports its own facade": (PACKAGE, {"shop/db/rows.py": "import shop\nimport shop.errors\n"}, []),
    "facade in an area with other files": (
        PACKAGE | {CONFIG: areas(db="shop/db/", shop="shop/")},
        {"shop/db/rows.py": "import shop\n"},
        BLOCK,
    ),
    # Imports that do not resolve
    "internal import of nothing": (PACKAGE, {"shop/db/rows.py": "import shop.erors\n"}, ["warn unreadable"]),
    "old one moves": (
        PACKAGE | {"shop/errors.py": "import shop.built\n"},
        {"shop/errors.py": "A = 2\n", "shop/db/rows.py": "import shop.built\n"},
        [],
    ),
    "third party": (PACKAGE, {"shop/db/rows.py": "import requests\n"}, []),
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


def test_finding_begins_with_what_is_imported_and_shows_one_way_back(judge):
    users = {f"web/a{n}.py": "import db.rows\n" for n in range(7)}
    (found,) = judge(ONE_WAY | users, {"db/pool.py": "import web.pages\n"})
    assert found.message == "imports web/pages.py, so db and web now import each other (db → web: 1, web → db: 8)"
    assert found.related == (("web/pages.py", 1, "imports db/rows.py", 0),)


def test_cycle_shows_one_import_for_each_step(judge):
    (found,) = judge(CHAIN, CLOSE)
    assert found.message == "imports jobs/run.py, which closes the cycle db → jobs → web → db"
    assert [place.path for place in found.related] == ["jobs/run.py", "web/pages.py"]


def test_old_cycle_that_grows_names_the_old_import(judge):
    gifts = {"jobs/run.py": "import db.pool\n", "web/more.py": "import jobs.run\n"}
    (found,) = judge(LOPSIDED | {CONFIG: THREE}, gifts)
    assert found.message.endswith("; the fault is older: db/pool.py:1 runs the wrong way, from db to web")


def test_forbidden_import_gives_the_teams_reason(judge):
    (found,) = judge(BANNED, UP)
    assert found.message == 'imports web/forms.py, but db may not import web: "it must run without a server"'


def test_knot_is_deepened_behind_an_alias(verdict):
    before = {CONFIG: ONE_WAY[CONFIG], "tsconfig.json": '{"compilerOptions": {"paths": {"#a": ["./db/a"]}}}'}
    before |= {"db/a.ts": "import '../web/a'\n", "web/a.ts": "import '#a'\n", "web/b.ts": "import '#a'\n"}
    assert verdict(before, {"db/b.ts": "import '../web/a'\n"}) == ["warn knot-deepened"]


def test_layers_follow_a_renamed_area(judge):
    found = judge(LAYERED, UP | {CONFIG: LAYERED[CONFIG].replace('"web"', '"site"').replace("[web", "[site")})
    assert [one.message for one in found if one.rule == "layer"] == [
        "imports web/forms.py, but site is a layer above db"
    ]


def test_knots_fit_a_screen_with_the_loosest_first(repo):
    files = {f"hub/h{n}.py": "".join(f"import a{m:02}.m0\n" for m in range(12)) for n in range(13)}
    files |= {f"a{m:02}/m{n}.py": "import hub.h0\n" for m in range(12) for n in range(12 - m)}
    repo.stage(files)
    screen = repo.theseus("knots").stdout.splitlines()
    assert screen[:2] == ["Knot: a11 → hub by 1 import, and back by 13", "  a11/m0.py:1 imports hub/h0.py"]
    assert (len(screen) < 24, screen[-1]) == (True, "Add --all to list 4 more knots, 24 links.")
    assert repo.theseus("knots", "--all").stdout.count("Knot: ") == 12


def test_folders_show_the_knot_that_a_coarse_map_hides(repo):
    repo.commit(TREE | BACK | {CONFIG: areas(all="web/ db/")})
    assert repo.json("knots")["knots"] == []
    assert [knot["areas"] for knot in repo.json("knots", "--folders")["knots"]] == [["db", "web"]]
    assert repo.json("survey", "--folders")["areas"] == ["db", "web"]


def test_knots_says_which_map_it_shows(repo):
    repo.commit(ONE_WAY)
    assert "staged" not in repo.theseus("knots").stdout
    repo.write({CONFIG: THREE})
    assert "has edits that are not staged" in repo.theseus("knots").stdout
    repo.stage({})
    assert "This is the staged map, which is not committed" in repo.theseus("knots").stdout
