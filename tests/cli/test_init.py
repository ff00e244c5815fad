import pytest

from scratch import CONFIG
from sources import FEE, FINE

HOOKS, WORKFLOW = ".pre-commit-config.yaml", ".github/workflows/theseus.yml"
FROM = ("--repo", "https://example.invalid/acme/theseus-guard.git", "--rev", "v1.10")
ENTRY = [f"- repo: {FROM[1]}", '  rev: "v1.10"', "  hooks:", "    - id: theseus"]
TREE = {
    "src/shop/__init__.py": "",
    "src/shop/api/a.py": FEE,
    "src/shop/core/b.py": FINE,
    "tools/[x]/c.py": "",
    "tests/t.py": "",
}


def entry(indent):
    return "".join(f"{indent}{line}\n" for line in ENTRY)


def test_sets_up_a_repository_that_passes_and_is_safe_to_run_twice(repo):
    repo.commit(TREE)
    assert "blessed 1 duplicate group" in repo.theseus("init", *FROM).stdout
    assert repo.read(CONFIG).split("\n", 2)[2] == "".join(
        f'  - name: "{name}"\n    paths: ["{pattern}"]\n'
        for name, pattern in [
            ("shop", "/src/shop/*.py"),
            ("api", "/src/shop/api/"),
            ("core", "/src/shop/core/"),
            ("tools", "/tools/"),
        ]
    )
    assert "uses: acme/theseus-guard@v1.10" in repo.read(WORKFLOW)
    assert repo.verdict() == repo.verdict("--all") == []
    assert repo.git("ls-files", "--others", "--modified") == ""
    repo.commit({"src/shop/api/c.py": FEE})
    assert not any(step["changed"] for step in repo.json("init", *FROM)["steps"])
    assert (repo.git("status", "--porcelain"), repo.verdict("--all")) == ("", ["block duplicate"])


OTHER = "-   repo: local  # ours\n    hooks: []\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "repos:\n" + entry("  ")),
        ("# soon\nrepos: []  # none\n", "# soon\nrepos:  # none\n" + entry("  ")),
        (
            f"# top\nrepos:\n{OTHER}\n# speed\nfail_fast: true\n",
            f"# top\nrepos:\n{OTHER}{entry('')}\n# speed\nfail_fast: true\n",
        ),
        ("repos:\n    - repo: meta\n      hooks: []", "repos:\n    - repo: meta\n      hooks: []\n" + entry("    ")),
        (f"\ufeffrepos:\n{OTHER}".replace("\n", "\r\n"), f"\ufeffrepos:\n{OTHER}{entry('')}".replace("\n", "\r\n")),
        ("repos:\n- repo: x\n  hooks: [{id: theseus-areas}]\n",) * 2,
    ],
)
def test_hook_is_added_by_inserting_lines(repo, before, after):
    repo.commit({HOOKS: before})
    repo.theseus("init", *FROM)
    assert repo.read(HOOKS) == after


def test_hook_is_added_to_a_flow_list(repo):
    repo.commit({HOOKS: "# top\nrepos: [{repo: meta, hooks: []}]\n"})
    repo.theseus("init", *FROM)
    assert all(part in repo.read(HOOKS) for part in ("# top", "repo: meta", "id: theseus"))


def test_unstaged_edits_stay_and_stay_unstaged(repo):
    repo.commit(TREE | {HOOKS: "repos: []\n"})
    repo.write({HOOKS: "# draft\nrepos: []\n", CONFIG: "exclude: [tools/]  # old"})
    repo.theseus("init", *FROM)
    assert repo.read(HOOKS).startswith("# draft\n")
    assert repo.read(CONFIG).startswith("exclude: [tools/]  # old\nareas:")
    assert (repo.git("show", f":{HOOKS}"), repo.read(CONFIG).count("tools")) == ("repos: []", 1)


def test_bad_config_stops_it_before_anything_is_written(repo):
    repo.commit(TREE | {HOOKS: "repos:\n\t- x\n"})
    assert f"{HOOKS}:2" in repo.theseus("init", expect=2).stderr
    assert repo.git("status", "--porcelain") == ""
