import pytest
import yaml

from theseus_guard.cli.init.pipeline import read_project, with_job
from theseus_guard.cli.init.source import Source

REQUEST, BRANCH = '$CI_PIPELINE_SOURCE == "merge_request_event"', "$CI_COMMIT_BRANCH"
DEFAULT = "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"
INCLUDED = {
    "ci/when.yml": b"workflow: {rules: [{if: $CI_MERGE_REQUEST_IID}]}\n",
    "ci/all.yml": b"include: [{local: /ci/jobs/*.yml}, ci/all.yml]\nstages: [.pre, lint, ship]\n",
    "ci/jobs/unit.yml": b"unit: {only: [merge_requests], script: !reference [.make]}\n",
    "ci/ours.yml": b"guard: {script: [theseus gitlab]}\n",
}


def added_job(text):
    project = read_project(text.encode(), INCLUDED, INCLUDED.get)
    content = with_job(text.encode(), project, "git+https://example.invalid/guard@v1")
    return content and yaml.safe_load(content)["theseus"], project


@pytest.mark.parametrize(
    ("text", "conditions", "stage"),
    [
        ("", [REQUEST, DEFAULT], "test"),
        ("unit: {script: [make]} # merge_requests\nstages: [build, test]", [BRANCH], "test"),
        ("unit: {except: [merge_requests]}", [BRANCH], "test"),
        (f"unit:\n  rules:\n    - {{if: '{REQUEST}', when: never}}", [BRANCH], "test"),
        ("unit:\n  rules:\n    - if: $CI_MERGE_REQUEST_IID == null", [BRANCH], "test"),
        (f".rules: &r [{{if: '{REQUEST}'}}]\nunit: {{rules: *r}}", [REQUEST, DEFAULT], "test"),
        (f"workflow:\n  rules:\n    - {{if: '{REQUEST}', when: never}}", [REQUEST, BRANCH], "test"),
        ("include: ci/when.yml", [REQUEST, BRANCH], "test"),
        ("include: {template: Workflows/MergeRequest-Pipelines.gitlab-ci.yml}", [REQUEST, BRANCH], "test"),
        ("include: [ci/all.yml]", [REQUEST, DEFAULT], "lint"),
        ("include: [ci/all.yml]\nstages: [own]", [REQUEST, DEFAULT], "own"),
        ("include: [{project: acme/ci, file: all.yml}]", [BRANCH], ".post"),
    ],
)
def test_job_runs_in_the_pipelines_that_the_project_has(text, conditions, stage):
    job, project = added_job(text)
    assert ([rule["if"] for rule in job["rules"]], job["stage"]) == (conditions, stage)
    assert project.may_hide_workflow_rules == (stage == ".post")


def test_job_in_an_included_file_is_not_added_again():
    assert added_job("include: ci/ours.yml")[0] is None


@pytest.mark.parametrize(
    "before", ["unit:\r\n  script: !reference [.a, b]\r\n", "spec:\n  inputs: {}\n---\nstages: [a]\n"]
)
def test_job_is_appended_once(before):
    after = with_job(before.encode(), read_project(before.encode(), (), None), "git+https://example.invalid/a@v1")
    job = yaml.safe_load(after.decode().removeprefix(before))["theseus"]
    assert job["variables"]["THESEUS_SOURCE"] == "git+https://example.invalid/a@v1"
    assert with_job(after, read_project(after, (), None), "other") is None


@pytest.mark.parametrize(
    ("url", "source"),
    [("git@host:a/b.git", "git+ssh://git@host/a/b.git@v1"), ("https://host:8443/a/b", "git+https://host:8443/a/b@v1")],
)
def test_pip_source(url, source):
    assert Source(url, "v1").for_pip == source
