import pytest

from theseus_guard.gate.levels import levelled
from theseus_guard.messages import say
from theseus_guard.model import Finding
from theseus_guard.settings import parse_settings

SCRIPTS = "overrides:\n- {paths: [scripts/], rules: {duplicate: warn}}\n"


def level(rule, sureness, settings="", path="scripts/a.py", **options):
    finding = Finding("x-1", rule, path, 1, say("found"), level=sureness)
    result = levelled(finding, parse_settings(settings.encode()), **options)
    return result and result.level


@pytest.mark.parametrize(
    ("rule", "sureness", "settings", "expected"),
    [
        ("duplicate", "block", "", "block"),
        ("duplicate", "block", "rules: {duplicate: ask}", "ask"),
        ("duplicate", "block", "rules: {duplicate: off}", None),
        ("similar", "block", "", "warn"),
        ("similar", "block", "rules: {similar: block}", "block"),
        ("fragment", "warn", "rules: {fragment: block}", "warn"),
        ("same-job", "ask", "rules: {same-job: block}", "ask"),
        ("fragment", "block", "rules: {duplicate: warn}", "warn"),
        ("fragment", "block", "rules: {duplicate: warn, fragment: block}", "block"),
        ("reason-rewritten", "ask", "", "ask"),
        ("reason-rewritten", "ask", "rules: {reason-rewritten: warn}", "warn"),
        ("reason-dropped", "ask", "rules: {reason-rewritten: warn}", "ask"),
        ("reason-dropped", "ask", "rules: {reason-rewritten: block}", "block"),
        ("duplicate", "block", SCRIPTS, "warn"),
        ("fragment", "block", SCRIPTS, "warn"),
        ("duplicate", "block", SCRIPTS + "- {paths: ['*.py'], rules: {duplicate: off}}", None),
        ("duplicate", "block", SCRIPTS + "- {paths: ['*.py'], rules: {knot: off}}", "warn"),
        ("duplicate", "block", SCRIPTS + "rules: {duplicate: off}", "warn"),
    ],
)
def test_level(rule, sureness, settings, expected):
    assert level(rule, sureness, settings) == expected


def test_an_override_holds_only_under_its_paths():
    assert level("duplicate", "block", SCRIPTS, path="shop/a.py") == "block"


def test_a_rule_that_only_an_override_switches_on_is_run():
    assert parse_settings(f"{SCRIPTS}rules: {{duplicate: off}}".encode()).is_on("fragment")
    assert not parse_settings(b"rules: {duplicate: off}").is_on("fragment")


@pytest.mark.parametrize("rule", ["reason-rewritten", "reason-dropped"])
def test_a_declared_rebuild_blocks_every_loss(rule):
    assert level(rule, "ask", move="rebuild") == "block"


@pytest.mark.parametrize(("sureness", "expected"), [("block", "warn"), ("ask", "ask")])
def test_a_first_commit_never_blocks(sureness, expected):
    assert level("duplicate", sureness, is_first=True) == expected


def test_a_copy_that_an_override_lets_in_does_not_make_its_original_block(repo, total):
    repo.commit({"shop/a.py": total(), ".theseus/config.yaml": SCRIPTS})
    repo.stage({"scripts/b.py": total("again")})
    assert repo.verdict() == repo.verdict("--all") == ["warn duplicate"]
