"""The MCP server, driven by the SDK's own client."""

import asyncio
import os
import re
import sys

import pytest
from mcp import Client, StdioServerParameters

from scratch import CONFIG, Repo, areas, clean_environment
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE
from theseus_guard.agents.server import server_for


@pytest.fixture(autouse=True)
def _library(repo):
    settings = areas(desk="desk/", loans="loans/", core="core/") + "layers: [desk, loans, core]\n"
    code = {"desk/labels.py": LABEL, "loans/fees.py": "import core.shelves\n\n\n" + FEE, "core/shelves.py": SHELVE}
    repo.commit({CONFIG: settings, **code, "notes.txt": "x"})


@pytest.fixture
def ask(repo, monkeypatch):
    monkeypatch.setattr(os, "environ", clean_environment())

    async def call(tool, fails, arguments):
        async with Client(server_for(str(repo.path))) as client:
            result = await client.call_tool(tool, arguments)
        assert result.is_error == fails, result
        return result.content[0].text.rpartition("\nCheckout: ")[0] or result.content[0].text

    return lambda tool, fails=False, **arguments: asyncio.run(call(tool, fails, arguments))


def test_over_standard_input_and_output_it_sees_each_edit(repo):
    async def converse():
        async with Client(
            StdioServerParameters(command="theseus", args=["mcp"], cwd=repo.path, env=repo.env)
        ) as client:
            tools = (await client.list_tools()).tools
            before = await client.call_tool("check_change", {})
            repo.write({"desk/fines.py": FINE})
            return tools, before.content[0].text, (await client.call_tool("check_change", {})).content[0].text

    tools, before, after = asyncio.run(converse())
    assert [tool.name for tool in tools] == ["find_existing", "check_change", "area_of", "reasons_in"]
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert before == f'Theseus Guard: nothing blocks.\nCheckout: "{repo.path}".'
    assert "1 blocking" in after
    assert '"loans/fees.py"' in after
    assert "accept" not in after


def test_tools_follow_the_agent_to_a_worktree_or_take_a_path(repo, ask, talk, tmp_path):
    repo.git("worktree", "add", "--quiet", tmp_path / "topic")
    topic = Repo(tmp_path / "topic")
    topic.write({"desk/fines.py": FINE})
    assert "nothing blocks" in ask("check_change")
    assert "1 blocking" in ask("check_change", path=str(topic.path))
    os.environ["CLAUDE_PROJECT_DIR"] = str(repo.path)
    talk.another(topic).send("PreToolUse", tool_name="mcp__theseus__check_change")
    assert "1 blocking" in ask("check_change")
    assert "desk/fines.py" in ask("find_existing", words="fine")


def test_check_change_since_a_base(repo, ask):
    repo.commit({"desk/fines.py": FINE})
    assert "nothing blocks" in ask("check_change")
    assert "1 blocking" in ask("check_change", base="HEAD~")


def test_find_existing_by_words_or_by_draft_on_disk(repo, ask):
    repo.write({"loans/fees.py": None, "loans/new.py": FEE})
    for answer in (ask("find_existing", words="late fee for loans"), ask("find_existing", code=FINE)):
        place, signature = answer.splitlines()[1:3]
        assert place == '"loans/new.py" lines 1-7, "late_fee"'
        assert "late_fee(loans, today)" in signature
    assert ask("find_existing", words="zeppelin") == "None found."


def test_area_of_a_file_that_is_yet_to_be_written(repo, ask):
    first, *others = ask("area_of", path=str(repo.path / "loans/new.py")).splitlines()
    assert first.startswith('"loans/new.py" is in the area "loans".')
    assert others == [
        'It must not import "desk": layer. Code that both need can live in "loans/new.py".',
        'It imports today: "core".',
        'It may import: "core".',
    ]
    assert "matches no area" in ask("area_of", path="elsewhere.py")


def test_reasons_in_a_file_and_those_it_has_lost(repo, ask):
    reason = 'line 3 in "print_label", for lines 4-4: "The printer ignores a job sent while it wakes'
    assert ask("reasons_in", path="./desk/labels.py").splitlines()[1].startswith(reason)
    repo.write({"desk/labels.py": BARE_LABEL})
    assert f"At the last commit, and not now, {reason}" in ask("reasons_in", path="desk/labels.py")
    assert ask("reasons_in", path="core/shelves.py").startswith("No comment")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("find_existing", {}, "give `words`"),
        ("check_change", {"base": "nowhere"}, "unknown revision"),
        ("area_of", {"path": "desk"}, "is a folder"),
        ("reasons_in", {"path": "../other.py"}, "outside the repository"),
        ("reasons_in", {"path": "missing.py"}, "no such file"),
        ("reasons_in", {"path": "notes.txt"}, "language is not read"),
    ],
)
def test_bad_question_gets_its_cause(ask, tool, arguments, cause):
    assert cause in ask(tool, fails=True, **arguments)


def test_without_the_extra_it_says_how_to_install_it(repo):
    program = "import sys; sys.modules['mcp'] = None; from theseus_guard.cli import main; sys.exit(main(['mcp']))"
    done = repo.run(sys.executable, "-c", program)
    assert (done.returncode, done.stdout) == (2, "")
    assert "theseus-guard[mcp]" in done.stderr
    assert re.search("pip install .*'mcp", done.stderr)
