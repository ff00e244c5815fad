"""An upgrade must never read facts that other code made."""

import shutil
import sys

import pytest

from scratch import PROJECT


@pytest.mark.parametrize(
    ("module", "renames"),
    [
        ("source/syntax/walker.py", True),
        ("source/languages/python/modules.py", True),
        ("rules/decisions/detectors/sets.py", True),
        ("model.py", True),
        ("output/sarif.py", False),
    ],
)
def test_an_edit_to_the_code_that_makes_entries_renames_the_cache(repo, module, renames):
    shutil.copytree(PROJECT / "src/theseus_guard", repo.path / "theseus_guard")
    ask = (sys.executable, "-c", "from theseus_guard.repo import cache; print(cache.extractor_version())")
    before = repo.run(*ask).stdout
    repo.write({f"theseus_guard/{module}": repo.read(f"theseus_guard/{module}") + "# edited\n"})
    after = repo.run(*ask).stdout
    assert len(before) == len(after) > 0
    assert (after != before) == renames
