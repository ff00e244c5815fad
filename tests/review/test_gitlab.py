"""`theseus gitlab` and its job, with real git and real python-gitlab."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
import yaml

from action.job import NO_COMMIT, checkout
from action.reader import Page
from action.samples import WITH_REASON, accepted_copy, faulty_change
from review.gitlab_standin import NOTES, NUMBER, PROJECT_ID, REQUEST, TOKEN, serving
from review.inside import run_inside
from scratch import CONFIG
from theseus_guard.cli import main
from theseus_guard.cli.init.pipeline import read_project, with_job


@pytest.fixture
def lab():
    with serving() as server:
        yield server


def common(lab):
    project = {"CI_PROJECT_ID": PROJECT_ID, "CI_PROJECT_PATH": "harbour/ships", "CI_PROJECT_URL": f"{lab.url}/ships"}
    return project | {"CI_SERVER_URL": lab.url, "CI_DEFAULT_BRANCH": "main", "THESEUS_GITLAB_TOKEN": TOKEN}


def merge_request(base, head, **more):
    return {"CI_MERGE_REQUEST_IID": NUMBER, "CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "CI_COMMIT_SHA": head} | more


def branch(name, before, head, **more):
    return {"CI_COMMIT_BRANCH": name, "CI_COMMIT_BEFORE_SHA": before, "CI_COMMIT_SHA": head} | more


@pytest.fixture
def run(lab, repo, tmp_path):
    def job(variables, *flags, inside=repo):
        report = tmp_path / "quality.json"
        lab.head = lab.head or variables.get("CI_COMMIT_SHA")
        done = run_inside(main, ["gitlab", "--report", str(report), *flags], inside, common(lab) | variables)
        done.log = done.stdout + done.stderr
        assert "internal error" not in done.log
        done.rules = [issue["check_name"] for issue in json.loads(report.read_text())] if report.exists() else None
        return done

    return job


def test_one_note_follows_the_merge_request(lab, repo, run):
    base, head = faulty_change(repo)
    for _ in range(120):
        lab.add_note("a remark", "mate")
    lab.add_note("<!-- theseus-guard -->\npasted", "author")
    done = run(merge_request(base, head), inside=checkout(repo, head))
    assert (done.returncode, done.rules) == (1, ["duplicate", "reason-dropped"])
    (blocked,) = lab.bodies()
    assert f"{lab.url}/ships/-/blob/{head}/pump.py#L3" in Page(blocked).links
    lab.add_note(blocked)
    run(merge_request(base, head))
    lab.push(repo.commit({"pump.py": WITH_REASON, "deck.py": None}))
    done = run(merge_request(base, lab.head))
    assert (done.returncode, done.rules, lab.writes) == (0, [], ["POST", "DELETE", "PUT"])
    assert ["nothing blocks" in body for body in lab.bodies()] == [True]


def test_retried_job_of_an_older_commit_leaves_the_note_but_a_lagging_request_does_not(lab, repo, run):
    base, head = faulty_change(repo)
    lab.push("e" * 40)
    assert (run(merge_request(base, head)).returncode, lab.writes) == (1, [])
    lab.branch_tip = head
    run(merge_request(base, head))
    assert lab.writes == ["POST"]


@pytest.mark.parametrize(
    ("variables", "faults", "notes", "said"),
    [
        ({}, [("POST", NOTES, 502, True)], 1, "2 blocking"),
        ({}, [("GET", NOTES, 503, False), ("POST", NOTES, 429, False)], 1, "2 blocking"),
        ({}, [("POST", NOTES, 429, False)] * 3, 0, "GitLab answered 429"),
        ({"THESEUS_GITLAB_TOKEN": "expired"}, [], 0, "the scope `api`"),
        ({"THESEUS_GITLAB_TOKEN": ""}, [], 0, "THESEUS_GITLAB_TOKEN is not set"),
    ],
)
def test_verdict_and_report_need_no_note(lab, repo, run, variables, faults, notes, said):
    lab.faults = list(faults)
    done = run(merge_request(*faulty_change(repo), **variables))
    assert (done.returncode, len(done.rules), len(lab.bodies()), lab.faults) == (1, 2, notes, [])
    assert said in done.log


def test_without_the_extra_it_says_what_to_install(repo, run, monkeypatch):
    monkeypatch.delitem(sys.modules, "theseus_guard.review.gitlab.merge_request", raising=False)
    monkeypatch.setitem(sys.modules, "gitlab.client", None)
    done = run(merge_request(*faulty_change(repo)), "--report-only")
    assert (done.returncode, "its extra `gitlab`" in done.log) == (0, True)


def test_merged_result_is_judged_by_its_two_tips_and_a_scoped_label_declares_a_move(lab, repo, run):
    base, head = faulty_change(repo)
    lab.push(head)
    tips = {"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": head, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": base}
    assert run(merge_request("e" * 40, "f" * 40, **tips, CI_MERGE_REQUEST_LABELS="bug,theseus::untie")).returncode == 1
    assert "Declared move: untie" in lab.bodies()[0]


def test_side_branch_answers_for_all_its_commits_and_the_default_branch_for_one_push(lab, repo, run):
    base, faulty = faulty_change(repo)
    head = repo.commit({"mast.py": "hoist()\n"})
    requests = f"other/ships!3,harbour/ships!{NUMBER}"
    assert run(branch("topic", faulty, head, CI_OPEN_MERGE_REQUESTS=requests)).returncode == 1
    assert len(lab.bodies()) == 1
    assert run(branch("main", faulty, head)).returncode == 0
    done = run(branch("main", base, head))
    assert (done.returncode, done.rules) == (1, [])


def test_failure_to_check_replaces_an_older_verdict(lab, repo, run):
    base, head = faulty_change(repo)
    run(merge_request(base, head))
    lab.push(repo.commit({CONFIG: "arias: []\n"}))
    assert run(merge_request(base, lab.head)).returncode == 2
    assert ["could not check" in body for body in lab.bodies()] == [True]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "CI_COMMIT_SHA is not set; outside GitLab CI"),
        ({"CI_COMMIT_SHA": "a" * 40, "CI_COMMIT_TAG": "v1"}, "names no change"),
        (merge_request("--all", "a" * 40), "lack a valid commit id"),
    ],
)
def test_bad_setup_names_its_cause(run, variables, cause):
    done = run(variables)
    assert (done.returncode, cause in done.log) == (2, True)


def test_repository_text_starts_no_quick_action_and_makes_no_reference(lab, repo, run):
    text = "/* WHY: see SHIP-9, or else\n/merge\n/approve !12 ~bug %v1 @all\n*/\nmoor(rope);\n"
    base = repo.commit({"x\n/close/a.js": text})
    assert run(merge_request(base, repo.commit({"x\n/close/a.js": "moor(rope);\n"}))).returncode == 1
    (body,) = lab.bodies()
    assert "approve" in body
    assert not re.search(r"(?m)^\s*/", body)
    assert not re.search(r"[!~%@]\w", Page(body).prose)


def test_acceptance_counts_once_another_developer_approves_a_version_that_holds_it(lab, repo, run):
    base, copied, accepted, head = accepted_copy(repo)
    lab.push(copied)
    lab.approve("mate")
    lab.push(accepted)
    for name in ("author", "reporter", "stranger", "guard", "robot"):
        lab.approve(name)
    lab.add_note("approved this merge request", "mate")  # typed, and no approval
    lab.push(head)
    done = run(merge_request(base, head))
    assert done.returncode == 1
    assert re.findall(r"Approved by (.*)\.", done.log) == [
        "mate, but for a commit without these",
        "author, who is the author",
        "reporter, who has no write access",
        "stranger, who has no write access",
        "guard, which is a bot",
        "robot, which is a bot",
    ]
    assert "retry this job" in lab.bodies()[0]
    lab.approvers = []
    lab.approve("mate")
    assert run(merge_request(base, head)).returncode == 0

    lab.faults = [("GET", f"{REQUEST}/approvals", 500, False)] * 3
    assert "could not be read: GitLab answered 500" in run(merge_request(base, head)).log
    assert run(merge_request(base, head, THESEUS_GITLAB_TOKEN="")).returncode == 1
    assert "no open merge request" in run(branch("topic", NO_COMMIT, head)).log
    assert run(branch("main", base, head)).returncode == 0
    lab.approvers = []
    assert run(merge_request(base, head)).returncode == 1


def test_owner_of_a_personal_token_is_a_person_and_whoever_committed_the_acceptance_cannot_approve(lab, repo, run):
    base, _, accepted, _ = accepted_copy(repo)
    lab.bots = set()

    def verdict(**signature):
        repo.git("checkout", "-q", "--detach", accepted)
        repo.git("commit", "-q", "--amend", "--reset-author", "--no-edit", **signature)
        lab.push(repo.git("rev-parse", "HEAD"))
        lab.approvers = []
        lab.approve("guard")
        return run(merge_request(base, lab.head)).returncode

    assert verdict(GIT_AUTHOR_NAME="A mate") == 0
    assert verdict(GIT_AUTHOR_NAME="a Guard") == 1
    assert verdict(GIT_COMMITTER_EMAIL="1-old-name@users.noreply.gitlab.invalid") == 1


def test_branch_is_judged_by_the_tip_of_its_target_which_a_fork_fetches_from_the_project(lab, repo, run, tmp_path):
    fork_point, head = faulty_change(repo)
    repo.git("clone", "-q", "--bare", ".", tmp_path / "project.git")
    clone = checkout(repo, head)
    repo.git("checkout", "-q", "main")
    repo.commit({CONFIG: "rules: {duplicate: off}\n"})
    repo.git("push", "-q", tmp_path / "project.git", "main")
    variables = merge_request(fork_point, head, CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main")
    assert run(variables, inside=clone).rules == ["reason-dropped"]

    repo.git("reset", "-q", "--hard", fork_point)
    in_fork = variables | {"CI_PROJECT_ID": "99", "CI_MERGE_REQUEST_PROJECT_ID": PROJECT_ID}
    project = (tmp_path / "project").as_uri()
    assert run(in_fork | {"CI_MERGE_REQUEST_PROJECT_URL": project}, inside=clone).rules == ["reason-dropped"]
    done = run(in_fork | {"CI_MERGE_REQUEST_PROJECT_URL": f"{project}-private"}, inside=clone)
    assert (done.rules, "the fork's own main" in done.log) == (["duplicate", "reason-dropped"], True)
    assert run(variables | {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "gone"}, inside=clone).returncode == 2


def test_script_of_the_job_gives_the_report_that_the_job_declares(lab, repo, tmp_path):
    base, _ = faulty_change(repo)
    head = repo.commit({".theseus-cache/planted": ""})
    lab.push(head)
    job = yaml.safe_load(with_job(b"", read_project(b"", (), None), "git+https://example.invalid/guard@v1"))["theseus"]
    # In place of a new environment: this one, and a pip that only says what it was asked for.
    python, theseus = tmp_path / "bin/python", shlex.quote(str(Path(sys.executable).with_name("theseus")))
    python.parent.mkdir()
    python.write_text(f'#!/bin/sh\necho "$@"\n[ $3 != venv ] || (mkdir $4/bin && ln -s $0 {theseus} $4/bin)\n')
    python.chmod(0o755)
    script = "\n".join([*(f'export {name}="{value}"' for name, value in job["variables"].items()), *job["script"]])
    places = {"CI_PROJECT_DIR": str(repo.path), "TMPDIR": str(tmp_path), "PATH": f"{python.parent}:{repo.env['PATH']}"}
    done = repo.run("sh", "-ec", script, **common(lab), **merge_request(base, head), **places)
    assert (done.returncode, len(lab.bodies())) == (1, 1), done.stderr
    assert "theseus-guard[gitlab] @ git+https://example.invalid/guard@v1" in done.stdout
    assert list((repo.path / job["cache"]["paths"][0]).glob("*.sqlite"))
    assert not (repo.path / ".theseus-cache/planted").exists()
    report = json.loads(repo.read(job["artifacts"]["reports"]["codequality"]))
    assert report == json.loads(repo.theseus("check", "--base", base, "--format", "gitlab", expect=1).stdout)
