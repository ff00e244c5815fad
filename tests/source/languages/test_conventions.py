import pytest

from scratch import CONFIG
from sources import FEE
from theseus_guard.repo.scope import Scope
from theseus_guard.settings import Settings

KINDS = {
    "source": "latest.py pkg/testing/run.py pkg/docs/render.py contest/a.go attest.ts Latest.java a/fast.c protests.rs ab_test.rs cmd/test.ts src/main/java/BloodTest.java "
    "src/main/java/shop/test/Runner.java src/main/java/shop/vendor/Api.java "
    "news/stories.ts news/stories/list.tsx latestutil/a.go contest_utils/a.py latest-utils.ts",
    "test": "tests/a.py a/test_b.py a.test.ts a.spec.jsx ui/__tests__/a.js a_test.go a/testdata/b.go src/tests.rs "
    "benches/a.rs src/test/java/A.java lib/src/androidTest/A.java FeeTest.java ui/Cart.stories.tsx ui/Cart.story.js "
    ".storybook/main.ts internal/testutil/db.go pkg/test_helpers/a.py src/test-utils/a.ts src/testUtils.ts "
    "src/setupTests.js a/testhelpers.go src/test_utils.rs",
    "excluded": "docs/conf.py examples/a.go a/node_modules/b/c.js vendor/a.go a.min.js dist/a.js a.pb.go a/migrations/1.py",
    "other": "README.md Makefile a.json .py/file",
}
BODY = "{ let mut best = 0; for row in rows { if row.size() > best && row.open() { best = row.size(); } log(row); } best + rows.len() }"
TOP = f"fn top(rows: &[Row]) -> usize {BODY}\n"


@pytest.mark.parametrize(("path", "kind"), [(path, kind) for kind, paths in KINDS.items() for path in paths.split()])
def test_kind_of_a_path(path, kind):
    assert Scope(Settings()).kind(path) == kind


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"mod inner {{ {TOP} }}", ["block duplicate"]),
        (f"#[cfg(test)]\nmod tests {{}}\n{TOP}", ["block duplicate"]),
        (f"#[cfg(not(test))]\n{TOP}", ["block duplicate"]),
        (f"#[cfg(test)]\nmod tests {{ {TOP} }}", []),
        (f"#[cfg(all(unix, test))]\n{TOP}", []),
        (f"mod fakes {{ #![cfg(test)]\n{TOP} }}", []),
        (f"#[tokio::test]\n#[ignore]\n{TOP}", []),
    ],
)
def test_rust_tests_inside_a_source_file(verdict, source, expected):
    assert verdict({"a.rs": TOP}, {"b.rs": source}) == expected


@pytest.mark.parametrize(
    ("path", "comment", "code", "is_reason"),
    [
        ("a.js", "// eslint-disable-next-line no-eval -- because of the sandbox", "run(text);", False),
        ("a.ts", "// @ts-expect-error see #481", "run(text);", False),
        ("a.ts", "/* Late, because the store is not ready. */", "run(text);", True),
        ("a.ts", "/** See PAY-481. */", "export function run() {}", True),
        ("a.go", "//go:build linux // because of epoll", "package p", False),
        ("a.go", "//nolint:errcheck // because it cannot fail", "var x = run()", False),
        ("a.go", "// Late, because the store is not ready.", "var x = run()", True),
        ("a.rs", "/// Must stay first because of the drop order.", "static GUARD: Guard = Guard::new();", True),
        ("a.rs", "#[cfg(test)]\nmod tests {\n// See #481.", "fn check() {} }", False),
        ("A.java", "/** @param id must not be null\n * @return true if so, false otherwise */", "class A {}", False),
        ("a.js", '// throw new Error("must not be empty");', "run(text);", False),
        ("a.js", "/* eslint-disable no-eval --\n   because of the sandbox */", "run(text);", False),
        ("a.go", "// Run starts it. The id must not be empty.", "func Run(id string) {}", False),
        ("a.rs", "/// Call it once, otherwise the lock deadlocks.", "fn run() {}", True),
        ("A.java", "/** Not final, because the mapper sets it. */", "class A {}", True),
    ],
)
def test_reasons_and_directives(verdict, path, comment, code, is_reason):
    kept = comment.rpartition("\n// See")[0] + "\n" if "mod tests" in comment else ""
    assert verdict({path: f"{comment}\n{code}\n"}, {path: f"{kept}{code}\n"}) == ["block reason-dropped"] * is_reason


