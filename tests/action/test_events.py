"""Which commits each event judges, from the clone that a default checkout leaves."""

import json
from base64 import b64encode
from pathlib import Path

import pytest

from action.job import NO_COMMIT, checkout, merge_group, pull_request, push, run_action
from action.samples import WITH_REASON, WITHOUT_REASON, weigh
from scratch import Repo

UNKNOWN = "e" * 40


def judged_from(result):
    return json.loads(Path(result.outputs["json-path"]).read_bytes())["base"]


def add_empty_commits(repo, branch, number):
    commit = f"commit refs/heads/{branch}\ncommitter test <test@example.invalid> 2000000000 +0000\ndata 0\n"
    stream = f"{commit}from refs/heads/{branch}^0\n" + commit * (number - 1)
    assert repo.run("git", "fast-import", "--quiet", stdin=stream).returncode == 0
    return repo.git("rev-parse", branch)


def test_merge_base_far_behind_a_shallow_checkout(hub, repo, faulty):
    clone = checkout(repo, faulty.head)
    result = run_action(hub, clone, pull_request(add_empty_commits(repo, "main", 150), faulty.head))
    assert (result.code, judged_from(result)) == (1, faulty.base)
    assert (clone.git("rev-parse", "HEAD"), clone.git("status", "--porcelain")) == (faulty.head, "")


def test_older_common_ancestor_in_sight_is_not_taken_for_the_merge_base(hub, repo):
    root = repo.commit({"a.py": "a()\n"})
    fork = repo.commit({"b.py": "b()\n"})
    repo.git("checkout", "-qb", "topic")
    head = repo.commit({"c.py": "c()\n"})
    tip = add_empty_commits(repo, "main", 150)
    shortcut = repo.git("commit-tree", "-m", "side", "-p", root, f"{root}^{{tree}}")
    base = repo.git("commit-tree", "-m", "merge", "-p", tip, "-p", shortcut, f"{tip}^{{tree}}")
    repo.git("update-ref", "refs/heads/main", base)
    assert judged_from(run_action(hub, checkout(repo, head), merge_group(base, head))) == fork


def test_lagging_base_does_not_blame_the_pull_request_for_the_default_branch(hub, repo):
    lagging = repo.commit({"cargo.py": weigh("weigh")})
    tip = repo.commit({"deck.py": weigh("heft")})
    head = repo.commit({"mast.py": "hoist()\n"})
    test_merge = repo.git("commit-tree", "-m", "merge", "-p", tip, "-p", head, f"{head}^{{tree}}")
    repo.git("update-ref", "refs/pull/12/merge", test_merge)
    result = run_action(hub, checkout(repo, test_merge), pull_request(lagging, head), GITHUB_SHA=test_merge)
    assert (result.code, judged_from(result)) == (0, tip)


def test_guards_of_the_targets_tip_are_fetched_and_the_printed_command_meets_them(hub, repo):
    fork = repo.commit({"tests/test_a.py": "assert 1\n"})
    repo.git("checkout", "-qb", "topic")
    head = repo.commit({"tests/test_a.py": "pass\n"})
    repo.git("checkout", "-q", "main")
    repo.theseus("lock", "tests")
    tip = repo.commit()
    clone = checkout(repo, head)
    for event in (pull_request(fork, head), push(NO_COMMIT, head, "topic")):
        result = run_action(hub, clone, event)
        assert (result.code, judged_from(result), f"--base {tip[:12]}" in result.log) == (1, fork, True)


def test_request_that_is_merged_already_keeps_its_verdict(hub, repo, faulty):
    repo.git("branch", "-f", "main", "topic")
    assert run_action(hub, checkout(repo, faulty.head), faulty).code == 1


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_any_depth_of_checkout_has_the_history_that_shows_a_copy_made_in_steps(hub, repo, depth):
    repo.commit({"cargo.py": weigh("weigh")})
    repo.commit({"deck.py": weigh("heft").replace("    return", "    load = audit(load, crates)\n    return")})
    base, head = repo.commit({"mast.py": "hoist()\n"}), repo.commit({"deck.py": weigh("heft")})
    assert run_action(hub, checkout(repo, head, depth), push(base, head)).code == 1


def test_checkout_of_another_user_is_trusted_and_the_jobs_own_git_settings_still_count(hub, repo, faulty, tmp_path):
    clone = checkout(repo, faulty.head)
    clone.git("remote", "set-url", "origin", "alias:")
    settings = tmp_path / 'odd "name"'
    settings.write_text(f'[url "{repo.path.as_uri()}"] insteadOf = alias:\n[safe] directory = {repo.path}/.git\n')
    variables = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": str(settings)}
    assert "dubious ownership" in clone.run("git", "status", **variables).stderr
    assert run_action(hub, clone, faulty, **variables).code == 1


