"""Adds the job of `gitlab-ci.yml`, beside this file, to a project's `.gitlab-ci.yml`, so that it runs.

A job runs only in a kind of pipeline that the project has. It must not bring a new kind either: a merge request
pipeline of our job alone would take the place of the branch pipeline whose tests gate a merge today.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from importlib.resources import files
from typing import Any, NamedTuple

from theseus_guard.cli.init.yaml_edit import top_level, with_addition

PIPELINE_PATH = ".gitlab-ci.yml"
UNKNOWN_SOURCE = "git+GIT_URL@REV"
_ON_MERGE_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"'
_ON_BRANCHES = "$CI_COMMIT_BRANCH"
_ON_DEFAULT_BRANCH = "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"
_TRUE_OF_MERGE_REQUESTS = re.compile(r"""==\s*["']merge_request_event|CI_MERGE_REQUEST_\w+\b(?!\s*==\s*null)""")


class Project(NamedTuple):
    """The top level of each file of a pipeline. A later file overrides an earlier one."""

    files: list[dict[str, Any]]
    has_unread_includes: bool

    def setting(self, key: str) -> Any:
        return next((file[key] for file in reversed(self.files) if key in file), None)

    @property
    def has_workflow_rules(self) -> bool:
        workflows = [file.get("workflow") for file in self.files]
        return any(isinstance(workflow, dict) and "rules" in workflow for workflow in workflows)

    @property
    def may_hide_workflow_rules(self) -> bool:
        return self.has_unread_includes and not self.has_workflow_rules


def _includes(file: dict[str, Any]) -> list[dict[str, Any]]:
    given = file.get("include") or []
    includes = []
    for include in given if isinstance(given, list) else [given]:
        if isinstance(include, dict):
            includes.append(include)
        else:
            includes.append({"remote" if "://" in str(include) else "local": include})
    return includes


def read_project(content: bytes, paths: Collection[str], read: Callable[[str], bytes]) -> Project:
    """Follows the includes that lie in this repository, whose files are `paths`."""
    found, seen, has_unread_includes = [top_level(content, PIPELINE_PATH)], {PIPELINE_PATH}, False
    for file in found:  # which grows as includes are found
        for include in _includes(file):
            pattern = str(include.get("local", "")).removeprefix("./").removeprefix("/")
            matches = [path for path in paths if fnmatchcase(path, pattern)]
            if "Workflows/" in str(include.get("template")):
                found.append({"workflow": {"rules": []}})  # GitLab's own templates of workflow rules
            elif not matches:
                has_unread_includes = True
            found += [top_level(read(path), path) for path in matches if path not in seen]
            seen.update(matches)
    return Project(found[::-1], has_unread_includes)


def _mappings(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _mappings(item)


def _asks_for_merge_requests(job_or_rule: dict[str, Any]) -> bool:
    if "merge_requests" in str(job_or_rule.get("only")):
        return True
    return job_or_rule.get("when") != "never" and bool(_TRUE_OF_MERGE_REQUESTS.search(str(job_or_rule.get("if"))))


def _conditions(project: Project) -> list[str]:
    if project.has_workflow_rules:
        return [_ON_MERGE_REQUESTS, _ON_BRANCHES]  # those rules choose the pipelines, and the job runs in each
    if not any(project.files) or any(map(_asks_for_merge_requests, _mappings(project.files))):
        return [_ON_MERGE_REQUESTS, _ON_DEFAULT_BRANCH]
    return [_ON_BRANCHES]


def _stage(project: Project) -> str:
    listed = project.setting("stages")
    if not isinstance(listed, list):
        # Every pipeline has `.post`, and a job that needs nothing starts at once even there.
        return ".post" if project.has_unread_includes else "test"
    stages = [stage for stage in listed if isinstance(stage, str) and stage not in (".pre", ".post")]
    return stages[0] if stages and "test" not in stages else "test"


def _job_lines(source: str, stage: str, conditions: list[str]) -> list[str]:
    template = files("theseus_guard.cli.init").joinpath("gitlab-ci.yml").read_text(encoding="utf-8")
    job = template.partition("\n")[2].replace(json.dumps(UNKNOWN_SOURCE), json.dumps(source))
    if stage != "test":
        job = job.replace("stage: test", f"stage: {json.dumps(stage, ensure_ascii=False)}")
    rules = "".join(f"    - if: {condition}\n" for condition in conditions)
    return re.sub(r"(    - if: .*\n)+", rules, job).splitlines()


def with_job(content: bytes, project: Project, source: str) -> bytes | None:
    """Gives the pipeline with our job, or None if it runs Theseus Guard already."""
    if project.setting("theseus") or re.search(r"theseus[ -]g(itlab|uard)", str(project.files)):
        return None
    lines = _job_lines(source, _stage(project), _conditions(project))
    return with_addition(content, PIPELINE_PATH, ["", *lines] if any(project.files) else lines)
