import os
import subprocess
import sys
import time

import psutil
import pytest

from theseus_guard.repo.git import Git
from theseus_guard.tools.judge.scratch import open_scratch
from theseus_guard.tools.judge.suite import run_suite

PYTHON = f'"{sys.executable}"'
SLEEPER = """\
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
with open(sys.argv[1], "w") as file:
    file.write(str(child.pid))
time.sleep(60)
"""


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_export_is_the_whole_commit_and_leaves_the_repository_alone(repo):
    commit = repo.commit({".gitattributes": "tests export-ignore\n", "tests/a b.py": "old\n", "src/c.py": ""})
    repo.git("sparse-checkout", "set", "tests")
    repo.stage({"tests/a b.py": "new\n"})
    index = (repo.path / ".git/index").read_bytes()
    with open_scratch(Git(str(repo.path)), print) as scratch:
        scratch.export(commit, {"extra.py": b""})
        scratch.export(commit)
        assert sorted(file.name for file in scratch.tree.rglob("*.py")) == ["a b.py", "c.py"]
        assert (scratch.tree / "tests/a b.py").read_text() == "old\n"
    assert not scratch.folder.exists()
    assert (repo.path / ".git/index").read_bytes() == index


@pytest.mark.parametrize("install", ["path", "finder"])
def test_an_editable_install_imports_the_export(repo, tmp_path, monkeypatch, install):
    without = repo.commit()
    commit = repo.commit({"lib/shop.py": "print('committed')\n"})
    repo.write({"lib/shop.py": "print('working tree')\n"})
    (tmp_path / "sitecustomize.py").write_text(
        "import importlib.machinery as m, sys\n"
        "class Finder:\n"
        f"    def find_spec(name, *_): return m.PathFinder.find_spec(name, [{str(repo.path / 'lib')!r}])\n"
        "sys.meta_path.append(Finder)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(repo.path / "lib" if install == "path" else tmp_path))
    with open_scratch(Git(str(repo.path)), print) as scratch:
        scratch.export(commit)
        assert scratch.shell(f'{PYTHON} -c "import shop"', 60).stdout.strip() == "committed"
        scratch.export(without)
        assert "No module named 'shop'" in scratch.shell(f'{PYTHON} -c "import shop"', 60).stderr


def test_the_export_wins_over_an_installed_copy_but_not_over_the_standard_library(repo):
    commit = repo.commit({"src/psutil.py": "print('committed')\n", "src/colorsys.py": "print('shadow')\n"})
    with open_scratch(Git(str(repo.path)), print) as scratch:
        scratch.export(commit)
        assert scratch.shell(f'{PYTHON} -c "import psutil, colorsys"', 60).stdout.strip() == "committed"


def test_a_time_limit_ends_the_children_too(repo, tmp_path):
    commit = repo.commit({"sleeper.py": SLEEPER})
    with open_scratch(Git(str(repo.path)), print) as scratch:
        scratch.export(commit)
        assert scratch.shell(f'{PYTHON} sleeper.py "{tmp_path}/pid"', 2).ending() == "timed out after 2 s"
    assert soon(lambda: has_ended(int((tmp_path / "pid").read_text())))


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
def test_an_interrupted_command_cleans_up(repo, tmp_path):
    repo.commit({"sleeper.py": SLEEPER})
    pid, temporary = tmp_path / "pid", tmp_path / "with space"
    temporary.mkdir()
    command = ["theseus", "probe", "sleeper.py", "--test", f"python sleeper.py {pid} {{junit}}"]
    with subprocess.Popen(command, cwd=repo.path, env=repo.env | {"TMPDIR": str(temporary)}) as process:
        assert soon(lambda: pid.exists() and pid.read_text())
        process.terminate()
    assert process.returncode == 130
    assert list(temporary.iterdir()) == []
    assert soon(lambda: has_ended(int(pid.read_text())))


@pytest.mark.parametrize(
    ("report", "status", "outcomes", "error"),
    [
        ('<s><testcase classname="a" name="b"/></s>', 0, {"a::b": "passed"}, ""),
        ('<s><testcase name="b"><error/></testcase><testcase name="b"/></s>', 1, {"b": "failed"}, ""),
        ('<s><testcase name="b"><skipped/></testcase></s>', 0, {"b": "skipped"}, ""),
        ('<s><testcase name="b"/></s>', 1, {"b": "passed"}, "failed although no test did"),
        ('<s><testcase name="b"/></s>', 2, {"b": "passed"}, "did not run to its end"),
        ("<s/>", 0, {}, "ran no test"),
        ("<s>", 0, {}, "cannot be read"),
    ],
)
def test_reading_a_report(repo, report, status, outcomes, error):
    runner = f"import pathlib, sys\npathlib.Path(sys.argv[1]).write_text({report!r})\nsys.exit({status})\n"
    commit = repo.commit({"runner.py": runner})
    with open_scratch(Git(str(repo.path)), print) as scratch:
        scratch.export(commit)
        suite = run_suite(scratch, f'{PYTHON} runner.py "{{junit}}"', 60)
    assert suite.outcomes == outcomes
    assert error in suite.error
    assert bool(suite.error) == bool(error)


@pytest.mark.parametrize(
    "environment",
    [
        "None",
        pytest.param("{}", marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans over")),
    ],
)
def test_a_detached_child_is_ended_and_a_bystander_is_not(repo, tmp_path, environment):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(60)']"
    start = f"subprocess.Popen({sleeper}, start_new_session=True, env={environment})"
    commit = repo.commit({"detach.py": f"import subprocess, sys\nprint({start}.pid)\n"})
    waits = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        subprocess.Popen(waits, stdin=subprocess.PIPE) as bystander,
        open_scratch(Git(str(repo.path)), print) as scratch,
    ):
        scratch.export(commit)
        done = scratch.shell(f"{PYTHON} detach.py", 60)
        assert has_ended(int(done.stdout))
        assert bystander.poll() is None
