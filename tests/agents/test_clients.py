"""Each agent's events and answers, and what happens when we fail."""

import json

import pytest

from scratch import CONFIG
from sources import FEE, FINE
from theseus_guard.agents.feedback import GAVE_WAY


def _named(start, edit, stop):
    def events(folder):
        common = {"session_id": "s", "cwd": folder}
        stops = [{"hook_event_name": stop, "stop_hook_active": again} for again in (False, True)]
        return [common | one for one in ({"hook_event_name": start}, {"hook_event_name": edit}, *stops)]

    return events


def _copilot(folder):
    fields = [
        {"source": "new"},
        {"toolName": "create", "toolResult": {}},
        {"stopReason": "end_turn"},
        {"stopReason": "end_turn"},
    ]
    return [{"sessionId": "s", "cwd": folder} | one for one in fields]


def _cursor(folder):
    stops = [{"hook_event_name": "stop", "status": "completed", "loop_count": count} for count in (0, 1)]
    fields = [{"hook_event_name": "sessionStart"}, {"hook_event_name": "postToolUse", "cwd": ""}, *stops]
    return [{"conversation_id": "s", "workspace_roots": [folder]} | one for one in fields]


class Mentions(str):
    def __eq__(self, other):
        return self in other


COPY = Mentions('in "fines.py"')
BLOCK = {"decision": "block", "reason": COPY}
AGENTS = {
    "claude": (
        _named("SessionStart", "PostToolUse", "Stop"),
        {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": COPY}},
        BLOCK,
    ),
    "codex": (
        _named("SessionStart", "PostToolUse", "Stop"),
        {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": COPY}},
        BLOCK,
    ),
    "gemini": (
        _named("SessionStart", "AfterTool", "AfterAgent"),
        {"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": COPY}},
        BLOCK,
    ),
    "copilot": (_copilot, {"additionalContext": COPY}, BLOCK),
    "cursor": (_cursor, {"additional_context": COPY}, {"followup_message": COPY}),
}


@pytest.mark.parametrize("agent", AGENTS)
def test_each_agent_is_answered_in_its_own_format(repo, hook, agent):
    events, context, refusal = AGENTS[agent]
    repo.commit({"lib/fees.py": FEE})
    start, *others = events(str(repo.path / "lib"))
    assert hook(agent, start) == (None, "")
    repo.commit({"fines.py": FINE})
    assert [hook(agent, event) for event in others[:2]] == [(context, ""), (refusal, "")]
    gave_way = hook(agent, others[2])[0]
    assert gave_way is None if agent == "cursor" else GAVE_WAY in gave_way["systemMessage"]


ACCEPT = {"command": "theseus accept d-1"}
NAMED = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": ACCEPT}


@pytest.mark.parametrize(
    ("agent", "event", "decision"),
    [
        ("claude", NAMED, {"permissionDecision": "ask"}),
        ("codex", NAMED, {"permissionDecision": "deny"}),
        ("gemini", NAMED | {"hook_event_name": "BeforeTool"}, {"decision": "deny"}),
        ("copilot", {"toolName": "bash", "toolArgs": json.dumps(ACCEPT)}, {"permissionDecision": "ask"}),
        ("copilot", NAMED, {"permissionDecision": "ask"}),
        ("cursor", {"hook_event_name": "beforeShellExecution", **ACCEPT}, {"permission": "ask"}),
        ("cursor", NAMED | {"hook_event_name": "preToolUse"}, {"permission": "deny"}),
    ],
)
def test_accept_waits_for_the_user_even_outside_a_repository(hook, agent, event, decision):
    answer = hook(agent, event)[0]
    assert decision.items() <= answer.get("hookSpecificOutput", answer).items()


def test_cursors_agent_is_asked_to_tell_the_user_once(repo, hook):
    repo.commit({CONFIG: "rulez: {}\n"})
    edit = _cursor(str(repo.path))[1]
    assert hook("cursor", edit)[0] == {"additional_context": Mentions("Tell the user this in your reply. Theseus")}
    assert hook("cursor", edit)[0] is None


def test_stop_by_the_user_and_unknown_events_get_no_answer(repo, hook):
    repo.commit({"fees.py": FEE})
    repo.write({"fines.py": FINE})
    stop = _cursor(str(repo.path))[2]
    assert hook("cursor", stop | {"status": "aborted"}) == (None, "")
    assert hook("cursor", stop | {"hook_event_name": "preCompact"}) == (None, "")


@pytest.mark.parametrize(
    ("agent", "event", "cause"),
    [
        ("claude", b"", "not JSON"),
        ("claude", b"\xff", "not JSON"),
        ("claude", b"[]", "not a JSON object"),
        ("clod", b"{}", "claude, codex"),
    ],
)
def test_bad_event_is_named_and_stops_nothing(hook, agent, event, cause):
    answer, complaint = hook(agent, event)
    assert answer is None
    assert cause in complaint


def test_outside_a_repository(hook, tmp_path):
    (tmp_path / ".git").mkdir()
    answer, complaint = hook("claude", {"hook_event_name": "Stop", "cwd": str(tmp_path)})
    assert answer is None
    assert "not in a git working tree" in complaint


def test_user_hears_at_the_stop_that_nothing_could_be_checked(repo, hook):
    repo.commit({"fees.py": FEE, CONFIG: "rulez: {}\n"})
    _, edit, stop, _ = _named("SessionStart", "PostToolUse", "Stop")(str(repo.path))
    assert hook("claude", edit)[0] is None
    assert hook("claude", stop)[0] == {"systemMessage": Mentions(f'could not check: "{CONFIG}')}
