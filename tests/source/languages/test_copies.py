"""What each language must ignore, and must not, in a fingerprint and in an outline."""

import pytest

from sources import renamed
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline


def facts(suffix, source):
    found = read_facts(language_of(f"a.{suffix}"), source.encode())
    assert (found.error_line, found.refusal) == (0, "")
    return found


def exact(suffix, source):
    return next(function.body.prints.exact for function in facts(suffix, source).functions if function.body)


# Every name of one letter is a local.
LOCALS = [
    (
        "py",
        "def f(a, *b, c=1, **d):\n    (e, [g, *h]) = a\n    for i, j in b: use(i, j, e=e)\n    with c as (k, l): use(k, l, g, h, d.d)",
    ),
    (
        "py",
        "def f():\n    try: use([a for a in ALL], lambda b: b, (c := 1), c)\n    except Bad as d: use(f'{d!r:>{c}}')",
    ),
    (
        "py",
        "def f(a):\n    match a:\n        case Point(b, y=c) | [b, *c] as d: use(b, c, d)\n    import json as e\n    def g(h): return e, h\n    return g",
    ),
    (
        "js",
        "function f({a, key: b = 1, ...c}, [d], ...e) { for (const g of a) use(g, b, c, d, e); try {} catch ({message: h}) { use(h) } }",
    ),
    ("ts", "const f = (a: T, b?: U) => { let [c] = a as V; return b!.map(d => `${c}${d}`) }"),
    ("jsx", "function F(c) { e: for (const d of c) { break e }; return c.map(d => <Row id={d} />) }"),
    ("tsx", "function F(a) { const b = a.title; return <Row title={b} onClick={c => use(c)}>{b}</Row> }"),
    (
        "go",
        "package p\nfunc (a *T) F(b, c int, d ...int) (e error) { var g int; for h, i := range d { use(a, b, c, g, h, i) }; switch j := e.(type) { default: use(j) }; select { case k := <-ch: use(map[int]int{k: 1}, func(l int) int { return l }) }; return }",
    ),
    (
        "rs",
        'fn f(a: T, (b, mut c): U) { let Some(Row { id: d, .. }) = a else { return }; for e in b { match e { Ok(g) if g > c => use_(|h| h + d), i @ None => println!("{i:?} {}", c) } } }',
    ),
    (
        "rs",
        "fn f() { run!(let mut a = 1; let b: T = 2; for c in ALL { all(|d, &e| d | e), move |g: u8| g + a + b + c }) }",
    ),
    (
        "java",
        "class A { A(int a, T... b) { for (R c : b) { try (var d = c.open()) { use(e -> e + a, d); } catch (E g) { if (g instanceof S h) use(h); } } } }",
    ),
]


@pytest.mark.parametrize(("suffix", "source"), LOCALS)
def test_locals_may_be_renamed(suffix, source):
    labels = {"e=e": "e=e2", "d.d": "d2.d", "{a,": "{a: a2,", "f'{": "f'{", "(f": "(f"}
    copy = renamed(source, **{letter: f"{letter}2" for letter in "abcdeghijkl"})
    for old, new in labels.items():
        copy = copy.replace(renamed(old, e="e2", d="d2", a="a2"), new)
    assert copy != source
    assert exact(suffix, copy) == exact(suffix, source)


