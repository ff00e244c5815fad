"""`action.yml`, the workflows, and the manual page about them."""

import re
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from action.job import job_variables, read_outputs
from scratch import PROJECT, Repo
from theseus_action.inputs import read_inputs
from theseus_guard.cli.init.workflow import fetching, gate_workflow, using

load = YAML(typ="safe").load
ACTION = load(PROJECT / "action.yml")
STEPS = ACTION["runs"]["steps"]
DEFAULTS = {name: entry["default"] for name, entry in ACTION["inputs"].items()}


def test_run_steps_install_the_action_and_judge_the_checkout(hub, repo, faulty):
    repo.write({f"{name}.py": "open('imported', 'w').close()\n" for name in ("venv", "pip", "github", "sitecustomize")})
    variables = job_variables(hub, repo, faulty) | {"GITHUB_ACTION_PATH": str(PROJECT), "PYTHONPATH": str(repo.path)}
    context = {f"inputs.{name}": value for name, value in DEFAULTS.items()}
    context |= {"github.token": "job-token", "steps.python.outputs.python-path": sys.executable}

    def evaluated(text):
        return re.sub(
            r"\$\{\{ (.+?) \}\}", lambda match: evaluated(context.get(match[1].partition(" || ")[0], "")), text
        )

    def run_step(step):
        own = {name: evaluated(value) for name, value in step["env"].items()}
        return repo.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"], **variables, **own)

    name, install, judge = (step for step in ACTION["runs"]["steps"] if "run" in step)
    assert run_step(name).returncode == 0
    assert re.fullmatch(r"key=\w{32}\n", Path(variables["GITHUB_OUTPUT"]).read_text())
    Path(variables["GITHUB_OUTPUT"]).write_text("")
    installed = run_step(install)
    assert installed.returncode == 0, installed.stderr
    restored = Path(variables["RUNNER_TEMP"], "elsewhere")
    restored.mkdir()
    restored.with_name("theseus-venv").rename(restored / "theseus-venv")
    variables["RUNNER_TEMP"] = str(restored)
    assert "installed already" in run_step(install).stdout
    judged = run_step(judge)
    assert judged.returncode == 1, judged.stderr

    temp = Path(variables["RUNNER_TEMP"])
    context |= {f"steps.{judge['id']}.outputs.{k}": v for k, v in read_outputs(variables["GITHUB_OUTPUT"]).items()}
    context["runner.temp"] = str(temp)
    outputs = {name: evaluated(entry["value"]) for name, entry in ACTION["outputs"].items()}
    assert outputs == read_outputs(variables["GITHUB_OUTPUT"]) | {"survey-path": ""}
    cached, environment = sorted({evaluated(one["with"]["path"]) for one in STEPS if "cache" in one.get("uses", "")})
    assert list(Path(cached).glob("*.sqlite"))
    assert list(Path(environment).glob("*/theseus-action*"))
    assert (len(hub.bodies()), len(hub.inline)) == (1, 2)
    assert not (repo.path / "imported").exists()


def test_environment_is_named_after_the_source_and_a_failed_install_is_not_trusted(repo, tmp_path):
    repo.write(
        {"action/install.py": (PROJECT / "action/install.py").read_bytes(), "pyproject.toml": "", "src/a.py": ""}
    )

    def script(verb):
        return repo.run(sys.executable, "action/install.py", verb, RUNNER_TEMP=str(tmp_path))

    first = script("key").stdout
    repo.write({"README.md": "other", "src/__pycache__/a.pyc": "other"})
    assert script("key").stdout == first
    repo.write({"src/a.py": "other"})
    assert script("key").stdout != first
    (tmp_path / "theseus-venv").touch()  # no environment can be made here
    done = script("install")
    assert (done.returncode, done.stdout.startswith("::error")) == (2, True)


