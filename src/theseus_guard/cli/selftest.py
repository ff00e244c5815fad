"""`theseus self-test`: runs each gate on a firing and a quiet change, in a scratch repository."""

import os
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.cli.command import BLOCKED, CLEAN, Command, add_format, show, show_json
from theseus_guard.cli.worktree import write_and_stage
from theseus_guard.locks import LOCKS_PATH, render_locks
from theseus_guard.repo.workspace import Workspace
from theseus_guard.settings import SETTINGS_PATH

_MEAN = """\
def mean(samples, floor):
    kept = []
    for sample in samples:
        if sample.value >= floor and not sample.discarded:
            kept.append(sample.value * sample.weight)
    return sum(kept) / max(len(kept), 1)
"""
_COPY = _MEAN.replace("mean", "average").replace("kept", "values")
_ONE_LINER = "def key(self):\n    return self.region, self.shop, self.aisle, self.shelf, self.slot\n"
_REASON = "    # Flush first, because close() drops whatever is buffered.\n"
_CLOSE = f"def finish(stream):\n{_REASON}    stream.flush()\n    stream.close()\n"
_MAP = "areas:\n  - {name: web, paths: [web/]}\n  - {name: store, paths: [store/]}\n"
_TEST = "def test_nothing_is_lost():\n    assert True\n"
_BASE = {
    SETTINGS_PATH: _MAP,
    "store/stats.py": _MEAN,
    "store/keys.py": _ONE_LINER,
    "store/files.py": _CLOSE,
    "web/pages.py": "import store.stats\n",
    "tests/test_files.py": _TEST,
}


class _Case(NamedTuple):
    name: str
    files: Mapping[str, str]
    blocks: tuple[str, ...] = ()


_CASES = (
    _Case("a copy with renamed locals", {"web/stats.py": _COPY}, ("duplicate",)),
    _Case(
        "a copy that differs only in a comment", {"web/stats.py": _MEAN.replace("[]", "[]  # so far")}, ("duplicate",)
    ),
    _Case("a comment added to a function", {"store/stats.py": _MEAN.replace("[]", "[]  # so far")}),
    _Case("a copied one-liner", {"web/keys.py": _ONE_LINER}),
    _Case(
        "a file given to another area", {SETTINGS_PATH: _MAP.replace("[web/]", "[web/, store/keys.py]")}, ("relabel",)
    ),
    _Case("an area renamed", {SETTINGS_PATH: _MAP.replace("name: web", "name: site")}),
    _Case("a reason deleted", {"store/files.py": _CLOSE.replace(_REASON, "")}, ("reason-dropped",)),
    _Case("a reason rewrapped", {"store/files.py": _CLOSE.replace("first, ", "first,\n    # ")}),
    _Case("an import that ties a knot", {"store/links.py": "import web.pages\n"}, ("knot",)),
    _Case("an import along an existing link", {"web/links.py": "import store.keys\n"}),
    _Case("a locked test edited", {"tests/test_files.py": _TEST.replace("True", "1")}, ("lock",)),
    _Case("another test added", {"tests/test_more.py": _TEST}),
)


def _blocking_rules(folder: str) -> list[tuple[str, ...]]:
    subprocess.run(["git", "init", "--quiet", "--template=", folder], check=True, capture_output=True)
    base = {path: text.encode() for path, text in _BASE.items()}
    base[LOCKS_PATH] = render_locks({"tests/test_files.py": sha256(_TEST.encode()).hexdigest()})
    results = []
    with Workspace(folder) as workspace:
        git = workspace.git
        write_and_stage(git, base)
        tree = git.run("write-tree").decode().strip()
        for case in _CASES:
            git.run("read-tree", tree)
            write_and_stage(git, {path: text.encode() for path, text in case.files.items()})
            findings = gate.judge([workspace.change(tree, None, git.files(None))])
            results.append(tuple(finding.rule for finding in findings if finding.level == "block"))
    return results


def _run(args: Namespace) -> int:
    # Inside a hook, these point at the repository of the user.
    for variable in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory() as folder:
        results = list(zip(_CASES, _blocking_rules(folder), strict=True))
    failed = sum(case.blocks != blocked for case, blocked in results)
    if args.format == "json":
        cases = [{"name": case.name, "expected": case.blocks, "blocked": blocked} for case, blocked in results]
        show_json({"ok": not failed, "cases": cases})
    else:
        for case, blocked in results:
            outcome = f"blocked by {', '.join(blocked)}" if blocked else "let through"
            show(f"  {'pass' if case.blocks == blocked else 'FAIL'}  {case.name}: {outcome}")
        show(f"FAILED: {failed} of {len(results)} cases" if failed else f"ok: all {len(results)} cases")
    return BLOCKED if failed else CLEAN


COMMANDS = {"self-test": Command(add_format, _run)}
