"""Valid code that a grammar would reject or misread, and spellings that are, or are not, the same code."""

import re

import pytest

from theseus_guard.source.languages import LANGUAGES, language_of
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline

# Each holds one function, `f`.
VALID = [
    ("c", "void f(void) {\n#ifdef A\n  if (a) {\n#else\n  if (b) {\n#endif\n    g();\n  }\n}\n"),
    ("c", "void f(void) {\n  do\n#if A\n    g();\n#else\n    h();\n#endif\n  while (x);\n}\n"),
    ("c", "#if 0\nit isn't { code\n#else\nvoid f(void) {}\n#endif\n"),
    ("h", '#ifdef __cplusplus\nextern "C" {\n#endif\nvoid f(void) {}\n#ifdef __cplusplus\n}\n#endif\n'),
    ("c", '#define A(x) do { /* why */ \\\n  g("/*"); \\\n} while (0)\n#pragma once\nvoid f(void) {}\n'),
    ("c", "void f(void) {\n  list_for_each(a, &b) {\n    g(a);\n  }\n  TAILQ_FOREACH(a, &b, c)\n    g(a);\n}\n"),
    ("c", "void f(void) {\n  a();\n  WITH_LOCK(&m) {\n    g();\n  }\n}\n"),
    ("c", "void f(void) { g(va_arg(ap, char *), container_of(p, struct node, next), timercmp(a, b, <)); }"),
    ("c", 'void f(void) { __declspec(align(8)) char b[8]; printf("%" PRIu64 "\\n", n); }'),
    ("c", "enum e {\n#define XX(a) E_##a,\n  ERROR_MAP(XX)\n#undef XX\n  LAST\n#define LAST LAST\n};\nvoid f(void) {}"),
    ("c", "static TAILQ_HEAD(, job) jobs;\ntypedef int (WINAPI *open)(int);\nvoid f(__unused int fd) {}"),
    ("c", "EXTERN int g(void);\nDEFINE_LIST(a, 1)\nint WINAPI f(void) {}"),
    ("cc", "class LIB_PUBLIC A {\n  Q_OBJECT\n public:\n  int n GUARDED_BY(m);\n  void f() LOCKS_EXCLUDED(m) {}\n};"),
    ("cc", "template <class T, ENABLE_IF(sizeof(T) == 1)>\nLIB_CONSTEXPR auto f() -> T { void (A::*m)(); (a->*(m))(); return new T*[n]; }"),
    ("cs", "interface I {\n  void f()\n#if A\n  { g(); }\n#else\n  ;\n#endif\n#region b\n#endregion\n}"),
    ("kt", "context(Log)\nfun f() {\n  final = g($$\"a\")\n}\n"),
    ("kt", 'class A {\n  val f\n    @JvmName("f")\n    get() = g()\n}\n'),
    ("kt", "class A\ninternal actual constructor(val a: Int) {\n  val b = object : B { val c = 1 }\n  fun f() {}\n}\n"),
    ("kt", 'fun f() {\n  val a = 1\n  get("/a") { g() }\n}'),
    ("swift", 'func f() {\n  #warning("soon")\n  a\n#if B\n    .b()\n#endif\n  return .success(())\n}\n'),
    ("c", 'void f(void) { g("version " VERSION " (" HASH ")", "a" +B_C "d"); }'),
    ("h", "class A {\n  Q_OBJECT\n  explicit A(const Path &path = {}, int b = 1);\n  void f(B b = {1, 2}) {}\n};"),
    ("h", "class A {\n  Q_PROPERTY(int b READ b\n    NOTIFY c)\nsignals:\n  void c();\nprivate slots:\n  void f() Q_DECL_OVERRIDE {}\n};"),
    ("cc", "void f() {\n  Q_D(const A);\n  Q_UNUSED(a)\n  connect(a, SIGNAL(b(const C &, int)));\n  forever {\n    g(Q_ARG(const B &, b));\n  }\n}"),
    ("cc", "void f() {\n  if (a)\n    emit b->c(1);\n  Q_EMIT const_cast<A *>(this)->d();\n  g(static_cast<void (A::*)(int)>(h));\n}"),
    ("ino", "void f() { pinMode(LED, OUTPUT); }"),
    ("module", "<?php function f() {}"),
    ("kt", 'class A\n    @Suppress("Long")\n    @Inject\n    constructor(\n        val b: B,\n    ) : C() {\n        fun f() {}\n    }\n'),
    ("kt", "class A {\n  class B<T> // why\n    @Inject\n    @C(d = E(1))\n    internal constructor(val b: T) {\n      fun f() {}\n    }\n}\n"),
    ("kt", "fun f() = when (a) {\n  is B<*> if a.c &&\n    a.d -> 0\n  C.D if a.any { it } -> 1\n  else if a.e -> 2\n  else -> 3\n}\n"),
    ("kt", "class A {\n  val b: Flow<B>\n    field = MutableFlow(1)\n  fun f(c: @Composable (D.() -> Unit)) {}\n}\n"),
    ("kt", "fun f() {\n  val a = 1\n  set(a, 2)\n  private = g { private: B -> 1 }\n  h(\n    dynamic,\n  )\n}\n"),
    ("swift", "func f() async {\n  nonisolated(unsafe) let a = a\n  if await a.b { return } \n  while let c = await d(),\n    await c.e {\n    g()\n  }\n}\n"),
    ("sh", "f() {\n  g <<END 2>&1 | tail -n 5\na\nEND\n  echo $((10#$1)) ${a:$b:1}\n}\n"),
    ("vue", '<script setup generic="T extends A<B>" lang="ts">\nconst a = <number>b(), c = { d: [<T>(e: T) => e] };\nfunction f() {}\n</script>'),
    ("sh", "f() {\n  cat <<-EOF | tr a b\n\t} $a # (\n\tEOF\n}\n"),
    ("rb", "def f\n  g(<<~A, <<~B)\n    end\n  A\n    #{b}\n  B\nend\n__END__\ndef (\n"),
    ("php", "<p>it's</p>\n<?php function f() { ?>\n<b><?= $a ?></b>\n<?php } ?>"),
    ("vue", '<!-- <script>(</script> -->\n<script setup lang="ts" generic="T extends A<B>">\nfunction f() {}\n</script>'),
    ("vue", '<script lang="coffee">\nf = -> (\n</script>\n<script src="a.js" />\n<script lang="tsx">const f = () => <p /></script>'),
    ("svelte", '<script type="application/ld+json">{"a": 1, "b": 2}</script>\n<script module>\n$: a = b;\nfunction f() {}\n</script>'),
]  # fmt: skip

