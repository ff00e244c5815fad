"""A drafted scenario runs as printed, and catches a slip."""

import pytest

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge.drafts.draft import Source
from theseus_guard.tools.judge.drafts.python import draft_python

MODULE = """\
import os
from typing import Literal

TRUE = {"1", "yes"}


def is_on():
    return os.environ.get("FLAG", "").strip().lower() in TRUE


def is_finished(order):
    return order.state in ("paid", "voided") and order.total > 10


def total(rows, kind: Literal["net", "gross"], /, rate: float | None = None, *, names: list[str] = ()):
    return sum(row["price"] for row in rows), kind, rate, len(names)


class Cart:
    def __init__(self, limit: int):
        self.limit = limit

    @property
    def is_large(self):
        return self.limit >= 25

    def may_retry(self, error: Exception):
        return "timeout" in str(error)

    @staticmethod
    async def label(code="a"):
        return code.upper()
"""
SLIPS = {".strip()": "", '"voided"': '"void"', ">= 25": "> 25", "code.upper()": "code", '"timeout"': '"late"'}


def test_the_draft_finds_each_slip(repo, theseus, on_a_terminal):
    path = "lib/shop/rules.py"
    base = repo.commit({"lib/shop/__init__.py": "", path: MODULE})
    slipped = MODULE
    for right, wrong in SLIPS.items():
        slipped = slipped.replace(right, wrong)
    repo.commit({path: slipped})
    repo.write({"scenarios.py": theseus("replay", "--scaffold", path, "--base", base)["scenarios"]})
    result = theseus("replay", "scenarios.py", "--base", base, "--inputs", "400", "--seeds", "1", expect=1)
    assert result["warnings"] == []
    assert sum(difference["inputs"] for difference in result["differences"]) > len(SLIPS)
    for name in ("is_on", "is_finished", "Cart.is_large", "Cart.may_retry"):
        repo.write({"one.py": theseus("replay", "--scaffold", f"{path}:{name}", "--base", base)["scenarios"]})
        assert theseus("replay", "one.py", "--base", base, "--inputs", "200", "--seeds", "1", expect=1)["differences"]
    shown = on_a_terminal(repo, "stderr", "replay", "scenarios.py", "--base", "HEAD", "--inputs", "5", "--seeds", "1")
    assert "old code, input 0/5" in shown
    assert "new code, input" in shown


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ("--scaffold a.go", "give a Python, JavaScript or TypeScript file"),
        ("--scaffold none.py", "no such file"),
        ("--scaffold a.py:g", "defines no function g"),
        ("--scaffold broken.py", "cannot parse it"),
        ("a.py --scaffold a.py", "is there already"),
        ("a.py", "needs SCENARIOS and --base"),
    ],
)
def test_bad_input(repo, theseus, args, complaint):
    repo.write({"a.py": "def f(): pass\n", "broken.py": "def f(:\n"})
    assert complaint in theseus("replay", *args.split(), expect=2)
    assert repo.read("a.py") == "def f(): pass\n"


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("import shutil\ndef f(a): shutil.rmtree(a + '/')", "shutil.rmtree"),
        ("from os import remove as drop\ndef f(a): list(map(drop, a))", "os.remove"),
        ("def f(a):\n import subprocess as sp\n sp.run(a)", "subprocess.run"),
        ("def f(a): (a / 'b').unlink()", ".unlink"),
        ("import os\ndef _g(a): os.system(a)\ndef f(a): _g(a)", "os.system"),
        ("import os\nSTEPS = [os.kill]\ndef f(a): STEPS[0](a, 9)", "os.kill"),
        ("import os\nclass _Box:\n def empty(self): os.rmdir('/')\ndef f(a): _Box().empty()", "os.rmdir"),
        ("import os\nclass _Box:\n def __init__(self): os.popen('/')\ndef f(a): _Box()", "os.popen"),
        ("def f(a): a.remove(1); return a.replace('a', 'b')", None),
        ("import subprocess\ndef f(a): return isinstance(a, subprocess.CalledProcessError)", None),
        ("import platform\ndef f(a): return platform.system()", None),
    ],
)
def test_a_function_that_deletes_or_runs_commands_is_left_out(source, why):
    """The drafts are only read."""
    draft = draft_python([Source("m.py", f"{source}\ndef size(n: int): return n\n".encode(), [])], [])
    assert draft.left_out == ({"m.f": why} if why else {})
    assert ("module_1.f(" in draft.text) == (why is None)
    assert (f"'m.f' uses {why!a}" in draft.text) == bool(why)
    assert "module_1.size(" in draft.text
    assert "'/'" not in draft.text


def test_naming_such_a_function_does_not_bring_it_back():
    with pytest.raises(TheseusError, match=r"no other is left: m\.f uses os\.remove"):
        draft_python([Source("m.py", b"import os\ndef f(a): os.remove(a)\n", ["f"])], [])
