"""The files on disk are judged as they will be once staged, and git is left as it was."""

import os
import shutil

import pytest

from scratch import Repo, clean_environment
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE
from theseus_guard import gate
from theseus_guard.repo.disk import edits_on_disk
from theseus_guard.repo.git import MAX_BLOB_BYTES, Git
from theseus_guard.repo.hunks import hunks_of
from theseus_guard.repo.workspace import Workspace


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", clean_environment())


def git_files(repo):
    folder = repo.path / repo.git("rev-parse", "--git-common-dir")
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and "theseus" not in file.parts}


def seen(repo, base=None, worktree=False):
    with Workspace(str(repo.path)) as workspace:
        changes = workspace.changes(base, worktree=worktree)
        head = changes[0].head
        return {
            "findings": gate.judge(changes),
            "files": {path: (head.files[path], head.content(path)) for path in head.files},
            "diff": {file: hunks_of(workspace.git, file) for file in changes[0].files},
        }


def on_disk(repo):
    """The rules that fire, having checked that nothing was written and that staging changes nothing."""
    before = git_files(repo)
    found = seen(repo, worktree=True)
    assert git_files(repo) == before
    repo.git("-c", "core.safecrlf=false", "add", "--all")
    assert found == seen(repo)
    return sorted(finding.rule for finding in found["findings"])


CASES = {
    "nothing": ({}, []),
    "untracked copy": ({"new/b.py": FINE}, ["duplicate"]),
    "unstaged drop": ({"p.py": BARE_LABEL}, ["reason-dropped"]),
    "ignored copy": ({"scratch/b.py": FINE}, []),
    "moved": ({"a.py": None, "b.py": FEE}, []),
    "moved and edited": ({"p.py": None, "q.py": BARE_LABEL + "X = 1\n"}, ["reason-dropped"]),
    "deleted": ({"p.py": None}, []),
    "a file becomes a folder": ({"a.py": None, "a.py/b.py": FEE}, []),
    "odd name": ({'sp ace\n"é\t.py': FINE}, ["duplicate"]),
    "marked as generated": ({"b.py": FINE, ".gitattributes": "b.py linguist-generated\n"}, ["settings", "unreadable"]),
    "empty": ({"b.py": ""}, []),
}


@pytest.mark.parametrize(("edits", "rules"), CASES.values(), ids=CASES)
def test_disk_is_judged_as_it_will_be_staged(repo, edits, rules):
    repo.commit({"a.py": FEE, "p.py": LABEL, ".gitignore": "scratch/\n"})
    repo.write(edits)
    assert on_disk(repo) == rules


def test_disk_wins_over_the_index(repo):
    repo.commit({"a.py": FEE})
    repo.stage({"b.py": FINE})
    repo.write({"b.py": SHELVE, "c.py": LABEL})
    repo.git("add", "--intent-to-add", "c.py")
    assert on_disk(repo) == []


def test_before_the_first_commit(repo):
    repo.write({"a.py": FEE, "b.py": FINE})
    assert on_disk(repo) == ["duplicate"]


@pytest.mark.parametrize("committed", ["\n", "\r\n"], ids=["LF in git", "CRLF in git"])
def test_line_ends_are_converted_as_git_does(repo, committed):
    repo.commit({"a.py": FEE, "p.py": LABEL.replace("\n", committed)})
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "core.safecrlf", "true")
    repo.write({"p.py": BARE_LABEL.replace("\n", "\r\n"), "b.py": FINE})
    assert on_disk(repo) == ["duplicate", "reason-dropped"]


def test_links_are_not_followed(repo, tmp_path):
    repo.commit({"a.py": FEE, "lib/b.py": SHELVE, "c.py": LABEL})
    (tmp_path / "b.py").write_text(FINE)
    shutil.rmtree(repo.path / "lib")
    repo.write({"c.py": None})
    (repo.path / "lib").symlink_to(tmp_path)
    (repo.path / "c.py").symlink_to(tmp_path / "b.py")
    assert on_disk(repo) == []


