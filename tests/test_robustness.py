"""Seeded properties: a command writes nothing but its own edit, and no mangled source ends in an internal error."""

import os
import random

import pytest
from ruamel.yaml import YAML

from scratch import PROJECT, clean_environment
from sources import FEE, FINE, SHELVE
from theseus_guard.cli import main
from theseus_guard.ledger.entries import LEDGER_FOLDER
from theseus_guard.ledger.locks import LOCKS_PATH
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline

SAMPLES = YAML(typ="safe").load(PROJECT / "tests/source/languages/conformance.yaml")
SAMPLES.setdefault("tsx", SAMPLES["typescript"] | {"suffix": "tsx"})
DEBRIS = [
    *b'( ) { } [ ] < > " \' ` """ /* */ // # #if \\ $ @ , ; : . = => end <<A import'.split(),
    b"\r",
    b"\n",
    b"\xff",
    b"\t",
]


@pytest.fixture
def theseus(repo, monkeypatch):
    monkeypatch.setattr(os, "environ", clean_environment())
    monkeypatch.chdir(repo.path)
    return lambda *args: main(list(args))


def state(repo):
    """Each file on disk and in the index."""
    files = (file for file in repo.path.rglob("*") if file.is_file() and ".git" not in file.parts)
    disk = {("disk", file.relative_to(repo.path).as_posix()): file.read_bytes() for file in files}
    rows = (row.split("\t") for row in repo.git("ls-files", "--stage").splitlines())
    return disk | {("index", path): blob for blob, path in rows}


def changed(before, after):
    return {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}


def untidy(repo, rng):
    """Committed, staged, unstaged and untracked bytes of every kind, around a blessed group and a new copy."""
    names = [f"{folder}/{number}.txt" for folder in ("judge", "notes") for number in range(3)]
    decision = {f"{LEDGER_FOLDER}decisions/notes.txt": "kept\n", f"{LEDGER_FOLDER}README.md": "# Ours\r\n"}
    repo.commit({"a.py": FEE, "b.py": FINE, "c.py": SHELVE, **decision, **dict.fromkeys(names[:4], b"\xff\r\n")})
    repo.stage({"d.py": SHELVE, **{name: rng.randbytes(9) for name in rng.sample(names, 3)}})
    repo.write({name: rng.randbytes(9) for name in rng.sample(names, 4)})


@pytest.mark.parametrize("seed", range(3))
def test_commands_change_nothing_outside_their_edit(repo, theseus, seed):
    rng = random.Random(seed)
    untidy(repo, rng)
    comment = rng.choice(["# Ask first.\n", "\ufeff# Ask.\r\n", "---\n"])
    repo.write({LOCKS_PATH: f"{comment}version: 1\n"})
    commands = {
        ("bless", "--reason", "two regimes"): {"disk": (LEDGER_FOLDER + "groups/", LEDGER_FOLDER + "ledger.yaml")},
        ("accept", repo.findings()[0]["id"], "--reason", "two regimes"): {"disk": (LEDGER_FOLDER + "accepted/",)},
        ("lock", "judge"): {"disk": (LOCKS_PATH,), "index": (LOCKS_PATH, "judge/")},
    }
    for command, allowed in rng.sample(sorted(commands.items()), 3):
        before = state(repo)
        repo.write({".git/index.lock": ""})
        assert theseus(*command) == 2
        repo.write({".git/index.lock": None})
        assert state(repo) == before
        assert theseus(*command) == 0
        edits = changed(before, state(repo))
        assert edits
        assert [(side, path) for side, path in edits if not path.startswith(allowed.get(side, allowed["disk"]))] == []
    assert repo.read(LOCKS_PATH).startswith(f"{comment}version: 1\n")


@pytest.mark.parametrize("second", ["typo", "empty", "ignored.txt", ".."])
def test_lock_that_fails_changes_nothing(repo, theseus, second):
    repo.commit({"judge/a.py": "X = 1\n", ".gitignore": "ignored.txt\n"})
    repo.write({"judge/a.py": "X = 2\n", "ignored.txt": ""})
    (repo.path / "empty").mkdir()
    before = state(repo)
    assert theseus("lock", "judge", second) == 2
    assert state(repo) == before


@pytest.mark.parametrize("unreadable", [FINE.replace("in items:", "in (items"), FINE.encode("utf-16")])
def test_bless_keeps_the_entry_of_a_copy_that_it_cannot_read(repo, theseus, unreadable):
    repo.commit({"a.py": FEE, "b.py": FINE})
    theseus("bless")
    repo.commit({"b.py": unreadable})
    before = state(repo)
    assert theseus("bless") == 0
    assert state(repo) == before


def test_bless_keeps_an_acceptance_until_its_copy_is_gone_from_the_disk_too(repo, theseus):
    repo.commit({"a.py": FEE})
    repo.stage({"b.py": FINE})
    theseus("accept", repo.findings()[0]["id"], "--reason", "two regimes")
    repo.git("rm", "--cached", "b.py")
    accepted = repo.path / LEDGER_FOLDER / "accepted"
    theseus("bless")
    assert len(list(accepted.glob("*"))) == 1
    repo.write({"b.py": None})
    theseus("bless")
    assert list(accepted.glob("*")) == []


def sample(name):
    row = SAMPLES[name]
    steps = "\n".join(row["step"].replace("CALL", callee).replace("OP", "+") for callee in ("pack", "weigh", "send"))
    script = row["source"].replace("STEPS", steps).replace("WHY", "Last, because of PAY-481.")
    return row.get("around", "SCRIPT").replace("SCRIPT", script).encode()


def mangled(rng, name):
    content = rng.choice([sample(name), SAMPLES[name]["imports"].encode() + sample(name)])
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 1, 3, 30, 300])
        content = content[:start] + rng.choice([b"", rng.choice(DEBRIS), content[start:end] * 2]) + content[end:]
    return content


@pytest.mark.parametrize("name", SAMPLES)
def test_mangled_source_is_read_and_its_errors_are_placed(name):
    rng, broken = random.Random(name), 0
    for content in (mangled(rng, name) for _ in range(60)):
        facts = read_facts(LANGUAGES[name], content)
        read_outline(LANGUAGES[name], content, include_tests=False)
        assert bool(facts.broken) == bool(facts.error_line), content
        assert all(1 <= first <= last <= len(content.splitlines()) + 1 for first, last in facts.broken), content
        broken += len(facts.broken)
    assert broken


@pytest.mark.parametrize("seed", range(2))
def test_change_to_mangled_source_is_judged(repo, theseus, capsys, seed):
    rng = random.Random(seed)
    names = {f"a{copy}/{name}.{SAMPLES[name]['suffix']}": name for name in SAMPLES for copy in range(2)}
    repo.commit({path: rng.choice([sample(name), mangled(rng, name)]) for path, name in names.items()})
    repo.stage({path: mangled(rng, name) for path, name in names.items()})
    for command in (["report"], ["check", "--all"], ["knots"], ["bless"]):
        assert theseus(*command) in (0, 1), capsys.readouterr().err
