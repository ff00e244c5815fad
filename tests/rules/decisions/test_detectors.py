"""What one file is found to spell out, in each language."""

import pytest

from theseus_guard.rules.decisions.detectors.fields import read_accesses
from theseus_guard.rules.decisions.detectors.mentions import read_mentions
from theseus_guard.source.languages import language_of


def found(detector, suffix, source):
    mentions = read_mentions(language_of(f"a.{suffix}"), source.encode(), include_tests=False)
    return [mention.terms for mention in mentions if mention.detector == detector]


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("py", 'DONE = {"void", "paid"}'),
        ("py", 'DONE: frozenset[str] = frozenset(("void", "paid",))'),
        ("py", 'Done = Literal["void", "paid"]'),
        ("py", 'PAID = "paid"\nDONE = (PAID, "void")'),
        ("py", 'class Done(StrEnum):\n    A = "paid"\n    B = "void"\n    def f(self):\n        x = "other"\n'),
        ("py", 'LABELS = {"paid": 1, "void": 2}\ndef f(s):\n    return LABELS[s]'),
        ("py", 'def f(s):\n    return {"paid": 1, "void": 2}.get(s)'),
        ("py", 'def f(s):\n    return s != "paid" and "void" != s'),
        (
            "py",
            'def f(o):\n    if o["s"] == "paid":\n        return 1\n    if o["s"] == "void":\n        return 2',
        ),
        ("py", 'def f(s):\n    return 1 if s == "paid" else 2 if s == "void" else 3'),
        (
            "py",
            'match o.s:\n    case "paid":\n        f("x")\n    case "void":\n        pass\n    case _:\n        pass',
        ),
        ("js", 'const done = new Set(["void", `paid`]);'),
        ("js", "const T = {paid: 1, 'void': 2}; f(Object.keys(T));"),
        ("js", 'switch (o?.s) { case "paid": case "void": return "x"; default: return "y" }'),
        ("js", 'const f = (o) => { if (o.s === "paid") return 1; if (o.s === "void") return 2 }'),
        ("ts", 'type Done = | "paid" | "void";'),
        ("ts", 'enum Done { A = "paid", B = "void" }'),
        ("go", 'package a\nvar done = []string{"paid", "void"}'),
        ("go", 'package a\nfunc f(s string) { switch s { case "paid", "void": g("x") } }'),
        ("rs", 'fn f(s: S) -> u8 { match s.as_str() { "paid" => 1, "void" => 2, _ => 3 } }'),
        ("rs", 'fn f(s: &str) -> bool { matches!(s, "paid" | "void") }'),
        ("java", 'class A { Set<String> done = Set.of("paid", "void"); }'),
        ("java", 'class A { boolean f(O o) { return o.s.equals("paid") || "void".equals(o.s); } }'),
        ("java", 'class A { int f(String s) { return switch (s) { case "paid", "void" -> 1; default -> 2; }; } }'),
    ],
)
def test_ways_to_write_one_set(suffix, source):
    assert found("string-set", suffix, source) == [('"paid"', '"void"')]


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("py", 'text.replace("paid", "void")'),
        ("py", '__all__ = ["paid", "void"]'),
        ("py", 'MARKS = ("", ",", "paid")'),
        ("py", 'row = {"paid": 1, "void": 2}\nrow["paid"] += 1'),
        ("py", 'def f(a, b):\n    return a == "paid" or b == "void"'),
        ("py", 'def f(s):\n    return s == "paid"\ndef g(s):\n    return s == "void"'),
        ("py", 'def f(s):\n    """One of ("paid", "void")."""\n    # ["paid", "void"]'),
        ("js", 'if (typeof x === "string" || typeof x === "number") f()'),
        ("js", 'switch (a) { case "paid": switch (b) { case "void": f() } }'),
        ("java", '@SuppressWarnings({"paid", "void"}) class A {}'),
        ("rs", '#[cfg(test)]\nmod tests { const DONE: [&str; 2] = ["paid", "void"]; }'),
    ],
)
def test_not_a_set(suffix, source):
    assert found("string-set", suffix, source) == []


def test_a_chain_and_the_part_of_it_that_shares_a_branch():
    source = 'def f(s):\n    if s == "new":\n        return 0\n    elif s == "paid" or s == "void":\n        return 1'
    assert found("string-set", "py", source) == [('"new"', '"paid"', '"void"'), ('"paid"', '"void"')]


