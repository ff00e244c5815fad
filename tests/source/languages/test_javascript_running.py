"""The rewrites of the probe and the additions of the replay, as text. They are run in `tests/tools/judge`."""

import re

import pytest

from theseus_guard.model import TheseusError
from theseus_guard.source.languages.javascript.running.additions import exposing, with_marks
from theseus_guard.source.languages.javascript.running.layout import blank_comments, reindent
from theseus_guard.source.languages.javascript.running.local_names import rename_locals
from theseus_guard.source.languages.javascript.running.move import move_code
from theseus_guard.source.languages.javascript.running.script import read_script


def script(text, path="src/a.tsx"):
    return read_script(path, text.encode())


@pytest.mark.parametrize(
    ("body", "renamed"),
    [
        ("const a = p.a; return a + 1", "const v1 = p.a; return v1 + 1"),
        ("const { a, b: [c], d = 1, ...e } = p; return { a, c, d, e }", "const { a: v1, b: [v2], d: v3 = 1, ...v4 } = p; return { a: v1, c: v2, d: v3, e: v4 }"),
        ("for (const a of p) g(() => a)", "for (const v1 of p) g(() => v1)"),
        ("for (let a = 0; a < 2; a++) g(`${a}`)", "for (let v1 = 0; v1 < 2; v1++) g(`${v1}`)"),
        ("try { g() } catch (a) { g(a) }", "try { g() } catch (v1) { g(v1) }"),
        ("if (p) { var a = 1 } return a", "if (p) { var v1 = 1 } return v1"),
        ("const a = v1; let b: typeof a", "const v2 = v1; let v3: typeof v2"),
        ("if (p) { const a = 1 } return a", None),  # the last is a global
        ("var p = 1; return p", None),
        ("const a = 1; return p.map((a) => a)", None),
        ("const a = () => 1; let b; b = class {}; return [a.name, b.name]", None),
        ("const Tag = p; return <Tag />", None),
        ("const a = 1; return eval('a')", None),
        ("const a = 1; { function a() {} }", None),
    ],
)  # fmt: skip
def test_locals(body, renamed):
    around = "const top = 1;\nfunction f(p) {{ {} }}"
    assert rename_locals(script(around.format(body))).decode() == around.format(renamed or body)


def test_indents_narrow_outside_literals():
    assert (
        reindent(script("if (a) {\r\n\tb(`\r\n    c`,\r\n        d);\r\n}")) == b"if (a) {\n  b(`\n    c`,\n    d);\n}"
    )


def test_comments_go_but_their_line_breaks_and_the_directives_stay():
    text = "#!/bin/node\n// why\nlet/**/a = '// text'; /* one\ntwo */ b()\n// @ts-expect-error\n/** @jsx h */"
    assert (
        blank_comments(script(text)) == b"#!/bin/node\n \nlet a = '// text'; \n b()\n// @ts-expect-error\n/** @jsx h */"
    )


@pytest.mark.parametrize(
    ("path", "text", "neighbour", "left"),
    [
        ("a.mjs", "export const a = 1", "", 'export * from "./b.mjs";'),
        ("a.js", "const a = 1; export { a as default }", "", 'export * from "./b.js"; export { default } from "./b.js";'),
        ("a.js", "#!/bin/node\nmodule.exports = 1", "", '#!/bin/node module.exports = require("./b.js");'),
        ("a.ts", "import c from './c.js'", "import d from './d'", 'export * from "./b.js";'),
        ("a.ts", "export const a = 1", "import d from '../lib/d'", 'export * from "./b";'),
        ("a.ts", "export const a = 1", "import d from 'd'", 'export * from "./b.ts";'),
        ("a.ts", "export = 1", "", 'import moved = require("./b.ts"); export = moved;'),
    ],
)  # fmt: skip
def test_move(path, text, neighbour, left):
    files = move_code(script(text, path), path.replace("a", "b"), [neighbour.encode()])
    assert files.pop(path.replace("a", "b")).decode() == text
    assert files[path].decode().replace("// @ts-ignore", "").split() == left.split()


def test_a_script_that_is_no_module_cannot_move():
    assert move_code(script("function a() {}", "a.js"), "b.js", []) == {}


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("'use strict'; import a from 'a'; export type T = 1; declare const b: T; export function f() {}", None),
        ("export const f = (a) => (b) => a", ";M;export const f = (a) => (M, (b) => (M, a))"),
        ("if (a) b(); else if (c) d(); else { e() }", ";M;if (a) {M;b();} else {M;if (c) {M;d();} else { ;M;e() }}"),
        ("out: for (;;) continue out", ";M;out: for (;;) {M;continue out}"),
        ("switch (a) { case 1: b(); default: c() }", ";M;switch (a) { case 1: ;M;b(); default: ;M;c() }"),
    ],
)  # fmt: skip
def test_marks(text, marked):
    source = with_marks(script(text, "a.ts")).source.decode()
    assert re.sub(r'globalThis\.__theseus\?\.ran\.add\("a\.ts:\d+"\)', "M", source) == (marked or text)


def test_bad_input():
    with pytest.raises(TheseusError, match="syntax error at line 2"):
        script("a();\nfunction (")
    with pytest.raises(TheseusError, match="not the name of a function"):
        exposing("a.ts", ["a.b"])
