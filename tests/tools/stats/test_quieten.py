import pytest

from theseus_guard.settings import Settings, parse_settings
from theseus_guard.tools.stats.quieten import Outcome, mostly_accepted


def outcomes(accepted, others="", rule="duplicate"):
    """Each word is the folder of one finding."""
    return [Outcome(rule, folder, True) for folder in accepted.split()] + [
        Outcome(rule, folder, False) for folder in others.split()
    ]


@pytest.mark.parametrize(
    ("accepted", "others", "folders"),
    [
        ("a a", "", []),
        ("a a a", "a a b b b b", ["a"]),
        ("a a a", "a a a", []),
        ("a/x a/x a/x/deep", "a/y", ["a/x"]),
        ("a/x a/y a/z", "ab ab ab", ["a"]),
        ("a b c", "d d", [""]),
        ("a a a b c d", "", ["a", ""]),
    ],
)
def test_narrowest_folder_with_three_acceptances_that_are_most_of_its_findings(accepted, others, folders):
    assert [one.folder for one in mostly_accepted(outcomes(accepted, others), Settings())] == folders


@pytest.mark.parametrize(
    ("rule", "accepted", "level"), [("duplicate", "[x]/é [x]/é [x]/é", "warn"), ("similar", "[x]/é b c", "ask")]
)
def test_the_setting_works_as_printed_and_is_then_not_advised_again(rule, accepted, level):
    (advice,) = mostly_accepted(outcomes(accepted, rule=rule), Settings())
    settings = parse_settings(advice.setting.encode())
    assert settings.level(rule, "[x]/é/a.py") == level
    assert mostly_accepted(outcomes(accepted, rule=rule), settings) == []
