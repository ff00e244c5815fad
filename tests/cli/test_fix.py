"""`theseus fix`, as a user runs it."""

import pytest

from sources import BARE_LABEL, FEE, FINE, LABEL

USE = "\n\nprint(fine([], 1))\n"
FIXED = "from fees import late_fee as fine\n" + USE


@pytest.fixture
def copied(repo):
    repo.commit({"fees.py": FEE, "label.py": LABEL})
    repo.stage({"desk.py": FINE + USE})
    return repo


def test_it_mends_copies_and_restores_reasons_in_the_working_tree_only(copied):
    copied.stage({"label.py": BARE_LABEL, "other.py": FINE.replace("25", "30")})
    index = copied.git("write-tree")
    said = copied.theseus("fix").stdout
    assert "desk.py:1: fine is now late_fee of fees.py" in said
    assert "other.py:1: left as it is: it has 30 where its twin has 25" in said
    assert (copied.read("desk.py"), copied.read("label.py")) == (FIXED, LABEL)
    assert copied.git("write-tree") == index
    assert [finding["path"] for finding in copied.findings("--worktree")] == ["other.py"]


def test_diff_writes_nothing_and_git_can_apply_it(copied):
    copied.git("config", "core.autocrlf", "true")
    copied.write({"desk.py": (FINE + USE).replace("\n", "\r\n").rstrip()})
    patch = copied.json("fix", "--diff")["diff"]
    assert "def fine" in copied.read("desk.py")
    assert copied.run("git", "-c", "core.autocrlf=false", "apply", stdin=patch).returncode == 0
    assert copied.read("desk.py") == FIXED.replace("\n", "\r\n").rstrip()


def test_the_patch_of_a_latin_1_file_applies(copied):
    start, desk = "# coding: latin-1\nimport os  # café\n", copied.path / "desk.py"
    desk.write_bytes(f"{start}\n\n{FINE}{USE}".encode("latin-1"))
    copied.git("add", "desk.py")
    assert copied.run("sh", "-c", "theseus fix --diff | git apply").returncode == 0
    assert desk.read_bytes() == (start + FIXED).encode("latin-1")


def test_ids(copied):
    copied.stage({"other.py": FINE.replace("25", "30")})
    same, other = copied.findings()
    assert (same["mend"]["fixable"], other["mend"]["fixable"]) == (True, False)
    assert "no copy or dropped reason has the id d-000000" in copied.theseus("fix", "d-000000", expect=2).stderr
    assert "Nothing was changed" in copied.theseus("fix", other["id"], expect=2).stdout
    assert "def fine" in copied.read("desk.py")


def test_two_fixes_do_not_tie_a_knot_between_them(repo):
    cut = FEE.replace("late_fee", "cut").replace("min(", "max(")
    repo.commit({"a/x.py": FEE, "b/y.py": cut})
    repo.stage({"a/new.py": cut, "b/new.py": FEE})
    result = repo.json("fix")
    assert ([one["path"] for one in result["fixed"]], len(result["declined"])) == (["a/new.py"], 1)
