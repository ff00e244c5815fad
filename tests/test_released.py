"""What a release stored and printed. Add a folder for a new format version, and never edit an old one.

The outputs leave out what may change between releases: ids, messages, commits and descriptions of method.
"""

import json
import shutil

import pytest

from scratch import PROJECT, Repo

RELEASES = sorted((PROJECT / "tests/released").iterdir())


def restricted(actual, recorded):
    """Fields may be added."""
    if isinstance(actual, dict) and isinstance(recorded, dict):
        if "related" in recorded:  # the closest twin now comes first
            paths = [place["path"] for place in recorded["related"]]
            actual = actual | {"related": sorted(actual["related"], key=lambda place: paths.index(place["path"]))}
        return {key: restricted(actual[key], recorded[key]) for key in actual if key in recorded}
    if isinstance(actual, list) and isinstance(recorded, list) and len(actual) == len(recorded):
        return list(map(restricted, actual, recorded))
    return actual


def replayed(release, path):
    repo = Repo.create(path)
    for side in ("base", "head"):
        shutil.copytree(release / side, repo.path, dirs_exist_ok=True, copy_function=shutil.copy)
        repo.commit()
    return repo


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_stored_files_open_and_outputs_keep_their_fields(release, tmp_path):
    repo = replayed(release, tmp_path / "repo")
    for command, recorded in json.loads((release / "outputs.json").read_text()).items():
        output = repo.json(*command.split(), expect=recorded["exit"])
        assert restricted(output, recorded["json"]) == recorded["json"], command


def test_named_and_dismissed_targets_keep_their_rulings(tmp_path):
    targets = replayed(RELEASES[1], tmp_path / "repo").json("targets")["targets"]
    assert {target["id"]: target["label"] for target in targets} == {
        "td-abe417f0": "finished states",
        "td-c60a048d": "line total",
        "tf-92f49375": "route",
        "tk-ecda33a9": "api ↔ core",
    }


@pytest.mark.parametrize("pattern", ["config.yaml", "locks.yaml", "ledger.yaml", "groups/*", "accepted/*"])
def test_newer_format_is_refused(pattern, tmp_path):
    repo = replayed(RELEASES[0], tmp_path / "repo")
    (file,) = (repo.path / ".theseus").rglob(pattern)
    repo.stage({file: file.read_text().replace("version: 1", "version: 99\nnovelty: true")})
    message = repo.theseus("check", "--all", expect=2).stderr
    assert f"{file.name}:1: format version 99 is newer than this release reads" in message
