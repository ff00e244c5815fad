"""`init --agent` adds to what is there, once."""

import json
import os
import shutil
import subprocess
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scratch import PROJECT, clean_environment
from sources import FEE
from theseus_guard.agents import json_edit
from theseus_guard.agents.clients import CLIENTS
from theseus_guard.agents.setup import hook_entry
from theseus_guard.cli.init.agents import agent_steps
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git

SERVER = {"command": "theseus", "args": ["mcp"]}


def keeps_every_character(before, after):
    rest = iter(after)
    return all(character in rest for character in before)


@pytest.fixture
def set_up(repo, monkeypatch):
    """Gives the files that change, having checked that a second run changes none."""
    monkeypatch.setattr(os, "environ", clean_environment())

    def run(*agents):
        git = Git(str(repo.path))
        written = {path: content for path, _, content in agent_steps(git, agents) if content is not None}
        repo.write(written)
        assert {content for _, _, content in agent_steps(git, agents)} == {None}
        return {path: content.decode() for path, content in written.items()}

    return run


def test_all_agents_in_one_command(repo):
    repo.commit({"fees.py": FEE, ".gitignore": ".cursor/\n"})
    said = repo.theseus("init", "--local", *(f"--agent={name}" for name in CLIENTS)).stdout
    assert "/hooks" in said
    assert not repo.git("ls-files", ".cursor")
    for name, client in CLIENTS.items():
        hooks = json.loads(repo.read(client.hooks_file))["hooks"]
        assert [json.dumps(entries).count(f'"theseus agent-hook {name}') for entries in hooks.values()] == [1] * len(
            client.hooks
        )
        assert repo.read(client.instructions[0]).count("## Theseus Guard") == 1
    for path in (".mcp.json", ".gemini/settings.json", ".cursor/mcp.json"):
        assert json.loads(repo.read(path))["mcpServers"] == {"theseus": SERVER}
    assert tomllib.loads(repo.read(".codex/config.toml")) == {"mcp_servers": {"theseus": SERVER}}


@pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)
def test_hooks_pass_where_theseus_is_not_installed_and_say_so(client, tmp_path):
    answers = []
    for hook in client.hooks.values():
        entry = hook_entry(client, hook, "theseus agent-hook x")
        handler = entry.get("hooks", [entry])[0]
        command = [shutil.which("sh"), "-c", handler.get("command") or handler["bash"]]
        done = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, check=True)
        answers += [json.loads(done.stdout)] if done.stdout else []
    assert len(answers) in (1, 2)
    assert all("could not check" in str(answer) for answer in answers)


def test_hooks_of_the_last_release_are_brought_up_to_date(repo, set_up):
    old = [{"hooks": [{"type": "command", "command": "theseus agent-hook claude || exit 0", "timeout": 120}]}]
    fresh = json.loads(set_up("claude")[".claude/settings.json"])
    repo.write({".claude/settings.json": json.dumps({"hooks": {"Stop": old, "UserPromptSubmit": old}})})
    assert json.loads(set_up("claude")[".claude/settings.json"]) == fresh


def test_plugin_has_the_hooks_and_the_server_that_init_writes():
    (plugin,) = json.loads((PROJECT / ".claude-plugin/marketplace.json").read_text())["plugins"]
    folder, claude = PROJECT / plugin["source"], CLIENTS["claude"]
    unless_set_up = """grep -qs 'agent-hook claude' "$CLAUDE_PROJECT_DIR/.claude/settings.json" || """
    command = unless_set_up + "theseus agent-hook claude"
    hooks = {name: [hook_entry(claude, hook, command)] for name, hook in claude.hooks.items()}
    assert json.loads((folder / "hooks/hooks.json").read_text())["hooks"] == hooks
    assert json.loads((folder / ".mcp.json").read_text()) == {"mcpServers": {"theseus": SERVER}}