def test_every_input_reaches_the_script_and_has_the_same_default_there():
    (judge,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "judge")
    variables = {name: f"INPUT_{name.upper().replace('-', '_')}" for name in DEFAULTS}
    assert all(judge["env"][variable] == f"${{{{ inputs.{name} }}}}" for name, variable in variables.items())
    declared = read_inputs({variables[name]: value for name, value in DEFAULTS.items()})
    assert declared == read_inputs({"GITHUB_TOKEN": DEFAULTS["token"]})._replace(working_directory=".")
    assert {field.replace("_", "-") for field in declared._fields} == set(DEFAULTS)


def test_manual_lists_the_inputs_and_outputs_and_shows_the_workflow():
    manual = (PROJECT / "docs/action.md").read_text(encoding="utf-8")
    for title in ("inputs", "outputs"):
        section = manual.partition(f"## {title.title()}\n")[2].partition("\n##")[0]
        assert re.findall(r"^\| `([\w-]+)`", section, re.MULTILINE) == list(ACTION[title])
    assert gate_workflow(using("OWNER/theseus-guard@REF"), "main", False) in manual


@pytest.mark.parametrize(
    ("branch", "pattern"),
    [("main", "main"), ("1.10", "1.10"), ("null", "null"), ('a,"b]#é', 'a,"b]#é'), ("!c++", r"\!c\+\+")],
)
def test_workflow_names_any_default_branch(branch, pattern):
    workflow = load(gate_workflow(using("OWNER/theseus-guard@v1"), branch, False))
    assert workflow["on"]["push"] == {"branches": [pattern]}
    assert workflow["jobs"]["theseus"]["steps"][-1] == {"uses": "OWNER/theseus-guard@v1"}


def test_this_repository_runs_the_generated_workflow():
    assert load(PROJECT / ".github/workflows/theseus.yml") == load(gate_workflow(using("./"), "main", False))


def test_workflow_reruns_whenever_the_verdict_can_change_and_cancels_no_run():
    workflow = load(gate_workflow(using("OWNER/theseus-guard@v1"), "main", True))
    assert {"synchronize", "edited", "labeled", "unlabeled"} <= set(workflow["on"]["pull_request"]["types"])
    assert workflow["on"]["pull_request_review"]["types"] == ["dismissed", "submitted"]
    assert "concurrency" not in {*workflow, *workflow["jobs"]["theseus"]}


def test_fetch_step_gets_the_action_from_another_host(repo, tmp_path):
    source = Repo.create(tmp_path / "guard")
    wanted = source.commit({"action.yml": "wanted"})
    source.commit({"action.yml": "later"})
    _, fetch, uses = load(gate_workflow(fetching(source.path.as_uri(), wanted), "main", False))["jobs"]["theseus"][
        "steps"
    ]
    assert repo.run("bash", "-ec", fetch["run"], **fetch["env"]).returncode == 0
    assert repo.read(f"{uses['uses']}/action.yml") == "wanted"


@pytest.mark.parametrize(("inherited", "rest"), [("", ""), ("/jobs/own", ":/jobs/own")])
def test_python_of_setup_python_is_told_where_its_library_is(repo, tmp_path, inherited, rest):
    tools = tmp_path / "tool cache/x64"
    programs = [tools / "bin/python", *(tmp_path / "theseus-venv/bin" / name for name in ("python", "theseus-action"))]
    for program in programs:
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
        program.chmod(0o755)
    variables = {"PYTHON": str(programs[0]), "RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(tmp_path)}
    steps = [step for step in ACTION["runs"]["steps"] if "run" in step]
    assert {step["env"]["PYTHON"] for step in steps} == {"${{ steps.python.outputs.python-path }}"}
    variables["GITHUB_OUTPUT"] = "/dev/stdout"
    seen = "".join(repo.run("bash", "-ec", s["run"], **variables, LD_LIBRARY_PATH=inherited).stdout for s in steps)
    assert seen.splitlines() == [f"{tools}/lib{rest}"] * 3
