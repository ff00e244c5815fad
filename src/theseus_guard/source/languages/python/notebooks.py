"""Jupyter notebooks. Their Python cells are read as one module, with each line where the file has it.

A notebook that was saved without line breaks has too few lines for that, so there the lines are only in order.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from theseus_guard.source.languages.python import PYTHON, cst
from theseus_guard.source.syntax.parsing import RefusedError
from theseus_guard.source.syntax.table import decode_utf8

_HOLDS_CODE = {"code": True, "markdown": False, "raw": False}
_SOURCE_KEY = r'"source"\s*:\s*'
_CELL_OF_ANOTHER_LANGUAGE = r"\s*%%(?!(time|timeit|capture|prun|debug|python3?)\b)"
# IPython's own syntax: `%magic`, `!command`, `name = !command`, `?name` and `name?`.
_NOT_PYTHON = r"([ \t]*)(?:(?:[\w, ]+= *)?(?:%%?[A-Za-z]|!(?!=))|\?|[\w.]+\?\??\s*$)"


class _Cell(NamedTuple):
    number: int  # from 1, among cells of all kinds
    line: int
    code: list[str]


@lru_cache(maxsize=2)
def _code_cells(content: bytes) -> list[_Cell]:
    text = decode_utf8(content)
    try:
        notebook = json.loads(text)
        _require_python(notebook.get("metadata", {}))
        return list(_placed(notebook["cells"], text))
    except json.JSONDecodeError as error:
        raise RefusedError(f"it is not valid JSON at line {error.lineno}") from error
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise RefusedError("it is not a notebook of format 4") from error


def _require_python(metadata: dict[str, Any]) -> None:
    language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
    if language and "python" not in language.lower():
        raise RefusedError("its cells are not in Python")


def _placed(cells: list[dict[str, Any]], text: str) -> Iterator[_Cell]:
    sources = _sources_in(text)
    first_free_line = 1
    for number, cell in enumerate(cells, 1):
        # An output may have a key of the same name.
        line = next((line for line, source in sources if source == cell["source"]), first_free_line)
        code = "".join(cell["source"])
        if _HOLDS_CODE[cell["cell_type"]] and not re.match(_CELL_OF_ANOTHER_LANGUAGE, code):
            placed = _Cell(number, max(line, first_free_line), list(_python_lines(code)))
            first_free_line = placed.line + len(placed.code) + 1
            yield placed


def _sources_in(text: str) -> Iterator[tuple[int, object]]:
    """The value of each key `source`, and the line on which its text starts."""
    decoder, line, counted_up_to = json.JSONDecoder(), 1, 0
    for key in re.finditer(_SOURCE_KEY, text):
        line += text.count("\n", counted_up_to, key.end())
        counted_up_to = key.end()
        starts_below = text.startswith("[\n", key.end())
        yield line + starts_below, decoder.raw_decode(text, key.end())[0]


def _python_lines(code: str) -> Iterator[str]:
    continues_a_command = False
    for line in code.replace("\r\n", "\n").removesuffix("\n").split("\n"):
        command = re.match(_NOT_PYTHON, line)
        if continues_a_command:
            yield ""
        elif command:
            yield command[1] + "pass"  # it may be all that a block holds
        else:
            yield line
        continues_a_command = bool(command or continues_a_command) and line.endswith("\\")


def _module(content: bytes) -> str:
    lines: list[str] = []
    for cell in _code_cells(content):
        lines += [""] * (cell.line - 1 - len(lines))
        lines += cell.code
    return "".join(f"{line}\n" for line in lines)


def _cell_at(content: bytes, line: int) -> str:
    holders = (cell for cell in _code_cells(content) if cell.line <= line < cell.line + len(cell.code))
    return next((f"cell {cell.number}" for cell in holders), "")


NOTEBOOK = PYTHON._replace(
    name="notebook",
    suffixes=(".ipynb",),
    test_paths=r"(^|/)(test_[^/]*|[^/]*_test)\.ipynb$",
    generated_paths=r"(^|/)\.ipynb_checkpoints/|\.nbconvert\.ipynb$",
    decode=_module,
    encoding=lambda content: "utf-8",
    validate=lambda content: cst.validate(_module(content).encode()),
    insert_comments=None,
    is_editable=False,
    part_at=_cell_at,
)
