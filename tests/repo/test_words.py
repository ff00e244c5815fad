"""The text index, and the promise that rests on it: one verdict with an empty, a partial or a full cache."""

import os
import random
from itertools import pairwise

import pytest

from scratch import clean_environment
from sources import BARE_LABEL, FEE, FINE, LABEL, REMIND, REMIND_PASTED, SHELF_LIST, SHELVE, renamed
from theseus_guard import gate
from theseus_guard.repo import word_packs
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.copies import candidates, clones

FILLER = "# " + "lorem ipsum " * 700 + "\n"
FUNCTIONS = [FEE, FINE, SHELVE, LABEL, BARE_LABEL, SHELF_LIST, REMIND, REMIND_PASTED]
EDITS = [("min(", "max("), ("lower", "upper"), ("    return", "    pass\n    return"), ("25", "30"), ("", "")]


@pytest.fixture
def opened(repo, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", clean_environment())
    monkeypatch.setattr(word_packs, "_BYTES_WORTH_STORING", 1)  # so that small repositories store their packs too

    def workspace(cache="one"):
        os.environ["THESEUS_CACHE"] = str(tmp_path / cache)
        return Workspace(str(repo.path))

    return workspace


def test_finds_files_by_their_words(repo, opened):
    repo.commit(
        {"near.py": "Alpha.beta\n", "far.py": f"alpha\n{FILLER}beta\n", "one.py": "alpha_beta, beta\n", "x.go": "alpha"}
    )
    with opened() as workspace:
        words = workspace.snapshot().words("python")
        assert words.with_all(["alpha", "beta"]) == ["far.py", "near.py"]
        assert words.with_any(["alpha_beta", "lorem"]) == ["far.py", "one.py"]
        assert [len(words.with_any(["beta"], limit)) for limit in (2, 3)] == [0, 3]
        assert words.without(["one.py"]).with_most(["alpha", "beta"], "x.py", 0.4, limit=5) == ["near.py", "far.py"]
        assert words.only(["far.py", "one.py"]).with_all(["alpha"]) == ["far.py"]


def test_files_of_other_commits_change_no_answer(repo, opened):
    old = repo.commit({"a.py": "alpha\n", "b.py": "alpha\n\n", "c.py": "beta\n"})
    repo.commit({"a.py": None, "b.py": "beta, gamma\n"})
    with opened() as used, opened("fresh") as fresh:
        assert used.snapshot(old).words("python").with_any(["alpha"]) == ["a.py", "b.py"]
        one, other = (workspace.snapshot().words("python") for workspace in (used, fresh))
        assert one.with_any(["alpha"]) == []
        assert one.with_most(["beta", "gamma"], "", 0.1, 5) == other.with_most(["beta", "gamma"], "", 0.1, 5) != []


def test_a_cache_that_is_replaced_during_a_run_loses_no_word(repo, opened, tmp_path):
    repo.commit({"a.py": "alpha\n"})
    with opened() as workspace:
        words = workspace.snapshot().words("python")
        workspace.store.cache.close()
        for file in (tmp_path / "one").glob("facts-*"):
            file.write_bytes(b"not a database" * 100)
        assert words.with_any(["alpha"]) == ["a.py"]


def test_many_small_packs_are_packed_anew(repo, opened, monkeypatch):
    monkeypatch.setattr(word_packs, "_MOST_SMALL_PACKS", 2)
    for number in range(4):
        repo.commit({f"m{number}.py": f"alpha, word{number}\n"})
        with opened() as workspace:
            snapshot = workspace.snapshot()
            assert snapshot.words("python").with_any(["alpha"]) == sorted(snapshot.files)
    with opened() as workspace:
        assert len(workspace.store.word_packs.holding(dict.fromkeys(snapshot.files.values()).keys())) == 1


def random_file(chance):
    parts = [f"import {chance.choice('abc')}.m{chance.randrange(4)}\n"]
    for source in chance.sample(FUNCTIONS, chance.randint(1, 2)):
        parts += [FILLER] * chance.randrange(2)
        parts.append(renamed(source, book=chance.choice(["book", "volume"])).replace(*chance.choice(EDITS)))
    return "".join(parts)


@pytest.mark.parametrize("seed", range(4))
def test_one_verdict_whatever_the_cache_holds(repo, opened, seed):
    chance = random.Random(seed)
    paths = [f"{folder}/m{number}.py" for folder in "abc" for number in range(4)]
    commits = [repo.commit({path: random_file(chance) for path in chance.sample(paths, 3)}) for _ in range(6)]
    rules = set()
    for base, head in pairwise(commits):
        verdicts = []
        for cache in (f"empty-{head}", "partial", "full"):
            with opened(cache) as workspace:
                for commit in commits if cache == "full" else ():
                    assert workspace.snapshot(commit).sources
                verdicts.append(gate.judge(workspace.changes(base, head)))
        assert verdicts[0] == verdicts[1] == verdicts[2]
        rules |= {finding.rule for finding in verdicts[0]}
    assert len(rules) > 1


def test_the_text_filter_loses_no_duplicate(repo, opened):
    chance = random.Random(1)
    repo.commit({f"m{number}.py": random_file(chance) for number in range(40)})
    with opened() as workspace:
        snapshot = workspace.snapshot()
        groups = clones.duplicate_groups(list(snapshot.bodies(snapshot.sources)), snapshot.settings)
        assert len(groups) > 5
        for _, members in groups:
            for member in members:
                assert {twin.path for twin in members} <= set(
                    candidates.CandidateFiles(snapshot, ()).with_the_same_body(member)
                )
