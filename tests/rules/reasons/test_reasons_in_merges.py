import pytest

from sources import BARE_LABEL, LABEL, WHY

DROPPED = ["warn reason-dropped"]  # the other side has changed the function
OURS = BARE_LABEL.replace("    job =", "    job = other =")
BOTH = LABEL.replace("    job =", "    job = other =")


def merge(repo, start, topic, main, resolved):
    """Leaves the merge of `topic` into `main` staged."""
    repo.commit({"a.py": start})
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a.py": topic})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": main})
    repo.run("git", "merge", "--no-commit", "topic")
    repo.stage({"a.py": resolved})


@pytest.mark.parametrize(
    ("start", "topic", "main", "resolved", "expected"),
    [
        pytest.param(BARE_LABEL, LABEL, OURS, OURS, DROPPED, id="theirs lost"),
        pytest.param(BARE_LABEL, OURS, LABEL, OURS, DROPPED, id="ours lost"),
        pytest.param(BARE_LABEL, LABEL, OURS, BOTH, [], id="kept"),
        pytest.param(LABEL, BOTH, BARE_LABEL, OURS, [], id="an old one that the other side dropped"),
        pytest.param(LABEL, LABEL.replace(WHY, "    # Ready?\n" + WHY), BARE_LABEL, BARE_LABEL, [], id="only extended"),
    ],
)
def test_staged_and_committed_merge(repo, start, topic, main, resolved, expected):
    merge(repo, start, topic, main, resolved)
    assert repo.verdict("--only", "reasons") == expected
    repo.commit()
    assert repo.verdict("--only", "reasons", "--base", "HEAD^") == expected


def test_restored_in_the_merge_or_later_in_the_range(repo):
    merge(repo, BARE_LABEL, LABEL, OURS, OURS)
    base = repo.git("rev-parse", "HEAD")
    repo.theseus("restore")
    assert repo.read("a.py") == BOTH
    repo.commit({"a.py": OURS})
    repo.commit({"a.py": "import os\n" + OURS})
    assert [found["line"] for found in repo.findings("--base", base)] == [4]
    repo.theseus("restore", "--base", base)
    assert repo.read("a.py") == "import os\n" + BOTH
    repo.commit()
    assert repo.verdict("--base", base) == []


def test_accepted_in_the_merge_stays_accepted(repo):
    merge(repo, BARE_LABEL, LABEL, OURS, OURS)
    repo.theseus("accept", repo.findings()[0]["id"], "--reason", "the new firmware queues early jobs")
    assert repo.verdict() == ["accepted reason-dropped"]
    repo.commit()
    assert repo.verdict("--base", "HEAD^") == ["accepted reason-dropped"]
