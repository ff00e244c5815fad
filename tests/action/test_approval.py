"""`acceptance: approved`: whose approval counts, and for which commit."""

import shutil
from typing import NamedTuple

import pytest

from action.job import AUTHOR, checkout, merge_group, pull_request, push, review, run_action
from action.reader import Page
from action.samples import accepted_copy
from action.standin import COLLABORATORS, REVIEWS, RUNS, Fault
from scratch import CONFIG, Repo, areas


class Commits(NamedTuple):
    base: str
    copied: str
    accepted: str
    head: str


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("approval") / "repo")
    return repo.path, Commits(*accepted_copy(repo))


@pytest.fixture
def commits(original, repo, hub):
    shutil.copytree(original[0], repo.path, dirs_exist_ok=True)
    hub.permissions = {AUTHOR: "admin", "mate": "write", "captain": "admin", "guest": "read", "robot[bot]": "write"}
    return original[1]


@pytest.mark.parametrize(
    ("reviews", "said"),
    [
        ([], "other than the author, cabin-boy, approves"),
        (["mate APPROVED accepted"], None),
        (["mate APPROVED head", "mate COMMENTED head", "captain CHANGES_REQUESTED head"], None),
        (["mate CHANGES_REQUESTED head", "mate APPROVED head", "mate PENDING head"], None),
        (["guest APPROVED head", "mate APPROVED copied", "captain APPROVED head"], None),
        (["mate APPROVED copied"], "mate, but for a commit without these"),
        (["mate APPROVED head", "mate CHANGES_REQUESTED head"], "Waiting"),
        (["mate APPROVED accepted", "mate DISMISSED head"], "Waiting"),
        (["mate COMMENTED head"], "Waiting"),
        ([f"{AUTHOR} APPROVED head"], "who is the author"),
        (["guest APPROVED head", "stranger APPROVED head"], "stranger, who has no write access"),
        (["robot[bot] APPROVED head"], "which is a bot"),
    ],
)
def test_which_reviews_count(hub, run, commits, reviews, said):
    for login, state, commit in map(str.split, reviews):
        hub.add_review(login, getattr(commits, commit), state)
    result = run(pull_request(commits.base, commits.head))
    assert (result.code, result.outputs["accepted"]) == ((1, "0") if said else (0, "1"))
    for text in (result.log, result.summary.replace("`", ""), hub.bodies()[0].replace("`", "")):
        assert said in text if said else "Waiting" not in text
    assert "theseus accept" not in "".join([result.log, *(comment["body"] for comment in hub.inline)])
    assert "@" not in Page(result.summary).prose


@pytest.mark.parametrize("people", [("mate", "robot[bot]"), (None, "mate")], ids=["author", "committer"])
def test_whoever_wrote_an_acceptance_cannot_approve_it_but_may_have_written_other_commits(hub, run, commits, people):
    hub.people = {commits.accepted: people, commits.copied: ("captain", "captain"), commits.head: ("captain", None)}
    hub.add_review("mate", commits.head)
    result = run(pull_request(commits.base, commits.head))
    assert (result.code, "mate, who wrote or committed the acceptance" in result.log) == (1, True)
    hub.add_review("captain", commits.head)
    assert run(pull_request(commits.base, commits.head)).code == 0


def test_last_submitted_review_stands_on_any_page_and_a_deleted_account_has_none(hub, run, commits):
    hub.add_review("mate", commits.head, "CHANGES_REQUESTED", minute=30)
    for _ in range(100):
        hub.add_review(None, commits.head, minute=1)
    hub.add_review("mate", commits.head, minute=20)
    assert run(pull_request(commits.base, commits.head)).code == 1
    hub.add_review("mate", commits.head, minute=40)
    assert run(pull_request(commits.base, commits.head)).code == 0


def test_entry_that_is_edited_after_the_approval_waits_again(hub, repo, run, commits):
    hub.add_review("mate", commits.head)
    entry = repo.git("ls-files", ".theseus/ledger")
    assert run(pull_request(commits.base, repo.commit({entry: repo.read(entry).replace("decks", "days")}))).code == 1


def test_approval_outlives_a_rebase_while_the_host_keeps_its_commit(hub, repo, commits):
    squashed = repo.git("commit-tree", "-m", "squash", "-p", commits.base, "HEAD^{tree}")
    clone = checkout(repo, squashed)
    hub.add_review("captain", "e" * 40)
    assert "a commit that cannot be found" in run_action(hub, clone, pull_request(commits.base, squashed)).summary
    hub.add_review("mate", commits.accepted)
    assert run_action(hub, clone, pull_request(commits.base, squashed)).code == 0


