"""Valid code that a grammar rejects is read like any other."""

import pytest

from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline

JSX = ["const a = <p>Q&A, terms & more {b && <i>R&D</i>}</p>;", 'const a = <a href="/b?c=1&d=2" />;']
VALID = {
    "a.jsx": [
        *JSX,
        'const a = <label class="b" for={c} />;',
        "const a = <var>b</var>;",
        "export { a as void, b as default };",
        'import a from "b" assert { type: "json" };',
        'import defer * as a from "b";',
        "class A { accessor b = 1; }",
    ],
    "a.tsx": [*JSX, "const A = styled.div<{ b: Map<C, () => D> }>`color: red`;"],
    "a.ts": [
        "interface A<in out T> { b: T }",
        'export type * as a from "b";',
        "interface A {\n  <T>(b: T): T // one\n\n  /** two */\n  <\n    T,\n  >(): T[]\n  <T>(c: T): T\n}",
        'let a: import("b").C<D>, e: import("b").F[];',
        'const a = load<typeof import("b")>();',
        'export { a } from "b" with { type: "json" };',
        'declare module "a" {\n  global {\n    var b: 1;\n  }\n}',
        "interface A {\n  b: 1\n  in?: 1\n  abstract: 1\n}",
        "type A = [symbol: B, number?: C];",
        "join(using);",
        "for (using a of b) {}",
        "type A = `a \\`${B}\\``;",
    ],
    "a.go": ["package a\nvar b, c, d = new(e()), new(42), new([]int)"],
    "a.rs": ['unsafe extern "C" { pub safe fn a(); }', "fn a() { let B { #[cfg(c)] d, .. } = e; }"],
    "A.java": [
        "import module java.base;\nclass A {}",
        "class A { boolean b() { return c instanceof D.E(var f); } }",
        "class A { void b() { switch (c) { case final D d -> {} case E _, F _ -> {} } } }",
        "class A { void b(String @Nullable ... c) {} }",
        "class A { A() { check(); super(); } }",
    ],
}
RECENT = {
    "a.go": [
        "package a\nfunc (b *Box[K]) Map[T interface{ ~[]int }, U any](f T) {}",
        "package a\nfunc (b Box) Map[\nT any,\n](f T) {}",
        'package a\nvar p, q, r = new("on"), new(cfg.Net.Port), new(ports[0])',
        'package a\nvar p, q, r = new([]int{1, 2}), new([]byte("k")), new(map[string][]int)',
        "package a\nvar p, q, r = new(v.(int)), new(struct{ a int }), new(*q + 1)",
        "package a\nvar p, q, r = new(<-c), new(chan int), new(func(int) (a, b int))",
        "package a\nvar p, q = new(\nf(),\n), new(Box[int, []T])",
        "package a\nvar p, q = new(struct{ a int }{1}), new(*[]int)",
        "package a\nvar p, q = new(func() int { return 1 }()), new(a == b)",
    ],
    "a.rs": [
        "fn a(g: impl async Fn()) {}",
        'unsafe extern "C" { pub safe static A: u8; unsafe fn c(); }',
        'unsafe extern "C" { pub unsafe static B: u8; }',
        "fn a() { let g = async gen move { yield 1; }; }",
        "gen fn a() -> u8 { yield 1; }",
        "impl const Default for A {}",
        "const trait A {}",
        "const impl A for B {}",
        "const fn a<T: [const] B + ~const C + const D>() {}",
        "trait A = B + C;",
        "auto trait A {}",
        "fn a() { become b(); }",
        "fn a() { let f = for<'a> |x: &'a u8| -> u8 { 1 }; }",
        "fn a() { let S { #[cfg(x)] a: b, #[cfg(y)] ref c, .. } = d; }",
        "fn a() { (a, _) = b; [c, ..] = d; S { e, .. } = f; }",
        "fn a() { let x = 1f16 + 2.0f128; }",
        "fn a<T>() where T: B<c(..): Send> {}",
        "fn a() where (): B {}",
        "macro_rules! a { ($($b:tt)*) => { ${count($b)} $ }; }",
        "fn a() { b!(~ c); }",
        'fn a() { str![["x"]]; }',
        "fn a() { try!(b); }",
        "struct A where B: C;",
        "fn a(b: Box<dyn 'static + C>) {}",
        "fn a() { let x = (1, #[cfg(b)] 2); }",
    ],
    "A.java": [
        "import   module  java.sql ;\nclass A {}",
        "class A { void f() { if (a instanceof B(C.D(var s), e.F.G<H>(int i))) {} } }",
        "class A { void f() { if (a instanceof B(final var b, final C c)) {} } }",
        "class A { void f() { switch (a) { case B(_), C(_) -> {} } } }",
        "class A { void f() { switch (a) { case D(int _), E _ when x -> {} } } }",
        "class A { void f() { switch (a) { case B.C _, B.D _ -> {} case F<?> _, G<?> _ -> {} } } }",
        "record A(int b) { A(String c) { int d = 1; // why\n this(d); } }",
        "record A(int b) { A(String c) { if (c == null) { throw new E(); } this(1); } }",
    ],
    "a.py": [
        "def f[T = int, *U = *tuple[int], **P = [int]](x: T): ...",
        "class A[T: int = int](B): ...",
        "type A[T = int] = list[T]",
        "def f[\n    T = int,\n](x): ...",
        "def f():\n    if a:\n        return (a +\nb)\n    return 0",
        "def f():\n    if a:\n        x = {1:\n    # c\n  2}\n    return (b.\nc)",
        "a = 1\rb = 2",
    ],
}
CASES = [(path, source) for path, sources in (*VALID.items(), *RECENT.items()) for source in sources]


@pytest.mark.parametrize(("path", "source"), CASES)
def test_valid_code_is_sound_and_an_error_after_it_is_found(path, source):
    language = language_of(path)
    assert read_facts(language, f"{source}\n".encode()).error_line == 0
    assert read_facts(language, f"{source}\n) ]\n".encode()).error_line > 0


@pytest.mark.parametrize("path", ["a.jsx", "a.tsx"])
def test_text_and_operators_are_read_as_written(path):
    source = b'// Keep class="a" & b<c>`.\nconst a = b && <p class="c">Q&A</p>;\n'
    outline = read_outline(language_of(path), source, include_tests=False)
    assert [comment.text for comment in outline.comments] == ['Keep class="a" & b<c>`.']
    assert [token[1:] for token in outline.tokens if b"&" in token or b"lass" in token] == [b"&&", b"class", b"Q&A"]


def test_a_generic_import_type_is_still_an_import():
    (found,) = read_facts(language_of("a.ts"), b'let a: import("./b").C<D>;\n').imports
    assert (found.target, found.type_only) == ("./b", True)


def test_such_a_file_still_guards_its_reasons(verdict):
    code = "export const Terms = () => <p>Terms & conditions</p>;\n"
    assert verdict({"a.tsx": f"// Inline, because of PAY-481.\n{code}"}, {"a.tsx": code}) == ["block reason-dropped"]


@pytest.mark.parametrize("indent", ["", "  ", "\t"])
def test_dedented_line_inside_brackets_changes_no_fingerprint(indent):
    plain = "def f(a, b):\n    if a:\n        return (a + b)\n    return 0\n"
    wrapped = plain.replace("+ ", f"+\n{indent}")
    one, other = (read_facts(language_of("a.py"), source.encode()) for source in (plain, wrapped))
    assert other.functions[0].body.prints == one.functions[0].body.prints
    assert (other.functions[0].end_line, other.broken) == (5, ())
