import re

import pytest

from sources import BARE_LABEL, LABEL, WHY

NOTE = "NOTE: the order matters"
# The parts between « and » are what gets dropped.
SOURCES = {
    "first line.py": f"«# {NOTE}\n»first()\n",
    "gap below.py": f"import os\n\n«# {NOTE}\n»\n\ndef f():\n    pass\n",
    "two lines.py": f"def f():\n«    # {NOTE},\n    #   as ever\n»    first()\n",
    "trailing.py": f"first(1)«   # {NOTE}»\n",
    "trailing a header.py": f"if ready:«  # {NOTE}»\n    first()\n",
    "trailing a bracket.py": f"first(\n    1,\n)«  # {NOTE}»\n",
    "trailing and continued.py": f"first(1)«  # {NOTE},\n          # as ever»\nsecond()\n",
    "in a list.py": f"STEPS = [\n    wash,\n«    # {NOTE}\n»    dry(fast=True),\n]\n",
    "in a chain.py": f"x = (\n    rows.sort()\n«    # {NOTE}\n»    .first()\n)\n",
    "above else.py": f"if a:\n    first()\n«# {NOTE}\n»else:\n    second()\n",
    "decorators.py": f"«# {NOTE}\n»@one\n«# HACK: and here\n»@two\n«# WHY: also\n»def f():\n    pass\n",
    "end of block.py": f"def f():\n    first()\n«    # {NOTE}\n»\n\nsecond()\n",
    "end of file.py": f"first()\n«# {NOTE}\n»",
    "tabs, no final newline.py": f"def f():\n«\t# {NOTE}\n»\tfirst()",
    "ticket stripped.py": "def f():\n    # The order matters here« (LIB-204)».\n    first()\n",
    "trailing ticket stripped.py": "first()  # the order matters« (LIB-204)»\n",
    "docstring.py": 'def f():\n«    """As LIB-204 asks."""\n»    first()\n',
    "docstring ticket.py": 'def f():\n    """Goes first«, see LIB-204».\n\n    No result.\n    """\n    first()\n',
    "line.js": f"function f() {{\n«  // {NOTE}\n»  first();\n}}\n",
    "block.ts": f"«/**\n * {NOTE}\n */\n»export function f() {{}}\n",
    "jsx.tsx": f"const a = (\n  <p>\n«    {{/* {NOTE} */}}\n»    <b>first</b>\n  </p>\n);\n",
    "trailing.go": f"package p\n\nfunc f() {{\n\tfirst()« // {NOTE}»\n}}\n",
    "first in block.go": f"package p\n\nfunc f() {{\n«\t// {NOTE}\n»\tfirst()\n}}\n",
    "doc.rs": "«/// SAFETY: the caller checks\n»#[inline]\nunsafe fn f() {}\n",
    "variant.rs": f"enum Step {{\n    Wash,\n«    // {NOTE}\n»    Dry,\n}}\n",
    "Block.java": f"class A {{\n  void f() {{\n«    /* {NOTE} */\n»    first();\n  }}\n}}\n",
}
SAVED = {
    "plain": str.encode,
    "CRLF and BOM": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_restore_gives_back_the_original_bytes(repo, saved):
    original = {path: SAVED[saved](re.sub("[«»]", "", text)) for path, text in SOURCES.items()}
    repo.commit(original)
    repo.stage({path: SAVED[saved](re.sub("(?s)«.*?»", "", text)) for path, text in SOURCES.items()})
    assert {found["path"] for found in repo.findings() if found["level"] == "block"} == set(SOURCES)
    repo.theseus("restore")
    assert {path: (repo.path / path).read_bytes() for path in SOURCES} == original


def test_coding_line_is_kept(repo):
    original = ("# coding: latin-1\n" + LABEL.replace("printer ignores", "imprimante gère")).encode("latin-1")
    repo.commit({"a.py": original})
    repo.stage({"a.py": "# coding: latin-1\n" + BARE_LABEL})
    repo.theseus("restore")
    assert (repo.path / "a.py").read_bytes() == original


@pytest.fixture
def dropped(repo):
    repo.commit({"a.py": LABEL})
    repo.stage({"a.py": BARE_LABEL})
    return repo


def test_unstaged_edits_and_the_index_are_kept_and_twice_is_once(dropped):
    dropped.write({"a.py": "import draft\n\n" + BARE_LABEL})
    dropped.theseus("restore")
    dropped.theseus("restore")
    assert (dropped.read("a.py"), dropped.git("show", ":a.py")) == ("import draft\n\n" + LABEL, BARE_LABEL.strip())


def test_follows_code_that_moved_and_was_indented(dropped):
    def in_class(source):
        return "class Desk:\n" + "".join(f"    {line}" if line.strip() else line for line in source.splitlines(True))

    dropped.stage({"a.py": "X = 1\n", "b.py": in_class(BARE_LABEL)})
    dropped.theseus("restore")
    assert dropped.read("b.py") == in_class(LABEL)


@pytest.mark.parametrize("own", ["    # Handshake.\n", "    # Wait first.\n"])
def test_new_comment_of_the_user_stays(dropped, own):
    dropped.stage({"a.py": LABEL.replace(WHY, own)})
    dropped.theseus("restore")
    assert dropped.read("a.py") == LABEL.replace(WHY, own + WHY)


def test_only_the_chosen_id(repo):
    repo.commit({"a.py": LABEL, "b.py": LABEL})
    repo.stage({"a.py": BARE_LABEL, "b.py": BARE_LABEL})
    repo.theseus("restore", repo.findings()[1]["id"])
    assert (repo.read("a.py"), repo.read("b.py")) == (BARE_LABEL, LABEL)
    assert "no dropped reason has the id r-0" in repo.theseus("restore", "r-0", expect=2).stderr


def test_code_rewritten_since_it_was_staged_is_left_alone(dropped):
    rewritten = BARE_LABEL.replace("=5", "=9")
    dropped.write({"a.py": rewritten})
    assert "has changed since it was staged" in dropped.theseus("restore", expect=2).stdout
    assert dropped.read("a.py") == rewritten
