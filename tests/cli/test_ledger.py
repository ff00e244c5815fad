import re

import pytest

from scratch import CONFIG, areas
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE, renamed

PAIR = {"a.py": FEE, "b.py": FINE}
BLOCK, ACCEPTED = ["block duplicate"], ["accepted duplicate"]


def ledger(repo):
    return {path: repo.read(path) for path in repo.git("ls-files", ".theseus/ledger").split()}


def accept(repo, *flags):
    ids = [found["id"] for found in repo.findings(*flags) if found["level"] == "block"]
    repo.theseus("accept", *ids, "--reason", "billed by two teams", *flags)


def capped(source):
    return source.replace("min(", "capped(")


@pytest.fixture
def blessed(repo):
    repo.commit(PAIR)
    assert repo.verdict("--all") == BLOCK
    repo.theseus("bless")
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, []),
        ({"b.py": None, "x/c.py": renamed(FINE, fine="other")}, []),
        ({"a.py": capped(FEE), "b.py": capped(FINE)}, []),
        (
            {
                "a.py": None,
                "b.py": None,
                "p.py": capped(renamed(FEE, late_fee="p")),
                "q.py": capped(renamed(FEE, late_fee="q")),
            },
            [],
        ),
        ({"c.py": FEE}, BLOCK),
        ({"s.py": SHELVE, "t.py": SHELVE}, BLOCK),
        (
            {
                "a.py": None,
                "b.py": None,
                "s.py": renamed(SHELVE, shelve="late_fee"),
                "t.py": renamed(SHELVE, shelve="fine"),
            },
            BLOCK,
        ),
    ],
    ids=["as it is", "moved", "edited", "moved, renamed and edited", "grown", "new group", "other group, same names"],
)
def test_all_against_the_ledger(blessed, files, expected):
    blessed.stage(files)
    assert blessed.verdict("--all") == expected


def test_all_points_at_the_copy_that_the_ledger_lacks(blessed):
    blessed.stage({"0.py": FEE})
    assert [found["path"] for found in blessed.findings("--all")] == ["0.py"]


def test_ledger_outlives_a_parser_upgrade(blessed):
    blessed.stage(
        {path: re.sub(r"fingerprint: \w+", "fingerprint: f0", text) for path, text in ledger(blessed).items()}
    )
    blessed.stage({"b.py": None, "lib/b.py": FINE})
    assert blessed.verdict("--all") == []


def test_entry_is_readable(blessed):
    (text,) = [text for path, text in ledger(blessed).items() if "/groups/" in path]
    assert re.sub(r"f[0-9a-f]{16}", "F", text) == (
        "version: 1\ncopies: 2\nmembers:\n  - path: a.py\n    name: late_fee\n  - path: b.py\n    name: fine\n"
        "fingerprint: F\nuses: book daily_rate days due min waived\n"
    )


def test_bless_again_changes_nothing(blessed):
    blessed.theseus("bless")
    assert blessed.git("status", "--porcelain") == ""


def test_bless_only_tightens_without_a_reason(blessed):
    blessed.commit({"c.py": FEE})
    assert "Not recorded: 1 copy" in blessed.theseus("bless").stdout
    assert blessed.verdict("--all") == BLOCK
    blessed.theseus("bless", "--reason", "imported from the old system")
    assert blessed.verdict("--all") == []
    assert "imported from the old system" in "".join(ledger(blessed).values())
    blessed.commit({"c.py": None})
    blessed.theseus("bless")
    blessed.stage({"c.py": FEE})
    assert blessed.verdict("--all") == BLOCK


def test_empty_ledger_counts_as_one(repo):
    repo.commit({"a.py": FEE})
    repo.theseus("bless")
    repo.commit({"b.py": FINE})
    repo.theseus("bless")
    assert repo.verdict("--all") == BLOCK


def test_blessing_excuses_nothing_in_a_change(blessed):
    blessed.stage({"c.py": FEE})
    blessed.theseus("bless", "--reason", "please")
    assert blessed.verdict() == BLOCK


def test_acceptance_covers_one_copy_and_raises_the_allowance_by_one(blessed):
    base = blessed.git("rev-parse", "HEAD")
    blessed.stage({"c.py": FEE})
    accept(blessed)
    blessed.theseus("bless")
    assert (blessed.findings()[0]["reason"], blessed.verdict("--all")) == ("billed by two teams", [])
    blessed.commit()
    blessed.commit({"d.py": FEE})
    assert (blessed.verdict("--base", base), blessed.verdict("--all")) == (ACCEPTED + BLOCK, BLOCK)


def test_acceptance_follows_the_group_over_a_wider_range(repo):
    base = repo.commit({"x.py": "X = 1\n"})
    repo.commit({"z.py": FEE})
    repo.stage({"a.py": FINE})
    accept(repo)
    repo.commit()
    repo.commit({"z.py": capped(FEE), "a.py": None, "lib/m.py": capped(FINE)})
    assert repo.verdict("--base", base) == ACCEPTED


