from hashlib import sha256

import pytest

LOCKS, TEST = ".theseus/locks.yaml", "tests/test_fees.py"
BLOCK = ["block lock"]


@pytest.fixture
def locked(repo):
    repo.commit({TEST: "assert 1\n", "tests/data/case.json": "{}\n", "a.py": "A = 1\n"})
    repo.theseus("lock", "tests")
    assert repo.verdict() == []
    repo.commit()
    return repo


def test_lock_records_the_sha256_of_each_file_in_a_folder(locked):
    assert all(sha256(content).hexdigest() in locked.read(LOCKS) for content in (b"assert 1\n", b"{}\n"))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({TEST: "assert 2\n"}, BLOCK),
        ({TEST: None}, BLOCK),
        ({TEST: None, "tests/test_moved.py": "assert 1\n"}, [*BLOCK, "warn lock"]),
        ({LOCKS: None}, BLOCK * 2),
        ({"a.py": "A = 2\n", "b.py": "", "tools/new.py": ""}, []),
        ({"tests/conftest.py": ""}, ["warn lock"]),
        ({"tests/new/deep/conftest.py": ""}, ["warn lock"]),
    ],
)
def test_verdict(locked, files, expected):
    locked.stage(files)
    assert locked.verdict() == expected


def test_forged_digest_blocks(locked):
    locked.stage({LOCKS: locked.read(LOCKS).replace(sha256(b"{}\n").hexdigest(), "a" * 64)})
    assert locked.verdict() == BLOCK


def test_relock_needs_an_acceptance_which_covers_just_that_edit(locked):
    base = locked.git("rev-parse", "HEAD")
    locked.write({TEST: "assert 2\n"})
    locked.theseus("lock", TEST)
    (found,) = locked.findings()
    locked.theseus("accept", found["id"], "--reason", "the old figure was wrong")
    locked.commit()
    assert (locked.verdict("--base", base), locked.verdict("--all")) == (["accepted lock"], [])
    locked.commit({TEST: "assert 3\n"})
    assert locked.verdict("--base", base) == locked.verdict("--all") == BLOCK


def test_missing_file_locks_nothing(repo):
    repo.commit({TEST: ""})
    assert "nowhere.py: no such file" in repo.theseus("lock", TEST, "nowhere.py", expect=2).stderr
    assert repo.git("status", "--porcelain") == ""
