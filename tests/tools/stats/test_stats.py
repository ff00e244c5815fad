import json

import pytest

from action.reader import Page
from review.inside import run_inside
from scratch import CONFIG
from sources import FEE, FINE, LABEL, SHELVE
from theseus_guard.cli import main


@pytest.fixture
def theseus(repo):
    def run(*arguments, expect=0):
        done = run_inside(main, list(arguments), repo, {})
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def on(day):
    return dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"2026-03-{day:02}T12:00:00Z")


def accept(theseus, reason):
    (finding,) = json.loads(theseus("check", "--format", "json", expect=1))["findings"]
    theseus("accept", finding["id"], "--reason", reason)


def test_history_of_a_team(repo, theseus):
    first = repo.commit({"a.py": FEE, "s.py": SHELVE, "label.py": LABEL}, **on(1))
    repo.commit({"before.py": FINE}, **on(2))
    set_up = repo.commit({".husky/pre-commit": "theseus-hook\n"}, **on(3))
    repo.git("checkout", "-qb", "topic")
    repo.stage({"t.py": SHELVE})
    accept(theseus, "kept apart, says @all")
    accepting = repo.commit(GIT_AUTHOR_NAME="Ada <b>", **on(4))
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "topic", **on(5))
    landing = repo.commit({"past.py": FEE, CONFIG: "version: 1\n"}, **on(10))

    stats = json.loads(theseus("stats", "--format", "json"))
    assert (stats["set_up"], stats["replayed"]) == (set_up, 2)
    assert stats["rules"] == {"duplicate": {"accepted": 1, "landed": 1, "landed_blocking": 1, "told": 0, "mended": 0}}
    assert [(one["commit"], one["author"][:3], one["date"]) for one in stats["accepted"]] == [
        (accepting, "Ada", "2026-03-04")
    ]
    assert [(one["commit"], one["path"]) for one in stats["landed"]] == [(landing, "past.py")]
    assert [(one["commit"], one["copies"], one["reasons"]) for one in stats["density"].values()] == [
        (first, 0, 1),
        (set_up, 1, 1),
        (landing, 3, 1),
    ]
    now = stats["density"]["now"]
    assert now["per_thousand_lines"]["copies"] == round(3000 / now["lines"], 2)

    for since, counts in (("2026-03-08", (0, 1)), ("2026-03-01", (1, 2))):
        row = json.loads(theseus("stats", "--since", since, "--format", "json"))["rules"]["duplicate"]
        assert (row["accepted"], row["landed"]) == counts
    assert "kept apart, says @all" in theseus("stats")
    assert "@all" not in Page(theseus("stats", "--format", "markdown")).prose


def test_retired_and_broken_entries_and_a_repository_with_little_history(repo, theseus):
    assert "no commits yet" in theseus("stats", expect=2)
    repo.commit({"a.py": FEE})
    assert "Nothing was accepted, landed or told" in theseus("stats")
    repo.stage({"b.py": FINE})
    accept(theseus, "for a while")
    repo.commit()
    repo.git("rm", "-rq", ".theseus", "b.py")
    repo.commit({".theseus/ledger/accepted/mine.yaml": "reason: it is fine\n"})
    stats = json.loads(theseus("stats", "--format", "json"))
    assert [one["reason"] for one in stats["accepted"]] == ["for a while"]
    assert "mine.yaml" in stats["problems"][0]


def test_date_that_is_none_is_refused(repo):
    assert "is not a date" in repo.theseus("stats", "--since", "last spring", expect=2).stderr
