import sys
import tomllib

import pytest
import yaml

from theseus_guard.cli.init.precommit import CONFIG_PATH, with_hook
from theseus_guard.cli.init.source import Source
from theseus_guard.model import TheseusError

URL = "https://example.invalid/guard"
SOURCE = Source(URL, "v1")
OURS = {"repo": URL, "rev": "v1", "hooks": [{"id": "theseus"}]}
THEIRS = {"repo": "builtin", "hooks": [{"id": "check-yaml"}]}


@pytest.mark.parametrize(
    ("before", "repos"),
    [
        ("", [OURS]),
        ('# ours\r\n[[repos]]\r\nrepo = "builtin"\r\nhooks = [{ id = "check-yaml" }]', [THEIRS, OURS]),
        ('\ufeff[[repos]]\nrepo = "builtin"\n[[repos.hooks]]\nid = "check-yaml"\n', [THEIRS, OURS]),
        ('repos = [\n  { repo = "builtin", hooks = [{ id = "check-yaml" }] }, # ours\n]\n', [OURS, THEIRS]),
        ("# repos = [old]\nrepos = []\n", [OURS]),
    ],
)
def test_toml_of_any_layout_gains_the_hook_once(before, repos):
    after = with_hook(before.encode(), "prek.toml", SOURCE)
    assert tomllib.loads(after.decode("utf-8-sig")) == {"repos": repos}
    assert after.count(b"#") == before.count("#")
    assert after.count(b"\r") in (0, after.count(b"\n"))
    assert with_hook(after, "prek.toml", SOURCE) is None


def test_broken_toml_names_its_line():
    with pytest.raises(TheseusError, match=r"prek\.toml: .*line 2"):
        with_hook(b"a = 1\nb =\n", "prek.toml", SOURCE)


@pytest.mark.parametrize(
    ("default", "is_too_old"),
    [("python3.10", True), ("'3.9.18'", True), ("pypy2.7", True), ("python3.11", False), ("python3", False)],
)
def test_default_python_that_is_too_old_is_overridden_for_our_hook(default, is_too_old):
    after = with_hook(f"default_language_version: {{python: {default}}}\n".encode(), CONFIG_PATH, SOURCE)
    (hook,) = yaml.safe_load(after)["repos"][0]["hooks"]
    assert hook.get("language_version") == (f"python3.{sys.version_info.minor}" if is_too_old else None)
