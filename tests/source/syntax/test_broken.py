"""A syntax error costs the function that holds it, and an unclosed string or comment the rest of the file."""

import pytest

from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.facts import read_facts

BRACES = "{head} {{\n    if (NAME > 1) {{\n        log(NAME, 2);\n    }}\n    finish(NAME);\n}}\n"
# suffix: what comes before the functions, a function, and what comes after them
SHAPES = {
    "py": ("", "def NAME(a):\n    if a > 1:\n        log(NAME, 2)\n    finish(NAME)\n", "import late\n"),
    "method.py": ("class A:\n", "def NAME(a):\n    if a:\n        log(NAME, 2)\n    finish(NAME)\n", "import late\n"),
    "ts": ("", BRACES.format(head="export function NAME(a: number)"), "import 'late';\n"),
    "method.js": ("class A {\n", BRACES.format(head="NAME(a)"), "}\nimport 'late';\n"),
    "go": ("package p\n", BRACES.format(head="func NAME(a int)"), ""),
    "rs": ("", BRACES.format(head="fn NAME(a: u8)"), "use late;\n"),
    "method.rs": ("impl A {\n", BRACES.format(head="fn NAME(&self)"), "}\nuse late;\n"),
    "method.java": ("class A {\n", BRACES.format(head="void NAME(int a)"), "}\n"),
    "c": ("#ifndef A\n", BRACES.format(head="static int NAME(int a)"), '#endif\n#include "late.h"\n'),
    "method.cpp": ("class A {\npublic:\n", BRACES.format(head="void NAME(int a)"), "};\n"),
    "method.cs": ("class A\n{\n", BRACES.format(head="void NAME(int a)"), "}\n"),
    "method.kt": ("class A {\n", BRACES.format(head="fun NAME(a: Int)"), "}\n"),
    "method.swift": ("class A {\n", BRACES.format(head="func NAME(a: Int)"), "}\n"),
    "php": ("<?php\n", BRACES.format(head="function NAME($a)"), ""),
    "method.rb": ("class A\n", "def NAME(a)\n  start\n  if a\n    log(NAME, 2)\n  end\n  finish(NAME)\nend\n", "end\n"),
}
ERRORS = {
    "stray token": ("log(second, 2)", "log(second, 2 3 4)"),
    "open parenthesis": ("log(second, 2)", "log(second, 2"),
    "open bracket": ("log(second, 2)", "log(second, [2"),
    "open brace": ("log(second, 2)", "log(second, {"),
    "extra parenthesis": ("log(second, 2)", "log(second, 2))"),
    "extra brace": ("finish(second)", "} finish(second)"),
    "heading": ("second(", "second(("),
}


def source(suffix):
    before, function, after = SHAPES[suffix]
    if suffix.startswith("method"):
        function = "".join(f"    {line}" for line in function.splitlines(True))
    return before + "\n".join(function.replace("NAME", name) for name in ("first", "second", "third")) + after


def read(suffix, text):
    return read_facts(language_of(f"a.{suffix}"), text.encode())


@pytest.mark.parametrize("error", ERRORS)
@pytest.mark.parametrize("suffix", SHAPES)
def test_error_costs_only_its_function(suffix, error):
    sound, facts = read(suffix, source(suffix)), read(suffix, source(suffix).replace(*ERRORS[error], 1))
    first, second, third = sound.functions
    assert sound.broken == ()
    assert facts.broken == ((second.line, second.end_line),)
    assert second.line <= facts.error_line <= second.end_line
    assert [one for one in facts.functions if not second.line <= one.line <= second.end_line] == [first, third]
    assert [one.target for one in facts.imports] == [one.target for one in sound.imports]


@pytest.mark.parametrize(
    ("suffix", "opener"),
    [
        *((suffix, '"') for suffix in SHAPES),
        *((suffix, "/*") for suffix in SHAPES if not suffix.endswith(("py", "rb"))),
        ("py", '"""'),
        ("ts", "`"),
        ("go", "`"),
    ],
)
def test_unclosed_string_or_comment_costs_the_rest(suffix, opener):
    text = source(suffix).replace("log(second, 2)", f"log(second, {opener}two)")
    first, second, _ = read(suffix, source(suffix)).functions
    facts = read(suffix, text)
    assert facts.broken == ((second.line, text.count("\n")),)
    assert [one for one in facts.functions if one.body] == [first]


def test_unclosed_docstring_is_blamed_and_not_the_next_one():
    text = source("py").replace("second(a):\n", 'second(a):\n    """Open.\n')
    facts = read("py", text.replace("third(a):\n", 'third(a):\n    """Closed, as it should be."""\n'))
    assert facts.broken == ((6, text.count("\n") + 1),)


def test_error_outside_any_function_costs_its_own_lines():
    facts = read("py", "RATES = [1, 2\n\n" + source("py"))
    assert facts.broken == ((1, 1),)
    assert [one.name for one in facts.functions if one.body] == ["first", "second", "third"]


def test_two_errors_are_two_ranges():
    text = source("rs").replace("log(first, 2)", "log(first, (2").replace("log(third, 2)", "log(third 2)")
    assert read("rs", text).broken == ((1, 6), (15, 20))


def test_preprocessor_branches_that_each_open_a_brace_cost_one_function():
    forked = "#ifdef A\n    if (a) {\n#else\n    if (second > 1) {\n#endif\n"
    facts = read("c", source("c").replace("    if (second > 1) {\n", forked))
    assert set(facts.broken) <= {(9, 18)}
    assert {one.name for one in facts.functions if one.body} >= {"first", "third"}
