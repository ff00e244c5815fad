"""Several checkouts, subagents, conversations and background commands: who is told, and who is refused."""

import os

import pytest

from agents.told import faults
from scratch import CONFIG, Repo
from sources import FEE, FINE, SHELVE, renamed

PUT_AWAY = renamed(SHELVE, shelve="put_away")
COPY = [("duplicate", "fines.py")]


@pytest.fixture(autouse=True)
def _library(repo):
    repo.commit({"fees.py": FEE, "shelves.py": SHELVE, ".gitignore": "trees/\n"})


def worktree(repo):
    repo.git("worktree", "add", "--quiet", "trees/topic")
    return Repo(repo.path / "trees/topic")


def test_worktree_that_a_command_names_is_judged_without_the_users_edits(repo, talk):
    topic = worktree(repo)
    topic.write({"mine.py": PUT_AWAY})
    talk.start()
    told = talk.run("make -C trees/topic", {"trees/topic/fines.py": FINE, "trees/topic/mine.py": PUT_AWAY + "X = 1\n"})
    assert faults(told) == faults(talk.stop()) == COPY
    assert f'Checkout: "{topic.path}"' in told


def test_commit_in_a_worktree_that_one_command_made_does_not_escape(repo, talk):
    talk.start()
    command = {"command": "git worktree add trees/topic && cd trees/topic && sh fines.sh"}
    assert faults(talk.use("Bash", command, lambda: worktree(repo).commit({"fines.py": FINE}))) == COPY


def test_removed_worktree_is_forgotten(repo, talk):
    talk.start()
    assert talk.another(worktree(repo)).write("fines.py", FINE)
    repo.git("worktree", "remove", "--force", "trees/topic")
    assert (talk.stop(), talk.user_heard) == ("", "")


