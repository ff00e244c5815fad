"""The file in which the one copy should live."""

import pytest

from scratch import CONFIG, areas
from sources import FEE
from theseus_guard.model import Place
from theseus_guard.rules.decisions.rulings import Mark, Ruling, render_ruling
from theseus_guard.rules.mends.homes import Homes

MAP = areas(api="api/", jobs="jobs/", core="core/")
TWO = {"api/a.py": FEE, "jobs/b.py": FEE}
PROGRAM = FEE + "x = input()\n"
APART = {"api/pyproject.toml": '[project]\nname = "api"\n', "jobs/pyproject.toml": '[project]\nname = "jobs"\n'}


@pytest.mark.parametrize(
    ("files", "obstacle", "home"),
    [
        ({}, "", "api/a.py"),
        ({CONFIG: MAP + "layers: [api, jobs]\n"}, "layer", "jobs/b.py"),
        ({CONFIG: MAP, "api/c.py": "import jobs.d\n", "jobs/d.py": ""}, "knot", "jobs/b.py"),
        (
            {CONFIG: MAP, "api/c.py": "import core.e\n", "core/e.py": "import jobs.d\n", "jobs/d.py": ""},
            "cycle",
            "jobs/b.py",
        ),
        ({CONFIG: areas(all="*"), "api/a.py": "import jobs.b\n" + FEE}, "circle", "jobs/b.py"),
        ({CONFIG: areas(all="*"), "api/__init__.py": "import jobs.b\n"}, "circle", "jobs/b.py"),
        ({"api/a.py": PROGRAM}, "program", "jobs/b.py"),
        ({"jobs/b.py": FEE + "print()\n"}, "off-the-path", ""),
        (APART, "package", ""),
        (APART | {"jobs/pyproject.toml": '[project]\nname = "jobs"\ndependencies = ["api"]\n'}, "", "api/a.py"),
        (
            {
                "api/a.py": PROGRAM,
                "jobs/b.py": PROGRAM,
                "core/db.py": "",
                "core/mail/utils.py": "",
            },
            "program",
            "",
        ),
        (
            {"api/a.py": PROGRAM, "jobs/b.py": PROGRAM, "core/utils.py": ""},
            "program",
            "core/utils.py",
        ),
    ],
)
def test_home(snapshot_of, files, obstacle, home):
    homes = Homes(snapshot_of(TWO | files))
    assert homes.obstacle("jobs/b.py", "api/a.py") == obstacle
    assert homes.home([Place("api/a.py", 1), Place("jobs/b.py", 1)]) == home


@pytest.mark.parametrize(("needs", "home"), [("from math import", "core/money.py"), ("from api.c import", "")])
def test_a_third_file_must_be_able_to_import_what_the_code_uses(snapshot_of, needs, home):
    program = f"{needs} min\n{FEE}x = input()\n"
    files = {"api/a.py": program, "jobs/b.py": PROGRAM, "api/c.py": "", "core/money.py": ""}
    homes = Homes(snapshot_of(files | {CONFIG: MAP + "layers: [[api, jobs], core]\n"}))
    assert homes.home([Place("api/a.py", 2, end_line=8), Place("jobs/b.py", 1)]) == home


def test_the_owner_of_a_named_decision_is_not_told_to_call_an_old_copy(finding_in):
    mark = Mark("clone", (("min",),), (("api/a.py", "late_fee"),))
    path, content = render_ruling(Ruling("td-1", "fee", mark, "the late fee", "jobs/b.py"))
    mend = finding_in(TWO | {path: content}, "jobs/b.py:late_fee", "api/a.py:late_fee")[1].mend
    assert (mend.kind, mend.home, mend.fixable) == ("export", "jobs/b.py", False)


@pytest.mark.parametrize(
    ("importer", "target", "text", "obstacle"),
    [
        ("run/node.ts", "run/deno.ts", "", "platform"),
        ("lock_windows.go", "lock_unix.go", "package lock\n", "platform"),
        ("run/node.ts", "run/files.ts", "", ""),
        ("node.py", "web.py", "", ""),
        ("run/net.node.ts", "run/files.node.ts", "", ""),
        ("run/bun.ts", "run/node.ts", "import './node';\n", ""),
    ],
)
def test_a_file_for_another_platform_is_no_home(snapshot_of, importer, target, text, obstacle):
    assert Homes(snapshot_of({importer: text, target: ""})).obstacle(importer, target) == obstacle
