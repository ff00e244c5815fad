import pytest

from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.unread import unread_files, unread_line


@pytest.mark.parametrize(
    ("paths", "line"),
    [
        ("a.py README.md tests/a.ex vendor/b.lua", ""),
        ("a.py lib/a.ex", "Not read: 1 .ex file, as its language is not supported."),
        (
            "a.R b.psm1 c.gradle d.inc",
            "Not read: 1 .R, 1 .gradle, 1 .inc, 1 .psm1 files, as their languages are not supported.",
        ),
        ("a.ex b.lua c.lua", "Not read: 2 .lua, 1 .ex files, as their languages are not supported."),
    ],
)
def test_source_in_other_languages_is_named_in_one_line(repo, paths, line):
    repo.stage(dict.fromkeys(paths.split(), "x\n"))
    with Workspace(str(repo.path)) as workspace:
        snapshot = workspace.snapshot()
        assert unread_line(unread_files(snapshot, [*snapshot.files, "deleted.ex"])) == line


def test_scripts_and_templates_that_are_not_read_are_named(repo):
    repo.commit({"a.py": ""})
    repo.stage({"bin/a": "#!/usr/bin/perl\n", "bin/b": "#!/usr/bin/env -S uv run\n", "NOTES": "x\n", "a.razor": "x\n"})
    assert "Not read: 1 .razor, 1 script files" in repo.theseus("check").stdout


@pytest.mark.parametrize("start", ["<?php", "#include <shop.h>"])
def test_an_include_is_read_in_the_language_of_its_content(verdict, start):
    code, why = "finish(rows, 2);\n", "// Rounded last, because rounding each row loses cents (PAY-481).\n"
    assert verdict({"a.inc": f"{start}\n{why}{code}"}, {"a.inc": f"{start}\n{code}"}) == ["block reason-dropped"]
