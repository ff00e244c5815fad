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
    "language that we do not parse": (MAPPED | {"db/fast.c": ""}, {CONFIG: areas(web="web/ *.c", db="db/")}, RELABEL),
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
    "new file and no map": (TREE, {"jobs/run.py": "E = 1\n"}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdict, name):
    before, after, expected = CASES[name]
    assert verdict(before, after) == expected


def test_finding_names_the_file_and_both_areas(judge):
    (found,) = judge(MAPPED, CASES["one file"][1])
    assert (found.path, found.message) == ("db/rows.py", "the map now gives this file to web; it belonged to db")