FORMATTED = [
    ("py", "x = a.b.c + None.d + '' + 'e{{'", "x = (a\n.b\n.c) + (None).d + u'' + r'''e{{'''"),
    ("py", "match x:\n        case a, [b] if c: pass", "match x:\n        case (a, (b,),) if c: pass"),
    ("py", "x = f('it\\'s', 0XFF, 1.50, [a, b])", 'x = f(\n    "it\'s",\n    0xff,\n    1.5,\n    [a, b,],\n)'),
    ("py", "x = f'a {b} c' + 'd\\n'", "x = ((f'a {b}'\n    ' c') + '''d\n''')"),
    (
        "py",
        "for a, b in c: return a, b; y = sum(d for d in e)",
        "for (a, b) in c:\n        return (a, b)\n        y = sum((d for d in e))",
    ),
    (
        "py",
        "with a as b, c as d: e[f, g] = \\\n 1",
        "with (\n        a as b,\n        c as d,\n    ):\n        e[(f, g)] = 1",
    ),
    (
        "js",
        "let x = {'a': 1, b: y => new Y}\nif (a && (b)) return x",
        "let x = { a: 1, b: (y) => new Y(), };\nif ((a && b)) return (x);",
    ),
    ("tsx", "return <p a='1'>one two <b/></p>", 'return (\n<p a="1">\n one\n two{" "}\n <b />\n</p>\n);'),
    ("ts", "let x: 'a' | 'b' = y", 'let x:\n | "a"\n | "b" = y;'),
    ("js", "use('one two ' + x)", "use('one ' +\n 'two ' + x)"),
    ("rs", "match x { A | B => return 1, }", "match x { | A | B => { return 1; } }"),
    ("go", "x := T{a, (b)}; use(x)", "x := T{\na,\nb,\n}\nuse(x)"),
    (
        "rs",
        "let Some(x) = y else { return }; match x { A => a(), B => b(|c| c) }",
        "let Some(x) = y else { return; }; match x { A => { a() } B => b(|c| { c },), }",
    ),
    ("java", 'use("one two " + x, new int[] {1, 2});', 'use("one "\n + "two " + x, new int[] {1, 2,});'),
]
DIFFERENT = [
    ("py", "use((a + b) * c)", "use(a + b * c)"),
    ("py", "use((a, b), c)", "use(a, (b, c))"),
    ("py", "use((a,))", "use((a))"),
    ("py", "if a:\n        b()\n        c()", "if a:\n        b()\n    c()"),
    ("py", "x = 1; use(x=x)", "y = 1; use(y=y)"),
    ("py", "global x; x = 1", "global y; y = 1"),
    ("py", "use(lambda a, b: a - b)", "use(lambda a, b: b - a)"),
    ("py", "use(r'\\n')", "use('\\n')"),
    ("js", "const a = 1; return {a}", "const b = 1; return {b}"),
    ("js", "use(!(a && b))", "use(!a && b)"),
    ("js", "x = 1", "y = 1"),
    ("go", "a := 1; use(T{a: a})", "b := 1; use(T{b: b})"),
    ("rs", "match x { None => 1 }", "match x { Empty => 1 }"),
    ("rs", "run!(A | low | B, &mut high)", "run!(A | min | B, &mut high)"),
    ("rs", "run!(&mut low)", "run!(&mut high)"),
    ("py", "match x:\n        case [a]: pass", "match x:\n        case (a): pass"),
    ("java", "int size = size();", "int count = count();"),
]
WRAPPERS = {
    "py": "def f():\n    %s\n",
    "go": "package p\nfunc f() {\n%s\n}\n",
    "rs": "fn f() { %s }",
    "java": "class A { void f() { %s } }",
}


def wrapped(suffix, body):
    return WRAPPERS.get(suffix, "function f() {\n%s\n}") % body


@pytest.mark.parametrize(("suffix", "one", "other"), FORMATTED)
def test_what_a_formatter_changes_is_ignored(suffix, one, other):
    sources = [wrapped(suffix, body) for body in (one, other)]
    outlines = [read_outline(language_of(f"a.{suffix}"), source.encode(), False) for source in sources]
    assert exact(suffix, sources[0]) == exact(suffix, sources[1])
    assert outlines[0].tokens == outlines[1].tokens


@pytest.mark.parametrize(("suffix", "one", "other"), DIFFERENT)
def test_what_changes_meaning_is_kept(suffix, one, other):
    assert exact(suffix, wrapped(suffix, one)) != exact(suffix, wrapped(suffix, other))


