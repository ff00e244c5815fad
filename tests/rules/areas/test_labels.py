from collections import Counter

import pytest

from theseus_guard.rules.areas.labels import renamed_areas


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("ax bb", {"a": "x"}),
        ("ab ba", {"a": "b", "b": "a"}),
        ("ax ax ay", {"a": "x"}),
        ("ax ax bx", {"a": "x"}),
        ("aa ax", {}),
        ("ab bb", {}),
    ],
    ids=["renamed", "swapped", "split under new names", "merged under a new name", "split", "merged"],
)
def test_renamed_areas(files, expected):
    """Each word is a file, by its old and its new area."""
    flows = Counter(map(tuple, files.split()))
    assert renamed_areas(flows, {old for old, _ in flows}, {new for _, new in flows}) == expected
