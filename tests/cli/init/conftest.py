import os

import pytest

from theseus_guard.cli import main


@pytest.fixture
def init(repo, monkeypatch, capsys):
    """Runs in this process, and gives what it printed."""
    monkeypatch.setattr(os, "environ", dict(repo.env))
    monkeypatch.chdir(repo.path)

    def run(*arguments, expect=0):
        assert main(["init", *arguments]) == expect
        return "".join(capsys.readouterr())

    return run
