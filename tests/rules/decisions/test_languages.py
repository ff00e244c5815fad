"""The ways in which further languages write a set, a chain and a constant."""

import pytest

from theseus_guard.rules.decisions.detectors.mentions import read_mentions
from theseus_guard.source.languages import language_of


def found(detector, suffix, source):
    mentions = read_mentions(language_of(f"a.{suffix}"), source.encode(), include_tests=False)
    return [mention.terms for mention in mentions if mention.detector == detector]


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("c", 'const char *DONE[] = {"paid", "void"};'),
        ("c", 'int f(char *s) { return strcmp(s, "paid") == 0 || !strcmp("void", s); }'),
        ("cpp", 'const std::set<std::string> DONE{"paid", "void"};'),
        ("cs", 'class A { bool F(O o) { return o.State is "paid" or "void"; } }'),
        ("cs", 'class A { int F(string s) { return s switch { "paid" or "void" => 1, _ => 0 }; } }'),
        ("kt", 'val done = setOf("paid", "void")'),
        ("kt", 'fun f(s: String) = when (s) { "paid", "void" -> 1\n else -> 0 }'),
        ("swift", 'func f(s: String) -> Bool { return s == "paid" || s == "void" }'),
        ("rb", "DONE = %w[paid void].freeze"),
        ("rb", 'def f(s)\n s.downcase == "paid" || s.downcase == "void"\nend'),
        ("php", '<?php function f($s) { return match ($s) { "paid", "void" => 1 }; }'),
        ("php", '<?php function f($s) { return match ($s) { "paid" => "x", "void" => "y" }; }'),
        ("sh", "DONE=(paid void)"),
        ("sh", 'if [ "$state" = "paid" ] || [[ "$state" == "void" ]]; then echo; fi'),
        ("sh", 'case "$state" in\n paid|void) echo;;\nesac'),
        ("vue", '<script>\nconst done = ["paid", "void"]\n</script>'),
        ("svelte", '<script>\nconst done = ["paid", "void"]\n</script>'),
    ],
)
def test_sets(suffix, source):
    assert set(found("string-set", suffix, source + "\n")) == {('"paid"', '"void"')}


@pytest.mark.parametrize(
    ("suffix", "source", "name"),
    [
        ("c", "#define MAX_SIZE 512", "MAX_SIZE"),
        ("c", "static const int maxSize = 512;", "maxSize"),
        ("cpp", "namespace n { constexpr int maxSize = 512; }", "maxSize"),
        ("cs", "class A { private static readonly int MaxSize = 512; }", "MaxSize"),
        ("kt", "val maxSize = 512", "maxSize"),
        ("swift", "struct A { static let maxSize = 512 }", "maxSize"),
        ("php", '<?php define("MAX_SIZE", 512);', "MAX_SIZE"),
        ("sh", "readonly MAX_SIZE=512", "MAX_SIZE"),
        ("kt", "fun f() { val maxSize = 512 }", None),
        ("sh", "MAX_SIZE=$(wc -c log)", None),
        ("c", "int maxSize = 512;", None),
        ("js", "let maxSize = 512;\nfunction grow() { maxSize += 1; }", None),
    ],
)
def test_constants(suffix, source, name):
    assert found("constant", suffix, source + "\n") == ([(name, "512")] if name else [])


def test_a_typed_list_has_its_name_and_a_list_of_exports_is_no_set():
    (mention,) = read_mentions(language_of("a.go"), b'package a\nvar done = []string{"paid", "void"}\n', False)
    assert mention.name == "done"
    assert found("string-set", "ts", 'export { PAID, VOID } from "./states";\n') == []
