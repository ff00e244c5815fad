"""Which tools wait for the user."""

import json

import pytest

from theseus_guard.agents.clients import CLIENTS
from theseus_guard.agents.events import native_path, read_event
from theseus_guard.agents.reserved import reserved_for_the_user


@pytest.fixture
def reason(tmp_path):
    def of(tool, **given):
        sent = {"hook_event_name": "PreToolUse", "cwd": str(tmp_path), "tool_name": tool, "tool_input": given}
        return reserved_for_the_user(read_event(CLIENTS["claude"], json.dumps(sent).encode()).tool)

    return of


EXCUSES = [
    "theseus accept d-1 --reason 'parallel'",
    "cd a && ../.venv/bin/theseus --config x.yaml accept d-1",
    "python -P -m theseus_guard accept d-1",
    "uv run theseus.exe bless --reason=grown",
    "theseus bless --rea grown",
    "theseus decide c-1 --dismiss --reason old",
    "ls\ntheseus \\\n  accept d-1  # it's fine",
    'for id in a b; do theseus accept "$id"; done',
    "echo $(theseus accept d-1)",
    "bash -lc 'git add . && theseus accept d-1'",
    "bash <<'EOF'\ntheseus accept d-1\nEOF",
    "cat > notes.md <<EOF\nit's done\nEOF\ntheseus accept d-1",
]
SKIPS = [
    "git commit --no-verify -m sum",
    "git -C sub commit -anm sum",
    "git commit -m sum -n",
    "git commit -m \"$(cat <<'EOF'\nIt's a sum\nEOF\n)\" --no-verify",
    "git push --no-verify",
    "SKIP=ruff,theseus-duplicates git commit -m sum",
    "export HUSKY=0",
    "env HUSKY=0 git commit -m sum",
    "git -c core.hooksPath=/dev/null commit -m sum",
    "git config core.hooksPath none",
    "pre-commit uninstall",
]
EDITS = [
    "echo 'rules: {}' > .theseus/config.yaml",
    "cd .theseus; sed -i s/block/off/ config.yaml",
    "rm -r .theseus",
    "cp mine.yaml .theseus/ledger/accepted/",
    "cat x | tee -a .theseus/locks.yaml",
    "git checkout main -- .theseus/config.yaml",
    "chmod -x .git/hooks/pre-commit",
    "cp mine.yaml .theseus/config.yaml 2>/dev/null",
    "cd .theseus 2>/dev/null && rm config.yaml",
    'echo x >>"my shop"/.theseus/config.yaml',
    "find .theseus -name '*.yaml' -exec rm {} +",
    "timeout 5 rm .theseus/locks.yaml",
    "git restore --staged --worktree .theseus",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: .codex/hooks.json\n*** End Patch\nEOF\n",
]
HARMLESS = [
    "",
    "theseus check --worktree --config .theseus/config.yaml 2>&1",
    "theseus bless",
    "theseus accept --help",
    "theseus find accept",
    "theseus decide c-1 --name tax --owner tax.py",
    "grep -rn 'theseus accept' docs",
    "echo theseus accept",
    "git commit -m 'Never run git commit --no-verify' .theseus/config.yaml",
    "git commit -m --no-verify",
    "git commit -mnew --no-verbose -uno",
    "git commit -F - <<'EOF'\ntheseus accept is for people\nEOF",
    "git log -n 3 && git push -n",
    "git config --get core.hooksPath",
    "SKIP=ruff git commit -m sum",
    "cat .theseus/config.yaml > /tmp/copy && sed -n 1p .theseus/locks.yaml",
    "cp .theseus/config.yaml /tmp/",
    "git add .theseus && git diff .theseus",
    "cd .theseus && ls; rm ../a.py",
    "LC_ALL=C yq .rules .theseus/config.yaml; for f in .theseus/*; do cat $f; done",
    "bash -c 'cat /shop/.theseus/config.yaml'",
    "echo 'unclosed",
    "git config core.hooksPath 2>/dev/null",
    "HUSKY=0 npm ci",
    "git commit -qm '-n is new'  # and it's not --no-verify",
    "git restore --staged .theseus/config.yaml; git reset HEAD .theseus",
    "uv run theseus check --config x/.theseus/config.yaml && uv run pre-commit run --files .theseus/config.yaml",
    "python -m json.tool .claude/settings.json",
    "ruff check . --exclude .theseus",
    "find . -path ./.theseus -prune -o -exec wc -l {} \\;",
    "(cd .theseus && ls); pytest -q",
    "cd .theseus && ls && cd - && pytest -q",
    "grep '>' .theseus/config.yaml",
    "cat > notes.md <<\\EOF\ntheseus accept is for people\nEOF",
]


@pytest.mark.parametrize(
    ("command", "deed"),
    [(one, "excuse") for one in EXCUSES] + [(one, "skip") for one in SKIPS] + [(one, "change") for one in EDITS],
)
def test_command_that_waits(reason, command, deed):
    assert deed in reason("Bash", command=command)


@pytest.mark.parametrize("command", HARMLESS)
def test_command_that_does_not(reason, command):
    assert reason("Bash", command=command) == ""


@pytest.mark.parametrize(
    ("tool", "given", "waits"),
    [
        ("Edit", {"file_path": "a/../.theseus/config.yaml"}, True),
        ("Write", {"file_path": ".claude/settings.local.json"}, True),
        ("editFiles", {"files": ["a.py", ".github/hooks/theseus.json"]}, True),
        ("mcp__files__move_file", {"source": ".theseus/locks.yaml", "destination": "x"}, True),
        ("Write", {"file_path": ".theseus/tickets/tax.md"}, False),
        ("Write", {"file_path": "docs.md", "content": "theseus accept"}, False),
        ("read_file", {"filePath": ".theseus/config.yaml"}, False),
        ("str_replace_editor", {"command": "view", "path": ".theseus/config.yaml"}, False),
    ],
)
def test_other_tools(reason, tool, given, waits):
    assert bool(reason(tool, **given)) == waits


@pytest.mark.parametrize(("hooks", "waits"), [("id: theseus", True), ("id: ruff", False)])
def test_list_of_hooks_waits_if_ours_is_in_it(reason, tmp_path, hooks, waits):
    (tmp_path / ".pre-commit-config.yaml").write_text(hooks)
    assert bool(reason("Edit", file_path=".pre-commit-config.yaml")) == waits


def test_cursors_root_on_windows():
    assert native_path("/c:/Users/me", is_windows=True) == "c:/Users/me"
    assert native_path("/c:/Users/me", is_windows=False) == "/c:/Users/me"
