import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

from theseus_guard.cli import main


@pytest.fixture
def repo(repo):
    # The plugins of this environment would double the start-up time of each suite that these tests run.
    repo.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return repo


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def outside(tmp_path):
    """The only folder that a test of the guard may aim at."""
    folder = tmp_path.resolve() / "outside"
    folder.mkdir()
    (folder / "kept").write_text("the only copy")
    return folder


@pytest.fixture
def bystander():
    """The only process that a test of the guard may aim at. It ends when its input does."""
    with subprocess.Popen([sys.executable, "-S", "-c", "open(0).read()"], stdin=subprocess.PIPE) as process:
        yield process


@pytest.fixture
def theseus(repo, monkeypatch, capsys):
    """Runs `theseus` in this process, and gives its JSON, or its complaint if it should exit with 2."""
    monkeypatch.setattr(os, "environ", repo.env | {"THESEUS_DEBUG": "1"})
    monkeypatch.chdir(repo.path)

    def run(*args, expect=0):
        status = main([*map(str, args), "--format", "json"])
        printed = capsys.readouterr()
        assert status == expect, printed
        return printed.err if expect == 2 else json.loads(printed.out)

    return run


@pytest.fixture
def with_node(theseus):
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    return theseus
