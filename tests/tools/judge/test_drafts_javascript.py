"""Drafts for JavaScript and TypeScript. Here they are only read."""

import re

import pytest

from theseus_guard.source.languages.javascript.running.callables import Callables
from theseus_guard.source.languages.javascript.running.script import read_script
from theseus_guard.tools.judge.drafts.draft import Source
from theseus_guard.tools.judge.drafts.javascript import draft_javascript


def draft(text, path="src/m.ts", names=()):
    return draft_javascript([Source(path, text.encode(), names)], "")


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("function f(a: string | null) {}", "rng.choice([text, null])"),
        ("type A = 'x' | 'y' | 'z'; function f(a: readonly A[]) {}", "some((rng.choice(['x', 'y', 'z'])))"),
        ("interface A { b?: number }; function f(a: A) {}", '{ "b": rng.choice([number, undefined]) }'),
        ("function f(a: Map<string, number>) {}", "new Map(some(([text, number])))"),
        ("function f(a = 5) {}", "rng.choice([number, number, undefined])"),
        ("function f(a: Imported) { return a?.b.trim() + (a.c > 1) }", '{ "b": text, "c": number }'),
        ("function f(a) { return a.map((b) => b.c === 'x') }", 'some(({ "c": text }))'),
        ("function f(a) { for (const { b } of a) b * 2 }", 'some(({ "b": number }))'),
        ("function f(a) { g(a) }", None),
    ],
)
def test_guesses(text, guess):
    (callee,) = Callables(read_script("m.ts", text.encode())).callees()
    found = callee.parameters[0].guess
    assert (found and re.sub(r"\(rng, (words|numbers)\)|rng, \(\) => ", "", found)) == guess


@pytest.mark.parametrize(
    ("path", "text", "calls"),
    [
        ("m.ts", "export const f = () => g(); function g() {}", ["M.f()"]),
        ("m.ts", "function f() {}; export { f as g }; export default () => 1", ["M.g()", "M.default()"]),
        ("m.ts", "function f() {}; function main() {}", ['exposed["m.ts"].f()']),
        (
            "m.ts",
            "export class A { static a() {} get b() {} set b(c) {} private d() {} #e() {} }",
            ["M.A.a()", "new (M.A)(...given.instance).b"],
        ),
        ("m.js", "function f() {}; module.exports = { g: f, h() {} }", ["M.default.g()", "M.default.h()"]),
        ("m.js", "exports.f = function () {}", ["M.default.f()"]),
    ],
)
def test_what_is_called(path, text, calls):
    found = re.findall(r"call: \(.*?\) => (.*),", draft(text, path).text)
    assert [call.replace("exportsOf(module1)", "M").replace("...given.arguments", "") for call in found] == calls


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("import fs from 'node:fs'; export const f = (a) => fs.rmSync(a + '/')", "fs.rmSync"),
        ("import { unlink as drop } from 'fs/promises'; export const f = (a) => a.map(drop)", "fs/promises.unlink"),
        ("const { x } = require('execa'); const go = wrap(x); export const f = (a) => go(a)", "execa.x"),
        ("export const f = (a) => require('node:child_process').execSync(a)", "child_process"),
        ("class B { empty(a) { a.fs.rm('/') } }; export const f = (a) => new B().empty(a)", "a.fs.rm"),
        ("export const f = (a) => process.kill(a)", "process.kill"),
        ("import fs from 'fs'; export const f = (a) => /a/.exec(fs.readFileSync(a)).remove()", None),
    ],
)  # fmt: skip
def test_a_function_that_deletes_or_runs_commands_is_left_out(text, why):
    drafted = draft(f"{text}\nexport const size = (n: number) => n;")
    assert drafted.left_out == ({"src/m.ts:f": why} if why else {})
    assert (").f(" in drafted.text) == (why is None)
    assert ").size(" in drafted.text
    assert '"/"' not in drafted.text