def test_linked_worktree_with_a_split_index(repo, tmp_path):
    repo.commit({"a.py": FEE})
    repo.git("config", "core.splitIndex", "true")
    repo.git("worktree", "add", "--quiet", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.write({"b.py": FINE})
    assert on_disk(linked) == ["duplicate"]


def test_files_outside_a_sparse_checkout_are_still_there(repo):
    repo.commit({"far/a.py": FEE, "near/c.py": SHELVE})
    repo.git("sparse-checkout", "set", "--sparse-index", "near")
    repo.write({"near/b.py": FINE})
    assert on_disk(repo) == ["duplicate"]


def test_during_a_conflict_only_the_resolution_is_judged(repo):
    repo.commit({"a.py": FEE, "s.py": SHELVE, "x.py": "X = 0\n"})
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit({"x.py": "X = 1\n"})
    repo.git("switch", "--quiet", "main")
    repo.commit({"x.py": "X = 2\n", "theirs.py": SHELVE})
    repo.git("switch", "--quiet", "topic")
    assert repo.run("git", "merge", "main").returncode
    assert [one for one in seen(repo, worktree=True)["findings"] if one.level == "block"] == []
    repo.write({"x.py": FINE})
    assert [one.path for one in seen(repo, "main", worktree=True)["findings"]] == ["x.py"]
    assert on_disk(repo) == ["duplicate"]


def test_base_takes_in_the_commits_of_the_branch(repo):
    base = repo.commit({"a.py": FEE, "p.py": LABEL})
    repo.commit({"b.py": FINE})
    repo.write({"p.py": BARE_LABEL})
    assert [one.path for one in seen(repo, base, worktree=True)["findings"]] == ["b.py", "p.py"]


def test_only_source_is_loaded_until_a_rule_asks_for_more(repo):
    repo.commit({"a.py": FEE, "shop.db": "old"})
    script = "#!/bin/sh\necho hello\n"
    repo.write({"b.py": FINE, "bin/run": script, "shop.db": "new", ".env": "KEY=1", "dump.sql": "x", "id_rsa": "key"})
    with Workspace(str(repo.path)) as workspace:
        changes = workspace.changes(worktree=True)
        assert [finding.rule for finding in gate.judge(changes)] == ["duplicate"]
        assert set(workspace.git.drafts.loaded.values()) == {FINE.encode(), script.encode()}
        assert changes[0].paths == {"b.py", "bin/run", "shop.db", ".env", "dump.sql", "id_rsa"}
        assert changes[0].head.content("shop.db") == b"new"


def test_locked_data_is_compared_as_git_would_stage_it(repo):
    repo.commit({"tests/rows.csv": "1\n", ".gitattributes": "*.csv text\n"})
    repo.theseus("lock", "tests")
    repo.commit()
    repo.write({"tests/rows.csv": "2\r\n"})
    findings = seen(repo, worktree=True)["findings"]
    repo.stage({})
    assert findings == seen(repo)["findings"] != []


def test_source_that_is_not_parsed_is_followed_through_a_rename(repo):
    repo.commit({"a.scala": "object A\n" * 9})
    repo.write({"a.scala": None, "b.scala": "object A\n" * 10})
    assert [(file.old_path, file.path) for file in seen(repo, worktree=True)["diff"]] == [("a.scala", "b.scala")]


def test_unsaved_text_takes_the_place_of_a_file(repo):
    repo.commit({"a.py": FEE, "p.py": LABEL})
    with Workspace(str(repo.path)) as workspace:
        edits = edits_on_disk(workspace.git)._replace(unsaved={"p.py": BARE_LABEL.encode(), "b.py": FINE.encode()})
        findings = gate.judge(workspace.disk_changes([repo.git("rev-parse", "HEAD")], edits))
    assert [finding.path for finding in findings] == ["b.py", "p.py"]


def test_untracked_bulk_is_left_out_and_large_source_is_named(repo):
    repo.commit({"a.py": FEE})
    Repo.create(repo.path / "inner").write({"b.py": FINE})
    large = b"#" * (MAX_BLOB_BYTES + 1)
    repo.write({"data.bin": large, "large.py": large, "web/node_modules/x/i.js": "1"})
    found = seen(repo, worktree=True)
    assert list(found["files"]) == ["a.py", "data.bin", "large.py"]
    assert [(one.rule, one.path) for one in found["findings"]] == [("unreadable", "large.py")]


@pytest.mark.parametrize("worktree", [True, False])
def test_hunks_count_lines_as_git_does(repo, worktree):
    start = "one\rstill one\x0c\x85\u2028\n"
    repo.commit({"a.txt": start + "two\n"})
    (repo.write if worktree else repo.stage)({"a.txt": start + "new\rline\ntwo\n", "b.txt": start})
    assert [hunks.added for hunks in seen(repo, worktree=worktree)["diff"].values()] == [{2}, {1}]


def test_a_git_in_the_checkout_is_not_run(repo, monkeypatch):
    commit = repo.commit({"git": "#!/bin/sh\nexit 1\n"})
    (repo.path / "git").chmod(0o755)
    monkeypatch.chdir(repo.path)
    os.environ["PATH"] = os.pathsep.join([".", "", os.environ["PATH"]])
    assert Git().commit("HEAD") == commit
