"""The part of `theseus init` that depends on where the repository is hosted."""

import re
from pathlib import Path
from typing import NamedTuple

from theseus_guard.cli.init.pipeline import PIPELINE_PATH, UNKNOWN_SOURCE, pip_source, read_project, with_job
from theseus_guard.cli.init.workflow import fetching_workflow_text, workflow_text
from theseus_guard.console.worktree import read_file
from theseus_guard.repo.git import Git

WORKFLOW_PATH = ".github/workflows/theseus.yml"
HOSTS = ("github", "gitlab")
_UNKNOWN_ACTION = "OWNER/theseus-guard@REF"
# https://host/path, ssh://git@host:22/path and git@host:path; not /a/folder, file:///a/folder or C:\folder
_URL = re.compile(r"(?:\w+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@:]+@)?([^/:]{2,}):(?!//)/?)(.+?)(?:\.git)?/?")


class Step(NamedTuple):
    path: str
    said: str
    content: bytes | None = None  # None leaves the file alone


def _host_and_project(url: str | None) -> tuple[str, str]:
    """Both are empty for a folder on this machine."""
    found = _URL.fullmatch(url or "")
    return ((found[1] or found[2]).lower(), found[3]) if found else ("", "")


def _remote(git: Git) -> str:
    names = (git.ask("remote") or "").split()
    return names[0] if names and "origin" not in names else "origin"


def _host_of(git: Git, domain: str) -> str | None:
    """A company's own server can have any name, so the files that are there count too."""
    if named := next((host for host in HOSTS if host in domain), None):
        return named
    if Path(git.root, PIPELINE_PATH).exists():
        return "gitlab"
    return "github" if not domain or Path(git.root, ".github").is_dir() else None


def _default_branch(git: Git) -> str:
    prefix = f"refs/remotes/{_remote(git)}/"
    recorded = (git.ask("symbolic-ref", f"{prefix}HEAD") or "").removeprefix(prefix)
    usual = next(filter(git.find_commit, ("main", "master")), None)
    return recorded or usual or git.ask("branch", "--show-current") or "main"


def _workflow_step(git: Git, domain: str, url: str | None, revision: str | None, needs_approval: bool) -> Step:
    if read_file(git, WORKFLOW_PATH) is not None:
        return Step(WORKFLOW_PATH, "left as it is")
    branch, (our_domain, project) = _default_branch(git), _host_and_project(url)
    if not (url and revision and our_domain):
        text = workflow_text(_UNKNOWN_ACTION, branch, needs_approval)
        return Step(WORKFLOW_PATH, f"written; replace {_UNKNOWN_ACTION} with where the Action is hosted", text.encode())
    # An alias in the settings of SSH, such as github.com-work, is still github.com.
    runs_on = "github.com" if not domain or "." not in domain or "github.com" in domain else domain
    if our_domain == runs_on and project.count("/") == 1:
        return Step(WORKFLOW_PATH, "written", workflow_text(f"{project}@{revision}", branch, needs_approval).encode())
    text = fetching_workflow_text(url, revision, branch, needs_approval)
    return Step(WORKFLOW_PATH, f"written; its job must be able to clone {url}", text.encode())


def _pipeline_step(git: Git, url: str | None, revision: str | None) -> Step:
    source = pip_source(url, revision) if url and revision and _host_and_project(url)[0] else UNKNOWN_SOURCE
    existing, staged = read_file(git, PIPELINE_PATH) or b"", git.files(None)
    project = read_project(existing, staged, lambda path: read_file(git, path) or git.blob(staged[path]))
    content = with_job(existing, project, source)
    if content is None:
        return Step(PIPELINE_PATH, "has the job already")
    said = "added the job"
    if source == UNKNOWN_SOURCE:
        said += "; replace GIT_URL@REV with where Theseus Guard is hosted"
    if project.may_hide_workflow_rules:
        said += "; an `include` could not be read here, so check that its `workflow:rules` let the job run"
    return Step(PIPELINE_PATH, said, content)


def ci_step(git: Git, host: str | None, url: str | None, revision: str | None, needs_approval: bool) -> Step:
    """`url` and `revision` say where Theseus Guard comes from. Without `host`, the remote decides."""
    domain, _ = _host_and_project(git.ask("remote", "get-url", _remote(git)))
    host = host or _host_of(git, domain)
    if host == "gitlab":
        return _pipeline_step(git, url, revision)
    if host == "github":
        return _workflow_step(git, domain, url, revision, needs_approval)
    return Step("CI", f"nothing written, as {domain} is not known as a GitHub or a GitLab; if it is one, give --ci")
