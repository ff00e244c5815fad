"""What the job gives back: exit code, outputs, annotations and files."""

import json
from pathlib import Path

import pytest

from action.job import checkout, merge_group, pull_request, push, run_action
from action.samples import WITH_REASON, WITHOUT_REASON, weigh
from scratch import CONFIG


def test_outputs_and_files_agree_with_the_command_line(repo, run, faulty):
    result = run(faulty)
    report = repo.json("report", "--base", faulty.base)
    files = {name: Path(result.outputs.pop(f"{name}-path")).read_bytes() for name in ("json", "markdown", "sarif")}
    share = str(report["verbatim"]["share"])
    counts = {"blocking": "2", "warnings": "0", "accepted": "0"}
    assert result.outputs == {"verdict": "block", **counts, "verbatim-share": share}
    assert json.loads(files["json"]) == report
    assert files["markdown"].decode() == result.summary
    assert [one["ruleId"] for one in json.loads(files["sarif"])["runs"][0]["results"]] == [
        "duplicate",
        "reason-dropped",
    ]
    assert "::error file=deck.py,line=1,endLine=6,title=Theseus Guard%3A duplicate::heft repeats weigh" in result.log
    assert repo.git("status", "--porcelain") == ""


def test_accept_command_in_the_comment_works_as_printed(hub, repo, run, faulty):
    run(faulty)
    for comment in hub.inline:
        repo.theseus(*comment["body"].split("`")[-2].replace('"…"', "deliberate").split()[1:])
    result = run(pull_request(faulty.base, repo.commit()))
    assert (result.code, result.outputs["accepted"]) == (0, "2")
    assert "::error" not in result.log


def test_report_only_passes_what_blocks_but_not_a_failure_to_measure(hub, run, faulty):
    result = run(faulty, INPUT_REPORT_ONLY="true")
    assert (result.code, result.outputs["verdict"]) == (0, "block")
    assert (result.log.count("::error"), result.log.count("::warning")) == (0, 2)
    assert "report only" in hub.bodies()[0]
    assert run(pull_request("e" * 40, faulty.head), INPUT_REPORT_ONLY="true").code == 2


def test_failure_to_measure_replaces_an_older_verdict(hub, repo, run, faulty):
    assert run(pull_request(faulty.base, faulty.base)).code == 0
    result = run(pull_request(faulty.base, repo.commit({CONFIG: "arias: []\n"})))
    assert (result.code, result.outputs) == (2, {"verdict": "error"})
    for text in (*hub.bodies(), result.summary):
        assert "could not check" in text
        assert f"{CONFIG}:1" in text


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"INPUT_COMMENT": "sometimes"}, "'comment' is 'sometimes'; it must be one of always"),
        ({"INPUT_WORKING_DIRECTORY": "absent"}, "absent does not exist"),
        ({"GITHUB_EVENT_NAME": "issues"}, "'issues' names no change"),
        ({"GITHUB_EVENT_NAME": "push"}, "lacks a valid 'repository'"),
        ({"GITHUB_EVENT_PATH": ""}, "GITHUB_EVENT_PATH is not set"),
    ],
)
def test_bad_setup_names_its_cause(run, variables, cause):
    result = run(merge_group("a" * 40, "b" * 40), **variables)
    assert (result.code, result.outputs) == (2, {"verdict": "error"})
    assert cause in result.log


def test_checkout_in_a_subfolder(hub, repo, faulty):
    variables = {"GITHUB_WORKSPACE": str(repo.path.parent), "INPUT_WORKING_DIRECTORY": repo.path.name}
    assert run_action(hub, repo, faulty, **variables).code == 1


def test_workers_import_nothing_from_the_checkout(hub, repo):
    base = repo.commit({"multiprocessing.py": "open('imported', 'w').close()\n"})
    bulk = {f"bulk_{n}.py": 'TEXT = """' + f"line {n}\n" * 45_000 + '"""\n' for n in range(4)}
    assert run_action(hub, repo, merge_group(base, repo.commit(bulk)), apart=True).code == 0
    assert not (repo.path / "imported").exists()


def test_alert_of_a_push_stays_until_the_copy_is_gone_or_accepted(repo, run):
    def alerts(before, after):
        results = json.loads(Path(run(push(before, after)).outputs["sarif-path"]).read_bytes())["runs"][0]["results"]
        return [(one["ruleId"], one["level"], one["partialFingerprints"]) for one in results]

    repo.stage({"cargo.py": weigh("weigh"), "pump.py": WITH_REASON})
    repo.theseus("bless")
    base, copied = repo.commit(), repo.commit({"deck.py": weigh("heft"), "pump.py": WITHOUT_REASON})
    later = repo.commit({"mast.py": "hoist()\n"})
    (alert,) = alerts(base, copied)
    assert (alert[:2], alerts(copied, later)) == (("duplicate", "error"), [alert])
    repo.theseus("accept", *alert[2].values(), "--all", "--reason", "the decks will differ")
    assert alerts(later, repo.commit()) == []


def test_old_fault_in_the_ledger_does_not_fail_a_push(repo, run):
    base = repo.commit({".theseus/ledger/groups/old.yaml": "version: 1\n"})
    result = run(push(base, repo.commit({"mast.py": "hoist()\n"})))
    assert (result.code, "only the findings of this push" in result.log) == (0, True)


def test_git_in_the_checkout_is_never_run(hub, repo, faulty):
    clone = checkout(repo, faulty.head)
    clone.write({"git": "#!/bin/sh\ntouch was-run\n"})
    (clone.path / "git").chmod(0o755)
    # Windows searches the current folder first, as this PATH does.
    assert run_action(hub, clone, faulty, PATH=f".:{clone.env['PATH']}").code == 1
    assert not (clone.path / "was-run").exists()
