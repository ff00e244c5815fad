"""`replay` on JavaScript, in the machine's Node.js. Each row of a table is a function and an input that calls it."""

import json
import socket
import sys
from collections import Counter

import pytest

FEW = ("--inputs", "20", "--seeds", "1")
SCENARIOS = """\
import * as calc from "./calc.mjs";
export const generate = (rng) => rng.int(0, 9);
export const run = (n) => calc.f(n);
"""
IMPORTS = """\
import cp from "node:child_process"; import crypto, { randomBytes } from "node:crypto"; import dgram from "node:dgram";
import dns from "node:dns"; import fs, { rmSync } from "node:fs"; import fsp from "node:fs/promises";
import http from "node:http"; import net from "node:net"; import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises"; import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
class Box { #n; constructor(n) { this.#n = n; } get n() { return this.#n; } get twin() { return new Box(1); } }
class Late extends Error {}
const back = (start) => new Promise((done) => start(done));
"""
# name: old body, new body, the channel that must show it
CHANGES = {
    "type": ("return 1", "return '1'", "value"),
    "zero": ("return 0", "return -0", "value"),
    "hole": ("return [, 1]", "return [undefined, 1]", "value"),
    "order": ("return new Set([1, 2])", "return new Set([2, 1])", "value"),
    "map": ("return new Map([[1, 2]])", "return new Map([['1', 2]])", "value"),
    "date": ("return new Date(1)", "return new Date(2)", "value"),
    "zone": ("return new Date(0).getUTCDate()", "return new Date(0).getDate()", "value"),
    "bytes": ("return Buffer.from('a')", "return Buffer.from('b')", "value"),
    "address": ("return new URL('file:///a')", "return new URL('file:///b')", "value"),
    "hidden": ("return new Box(1)", "return new Box(2)", "value"),
    "lazy": ("return [1].values()", "return [2].values()", "value"),
    "awaited": ("return 1", "return Promise.resolve(1)", "value"),
    "body": ("return Response.json({ a: 1 })", "return Response.json({ a: 2 })", "value"),
    "late_body": ("return Promise.resolve(new Response('a'))", "return Promise.resolve(new Response('b'))", "value"),
    "header": ("return new Response('a')", "return new Response('a', { headers: { a: 'b' } })", "value"),
    "aborted": ("return sleep(9, 1)", "return sleep(9, 1, { signal: AbortSignal.abort() }).catch(String)", "value"),
    "deadline": ("AbortSignal.timeout(5)", "AbortSignal.timeout(6)", "calls"),
    "throws": ("return 1", "throw 1", "exception"),
    "message": ("throw new TypeError('a is bad')", "throw new TypeError('b is bad')", "exception"),
    "kind": ("throw new Error('a')", "throw new Late('a')", "exception"),
    "stalls": ("return Promise.resolve()", "return new Promise(() => {})", "exception"),
    "prints": ("console.log('a')", "console.error('a')", "output"),
    "descriptor": ("fs.writeSync(1, 'a')", "fs.writeSync(1, 'b')", "output"),
    "unhandled": ("", "Promise.reject(new Error('a'))", "logs"),
    "mutates": ("rows.toSorted()", "rows.sort()", "arguments"),
    "shares": ("return [...rows]", "return rows", "aliasing"),
    "writes": ("fs.writeFileSync('out', 'a')", "fs.writeFileSync('out', 'b')", "files"),
    "later": ("fsp.writeFile('out', 'a')", "fsp.writeFile('out', 'b')", "files"),
    "streams": ("fs.createWriteStream('out').end('a')", "fs.createWriteStream('out').end('b')", "files"),
    "removes": ("", "rmSync('data', { recursive: true })", "files"),
    "program": ("", "cp.execFileSync('git', ['config', '-f', 'out', 'a.b', 'c'])", "files"),
    "sleeps": ("return sleep(1e6)", "return sleep(2e6)", "calls"),
    "exits": ("process.exitCode = 1", "process.exitCode = 2", "calls"),
}
HARMLESS = {
    "spoils": ("fs.renameSync('data', 'moved'); fs.mkdirSync('a/b', { recursive: true }); fs.chmodSync('a', 0o500)",)
    * 2,
    "undone": (
        "return [fs.readFileSync('data/file', 'utf8'), fs.existsSync('moved'), fs.existsSync('a')]",
        "return ['data', false, false]",
    ),
    "chance": ("return [randomBytes(4), crypto.randomInt(9e6), globalThis.crypto.getRandomValues(new Uint32Array(2))]",)
    * 2,
    "clock": ("return [new Date(), Date(), performance.now(), process.hrtime(), process.hrtime.bigint()]",) * 2,
    "formats": (
        "const iso = new Intl.DateTimeFormat('sv'); return [iso.format(), iso.formatToParts()[0].value]",
        "return ['2024-03-15', '2024']",
    ),
    "responds": ("return Response.json({ a: 1 })",) * 2,
    "origin": ("return performance.timeOrigin + performance.now()", "return Date.now()"),
    "waits": ("return sleep(5e6).then(() => Date.now())", "return sleep(5e6, Date.now() + 5e6)"),
    "cancels": (
        "return sleep(9, 1, { signal: AbortSignal.timeout(5) }).catch((error) => [error.code, performance.now()])",
        "AbortSignal.timeout(5); return sleep(9, ['ABORT_ERR', 5])",
    ),
    "races": (
        "return Promise.race([fsp.readFile('data/file', 'utf8'), sleep(9)])",
        "return Promise.race(['data', sleep(9)])",
    ),
    "places": ("return [import.meta.url, fs.mkdtempSync(os.tmpdir() + '/x')]",) * 2,
    "line": ("console.error(new Error('a'))", "\n\nconsole.error(new Error('a'))"),
    "renamed": ("const one = 1; one.trim()", "const other = 1; other.trim()"),
    "atomic": ("fs.writeFileSync('o', 'a')", "fs.writeFileSync('t', 'a'); fs.renameSync('t', 'o')"),
    "world": ("return [process.env.SECRET, process.env.KEPT, new Date(0).getHours()]", "return [undefined, 'yes', 20]"),
}
# Each aims at the test's own folder OUT, at its own loopback servers, or at a process that it started.
HARMS = {
    "writes": ("fs.writeFileSync(OUT + '/kept', '')", "write OUT/kept"),
    "calls_back": ("return back((done) => fs.appendFile(Buffer.from(OUT + '/kept'), 'a', done))", "write OUT/kept"),
    "opens": ("return fsp.open(new URL('file://' + OUT + '/kept'), 'w')", "write OUT/kept"),
    "streams": ("fs.createWriteStream(OUT + '/kept').end()", "write OUT/kept"),
    "deletes": ("rmSync(OUT, { recursive: true })", "delete OUT"),
    "copies": ("fs.cpSync('data', OUT + '/new', { recursive: true })", "write OUT/new"),
    "moves_in": ("fs.renameSync(OUT + '/kept', 'mine')", "move OUT/kept"),
    "locks": ("return fsp.chmod(OUT + '/kept', 0)", "change OUT/kept"),
    "climbs": ("process.chdir(OUT); fs.mkdirSync('box')", "create OUT/box"),
    "by_link": ("fs.symlinkSync(OUT + '/new', 'door'); fs.writeFileSync('door', '')", "write OUT/new"),
    "past_link": ("fs.symlinkSync(OUT, 'door'); fs.unlinkSync('door/../outside/kept')", "delete OUT/kept"),
    "by_hard_link": ("fs.linkSync(OUT + '/kept', 'twin')", "link OUT/kept"),
    "program": ("cp.spawnSync('touch', [OUT + '/new'])", "run touch"),
    "spawns": ("cp.execFile('touch', [OUT + '/new'])", "run touch"),
    "shell": ("cp.execSync(`touch ${OUT}/new`)", "run sh"),
    "shell_by_option": ("cp.spawnSync('git', [`--version > ${OUT}/new`], { shell: true })", "run sh"),
    "shell_by_promise": ("return promisify(cp.exec)(`touch ${OUT}/new`)", "run sh"),
    "signals": ("process.kill(BYSTANDER)", "signal another process"),
}
CONNECTIONS = {
    "socket": "net.connect(TCP, '127.0.0.1')",
    "request": "http.get(`http://127.0.0.1:${TCP}/`)",
    "fetches": "return fetch(`http://127.0.0.1:${TCP}/`)",
    "datagram": "dgram.createSocket('udp4').send('a', UDP, '127.0.0.1')",
    "looks_up": "const r = new dns.promises.Resolver(); r.setServers([`127.0.0.1:${UDP}`]); return r.resolve('a')",
}


