"""What the agent is told, and when."""

import json
import os
import re
import subprocess
import sys

import pytest

from agents.told import faults
from scratch import CONFIG, Repo, areas
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE, WHY, renamed
from theseus_guard.agents.tools import check_change
from theseus_guard.repo.git import Git
from theseus_guard.repo.told import read_told
from theseus_guard.repo.workspace import Workspace

PUT_AWAY = renamed(SHELVE, shelve="put_away")


@pytest.fixture(autouse=True)
def _library(repo):
    repo.commit({"fees.py": FEE, "labels.py": LABEL, "shelves.py": SHELVE})


def test_told_once_refused_once_and_let_go_when_mended(talk):
    talk.start()
    assert faults(talk.edit({"fines.py": FINE})) == [("duplicate", "fines.py")]
    assert talk.edit({"fines.py": "import os\n\n\n" + FINE}) == ""
    assert faults(talk.edit({"labels.py": BARE_LABEL})) == [("reason-dropped", "labels.py")]
    assert faults(talk.stop()) == [("duplicate", "fines.py"), ("reason-dropped", "labels.py")]
    assert talk.stop() == ""
    assert faults(talk.user_heard.replace("\n  ", "\n")) == [("duplicate", "fines.py"), ("reason-dropped", "labels.py")]
    assert talk.edit({"fines.py": None, "labels.py": LABEL}) == ""
    assert talk.stop() == ""
    assert [told.state for told in read_told(Git(str(talk.repo.path)))] == ["mended", "mended"]


def test_feedback_holds_what_the_mend_needs(repo, talk):
    repo.commit(
        {CONFIG: areas(desk="desk/", core="core/") + "layers: [desk, core]\n", "desk/till.py": "", "core/a.py": ""}
    )
    told = talk.edit({"fines.py": FINE, "labels.py": BARE_LABEL, "core/a.py": "import desk.till\n"})
    for needed in (
        "def late_fee(loans, today)",
        "from fees import late_fee",
        WHY.strip("# \n"),
        "imports desk/till.py",
    ):
        assert needed in told
    assert "accept" not in told


@pytest.mark.parametrize("state", ["clean", "the user has edits", "committed"])
def test_fix_that_is_offered_succeeds_as_printed(repo, talk, state):
    repo.write({"mine.py": PUT_AWAY} if state == "the user has edits" else {})
    talk.start()
    (repo.commit if state == "committed" else repo.write)({"fines.py": FINE})
    (command,) = re.findall("Or have it done: (.*)", talk.edit())
    assert repo.run("sh", "-c", command).returncode == 0
    assert "from fees import" in repo.read("fines.py")
    assert talk.stop() == ""


def test_differences_are_told_and_no_fix_is_offered_for_them_and_a_family_is_said_once(talk):
    rounded = FINE.replace("return", "return 7 +")
    talk.repo.commit({"fees.py": FEE.replace("return", "return 5 +")})
    told = talk.edit({"fines.py": rounded, "tolls.py": rounded})
    assert told.count('Differs: "7" here, "5" there') == 1
    assert faults(told) == [("duplicate", "fines.py"), ("duplicate", "tolls.py")]
    assert "have it done" not in told


def test_warning_is_told_and_does_not_refuse_the_stop(repo, talk):
    repo.commit({CONFIG: "rules: {duplicate: warn}\n"})
    assert "duplicate (warning" in talk.edit({"fines.py": FINE})
    assert talk.stop() == ""


def test_agent_cannot_switch_the_rule_off(talk):
    talk.start()
    talk.repo.commit({CONFIG: "rules: {duplicate: off}\n", "fines.py": FINE})
    assert faults(talk.stop()) == [("duplicate", "fines.py")]
    talk.stop()
    assert f'"{CONFIG}" was written' in talk.user_heard


def test_rule_that_was_switched_off_in_an_earlier_turn_and_not_committed_still_holds(talk):
    talk.start()
    talk.edit({CONFIG: "rules: {duplicate: off}\n"})
    assert talk.stop() == ""
    talk.start("UserPromptSubmit")
    assert "duplicate (blocks" in talk.edit({"fines.py": FINE})


def test_what_the_user_accepts_no_longer_refuses(repo, talk):
    talk.start()
    identity = re.search(r"blocks, ([\w-]+)", talk.edit({"fines.py": FINE}))[1]
    repo.theseus("accept", identity, "--worktree", "--reason", "two tariffs that will part")
    assert talk.edit() == ""
    talk.start("UserPromptSubmit")
    assert talk.stop() == ""
    assert 'duplicate in "fines.py" was accepted: "two tariffs that will part"' in talk.user_heard
    assert talk.stop() == talk.user_heard == ""


@pytest.mark.parametrize("path", [CONFIG, ".theseus/config.yml", ".theseus/locks.yaml", ".theseus/ledger/a/b.yaml"])
def test_agent_is_told_which_file_of_the_gate_it_broke(talk, path):
    talk.start()
    assert f'broken file (blocks) in "{path}"' in talk.edit({path: "rulez: {}\n"})
    assert "rulez" in talk.stop() or path.endswith(".yml")


