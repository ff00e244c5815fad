"""`probe` on JavaScript with `node --test`, and the reports of the other runners as they were recorded."""

from pathlib import Path

import pytest

from theseus_guard.tools.judge.suite import read_report

COMMAND = "node --test --test-reporter=junit --test-reporter-destination={junit}"
PAY = """\
import { pathToFileURL } from "node:url";

export default function charge(amount) {
    // Twice, because the gateway drops the first call.
    const total = amount * 2;
    return { total };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(charge(2).total);
"""
START = 'import { describe, it } from "node:test";\nimport assert from "node:assert";\n'
PINS = """\
import { text } from "./helper.mjs";
describe("text", () => {
  it("comment", () => assert.match(text(), /Twice/));
  it("local", () => assert.match(text(), /const total/));
  it("no eval", () => assert.doesNotMatch(text(), /eval\\(/));
});
describe("layout", () => it("local", () => assert.match(text(), /^    const/m)));
"""
BEHAVIOUR = """\
import { execFileSync } from "node:child_process";
import charge from "./pay.mjs";
it("charges", () => assert.deepEqual(charge(1), { total: 2 }));
it("runs", () => assert.equal(execFileSync(process.execPath, ["pay.mjs"], { encoding: "utf8" }), "4\\n"));
"""


def test_pins_are_found_and_behaviour_tests_are_spared(repo, with_node):
    helper = 'import { readFileSync } from "node:fs";\nexport const text = () => readFileSync("pay.mjs", "utf8");\n'
    repo.commit(
        {"pay.mjs": PAY, "helper.mjs": helper, "pins.test.mjs": START + PINS, "real.test.mjs": START + BEHAVIOUR}
    )
    result = with_node("probe", "pay.mjs", "--test", f"NODE_OPTIONS=--no-warnings {COMMAND}")

    def short(tests):
        """Later versions of Node.js also give the file."""
        return [test.removeprefix("pins.test.mjs > ") for test in tests]

    assert {each["name"]: short(each["failed"]) for each in result["rewrites"]} == {
        "indent": ["layout::local"],
        "comments": ["text::comment"],
        "locals": ["text::local"],
        "move": ["layout::local", "text::comment", "text::local"],
    }
    assert (result["readers"], short(result["vacuous"])) == (["pins.test.mjs"], ["text::no eval"])
    assert (result["already_failing"], result["flaky"], result["network"], result["warnings"]) == ([], [], [], [])
    assert "only for Python" in with_node("probe", "pay.mjs", "--test", COMMAND, "--rewrite", "literal", expect=2)


@pytest.mark.parametrize(
    ("runner", "broken", "unloadable"),
    [
        ("vitest", "tests/real.test.ts::charge > is broken already", ""),
        ("jest", "tests/real.test.ts::charge is broken already", "Test suite failed to run::"),
        ("node20", "charge::is broken already", ""),
        ("node24", "tests/real.test.ts > charge::is broken already", "tests/unloadable.test.ts::"),
    ],
)
def test_recorded_reports(runner, broken, unloadable):
    """They are of one suite in Vitest 3, Jest 29 and two versions of Node.js, less the text of each failure."""
    report = Path(__file__).with_name("reports") / f"{runner}.xml"
    cases = read_report(report.read_bytes(), "/export")
    assert sorted(case.outcome for case in cases.values()) == ["failed"] * 2 + ["passed"] * 4 + ["skipped"]
    failed = {test for test, case in cases.items() if case.outcome == "failed"}
    assert failed == {broken, f"{unloadable}tests/unloadable.test.ts"}