SAME = [
    ("py", "def f(): return 0.00001 + 1500.0", "def f(): return 1e-05 + 1.5E3"),
    ("c", "void f() {\n#define A(b) g(); /* why */ \\\n h(b)\n}", "void f() {\n#define A(b) g(); h(b)\n}"),
    ("c", "int f(int n) { return n * f(n - 1); }", "int g(int k) { return k * g(k - 1); }"),
    ("c", "void f() { int *a[2], (*b)(int); again: b(a); goto again; }", "void f() { int *x[2], (*y)(int); top: y(x); goto top; }"),
    ("cc", "struct A { int f(int n) { return f(n); } };", "int A::g(int &k) { return g(k); }"),
    ("cc", "void f() { auto [a, b] = g([&](int c) { return c; }); h(a, b); }", "void f() { auto [x, y] = g([&](int z) { return z; }); h(x, y); }"),
    ("cs", "class A { void f(int a, params int[] r) { G(a: a, r, out var b); H(new B { b = b }, c => c); } }", "class A { void f(int x, params int[] s) { G(a: x, s, out var y); H(new B { b = y }, z => z); } }"),
    ("cs", 'class A { string f(object a) { if (a is B b) return $"{b} x"; } }', 'class A { string f(object o) { if (o is B c) return $"{c} x"; } }'),
    ("kt", 'fun f(a: Int) = g(a = a) { b -> "$a ${b.a}" }', 'fun f(x: Int) = g(a = x) { y -> "${x} ${y.a}" }'),
    ("swift", "func f(a: Int) { let (b, c) = g(a: a); if let d = b { h(c, d) } }", "func f(a x: Int) { let (y, z) = g(a: x); if let w = y { h(z, w) } }"),
    ("swift", "func f() { switch g() { case let .some(a): h(a)\ncase .b(let c): h(c) } }", "func f() { switch g() { case let .some(x): h(x)\ncase .b(let y): h(y) } }"),
    ("rb", "def f(a)\n  a.each { |b| g(:b => b, a:) }\nend", "def f(x)\n  x.each do |y|\n    g b: y, a: x\n  end\nend"),
    ("rb", "def f(size)\n  size(size) + f(%w[a b])\nend", "def g(n)\n  size(n) + g(['a', 'b'])\nend"),
    ("php", "<?php function f($count) { return array(count($count), TRUE, new A); }", "<?php function f($n) { return [count($n), true, new A(),]; }"),
    ("sh", "f() { read -r file; file `ls $file`; f; }", "function g { read -r name\nfile $(ls ${name})\ng\n}"),
]  # fmt: skip

DIFFERENT = [
    ("cc", "void f(int a) { emit opened(a); }", "void f(int a) { emit closed(a); }"),
    ("c", "int f(struct p *x) { return x->x; }", "int f(struct p *y) { return y->y; }"),
    ("c", "int f(int a) { return (a + 1) * 2; }", "int f(int a) { return a + 1 * 2; }"),
    ("cs", "class A { int f(B a) => a?.a; }", "class A { int f(B b) => b?.b; }"),
    ("kt", "fun f(a: Int) = g(a = a)", "fun f(b: Int) = g(b = b)"),
    ("swift", "func f(a: Int) { g(.a, a) }", "func f(b: Int) { g(.b, b) }"),
    ("rb", "def f\n  @a = g\nend", "def f\n  @b = g\nend"),
    ("rb", "def f\n  if a\n    b\n  end\n  c\nend", "def f\n  if a\n    b\n    c\n  end\nend"),
    ("php", "<?php function f() { global $a; return $a; }", "<?php function f() { global $b; return $b; }"),
    ("php", "<?php function f() { return $_GET; }", "<?php function f() { return $_POST; }"),
    ("php", "<?php function f($a) { return $a . b(); }", "<?php function f($a) { return $a->b(); }"),
    ("sh", "f() { git push; }", "f() { git pull; }"),
    ("sh", "f() { HOST=$(g); }", "f() { PORT=$(g); }"),
]

