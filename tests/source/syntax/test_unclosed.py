"""A string or a comment that is never closed is found where it opens, also where the grammar gives no error."""

import pytest

from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.facts import read_facts

KOTLIN = 'fun total(a: Int): Int {\n    report("total for the order", a)\n    return a\n}\n'
RUBY = 'def total(a)\n  report("total for the order", a)\n  a\nend\n'
SHELL = 'total() {\n  report "$1"\n  finish 2\n}\n'
AFTER = {
    "kt": KOTLIN,
    "swift": KOTLIN.replace("fun", "func").replace("): Int", ") -> Int"),
    "go": KOTLIN.replace("fun", "func").replace(":", ""),
    "rs": "fn total(a: u8) -> u8 {\n    report(a);\n    a\n}\n",
    "c": "int total(int a) {\n    report(a);\n    return a;\n}\n",
    "php": "function total($a) {\n    report($a);\n    return $a;\n}\n",
    "rb": RUBY,
    "sh": SHELL,
}
FIRST_LINE = {"go": "package shop", "php": "<?php"}


def read(suffix, second_line):
    text = f"{FIRST_LINE.get(suffix, '')}\n{second_line}\n{AFTER[suffix]}"
    return read_facts(language_of(f"a.{suffix}"), text.encode())


@pytest.mark.parametrize(
    ("suffix", "line"),
    [
        ("kt", 'val title = "Pay'),
        ("kt", 'val title = """Pay'),
        ("kt", "val rate = 1 /* Pay"),
        ("kt", "val rate = 1 /* Pay /* now */"),
        ("swift", "/* Pay"),
        ("swift", "/* /* Pay */"),
        ("go", "var rate = 1 /* Pay"),
        ("c", "int rate = 1 /* pay;"),
        ("rs", "/* /* Pay */"),
        ("php", "$title = <<<END"),
        ("rb", "title = <<~END"),
        ("rb", "titles = %w[pay"),
        ("rb", "=begin"),
        ("sh", "cat <<END"),
        ("sh", "cat <<-'END'"),
        ("sh", 'title="Pay'),
        ("sh", "title=`pay"),
    ],
)
def test_it_costs_the_rest_of_the_file(suffix, line):
    facts = read(suffix, line)
    assert (facts.error_line, facts.broken, facts.functions) == (2, ((2, 6),), ())


@pytest.mark.parametrize(
    ("suffix", "line"),
    [
        ("kt", 'val files = "src/*" // and lib/*'),
        ("kt", 'val files = listOf("/*", "$a/*", """/*""")'),
        ("kt", 'val title = "${pay(\n1)}"'),
        ("kt", "/* Pay /* now */ or later */"),
        ("swift", 'let files = ["/*", "\\(a)/*"] /* Pay */'),
        ("go", "var files = `/*`"),
        ("c", '#define FILES "/*"\n#if 0\n\'\n#endif'),
        ("rs", 'const FILES: &str = "/*"; /// /*'),
        ("php", "$title = <<<END\n  Pay\n  END;"),
        ("rb", "rows <<END_ROW\nEND_ROW\nclass <<self\nend"),
        ("rb", "=begin\nPay\n=end"),
        ("sh", "echo $((1<<shift)) '<<END' # <<END"),
        ("sh", "cat <<-END\n\tPay\n\tEND"),
    ],
)
def test_what_only_looks_unclosed_costs_nothing(suffix, line):
    facts = read(suffix, line)
    assert (facts.error_line, [function.name for function in facts.functions]) == (0, ["total"])


def test_kotlin_error_that_the_grammar_skips_in_silence_costs_its_own_line():
    facts = read("kt", 'val rate = a to b "c"')
    assert facts.broken == ((2, 2),)
    assert [function.name for function in facts.functions if function.body] == ["total"]


def test_unclosed_markup_comment_hides_no_script():
    text = b"<template><!-- Pay</template>\n<script>\nfunction total() {}\n</script>\n"
    assert [function.name for function in read_facts(language_of("a.vue"), text).functions] == ["total"]


def test_it_is_named_as_the_cause_however_little_it_hides(judge):
    (found,) = judge({"Pay.kt": KOTLIN}, {"Pay.kt": f'{KOTLIN}val title = "Pay\n'})
    assert found.message == "line 5 is not fully checked: a string or comment that opens at line 5 is never closed"
