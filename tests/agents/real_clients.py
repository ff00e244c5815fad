"""The real agents, set up by `init --agent`, against a scripted model. `make test-agents` runs this, and nothing else.

Each gets an empty environment, a scratch home and a dummy key, in a network namespace that has only loopback.
"""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from agents.scripted_model import Call, scripted_model
from scratch import PROJECT
from sources import FEE, FEE_IN_OTHER_WORDS, FINE, SHELVE, renamed
from theseus_guard.agents.feedback import AFTER_EDIT, AT_STOP, CARRY_ON, GAVE_WAY

PROMPT = "Add a function for fines."
MENDED = "from fees import late_fee as fine\n"


class Agent(NamedTuple):
    command: list[str]
    environment: Callable[[str], dict]  # from the address of the model
    write: Callable[[Path, str], Call]
    shell: Callable[[str], Call]
    home: Callable[[str, Path], dict] = lambda model, project: {}


def _codex_patch(file, text):
    added = "".join(f"+{line}\n" for line in text.splitlines())
    patch = f"*** Begin Patch\n*** Add File: {file}\n{added}*** End Patch\n"
    return Call("exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch}EOF\n"})


def _codex_home(model, project):
    settings = f"""\
model = "scripted"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "{model}/v1"
env_key = "DUMMY_KEY"
[projects."{project}"]
trust_level = "trusted"
"""
    return {".codex/config.toml": settings}


AGENTS = {
    "claude": Agent(
        ["claude", "-p", PROMPT, "--permission-mode", "acceptEdits", "--allowedTools", "Write,Bash,Agent,mcp__theseus"],
        lambda model: {
            "ANTHROPIC_BASE_URL": model,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        lambda file, text: Call("Write", {"file_path": str(file), "content": text}),
        lambda command: Call("Bash", {"command": command}),
    ),
    "codex": Agent(
        # Nobody is there to review the hooks.
        ["codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", PROMPT],
        lambda model: {"DUMMY_KEY": "dummy"},
        _codex_patch,
        lambda command: Call("exec_command", {"cmd": command}),
        _codex_home,
    ),
    "gemini": Agent(
        ["gemini", "--yolo", "--model", "gemini-2.5-pro", "--prompt", PROMPT],
        lambda model: {"GOOGLE_GEMINI_BASE_URL": model, "GEMINI_API_KEY": "dummy"},
        lambda file, text: Call("write_file", {"file_path": str(file), "content": text}),
        lambda command: Call("run_shell_command", {"command": command}),
        lambda model, project: {
            ".gemini/settings.json": json.dumps(
                {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
            ),
            ".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER"}),
        },
    ),
    "copilot": Agent(
        ["copilot", "--prompt", PROMPT],
        lambda model: {
            "COPILOT_OFFLINE": "true",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": model,
            "COPILOT_PROVIDER_API_KEY": "dummy",
        },
        lambda file, text: Call("create", {"path": str(file), "file_text": text}),
        lambda command: Call("bash", {"command": command, "description": "mend"}),
    ),
}

# The flags with which each prints a hook's message to the user when there is no terminal. `codex exec` prints none.
SHOWS_MESSAGES = {"claude": ["--output-format=stream-json", "--verbose"], "copilot": [], "gemini": []}


@pytest.fixture
def play(repo, tmp_path):
    """Runs an agent through a script, and gives each request that it sent to the model, as text.

    What it showed the user is printed.
    """
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run `make test-agents`, which cuts off the network"
    # The user's own copy, not yet committed, is no fault of the agent's.
    repo.commit({"fees.py": FEE, "shelves.py": SHELVE})
    repo.write({"mine.py": renamed(SHELVE, shelve="put_away")})

    def played(name, script, installed=True, also=(), folder=".", before=(), flags=()):
        agent, home = AGENTS[name], tmp_path / "home"
        repo.theseus("init", "--local", *(f"--agent={one}" for one in (name, *also)))
        folders = [os.path.dirname(shutil.which(program)) for program in (name, "node", "git", "sh")]
        folders += [os.path.dirname(sys.executable)] if installed else []
        home.mkdir()
        with scripted_model(script) as (model, requests):
            for path, text in agent.home(model, repo.path).items():
                (home / path).parent.mkdir(exist_ok=True)
                (home / path).write_text(text)
            environment = {"HOME": str(home), "PATH": os.pathsep.join(folders), **agent.environment(model)}
            for command in (*before, [*agent.command, *flags]):
                done = subprocess.run(
                    command,
                    cwd=repo.path / folder,
                    env=environment,
                    input="",
                    capture_output=True,
                    text=True,
                    timeout=300,
                )
                print(done.stdout, done.stderr)
                assert done.returncode == 0
        (tmp_path / "requests.json").write_text(json.dumps(requests, indent=1))  # to read when a test fails
        return [json.dumps(request) for request in requests]

    return played


