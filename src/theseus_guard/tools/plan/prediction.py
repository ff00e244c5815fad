"""The front matter of a ticket: what the work is expected to come to. The user may edit it."""

import codecs
import re
from collections.abc import Mapping
from typing import NamedTuple

from theseus_guard import yamlfile
from theseus_guard.model import TheseusError
from theseus_guard.rule_table import MOVES
from theseus_guard.yamlfile import Value

TICKETS_FOLDER = ".theseus/tickets/"


class Measure(NamedTuple):
    meaning: str
    at_most: bool = False


MEASURES = {
    "sites": Measure("left afterwards, by the counting rule under What"),
    "knots_tied": Measure("new pairs of areas that import each other"),
    "map_edits": Measure("edits to the area map"),
    "reasons_lost": Measure("comments that said why, and are gone while their code lives on"),
    "moved_code_edited": Measure("definitions that moved and did not arrive as they left"),
    "source_files_changed": Measure("changed files that are not tests"),
    "worst_complexity": Measure("at most, of the function and of those that the change adds", at_most=True),
    "decision_points": Measure("at most, in those functions together", at_most=True),
    "replay_differences": Measure("kinds of difference; needs --replay"),
    "pins": Measure("tests that pin the text or place of the code; needs --probe"),
}


class Prediction(NamedTuple):
    move: str
    target: str
    base: str
    expect: Mapping[str, int]


def front_matter(prediction: Prediction) -> str:
    rows = {f"  {name}: {number}": MEASURES[name].meaning for name, number in prediction.expect.items()}
    width = max(map(len, rows))
    lines = [f"{row.ljust(width)}  # {meaning}" for row, meaning in rows.items()]
    # The writer quotes a commit id of digits alone, which would be read as a number.
    head = yamlfile.dump({"move": prediction.move, "target": prediction.target, "base": prediction.base})
    return "\n".join(["---", f"{head.decode()}expect:", *lines, "---"])


def decoded(content: bytes) -> str:
    """Windows PowerShell writes redirected output as UTF-16."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8-sig", "replace").replace("\r\n", "\n")


def parse_prediction(content: bytes, file: str) -> Prediction:
    found = re.match(r"(\s*---[ \t]*\n.*?\n)---[ \t]*(\n|\Z)", decoded(content), re.DOTALL)
    if not found:
        raise TheseusError(
            f"{file}:1: a ticket starts with its prediction between two `---` lines; see `theseus ticket`"
        )
    document = yamlfile.load(found[1].encode(), file)
    keys = ("move", "target", "base", "expect")
    # An issue tracker or a site generator may want keys of its own here.
    others = [key for key in document.data if key not in keys] if isinstance(document.data, dict) else []
    fields = document.mapping((*keys, *others), required=("move", "target", "expect"))
    expect = {name: _count(value) for name, value in fields["expect"].mapping(MEASURES).items()}
    if not expect:
        fields["expect"].fail("'expect' needs a line to score, such as `sites: 1`")
    base = str(fields["base"].data) if "base" in fields else ""
    return Prediction(fields["move"].choice(MOVES), fields["target"].text(), base, expect)


def _count(value: Value) -> int:
    if isinstance(value.data, bool) or not isinstance(value.data, int) or value.data < 0:
        value.fail(f"{value.label} must be a whole number, 0 or more, without quotes")
    return int(value.data)


def edits_between(old: Prediction, new: Prediction) -> list[str]:
    before, after = ({"move": one.move, "target": one.target, **one.expect} for one in (old, new))
    return [
        f"{name} {before.get(name, 'unset')} → {after.get(name, 'unset')}"
        for name in before | after
        if before.get(name) != after.get(name)
    ]
