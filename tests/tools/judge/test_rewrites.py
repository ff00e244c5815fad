import subprocess
import sys

import libcst as cst
import pytest

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge import rewrites
from theseus_guard.tools.judge.rewrites.arguments import build_arguments_first
from theseus_guard.tools.judge.rewrites.layout import blank_comments, reindent
from theseus_guard.tools.judge.rewrites.literals import name_literals
from theseus_guard.tools.judge.rewrites.local_names import rename_locals

AWKWARD = '''\
"""About."""
from __future__ import annotations
import asyncio, pickle

total = 5  # a global with the name of a local
calls = []


class Box:
    size = 2

    def __init__(self, item=3):
        self.item = item

    def grown(self):
        size = self.size + 1
        class Inner(Box):
            item = size
            def __init__(self):
                super().__init__(item=size * 2)
        return Inner.item, Inner().item


def shadows(rows):
    total = 0
    def add(n):
        nonlocal total
        total += n
    for row in [row for row in rows if (last := row)]:
        add(row)
    text = """a
        b"""
    shown = 1
    return dict(total=total, last=last, text=text, shown=f"{shown=} {total}")


def counts():
    global total
    total += 1
    return sum(n for n in range(total))


def matches(value):
    kind = "other"
    match value:
        case Box(item=1 | 2 as item):
            kind = item
        case {"k": [first, *rest], **more}:
            kind = first, rest, more
    return kind


def errors(gateway, order):
    try:
        gateway.authorise(order.card)
    except AttributeError as error:
        return str(error)


def ordered():
    calls.extend(
        [calls.append(1)]
        + [calls.append(2)]
    )
    print(sep=str(calls.append(3)), *[calls.append(4)])
    hidden = 1
    return calls


def reflective():
    seen = max(1, 2)
    return locals()


async def waits():
    import os.path
    value = await asyncio.sleep(0, "do" "ne")
    return value, os.path.basename("a/b")
'''
DRIVER = """\
import asyncio, pickle, code_under_test as c
print(c.__doc__, c.Box().grown(), c.shadows([1, 0, 2]), c.counts(), c.total, c.matches(c.Box(2)), c.errors(None, None))
print(c.matches({"k": [1, 2], "z": 3}), c.ordered(), c.reflective(), asyncio.run(c.waits()))
c.total = 1
print(c.counts(), pickle.loads(pickle.dumps(c.Box())).item, [name for name in dir(c) if name[0] != "_"])
"""


def rewritten(folder, source):
    (folder / "code_under_test.py").write_bytes(source)
    return rewrites.rewrite(folder / "code_under_test.py", folder / "answer.json", "code_under_test.py")


@pytest.mark.parametrize("source", [AWKWARD, "\ufeff" + AWKWARD.replace("\n", "\r\n").replace("    ", "\t").rstrip()])
def test_every_rewrite_changes_the_text_and_keeps_the_behaviour(tmp_path, source):
    def behaviour():
        return subprocess.check_output([sys.executable, "-B", "-c", DRIVER], cwd=tmp_path)

    results, expected = rewritten(tmp_path, source.encode()), behaviour()
    assert tuple(results) == rewrites.NAMES
    for name, result in results.items():
        assert result.files, (name, result.error)
        for file, content in result.files.items():
            (tmp_path / file).write_bytes(content)
        assert behaviour() == expected, name


@pytest.mark.parametrize(
    ("rewrite", "before", "after"),
    [
        (reindent, 'if a:\n    b = """\n    c"""\n', 'if a:\n  b = """\n    c"""\n'),
        (reindent, "if a:\n  b\n", "if a:\n b\n"),
        (blank_comments, "#!/bin/python\n# why\na = '#'  # so\n", "#!/bin/python\n\na = '#'\n"),
        (rename_locals, "def f(p):\n    a = p.a\n    g(a=a)\n", "def f(p):\n    v1 = p.a\n    g(a=v1)\n"),
        (rename_locals, "def f():\n    a = v1\n", "def f():\n    v2 = v1\n"),
        (name_literals, "def f(a=1):\n    return 2\n", "_LITERAL_1 = 2\ndef f(a=1):\n    return _LITERAL_1\n"),
        (
            build_arguments_first,
            "def f():\n    return g(k=a + 1)\n",
            "def f():\n    built1 = g\n    built2 = a + 1\n    return built1(k=built2)\n",
        ),
    ],
)
def test_rewrites(rewrite, before, after):
    assert rewrite(cst.parse_module(before)).code == after


@pytest.mark.parametrize(
    ("rewrite", "source"),
    [
        (blank_comments, "# coding: utf-8\na  # pragma: no cover\n"),
        (rename_locals, "def f():\n    return [a for a in a]\n"),
        (rename_locals, "def f():\n    a = 1\n    return lambda a: a\n"),
        (rename_locals, "def f():\n    a = 1\n    return eval('a')\n"),
        (name_literals, "def f():\n    'doc'\n    a: 'T' = f'{1}'\n"),
        (build_arguments_first, "def f():\n    class A:\n        b = g(c)\n"),
        (build_arguments_first, "def f():\n    a += g(b)\n    return a and g(b)\n"),
    ],
)
def test_left_alone(rewrite, source):
    assert rewrite(cst.parse_module(source)).code == source


@pytest.mark.parametrize(
    ("source", "cause"),
    [(b"a = 1\ndef (\n", "syntax error at line"), (b"a = 1" + b" + 1" * 20_000, "nested too deeply")],
    ids=["syntax", "long"],
)
def test_a_file_that_libcst_cannot_take_is_named(tmp_path, source, cause):
    with pytest.raises(TheseusError, match=f"code_under_test.py cannot be rewritten: .*{cause}"):
        rewritten(tmp_path, source)


def test_a_local_that_a_query_names_keeps_its_name():
    source = "def f(frame):\n    limit = 3\n    rows = frame.query('size < @limit')\n    return rows\n"
    assert rename_locals(cst.parse_module(source)).code == source.replace("rows", "v1")
