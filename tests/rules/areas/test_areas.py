import pytest

from scratch import CONFIG, areas

TREE = {"web/pages.py": "A = 1\n", "web/forms.py": "B = 1\n", "db/rows.py": "C = 1\n", "db/pool.py": "D = 1\n"}
MAPPED = TREE | {CONFIG: areas(web="web/", db="db/")}
RELABEL = ["block relabel"]
FOLDER_RENAMED = {"db/rows.py": None, "db/pool.py": None, "store/rows.py": "C = 1\n", "store/pool.py": "D = 1\n"}

CASES = {
    "one file": (MAPPED, {CONFIG: areas(web="web/ db/rows.py", db="db/")}, RELABEL),
    "merged": (MAPPED, {CONFIG: areas(web="web/ db/")}, RELABEL * 2),
    "merged under a new name": (MAPPED, {CONFIG: areas(all="web/ db/")}, RELABEL * 2),
    "split": (MAPPED, {CONFIG: areas(pool="db/pool.py", web="web/", db="db/")}, RELABEL),
    "unmapped file claimed": (MAPPED | {"jobs.py": ""}, {CONFIG: areas(web="web/ jobs.py", db="db/")}, RELABEL),
    "file let go": (MAPPED, {CONFIG: areas(web="web/", db="db/ !db/pool.py")}, RELABEL),
    "map deleted": (MAPPED, {CONFIG: None}, RELABEL * 4),
    "hidden behind a rename": (MAPPED, {CONFIG: areas(site="web/ db/rows.py", db="db/")}, RELABEL),
    "hidden behind an exclusion": (
        MAPPED,
        {CONFIG: areas(web="web/ db/rows.py", db="db/") + "exclude: [db/rows.py]\n"},
        [*RELABEL, "warn settings"],
    ),
    "language that we do not parse": (
        MAPPED | {"db/fast.lua": ""},
        {CONFIG: areas(web="web/ *.lua", db="db/")},
        RELABEL,
    ),
    "not source": (MAPPED | {"db/notes.md": ""}, {CONFIG: areas(web="web/ *.md", db="db/")}, []),
    "renamed": (MAPPED, {CONFIG: areas(site="web/", store="db/")}, []),
    "names swapped": (MAPPED, {CONFIG: areas(db="web/", web="db/")}, []),
    "patterns respelled": (MAPPED, {CONFIG: areas(db="/db/**", web="./web/")}, []),
    "folder renamed with its pattern": (MAPPED, FOLDER_RENAMED | {CONFIG: areas(web="web/", db="store/")}, []),
    "folder and area renamed": (MAPPED, FOLDER_RENAMED | {CONFIG: areas(web="web/", store="store/")}, []),
    "first map": (TREE, {CONFIG: MAPPED[CONFIG]}, []),
    "broken map mended": (TREE | {CONFIG: "areas: [\n"}, {CONFIG: MAPPED[CONFIG]}, []),
    "new file": (MAPPED, {"jobs/run.py": "E = 1\n"}, ["warn unmapped"]),
    "new file with its pattern": (
        MAPPED,
        {"jobs/run.py": "E = 1\n", CONFIG: areas(web="web/", db="db/", jobs="jobs/")},
        [],
    ),
    "new test or document": (MAPPED, {"tests/test_a.py": "", "NOTES.md": ""}, []),
    "new file in a dot folder": (MAPPED, {".ci/run.py": "E = 1\n"}, []),
    "pattern that matches nothing": (MAPPED, {CONFIG: areas(web="web/ wbe/", db="db/")}, ["warn settings"]),
    "pattern behind a wider one": (MAPPED, {CONFIG: areas(web="web/", db="db/", pool="db/pool.py")}, ["warn settings"]),
    "loose area that holds nothing yet": (
        TREE,
        {CONFIG: "areas: [{name: a, paths: [db/, web/]}, {name: b, paths: ['*.py'], loose: true}]"},
        [],
    ),
    "old pattern that matches nothing": (
        TREE | {CONFIG: areas(web="web/ wbe/", db="db/")},
        {CONFIG: areas(site="web/ wbe/", db="db/")},
        [],
    ),
    "new file and no map": (TREE, {"jobs/run.py": "E = 1\n"}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdict, name):
    before, after, expected = CASES[name]
    assert verdict(before, after) == expected


def test_finding_names_the_file_and_both_areas(judge):
    (found,) = judge(MAPPED, CASES["one file"][1])
    assert (found.path, found.message) == ("db/rows.py", "the map now gives this file to web; it belonged to db")


KNOTTED = {"web/pages.py": "import db.rows\n", "db/pool.py": "import web.forms\n"}
MERGED = {CONFIG: areas(web="web/ db/")}


def test_edit_is_shown_by_pairs_of_areas_with_the_knots_that_it_hides(repo):
    repo.commit(MAPPED | KNOTTED)
    repo.stage(MERGED)
    lines = repo.theseus("check", expect=1).stdout.splitlines()
    assert lines[:3] == [
        f"{CONFIG}:1: relabel: the map now gives 2 files to other areas",
        "  db → web: 2 files, such as db/pool.py",
        "  The new map hides the knot db ↔ web",
    ]
    assert "accept --rule relabel --reason" in lines[4]


def test_merge_that_hides_a_cycle_says_so(judge):
    ring = {"a/x.py": "import b.x\n", "b/x.py": "import c.x\n", "c/x.py": "import a.x\n"}
    found = judge(ring | {CONFIG: areas(a="a/", b="b/", c="c/")}, {CONFIG: areas(a="a/ b/ c/")})
    assert found[0].evidence == ("The new map hides a cycle through a, b, c",)


def test_split_reveals_a_knot_and_does_not_hide_one_that_only_changes_its_name(judge):
    split = {CONFIG: areas(pool="db/pool.py", db="db/", web="web/")}
    before = MAPPED | {"db/pool.py": "import db.rows, web.forms\n", "db/rows.py": "import db.pool\n"}
    (found,) = judge(before | {"web/pages.py": "import db.pool\n"}, split)
    assert found.evidence == ("The new map reveals the knot db ↔ pool",)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({}, ["accepted relabel"] * 2),
        ({CONFIG: areas(site="web/ db/", jobs="jobs/")}, ["accepted relabel"] * 2),
        ({CONFIG: areas(web="web/ db/ new.py", jobs="jobs/"), "new.py": ""}, ["accepted relabel"] * 2),
        ({CONFIG: areas(web="web/ db/ jobs/")}, ["accepted relabel"] * 2 + RELABEL),
        ({CONFIG: areas(web="web/", jobs="jobs/ db/")}, RELABEL * 2),
    ],
    ids=["as ruled", "area renamed", "pattern added", "more merged", "merged elsewhere"],
)
def test_one_entry_covers_the_edit_that_was_ruled_on(repo, later, expected):
    more = {"jobs/run.py": "E = 1\n", "web/more.py": "F = 1\n"}
    base = repo.commit(TREE | more | {CONFIG: areas(web="web/", db="db/", jobs="jobs/")})
    repo.stage({CONFIG: areas(web="web/ db/", jobs="jobs/")})
    assert len(repo.json("accept", "--rule", "relabel", "--reason", "one team owns both")["files"]) == 1
    repo.commit(later)
    assert repo.verdict("--base", base) == expected


def test_ruling_needs_an_edit(repo):
    repo.commit(MAPPED)
    assert "no relabel finding" in repo.theseus("accept", "--rule", "relabel", "--reason", "why not", expect=2).stderr
