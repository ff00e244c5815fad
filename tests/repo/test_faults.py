"""Whatever happens to the cache or the clone, the verdict stays right."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from scratch import Repo
from sources import BARE_LABEL, FEE, FINE, LABEL
from theseus_guard.repo.git import Git

BLOCK = ["block duplicate"]
PADDING = "".join(f"def step_{number}(a):\n    return a.field_{number} + {number}\n" for number in range(1500))


@pytest.fixture
def copied(repo):
    repo.commit({"lib/a.py": FEE})
    repo.stage({"b.py": FINE})
    return repo


@pytest.fixture
def large(repo):
    """Enough source for a run over the whole index to start its workers."""
    repo.commit({"a.py": FEE} | {f"bulk/m{number}.py": f"N = {number}\n{PADDING}" for number in range(24)})
    repo.stage({"b.py": FINE})
    return repo


def cache_file(repo):
    (file,) = (repo.path / ".git/theseus").glob("*.sqlite")
    return file


def start(repo, *flags, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return psutil.Popen(["theseus", "check", *flags], cwd=repo.path, env=repo.env, **pipes, **options)


def wait_for_workers(process):
    while process.poll() is None and len(process.children()) < 3:
        pass
    return process.children()


def test_eight_checks_at_once_on_a_cold_cache(copied):
    copied.stage({f"m{number}.py": f"N = {number}\n" for number in range(300)})
    processes = [start(copied) for _ in range(8)]
    results = {(*process.communicate(), process.returncode) for process in processes}
    assert [(b"b.py:1: duplicate" in output, errors, status) for output, errors, status in results] == [(True, b"", 1)]


def test_workers_never_import_the_repository_and_end_with_a_killed_run(large):
    large.write({f"{name}.py": "open('ran', 'w')\n" for name in ("multiprocessing", "json", "tree_sitter")})
    process = start(large, "--all")
    workers = wait_for_workers(process)
    process.kill()
    process.communicate(timeout=60)
    assert [one for one in psutil.wait_procs(workers, timeout=5)[1] if one.status() != psutil.STATUS_ZOMBIE] == []
    assert (large.verdict(), (large.path / "ran").exists()) == (BLOCK, False)


@pytest.mark.skipif(os.name == "nt" or os.cpu_count() < 2, reason="sends a POSIX signal to workers")
def test_interrupt_ends_quietly(large):
    # A suite that runs as a background job ignores the signal, and so would the command.
    process = start(large, "--all", process_group=0, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for_workers(process)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_run_killed_in_the_middle_of_a_write(copied):
    copied.verdict()
    half_done = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('PRAGMA cache_size = 1');"
        "db.execute('DELETE FROM shelves'); db.execute('UPDATE entries SET value = zeroblob(900000)'); os._exit(9)"
    )
    assert copied.run(sys.executable, "-c", half_done, cache_file(copied)).returncode == 9
    assert copied.verdict() == BLOCK


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 99,
        lambda content: content[: len(content) // 2],
        lambda content: content[:4096] + bytes(len(content) - 4096),
        lambda content: content.replace(b'"late_fee",1,7,4,false,[4', b'"late_fee",1,7,4,false,[0'),
        lambda content: content.replace(b"CREATE TABLE packs", b"CREATE T\xffBLE packs"),
    ],
    ids=["garbage", "cut short", "zeroed", "one digit", "schema"],
)
def test_corrupt_cache_is_rebuilt(copied, damage):
    copied.verdict()
    file = cache_file(copied)
    damaged = damage(file.read_bytes())
    assert damaged != file.read_bytes()
    file.write_bytes(damaged)
    assert copied.verdict() == BLOCK
    assert sqlite3.connect(file).execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE shelves SET lines = CAST(replace(lines, 'days', 'dayz') AS BLOB)",
        "UPDATE shelves SET shelf = shelf + 5000 WHERE shelf % 2",
        "UPDATE packs SET pack = pack + 1",
        "UPDATE entries SET keys = zeroblob(length(keys))",
    ],
)
def test_damage_to_an_index_changes_no_verdict(repo, damage):
    filler = {f"m{file}.py": "".join(f"NAME_{file}_{n} = {n}\n" for n in range(2000)) for file in range(4)}
    repo.commit({"a.py": FEE, **filler})
    repo.stage({"b.py": FINE})
    assert repo.verdict() == BLOCK
    with closing(sqlite3.connect(cache_file(repo))) as db, db:
        assert db.execute(damage).rowcount
    assert repo.verdict() == BLOCK


@pytest.mark.skipif(os.name == "nt", reason="has no such modes")
def test_only_its_owner_can_read_the_cache(copied):
    copied.verdict()
    assert cache_file(copied).stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_git_that_is_too_old_is_named(copied, tmp_path):
    old = tmp_path / "git"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "git version 2.30.2" || echo "$2"\n')
    old.chmod(0o755)
    done = copied.theseus("check", expect=2, PATH=f"{tmp_path}{os.pathsep}{copied.env['PATH']}")
    assert done.stderr == "theseus: this needs git 2.31 or later, and found git version 2.30.2\n"


def test_hooks_in_the_configuration_are_switched_off_too(copied):
    copied.git("config", "hook.my.lint.command", "false")
    assert Git(str(copied.path)).no_hooks[1:] == ["hook.my.lint.enabled=false"]


def test_cache_that_cannot_be_created(copied):
    (copied.path / ".git/theseus").write_text("in the way")
    assert copied.verdict() == BLOCK


def test_read_only_cache(copied):
    copied.verdict()
    content = bytearray(cache_file(copied).read_bytes())
    content[18] = 9  # SQLite opens a file of this write version read-only, for the superuser too
    cache_file(copied).write_bytes(content)
    copied.stage({"c.py": "X = 1\n" + FINE})
    assert copied.verdict() == BLOCK * 2


@pytest.mark.skipif(os.name == "nt", reason="uses ulimit")
def test_full_disk(copied):
    done = copied.run("sh", "-c", "ulimit -f 8; exec theseus check")
    assert (done.returncode, done.stderr, "b.py:1: duplicate" in done.stdout) == (1, "", True)


def test_sha256_repository(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    repo.stage({"a.py": FEE, "l.py": LABEL})
    assert repo.verdict() == []
    base = repo.commit()
    repo.commit({"b.py": FINE, "l.py": BARE_LABEL})
    assert [found["rule"] for found in repo.json("report", "--base", base)["findings"]] == [
        "duplicate",
        "reason-dropped",
    ]


@pytest.mark.parametrize("flags", [["--sparse"], ["--depth=1"], ["--filter=blob:none", "--sparse"]])
def test_sparse_shallow_and_partial_clones(repo, tmp_path, flags):
    repo.commit({"x.py": ""})
    repo.commit({"lib/a.py": FEE})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *flags, repo.path.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    clone.stage({"b.py": FINE})
    clone.theseus("accept", clone.findings()[0]["id"], "--reason", "on purpose")
    assert clone.verdict() == ["accepted duplicate"]


def test_submodules_and_symlinks_are_not_source(copied):
    blob = copied.git("rev-parse", ":b.py")
    for mode, target, path in (("160000", copied.git("rev-parse", "HEAD"), "sub.py"), ("120000", blob, "b.py")):
        copied.git("update-index", "--add", "--cacheinfo", f"{mode},{target},{path}")
    assert copied.json("report")["findings"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse these names")
@pytest.mark.parametrize(
    "name", ["a b/c b/d.py", "q\"uo'te.py", "new\nline.py", "größe.py", "caf\udce9.py", "-x.py", ":(top).py"]
)
def test_odd_paths_in_a_c_locale(repo, name):
    repo.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    repo.commit({"a.py": FEE, name: LABEL})
    repo.stage({name: BARE_LABEL + FINE})
    found = repo.json("report")["findings"]
    assert [(one["rule"], one["path"]) for one in found] == [("reason-dropped", name), ("duplicate", name)]
    for form in ("text", "markdown", "sarif"):
        repo.theseus("check", "--format", form, expect=1)
    repo.theseus("accept", found[1]["id"], "--reason", "on purpose")
    repo.theseus("restore")
    assert (repo.verdict(), repo.verdict("--all")) == (["accepted duplicate", "block reason-dropped"], [])
    assert repo.read(name) == LABEL + FINE


def test_commit_of_5000_files_with_a_group_of_1000_copies(repo):
    repo.commit({"a.py": FEE})
    files = {f"p{number % 50}/m{number}.py": f"N = {number}\n" + FINE * (number < 1000) for number in range(5000)}
    repo.stage(files)
    assert repo.verdict() == BLOCK * 1000
    assert "1000 new places in all" in repo.theseus("check", expect=1).stdout
    repo.theseus("bless")
    repo.commit()
    repo.git("mv", "p1", "q1")
    assert repo.verdict() == repo.verdict("--all") == []
