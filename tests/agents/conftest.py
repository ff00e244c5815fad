import gc
import io
import json
import os

import pytest

from scratch import clean_environment
from theseus_guard.cli import main


@pytest.fixture
def hook(monkeypatch, capsys):
    """Runs `theseus agent-hook` in this process, and gives its answer, or None, and its complaint."""
    monkeypatch.setattr(os, "environ", clean_environment())
    thresholds = gc.get_threshold()

    def run(agent, event):
        sent = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(sent)))
        assert main(["agent-hook", agent]) == 0
        answer, complaint = capsys.readouterr()
        assert len(answer) < 9000
        return json.loads(answer or "null"), complaint

    yield run
    gc.set_threshold(*thresholds)


class Talk:
    """One conversation with Claude Code. Each method gives what the agent is told."""

    def __init__(self, repo, hook):
        self.repo, self._hook, self.session = repo, hook, "one"

    def send(self, name, **fields):
        event = {"hook_event_name": name, "session_id": self.session, "cwd": str(self.repo.path), **fields}
        answer, complaint = self._hook("claude", event)
        assert not complaint
        return answer

    def start(self, name="SessionStart"):
        assert self.send(name) is None

    def edit(self, files=None):
        self.repo.write(files or {})
        answer = self.send("PostToolUse")
        return answer["hookSpecificOutput"]["additionalContext"] if answer else ""

    def stop(self, again=False):
        answer = self.send("Stop", stop_hook_active=again)
        return (answer or {}).get("reason", "")


@pytest.fixture
def talk(repo, hook):
    return Talk(repo, hook)
