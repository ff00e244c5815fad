"""Whatever a reason, a path or a name holds, the ledger reads it back unchanged."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from theseus_guard.ledger.entries import Acceptance, Blessing, parse_entry, render_entry
from theseus_guard.ledger.locks import parse_locks, render_locks
from theseus_guard.model import GroupMark

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
ODD = st.sampled_from("\x85\u2028\ufeff\r\n\t :?#-\"'\\")
texts = st.text(ODD | st.characters(codec="utf-8"), min_size=1, max_size=30).filter(str.strip)
groups = st.builds(GroupMark, st.lists(st.tuples(texts, texts), min_size=2, max_size=3).map(tuple), texts, st.just(()))


@seeded
@given(texts, texts, texts, st.none() | groups, st.integers(1, 3))
@example("a.py", "found", "one\x85two", None, 1)
def test_acceptance(path, message, reason, group, repeat):
    entry = Acceptance("d-1", "duplicate", path, message, reason, "", group, repeat)
    assert parse_entry(*render_entry(entry)) == entry


@seeded
@given(groups, texts)
def test_blessing(group, reason):
    assert parse_entry(*render_entry(Blessing(group, reason))) == Blessing(group, reason)


@seeded
@given(st.dictionaries(texts, st.binary(min_size=32, max_size=32).map(bytes.hex), min_size=1, max_size=3))
def test_locks(locks):
    assert parse_locks(render_locks(locks)) == locks
