"""Starts the processes of a replay, each in a fresh export."""

import json
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge import processes
from theseus_guard.tools.judge.processes import Finished
from theseus_guard.tools.judge.scratch import INSIDE, Scratch, path_in_repository

HOW_TO_ALLOW = "if it is safe, allow it with --allow-write PATH or --allow-run PROGRAM"

# What Python and the system need to start. The worker then replaces the home folder.
_KEPT = ("PATH", "HOME", "APPDATA", "SYSTEMROOT", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_FIXED = {"TZ": "UTC", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}


class Request(NamedTuple):
    scenarios: str
    base: str
    head: str
    seeds: Sequence[int]
    per_seed: int
    self_check: bool
    cover: Sequence[str]
    capture: str
    functions: Sequence[str]
    python: str
    variables: Mapping[str, str]
    writable: Sequence[str]  # besides the run's own folders
    programs: Sequence[str]
    seconds: int
    input_seconds: int


class Input(NamedTuple):
    tier: str  # cases, captured or generated
    key: str  # the number of the case, the name of the function, or seed/number
    data: str  # pickled; empty if each side builds it


class Side(NamedTuple):
    observations: list[str]  # JSON: that of the import, then one for each input that ended
    crash: str
    loaded: list[str]
    lines: dict[str, tuple[int, list[int]]]  # by file: its statements, and those that never ran


def with_advice(error: str) -> str:
    return f"{error}; {HOW_TO_ALLOW}" if "theseus replay refuses" in error else error


class _Counter:
    """Counts the lines of the file to which a worker writes one for its import, and one for each input."""

    def __init__(self, file: Path, total: int) -> None:
        self._file, self._total = file, total
        self._read = self._lines = 0

    def text(self) -> str:
        with suppress(FileNotFoundError), self._file.open("rb") as file:
            file.seek(self._read)
            self._lines += file.read().count(b"\n")
            self._read = file.tell()
        return f", input {max(0, self._lines - 1):,}/{self._total:,}"


class Runner:
    def __init__(self, scratch: Scratch, request: Request) -> None:
        self._scratch = scratch
        self._request = request
        python = shutil.which(request.python)
        if python is None:
            raise TheseusError(f"--python {request.python}: there is no such program")
        if not os.path.isfile(request.scenarios):
            raise TheseusError(f"{request.scenarios}: there is no such file")
        self._python = os.path.abspath(python)
        self._source = Path(request.scenarios).read_bytes()
        # Both sides get the file as it is on disk: the old commit seldom has it.
        self.scenario_path = path_in_repository(scratch.git, request.scenarios) or "_theseus_scenarios.py"

    def announce(self, stage: str) -> None:
        self._scratch.stage = stage

    def plan(self, commit: str) -> dict[str, Any]:
        """The inputs of the scenario file, and its other lists."""
        answer, done = self._work(
            commit, {}, str, task="plan", seeds=list(self._request.seeds), count=self._request.per_seed
        )
        if answer is None:
            raise TheseusError(f"{self._request.scenarios}: making the inputs at {commit[:7]} {done.ending()}")
        return answer

    def side(
        self, commit: str, inputs: list[Input], edits: Mapping[str, bytes] | None = None, measure: Sequence[str] = ()
    ) -> Side:
        file = self._scratch.notes_folder / "observations"
        task = "measure" if measure else "replay"
        job = {"task": task, "inputs": inputs, "observations": file, "measure": measure}
        answer, done = self._work(commit, edits or {}, _Counter(file, len(inputs)).text, **job)
        if done.status is None or not file.exists():
            raise TheseusError(f"the replay at {commit[:7]} {done.ending()}; see --timeout and --inputs")
        observations = file.read_text(encoding="ascii").split("\n")[:-1]
        if answer is None:
            limit = f", or gave no answer in {self._request.input_seconds} s" if done.status == 1 else ""
            return Side(observations, f"the process {done.ending()}{limit}", [], {})
        return Side(observations, "", answer["loaded"], answer.get("lines", {}))

    def captured(self, commit: str, functions: Sequence[str]) -> tuple[list[Input], list[str]]:
        """The distinct calls that the tests make to these functions, and warnings."""
        if not functions:
            raise TheseusError("--capture needs a function: pass --function package.module.name, or set CAPTURE")
        scratch, names = self._scratch, [name.replace(":", ".") for name in functions]
        scratch.export(commit)
        within = path_in_repository(scratch.git, ".") or ""
        done = scratch.shell(self._request.capture, self._request.seconds, within, capture=names)
        calls = [Input("captured", *call) for call in sorted(set(map(tuple, scratch.notes("call"))))]
        lost = len(scratch.notes("lost"))
        for name in sorted(set(names) - {call.key for call in calls}):
            raise TheseusError(f"--capture saw no call to {name} that can be pickled; the command {done.ending()}")
        warnings = [f"captured calls left out because their arguments cannot be pickled: {lost}"] if lost else []
        return calls, warnings + ([f"the --capture command {done.ending()}"] if done.status != 0 else [])

    def _work(
        self, commit: str, edits: Mapping[str, bytes], detail: Callable[[], str], **job: object
    ) -> tuple[dict[str, Any] | None, Finished]:
        """The answer is None if the process died."""
        scratch, request = self._scratch, self._request
        scratch.export(commit, {self.scenario_path: self._source, **edits})
        scenarios, home = scratch.tree / self.scenario_path, scratch.home
        home.mkdir()
        job |= {
            "scenarios": scenarios,
            "tree": scratch.tree,
            "home": home,
            "notes": scratch.notes_folder,
            "input_seconds": request.input_seconds,
            "needs": ["time-machine", *(["coverage"] if request.self_check else [])],
        }
        job_file = scratch.tree.with_name("job.json")
        job_file.write_text(json.dumps(job, default=str), encoding="ascii")
        command = [self._python, "-m", f"{INSIDE}.worker", str(job_file)]
        done = processes.run(
            command,
            scratch.notes_folder,
            self._environment(),
            request.seconds,
            lambda: scratch.tell(scratch.stage + detail()),
        )
        answer = next(iter(scratch.notes("answer")), None)
        if answer and "missing" in answer:
            raise TheseusError(self._how_to_install(answer["missing"]))
        if answer and "error" in answer:
            raise TheseusError(f"{request.scenarios} at {commit[:7]}: {with_advice(answer['error'])}")
        return answer, done

    def _environment(self) -> dict[str, str]:
        kept = {name: os.environ[name] for name in (*_KEPT, "PYTHONPATH") if name in os.environ}
        variables = {**kept, **_FIXED, **self._request.variables}
        # The worker starts in another folder.
        folders = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders))
        scratch, request = self._scratch, self._request
        paths = [*map(str, (scratch.tree, scratch.home, scratch.notes_folder)), *request.writable]
        return scratch.environment(variables, allowed={"paths": paths, "programs": list(request.programs)})

    def _how_to_install(self, missing: list[str]) -> str:
        needs = f"replay needs {' and '.join(missing)}"
        return f"{needs}, from the extra 'replay', beside your code: {self._python} -m pip install {' '.join(missing)}"
