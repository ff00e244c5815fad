"""One side of a replay. It does the job in the JSON file that it is given, and answers in notes."""

from __future__ import annotations

import json
import os
import sys
import traceback
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .describe import describe
from .notes import Notes
from .scenarios import ScenarioError, Scenarios, packed

if TYPE_CHECKING:
    from .recorder import Recorder

Job = dict[str, Any]


def _plan(job: Job, recorder: Recorder) -> dict[str, object]:
    """Builds every input once, so that both sides get the same."""
    scenarios = Scenarios()
    recorder.world.reset("import")
    scenarios.load(job["scenarios"])
    scenarios.require_functions()
    keys = [("cases", str(index)) for index in range(len(scenarios.cases))]
    inputs = []
    for tier, key in keys + job["generated"]:
        recorder.world.reset(f"build {key}")
        inputs.append((tier, key, packed(scenarios.build(tier, key))))
    return {"inputs": inputs, **{name: scenarios.listed(name) for name in ("mutants", "capture", "cover")}}


def _replay(job: Job, recorder: Recorder) -> dict[str, object]:
    scenarios = Scenarios()
    with open(job["records"], "w", encoding="ascii", buffering=1) as out:
        recorder.world.reset("import")
        loaded = recorder.observe(lambda _: scenarios.load(job["scenarios"]), None, undo=False)
        print(json.dumps(loaded), file=out)
        inputs = [] if "exception" in loaded else job["inputs"]
        for tier, key, data in inputs:
            recorder.world.reset(f"build {key}")
            try:
                function, argument = scenarios.step(tier, key, data)
            except Exception as error:
                print(json.dumps({"input": None, "unbuilt": describe(error)}), file=out)
                continue
            recorder.world.reset(f"run {key} {data}")
            print(json.dumps(recorder.observe(function, argument)), file=out)
    files = {str(vars(module).get("__file__")) for module in list(sys.modules.values()) if hasattr(module, "__dict__")}
    return {"loaded": list(files)}


def _replay_measured(job: Job, recorder: Recorder) -> dict[str, object]:
    from coverage import Coverage

    coverage = Coverage(data_file=None, config_file=False, source_dirs=[job["tree"]])
    # A line that the tests were excused from can still change. Stubs and `if TYPE_CHECKING:` never run, and stay out.
    exclusions = [pattern for pattern in coverage.get_exclude_list() if "pragma" not in pattern.lower()]
    coverage.set_option("report:exclude_lines", exclusions)
    with coverage.collect():
        answer = _replay(job, recorder)
    analyses = {path: coverage.analysis2(os.path.join(job["tree"], path)) for path in job["measure"]}
    return answer | {"lines": {path: [found[1], found[3]] for path, found in analyses.items()}}


def _work(job: Job) -> dict[str, object]:
    needs = ["time-machine", "coverage"] if job["self_check"] else ["time-machine"]
    if missing := [name for name in needs if find_spec(name.replace("-", "_")) is None]:
        install = f"{sys.executable} -m pip install {' '.join(missing)}"
        return {
            "missing": f"replay needs {' and '.join(missing)}, from the extra 'replay', beside your code: {install}"
        }
    from .recorder import Recorder

    recorder = Recorder(job["tree"], job["home"], job["scenarios"])
    sys.path.insert(0, os.path.dirname(job["scenarios"]))
    sys.argv[:] = [job["scenarios"]]
    try:
        return {"plan": _plan, "replay": _replay, "measure": _replay_measured}[job["task"]](job, recorder)
    except ScenarioError as error:
        return {"error": str(error)}
    except BaseException as error:
        stack = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
        return {"error": f"{type(error).__name__}: {error}", "stack": stack[::-1]}


def main(job_file: str) -> None:
    job = json.loads(Path(job_file).read_bytes())
    notes = Notes(job["notes"])
    notes.add("answer", json.loads(json.dumps(_work(job), default=str)))
    os._exit(0)  # a thread that the user's code left running must not keep us


if __name__ == "__main__":
    main(sys.argv[1])