def test_else_that_holds_only_an_if_is_an_elif():
    nested = "if a:\n        b()\n    else:\n        if c:\n            d()\n        else:\n            e()"
    flat = "if a:\n        b()\n    elif c:\n        d()\n    else:\n        e()"
    assert facts("py", wrapped("py", nested)).functions[0].body == facts("py", wrapped("py", flat)).functions[0].body


@pytest.mark.parametrize(
    ("suffix", "source", "names"),
    [
        (
            "py",
            "class A:\n    @x\n    async def m(self):\n        def inner(): pass\n        return lambda: 1",
            ["A.m", "A.m.inner"],
        ),
        (
            "js",
            "const a = () => {}; o.b = function () {}; x = {c() {}, 'd': () => 1}; class K { e = () => {}; get f() {} }; [].map(() => 1); export default () => {}; const g = useCallback(() => {}, [])",
            ["a", "o.b", "c", "d", "K.e", "K.f", "default", "g"],
        ),
        (
            "ts",
            "function a(x: number): void;\nfunction a(x) {}\nclass B<in out T> { constructor(private y: T) {} }",
            ["a", "B.constructor"],
        ),
        ("go", "package p\nfunc (s *Set[T]) Add() { each := func() {}; go func() {}() }", ["Set.Add", "Set.Add.each"]),
        (
            "rs",
            "impl<T> Show for Set<T> { fn show(&self) { let each = |x| x; } }\ntrait U { fn bare(); }",
            ["Set.show", "Set.show.each"],
        ),
        ("java", "class A { A() {} record R(int x) { R {} } interface I { void bare(); } }", ["A.A", "A.R.R"]),
    ],
)
def test_named_functions(suffix, source, names):
    assert [function.qualified for function in facts(suffix, source).functions if function.body] == names


@pytest.mark.parametrize(
    ("suffix", "source", "complexity"),
    [
        ("py", "def f(a, b=1):\n    if a and b or a: pass\n    elif b: pass\n    else: pass", [6]),
        (
            "py",
            "def f(a):\n    try: return [x if x else 0 for x in a if x]\n    except A: pass\n    finally: g(lambda y=1: y)",
            [5, 2],
        ),
        (
            "py",
            "def f(a):\n    while a:\n        match a:\n            case 1: pass\n            case b if b: pass\n            case _: pass",
            [4],
        ),
        (
            "ts",
            "function f({a = 1}, b = 2) { a ||= b?.c; do {} while (a); try {} catch {} ; return [].map(x => x ?? 1) }",
            [6, 2],
        ),
        ("go", "package p\nfunc f() { for {}; if a || b {} else if c {}; switch { case a: ; default: } }", [6]),
        ("rs", "fn f() { loop {} if let A = b {} match x { 1 => a && b, Some(y) => c?, _ => d } }", [6]),
        (
            "java",
            "class A { void f() { for (;;) {} switch (a) { case 1: case 2: default: } try {} catch (E e) { x = a ? 1 : 2; } } }",
            [6],
        ),
    ],
)
def test_complexity(suffix, source, complexity):
    assert [function.complexity for function in facts(suffix, source).functions] == complexity


def test_tokens_and_statements_of_a_body():
    (outer, _) = facts("py", 'def f(a: int):\n    """Doc."""\n    def g(b, c=1): return b\n    return g(a)\n').functions
    assert (outer.body.tokens, outer.body.statements) == (7, 3)


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("js", "for (let i = 0; i < n; i++) { use(i) }"),
        ("go", "for i := 0; i < n; i++ { use(i) }"),
        ("java", "for (int i = 0; i < n; i++) { use(i); }"),
    ],
)
def test_loop_header_is_no_statement_of_its_own(suffix, body):
    assert facts(suffix, wrapped(suffix, body)).functions[0].body.statements == 2


def test_queries_in_pieces_keep_their_meaning():
    one, other = (
        facts("js", wrapped("js", f"run(`SELECT ${{a}} FROM {table} WHERE id = ${{b}}`)"))
        for table in ("loans", "holds")
    )
    assert one.functions[0].body.prints.renamed != other.functions[0].body.prints.renamed
