import json
import re
import subprocess

import pytest

from scratch import CONFIG, Repo
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE

BLOCK = ["block duplicate"]


@pytest.fixture
def copied(repo):
    repo.commit({"a.py": FEE})
    repo.stage({"b.py": FINE})
    return repo


def test_agents_shell_is_told_to_ask_the_user(copied):
    said = copied.theseus("check", expect=1, COPILOT_CLI="1").stdout
    assert "ask the user, who alone may rule on d-" in said
    assert "accept" not in said


def test_whole_message(copied):
    identity = copied.findings()[0]["id"]
    assert copied.theseus("check", expect=1).stdout == (
        "b.py:1: duplicate: fine repeats late_fee (2 copies, was 1)\n"
        "  a.py:1-7 late_fee\n"
        "  Call late_fee instead: from a import late_fee\n"
        f"  To have it done: theseus fix {identity}\n"
        f'  If they are parallel by design: theseus accept {identity} --reason "…"\n'
        "\n"
        "theseus: 1 blocking\n"
    )


def test_sarif_and_markdown(copied):
    (result,) = json.loads(copied.theseus("check", "--format", "sarif", expect=1).stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["level"], len(result["relatedLocations"])) == ("duplicate", "error", 1)
    assert "**duplicate** `b.py:1-7`" in copied.theseus("check", "--format", "markdown", expect=1).stdout


def test_only(copied):
    assert (copied.verdict("--only", "reasons"), copied.verdict("--only", "reasons", "--only", "duplicates")) == (
        [],
        BLOCK,
    )


def test_config_replaces_the_settings_on_both_sides(copied, tmp_path):
    (tmp_path / "gentle.yaml").write_text("rules: {duplicate: warn}\n")
    assert copied.verdict("--config", tmp_path / "gentle.yaml") == ["warn duplicate"]
    copied.theseus("--config", tmp_path / "gentle.yaml", "check")


def test_from_a_subfolder(copied):
    (copied.path / "inner").mkdir()
    assert Repo(copied.path / "inner").findings()[0]["path"] == "b.py"


def test_first_commit_only_warns(repo):
    repo.stage({"a.py": FEE, "b.py": FINE})
    assert repo.verdict() == ["warn duplicate"]


def test_intent_to_add_is_not_staged(repo):
    repo.commit({"a.py": FEE})
    repo.write({"b.py": FINE})
    repo.git("add", "--intent-to-add", "b.py")
    assert repo.verdict() == []


def test_range_starts_at_the_merge_base(repo):
    repo.commit({"a.py": BARE_LABEL})
    repo.git("checkout", "-qb", "topic")
    repo.commit({"b.py": FEE})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": LABEL})
    assert repo.verdict("--base", "main", "--head", "topic") == []


def merging(repo, ours, theirs):
    repo.commit({"a.py": FEE, "label.py": LABEL})
    repo.git("checkout", "-qb", "topic")
    repo.commit(theirs)
    repo.git("checkout", "-q", "main")
    repo.commit(ours)
    repo.git("merge", "--no-commit", "--no-ff", "topic")


def test_merge_is_blamed_only_for_what_it_adds_itself(repo):
    merging(repo, {"b.py": FINE}, {"label.py": BARE_LABEL, "s.py": SHELVE})
    assert repo.verdict() == []
    repo.stage({"t.py": SHELVE})
    assert repo.verdict() == BLOCK


def test_copies_that_meet_in_a_merge_warn(repo):
    merging(repo, {"s.py": SHELVE}, {"t.py": SHELVE})
    assert repo.verdict() == ["warn duplicate"]


