"""The examples of the manual's pages on the method and the judges work as printed."""

import re

import pytest

from scratch import PROJECT, Repo


@pytest.mark.parametrize("page", ["method.md", "judge.md"])
def test_page(tmp_path, page):
    script, expected = [], []
    for kind, block in re.findall(r"(?ms)^```(sh|console)\n(.*?)^```", (PROJECT / "docs" / page).read_text()):
        lines = block.splitlines()
        script += lines if kind == "sh" else [line[2:] for line in lines if line.startswith("$ ")]
        expected += [line for line in lines if kind == "console" and line[:2] not in ("$ ", "…")]
    done = Repo(tmp_path).run("bash", "-c", "\n".join(script), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    printed = iter(done.stdout.splitlines())
    assert [line for line in expected if line not in printed] == [], done.stdout + done.stderr
