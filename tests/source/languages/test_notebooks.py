import json

import pytest

from sources import FEE
from theseus_guard.model import Insertion, TheseusError
from theseus_guard.source.languages import LANGUAGES, without_attachments
from theseus_guard.source.syntax.editing import insert_comments
from theseus_guard.source.syntax.facts import read_facts

NOTEBOOK = LANGUAGES["notebook"]
TOTAL = 'def total(rows):\n    # why\n    return sum(rows) % len("é")\n'
MAGICS = "%matplotlib inline\nfiles = !ls\nif files:\n    !pip install a \\\n      b\ntotal?\nimport shop\n"


def cell(source, kind="code", **more):
    return {"cell_type": kind, "metadata": {}, "outputs": [], "source": source.splitlines(True), **more}


def notebook(*cells, **metadata):
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4}


USUAL = notebook(
    cell("Not `code`.", "markdown"),
    cell(MAGICS, outputs=[{"data": {"application/json": {"source": ["def other(): pass"]}}}]),
    cell("%%bash\nls | wc -l ("),
    cell("%%time\n" + TOTAL),
)
AS_STRINGS = USUAL | {"cells": [one | {"source": "".join(one["source"])} for one in USUAL["cells"]]}
SAVED = {
    "by Jupyter": json.dumps(USUAL, indent=1, ensure_ascii=False),
    "on Windows": "\ufeff" + json.dumps(USUAL, indent=2).replace("\n", "\r\n"),
    "on one line": json.dumps(USUAL),
    "with each cell as one string": json.dumps(AS_STRINGS, indent=1),
}


@pytest.mark.parametrize("how", SAVED)
def test_python_cells_are_read_and_named(how):
    content = SAVED[how].encode()
    facts = read_facts(NOTEBOOK, content)
    (function,) = facts.functions
    assert (facts.error_line, facts.remarks, [one.target for one in facts.imports]) == (0, ("# why",), ["shop"])
    assert function.body == read_facts(LANGUAGES["python"], TOTAL.encode()).functions[0].body
    assert NOTEBOOK.part_at(content, function.line) == "cell 4"


@pytest.mark.parametrize("how", ["by Jupyter", "on Windows"])
def test_a_line_is_the_line_of_the_file(how):
    (function,) = read_facts(NOTEBOOK, SAVED[how].encode()).functions
    assert SAVED[how].split("\n")[function.line - 1].strip() == r'"def total(rows):\n",'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n<<<<<<< HEAD\n"cells": []}', "it is not valid JSON at line 2"),
        (json.dumps(notebook(cell("a = 1", "Code"))), "it is not a notebook of format 4"),
        ('{"worksheets": []}', "it is not a notebook of format 4"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "it is not a notebook of format 4"),
        (json.dumps(notebook(cell("a <- 1"), kernelspec={"language": "R"})), "its cells are not in Python"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    assert read_facts(NOTEBOOK, text.encode()).refusal == cause


def test_a_notebook_is_never_edited():
    with pytest.raises(TheseusError, match="by hand"):
        insert_comments(NOTEBOOK, SAVED["by Jupyter"].encode(), [Insertion("a.ipynb", 30, "# why")])


def test_a_finding_names_both_cells(judge):
    old, new = (json.dumps(notebook(*cells), indent=1) for cells in ([cell(FEE)], [cell(MAGICS), cell(FEE)]))
    (found,) = judge({"a.ipynb": old}, {"b.ipynb": new})
    assert (found.rule, found.level, found.path) == ("duplicate", "block", "b.ipynb")
    assert found.message.startswith("in cell 2, ")
    assert found.related[0].name.endswith(" (cell 1)")


def test_pictures_give_no_words():
    drawn = cell("plot(a)", outputs=[{"data": {"image/png": "iVBORw0KGgo"}}])
    content = json.dumps(notebook(drawn)).encode()
    assert without_attachments(content) == content.replace(b'"image/png": "iVBORw0KGgo"', b"")