def test_unresolved_conflict_is_named(repo):
    with pytest.raises(AssertionError, match="CONFLICT"):
        merging(repo, {"x.py": "A = 1\n"}, {"x.py": "A = 2\n"})
    assert "x.py: unresolved merge conflict" in repo.theseus("check", expect=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--base", "nowhere"], "unknown revision 'nowhere'"),
        (["check", "--base=--output=x"], "unknown revision"),
        (["check", "--head", "main"], "--head needs --base"),
        (["check", "--all", "--base", "main"], "does not go with"),
        (["check", "--config", "none.yaml"], "none.yaml: cannot read"),
        (["duplicates", "nowhere"], "unknown revision"),
        (["chekc"], "did you mean 'check'"),
    ],
)
def test_bad_arguments(copied, arguments, message):
    done = copied.theseus(*arguments, expect=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_no_repository(tmp_path):
    done = Repo(tmp_path).theseus("check", expect=2, GIT_CEILING_DIRECTORIES=str(tmp_path.parent))
    assert "is not in a git working tree" in done.stderr


def test_settings_under_the_other_suffix_are_not_ignored(copied):
    copied.stage({CONFIG.replace(".yaml", ".yml"): "rules: {}\n"})
    assert "rename it" in copied.theseus("check", expect=2).stderr


def test_closed_pipe_keeps_the_verdict_and_says_nothing(copied):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["theseus", "check"], cwd=copied.path, env=copied.env, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_repository_text_cannot_act_on_a_terminal_or_a_log(repo):
    repo.commit({"::a.py": LABEL.replace("wakes", "wakes \x1b[2J ##[error]")})
    repo.stage({"::a.py": BARE_LABEL})
    output = repo.theseus("check", expect=1).stdout
    assert not any(mark in output for mark in ("\x1b", "##[", "::a.py"))


def test_self_test(repo):
    assert repo.theseus("self-test", GIT_DIR=str(repo.path / ".git")).stdout.endswith("ok: all 26 cases\n")
    assert repo.git("ls-files") == ""


def test_backtest(repo):
    commits = [repo.commit(files) for files in ({"a.py": FEE}, {"b.py": FINE}, {CONFIG: "oops: 1\n"}, {CONFIG: None})]
    result = repo.json("backtest", "--last", "9")
    assert [row["commit"] for row in result["commits"]] == commits[::-1]
    assert [len(row["findings"]) for row in result["commits"]] == [0, 0, 1, 0]
    assert "config.yaml:1" in result["commits"][1]["error"]
    assert result["rates"] == [{"rule": "duplicate", "level": "block", "commits": 1, "share": 25.0}]
    assert repo.theseus("backtest", "HEAD~2").stdout.endswith("1 of 2 commits would have been blocked (50.0%).\n")
    assert repo.theseus("backtest").stdout.endswith(
        "1 of them could not be checked, so the true share may be higher.\n"
    )


def test_merge_of_two_branches_that_each_dropped_the_same_words(repo):
    repo.commit({"other.py": LABEL})
    merging(repo, {"label.py": BARE_LABEL}, {"other.py": BARE_LABEL})
    assert repo.verdict() == []


def test_long_backtest_judges_each_commit_against_its_own_parent_and_the_given_settings(repo, tmp_path):
    repo.commit({"a.py": FEE})
    for number in range(90):
        repo.commit({"b.py": FINE if number % 3 else "", "step.txt": str(number)})
    settings = tmp_path / "settings.yaml"
    settings.write_text("rules: {duplicate: warn}\n")
    rows = repo.json("backtest", "--last", "90", "--config", str(settings))["commits"][::-1]
    assert [[found["level"] for found in row["findings"]] for row in rows] == [[], ["warn"], []] * 30


def test_unstaged_edits_that_were_not_read_are_named(repo):
    repo.commit({"a.py": FEE, "p.py": LABEL})
    repo.write({"notes.md": "x", "tests/test_a.py": FINE})
    assert repo.theseus("check").stdout == "theseus: nothing blocks\n"
    repo.write({"b.py": FINE, "p.py": BARE_LABEL})
    notice = "Not read: unstaged edits in b.py and 1 more file. To judge the files on disk: theseus check --worktree\n"
    assert repo.theseus("check").stdout == "theseus: nothing blocks\n" + notice
    assert repo.theseus("check", "--format", "json").stderr == notice


def test_commands_printed_for_the_working_tree_work(repo):
    repo.commit({"a.py": FEE, "p.py": LABEL})
    repo.write({"b.py": FINE, "p.py": BARE_LABEL})
    assert repo.json("report", "--worktree")["findings"] == repo.findings("--worktree") != []
    printed = repo.theseus("check", "--worktree", expect=1).stdout
    for verb in ("accept", "restore"):
        command = re.search(rf"theseus {verb} .*", printed)[0].replace("…", "two tariffs")
        assert repo.run("sh", "-c", command).returncode == 0
    assert repo.verdict("--worktree") == ["accepted duplicate"]


@pytest.mark.parametrize("flags", [["--all"], ["--base", "HEAD", "--head", "HEAD"]])
def test_worktree_does_not_go_with_another_head(copied, flags):
    assert "does not go with" in copied.theseus("check", "--worktree", *flags, expect=2).stderr


def test_changed_source_in_a_language_that_is_not_read_is_named(repo):
    repo.commit({"old.lua": "return 1\n"})
    repo.stage({"new.lua": "return 2\n", "notes.md": "x"})
    verdict, notice = repo.theseus("check").stdout.splitlines()
    assert verdict == "theseus: nothing blocks"
    assert notice.startswith("Not read: 1 .lua")
