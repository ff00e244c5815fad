"""A branch is judged by the guards at the tip of its target, and measured from the merge base."""

import pytest

from scratch import CONFIG, areas
from sources import FEE

START = {"tests/test_a.py": "assert 1\n", "x/a.py": "import y.b\n", "y/b.py": "A = 1\n", "z/c.py": FEE}
MAP = areas(x="x/", y="y/", z="z/")
KNOT = {"y/b.py": "import x.a\n"}
ROWS = (
    "areas:\n- {name: z, paths: [z/]}\n- {name: t, paths: [t/]}\n- {name: u, paths: [u/]}\n- {name: v, paths: [v/]}\n"
)


def fork(repo, on_branch, on_main, start=START):
    repo.commit(start)
    repo.git("switch", "-qc", "topic")
    repo.commit(on_branch)
    repo.git("switch", "-q", "main")
    repo.stage(on_main)


def verdict(repo):
    repo.commit()
    return repo.verdict("--base", "main", "--head", "topic")


@pytest.mark.parametrize(
    ("on_branch", "on_main", "expected"),
    [
        (KNOT, {CONFIG: MAP}, ["block knot"]),
        ({"y/b.py": "A = 2\n"}, {CONFIG: MAP}, []),
        ({"y/b.py": "import z.c\n"}, {CONFIG: MAP + "layers: [z, x, y]\n"}, ["block layer"]),
        ({"z/d.py": FEE}, {CONFIG: "rules: {duplicate: warn}\n"}, ["warn duplicate"]),
        ({"out/d.py": FEE}, {".gitattributes": "out/** linguist-generated\n"}, []),
    ],
)
def test_settings_and_marks(repo, on_branch, on_main, expected):
    fork(repo, on_branch, on_main)
    assert verdict(repo) == expected


def test_an_exemption_that_the_target_has_dropped_is_gone(repo):
    start = START | {".gitattributes": "out/** linguist-generated\n"}
    fork(repo, {"out/d.py": FEE}, {".gitattributes": None}, start)
    assert verdict(repo) == ["block duplicate"]


def test_a_branch_that_edits_the_settings_too_does_not_escape_the_new_map(repo):
    newer = ROWS.replace("areas:\n", "areas:\n- {name: x, paths: [x/]}\n- {name: y, paths: [y/]}\n")
    fork(repo, KNOT | {CONFIG: ROWS + "exclude: [old/]\n"}, {CONFIG: newer}, START | {CONFIG: ROWS})
    assert verdict(repo) == ["block knot", "warn settings"]


@pytest.mark.parametrize(
    ("on_branch", "expected"),
    [
        ({"tests/test_a.py": "pass\n"}, ["block lock"]),
        ({"tests/test_a.py": None}, ["block lock"]),
        ({"tests/conftest.py": ""}, ["warn lock"]),
        ({"y/b.py": "A = 2\n"}, []),
    ],
)
def test_locks(repo, on_branch, expected):
    fork(repo, on_branch, {"tests/test_a.py": "assert 2\n"})
    repo.theseus("lock", "tests")
    assert verdict(repo) == expected


def test_the_files_on_disk_are_judged_by_the_tip_too(repo):
    fork(repo, {}, {CONFIG: MAP})
    repo.commit()
    repo.git("switch", "-q", "topic")
    repo.write(KNOT)
    assert repo.verdict("--worktree", "--base", "main") == ["block knot"]


@pytest.mark.parametrize(
    ("on_branch", "expected"),
    [
        ({"tests/test_a.py": "pass\n"}, ["block lock"]),
        ({"tests/test_a.py": None, "tests/test_b.py": "assert 1\n"}, []),
    ],
)
def test_a_lock_holds_for_the_name_that_its_file_had_at_the_fork(repo, on_branch, expected):
    fork(repo, on_branch, {"tests/test_a.py": None, "tests/test_b.py": "assert 1\n"})
    repo.theseus("lock", "tests")
    assert verdict(repo) == expected


def test_a_branch_from_broken_guards_is_judged_by_the_mended_ones(repo):
    broken = {CONFIG: "rulez: 1\n", ".theseus/locks.yaml": "["}
    fork(repo, {"tests/test_a.py": "pass\n"}, dict.fromkeys(broken), START | broken)
    repo.theseus("lock", "tests")
    assert verdict(repo) == ["block lock"]
