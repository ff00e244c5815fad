import pytest

from theseus_guard.model import Finding, Place
from theseus_guard.rules.mends import with_mends


@pytest.fixture
def finding_in(snapshot_of):
    """Gives the snapshot, and the finding with its mend. A place is `path:name`, or `path:name:first-last`."""

    def place(snapshot, written):
        path, name, *lines = written.split(":")
        function = next(one for one in snapshot.functions(path) if one.qualified == name)
        first, last = map(int, lines[0].split("-")) if lines else (function.line, function.end_line)
        return Place(path, first, name, last)

    def finding(texts, copy, *twins):
        snapshot = snapshot_of(texts)
        here, related = place(snapshot, copy), tuple(place(snapshot, twin) for twin in twins)
        found = Finding("d-1", "duplicate", here.path, here.line, "", related, end_line=here.end_line)
        return snapshot, with_mends([found], snapshot)[0]

    return finding