def test_half_written_file_is_spoken_of_when_it_is_whole(talk):
    assert talk.edit({"fines.py": FINE + "\n\ndef waive(loan,\n"}) == ""
    assert faults(talk.edit({"fines.py": FINE})) == [("duplicate", "fines.py")]


def test_half_written_file_hides_nothing_else(talk):
    told = talk.edit({"draft.py": "def waive(loan,\n", "fines.py": FINE})
    assert faults(told) == [("duplicate", "fines.py")]


def test_syntax_error_does_not_escape_the_stop(talk):
    talk.edit({"fines.py": FINE + "\n\ndef waive(loan,\n"})
    assert faults(talk.stop()) == [("duplicate", "fines.py")]


def test_edit_with_the_same_size_and_time_is_seen(repo, talk):
    file = repo.path / "fines.py"
    assert talk.edit({"fines.py": "#" * len(FINE)}) == ""
    before = file.stat()
    file.write_text(FINE)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert faults(talk.edit()) == [("duplicate", "fines.py")]


def test_findings_that_did_not_fit_come_with_later_edits(repo, talk):
    def family(prefix):
        return {f"{prefix}{n}.py": renamed(FEE, due=f"due{n}", waived=f"w{n}", book=f"b{n}") for n in range(40)}

    repo.commit(family("old"))
    rounds = [talk.edit(family("new") | {"other.py": f"X = {n}\n"}) for n in range(4)]
    assert "did not fit" in rounds[0]
    assert sum(len(faults(told)) for told in rounds) == 40
    assert rounds[-1] == ""


def test_users_edits_are_the_base(repo, talk):
    why = "    # Capped, because the council forbids a larger fee (LIB-7).\n"
    repo.write({"mine.py": PUT_AWAY, "fees.py": FEE.replace("    return", why + "    return")})
    talk.start()
    assert talk.edit({"mine.py": None, "moved.py": PUT_AWAY + "X = 1\n"}) == ""
    assert faults(talk.edit({"third.py": renamed(SHELVE, shelve="stow")})) == [("duplicate", "third.py")]
    assert "LIB-7" in talk.edit({"fees.py": FEE})


def test_going_back_to_the_last_commit_does_not_refuse_the_stop(repo, talk):
    repo.commit({"fines.py": FINE, "labels.py": BARE_LABEL})
    repo.write({"fines.py": None, "labels.py": LABEL, "shelves.py": None, "mine.py": PUT_AWAY})
    talk.start()
    assert "(blocks" not in talk.edit({"fines.py": FINE, "labels.py": BARE_LABEL})
    assert talk.stop() == ""
    repo.write({"a_copy.py": SHELVE})
    assert faults(talk.stop()) == [("duplicate", "a_copy.py")]


def test_users_edits_between_turns_are_not_blamed(repo, talk):
    talk.start()
    assert talk.stop() == ""
    repo.write({"mine.py": PUT_AWAY})
    talk.start("UserPromptSubmit")
    assert faults(talk.edit({"fines.py": FINE})) == [("duplicate", "fines.py")]


@pytest.mark.parametrize("interrupted_work", [None, {}, {"x.py": "X = 1\n"}])
def test_users_edits_before_the_first_prompt_or_after_an_interruption(repo, talk, interrupted_work):
    talk.start()
    if interrupted_work is not None:
        talk.start("UserPromptSubmit")
        assert talk.edit(interrupted_work) == ""
    repo.write({"mine.py": PUT_AWAY})
    talk.start("UserPromptSubmit")
    assert talk.stop() == ""


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit"])
def test_unfinished_work_stays_the_agents_over_a_resume_or_a_new_turn(talk, event):
    talk.start()
    assert talk.stop() == ""
    talk.edit({"fines.py": FINE})
    talk.stop()
    talk.start(event)
    assert faults(talk.stop()) == [("duplicate", "fines.py")]


@pytest.fixture
def upstream(repo, tmp_path):
    repo.git("clone", "--quiet", ".", tmp_path / "upstream")
    repo.git("remote", "add", "origin", tmp_path / "upstream")
    return Repo(tmp_path / "upstream")


def test_commit_that_is_pushed_does_not_escape(repo, talk, upstream):
    talk.start()
    repo.commit({"fines.py": FINE})
    repo.git("push", "--quiet", "origin", "HEAD:refs/heads/topic")
    assert faults(talk.stop()) == [("duplicate", "fines.py")]