def test_minified_by_content_is_named_and_not_read(judge):
    (found,) = judge({"a.js": ""}, {"bundle.js": "function a(b){return b+1};" * 200})
    assert (found.rule, found.path) == ("unreadable", "bundle.js")


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        (
            "#!/usr/bin/env node\nvar __create = Object.create;\nvar __defProp = Object.defineProperty;",
            "warn unreadable",
        ),
        ('"use strict";var U=Object.defineProperty;var _t=Object.getOwnPropertyDescriptor;', "warn unreadable"),
        ("/******/ (() => { // webpackBootstrap\n/******/ })();", "warn unreadable"),
        ("function a(b){return b+1};" * 80 + "var q=`" + "\n    SELECT a FROM b" * 400 + "`;", "warn unreadable"),
        ("const id = `" + "${pad(now.part(),2)}" * 20 + "`;", "block duplicate"),
        (f'const LOGO = "{"iVBORw0K" * 300}";', "block duplicate"),
        ('"use strict";\nObject.defineProperty(exports, "__esModule", { value: true });', "warn unreadable"),
        ("// src/a.ts\nlet a;\n\n// src/b.ts\nlet b;\n\n// src/fees.js", "warn unreadable"),
        (
            "//#region src/a.ts\r\nlet a;\r\n\r\n//#region src/b.ts\r\nlet b;\r\n\r\n//#region src/fees.js",
            "warn unreadable",
        ),
        ("(() => {\n  // src/a.js\n  let a;\n\n  // src/b.js\n  let b;\n\n  // src/c.js\n})();", "warn unreadable"),
        ("// src/a.ts \nlet a; \n \n// src/b.ts \nlet b; \n \n// src/fees.js ", "warn unreadable"),
        ("// plugin/worker.js\nlet a;\n\n// src/fees.js", "block duplicate"),
        ("// a.ts\nexport * from 'a';\n\n// b.ts\nexport * from 'b';\n\n// fees.js", "block duplicate"),
        ("// src/a.ts\n// src/b.ts\n// src/c.ts\n// all call this", "block duplicate"),
        ("//# sourceMappingURL=is what tsc writes last", "block duplicate"),
        ("var defineProperty = Object.defineProperty;", "block duplicate"),
        ("// esbuild writes: var __defProp = Object.defineProperty;", "block duplicate"),
    ],
)
def test_a_committed_bundle_is_no_copy_of_its_source(verdict, top, expected):
    source = (
        "function owed(loans, day) {\n" + "".join(f"  day.add{n}(loans[{n}].due, rate);\n" for n in range(6)) + "}\n"
    )
    assert verdict({"src/fees.js": source}, {"plugin/worker.js": f"{top}\n{source}"}) == [expected]


@pytest.mark.parametrize("name", ["fees.js", "fees.d.ts"])
def test_a_compiled_file_beside_its_source_is_no_copy(verdict, name):
    source = "export const RATES = { book: 1, map: 2, film: 3, game: 4, tool: 5 };\n"
    compiled = f"{source}//# sourceMappingURL={name}.map"
    assert verdict({"fees.ts": source}, {name: compiled}) == ["warn unreadable"]


SAVED = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace("    ", "\t"),
    "no final newline": str.rstrip,
    "accents": lambda text: text.replace("owed", "d\u00fb").replace("best", "gr\u00f6\u00dfte"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("suffix", "why", "source"), [("py", "# HACK\n", FEE), ("rs", "// HACK\n", TOP), ("PY", "# HACK\n", FEE)]
)
def test_files_as_people_save_them(judge, suffix, why, source, saved):
    found = judge(
        {f"a.{suffix}": SAVED[saved](why + source)}, {f"a.{suffix}": SAVED[saved](source), f"b.{suffix}": source}
    )
    assert [(one.rule, one.line) for one in found] == [("reason-dropped", 1), ("duplicate", 1)]


def test_rust_module_that_only_tests_declare(verdict):
    assert verdict({"src/lib.rs": f"#[cfg(test)]\nmod fakes;\nmod real;\n{TOP}"}, {"src/fakes.rs": TOP}) == []
    assert verdict({}, {"src/real.rs": TOP}) == ["block duplicate"]


def test_rust_tests_in_a_file_that_a_path_attribute_names(verdict):
    declared = f'#[cfg(test)]\n#[path = "cart_checks.rs"]\nmod tests;\n{TOP}'
    assert verdict({"src/cart.rs": declared}, {"src/cart_checks.rs": TOP}) == []


@pytest.mark.parametrize(
    ("path", "is_read"),
    [("gradlew", False), ("bin/old", False), ("bin/fee_test", False), ("bin/new", True), ("configure.sh", True)],
)
def test_script_is_left_out_by_the_name_that_it_has(verdict, path, is_read):
    before = {CONFIG: "exclude: [bin/old]\n", path: "#!/bin/sh\n\n# See #481.\nulimit -n 9\n"}
    assert verdict(before, {path: "#!/bin/sh\n\nulimit -n 9\n"}) == ["block reason-dropped"] * is_read
