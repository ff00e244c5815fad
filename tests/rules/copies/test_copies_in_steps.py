"""A copy that is made over several commits, against a twin that catches up."""

import pytest

from scratch import Repo
from sources import FEE, FINE, SHELF_LIST, SHELVE, STEPS, renamed

NEAR, SIMILAR = ["block near-copy"], ["warn similar"]
ONE, LONG = {"a.py": FEE}, {"a.py": SHELF_LIST}
EDITED = renamed(SHELF_LIST, shelf_list="pick_list").replace("paged(waiting, page.size)", "waiting[: page.size]")
AUDITED = FINE.replace("    return", "    audit(today)\n    return")
PADDED = FINE.replace("    for", "    pass\n    for")
NAMESAKE = renamed(PADDED, fine="late_fee")
STEP_BY_STEP = {
    "the disguise is taken off": ([ONE, {"b.py": AUDITED}, {"b.py": FINE}], NEAR),
    "and padding is left": (
        [
            ONE,
            {"b.py": AUDITED.replace("    for", "    pass\n    for")},
            {"b.py": PADDED},
        ],
        NEAR,
    ),
    "one difference at a time": (
        [ONE, {"b.py": AUDITED.replace("min(", "max(")}, {"c.py": SHELVE}, {"b.py": AUDITED}, {"b.py": FINE}],
        NEAR,
    ),
    "under the twin's name": (
        [ONE, {"b.py": renamed(AUDITED, fine="late_fee")}, {"b.py": renamed(FINE, fine="late_fee")}],
        NEAR,
    ),
    "moved on the way": ([ONE, {"b.py": AUDITED}, {"b.py": None, "c/d.py": AUDITED}, {"c/d.py": FINE}], NEAR),
    "a twin catches up": (
        [{"a.py": FEE.replace("    return", "    audit(today)\n    return")}, {"b.py": AUDITED}, ONE, {"b.py": FINE}],
        SIMILAR,
    ),
    "a twin catches up after a move": (
        [
            {"a.py": FEE.replace("    return", "    audit(today)\n    return"), "b.py": AUDITED + SHELVE},
            ONE,
            {"b.py": SHELVE, "c.py": AUDITED},
            {"c.py": FINE},
        ],
        SIMILAR,
    ),
    "a revert": (
        [ONE, {"b.py": PADDED}, {"b.py": AUDITED.replace("    for", "    pass\n    for")}, {"b.py": PADDED}],
        [],
    ),
    "a large addition is reverted": (
        [ONE, {"b.py": NAMESAKE}, {"b.py": NAMESAKE.replace("    return", STEPS + "    return")}, {"b.py": NAMESAKE}],
        [],
    ),
    "a helper that was cut out catches up": (
        [
            ONE | {"b.py": AUDITED.replace("def fine(items, today):", "def bill(items, today):\n    check(items)")},
            {"b.py": "def bill(items, today):\n    check(items)\n    return fine(items, today)\n" + AUDITED},
            {"b.py": "def bill(items, today):\n    check(items)\n    return fine(items, today)\n" + FINE},
        ],
        SIMILAR,
    ),
    "begun in a sweep": (
        [ONE, {"b.py": AUDITED} | {f"m{n}.py": f"X = {n}\n" for n in range(50)}, {"b.py": FINE}],
        SIMILAR,
    ),
    "both were there from the start": ([ONE | {"b.py": AUDITED}, {"b.py": FINE}], SIMILAR),
    "a drift is undone": ([ONE, {"b.py": FINE}, {"b.py": AUDITED}, {"b.py": FINE}], SIMILAR),
    "a near copy loses a line": (
        [LONG, {"b.py": EDITED.replace("    return", "    audit(page)\n    return")}, {"b.py": EDITED}],
        [],
    ),
}


@pytest.mark.parametrize("name", STEP_BY_STEP)
def test_over_several_commits(repo, name):
    (*earlier, last), expected = STEP_BY_STEP[name]
    for files in earlier:
        repo.commit(files)
    repo.stage(last)
    assert repo.verdict() == expected


def test_an_accepted_copy_may_catch_up(repo):
    repo.commit(ONE)
    repo.stage({"b.py": PADDED})
    repo.theseus("accept", repo.findings()[0]["id"], "--reason", "the two will part ways")
    repo.commit()
    repo.stage({"b.py": FINE})
    assert repo.verdict() == SIMILAR


def test_what_a_merge_brought_in_was_not_written_there(repo):
    start = repo.commit(ONE)
    repo.commit({"b.py": FINE})
    drifted = repo.commit({"b.py": AUDITED})
    repo.git("checkout", "--quiet", "-b", "side", start)
    repo.commit({"c.py": SHELVE})
    repo.git("merge", "--quiet", "--no-edit", drifted)
    repo.stage({"b.py": FINE})
    assert repo.verdict() == SIMILAR


def test_a_shallow_clone_cannot_tell_a_copy_made_in_steps_and_warns(repo):
    repo.commit(ONE)
    (repo.path / ".git/shallow").write_text(repo.commit({"b.py": AUDITED}) + "\n")
    repo.stage({"b.py": FINE})
    assert repo.verdict() == SIMILAR


def test_a_shallow_clone_says_that_it_cannot_tell(repo, tmp_path):
    for files in (ONE, {"b.py": renamed(AUDITED, fine="late_fee")}, {"c.py": SHELVE}, {"b.py": FEE}):
        repo.commit(files)
    assert repo.verdict("--base", "HEAD^") == NEAR
    repo.git("clone", "--quiet", "--depth=2", repo.path.as_uri(), tmp_path / "shallow")
    (found,) = Repo(tmp_path / "shallow").findings("--base", "HEAD^")
    assert (found["level"], found["message"].endswith("try `git fetch --unshallow`")) == ("warn", True)
