"""SARIF and Code Quality."""

import json

from theseus_guard.model import Finding, Place
from theseus_guard.output.gitlab import code_quality
from theseus_guard.output.sarif import sarif
from theseus_guard.rule_table import RULES

TWIN = (Place("b.py", 20, "twin", 31),)
OF_EACH_RULE = [Finding(f"x-{rule}", rule, "a.py", 3, "found", TWIN, end_line=14) for rule in RULES]
OTHERS = [
    Finding("x-1", "knot", "caf\udce9.py", 7, "two\nlines", level="warn"),
    Finding("x-2", "knot", "a.py", 1, "ruled on", level="accepted", reason="by design"),
]


def test_sarif_has_every_rule_with_its_span_and_nothing_that_is_accepted():
    (run,) = json.loads(sarif(OF_EACH_RULE + OTHERS))["runs"]
    *results, warning = run["results"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [one["ruleId"] for one in results] == list(RULES)
    places = [*results[0]["locations"], *results[0]["relatedLocations"], *warning["locations"]]
    assert [place["physicalLocation"]["region"] for place in places] == [
        {"startLine": 3, "endLine": 14},
        {"startLine": 20, "endLine": 31},
        {"startLine": 7},
    ]
    assert results[0]["message"]["text"].endswith("See [b.py:20-31](0).")
    assert results[0]["partialFingerprints"]["primaryLocationLineHash"] == OF_EACH_RULE[0].id
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in run["tool"]["driver"]["rules"])


def test_code_quality_has_distinct_fingerprints_that_outlive_a_shift_and_nothing_that_is_accepted():
    *issues, warning = json.loads(code_quality(OF_EACH_RULE + OTHERS))
    assert len({issue["fingerprint"] for issue in issues}) == len(RULES)
    assert (issues[0]["severity"], issues[0]["location"]["lines"]) == ("blocker", {"begin": 3, "end": 14})
    (shifted,) = json.loads(code_quality([OTHERS[0]._replace(line=9)]))
    assert warning == {
        "description": "knot: two\\x0alines",
        "check_name": "knot",
        "fingerprint": shifted["fingerprint"],
        "severity": "minor",
        "location": {"path": "caf\\udce9.py", "lines": {"begin": 7}},
    }