def test_spent_acceptance_cannot_be_reused_but_can_be_given_again(repo):
    repo.commit({"a.py": FEE})
    repo.stage({"b.py": FINE})
    accept(repo)
    repo.commit()
    repo.commit({"b.py": None})
    ((path, text),) = ledger(repo).items()
    repo.stage({"b.py": FINE, path: None, path.replace(".yaml", "-again.yaml"): text})
    assert repo.verdict() == BLOCK
    repo.stage({path: text, path.replace(".yaml", "-again.yaml"): None})
    accept(repo)
    assert repo.verdict() == ACCEPTED


def test_accept_any_rule_over_a_range(repo):
    base = repo.commit({"a.py": LABEL, "b.py": "", CONFIG: areas(one="a.py", two="b.py")})
    repo.commit({"a.py": BARE_LABEL, CONFIG: areas(one="*.py")})
    accept(repo, "--base", base)
    repo.commit()
    assert repo.verdict("--base", base) == ["accepted reason-dropped", "accepted relabel"]


def test_accept_stages_nothing_else(repo):
    repo.commit({"a.py": FEE, "c.py": ""})
    repo.stage({"b.py": FINE})
    repo.write({"c.py": "DRAFT = 1\n", "b.py": FINE + "DRAFT = 2\n"})
    accept(repo)
    assert repo.git("diff", "--name-only").split() == ["b.py", "c.py"]


@pytest.mark.parametrize(
    "arguments", [["d-000000", "--reason", "x"], ["ID", "--reason", " "], ["ID"], ["ID", "d-000000", "--reason", "x"]]
)
def test_bad_acceptance_writes_nothing(repo, arguments):
    repo.commit({"a.py": FEE})
    repo.stage({"b.py": FINE})
    identity = repo.findings()[0]["id"]
    repo.theseus("accept", *(identity if word == "ID" else word for word in arguments), expect=2)
    assert not (repo.path / ".theseus").exists()


def test_two_branches_add_entries_without_a_conflict(blessed):
    for branch, path in (("left", "c.py"), ("right", "d.py")):
        blessed.git("checkout", "-qb", branch, "main")
        blessed.stage({path: FEE})
        accept(blessed)
        blessed.commit()
    blessed.git("merge", "--no-commit", "left")
    assert ("block duplicate" not in blessed.verdict(), blessed.verdict("--all")) == (True, [])


@pytest.mark.parametrize("command", [["check"], ["check", "--all"], ["bless"]])
def test_conflict_markers_are_named(blessed, command):
    path = next(path for path in ledger(blessed) if "/groups/" in path)
    blessed.stage({path: "version: 1\n<<<<<<< HEAD\ncopies: 2\n=======\ncopies: 3\n>>>>>>> other\n"})
    assert f"{path}:2: conflict markers" in blessed.theseus(*command, expect=2).stderr


def test_two_branches_loosen_one_group_without_a_conflict(blessed):
    for branch, path in (("left", "c.py"), ("right", "d.py")):
        blessed.git("checkout", "-qb", branch, "main")
        blessed.stage({path: FEE})
        blessed.theseus("bless", "--reason", branch)
        blessed.commit()
    blessed.git("merge", "--no-edit", "left")
    assert blessed.verdict("--all") == []


def test_near_twins_that_converge_after_the_blessing_pass_and_a_new_copy_does_not(repo):
    repo.commit({"a.py": capped(FEE), "b.py": FINE})
    repo.theseus("bless")
    repo.commit()
    repo.commit({"b.py": capped(FINE)})
    assert repo.verdict("--all") == []
    repo.stage({"c.py": capped(FEE)})
    assert [found["path"] for found in repo.findings("--all")] == ["c.py"]


@pytest.mark.parametrize(
    ("before", "accepted", "instead"),
    [
        ({"a.py": FEE, "o.py": capped(FEE)}, {"b.py": FINE}, {"b.py": None, "c.py": capped(FINE)}),
        ({"a.py": LABEL, "b.py": LABEL}, {"a.py": BARE_LABEL}, {"a.py": LABEL, "b.py": BARE_LABEL}),
    ],
)
def test_acceptance_does_not_cover_a_lookalike(repo, before, accepted, instead):
    repo.commit(before)
    repo.stage(accepted)
    accept(repo)
    repo.stage(instead)
    assert [found["level"] for found in repo.findings()] == ["block"]


def test_acceptance_holds_when_the_range_rewords_or_renames_around_it(repo):
    base = repo.commit({"a.py": LABEL, "b.py": "", "c.py": "", CONFIG: areas(one="a.py", two="b.py c.py")})
    repo.commit({"a.py": LABEL.replace("ignores", "loses")})
    repo.stage({"a.py": BARE_LABEL, CONFIG: areas(one="a.py b.py", two="c.py")})
    accept(repo)
    repo.commit({CONFIG: areas(first="a.py b.py", two="c.py")})
    assert repo.verdict("--base", base) == ["accepted reason-dropped", "accepted relabel"]