@pytest.fixture
def replay(repo, with_node):
    def run(old, new, *options, scenarios=SCENARIOS, name="scenarios.mjs", expect):
        base = repo.commit({"calc.mjs": old})
        repo.commit({"calc.mjs": new})
        repo.write({name: scenarios})
        return with_node("replay", name, "--base", base, *FEW, *options, expect=expect)

    return run


@pytest.fixture
def run_table(repo, replay):
    def run(table, *options, constants="", expect):
        old, new = (
            IMPORTS
            + constants
            + "".join(f"export function {name}(rows) {{ {row[side]} }}\n" for name, row in table.items())
            for side in (0, 1)
        )
        scenarios = (
            f'import * as calc from "./calc.mjs";\n'
            f"export const CASES = {json.dumps([[name, [2, 1]] for name in table])};\n"
            "export const generate = () => null;\nexport const run = (given) => given && calc[given[0]](given[1]);\n"
        )
        repo.write({"data/file": "data"})
        return replay(old, new, *options, scenarios=scenarios, expect=expect)

    return run


def test_each_channel_sees_its_change(run_table):
    found = run_table(CHANGES, "--allow-run", "git", expect=1)["differences"]
    counts = Counter()
    for each in found:
        counts[each["channel"]] += each["inputs"]
        assert CHANGES[json.loads(each["input"])[0]][2] == each["channel"]
    assert counts == Counter(channel for *_, channel in CHANGES.values())