def test_members_of_an_enumeration_make_a_set():
    assert found("string-set", "py", "s in (m.State.PAID, State.VOID)") == [("State.PAID", "State.VOID")]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("py", "TIMEOUT = 2 * 60 + 30", [("TIMEOUT", "150")]),
        ("py", "_TIMEOUT: Final[int] = 1_500", [("TIMEOUT", "1500")]),
        ("py", "RATE = 0.25\nSTEPS = [1.5, 2.0]", [("RATE", "0.25"), ("STEPS", "[1.5, 2]")]),
        ("py", "SHARE = 0.1 + 0.2\nLIMIT = 1.5e3", [("SHARE", "0.3"), ("LIMIT", "1500")]),
        ("py", "LAST = 18014398509481984 + 1", [("LAST", "18014398509481985")]),
        ("py", "BITS = [0x1F, 0o40, 0b100001]", [("BITS", "[31, 32, 33]")]),
        ("rs", "const BITS: u8 = 0x1fu8;", [("BITS", "31")]),
        ("java", "class A { long WAIT = 30L; float RATE = 0.50f; }", [("RATE", "0.5"), ("WAIT", "30")]),
        (
            "ts",
            "class A { static readonly WAIT = 30; static LIMIT: number = 4; size = 5 }",
            [("LIMIT", "4"), ("WAIT", "30")],
        ),
        ("js", "class A { static WAIT = 30\n run() { this.LIMIT = 4 } }", [("WAIT", "30")]),
        ("py", "PORTS = [443, 80]", [("PORTS", "[443, 80]")]),
        ("py", "SLUG = re.compile('a+')", [("SLUG", 're.compile("a+")')]),
        ("py", 'class A:\n    PREFIX = "x-"', [("PREFIX", '"x-"')]),
        ("ts", "export const maxSize = 10;\nconst TIMEOUT: number = 5 as const", [("maxSize", "10"), ("TIMEOUT", "5")]),
        ("go", "package a\nconst (\n\tMaxSize = 10\n\tMinSize = 5\n)", [("MaxSize", "10"), ("MinSize", "5")]),
        ("rs", "pub const MAX_SIZE: usize = 10;", [("MAX_SIZE", "10")]),
        ("java", "class A { static final int MAX_SIZE = 10; }", [("MAX_SIZE", "10")]),
        ("py", 'DEBUG = False\nSTART = 0\nEMPTY = ""\nNOTHING = None\nMAX = 5\nlimit = 5\nTWICE = limit * 2', []),
        ("py", 'class State(Enum):\n    PAID = "paid"\nf(LIMIT=5)', []),
        ("js", "function f() { const limit = 10; return limit }", []),
    ],
)
def test_constants(suffix, source, expected):
    assert found("constant", suffix, source) == expected


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("py", 'x = f"intro\\n## Review Notes\\n{body}"', ["## review notes"]),
        ("py", 're.search(r"^##\\s+review notes$", text)', ["## review notes"]),
        ("js", "f(/^## Open points/m)\nf(/^## In\\/out list/gim)", ["## open points", "## in/out list"]),
        ("js", "/^\\[needs-review\\]/.test(title) || title.startsWith('[wip] ')", ["[needs-review]", "[wip]"]),
        ("py", 'x = "## Notes", "# Review Notes", "[a-z0-9]", "list[str]", "[link](url)", "[bold red]"', []),
    ],
)
def test_contracts(suffix, source, expected):
    assert [term for (term,) in found("contract", suffix, source)] == expected


