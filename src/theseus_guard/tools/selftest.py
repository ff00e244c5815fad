"""`theseus self-test`: runs each gate on a firing and a quiet change, in a scratch repository."""

import os
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.console.command import BLOCKED, CLEAN, Command, add_format, show, show_json
from theseus_guard.console.worktree import write_and_stage
from theseus_guard.ledger.entries import DECISIONS_FOLDER
from theseus_guard.ledger.locks import LOCKS_PATH, render_locks
from theseus_guard.repo.git import git_program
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
_STEPS = """\
    latest = {}
    for reading in station.readings(since=clock.midnight()):
        slot = (reading.sensor.upper(), reading.taken_at.hour)
        earlier = latest.get(slot)
        if earlier is None or reading.quality() > earlier.quality():
            latest[slot] = reading
        elif reading.flags & earlier.flags:
            station.alerts.add(slot, cause=describe(reading.flags))
    for slot, reading in latest.items():
        if reading.unit == "fahrenheit" and reading.value is not None:
            latest[slot] = reading.converted((reading.value - 32) / 1.8, unit="celsius")
    ordered = sorted(latest.values(), key=attrgetter("taken_at"))
    station.journal.write(len(ordered), digest=checksum(ordered))
"""
_HOURLY = f"def hourly(station):\n    station.wake()\n{_STEPS}    return ordered\n"
_CHART = """\
def chart(station, page):
    axes = page.axes(log=False, grid=page.theme.grid)
    for label in page.legend.entries(station.name):
        axes.annotate(label.text, at=label.anchor, colour=page.theme.ink)
    if page.is_landscape and not axes.is_empty():
        axes.rotate(degrees=90, about=page.centre)
{}    figure = axes.plot(ordered, marker=page.dot, width=page.stroke / 2)
    with page.canvas(dpi=300) as canvas:
        canvas.draw(figure, margin=page.margin.left + page.margin.right)
    return figure.thumbnail(size=(120, 80))
"""
_FIELDS = 'FIELDS = ["sensor", "taken_at", "quality", "flags", "unit", "station"]\n'
_PORT = """\
def free_port():
    with socket.socket(socket.AF_INET) as probe:
        probe.bind(("localhost", 0))
        return probe.getsockname()[1]
"""
_PORT_AGAIN = """\
def free_port():
    listener = socket.socket()
    listener.bind(("localhost", 0))
    host, port = listener.getsockname()
    return port
"""
_DECISION = """\
{version: 1, id: td-0, name: finished states, owner: store/states.py, detector: string-set,
 says: [['"paid"', '"shipped"', '"voided"']]}
"""
_AREAS = "".join(f"  - {{name: {name}, paths: [{name}/]}}\n" for name in ("web", "jobs", "store", "log"))
_MAP = f"areas:\n{_AREAS}layers: [web, log]\nforbid: [{{from: jobs, to: log, reason: jobs go through the web}}]\n"
_TEST = "def test_nothing_is_lost():\n    assert True\n"
_BASE = {
    SETTINGS_PATH: _MAP,
    "store/stats.py": _MEAN,
    "store/keys.py": _ONE_LINER,
    "store/files.py": _CLOSE,
    "store/hourly.py": _HOURLY,
    "store/net.py": _PORT,
    "store/fields.py": _FIELDS,
    "store/states.py": 'FINISHED = {"paid", "shipped", "voided"}\n',
    DECISIONS_FOLDER + "finished.yaml": _DECISION,
    "jobs/run.py": "import web.pages\n",
    "log/lines.py": "WIDTH = 80\n",
    "web/pages.py": "import store.stats\n",
    "tests/test_files.py": _TEST,
}


class _Case(NamedTuple):
    name: str
    files: Mapping[str, str]
    blocks: tuple[str, ...] = ()
    warns: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()


