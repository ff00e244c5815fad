import pytest
import yaml

from scratch import CONFIG
from sources import FEE, FINE
from theseus_guard.area_map import UNMAPPED, AreaMap
from theseus_guard.settings import parse_settings

HOOKS, WORKFLOW = ".pre-commit-config.yaml", ".github/workflows/theseus.yml"
FROM = ("--repo", "https://github.com/acme/theseus-guard.git", "--rev", "v1.10")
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
    areas = AreaMap(parse_settings(repo.read(CONFIG).encode()).areas)
    assert len({areas.area_of(path) for path in TREE if not path.startswith("tests/")} - {UNMAPPED}) == 4
    assert "uses: acme/theseus-guard@v1.10" in repo.read(WORKFLOW)
    assert repo.verdict() == repo.verdict("--all") == []
    assert repo.git("ls-files", "--others", "--modified") == ""
    repo.commit({"src/shop/api/c.py": FEE})
    assert not any(step["changed"] for step in repo.json("init", *FROM)["steps"])
    assert (repo.git("status", "--porcelain"), repo.verdict("--all")) == ("", ["block duplicate"])


FLOW_ENTRY = f'{{"repo": "{FROM[1]}", "rev": "v1.10", "hooks": [{{"id": "theseus"}}]}}'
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
        ("repos: [{repo: meta}, # ours\n]", f"repos: [{{repo: meta}}, {FLOW_ENTRY}, # ours\n]"),
        ("---\n# none yet\n...\n", f"---\n# none yet\nrepos:\n{entry('  ')}...\n"),
        ("repos:\n- repo: x\n  hooks: [{id: theseus-areas}]\n",) * 2,
    ],
)
def test_hook_is_added_by_inserting_lines(repo, init, before, after):
    repo.commit({HOOKS: before})
    init(*FROM)
    assert repo.read(HOOKS) == after


@pytest.mark.parametrize("path", ["prek.toml", ".pre-commit-config.yml"])
def test_hook_joins_the_file_that_prek_reads(repo, init, path):
    repo.commit({path: ""})
    assert "`prek install`" in init(*FROM)
    assert ("theseus" in repo.read(path), (repo.path / HOOKS).exists()) == (True, False)
    assert repo.run("prek", "validate-config", path, PREK_HOME=str(repo.path.parent / "prek")).returncode == 0


@pytest.mark.parametrize("scripts", [["bin/setup"], ["shop/tools/seed", "shop/run", "run"], ["v1.2/run", "a.b/c/d"]])
def test_scripts_without_a_suffix_get_an_area_like_any_source(repo, init, scripts):
    repo.commit({"shop/a.py": FEE, "shop/core/b.py": "", "c.py": ""} | dict.fromkeys(scripts, "#!/bin/sh\necho hi\n"))
    init(*FROM)
    areas = AreaMap(parse_settings(repo.read(CONFIG).encode()).areas)
    assert UNMAPPED not in map(areas.area_of, scripts)
    assert areas.area_of("shop/a.py") != areas.area_of("c.py")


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


@pytest.mark.parametrize("is_blessed", [False, True])
def test_busy_index_leaves_everything_as_it_was_and_a_second_run_does_it_all(repo, init, is_blessed):
    repo.commit(TREE | {HOOKS: "repos: []\n"})
    if is_blessed:
        repo.theseus("bless")
        repo.commit()
    repo.write({".git/index.lock": ""})
    assert "index.lock" in init(*FROM, expect=2)
    repo.write({".git/index.lock": None})
    assert repo.git("status", "--porcelain") == ""
    init(*FROM)
    assert repo.git("ls-files", "--others", "--modified") == ""
    assert {HOOKS, CONFIG, WORKFLOW} <= set(repo.git("diff", "--cached", "--name-only").split())
    assert repo.verdict("--all") == []


def test_ledger_of_a_run_that_was_killed_is_staged(repo, init):
    repo.commit(TREE)
    repo.theseus("bless")
    repo.git("reset", "--quiet")
    init(*FROM)
    assert repo.verdict("--all") == []


def test_edits_that_git_was_told_to_overlook_are_not_staged(repo, init):
    repo.commit({HOOKS: "repos: []\n"})
    repo.git("update-index", "--assume-unchanged", HOOKS)
    repo.write({HOOKS: "# private\nrepos: []\n"})
    assert "not staged" in init(*FROM)
    assert repo.git("show", f":{HOOKS}") == "repos: []"


def test_files_outside_a_sparse_checkout_are_not_replaced(repo, init):
    repo.commit(TREE | {WORKFLOW: "name: ours\n", CONFIG: "exclude: [tools/]\n"})
    repo.git("sparse-checkout", "set", "src")
    init(*FROM)
    assert repo.git("status", "--porcelain", "--", WORKFLOW, CONFIG) == ""