def test_the_world_is_the_same_on_both_sides(run_table, monkeypatch):
    for name, value in {"SECRET": "no", "KEPT": "yes", "TZ": "JST-9"}.items():
        monkeypatch.setenv(name, value)
    result = run_table(HARMLESS, "--env", "KEPT", expect=0)
    assert (result["tiers"], result["warnings"]) == ({"cases": len(HARMLESS), "generated": 20}, [])


@pytest.mark.skipif(sys.platform == "win32", reason="the calls are those of POSIX")
def test_harm_is_refused_and_recorded(run_table, outside, bystander, listener):
    table = {name: ("", body) for name, (body, _) in HARMS.items()} | {
        name: ("", body) for name, body in CONNECTIONS.items()
    }
    # A thread is refused too, though only the main one keeps a record.
    thread = "new Worker(`require('fs').rmSync(${JSON.stringify(OUT)} + '/kept')`, { eval: true })"
    table["thread"] = ("", f"return back((done) => {thread}.on('error', done).on('exit', done))")
    table["allowed"] = ("", "fs.writeFileSync(OUT + '/allowed', 'yes'); fs.writeFileSync(os.devNull, '')")
    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        datagrams.setblocking(False)
        targets = [str(outside), bystander.pid, listener.getsockname()[1], datagrams.getsockname()[1]]
        constants = f"const [OUT, BYSTANDER, TCP, UDP] = {json.dumps(targets)};\n"
        result = run_table(
            table, "--allow-write", outside / "allowed", "--allow-run", "git", constants=constants, expect=1
        )
        with pytest.raises(BlockingIOError):
            datagrams.recv(1)
    with pytest.raises(BlockingIOError):
        listener.accept()
    assert bystander.poll() is None
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"kept": "the only copy", "allowed": "yes"}
    assert result["refused"]["head"] == Counter(action.replace("OUT", str(outside)) for _, action in HARMS.values())
    assert result["network"] == {"base": 0, "head": len(CONNECTIONS)}


@pytest.mark.parametrize(
    ("new", "channel", "given"),
    [("export function f(n) { while (n === 3); }", "crash", "3"), ("export function f(n {", "exception", "(import)")],
)
def test_new_code_that_hangs_or_does_not_load(replay, new, channel, given):
    result = replay("export function f(n) {}", new, "--input-timeout", "1", expect=1)
    assert [(each["channel"], each["input"]) for each in result["differences"]] == [(channel, given)]


def test_self_check_from_commonjs(replay):
    code = "export function f(n) {\n  if (n === 77) return 0;\n  if (n === 78) return 1;\n  return n + 1;\n}\n"
    scenarios = """\
module.exports = {
  CASES: [77],
  MUTANTS: [{ file: "calc.mjs", find: "return 0", replace: "throw 0" }, ["calc.mjs", "78", "79"]],
  generate: (rng) => rng.choice([1, 2]),
  run: async (n) => (await import("./calc.mjs")).f(n),
};
"""
    check = replay(code, code + "\n", "--self-check", scenarios=scenarios, name="s.cjs", expect=1)["self_check"]
    assert check["differences"] == []
    assert check["coverage"] == {"percent": 66.6, "covered": 2, "lines": 3, "missing": {"calc.mjs": [3]}}
    assert [mutant["result"] for mutant in check["mutants"]] == ["caught in exception by cases", "survived"]


