"""`init --rev`."""

import pytest

from theseus_guard.cli.init.precommit import CONFIG_PATH, with_pin

GITHUB, ELSEWHERE = "https://github.com/acme/guard", "git@example.invalid:acme/guard.git"
WORKFLOW = ".github/workflows/theseus.yml"


@pytest.mark.parametrize("url", [GITHUB, ELSEWHERE])
def test_every_pin_moves_and_nothing_else_does(repo, init, url):
    repo.commit({".husky/pre-commit": "lint v1.0\n", "lefthook.yml": "", "prek.toml": "", CONFIG_PATH: ""})
    init("--repo", url, "--rev", "v1.1", "--schedule")
    init("--repo", url, "--rev", "v1.1", "--ci", "gitlab")
    repo.commit({WORKFLOW: repo.read(WORKFLOW) + "      - uses: other/action@v1.0\n"})
    before = {path: repo.read(path) for path in repo.git("grep", "-lF", "v1.1").split()}
    assert len(before) == 7
    assert init("--rev", "v2.2").count("moved to v2.2") == 7
    assert {path: repo.git("show", f":{path}") for path in before} == {
        path: text.replace("v1.1", "v2.2").strip() for path, text in before.items()
    }
    init()
    init("--repo", url.replace("acme", "fork"), "--rev", "v2.2")
    assert [path for path in before if "acme" in repo.read(path) or "v2.2" not in repo.read(path)] == []


@pytest.mark.parametrize(
    ("ours", "moved"),
    [
        (
            "- repo: u\n  rev: v1  # frozen: v0.9\n  hooks: [{id: theseus}]\n",
            '- repo: u\n  rev: "v2"\n  hooks: [{id: theseus}]\n',
        ),
        (
            "- {hooks: [{id: theseus-knots}], rev: 'v1', repo: u} # ours\n",
            '- {hooks: [{id: theseus-knots}], rev: "v2", repo: u} # ours\n',
        ),
        ("- {repo: local, hooks: [{id: theseus}]}\n",) * 2,
    ],
)
def test_another_hook_at_the_same_revision_stays(ours, moved):
    others = "# rev: v1\nrepos:\n- repo: other\n  rev: v1\n  hooks: []\n"
    assert with_pin((others + ours).encode(), CONFIG_PATH, None, "v2").decode() == others + moved


def test_action_is_not_pointed_at_a_name_that_belongs_to_another_host(repo, init):
    init("--repo", GITHUB, "--rev", "v1")
    repo.commit()
    assert "cannot name" in init("--repo", "https://gitlab.com/other/guard", "--rev", "v2", expect=2)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("flags", [["--repo", GITHUB], ["--rev", "v1'; echo"]])
def test_bad_flags_write_nothing(repo, init, flags):
    assert "--rev" in init(*flags, expect=2)
    assert repo.git("status", "--porcelain") == ""


def test_a_workflow_under_another_name_is_moved_and_not_written_again(repo, init):
    own = ".github/workflows/ci.yaml"
    steps = "on: pull_request\nsteps:\n  - uses: acme/theseus-guard@v1\n  - uses: acme/theseus-deploy@v1\n"
    repo.commit({own: steps})
    init("--repo", "https://github.com/acme/theseus-guard", "--rev", "v2")
    assert (repo.git("ls-files", ".github"), repo.read(own)) == (own, steps.replace("guard@v1", "guard@v2"))