def test_repository_that_is_only_read_is_left_alone(talk, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit({"fees.py": FEE})
    talk.start()
    talk.run(f"cd {other.path} && git log; cd ../repo; python lint.py {other.path}/fees.py")
    other.write({"fines.py": FINE})
    assert talk.stop() == ""


def test_stop_in_another_repository_does_not_escape(repo, talk, tmp_path):
    os.environ["CLAUDE_PROJECT_DIR"] = str(repo.path)
    talk.start()
    talk.write("fines.py", FINE)
    assert faults(talk.another(Repo.create(tmp_path / "other")).stop()) == COPY


def test_conversation_that_began_above_the_repository(talk, tmp_path):
    above = talk.another(Repo(tmp_path))
    assert faults(above.write("repo/fines.py", FINE)) == faults(above.stop()) == COPY


def test_second_workspace_root(repo, hook, tmp_path):
    first = Repo.create(tmp_path / "first")
    event = {"conversation_id": "one", "workspace_roots": [str(first.path), str(repo.path)]}
    assert hook("cursor", event | {"hook_event_name": "beforeSubmitPrompt"}) == ({"continue": True}, "")
    repo.write({"fines.py": FINE})
    refusal = hook("cursor", event | {"hook_event_name": "stop"})[0]["followup_message"]
    assert faults(refusal) == COPY
    hook("cursor", event | {"hook_event_name": "beforeSubmitPrompt", "prompt": refusal})
    assert hook("cursor", event | {"hook_event_name": "stop"}) == (None, "")


def test_commands_that_ended_or_were_denied_do_not_count_as_running_on(repo, hook):
    def send(name, **fields):
        return hook("cursor", {"hook_event_name": name, "workspace_roots": [str(repo.path)], **fields})[0]

    send("beforeShellExecution", command="make")
    send("postToolUse", tool_name="Shell", tool_use_id="1")
    send("beforeShellExecution", command="theseus accept d-1")
    send("stop")
    repo.write({"mine.py": PUT_AWAY})
    send("beforeSubmitPrompt")
    assert send("stop") is None


def test_only_the_writer_is_told_and_refused_and_then_its_parent(repo, talk):
    talk.start()
    reader, writer = talk.another(agent_id="reader"), talk.another(agent_id="writer")

    def write_while_the_other_reads():
        repo.write({"fines.py": FINE})
        assert reader.run("ls") == ""

    assert faults(writer.use("Bash", {"command": "sh fines.sh"}, write_while_the_other_reads)) == COPY
    assert reader.run("make") == reader.stop() == talk.run("make") == ""
    assert [faults(writer.stop()), faults(writer.stop()), faults(talk.stop())] == [COPY, [], COPY]


def test_other_conversation_is_not_blamed_even_if_it_edits_the_same_file(repo, talk):
    other = talk.another(session_id="two")
    talk.start()
    other.start()
    assert other.use("Bash", {"command": "make"}, lambda: talk.write("fines.py", FINE)) == ""
    assert other.write("fines.py", FINE + "X = 1\n") == other.stop() == ""
    assert faults(talk.stop()) == COPY
    talk.write("fines.py", "")
    assert faults(other.write("fines.py", FINE + "Y = 1\n")) == COPY


def test_other_conversation_is_not_blamed_for_a_copy_of_code_that_is_new_to_it(repo, talk):
    other = talk.another(session_id="two")
    repo.commit({"shelves.py": None})
    other.start()
    talk.start()
    talk.write("z.py", SHELVE)
    talk.start("UserPromptSubmit")
    assert faults(talk.write("a.py", PUT_AWAY)) == [("duplicate", "a.py")]
    assert other.stop() == ""


@pytest.mark.parametrize(("first", "second"), [("a.py", "z.py"), ("z.py", "a.py")])
def test_of_two_new_copies_the_later_is_to_blame(repo, talk, first, second):
    other = talk.another(session_id="two")
    repo.commit({"shelves.py": None})
    other.start()
    talk.start()
    assert other.write(first, SHELVE) == ""
    assert faults(talk.write(second, PUT_AWAY))
    assert other.stop() == ""
    assert faults(talk.stop())


def test_deleted_file_stays_the_work_of_the_conversation_that_deleted_it(repo, talk):
    repo.theseus("lock", "fees.py")
    repo.commit({})
    other = talk.another(session_id="two")
    talk.start()
    other.start()
    assert faults(talk.run("rm fees.py", {"fees.py": None})) == [("lock", "fees.py")]
    assert other.run("make") == other.stop() == ""


def test_pull_request_from_a_fork_is_not_the_work_of_the_agent_that_checks_it_out(repo, talk, tmp_path):
    repo.git("clone", "--quiet", ".", str(tmp_path / "fork"))
    fork = Repo(tmp_path / "fork")
    fork.stage({"fines.py": FINE})
    fork.git("commit", "--quiet", "--message=Add fines", GIT_COMMITTER_DATE="2020-01-01T00:00:00Z")
    talk.start()
    repo.git("fetch", "--quiet", str(fork.path), "HEAD:review")
    repo.git("checkout", "--quiet", "review")
    assert talk.run("gh pr checkout 12") == talk.stop() == ""
    repo.commit({"mine.py": PUT_AWAY})
    assert faults(talk.stop()) == [("duplicate", "mine.py")]


def test_work_that_could_not_be_checked_is_not_adopted_by_the_next_prompt(repo, talk, hook):
    talk.start()
    repo.write({"fines.py": FINE})
    event = {"hook_event_name": "Stop", "session_id": "one", "cwd": str(repo.path)}
    assert "could not check" in hook("claude --config missing.yaml", event)[0]["systemMessage"]
    talk.start("UserPromptSubmit")
    assert faults(talk.stop()) == COPY


def test_subagent_of_a_subagent_in_copilot_belongs_to_the_conversation(repo, hook):
    def send(session, parent=None, **fields):
        family = {"agentId": session, "parentAgentId": parent} if parent else {}
        return hook("copilot", {"sessionId": session, "cwd": str(repo.path), **family, **fields})[0]

    send("main", prompt="Add fines.")
    send("child", "main", toolName="task")
    repo.write({"fines.py": FINE})
    send("grandchild", "child", prompt="Go on.")
    assert send("grandchild", "child", toolName="create", toolArgs={"path": "fines.py"}, toolResult={})
    assert faults(send("main", stopReason="end_turn")["reason"]) == COPY


def test_background_commands_copy_is_told_when_it_reports(repo, talk):
    talk.start()
    assert talk.stop(background_tasks=[{"id": "one"}]) == ""
    repo.write({"fines.py": FINE})
    assert faults(talk.send("UserPromptSubmit", prompt="<task-notification>")) == faults(talk.stop()) == COPY


@pytest.mark.parametrize("how", ["flag", "ampersand", "brackets", "no event after it", "ended"])
def test_users_prompt_does_not_adopt_what_a_background_command_wrote(repo, talk, how):
    talk.start()
    if how == "no event after it":
        talk.send("PreToolUse", tool_name="Bash", tool_input={"command": "sh fines.sh"})
    elif how == "brackets":
        talk.run("(sleep 9; sh fines.sh) &")
    else:
        talk.run("sh fines.sh" + " &" * (how == "ampersand"), run_in_background=how != "ampersand")
    talk.stop(**{"background_tasks": []} if how == "ended" else {})
    repo.write({"fines.py": FINE})
    talk.start("UserPromptSubmit")
    assert faults(talk.stop()) == ([] if how == "ended" else COPY)


def test_users_edit_while_something_blocks_is_not_the_agents(repo, talk):
    talk.start()
    talk.write("fines.py", FINE)
    talk.stop()
    repo.write({"mine.py": PUT_AWAY})
    talk.start("UserPromptSubmit")
    assert talk.run("make") == ""
    assert faults(talk.stop()) == COPY


@pytest.mark.parametrize(("committed", "refused"), [("fines.py", []), (CONFIG, []), ("notes.md", COPY)])
def test_users_commit_of_the_copy_or_of_milder_settings_ends_the_refusals(repo, talk, committed, refused):
    talk.start()
    talk.write("fines.py", FINE)
    assert [faults(talk.stop()), faults(talk.stop())] == [COPY, []]
    repo.write({CONFIG: "rules: {duplicate: warn}\n", "notes.md": "Fines are new."})
    repo.git("add", committed)
    repo.git("commit", "--quiet", "--message=Rule on it")
    talk.start("UserPromptSubmit")
    assert faults(talk.stop()) == refused


def test_hook_that_is_set_up_during_a_conversation_spares_what_was_there(repo, talk):
    repo.write({"mine.py": PUT_AWAY})
    assert faults(talk.write("fines.py", FINE)) == COPY
