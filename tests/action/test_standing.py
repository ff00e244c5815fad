"""A run on a schedule."""

import json
from pathlib import Path

import pytest

from action.job import Event, checkout, run_action
from action.reader import Page
from action.samples import weigh


@pytest.mark.parametrize("name", ["schedule", "workflow_dispatch"])
def test_scheduled_run_measures_the_whole_history_and_passes(hub, repo, name):
    repo.commit({"cargo.py": weigh("weigh")})
    repo.commit({"@all <b>/deck.py": weigh("heft")})
    head = repo.commit({"mast.py": "hoist()\n"})
    result = run_action(hub, checkout(repo, head), Event(name, {}, head, head))
    assert (result.code, result.outputs["verdict"], hub.requests) == (0, "pass", [])
    assert all(title in result.summary for title in ("Trend", "Next targets", "heft", "Landed, though it blocks"))
    assert "@all" not in Page(result.summary).prose
    data = json.loads(Path(result.outputs["json-path"]).read_text())
    assert [sample["duplicates"] for sample in data["survey"]["trend"]] == [0, 1, 1]
    assert Path(result.outputs["survey-path"]).read_text().startswith("<!doctype html>")