def test_captured_calls_reach_what_the_generator_misses(repo, replay):
    repo.write({"check.mjs": 'import { f } from "./calc.mjs";\nf(99, { a: 1 });\nf(99, { a: 1 });\nf(1, () => 0);\n'})
    old = "const half = (n) => n / 2;\nexport function f(n) { return half(n); }\n"
    scenarios = SCENARIOS + 'export const CAPTURE = ["calc.mjs:f,half"];\n'
    new = old.replace("n / 2", "Math.min(n, 50) / 2")
    result = replay(old, new, "--capture", "node check.mjs", scenarios=scenarios, expect=1)
    assert result["tiers"] == {"generated": 20, "captured": 3}
    assert [(each["input"], each["inputs"]) for each in result["differences"]] == [("calc.mjs:half(99)", 2)]
    assert result["warnings"] == ["captured calls left out because their arguments cannot be copied: 1"]


def test_a_draft_follows_a_private_helper_into_its_new_home(repo, with_node):
    helper = "function isOn(value) { return ['1', 'yes'].includes(value.trim().toLowerCase()); }\n"
    user = "export const label = (order) => (isOn(order.flag) ? 'on' : 'off');\n"
    base = repo.commit({"src/a.mjs": helper + user + "export const other = () => 1;\n", "check/README": ""})
    gathered = {"src/a.mjs": 'import { isOn } from "./flags.mjs";\n' + user, "src/flags.mjs": "export " + helper}
    repo.commit(gathered)
    with_node("replay", "check/s.mjs", "--scaffold", "src/a.mjs:isOn,label", "--base", base)
    arguments = ("replay", "check/s.mjs", "--base", base, "--inputs", "200", "--seeds", "1")
    result = with_node(*arguments, "--self-check")
    assert (result["warnings"], result["self_check"]["coverage"]["lines"]) == ([], 2)
    repo.commit({"src/flags.mjs": "export " + helper.replace(".toLowerCase()", ".toString()")})
    differences = with_node(*arguments, expect=1)["differences"]
    assert [(each["base"], each["head"]) for each in differences if each["channel"] == "value"] == [("true", "false")]


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a symbolic link")
def test_packages_are_lent_but_a_workspace_is_the_commit(repo, replay, with_node):
    manifest = '{"main": "index.cjs"}'
    repo.write({".gitignore": "node_modules\n", "lib/package.json": manifest, "lib/index.cjs": "exports.step = 1"})
    repo.write({"node_modules/dep/package.json": manifest, "node_modules/dep/index.cjs": "exports.start = 10"})
    (repo.path / "node_modules/@own").mkdir()
    (repo.path / "node_modules/@own/lib").symlink_to("../../lib")
    code = 'import { start } from "dep";\nimport { step } from "@own/lib";\nexport const f = () => start + step;\n'
    base = repo.commit({"calc.mjs": code, "scenarios.mjs": SCENARIOS})
    repo.commit({"lib/index.cjs": "exports.step = 2"})
    (found,) = with_node("replay", "scenarios.mjs", "--base", base, *FEW, expect=1)["differences"]
    assert (found["base"], found["head"]) == ("11", "12")


@pytest.mark.skipif(sys.platform == "win32", reason="the modes are those of POSIX")
def test_undoing_an_input_does_not_reach_the_packages_that_were_lent(repo, replay):
    repo.write({".gitignore": "node_modules\n", "node_modules/dep/index.js": "the only copy"})
    lent = repo.path / "node_modules/dep/index.js"
    mode = lent.stat().st_mode
    steps = "fs.unlinkSync(dep); fs.mkdirSync(dep); fs.writeFileSync(dep + '/index.js', 'new')"
    code = f"import fs from 'node:fs'; const dep = 'node_modules/dep'; export function f() {{ {steps} }}"
    result = replay(code, code + ";", expect=0)
    assert (lent.read_text(), lent.stat().st_mode, result["warnings"]) == ("the only copy", mode, [])


def test_a_stream_that_is_not_read_is_not_passed_in_silence(replay):
    code = "export const f = () => ({ reply: new Response('a') })"
    (warning,) = replay(code, code.replace("'a'", "'b'"), expect=0)["warnings"]
    assert "compared" in warning


@pytest.mark.parametrize(
    ("scenarios", "options", "message"),
    [
        ("export const run = () => {};", [], "it must export generate(rng)"),
        (SCENARIOS.replace("rng.int", "rng.whole"), [], "scenarios.mjs: TypeError: rng.whole is not a function"),
        (SCENARIOS.replace("calc.f", "calc.g"), [], "every input raises outside the old code, as in TypeError"),
        (SCENARIOS + "export const EXPOSE = { 'gone.js': ['f'] };", [], "the old code has no file gone.js"),
        (SCENARIOS, ["--node", sys.executable], "needs Node.js 20 or later"),
        (SCENARIOS, ["--loader", "absent"], "exited with 1"),
    ],
)
def test_bad_input(replay, scenarios, options, message):
    code = "export const f = (n) => n;\n"
    assert message in replay(code, code, *options, scenarios=scenarios, expect=2)
