"""Starts the processes of a replay, each in a fresh export."""

import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge import processes
from theseus_guard.tools.judge.processes import Finished
from theseus_guard.tools.judge.records import Observation, observation, own_paths
from theseus_guard.tools.judge.runtimes import Lines, Node, Python, Runtime
from theseus_guard.tools.judge.scratch import Scratch, path_in_repository

HOW_TO_ALLOW = "if it is safe, allow it with --allow-write PATH or --allow-run PROGRAM"

# In UTC, taking local time for UTC would make no difference. This zone has half an hour, and summer time.
_ZONE = "America/St_Johns"
# What Python and the system need to start. The worker then replaces the home folder.
_KEPT = ("PATH", "HOME", "APPDATA", "SYSTEMROOT", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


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
    node: str
    loader: str
    variables: Mapping[str, str]
    writable: Sequence[str]  # besides the run's own folders
    programs: Sequence[str]
    seconds: int
    input_seconds: int

    @property
    def is_for_node(self) -> bool:
        return self.scenarios.endswith(Node.suffixes)


class Input(NamedTuple):
    tier: str  # cases, captured or generated
    key: str  # the number of the case, the name of the function, or seed/number
    data: str  # serialised; empty if each side builds it


class Side(NamedTuple):
    observations: list[Observation]  # that of the import, then one for each input that ended
    crash: str
    loaded: list[str]
    lines: Lines


def with_advice(error: str) -> str:
    if "theseus replay refuses" in error:
        return f"{error}; {HOW_TO_ALLOW}"
    if "Unknown file extension" in error:
        return f"{error}; TypeScript needs a loader: install tsx in the project, or name another with --loader"
    return error


class _Progress:
    """Follows the file to which a worker writes one line for its import, and one for each input."""

    def __init__(self, file: Path, total: int, input_seconds: int) -> None:
        self._file, self._total, self._input_seconds = file, total, input_seconds
        self._read = self._lines = 0
        self._last_answer = time.monotonic()
        self.is_stuck = False

    def update(self) -> str:
        """Gives the progress in words."""
        with suppress(FileNotFoundError), self._file.open("rb") as file:
            file.seek(self._read)
            if new_lines := file.read().count(b"\n"):
                self._lines += new_lines
                self._last_answer = time.monotonic()
            self._read = file.tell()
        is_on_an_input = 0 < self._lines <= self._total
        self.is_stuck = is_on_an_input and time.monotonic() - self._last_answer > self._input_seconds
        return f", input {max(0, self._lines - 1):,}/{self._total:,}"


class Runner:
    def __init__(self, scratch: Scratch, request: Request) -> None:
        self._scratch = scratch
        self._request = request
        if not os.path.isfile(request.scenarios):
            raise TheseusError(f"{request.scenarios}: there is no such file")
        self._source = Path(request.scenarios).read_bytes()
        # Both sides get the file as it is on disk: the old commit seldom has it.
        stand_in = "_theseus_scenarios" + (Path(request.scenarios).suffix if request.is_for_node else ".py")
        self.scenario_path = path_in_repository(scratch.git, request.scenarios) or stand_in
        # Most lines are the same on every side, and so are read and kept only once.
        self._observation = cache(lambda line: observation(line, scratch.tree, scratch.home, self.scenario_path))
        self.runtime: Runtime
        if request.is_for_node:
            self.runtime = Node(scratch, request.node, request.loader, self.scenario_path)
        else:
            self.runtime = Python(scratch, request.python)

    def announce(self, stage: str) -> None:
        self._scratch.stage = stage

    def plan(self, commit: str) -> dict[str, Any]:
        """The inputs of the scenario file, and its other lists."""
        scratch, request = self._scratch, self._request
        self._export(commit, {})
        generated = [("generated", f"{seed}/{index}") for seed in request.seeds for index in range(request.per_seed)]
        job = {"task": "plan", "generated": generated}
        answer, done = self._work(commit, job, lambda: scratch.tell(scratch.stage))
        if answer is None:
            raise TheseusError(f"{request.scenarios}: making the inputs at {commit[:7]} {with_advice(done.ending())}")
        self.runtime.plan(answer)
        return answer

    def side(
        self, commit: str, inputs: list[Input], edits: Mapping[str, bytes] | None = None, measure: Sequence[str] = ()
    ) -> Side:
        scratch, seconds = self._scratch, self._request.input_seconds
        file = scratch.notes_folder / "records"
        progress = _Progress(file, len(inputs), seconds)

        def tick() -> bool:
            scratch.tell(scratch.stage + progress.update())
            return progress.is_stuck

        self._export(commit, edits or {})
        job = {"inputs": inputs, "records": file, **self.runtime.prepare(measure)}
        answer, done = self._work(commit, job, tick)
        if (done.status is None and not progress.is_stuck) or not file.exists():
            raise TheseusError(f"the replay at {commit[:7]} {done.ending()}; see --timeout and --inputs")
        observations = [self._observation(line) for line in file.read_bytes().split(b"\n")[:-1]]
        if answer is None:
            ending = f"gave no answer in {seconds} s" if progress.is_stuck else done.ending()
            return Side(observations, f"the process {ending}", [], {})
        return Side(observations, "", own_paths(answer["loaded"], scratch.tree), self.runtime.lines(answer))

    def captured(self, commit: str, functions: Sequence[str]) -> tuple[list[Input], list[str]]:
        """The distinct calls that the tests make to these functions, and warnings."""
        if not functions:
            raise TheseusError("--capture needs a function: pass --function NAME, or set CAPTURE")
        scratch = self._scratch
        scratch.export(commit)
        names = self.runtime.capture(functions)
        within = path_in_repository(scratch.git, ".") or ""
        done = scratch.shell(self._request.capture, self._request.seconds, within, capture=names)
        calls = [Input("captured", *call) for call in sorted(set(map(tuple, scratch.notes("call"))))]
        lost = len(scratch.notes("lost"))
        for name in sorted(set(names) - {call.key for call in calls}):
            raise TheseusError(f"--capture saw no call to {name} that can be copied; the command {done.ending()}")
        warnings = [f"captured calls left out because their arguments cannot be copied: {lost}"] if lost else []
        return calls, warnings + ([f"the --capture command {done.ending()}"] if done.status != 0 else [])

    def _export(self, commit: str, edits: Mapping[str, bytes]) -> None:
        self._scratch.export(commit, {self.scenario_path: self._source, **edits})
        self._scratch.home.mkdir()

    def _work(
        self, commit: str, job: Mapping[str, object], tick: Callable[[], bool | None]
    ) -> tuple[dict[str, Any] | None, Finished]:
        """The answer is None if the process died."""
        scratch, request = self._scratch, self._request
        job = {
            "scenarios": scratch.tree / self.scenario_path,
            "tree": scratch.tree,
            "home": scratch.home,
            "notes": scratch.notes_folder,
            "self_check": request.self_check,
            **job,
        }
        job_file = scratch.tree.with_name("job.json")
        job_file.write_text(json.dumps(job, default=str), encoding="ascii")
        command, folder, variables = self.runtime.start(commit)
        done = processes.run([*command, str(job_file)], folder, self._environment(variables), request.seconds, tick)
        answer = next(iter(scratch.notes("answer")), None)
        if answer and "missing" in answer:
            raise TheseusError(answer["missing"])
        if answer and "error" in answer:
            place = own_paths(answer.get("stack", []), scratch.tree)[:1]
            raise TheseusError(
                ": ".join([f"{request.scenarios} at {commit[:7]}", *place, with_advice(answer["error"])])
            )
        return answer, done

    def _environment(self, of_runtime: Mapping[str, str]) -> dict[str, str]:
        scratch, request = self._scratch, self._request
        kept = {name: os.environ[name] for name in (*_KEPT, "PYTHONPATH") if name in os.environ}
        variables = {**kept, "TZ": _ZONE, **of_runtime, **request.variables}
        # The worker starts in another folder.
        folders = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders))
        own = map(str, (scratch.tree, scratch.home, scratch.notes_folder))
        paths = [os.path.realpath(path) for path in (*own, *request.writable)]
        return scratch.environment(variables, allowed={"paths": paths, "programs": list(request.programs)})