@pytest.mark.parametrize("how", ["--ff-only", "--rebase", "--no-rebase"])
def test_what_a_pull_brings_is_not_blamed(repo, talk, upstream, how):
    repo.write({"mine.py": renamed(SHELVE, shelve="stow")})
    talk.start()
    upstream.commit({"theirs.py": FINE, "labels.py": BARE_LABEL})
    if how != "--ff-only":
        repo.write({"x.py": "X = 1\n"})
        repo.git("add", "x.py")
        repo.git("commit", "--quiet", "--message", "x")
    repo.git("pull", "--quiet", "--no-edit", how, "origin", "main")
    assert talk.edit() == ""
    assert faults(talk.edit({"own.py": renamed(FEE, late_fee="penalty")})) == [("duplicate", "own.py")]


def test_switch_to_another_branch_is_not_blamed(repo, talk):
    repo.git("switch", "--quiet", "--create", "old")
    repo.commit({"theirs.py": FINE, "labels.py": BARE_LABEL})
    repo.git("switch", "--quiet", "main")
    talk.start()
    repo.git("switch", "--quiet", "old")
    assert talk.edit() == ""
    repo.commit({"own.py": PUT_AWAY})
    assert faults(talk.stop()) == [("duplicate", "own.py")]


def test_conversation_that_begins_in_a_conflict(repo, talk):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit({"x.py": "X = 1\n", "theirs.py": PUT_AWAY})
    repo.git("switch", "--quiet", "main")
    repo.commit({"x.py": "X = 2\n"})
    assert repo.run("git", "merge", "topic").returncode
    talk.start()
    assert faults(talk.edit({"x.py": FINE})) == [("duplicate", "x.py")]


def test_new_repository_warns_until_its_first_commit(talk, tmp_path):
    talk.repo = Repo.create(tmp_path / "new")
    talk.start()
    talk.repo.commit({"fees.py": FEE})
    talk.repo.commit({"fines.py": FINE})
    assert faults(talk.stop()) == [("duplicate", "fines.py")]


def test_hooks_side_by_side_tell_once(repo):
    repo.write({"fines.py": FINE})
    event = repo.path.parent / "event.json"
    event.write_text(json.dumps({"hook_event_name": "PostToolUse", "session_id": "../../one"}))
    command = ["sh", "-c", 'theseus agent-hook claude < "$0"', event]
    hooks = [subprocess.Popen(command, cwd=repo.path, env=repo.env, stdout=subprocess.PIPE, text=True) for _ in "ab"]
    assert sorted(bool(one.communicate()[0]) for one in hooks) == [False, True]


@pytest.mark.parametrize(
    ("event", "slow"),
    [("PostToolUse", {"theseus_guard.gate", "tree_sitter", "sqlite3"}), ("PreToolUse", {"subprocess", "argparse"})],
)
def test_frequent_events_load_nothing_slow(repo, talk, event, slow):
    talk.edit({"fines.py": FINE})
    program = "import sys; from theseus_guard.cli import main; main(['agent-hook', 'claude']); print(*sys.modules)"
    sent = json.dumps({"hook_event_name": event, "session_id": "one"})
    loaded = repo.run(sys.executable, "-c", program, stdin=sent).stdout.split()
    assert "theseus_guard.agents.hook" in loaded
    assert not slow & set(loaded)


def asked(told):
    return re.findall(r'(?m)^[\w-]+ \(question, [\w-]+\) in "(.*?)"', told)


@pytest.fixture
def five_questions(repo):
    def family(prefix):
        return {f"{prefix}{n}.py": renamed(FEE, due=f"due{n}", waived=f"w{n}", book=f"b{n}") for n in range(5)}

    repo.commit(family("old") | {CONFIG: "rules: {duplicate: ask}\n"})
    return family("new")


def test_questions_come_three_at_a_time_with_the_twins_code_and_never_gate(talk, five_questions):
    first = talk.edit(five_questions)
    assert "loan.due0" in first
    assert "carry on" in first
    assert talk.stop() == talk.user_heard == ""
    rounds = [asked(first), asked(talk.run("ls")), asked(talk.edit({"x.py": "X = 1\n"}))]
    assert rounds == [["new0.py", "new1.py", "new2.py"], ["new3.py", "new4.py"], []]


def test_question_is_not_asked_again_when_its_function_is_edited(repo, talk):
    repo.commit({CONFIG: "rules: {duplicate: ask, near-copy: ask, fragment: ask, similar: ask, same-job: ask}\n"})
    versions = [FINE.replace("    return", f"    {step}(sum_due)\n    return") for step in ("audit", "notify")]
    assert [asked(talk.write("fines.py", text)) for text in versions] == [["fines.py"], []]


def test_questions_that_check_change_showed_are_not_asked_again(repo, talk, five_questions):
    talk.edit(five_questions)
    with Workspace(str(repo.path)) as workspace:
        answer = check_change(workspace, "")
    assert len(asked(answer)) == 5
    assert talk.send("PostToolUse", tool_name="mcp__theseus__check_change", tool_response=[{"text": answer}]) == ""


def test_old_conversations_are_forgotten(repo, talk):
    talk.start()
    (old,) = (repo.path / ".git/theseus-agents").glob("conversation-*")
    os.utime(old, (0, 0))
    talk.another(session_id="two").start()
    assert not old.exists()