def test_setting_cannot_be_escaped_by_editing_it_or_by_branching_before_it(repo, run, commits):
    loosened = repo.commit({CONFIG: "acceptance: any\n"})
    assert run(pull_request(commits.base, loosened)).code == 1
    repo.git("checkout", "-q", "--detach", f"{commits.base}~")
    repo.git("cherry-pick", commits.copied, commits.accepted)
    assert run(pull_request(commits.base, repo.git("rev-parse", "HEAD"))).code == 1


def test_nobody_is_asked_by_default_or_once_the_change_is_past_review(hub, run, commits, repo):
    before_the_setting = repo.git("rev-parse", f"{commits.base}~")
    events = (pull_request(before_the_setting, commits.head), merge_group(commits.base, commits.head))
    assert [run(event).code for event in (*events, push(commits.base, commits.head))] == [0, 0, 0]
    assert [request for request in hub.requests if request.path == REVIEWS] == []


@pytest.mark.parametrize(
    ("faults", "token", "cause"),
    [
        ([Fault("GET", REVIEWS, 502)], "job-token", None),
        ([Fault("GET", REVIEWS, 502)] * 3, "job-token", "GitHub answered 502"),
        ([Fault("GET", COLLABORATORS, 500)] * 3, "job-token", "GitHub answered 500"),
        ([Fault("GET", REVIEWS, 403, "Forbidden")], "job-token", "pull-requests: read"),
        ([], "", "there is no token"),
    ],
)
def test_nothing_counts_while_github_cannot_be_asked(hub, run, commits, faults, token, cause):
    hub.add_review("mate", commits.head)
    hub.faults = list(faults)
    result = run(pull_request(commits.base, commits.head), GITHUB_TOKEN=token)
    assert result.code == (1 if cause else 0)
    assert (cause or "1 accepted") in result.log


@pytest.mark.parametrize(("reviewer", "code"), [("mate", 0), ("guest", 1)])
def test_fork_whose_token_may_not_read_permissions(hub, run, commits, reviewer, code):
    hub.read_only, hub.faults = True, [Fault("GET", COLLABORATORS, 403, "Must have push access")]
    hub.add_review(reviewer, commits.head)
    assert run(pull_request(commits.base, commits.head)).code == code


@pytest.mark.parametrize(
    ("state", "conclusion", "is_rerun"),
    [("APPROVED", "failure", True), ("DISMISSED", "success", True), ("APPROVED", "success", False)],
)
def test_review_reruns_the_check_of_the_last_push_if_that_now_differs(hub, run, commits, state, conclusion, is_rerun):
    hub.add_review("mate", commits.head, state)
    hub.add_run(1, "pull_request", "cancelled", commits.head)
    hub.add_run(2, "pull_request", conclusion, commits.head)
    hub.add_run(3, "pull_request", "failure", commits.head, workflow=2)
    hub.add_run(4, "pull_request_review", None, commits.head)
    run(review(commits.base, commits.head), GITHUB_RUN_ID="4")
    assert [path for _, path in hub.writes() if RUNS in path] == ([f"{RUNS}/2/rerun"] if is_rerun else [])


@pytest.mark.parametrize(
    ("event", "attempt", "rerun"), [(review, "1", [2, 1]), (review, "2", [2]), (pull_request, "1", [2])]
)
def test_green_run_reruns_every_red_run_from_a_review(hub, run, commits, event, attempt, rerun):
    hub.add_run(1, "pull_request", "failure", commits.head)
    hub.add_run(2, "pull_request_review", "failure", commits.head)
    hub.add_run(3, "pull_request_review", "success", commits.head)
    hub.add_run(4, "pull_request_review", None, commits.head)
    variables = {"GITHUB_RUN_ID": "4", "GITHUB_RUN_ATTEMPT": attempt}
    assert run(event(commits.base, commits.head), **variables).code == 1
    hub.add_review("mate", commits.head)
    assert run(event(commits.base, commits.head), **variables).code == 0
    assert [path for _, path in hub.writes() if RUNS in path] == [f"{RUNS}/{number}/rerun" for number in rerun]


def test_refused_rerun_names_the_permission_and_keeps_the_verdict(hub, run, commits):
    hub.add_review("mate", commits.head)
    hub.faults = [Fault("GET", RUNS, 403, "Resource not accessible by integration")]
    result = run(review(commits.base, commits.head))
    assert (result.code, "actions: write" in result.log) == (0, True)


def test_a_waiting_ruling_on_the_map_is_not_advised_again(repo, run):
    base = repo.commit(
        {CONFIG: "acceptance: approved\n" + areas(app="a/ b/"), "a/x.py": "X = 1\n", "b/y.py": "Y = 1\n"}
    )
    repo.stage({CONFIG: "acceptance: approved\n" + areas(a="a/", b="b/")})
    repo.theseus("accept", "--rule", "relabel", "--reason", "the first map was too coarse")
    done = run(pull_request(base, repo.commit()))
    assert (done.code, "Waiting" in done.summary, "theseus accept" in done.summary) == (1, True, False)
