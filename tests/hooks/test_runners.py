"""The hooks of the manifest, started by the real pre-commit and prek from real git commands."""

import json
import shlex
import shutil

import pytest
from ruamel.yaml import YAML

from scratch import CONFIG, PROJECT, Repo, areas
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE
from theseus_guard.repo.git import Git
from theseus_guard.repo.told import read_told

MANIFEST = {hook["id"]: hook for hook in YAML(typ="safe").load(PROJECT / ".pre-commit-hooks.yaml")}
HOOKS = ".pre-commit-config.yaml"
OLD_MESS = {"s.py": SHELVE, "t.py": SHELVE}
BASE = {"a.py": FEE, "label.py": LABEL, "draft.py": "", **OLD_MESS}


def local_hooks(*ids):
    """The entries of the manifest, but run from this environment, which spares each test an installation."""
    return json.dumps({"repos": [{"repo": "local", "hooks": [MANIFEST[one] | {"language": "system"} for one in ids]}]})


def install(repo, runner="pre-commit"):
    repo.env |= dict.fromkeys(("PRE_COMMIT_HOME", "PREK_HOME"), str(repo.path.parent / "runner"))
    kinds = ("--hook-type=pre-commit", "--hook-type=pre-merge-commit", "--hook-type=pre-push")
    assert repo.run(runner, "install", *kinds).returncode == 0


@pytest.fixture
def hooked(repo):
    repo.commit(BASE | {HOOKS: local_hooks("theseus")})
    install(repo)
    return repo


def outcome(repo, *command):
    done = repo.run(*command)
    assert "Theseus Guard" in done.stdout + done.stderr
    return done.returncode == 0, done.stdout + done.stderr


def commit(repo, *flags):
    return outcome(repo, "git", "commit", "--message=step", *flags)


def printed(output, verb):
    line = next(line for line in output.splitlines() if f"theseus {verb} " in line)
    return shlex.split(line.rpartition(": ")[2].replace("…", "meant to be so"))


def test_ordinary_commit_passes_beside_an_old_mess_and_warnings_show(hooked):
    hooked.stage({"near.py": FINE.replace("min(", "max(")})
    passed, output = commit(hooked)
    assert (passed, "near.py:1: similar: warning:" in output) == (True, True)


@pytest.mark.parametrize("flags", [["-a"], ["draft.py"]])
def test_temporary_index_is_judged_and_the_printed_command_works(hooked, flags):
    hooked.write({"draft.py": FINE})
    passed, output = commit(hooked, *flags)
    assert (passed, "draft.py:1: duplicate" in output) == (False, True)
    assert hooked.run(*printed(output, "accept")).returncode == 0
    assert commit(hooked, "-a")[0]


def test_commit_of_one_path_ignores_the_rest_of_the_index(hooked):
    hooked.stage({"b.py": FINE, "draft.py": "X = 1\n"})
    assert commit(hooked, "draft.py")[0]


def test_printed_restore_works_after_commit_all(hooked):
    hooked.write({"label.py": BARE_LABEL})
    hooked.run(*printed(commit(hooked, "-a")[1], "restore"))
    assert hooked.read("label.py") == LABEL


def test_what_a_commit_is_told_and_then_mends_is_recorded(hooked):
    for text, passes in ((FINE, False), ("X = 1\n", True)):
        hooked.stage({"draft.py": text})
        assert commit(hooked)[0] == passes
    assert [(one.rule, one.state) for one in read_told(Git(str(hooked.path)))] == [("duplicate", "mended")]


def test_amend(hooked):
    hooked.commit({"draft.py": "X = 1\n"})
    assert commit(hooked, "--amend")[0]
    hooked.stage({"b.py": FINE})
    assert not commit(hooked, "--amend")[0]


def test_amend_may_undo_what_its_own_commit_added_and_no_more(hooked):
    reason = "// Flush first, because close() drops whatever is buffered.\n"
    hooked.commit({"new.js": reason + "flush(stream);\n", CONFIG: areas(all="a.py s.py")})
    hooked.stage({"new.js": "flush(stream);\n", CONFIG: areas(a="a.py", s="s.py")})
    assert not commit(hooked)[0]
    assert commit(hooked, "--amend")[0]
    hooked.stage({"label.py": BARE_LABEL})
    assert not commit(hooked, "--amend")[0]


def test_commit_that_only_deletes(hooked):
    hooked.commit({CONFIG: areas(all="a.py")})
    hooked.stage({CONFIG: None})
    assert "a.py:1: relabel" in commit(hooked)[1]


def test_first_commit_warns(repo):
    repo.stage(OLD_MESS | {HOOKS: local_hooks("theseus")})
    install(repo)
    passed, output = commit(repo)
    assert (passed, "duplicate: warning" in output) == (True, True)


def test_merge_is_not_blamed_for_the_other_branch(hooked):
    hooked.git("checkout", "-qb", "topic")
    hooked.commit({"b.py": FINE, "label.py": BARE_LABEL})
    hooked.git("checkout", "-q", "main")
    hooked.commit({"draft.py": "X = 1\n"})
    assert outcome(hooked, "git", "merge", "--no-edit", "topic")[0]


def test_linked_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.env = hooked.env
    linked.stage({"b.py": FINE})
    assert "b.py:1: duplicate" in commit(linked)[1]


