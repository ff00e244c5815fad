"""Comments are guarded where there is no tree."""

import pytest

from theseus_guard.model import Insertion
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.editing import insert_comments
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline

WHY = "Rounded last, because rounding each row loses cents (PAY-481)."
BROKEN = {
    "a.py": 'def total(rows):\n    log("# no comment" 1 2\n    # WHY\n    return finish(rows, 2)\n',
    "a.kt": 'fun total(rows: Rows): Int {\n    log("// no comment" 1 2)\n    // WHY\n    return finish(rows, 2)\n}\n',
    "a.c": "int total(int rows) {\n    log(1 2 (;\n    /* WHY */\n    return finish(rows, 2);\n}\n",
    "a.php": "<?php function total($rows) {\n    log(1 2);\n    // WHY\n    return finish(rows, 2);\n}\n",
}
HIDDEN = {
    "a.c": "void f(void) {\n#ifdef A\n  if (a) {\n#else\n  // WHY\n  if (finish(rows, 2)) {\n#endif\n  }\n}\n",
    "a.vue": '<template>\n  <!-- <b v-if="old" /> -->\n\n  <!-- WHY -->\n  <b :total="finish" />\n</template>\n',
    "a.svelte": '<script>a</script>\n<a b="image/*">\n<style>\n/* WHY */\n.finish { top: 0 }\n</style>\n',
}


def governed_lines(path, text):
    language, content = language_of(path), text.encode()
    outline = read_outline(language, content, False, read_facts(language, content).broken)
    lines = text.split("\n")
    return {one.text.strip(): lines[outline.spans[one.governs[0]].line - 1] for one in outline.comments}


@pytest.mark.parametrize(("path", "text"), [*BROKEN.items(), *HIDDEN.items()])
def test_comment_is_found_with_the_line_that_it_governs(path, text):
    ((comment, line),) = governed_lines(path, text).items()
    assert (comment, "finish" in line) == ("WHY", True)
    assert any("WHY" in remark for remark in read_facts(language_of(path), text.encode()).remarks)


@pytest.mark.parametrize(("path", "text"), [("a.kt", BROKEN["a.kt"]), *HIDDEN.items()])
def test_comment_can_be_put_back(path, text):
    lines = text.split("\n")
    row = next(row for row, line in enumerate(lines) if "WHY" in line)
    insertion = Insertion(path, row + 1, lines.pop(row))
    assert insert_comments(language_of(path), "\n".join(lines).encode(), [insertion]) == text.encode()


def test_nothing_is_a_comment_after_an_unclosed_string():
    assert governed_lines("a.py", 'title = """Pay\n# WHY\nfinish(2)\n') == {}


@pytest.mark.parametrize(("path", "text"), [*BROKEN.items(), *HIDDEN.items()])
def test_reason_dropped_from_such_lines_is_found(verdict, path, text):
    bare = "".join(line for line in text.splitlines(True) if "WHY" not in line)
    assert "block reason-dropped" in verdict({path: text.replace("WHY", WHY)}, {path: bare})


def test_breaking_and_mending_a_function_lose_no_reason(verdict):
    broken = BROKEN["a.py"].replace("WHY", WHY)
    sound = broken.replace(" 1 2", ")")
    assert verdict({"a.py": sound, "b.py": broken}, {"a.py": broken, "b.py": sound}) == ["warn unreadable"]