_CASES = (
    _Case("a copy with renamed locals", {"web/stats.py": _COPY}, ("duplicate",)),
    _Case(
        "a copy that differs only in a comment", {"web/stats.py": _MEAN.replace("[]", "[]  # so far")}, ("duplicate",)
    ),
    _Case("a comment added to a function", {"store/stats.py": _MEAN.replace("[]", "[]  # so far")}),
    _Case(
        "a copy padded with a log line",
        {"web/stats.py": _COPY.replace("[]", "[]\n    log.debug(floor)")},
        ("near-copy",),
    ),
    _Case("a copy with another callee", {"web/stats.py": _COPY.replace("max", "min")}, warns=("similar",)),
    _Case("steps pasted into another function", {"web/chart.py": _CHART.format(_STEPS)}, ("fragment",)),
    _Case("those steps called instead", {"web/chart.py": _CHART.format("    ordered = hourly(station)\n")}),
    _Case("a helper written again in other words", {"web/net.py": _PORT_AGAIN}, asks=("same-job",)),
    _Case("a list of fields written again", {"web/fields.py": _FIELDS}, warns=("copied-data",)),
    _Case(
        "a vendored copy that source imports",
        {"web/vendor/stats.py": _COPY, "web/use.py": "import web.vendor.stats\n"},
        warns=("out-of-scope",),
    ),
    _Case("a copied one-liner", {"web/keys.py": _ONE_LINER}, asks=("same-job",)),
    _Case(
        "a file given to another area", {SETTINGS_PATH: _MAP.replace("[web/]", "[web/, store/keys.py]")}, ("relabel",)
    ),
    _Case("an area renamed", {SETTINGS_PATH: _MAP.replace("name: store", "name: data")}),
    _Case("a reason deleted", {"store/files.py": _CLOSE.replace(_REASON, "")}, ("reason-dropped",)),
    _Case("a reason rewrapped", {"store/files.py": _CLOSE.replace("first, ", "first,\n    # ")}),
    _Case("an import that ties a knot", {"store/links.py": "import web.pages\n"}, ("knot",)),
    _Case("an import along an existing link", {"web/links.py": "import store.keys\n"}),
    _Case("an import that closes a cycle", {"store/wake.py": "import jobs.run\n"}, ("cycle",)),
    _Case("an import that runs upward", {"log/pretty.py": "import web.pages\n"}, ("layer",)),
    _Case("an import that the settings forbid", {"jobs/peek.py": "import log.lines\n"}, ("forbidden",)),
    _Case("an import that runs downward", {"web/audit.py": "import log.lines\n"}),
    _Case("a named decision written again", {"web/done.py": 'DONE = ("voided", "paid", "shipped")\n'}, ("decision",)),
    _Case("a named decision imported", {"web/done.py": "from store.states import FINISHED\n"}),
    _Case("a locked test edited", {"tests/test_files.py": _TEST.replace("True", "1")}, ("lock",)),
    _Case("a test added beside the locked ones", {"tests/test_more.py": _TEST}, warns=("lock",)),
    _Case("a test added elsewhere", {"web/tests/test_more.py": _TEST}),
)


def _outcomes(folder: str) -> list[_Case]:
    """Gives each case with the rules that did block, warn and ask."""
    subprocess.run([git_program(), "init", "--quiet", "--template=", folder], check=True, capture_output=True)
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
            findings = gate.judge([workspace.change(tree, None, git.files(None))], questions=True)
            rules = [tuple(one.rule for one in findings if one.level == level) for level in ("block", "warn", "ask")]
            results.append(_Case(case.name, case.files, *rules))
    return results


def _run(args: Namespace) -> int:
    # Inside a hook, these point at the repository of the user.
    for variable in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory() as folder:
        results = list(zip(_CASES, _outcomes(folder), strict=True))
    failed = sum(case != outcome for case, outcome in results)
    if args.format == "json":
        cases = [
            {
                "name": case.name,
                "expected": case.blocks,
                "blocked": outcome.blocks,
                "expected_warnings": case.warns,
                "warned": outcome.warns,
                "expected_questions": case.asks,
                "asked": outcome.asks,
            }
            for case, outcome in results
        ]
        show_json({"ok": not failed, "cases": cases})
    else:
        for case, outcome in results:
            said = [
                *(f"blocked by {rule}" for rule in outcome.blocks),
                *(f"warned by {rule}" for rule in outcome.warns),
                *(f"asked about by {rule}" for rule in outcome.asks),
            ]
            show(f"  {'pass' if case == outcome else 'FAIL'}  {case.name}: {', '.join(said) or 'let through'}")
        show(f"FAILED: {failed} of {len(results)} cases" if failed else f"ok: all {len(results)} cases")
    return BLOCKED if failed else CLEAN


COMMANDS = {"self-test": Command(add_format, _run)}
