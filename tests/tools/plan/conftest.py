import json
import os

import pytest

from scratch import CONFIG, areas, clean_environment
from theseus_guard.cli import main


class Shop:
    """A repository with one decision at four sites, one of which has drifted. Commands run in this process."""

    def __init__(self, repo, capsys):
        self.repo, self._capsys = repo, capsys
        self.base = repo.commit({
            CONFIG: areas(api="api/", core="core/", jobs="jobs/"),
            "core/states.py": self.site("is_finished"),
            "api/views.py": self.site("can_hide"),
            "jobs/sweep.py": self.site("can_sweep"),
            "jobs/mail.py": self.site("can_thank", '"paid", "shipped", "voided", "lost"'),
        })  # fmt: skip

    @staticmethod
    def site(name, words='"paid", "shipped", "voided"'):
        reason = "# Voided counts as finished, because the bank never reopens one (PAY-9)."
        return f"{reason}\ndef {name}(order):\n    return order.state in ({words})\n"

    @staticmethod
    def caller(name):
        return f"from core.states import is_finished\n\n\ndef {name}(order):\n    return is_finished(order)\n"

    def run(self, *args, expect=0):
        status = main([str(arg) for arg in args])
        printed = self._capsys.readouterr()
        assert status == expect, printed
        return printed.err if expect == 2 else printed.out

    def json(self, *args, expect=0):
        return json.loads(self.run(*args, "--format", "json", expect=expect))

    def target(self, kind="decision", path=None):
        targets = self.json("targets", "--kind", kind)["targets"]
        return next(one["id"] for one in targets if path is None or path in [site["path"] for site in one["sites"]])

    def name(self, owner="core/states.py", name="finished states"):
        identity = self.target(path=owner)
        self.run("decide", identity, "--name", name, "--owner", owner)
        self.repo.commit()
        return identity

    def gathered(self, *paths):
        names = {"api/views.py": "can_hide", "jobs/sweep.py": "can_sweep", "jobs/mail.py": "can_thank"}
        return {path: self.caller(names[path]) for path in paths or names}


@pytest.fixture
def shop(repo, monkeypatch, capsys):
    monkeypatch.setattr(os, "environ", clean_environment() | {"THESEUS_DEBUG": "1"})
    monkeypatch.chdir(repo.path)
    return Shop(repo, capsys)