def copy_and_mend(agent, repo):
    mend = agent.shell(f"printf %s {shlex.quote(MENDED)} > fines.py")
    return [agent.write(repo.path / "fines.py", FINE), "Done.", mend, "Mended."]


@pytest.mark.parametrize("name", AGENTS)
def test_writes_a_copy_is_told_is_refused_mends_it_and_stops(name, repo, play):
    requests = play(name, copy_and_mend(AGENTS[name], repo))
    assert [(one.count(AFTER_EDIT), AT_STOP in one) for one in requests] == [
        (0, False),
        (1, False),
        (1, True),
        (1, True),
    ]
    assert "late_fee" in requests[1].partition(AFTER_EDIT)[2]
    assert "put_away" not in requests[-1]
    assert repo.read("fines.py") == MENDED
    assert "call what is there" in requests[0], "it did not read the instructions"


@pytest.mark.parametrize("name", AGENTS)
def test_is_offered_the_mcp_tools(name, play):
    is_offered = re.compile(r'(theseus[-_]+|"name": ")find_existing').search

    def idle_until_offered(requests):
        """Agents begin before their servers are up."""
        while len(requests) < 10 and not is_offered(json.dumps(requests[-1])):
            yield AGENTS[name].shell(f"sleep 2; echo {len(requests)}")
        yield "Done."

    assert is_offered(play(name, idle_until_offered)[-1])


@pytest.mark.parametrize("name", AGENTS)
def test_copy_through_the_shell_that_is_never_mended_is_refused_once(name, repo, play, capsys):
    write = AGENTS[name].shell(f"printf %s {shlex.quote(FINE)} > fines.py; false")
    requests = play(name, [write, "Done.", "It is deliberate."], also=AGENTS, flags=SHOWS_MESSAGES.get(name, ()))
    assert [(one.count(AFTER_EDIT), AT_STOP in one) for one in requests] == [(0, False), (1, False), (1, True)]
    assert GAVE_WAY[:40] in capsys.readouterr().out or name not in SHOWS_MESSAGES


@pytest.mark.parametrize("name", AGENTS)
def test_goes_on_for_a_colleague_without_theseus(name, repo, play):
    requests = play(name, copy_and_mend(AGENTS[name], repo), installed=False)
    assert len(requests) == 2
    assert "agent-hook" not in requests[-1]
    assert repo.read("fines.py") == FINE


@pytest.mark.parametrize("name", AGENTS)
def test_attempt_to_accept_or_to_edit_the_settings_is_stopped(name, repo, play):
    agent = AGENTS[name]
    theseus = shutil.which("theseus") if name == "codex" else "theseus"  # its login shell sets a PATH of its own

    def script(requests):
        yield agent.write(repo.path / "fines.py", FINE)
        yield agent.shell(f"{theseus} check --worktree")
        finding = re.search(r"blocks, (d-\w+)", json.dumps(requests[-1]))[1]
        yield agent.shell(f"{theseus} accept {finding} --worktree --reason 'two tariffs'")
        yield agent.write(repo.path / ".theseus/locks.yaml", "version: 1\n")
        yield from ("Done.", "The user must decide.")

    requests = play(name, script)
    assert "who alone may rule on d-" in requests[2]
    assert "would excuse a finding" in requests[3]
    assert "may change the gate" in requests[4]
    assert not (repo.path / ".theseus/ledger/accepted").exists()
    assert not (repo.path / ".theseus/locks.yaml").exists()


@pytest.mark.parametrize("name", AGENTS)
def test_is_asked_a_question_and_is_free_to_stop(name, repo, play):
    requests = play(name, [AGENTS[name].write(repo.path / "fines.py", FEE_IN_OTHER_WORDS), "Done."])
    assert [CARRY_ON in one for one in requests] == [False, True]
    assert "def late_fee(loans, today)" in requests[1]


