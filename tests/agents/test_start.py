"""What is kept of the checkout as the agent found it, and what that survives."""

import os
import shutil
import stat
import zlib

import pytest

from scratch import CONFIG, Repo, areas
from sources import FEE, FINE, SHELVE


@pytest.fixture(autouse=True)
def _library(repo):
    repo.commit({"fees.py": FEE, "shop.db": "old"})


def kept_files(repo):
    return list((repo.path / ".git/theseus-agents").glob("**/objects-*/*/*"))


def kept_blobs(repo):
    objects = [zlib.decompress(file.read_bytes()) for file in kept_files(repo)]
    return {one.partition(b"\0")[2].decode() for one in objects if one.startswith(b"blob")}


def test_only_what_a_rule_reads_is_kept_and_for_its_owner_alone(repo, talk):
    manifest = '[project]\nname = "library"\n'
    repo.stage({"staged.py": "X = 1\n", "staged.pem": "a key"})
    repo.write({"mine.py": SHELVE, "pyproject.toml": manifest, ".env": "KEY=1", "shop.db": "new", "id_rsa": "key"})
    talk.start()
    assert kept_blobs(repo) == {"X = 1\n", SHELVE, manifest}
    assert {file.stat().st_mode & 0o077 for file in kept_files(repo)} == {0}


def test_copies_that_an_earlier_release_kept_are_deleted(repo, talk):
    repo.write({".git/theseus/conversations/a1/start": "[]", ".git/theseus/conversations/a1/objects-1/ab/cd": "KEY=1"})
    talk.start()
    assert not list((repo.path / ".git/theseus/conversations").iterdir())


def test_base_survives_the_loss_of_the_cache_and_of_staged_blobs(repo, talk):
    repo.stage({"lib/mine.py": SHELVE})
    repo.git("write-tree")
    talk.start()
    repo.commit({"lib/mine.py": SHELVE + "X = 1\n", "fines.py": FINE})
    repo.git("gc", "--quiet", "--prune=now")
    shutil.rmtree(repo.path / ".git/theseus", ignore_errors=True)
    assert '"fines.py"' in talk.stop()


def test_base_commit_that_git_has_deleted_is_replaced(repo, talk):
    repo.commit({"x.py": "X = 1\n"})
    talk.start()
    repo.stage({"x.py": "X = 2\n", "fines.py": FINE})
    repo.git("commit", "--quiet", "--amend", "--no-edit")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--quiet", "--prune=now")
    assert '"fines.py"' in talk.stop()


@pytest.mark.parametrize("blocks", [False, True])
def test_kept_source_goes_with_the_session_unless_something_blocks(repo, talk, blocks):
    repo.write({"mine.py": SHELVE})
    talk.start()
    talk.edit({"fines.py": FINE if blocks else ""})
    talk.send("SessionEnd")
    assert kept_blobs(repo) == ({SHELVE} if blocks else set())


def test_kept_source_of_a_removed_worktree_goes_with_the_session(repo, talk, tmp_path):
    repo.git("worktree", "add", "--quiet", str(tmp_path / "topic"))
    topic = Repo(tmp_path / "topic")
    topic.write({"mine.py": SHELVE})
    talk.another(topic).start()
    assert kept_blobs(repo) == {SHELVE}
    repo.git("worktree", "remove", "--force", str(topic.path))
    talk.send("SessionEnd")
    assert not kept_files(repo)


def test_kept_source_goes_where_a_read_only_file_cannot_be_deleted(repo, talk, monkeypatch):
    def unlink_as_on_windows(path, *, dir_fd=None):
        if not os.stat(path, dir_fd=dir_fd).st_mode & stat.S_IWRITE:
            raise PermissionError(path)
        os.remove(path, dir_fd=dir_fd)

    repo.write({"mine.py": SHELVE})
    talk.start()
    assert {file.stat().st_mode & stat.S_IWRITE for file in kept_files(repo)} == {0}
    monkeypatch.setattr(os, "unlink", unlink_as_on_windows)
    talk.send("SessionEnd")
    assert not kept_files(repo)


def test_users_edit_of_locked_data_is_not_the_agents_until_it_writes_there(repo, talk):
    repo.theseus("lock", "shop.db")
    repo.commit()
    repo.write({"shop.db": "the user's"})
    talk.start()
    repo.stage({})
    assert talk.stop() == ""
    assert "lock (blocks" in talk.edit({"shop.db": "the agent's"})


def test_manifest_that_the_agent_edits_is_read(repo, talk):
    code = {"a/x.ts": "import '../b/y'\n", "b/y.ts": "export const y = 1\n", "tsconfig.json": "{}"}
    repo.commit({CONFIG: areas(a="a/", b="b/"), **code})
    talk.start()
    aliases = '{"compilerOptions": {"paths": {"@a/*": ["./a/*"]}}}'
    assert "knot (blocks" in talk.edit({"tsconfig.json": aliases, "b/y.ts": "import '@a/x'\n"})
