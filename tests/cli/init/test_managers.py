"""Joining husky, lefthook and a folder of hooks."""

import os
import shutil
import tomllib

import pytest
import yaml

from sources import FEE, FINE
from theseus_guard.cli.init.managers import with_command, with_lefthook_command
from theseus_guard.cli.init.source import Source
from theseus_guard.model import TheseusError

FROM = ("--repo", "https://example.invalid/guard", "--rev", "v1", "--no-workflow")
HUSKY, OWN, HOOKS = ".husky/pre-commit", ".githooks/pre-commit", ".pre-commit-config.yaml"
PREPARE = '{"scripts": {"prepare": "cd .. && husky web/.husky"}}'


@pytest.mark.parametrize(
    ("path", "script", "order"),
    [
        (HUSKY, "echo theirs", ["theirs", "ours"]),
        (HUSKY, "", ["ours"]),
        (HUSKY, "#!/bin/sh\n# first\nexec echo theirs\n", ["ours", "theirs"]),
        (HUSKY, "if true; then exit 0; fi\necho theirs\n", ["ours"]),
        (OWN, "#!/usr/bin/env bash\nset -eu\n\necho theirs\n", ["ours", "theirs"]),
    ],
)
def test_command_always_runs_and_its_failure_stops_the_commit(repo, path, script, order):
    repo.write(
        {"hook": with_command(script.encode(), path, None), "bin/theseus-hook": "#!/bin/sh\necho ours\nexit $CODE\n"}
    )
    (repo.path / "bin/theseus-hook").chmod(0o755)
    passed, failed = (repo.run("/bin/sh", "hook", CODE=code, PATH="bin:/bin") for code in "01")
    assert (passed.returncode, passed.stdout.split(), failed.returncode) == (0, order, 1)


def test_their_failure_is_not_hidden_and_a_teammate_without_us_is_told_what_to_install(repo):
    repo.write({"hook": with_command(b"#!/bin/sh\nfalse\n", OWN, Source("git@host:a/b", "v1"))})
    repo.commit()
    assert repo.run("sh", "hook", GIT_INDEX_FILE=".git/index").returncode == 1
    done = repo.run(shutil.which("sh"), "hook", PATH=os.devnull)
    assert (done.returncode, "uv tool install git+ssh://git@host/a/b@v1" in done.stderr) == (1, True)


def test_script_in_another_language_is_refused():
    with pytest.raises(TheseusError, match="not a shell script"):
        with_command(b"#!/usr/bin/env node\nrun()\n", OWN, None)


@pytest.mark.parametrize(
    ("path", "before"),
    [
        ("lefthook.yml", "# examples only\n"),
        ("lefthook.yml", "pre-push:\n  commands: {}\npre-commit:\n"),
        ("lefthook.yml", "pre-commit:\n  jobs:\n    - run: lint\n\ncolors: false\n"),
        (
            ".lefthook.yaml",
            "pre-commit:\n    commands:\n        lint:\n            run: lint # ours\n    parallel: true",
        ),
        ("lefthook.yml", "pre-commit:\n  commands:\n  parallel: true\n"),
        ("lefthook.json", '{"pre-commit": {"commands": {"lint": {"run": "lint"}}}}'),
        ("lefthook.toml", '[pre-commit.commands.lint]\nrun = "lint"'),
    ],
)
def test_lefthook_gains_one_command(path, before):
    load = tomllib.loads if path.endswith(".toml") else yaml.safe_load
    old, new = load(before) or {}, load(with_lefthook_command(before.encode(), path, None).decode())
    assert new["pre-commit"]["commands"].pop("theseus")["run"].endswith("theseus-hook || exit")
    hook = old.get("pre-commit") or {}
    assert new == old | {"pre-commit": hook | {"commands": hook.get("commands") or {}}}


@pytest.mark.parametrize(
    ("files", "hooks_path", "joined", "next_step"),
    [
        ({HUSKY: "lint\n"}, ".husky/_", [HUSKY], "Next: commit."),
        ({".husky/commit-msg": "lint\n"}, None, [HUSKY], "sets husky up"),
        ({f"web/{HUSKY}": "lint\n"}, "web/.husky/_", [f"web/{HUSKY}"], "Next: commit."),
        ({f"web/{HUSKY}": "", "web/package.json": PREPARE}, None, [f"web/{HUSKY}"], "sets husky up"),
        ({f"starter/{HUSKY}": "", "lefthook.yml": ""}, None, ["lefthook.yml"], "`lefthook install`"),
        ({HUSKY: "uvx pre-commit run\n", HOOKS: "repos: []\n"}, ".husky/_", [HOOKS], "Next: commit."),
        ({OWN: "lint\n"}, ".githooks", [OWN], "Next: commit."),
        ({".lefthook.yml": ""}, None, [".lefthook.yml"], "`lefthook install`"),
        ({"a.txt": ""}, "/elsewhere", [HOOKS], "core.hooksPath"),
    ],
)
def test_init_joins_the_manager_that_is_there_once(repo, init, files, hooks_path, joined, next_step):
    repo.commit(files)
    if hooks_path:
        repo.git("config", "core.hooksPath", hooks_path)
    said = init(*FROM)
    assert (next_step in said, "pre-commit install" in said) == (True, False)
    assert repo.git("diff", "--cached", "--name-only", "--", ":!.theseus").split() == joined
    repo.commit()
    init(*FROM)
    assert repo.git("status", "--porcelain") == ""


def test_new_script_in_a_folder_of_hooks_stops_a_real_commit(repo, init):
    repo.commit({"a.py": FEE, ".githooks/README": ""})
    repo.git("config", "core.hooksPath", ".githooks")
    init(*FROM)
    assert repo.git("ls-files", "--stage", OWN).startswith("100755")
    repo.git("commit", "-m", "set up")
    repo.stage({"b.py": FINE})
    done = repo.run("git", "commit", "-m", "copy")
    assert (done.returncode, "b.py:1: duplicate" in done.stderr) == (1, True)
