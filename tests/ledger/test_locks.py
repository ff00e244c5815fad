import pytest

from theseus_guard.ledger.locks import parse_locks, render_locks, with_locks
from theseus_guard.model import TheseusError

OLD, NEW = "a" * 64, "b" * 64
PLAIN = render_locks({"b.py": OLD, "d.py": OLD}).decode()
SAVED = {
    "comments": "# Ask first.\n" + PLAIN.replace("b.py", "b.py  # the judge") + "# The end.\n",
    "CRLF and BOM": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "no final newline": PLAIN.rstrip(),
    "not indented": PLAIN.replace("\n  ", "\n"),
    "flow": f"version: 1\nlocks: [{{path: b.py, sha256: {OLD}}}]  # one\n",
    "flow items": f"version: 1\nlocks:\n- {{path: b.py, sha256: {OLD}}}\n",
    "empty list": "version: 1\nlocks: []\n",
    "empty key": "locks:  # none yet\nversion: 1\n",
    "no key": "version: 1\n",
}


@pytest.mark.parametrize("saved", SAVED)
def test_adding_only_inserts(saved):
    before, wanted = SAVED[saved].encode(), dict.fromkeys(["a.py", "c: é #.py", "true"], NEW)
    after = with_locks(before, wanted)
    assert parse_locks(after) == parse_locks(before) | wanted
    remaining = iter(after)
    assert all(byte in remaining for byte in before)


def test_relocking_changes_one_digest_and_a_plain_file_stays_sorted():
    before = SAVED["comments"].encode()
    assert with_locks(before, {"b.py": NEW}) == before.replace(OLD.encode(), NEW.encode(), 1)
    wanted = dict.fromkeys(["a.py", "c.py", "e.py"], NEW)
    assert with_locks(PLAIN.encode(), wanted) == render_locks(parse_locks(PLAIN.encode()) | wanted)


def test_layout_that_cannot_be_edited_is_refused():
    with pytest.raises(TheseusError, match="cannot add to this layout"):
        with_locks(b"{version: 1}\n", {"a.py": NEW})