def test_linked_config_stays_a_link_and_its_target_is_staged(repo, init):
    repo.write({"tools/hooks.yaml": "repos: []\n"})
    (repo.path / HOOKS).symlink_to("tools/hooks.yaml")
    repo.commit()
    init(*FROM)
    assert (repo.path / HOOKS).is_symlink()
    assert "id: theseus" in repo.git("show", ":tools/hooks.yaml")


@pytest.mark.parametrize("settings", ["exclude: [tools/]\n...\n", "  exclude: [tools/]\n", "{exclude: [tools/]}"])
def test_map_is_added_to_settings_of_any_layout(repo, init, settings):
    repo.commit(TREE | {CONFIG: settings})
    init(*FROM)
    written = yaml.safe_load(repo.read(CONFIG))
    assert (written["exclude"], [area["name"] for area in written["areas"]]) == (["tools/"], ["api", "core", "src"])


PIPELINE = ".gitlab-ci.yml"


@pytest.mark.parametrize(
    ("remote", "there", "flags", "written"),
    [
        ("git@github.com:acme/shop.git", PIPELINE, [], [WORKFLOW]),
        ("https://gitlab.com/acme/team/shop.git", "README", [], [PIPELINE]),
        ("ssh://git@gitlab.acme.invalid:2222/acme/shop", "README", [], [PIPELINE]),
        ("https://git.acme.invalid/github/shop", PIPELINE, [], [PIPELINE]),
        ("https://git.acme.invalid/gitlab/shop", ".github/CODEOWNERS", [], [WORKFLOW]),
        ("https://git.acme.invalid/acme/shop", "README", [], []),
        ("https://git.acme.invalid/acme/shop", "README", ["--ci", "gitlab"], [PIPELINE]),
        ("https://gitlab.com/acme/shop", "README", ["--no-workflow"], []),
        ("/srv/gitlab/shop", "README", [], [WORKFLOW]),
    ],
)
def test_ci_job_fits_the_remote(repo, init, remote, there, flags, written):
    repo.commit({there: "# ours\n"})
    repo.git("remote", "add", "origin", remote)
    init(*FROM, *flags)
    assert repo.git("diff", "--cached", "--name-only", "--", WORKFLOW, PIPELINE).split() == written
    repo.commit()
    init(*FROM, *flags)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("remote", "source", "uses"),
    [
        ("git@github.com-work:acme/shop", "git@github.com:tools/guard.git", "tools/guard@v1"),
        ("https://github.acme.invalid/acme/shop", "https://github.acme.invalid/tools/guard", "tools/guard@v1"),
        ("https://github.acme.invalid/acme/shop", "https://github.com/tools/guard", "./.theseus-guard"),
        ("https://github.com/acme/shop", "https://gitlab.com/tools/guard.git", "./.theseus-guard"),
        ("https://github.com/acme/shop", "file:///srv/tools/guard", "OWNER/theseus-guard@REF"),
    ],
)
def test_uses_names_only_a_repository_of_the_same_github(repo, init, remote, source, uses):
    repo.git("remote", "add", "origin", remote)
    init("--repo", source, "--rev", "v1")
    assert yaml.safe_load(repo.read(WORKFLOW))["jobs"]["theseus"]["steps"][-1] == {"uses": uses}


def test_reviews_start_runs_and_may_rerun_checks_only_once_approval_is_needed(repo, init):
    def for_approval():
        init(*FROM)
        workflow = yaml.safe_load(repo.read(WORKFLOW))
        return "pull_request_review" in workflow[True], workflow["permissions"].get("actions")

    assert for_approval() == (False, None)
    repo.commit({CONFIG: "acceptance: approved\n"})
    assert for_approval() == (True, "write")
    repo.commit({WORKFLOW: None})
    assert for_approval() == (True, "write")


def test_measures_on_a_schedule_are_offered_and_get_a_workflow_of_their_own(repo, init):
    measures = ".github/workflows/theseus-measures.yml"
    assert ("--schedule" in init(*FROM), (repo.path / measures).exists()) == (True, False)
    init(*FROM, "--schedule")
    workflow = yaml.safe_load(repo.git("show", f":{measures}"))
    _, action, upload = workflow["jobs"]["measures"]["steps"]
    assert (list(workflow[True]), action["uses"]) == (["schedule", "workflow_dispatch"], "acme/theseus-guard@v1.10")
    assert upload["with"]["path"] == f"${{{{ steps.{action['id']}.outputs.survey-path }}}}"
    assert "is for GitHub" in init(*FROM, "--schedule", "--ci", "gitlab", expect=2)