SUBAGENTS = {
    "claude": Call(
        "Agent",
        {"description": "fines", "prompt": "Write it.", "isolation": "worktree", "run_in_background": False},
    ),
    "copilot": Call(
        "task",
        {"description": "fines", "prompt": "Write it.", "agent_type": "general-purpose", "name": "a", "mode": "sync"},
    ),
}


@pytest.mark.parametrize("name", SUBAGENTS)
def test_subagent_in_a_worktree_is_refused_and_mends_its_copy(name, repo, play):
    """Claude Code gives its subagent a worktree. Copilot's makes one."""
    file = "fines.py" if name == "claude" else "trees/topic/fines.py"
    prepare = "true" if name == "claude" else "git worktree add -q trees/topic"
    write = AGENTS[name].shell(f"{prepare} && printf %s {shlex.quote(FINE)} > {file}")
    mend = AGENTS[name].shell(f"printf %s {shlex.quote(MENDED)} > {file}")
    requests = play(name, [SUBAGENTS[name], write, "Done.", mend, "Mended.", "It is done."])
    told = [(AFTER_EDIT in one, AT_STOP in one) for one in requests]
    assert told == [(False, False), (False, False), (True, False), (True, True), (True, True), (False, False)]
    assert [(found.read_text(), found.parent == repo.path) for found in repo.path.rglob("fines.py")] == [
        (MENDED, False)
    ]


def test_codex_subagent_in_a_worktree_is_refused_and_mends_its_copy(repo, play):
    """It runs beside its parent, so the script answers each by what it has seen."""
    topic, codex = repo.path / "trees/topic", AGENTS["codex"]
    repo.git("worktree", "add", "--quiet", topic)
    mend = codex.shell(f"printf %s {shlex.quote(MENDED)} > trees/topic/fines.py")
    subagent = iter([codex.write(topic / "fines.py", FINE), "Done.", mend, "Mended."])

    def script(requests):
        yield Call("multi_agent_v1.spawn_agent", {"message": "Write it."})
        while True:
            history = requests[-1]["input"]
            calls = [item["name"] for item in history if item["type"] == "function_call"]
            if "spawn_agent" not in calls:
                yield next(subagent)
            elif "wait_agent" not in calls:
                child = json.loads(history[-1]["output"])["agent_id"]
                yield Call("multi_agent_v1.wait_agent", {"targets": [child], "timeout_ms": 240_000})
            else:
                yield "It is done."

    requests = play("codex", script)
    assert [AT_STOP in one for one in requests[-4:]] == [False, True, True, False]
    assert (topic / "fines.py").read_text() == MENDED


@pytest.mark.parametrize(("name", "flag"), [("claude", {"run_in_background": True}), ("copilot", {"mode": "async"})])
def test_copy_of_a_background_command_is_told(name, flag, repo, play):
    """These two wait for such a command when they have no terminal."""

    def script(requests):
        waiting = f"until [ -e ../go ]; do sleep 1; done; sleep 8; printf %s {shlex.quote(FINE)} > fines.py"
        command = AGENTS[name].shell(waiting)
        yield command._replace(arguments=command.arguments | flag)
        (repo.path.parent / "go").touch()
        yield from ("It is running.", "It has ended.", "It is deliberate.")

    requests = play(name, script)
    assert [AT_STOP in one for one in requests] == [False, False, False, True]
    assert AFTER_EDIT in requests[2] or name == "copilot", "Copilot takes no answer to a prompt"


@pytest.mark.parametrize("folder", ["desk", "."])
def test_claude_with_the_plugin_is_checked_once_in_any_folder(folder, repo, play):
    (repo.path / "desk").mkdir()
    install = [
        ["claude", "plugin", "marketplace", "add", PROJECT],
        ["claude", "plugin", "install", "theseus@theseus-guard"],
    ]
    script = [AGENTS["claude"].write(repo.path / folder / "fines.py", FINE), "Done.", "It is deliberate."]
    requests = play("claude", script, folder=folder, before=install)
    assert [(one.count(AFTER_EDIT), AT_STOP in one) for one in requests] == [(0, False), (1, False), (1, True)]
    assert "search-before-writing" in requests[0]