NAMES = [
    ("cc", "namespace n { template <class T> A<T>::~A() {}\nstruct B { bool operator==(B b) { auto g = [] {}; } }; }", "A.~A B.operator== B.operator==.g"),
    ("cs", "class A { A() {} int P { get { } set { } } int Q => 1; int R { get; } = 1; void F() { void G() {} } }", "A.A A.P A.P A.Q A.F A.F.G"),
    ("kt", "class A {\n  init {}\n  val p get() = 1\n  fun `f`() {\n    val g = { 1 }\n  }\n}\n", "A.init A.p A.f A.f.g"),
    ("swift", "extension A {\n  init() { a() }\n  var p: Int { 1 }\n  var q: Int { get { 1 } set { a() } }\n}\n", "A.init A.p A.q A.q"),
    ("rb", "module M\n  class A\n    def self.f? = 1\n    G = -> { 1 }\n  end\nend", "M.A.f? M.A.G"),
    ("php", "<?php class A { function f() { $g = fn() => 1; } abstract function h(); }", "A.f A.f.g"),
]  # fmt: skip


def functions(suffix, source):
    facts = read_facts(language_of(f"a.{suffix}"), source.encode())
    assert (facts.error_line, facts.refusal) == (0, "")
    return [function for function in facts.functions if function.body]


@pytest.mark.parametrize(("suffix", "source"), VALID)
def test_valid_code_is_read(suffix, source):
    assert [function.name for function in functions(suffix, source)] == ["f"]


@pytest.mark.parametrize("name", ["cpp", "kotlin", "swift", "shell"])
def test_each_gap_has_an_example_and_spares_plain_code(name):
    examples = [
        source.encode() for suffix, source in VALID if language_of(f"a.{suffix}").family == LANGUAGES[name].family
    ]
    plain = (
        b"static const SIZE_T n = MAX_SIZE;\nBOOL f(DWORD a, int b) {\n  CHECK_EQ(a, b);\n  return MAX_OF(a, b);\n}\n"
    )
    for gap in LANGUAGES[name].gaps:
        assert any(re.search(gap.pattern, example) for example in examples), gap
        assert not re.search(gap.pattern, plain), gap


@pytest.mark.parametrize(("suffix", "one", "other"), SAME)
def test_same(suffix, one, other):
    assert functions(suffix, one)[0].body.prints.exact == functions(suffix, other)[0].body.prints.exact


@pytest.mark.parametrize(("suffix", "one", "other"), DIFFERENT)
def test_different(suffix, one, other):
    assert functions(suffix, one)[0].body.prints.renamed != functions(suffix, other)[0].body.prints.renamed


def test_a_header_and_a_c_file_read_alike():
    source = 'static int f(struct a *p) { if (p->n == NULL) return (int)sizeof(p) + 1; while (g("x")) p++; }'
    assert functions("c", source)[0].body.prints == functions("h", source)[0].body.prints


@pytest.mark.parametrize(("suffix", "source", "names"), NAMES)
def test_names(suffix, source, names):
    assert [function.qualified for function in functions(suffix, source)] == names.split()


def test_an_accessor_starts_on_its_own_line():
    found = functions("cs", "class A {\n  int P {\n    get { return 1; }\n    set { }\n  }\n}")
    assert [(function.line, function.end_line) for function in found] == [(3, 3), (4, 4)]


def test_a_kotlin_file_that_ends_in_an_annotation_is_read():
    facts = read_facts(LANGUAGES["kotlin"], b"fun f() {}\nval a = 1\n@Deprecated(")
    assert ([function.name for function in facts.functions], facts.error_line) == (["f"], 3)


def test_a_comment_after_a_macro_is_a_comment():
    outline = read_outline(LANGUAGES["c"], b'#define URL "http://a" // why\n#if A // and why\n#endif\n', False)
    assert [comment.text for comment in outline.comments] == ["why", "and why"]


def test_a_comment_inside_a_macro_governs_the_macro():
    source = b"#define PAY(row) do { \\\n  /* why,\n     at length */ \\\n  finish(row); \\\n} while (0)\nint other;\n"
    outline = read_outline(LANGUAGES["c"], source, False)
    (comment,) = outline.comments
    assert (comment.line, comment.end_line, comment.text.split()) == (2, 3, ["why,", "at", "length"])
    assert [(outline.spans[index].line, outline.spans[index].end_line) for index in comment.governs] == [(1, 5)]


@pytest.mark.parametrize("start", ['<?xml version="1.0"?>\n<TS>', "\ufeff<!DOCTYPE TS>\n<TS>", '<TS version="2.1">'])
def test_a_qt_translation_holds_no_code(start):
    assert functions("ts", f"{start}<context><name>Cart</name></context></TS>\n") == []