def test_full_clone_stays_full(hub, repo, faulty):
    clone = Repo.create(repo.path.parent / "full")
    clone.git("remote", "add", "origin", repo.path.as_uri())
    clone.git("fetch", "-q", "origin", "topic")
    assert run_action(hub, clone, merge_group(add_empty_commits(repo, "main", 150), faulty.head)).code == 1
    assert clone.git("rev-parse", "--is-shallow-repository") == "false"


@pytest.mark.parametrize("before", [NO_COMMIT, UNKNOWN], ids=["new branch", "old tip is gone"])
def test_push_without_an_old_tip_is_judged_against_the_default_branch(hub, repo, faulty, before):
    head = repo.commit({"mast.py": "hoist()\n"})
    result = run_action(hub, checkout(repo, head), push(before, head, "topic"))
    assert (result.code, judged_from(result), hub.requests) == (1, faulty.base, [])


def test_push_judges_its_own_commits_and_a_force_push_the_whole_branch(repo, run, faulty):
    head = repo.commit({"mast.py": "hoist()\n"})
    assert run(push(faulty.head, head, "topic")).code == 0
    assert run(push(faulty.head, head, "topic", forced=True)).code == 1


def test_push_that_merges_the_default_branch_answers_only_for_its_own_faults(hub, repo):
    repo.commit({"cargo.py": weigh("weigh"), "pump.py": WITH_REASON})
    repo.git("checkout", "-qb", "topic")
    old_tip = repo.commit({"mast.py": "hoist()\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"deck.py": weigh("heft")})
    repo.git("checkout", "-q", "topic")
    repo.git("merge", "-m", "catch up", "main")
    merged = repo.git("rev-parse", "HEAD")
    at_fault = repo.commit({"pump.py": WITHOUT_REASON})
    clone = checkout(repo, at_fault)
    result = run_action(hub, clone, push(old_tip, at_fault, "topic"))
    assert (result.code, result.outputs["blocking"], judged_from(result)) == (1, "1", old_tip)
    assert run_action(hub, clone, push(old_tip, merged, "topic")).code == 0


def test_push_to_a_branch_with_a_history_of_its_own(hub, repo):
    repo.commit({"mast.py": "hoist()\n"})
    repo.git("checkout", "-q", "--orphan", "site")
    old_tip, head = repo.commit({"pump.py": WITH_REASON}), repo.commit({"pump.py": WITHOUT_REASON})
    result = run_action(hub, checkout(repo, head), push(old_tip, head, "site"))
    assert (result.code, "old tip alone" in result.log) == (1, True)


def test_default_branch_is_never_compared_with_itself(hub, repo):
    head = repo.commit({"cargo.py": weigh("weigh"), "deck.py": weigh("heft")})
    clone = checkout(repo, head)
    first = run_action(hub, clone, push(NO_COMMIT, head))
    assert (first.code, first.outputs["warnings"]) == (0, "1")
    forced = run_action(hub, clone, push(UNKNOWN, head, forced=True))
    assert forced.code == 2
    assert "nothing to compare" in forced.summary


def test_only_a_deleted_branch_passes_without_a_head(run, faulty):
    assert run(merge_group(faulty.base, NO_COMMIT)).code == 2
    result = run(push(faulty.head, NO_COMMIT, "topic"))
    assert (result.code, result.outputs["verdict"]) == (0, "pass")
    assert "deletes its branch" in result.summary


def test_rebuild_label_makes_a_rewritten_reason_block(hub, repo, run):
    base = repo.commit({"pump.py": WITH_REASON})
    head = repo.commit({"pump.py": "def drain(pump, hold):\n    return pump.empty(hold)\n"})
    assert run(pull_request(base, head, ["rebuild", "theseus:other"])).code == 0
    declared = run(pull_request(base, head, ["bug", "theseus:rebuild"]))
    assert declared.code == 1
    assert "Declared move: rebuild" in declared.summary

    def take_the_label_off():
        hub.pull = pull_request(base, head).payload["pull_request"]

    assert run(pull_request(base, head, ["theseus:rebuild"]), take_the_label_off, GITHUB_RUN_ATTEMPT="2").code == 0


def test_fetch_sends_the_job_token_once_and_only_to_the_server(hub, repo, run, faulty):
    repo.git("remote", "add", "origin", f"{hub.url}/harbour/ships")
    repo.git("config", f"http.{hub.url}/.extraheader", "Authorization: basic left-by-the-checkout")
    secret = b64encode(b"x-access-token:job-token").decode()
    result = run(merge_group(UNKNOWN, faulty.head), INPUT_TOKEN="app-token")
    assert hub.requests[-1].authorizations == [f"basic {secret}"]
    assert secret not in result.log + result.summary
    run(merge_group(UNKNOWN, faulty.head), GITHUB_SERVER_URL=f"{hub.url}/elsewhere")
    assert hub.requests[-1].authorizations == ["basic left-by-the-checkout"]
