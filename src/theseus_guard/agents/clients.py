"""One table for each agent: what its events are called, how each is answered, and where its settings are."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Moment = Literal["start", "before tool", "after tool", "stop", "subagent stop", "end"]  # "start" is a prompt too


class Hook(NamedTuple):
    moment: Moment
    to_agent: Callable[[str, str], Json] | None = None  # from the event's name and our text
    to_user: Callable[[str], Json] | None = None
    matcher: str = ""  # the tools that can write; empty for all
    telltale: str = ""  # the field by which to know it, where events come without their name
    always: Json | None = None  # the answer that it needs when we have nothing to say


class Client(NamedTuple):
    title: str
    hooks: Mapping[str, Hook]  # by the name of the event
    entry: Literal["group", "group in milliseconds", "two shells", "command"]  # the shape of a hook in its settings
    hooks_file: str
    servers_file: str
    next_step: str
    instructions: tuple[str, ...] = ("AGENTS.md",)  # the first that exists, or else the first
    hooks_version: int = 0  # which its settings must state
    project_variable: str = ""  # holds the folder in which the conversation began
    other_hooks: Mapping[str, Hook] = {}  # what another program sends that loads the same settings
    cloud_setup: str = ""  # where its cloud agent is told what to install


def _specific(event: str, **fields: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _context(event: str, text: str) -> Json:
    return _specific(event, additionalContext=text)


def _block(event: str, text: str) -> Json:
    return {"decision": "block", "reason": text}


def _ask(event: str, text: str) -> Json:
    return _specific(event, permissionDecision="ask", permissionDecisionReason=text)


def _deny(event: str, text: str) -> Json:
    return _specific(event, permissionDecision="deny", permissionDecisionReason=text)


def _system_message(text: str) -> Json:
    return {"systemMessage": text}


def _copilot_context(event: str, text: str) -> Json:
    return {"additionalContext": text}


def _copilot_ask(event: str, text: str) -> Json:
    return {"permissionDecision": "ask", "permissionDecisionReason": text}


def _copilot_message(text: str) -> Json:
    return {"type": "progress", "message": text, **_system_message(text)}  # for the CLI, and for VS Code


def _vs_code_block(event: str, text: str) -> Json:
    return _block(event, text) | _specific(event, decision="block", reason=text)


def _cursor_context(event: str, text: str) -> Json:
    return {"additional_context": text}


def _cursor_message(text: str) -> Json:
    """Cursor shows the user nothing that a hook says, so the agent is asked to pass it on."""
    return _cursor_context("", f"Tell the user this in your reply. {text}")


def _cursor_followup(event: str, text: str) -> Json:
    return {"followup_message": text}


def _cursor_permission(permission: str) -> Callable[[str, str], Json]:
    return lambda event, text: {"permission": permission, "user_message": text, "agent_message": text}


_CLAUDE_WRITERS = "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|mcp__.*"
_GEMINI_WRITERS = "write_file|replace|run_shell_command|mcp_.*"

CLIENTS = {
    "claude": Client(
        "Claude Code",
        {
            "SessionStart": Hook("start", to_user=_system_message),
            "UserPromptSubmit": Hook("start", _context),
            "PreToolUse": Hook("before tool", _ask, matcher=_CLAUDE_WRITERS),
            "PostToolUse": Hook("after tool", _context, matcher=_CLAUDE_WRITERS),
            "PostToolUseFailure": Hook("after tool", _context, matcher="Bash|PowerShell"),  # it may have written
            "SubagentStop": Hook("subagent stop", _block),
            "Stop": Hook("stop", _block, _system_message),
            "SessionEnd": Hook("end"),
        },
        "group",
        ".claude/settings.json",
        ".mcp.json",
        "start it again at the top of the repository, and approve the server when it asks. "
        "In a subfolder it loads no hook, unless you install the plugin theseus@theseus-guard",
        ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),  # a new CLAUDE.md would hide AGENTS.md from it
        project_variable="CLAUDE_PROJECT_DIR",
        cloud_setup="the setup script of its environment",
    ),
    "codex": Client(
        "Codex",
        {
            "SessionStart": Hook("start", to_user=_system_message),
            "UserPromptSubmit": Hook("start"),
            "PreToolUse": Hook("before tool", _deny),  # it takes "ask" for a failed hook, and runs the tool
            "PostToolUse": Hook("after tool", _context),
            "SubagentStop": Hook("subagent stop", _block),
            "Stop": Hook("stop", _block, _system_message),
            "SessionEnd": Hook("end"),
        },
        "group",
        ".codex/hooks.json",
        ".codex/config.toml",
        "trust the project, then the hooks with /hooks; until then it skips them",
        cloud_setup="the setup script of its environment",
    ),
    "gemini": Client(
        "Gemini CLI",
        {
            "SessionStart": Hook("start", to_user=_system_message),
            "BeforeAgent": Hook("start"),
            # Without a terminal, "ask" stalls it.
            "BeforeTool": Hook(
                "before tool", lambda event, text: {"decision": "deny", "reason": text}, matcher=_GEMINI_WRITERS
            ),
            "AfterTool": Hook("after tool", _context, matcher=_GEMINI_WRITERS),
            "AfterAgent": Hook("stop", _block, _system_message),
            "SessionEnd": Hook("end"),
        },
        "group in milliseconds",
        ".gemini/settings.json",
        ".gemini/settings.json",
        "start it again at the top of the repository, and trust the folder. In a subfolder it loads no hook",
        ("GEMINI.md",),
        project_variable="GEMINI_PROJECT_DIR",
    ),
    "copilot": Client(
        "Copilot",
        {
            "sessionStart": Hook("start", telltale="source"),
            "userPromptSubmitted": Hook("start", telltale="prompt"),
            "postToolUse": Hook("after tool", _copilot_context, telltale="toolResult"),
            "preToolUse": Hook("before tool", _copilot_ask, telltale="toolName"),
            "subagentStop": Hook("subagent stop", _block, telltale="agentName"),
            "agentStop": Hook("stop", _block, _copilot_message, telltale="stopReason"),
            "sessionEnd": Hook("end", telltale="reason"),
        },
        "two shells",
        ".github/hooks/theseus.json",
        ".mcp.json",
        "start it again, and trust the folder",
        hooks_version=1,
        project_variable="COPILOT_PROJECT_DIR",
        other_hooks={  # VS Code
            "SessionStart": Hook("start"),
            "UserPromptSubmit": Hook("start"),
            "PreToolUse": Hook("before tool", _ask),
            "PostToolUse": Hook("after tool", _context),
            "SubagentStop": Hook("subagent stop", _vs_code_block),
            "Stop": Hook("stop", _vs_code_block, _system_message),
        },
        cloud_setup="a step of .github/workflows/copilot-setup-steps.yml",
    ),
    "cursor": Client(
        "Cursor",
        {
            "sessionStart": Hook("start", to_user=_cursor_message),
            "beforeSubmitPrompt": Hook("start", always={"continue": True}),
            "beforeShellExecution": Hook("before tool", _cursor_permission("ask")),
            "preToolUse": Hook("before tool", _cursor_permission("deny"), matcher="Write|Edit|StrReplace|Delete|MCP"),
            "postToolUse": Hook("after tool", _cursor_context, _cursor_message),
            "subagentStop": Hook("subagent stop", _cursor_followup),
            "stop": Hook("stop", _cursor_followup),
            "sessionEnd": Hook("end"),
        },
        "command",
        ".cursor/hooks.json",
        ".cursor/mcp.json",
        "trust the workspace, and switch the server on in its settings",
        hooks_version=1,
        cloud_setup='"install" in .cursor/environment.json',
    ),
}