OWN = {"hooks": {"AfterAgent": [{"hooks": [{"command": "make lint // é"}]}]}, "mcpServers": {"db": {}}, "n": 1.10}
SPELLINGS = {
    "one line": json.dumps(OWN),
    "tabs": json.dumps(OWN, indent="\t", ensure_ascii=False) + "\n",
    "Windows": "\ufeff" + json.dumps(OWN, indent=4).replace("\n", "\r\n"),
    "comments": "// ours\n" + json.dumps(OWN, indent=2).replace('"db": {}', '/* } */ "db": {} // "the" base\n'),
}


@pytest.mark.parametrize("before", SPELLINGS.values(), ids=SPELLINGS)
def test_settings_keep_every_character(repo, set_up, before):
    repo.write({".gemini/settings.json": before})
    after = set_up("gemini")[".gemini/settings.json"]
    assert keeps_every_character(before, after)
    assert after.count("\r\n") in (0, after.count("\n"))
    now = json_edit.parse(after)
    assert now["mcpServers"] == {"db": {}, "theseus": SERVER}
    assert now["hooks"]["AfterAgent"][:-1] == OWN["hooks"]["AfterAgent"]


VALUES = st.recursive(
    st.none() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.dictionaries(st.text(), VALUES), st.lists(VALUES, max_size=2), st.sampled_from([None, 2, "\t"]))
def test_addition_to_any_json_is_laid_out_like_the_rest(others, items, indent):
    before = json.dumps(others | {"list": items}, indent=indent)
    after = json_edit.with_added(before, ["list"], [SERVER])
    wanted = others | {"list": [*items, SERVER]}
    assert json.loads(after) == wanted
    assert keeps_every_character(before, after)
    assert indent is None or after == json.dumps(wanted, indent=indent)


def test_toml_and_markdown_are_appended_to(repo, set_up):
    before = {".codex/config.toml": '# ours\r\nmodel = "x"', "AGENTS.md": "# Rules\r\n", ".codex/hooks.json": ""}
    repo.write(before)
    after = set_up("codex")
    assert after[".codex/config.toml"].startswith('# ours\r\nmodel = "x"\r\n\r\n[mcp_servers.theseus]\r\n')
    assert after["AGENTS.md"].startswith("# Rules\r\n\r\n## Theseus Guard\r\n")


def test_users_own_spelling_of_our_entries_stays(repo, set_up):
    written = set_up("cursor")
    repo.write({path: text.replace("theseus agent", "uv run theseus agent") for path, text in written.items()})
    assert set_up("cursor") == {}


@pytest.mark.parametrize("how", ["link", "import", "alone"])
def test_instructions_go_once_to_the_file_that_holds_them(repo, set_up, how):
    repo.write({"AGENTS.md": "# Rules\n", ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'})
    if how == "link":
        (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    elif how == "import":
        repo.write({"CLAUDE.md": "@AGENTS.md\n"})
    written = set_up("claude", "codex", "gemini")
    assert [path for path in written if path.endswith(".md")] == ["AGENTS.md"]
    assert written["AGENTS.md"].count("## Theseus Guard") == 1


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".codex/hooks.json", '{\n"hooks": {,}}', "line 2"),
        (".codex/hooks.json", "[]", "it is not an object"),
        (".codex/hooks.json", '{"hooks": []}', "hooks is not an object"),
        (".codex/hooks.json", '{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"),
        (".codex/config.toml", "model = ", "Invalid value"),
        (".codex/config.toml", "mcp_servers = {db = {}}", "written inline"),
        ("AGENTS.md", "# Rules".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_file_that_cannot_be_read_is_named(repo, set_up, path, content, cause):
    repo.write({path: content})
    with pytest.raises(TheseusError, match=f"^{path}: cannot add .*{cause}"):
        set_up("codex")


@pytest.mark.parametrize("servers", ["5", "true", '["theseus"]'])
def test_servers_that_are_no_object_are_named(repo, servers):
    repo.commit({".mcp.json": f'{{"mcpServers": {servers}}}'})
    assert "mcpServers is not an object" in repo.run("theseus", "init", "--agent", "claude").stderr
