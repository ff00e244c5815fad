"""An upgrade never fails `check --all`. The ledger in released/1/unseen/ is as the first release wrote it."""

import shutil

import pytest

from scratch import PROJECT
from sources import FEE, FINE, SHELVE
from theseus_guard import gate
from theseus_guard.cli.ledger import bless
from theseus_guard.ledger.entries import MARKER_PATH, RELEASE
from theseus_guard.repo.workspace import Workspace

UNSEEN = dict.fromkeys(["b.c", "cart.go", "made/stack.py", "third.py"], "warn")


@pytest.fixture
def upgraded(repo):
    shutil.copytree(PROJECT / "tests/released/1/unseen", repo.path, dirs_exist_ok=True)
    (repo.path / "gitattributes").rename(repo.path / ".gitattributes")
    repo.commit()
    return repo


def levels(repo):
    with Workspace(str(repo.path)) as workspace:
        return {found.path: found.level for found in gate.judge_all(workspace)}


def blessed(repo):
    with Workspace(str(repo.path)) as workspace:
        return bless(workspace, workspace.snapshot(), None)


def test_what_the_first_release_missed_warns_until_a_plain_bless(upgraded):
    assert levels(upgraded) == UNSEEN
    assert "`theseus bless` can now record more" in upgraded.theseus("check", "--all").stdout
    result = blessed(upgraded)
    assert (len(result.written), len(result.kept), result.beyond) == (4, 1, 0)
    assert levels(upgraded) == {}
    upgraded.commit()
    upgraded.commit({"c.c": upgraded.read("a.c")})
    assert levels(upgraded) == {"c.c": "block"}


def test_copy_that_it_would_have_seen_blocks_and_is_not_recorded(upgraded):
    upgraded.commit({"again.py": FEE})
    assert levels(upgraded) == UNSEEN | {"again.py": "block"}
    assert blessed(upgraded).beyond == 1
    assert levels(upgraded) == {"again.py": "block"}


def test_copy_in_a_new_language_blocks_unless_it_may_be_older_than_the_upgrade(upgraded):
    upgraded.stage({"0.c": upgraded.read("a.c")})
    assert levels(upgraded) == UNSEEN | {"0.c": "block"}
    upgraded.commit()
    assert set(levels(upgraded).values()) == {"warn"}


def test_later_upgrade_excuses_what_was_there_at_the_blessing(repo):
    blessed(repo)
    repo.commit({"a.py": FEE, "b.py": FINE, "c.py": SHELVE, MARKER_PATH: repo.read(MARKER_PATH).replace(RELEASE, "0")})
    repo.commit({"d.py": SHELVE})
    assert levels(repo) == {"b.py": "warn", "d.py": "block"}
    blessed(repo)
    assert levels(repo) == {"d.py": "block"}


@pytest.fixture
def blessed_by_0_2_0(repo):
    shutil.copytree(PROJECT / "tests/released/1/unseen-by-0.2.0", repo.path, dirs_exist_ok=True)
    repo.commit()
    return repo


def test_new_grammars_suffixes_and_numbers_only_warn_until_a_plain_bless(blessed_by_0_2_0):
    assert levels(blessed_by_0_2_0) == dict.fromkeys(["Till.kt", "lamp.ino", "tell.py", "total.py"], "warn")
    assert blessed(blessed_by_0_2_0).beyond == 0
    assert levels(blessed_by_0_2_0) == {}


def test_copy_that_0_2_0_let_in_after_the_blessing_only_warns(blessed_by_0_2_0):
    repo = blessed_by_0_2_0
    repo.stage({"again.ipynb": repo.read("look.ipynb")})
    assert levels(repo)["again.ipynb"] == "block"
    repo.commit()
    assert set(levels(repo).values()) == {"warn"}


def test_private_helper_that_0_2_0_took_for_an_override_only_warns(blessed_by_0_2_0):
    helper = """\
class {}:
    def _key(self, book):
        parts = book.title.strip().lower().split(" ")
        return "-".join([book.author.surname.upper(), *parts[:3], str(book.year)])
"""
    blessed_by_0_2_0.commit({"loan.py": helper.format("Loan"), "hold.py": helper.format("Hold")})
    assert levels(blessed_by_0_2_0)["loan.py"] == "warn"
