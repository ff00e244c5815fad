"""The parser of `git diff --raw -z` gives back any files, whatever their names look like."""

from hypothesis import given, settings
from hypothesis import strategies as st

from theseus_guard.repo.git import FileChange, decode, encode, parse_raw_diffs

NO_ID = "0" * 40
paths = st.sampled_from([":100644 x", "\n:a", "a\tb"]) | st.binary(min_size=1).filter(lambda raw: 0 not in raw).map(
    decode
)
old_ids, new_ids = st.sampled_from(["a" * 40, "b" * 40]), st.sampled_from(["c" * 40, "d" * 40])
nothing = st.just("")
files = st.one_of(
    st.builds(FileChange, nothing, nothing, paths, new_ids),
    st.builds(FileChange, paths, old_ids, nothing, nothing),
    st.builds(FileChange, paths, old_ids, paths, new_ids),
    st.builds(lambda path, old, new: FileChange(path, old, path, new), paths, old_ids, new_ids),
)


def as_git_writes(file):
    names = list(dict.fromkeys(filter(None, [file.old_path, file.path])))
    modes = " ".join("100644" if path else "000000" for path in (file.old_path, file.path))
    status = "R090" if len(names) == 2 else "M"
    return "\0".join([f":{modes} {file.old_id or NO_ID} {file.id or NO_ID} {status}", *names, ""])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(files, max_size=4), max_size=3))
def test_a_log_of_any_files(commits):
    expected = [(f"{number} subject", changed) for number, changed in enumerate(commits)]
    log = "".join(
        f"{header}\0" + "\n" * bool(changed) + "".join(map(as_git_writes, changed)) for header, changed in expected
    )
    assert list(parse_raw_diffs(encode(log))) == [("", []), *expected]


def test_links_and_submodules_are_left_out():
    rows = f":120000 120000 {'a' * 40} {'b' * 40} M\0link\0:000000 160000 {NO_ID} {'c' * 40} A\0module\0"
    assert list(parse_raw_diffs(rows.encode())) == [("", [])]