def test_push(hooked, tmp_path):
    hooked.git("init", "-q", "--bare", tmp_path / "remote")
    hooked.git("remote", "add", "origin", tmp_path / "remote")
    passed, output = outcome(hooked, "git", "push", "origin", "main")
    assert (passed, "duplicate: warning" in output) == (True, True)
    hooked.commit({"b.py": FINE})
    passed, output = outcome(hooked, "git", "push", "origin", "main")
    assert (passed, "b.py:1: duplicate" in output, "t.py" in output) == (False, True, False)
    hooked.run(*printed(output, "accept"))
    hooked.commit()
    assert outcome(hooked, "git", "push", "origin", "main")[0]


def test_range(hooked):
    hooked.commit({"label.py": BARE_LABEL})
    passed, output = outcome(hooked, "pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert (passed, "reason-dropped" in output, "t.py" in output) == (False, True, False)


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_all_files_judges_everything_even_with_something_staged(hooked, runner):
    assert "t.py:1: duplicate" in outcome(hooked, runner, "run", "--all-files")[1]
    hooked.stage({"draft.py": "X = 1\n"})
    assert [outcome(hooked, runner, "run", *flags)[0] for flags in ([], ["-a"])] == [True, False]
    assert not outcome(hooked, runner, *{"pre-commit": ["run", "--all"], "prek": ["--all-files"]}[runner])[0]


def test_all_files_also_judges_the_staged_change_and_tells_each_finding_once(hooked):
    hooked.theseus("bless")
    hooked.commit()
    hooked.stage({"label.py": BARE_LABEL, "b.py": FINE})
    passed, output = outcome(hooked, "pre-commit", "run", "--all-files")
    assert (passed, output.count(": reason-dropped: "), output.count(": duplicate: ")) == (False, 1, 1)
    assert hooked.run(*printed(output, "restore")).returncode == 0


def test_prek_stops_a_commit(repo):
    repo.commit(BASE | {HOOKS: local_hooks("theseus")})
    install(repo, "prek")
    repo.write({"draft.py": FINE})
    passed, output = commit(repo, "-a")
    assert (passed, "draft.py:1: duplicate" in output) == (False, True)


def test_each_single_hook_stops_its_own_fault_only(repo):
    repo.commit(BASE | {"x/a.py": "import y.a\n", "y/a.py": "", CONFIG: areas(x="x/", y="y/")})
    repo.theseus("lock", "draft.py")
    repo.commit({HOOKS: local_hooks(*MANIFEST)})
    install(repo)
    faults = {"b.py": FINE, "label.py": BARE_LABEL, "y/a.py": "import x.a\n", "draft.py": "X = 1\n"}
    repo.stage(faults | {CONFIG: areas(x="x/ b.py s.py", y="y/")})
    rules = {
        "duplicates": "duplicate",
        "areas": "relabel",
        "reasons": "reason-dropped",
        "knots": "knot",
        "locks": "lock",
    }
    for check, rule in rules.items():
        output = repo.run("pre-commit", "run", f"theseus-{check}").stdout
        assert [other for other in rules.values() if f": {other}: " in output] == [rule]


def test_installed_by_pre_commit_from_a_git_url(repo, tmp_path):
    source = Repo.create(tmp_path / "theseus-guard")
    for name in ("src", "hooks", "action", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        copy = shutil.copytree if (PROJECT / name).is_dir() else shutil.copy
        copy(PROJECT / name, source.path / name)
    repo.commit(BASE)
    repo.theseus("init", "--repo", source.path.as_uri(), "--rev", source.commit({".gitignore": "__pycache__\n"}))
    repo.commit()
    install(repo)
    repo.stage({"b.py": FINE})
    passed, output = commit(repo)
    accept = printed(output, "accept")
    assert (passed, accept[0].startswith(repo.env["PRE_COMMIT_HOME"])) == (False, True)
    assert repo.run(*accept).returncode == 0
    assert commit(repo)[0]


def test_run_with_nothing_staged_only_warns_of_old_copies_until_there_is_a_ledger(hooked):
    passed, output = outcome(hooked, "pre-commit", "run")
    assert (passed, "t.py:1: duplicate: warning" in output) == (True, True)
    assert hooked.run(*shlex.split(output.strip().rpartition(": ")[2])).returncode == 0
    hooked.commit({"b.py": FINE})
    passed, output = outcome(hooked, "pre-commit", "run")
    assert (passed, "b.py:1: duplicate" in output, "t.py" in output) == (False, True, False)


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
@pytest.mark.parametrize("catch_up", [("merge", "--no-edit", "--no-verify"), ("rebase",)])
def test_push_answers_for_its_own_faults_and_not_for_what_main_published(repo, tmp_path, runner, catch_up):
    repo.commit(BASE | {HOOKS: local_hooks("theseus")})
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"mine.py": "X = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"b.py": FINE})
    repo.git("push", "-q", "origin", "main", "topic")
    repo.git("checkout", "-q", "topic")
    repo.git(*catch_up, "main")
    repo.commit({"label.py": BARE_LABEL})
    install(repo, runner)
    passed, output = outcome(repo, "git", "push", "--force", "origin", "topic")
    assert (passed, "reason-dropped" in output, "b.py" in output) == (False, True, False)
    assert repo.run(*printed(output, "accept")).returncode == 0
    repo.commit()
    assert outcome(repo, "git", "push", "--force", "origin", "topic")[0]
