"""Plays the runner: writes an event, starts `theseus-action` against the stand-in, and reads what it left."""

import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from action.standin import NUMBER, REPOSITORY
from review.inside import run_inside
from scratch import Repo
from theseus_action.main import main

NO_COMMIT = "0" * 40
AUTHOR = "cabin-boy"


class Event(NamedTuple):
    name: str
    payload: dict
    base: str
    head: str


def pull_request(base, head, labels=()):
    sides = {"base": {"sha": base, "ref": "main"}, "head": {"sha": head}}
    pull = {"number": NUMBER, **sides, "labels": [{"name": name} for name in labels], "user": {"login": AUTHOR}}
    return Event("pull_request", {"pull_request": pull}, base, head)


def review(base, head):
    return pull_request(base, head)._replace(name="pull_request_review")


def merge_group(base, head):
    return Event("merge_group", {"merge_group": {"base_sha": base, "head_sha": head}}, base, head)


def push(before, after, branch="main", forced=False):
    payload = {"before": before, "after": after, "ref": f"refs/heads/{branch}", "forced": forced}
    return Event("push", payload | {"repository": {"default_branch": "main"}}, before, after)


def checkout(origin, commit, depth=1):
    """A shallow clone of one commit, with no branch."""
    clone = Repo.create(origin.path.parent / "checkout")
    clone.git("remote", "add", "origin", origin.path.as_uri())
    clone.git("fetch", "-q", f"--depth={depth}", "origin", commit)
    clone.git("checkout", "-q", "--detach", commit)
    return clone


class Result(NamedTuple):
    code: int
    log: str
    summary: str
    outputs: dict


def read_outputs(path):
    return dict(line.split("=", 1) for line in Path(path).read_text(encoding="utf-8").splitlines())


def hunks_in_diff(repo, event, path):
    """Read from git's hunk headers, apart from the code under test."""
    patch = repo.git("--literal-pathspecs", "diff", f"{event.base}...{event.head}", "--", path)
    headers = re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@", patch, re.MULTILINE)
    return [range(int(start), int(start) + int(length or 1)) for start, length in headers]


def job_variables(hub, repo, event):
    folder = Path(tempfile.mkdtemp(dir=repo.path.parent))
    (folder / "event.json").write_text(json.dumps(event.payload))
    (folder / "summary").touch()
    (folder / "outputs").touch()
    hub.shown_lines = lambda path: hunks_in_diff(repo, event, path)
    hub.pull = event.payload.get("pull_request")
    return {
        "GITHUB_EVENT_NAME": event.name,
        "GITHUB_EVENT_PATH": str(folder / "event.json"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        "GITHUB_OUTPUT": str(folder / "outputs"),
        "GITHUB_API_URL": hub.api_url,
        "GITHUB_SERVER_URL": hub.url,
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_SHA": event.head,
        "GITHUB_WORKSPACE": str(repo.path),
        "RUNNER_TEMP": str(folder),
    }


def run_action(hub, repo, event, meanwhile=None, apart=False, **overrides):
    """`meanwhile` may change the stand-in between the event and the job. `apart` starts a new process."""
    variables = job_variables(hub, repo, event) | {"GITHUB_TOKEN": "job-token"} | overrides
    if meanwhile:
        meanwhile()
    done = repo.run("theseus-action", **variables) if apart else run_inside(main, [], repo, variables)
    log = done.stdout + done.stderr
    assert "Traceback" not in log
    assert "internal error" not in log, log
    summary = Path(variables["GITHUB_STEP_SUMMARY"]).read_text(encoding="utf-8")
    return Result(done.returncode, log, summary, read_outputs(variables["GITHUB_OUTPUT"]))
