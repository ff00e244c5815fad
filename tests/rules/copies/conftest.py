import pytest

from theseus_guard import gate
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import FileChange
from theseus_guard.repo.snapshot import Snapshot


@pytest.fixture
def heard(snapshot_of):
    """Judges a change between files that are held in memory, and gives its findings and its questions."""

    def judged(before, after, questions=True):
        base = snapshot_of(before)
        base.commit = "base"  # without one, the change would be a first commit, which only warns
        files = snapshot_of({path: text for path, text in (before | after).items() if text is not None}).files
        head = Snapshot(base.store, None, files, base.settings)
        diff = [
            FileChange(
                path * (path in base.files), base.files.get(path, ""), path * (path in files), files.get(path, "")
            )
            for path in sorted(after)
        ]
        change = Change(base, head, diff, (base.settings, base.settings))
        return gate.judge([change], only=["duplicates"], questions=questions)

    return judged


@pytest.fixture
def levels(heard):
    """The findings and the questions as "level rule", sorted."""
    return lambda before, after: sorted(f"{found.level} {found.rule}" for found in heard(before, after))
