import gc
import io
import json
import os
import time

import pytest

from scratch import clean_environment
from theseus_guard.cli import main


@pytest.fixture
def hook(monkeypatch, capsys, tmp_path):
    """Runs `theseus agent-hook` in this process, and gives its answer, or None, and its complaint."""
    monkeypatch.setattr(os, "environ", clean_environment())
    monkeypatch.chdir(tmp_path)
    thresholds = gc.get_threshold()

    def run(agent, event):
        sent = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(sent)))
        time.sleep(0.011)  # a real hook takes longer to start than the clock of the disk takes to tick
        assert main(["agent-hook", *agent.split()]) == 0
        answer, complaint = capsys.readouterr()
        assert len(answer) < 9000
        return json.loads(answer or "null"), complaint

    yield run
    gc.set_threshold(*thresholds)


class Talk:
    """One actor of a conversation with Claude Code. Each method gives what it is told."""

    def __init__(self, repo, hook, **fields):
        self.repo, self._hook, self._fields = repo, hook, {"session_id": "one", **fields}
        self.user_heard = ""

    def another(self, repo=None, **fields):
        """An actor that differs in its folder, its `session_id` or its `agent_id`."""
        return Talk(repo or self.repo, self._hook, **self._fields | fields)

    def send(self, name, **fields):
        event = {"hook_event_name": name, "cwd": str(self.repo.path), **self._fields, **fields}
        answer, complaint = self._hook("claude", event)
        assert not complaint
        answer = answer or {}
        self.user_heard = answer.get("systemMessage", "")
        return answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, name="SessionStart", **fields):
        assert self.send(name, **fields) == ""

    def edit(self, files=None):
        """Changes files with a tool that does not say which, and has no event before it."""
        self.repo.write(files or {})
        return self.send("PostToolUse")

    def use(self, tool, given, meanwhile=lambda: None):
        self.send("PreToolUse", tool_name=tool, tool_input=given)
        meanwhile()
        return self.send("PostToolUse", tool_name=tool, tool_input=given)

    def write(self, path, text):
        return self.use("Write", {"file_path": str(self.repo.path / path)}, lambda: self.repo.write({path: text}))

    def run(self, command, files=None, **given):
        """Reports a shell command, which is not run, and writes `files` in its place."""
        return self.use("Bash", {"command": command, **given}, lambda: self.repo.write(files or {}))

    def stop(self, **fields):
        return self.send("SubagentStop" if "agent_id" in self._fields else "Stop", **fields)


@pytest.fixture
def talk(repo, hook):
    return Talk(repo, hook)
