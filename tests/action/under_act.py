"""The workflows that `init` writes, and `action.yml`, under a real runner. `make test-action` runs this.

act runs the steps on this machine. Small stand-ins take the place of GitHub's own actions, and the one for the cache
really saves and restores.
"""

import json
import os
import re
import shutil
import socket
import sys

import pytest
from ruamel.yaml import YAML

from action.job import job_variables, pull_request
from action.samples import faulty_change
from action.standin import NUMBER, REPOSITORY
from scratch import PROJECT, Repo

WORKFLOWS = {"pull_request": "theseus.yml", "schedule": "theseus-measures.yml"}
STAND_INS = {
    "checkout/action.yml": 'git init -q; git remote add origin "$ORIGIN"; git fetch -q --depth=1 origin "$GITHUB_SHA"; '
    "git checkout -q FETCH_HEAD",
    "setup-python/action.yml": 'echo "python-path=$BASE_PYTHON" >> "$GITHUB_OUTPUT"',
    "cache/restore/action.yml": 'test -d "$STORE/$KEY" || exit 0; cp -a "$STORE/$KEY" "$FOLDER"; '
    'echo cache-hit=true >> "$GITHUB_OUTPUT"',
    "cache/save/action.yml": 'cp -a "$FOLDER" "$STORE/$KEY"',
    "upload-artifact/action.yml": 'cp "$FOLDER" "$STORE"',
}
INPUTS = "persist-credentials fetch-depth python-version update-environment path key restore-keys name".split()


def stand_in(script):
    step = {"id": "it", "shell": "bash", "run": script}
    step["env"] = {"KEY": "${{ inputs.key }}", "FOLDER": "${{ inputs.path }}"}
    outputs = {name: {"value": f"${{{{ steps.it.outputs.{name} }}}}"} for name in ("python-path", "cache-hit")}
    runs = {"using": "composite", "steps": [step]}
    return json.dumps({"name": "stand-in", "inputs": {name: {} for name in INPUTS}, "outputs": outputs, "runs": runs})


@pytest.fixture
def store(tmp_path):
    (tmp_path / "store").mkdir()
    return tmp_path / "store"


@pytest.fixture
def act(hub, repo, tmp_path, store):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "act may run only where there is just loopback"
    product = tmp_path / "product"
    shutil.copytree(PROJECT, product, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__"))
    Repo(tmp_path / "actions").write({path: stand_in(script) for path, script in STAND_INS.items()})
    repo.theseus("init", "--repo", "https://github.com/acme/theseus-guard", "--rev", "v1", "--schedule")
    event = pull_request(*faulty_change(repo))
    event.payload["number"] = NUMBER

    def run(name, wheels=os.environ["WHEELS"]):
        written = repo.read(f".github/workflows/{WORKFLOWS[name]}")
        workflow = YAML(typ="safe").load(written)
        (job,) = workflow["jobs"].values()
        job["steps"][1]["id"] = "theseus"
        job["steps"].append({"if": "always()", "run": "echo 'VERDICT ${{ steps.theseus.outputs.verdict }}'"})
        (tmp_path / "workflow.yml").write_text(json.dumps(workflow))
        used = set(re.findall(r"uses: actions/([\w-]+)\S*@(\w+)", written + (product / "action.yml").read_text()))
        local = [f"actions/{action}@{commit}={tmp_path}/actions/{action}" for action, commit in used]
        variables = {
            "GITHUB_SERVER_URL": hub.url,
            "GITHUB_API_URL": hub.api_url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "ORIGIN": repo.path.as_uri(),
            "STORE": store,
            "BASE_PYTHON": os.path.realpath(sys.executable),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": wheels,
        }
        runner = Repo(repo.path)
        runner.env = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "ACT_DISABLE_VERSION_CHECK": "1"}
        done = runner.run(
            *(shutil.which("act"), name, "-W", tmp_path / "workflow.yml", "-P", "ubuntu-latest=-self-hosted"),
            *("-e", job_variables(hub, repo, event)["GITHUB_EVENT_PATH"], "-s", "GITHUB_TOKEN=job-token"),
            *("--no-skip-checkout", "--no-cache-server", "--action-offline-mode"),
            *("--artifact-server-addr=127.0.0.1", "--container-daemon-socket=-"),
            *(f"--local-repository={one}" for one in [*local, f"acme/theseus-guard@v1={product}"]),
            *(f"--env={key}={value}" for key, value in variables.items()),
            DOCKER_HOST=f"unix://{tmp_path}/none.sock",
        )
        print(done.stdout, done.stderr)
        return done.returncode, re.search(r"\| VERDICT (\w*)", done.stdout)[1], done.stdout

    return run


def test_pull_request_blocks_and_the_next_run_restores_the_installation(act, hub, store, tmp_path):
    assert act("pull_request")[:2] == (1, "block")
    assert (len(hub.bodies()), len(hub.inline)) == (1, 2)
    assert [file.name[:5] for file in store.glob("theseus-Linux-*/*.sqlite")] == ["facts"]

    code, verdict, log = act("schedule", wheels=tmp_path / "none")
    assert (code, verdict, "installed already" in log) == (0, "pass", True)
    assert "heft" in (store / "survey.html").read_text()


def test_failed_install_gives_the_verdict_error_and_is_not_cached(act, store, tmp_path):
    assert act("pull_request", wheels=tmp_path / "none")[:2] == (1, "error")
    assert list(store.iterdir()) == []
