"""The part of `theseus init` that depends on where the repository is hosted."""

import re
from pathlib import Path

from theseus_guard.cli.init import workflow
from theseus_guard.cli.init.pipeline import PIPELINE_PATH, UNKNOWN_SOURCE, read_project, with_job
from theseus_guard.cli.init.source import Source, host_and_project
from theseus_guard.cli.init.step import Step
from theseus_guard.console.worktree import read_file
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git

WORKFLOW_PATH = ".github/workflows/theseus.yml"
MEASURES_PATH = ".github/workflows/theseus-measures.yml"
HOSTS = ("github", "gitlab")
_UNKNOWN_ACTION = "OWNER/theseus-guard@REF"
_USES_US = re.compile(rb"(?m)^[ -]*uses: *\S+/\.?theseus-guard\b")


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


def _action_steps(domain: str, source: Source | None) -> tuple[str, str]:
    """Gives the steps that run the Action, and what to say of a workflow that has them."""
    if source is None or not source.is_hosted:
        return workflow.using(_UNKNOWN_ACTION), f"written; replace {_UNKNOWN_ACTION} with where the Action is hosted"
    our_domain, project = host_and_project(source.url)
    # An alias in the settings of SSH, such as github.com-work, is still github.com.
    runs_on = "github.com" if "." not in domain or "github.com" in domain else domain
    if our_domain == runs_on and project.count("/") == 1:
        return workflow.using(f"{project}@{source.revision}"), "written"
    return workflow.fetching(*source), f"written; its job must be able to clone {source.url}"


def _gate_path(git: Git) -> str:
    """A team may have renamed our workflow, or put the Action into one of its own."""
    if read_file(git, WORKFLOW_PATH) is None:
        for file in sorted(Path(git.root, WORKFLOW_PATH).parent.glob("*.y*ml")):
            content = file.read_bytes()
            if _USES_US.search(content) and b"pull_request" in content:
                return file.relative_to(git.root).as_posix()
    return WORKFLOW_PATH


def _workflow_step(git: Git, domain: str, source: Source | None, needs_approval: bool) -> Step:
    path = _gate_path(git)
    existing = read_file(git, path)
    if existing is None:
        steps, said = _action_steps(domain, source)
        return Step(path, said, workflow.gate_workflow(steps, _default_branch(git), needs_approval).encode())
    if needs_approval and workflow.with_approval(existing) != existing:
        return Step(path, "switched on what `acceptance: approved` needs", workflow.with_approval(existing))
    return Step(path, "left as it is")


def _measures_step(git: Git, domain: str, source: Source | None, is_wanted: bool) -> Step:
    if read_file(git, MEASURES_PATH) is not None:
        return Step(MEASURES_PATH, "left as it is")
    if not is_wanted:
        return Step(MEASURES_PATH, "not written; for weekly measures and stats in a job summary, give --schedule")
    steps, said = _action_steps(domain, source)
    return Step(MEASURES_PATH, said, workflow.measures_workflow(steps).encode())


def _pipeline_step(git: Git, ours: Source | None) -> Step:
    source = ours.for_pip if ours and ours.is_hosted else UNKNOWN_SOURCE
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


def ci_steps(git: Git, host: str | None, source: Source | None, needs_approval: bool, on_schedule: bool) -> list[Step]:
    """Without `host`, the remote decides."""
    domain, _ = host_and_project(git.ask("remote", "get-url", _remote(git)) or "")
    host = host or _host_of(git, domain)
    if host == "github":
        return [_workflow_step(git, domain, source, needs_approval), _measures_step(git, domain, source, on_schedule)]
    if on_schedule:
        raise TheseusError("--schedule is for GitHub; elsewhere, schedule a job that runs `theseus survey` and `stats`")
    if host == "gitlab":
        return [_pipeline_step(git, source)]
    return [Step("CI job", f"not written, as {domain} is not known as a GitHub or a GitLab; if it is one, give --ci")]
