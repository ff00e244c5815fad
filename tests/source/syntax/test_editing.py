import sys

import pytest

from theseus_guard.model import Insertion, PassingError, TheseusError
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.languages.python import cst
from theseus_guard.source.syntax.editing import insert_comments

PYTHON = LANGUAGES["python"]
WHY = "# Slow on purpose."


@pytest.mark.parametrize(
    ("content", "line"),
    [(b'def f():\n    """One.\n    Two.\n    """\n', 3), (b"x = 1 + \\\n    2\n", 2)],
    ids=["docstring", "backslash"],
)
def test_libcst_refuses_a_place_where_python_has_no_comments(content, line):
    with pytest.raises(TheseusError, match="a comment"):
        insert_comments(PYTHON, content, [Insertion("a.py", line, WHY)])


@pytest.mark.parametrize(
    "program", ["import os; os.kill(os.getpid(), 9)", "raise MemoryError", "input(); exec('while 1: 0')"]
)
def test_passing_failure_of_libcst_is_no_syntax_error(monkeypatch, program):
    monkeypatch.setattr(cst, "_WORKER", (sys.executable, "-c", program))
    monkeypatch.setattr(cst, "_TIME_LIMIT_SECONDS", 0.5)
    with pytest.raises(PassingError):
        cst.validate(b"x = 1\n")
