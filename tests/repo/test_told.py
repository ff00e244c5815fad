import os
from types import SimpleNamespace

import pytest

from theseus_guard.messages import say
from theseus_guard.model import Finding
from theseus_guard.repo.told import MAX_BYTES, read_told, record_verdict

COPY = Finding("d-1", "duplicate", "shop/bill.py", 1, say("{} repeats {}", "secret_name", "total"))
REWORDED = COPY._replace(id="n-2", rule="near-copy")
BESIDE = COPY._replace(id="d-3", line=40)


@pytest.fixture
def git(tmp_path):
    return SimpleNamespace(common_dir=str(tmp_path), git_dir=str(tmp_path))


@pytest.mark.parametrize(
    ("verdicts", "states"),
    [
        ([("a", [COPY]), ("a", [COPY])], ["open"]),
        ([("a", [COPY]), ("a", [])], ["mended"]),
        ([("a", [COPY]), ("another base", [])], ["open"]),
        ([("a", [COPY]), ("a", []), ("a", [COPY])], ["open"]),
        ([("a", [COPY]), ("a", [COPY._replace(level="accepted")]), ("a", [])], ["accepted"]),
        ([("a", [COPY]), ("a", [REWORDED]), ("a", [])], ["reworded", "mended"]),
        ([("a", [COPY, BESIDE]), ("a", [BESIDE])], ["mended", "open"]),
        ([("agent", [COPY]), ("commit", [COPY]), ("commit", [])], ["mended"]),
        ([("a", [COPY._replace(level="accepted"), BESIDE._replace(rule="settings")])], []),
    ],
)
def test_what_became_of_a_finding(git, verdicts, states):
    for scope, findings in verdicts:
        record_verdict(git, scope, findings, findings)
    assert [one.state for one in read_told(git)] == states


def test_finding_that_was_not_told_is_not_counted(git):
    record_verdict(git, "a", [], [COPY])
    assert os.listdir(git.common_dir) == []


def test_record_is_private_bounded_and_holds_no_source(git, tmp_path):
    for batch in range(8):
        findings = [COPY._replace(id=f"d-{batch}-{number}") for number in range(500)]
        record_verdict(git, str(batch), findings, findings)
        (file,) = tmp_path.iterdir()
        assert file.stat().st_size <= MAX_BYTES
    ids = {one.finding for one in read_told(git)}
    assert ("d-0-0" in ids, "d-7-499" in ids) == (False, True)
    assert (file.stat().st_mode & 0o077, b"secret_name" in file.read_bytes()) == (0, False)


def test_damaged_or_unwritable_record_fails_no_hook(git, tmp_path):
    (tmp_path / "theseus-told").write_bytes(b'["d-0", "dup\n\xff\n[1]\n')
    record_verdict(git, "a", [COPY], [COPY])
    assert [one.finding for one in read_told(git)] == ["d-1"]
    git.common_dir = str(tmp_path / "missing")
    record_verdict(git, "a", [COPY], [COPY])
    assert read_told(git) == []