@pytest.mark.parametrize(
    ("suffix", "opening", "hole", "closing"), [("py", 'f"""', "{a}", '"""'), ("js", "`", "${a}", "`")]
)
def test_contracts_in_a_template_have_their_own_lines(suffix, opening, hole, closing):
    source = f"x = {opening}\n## First Part\n{hole}\n\n## Second Part\n{hole}\n[last]\n{closing}"
    mentions = read_mentions(language_of(f"a.{suffix}"), source.encode(), include_tests=False)
    assert [mention.line for mention in mentions] == [2, 5, 7]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("py", 'user.role == "admin"', [("role", '"admin"')]),
        ("py", '"admin" != user.get("role", "").lower()', [("role", '"admin"')]),
        ("py", "order.rate > 0.75", [("rate", "0.75")]),
        ("py", "order.total >= 1000", [("total", "1000")]),
        ("js", 'switch (user?.role) { case "admin": f() }', [("role", '"admin"')]),
        ("py", 'count == 0 or len(x) == 5 or a + b == 7 or role == ADMIN or x == "a" + y or c == ","', []),
        ("js", 'typeof role === "string"', []),
    ],
)
def test_comparisons(suffix, source, expected):
    assert found("comparison", suffix, source) == expected


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("py", 'x = {"id": user.id, "name": clean(user.name), "ok": True}'),
        ("py", "x = Row(ok=True, id=row.id, name=clean(row.name))"),
        ("ts", "x = {id: u.id as string, name: clean(u.name), ok: true}"),
        ("go", "package a\nvar x = Row{id: u.id, name: clean(u.name), ok: true}"),
    ],
)
def test_ways_to_build_one_record(suffix, source):
    assert found("record", suffix, source) == [("id: _.id", "name: clean(_.name)", "ok: true")]


@pytest.mark.parametrize("source", ["x = {a: u.a, b: u.b}", "const {a, b, c} = u", "type T = {a: 1, b: 2, c: 3}"])
def test_not_a_record(source):
    assert found("record", "ts", source) == []


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        *(("py", source, "read") for source in ("f(o.state)", 'o["state"] == 1', 'o.get("state")', '"state" in o')),
        *(("py", source, "read") for source in ('getattr(o, "state")', "x[o.state] = 1", "if o.state: pass")),
        *(("py", source, "write") for source in ("o.state = 1", 'o["state"] = 1', "o.state: int = 1", "del o.state")),
        *(("py", source, "write") for source in ("a, o.state = p", "O(state=1)", '{"state": 1}', "o.state.add(1)")),
        *(("py", source, "write") for source in ('setattr(o, "state", 1)', "class A:\n    state: int = 1")),
        ("py", "o.state += 1", "read write"),
        ("py", 'class A:\n    """A docstring is a statement with no tokens."""\n    state = 1', "write"),
        ("py", 'class A:\n    """Only a docstring."""\nstate = 1', ""),
        *(("py", source, "") for source in ('print("state")', "state = 1", "o.state()", "# o.state")),
        *(("ts", source, "read") for source in ("o?.state", "const {state} = o", "function f({state}: P) {}")),
        *(("ts", source, "read") for source in ("const f = ({state}) => 1", "x = c ? o.state : 1")),
        *(("ts", source, "write") for source in ("f({state})", "if (f({state: 1})) {}", 's.setItem("state", 1)')),
        ("ts", "o.state++", "read write"),
        ("ts", "interface O { state: string }", ""),
        ("go", "package a\nfunc f() { o.state, x = g() }", "write"),
        ("go", "package a\nfunc f() { switch x { case 1: g(); case o.state: h() } }", "read"),
        ("rs", "fn f() { let x = O { state: 1 }; }", "write"),
    ],
)
def test_reads_and_writes(suffix, source, expected):
    accesses = read_accesses(language_of(f"a.{suffix}"), source.encode(), include_tests=False)
    assert [access.kind for access in accesses if access.field == "state"] == expected.split()


@pytest.mark.parametrize(
    ("suffix", "source"),
    [("rs", "fn f() { quote!(enum Name); }"), ("java", 'class A { String s = "a" + "b"')],
)
def test_code_that_ends_early_spells_no_set(suffix, source):
    assert found("string-set", suffix, source) == []


@pytest.mark.parametrize("suffix", ["py", "ts", "go", "rs", "java"])
def test_code_cut_off_anywhere_is_still_read(suffix):
    source = 'A_SET = ["a", "b"]\nenum E { A = "a" }\nswitch (o.k) { case "a": x.equals("b") == {k: f(o["k"])} }\n'
    language = language_of(f"a.{suffix}")
    for cut in range(len(source)):
        for piece in (source[:cut].encode(), source[cut:].encode()):
            lines = {one.line for read in (read_mentions, read_accesses) for one in read(language, piece, False)}
            assert lines <= {1, 2, 3}
