"""A folder outside the working tree, in which the code of a commit is run."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, git_program
from theseus_guard.tools.judge import processes
from theseus_guard.tools.judge.node_modules import lend_packages, package_folders
from theseus_guard.tools.judge.processes import Finished

DEFAULT_SECONDS = 600
INSIDE = "theseus_inside"  # the name of our package `inside` in the user's interpreter

Tell = Callable[[str], None]  # hears what is being done, again and again

_WHOLE_TREE = ("core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false")
_TOOL_STATE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "PYTEST_CURRENT_TEST")
# Without these, the report of Jest names no file, and leaves out a file that could not be loaded.
_JEST_REPORT = {"JEST_JUNIT_ADD_FILE_ATTRIBUTE": "true", "JEST_JUNIT_REPORT_TEST_SUITE_ERRORS": "true"}
_quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


class Scratch:
    """Every export has the same path, so that a path in a test id or a message is never a difference."""

    def __init__(self, git: Git, folder: Path, tell: Tell, with_node: bool) -> None:
        self.git = git
        self.stage = ""  # what the next run is for
        self.tell = tell
        self.folder = folder
        self.tree = folder / "run" / "tree"
        self.home = folder / "run" / "home"
        self.junit = folder / "run" / "junit.xml"
        self.notes_folder = folder / "run" / "notes"
        self._boot = folder / "boot"
        inside = Path(__file__).with_name("inside")
        shutil.copytree(inside, self._boot / INSIDE, ignore=shutil.ignore_patterns("__pycache__"))
        self.with_node = with_node
        self.inside_node = self._boot / "inside_node"
        if with_node:
            shutil.copytree(inside.with_name("inside_node"), self.inside_node)

    def export(self, commit: str, edits: Mapping[str, bytes] | None = None) -> None:
        """Replaces the last export and all that its run left. Unlike `git archive`, this ignores `export-ignore`."""
        if self.tree.parent.exists():
            # The cleanup of TemporaryDirectory also removes what a test made read-only.
            with TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as bin_:
                self.tree.parent.rename(Path(bin_, "run"))
        self.tree.mkdir(parents=True)
        self.notes_folder.mkdir()
        self._git("read-tree", commit)
        self._git("checkout-index", "--all")
        for path, content in (edits or {}).items():
            self.write(path, content)
        if self.with_node:
            lend_packages(Path(self.git.root), self.tree, package_folders(self.git.files(commit)))

    def write(self, path: str, content: bytes) -> None:
        file = self.tree / path
        if not file.parent.resolve().is_relative_to(self.tree):
            raise TheseusError(f"{path} leads out of the repository")
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_symlink():  # it may lead out of the export
            file.unlink()
        file.write_bytes(content)

    def _git(self, *args: str) -> None:
        options = [part for setting in (*_WHOLE_TREE, *self.git.no_hooks) for part in ("-c", setting)]
        command = [git_program(), f"--git-dir={self.git.git_dir}", f"--work-tree={self.tree}", *options, *args]
        environment = os.environ | {"GIT_INDEX_FILE": str(self.tree.with_name("index"))}
        done = processes.run(command, self.tree, environment, DEFAULT_SECONDS)
        if done.status != 0:
            raise TheseusError(f"cannot export the commit: git {args[0]} {done.ending()}")

    def environment(self, inherited: Mapping[str, str], **watch: object) -> dict[str, str]:
        """Makes each Python started in it call `inside.startup.start` with `watch`, and each Node.js do the same."""
        settings = {"boot": self._boot, "working_tree": self.git.root, "tree": self.tree, "notes": self.notes_folder}
        arguments = {name: str(path) for name, path in settings.items()} | watch
        script = f"from {INSIDE}.startup import start\n\nstart(**{arguments!a})\n"
        (self._boot / "sitecustomize.py").write_text(script, encoding="ascii")
        # Python would take its cache of an earlier script of the same size and second for this one.
        for cached in self._boot.glob("__pycache__/sitecustomize.*"):
            cached.unlink()
        search_path = os.pathsep.join(filter(None, [str(self._boot), inherited.get("PYTHONPATH")]))
        kept = {name: value for name, value in inherited.items() if name not in _TOOL_STATE}
        if self.with_node:
            script = f'require("./inside_node/startup.cjs")({json.dumps(arguments)});\n'
            (self._boot / "start.cjs").write_text(script, encoding="ascii")
            kept["NODE_OPTIONS"] = self._node_option() + kept.get("NODE_OPTIONS", "")
        return kept | {"PYTHONPATH": search_path}

    def _node_option(self) -> str:
        return f"--require {json.dumps(str(self._boot / 'start.cjs'), ensure_ascii=False)} "

    def shell(self, command: str, seconds: int, within: str = "", **watch: object) -> Finished:
        """Runs a command of the user in the folder `within` of the export."""
        junit = _quote([str(self.junit)])
        command = re.sub(r"""(["']?)\{junit\}\1""", lambda _: junit, command)
        # A command that sets its own PYTHONPATH or NODE_OPTIONS would lose ours.
        command = re.sub(r"\bPYTHONPATH=", lambda found: found[0] + _quote([str(self._boot)]) + os.pathsep, command)
        if self.with_node:
            command = re.sub(r"\bNODE_OPTIONS=", lambda found: found[0] + _quote([self._node_option()]), command)
        folder = self.tree / within
        folder.mkdir(parents=True, exist_ok=True)
        environment = self.environment(_JEST_REPORT | dict(os.environ), **watch)
        return processes.run(command, folder, environment, seconds, lambda: self.tell(self.stage))

    def notes(self, kind: str) -> list[Any]:
        """What the processes of the last run wrote down with `inside.notes.Notes`."""
        files = sorted(self.notes_folder.glob(f"{kind}.*"))
        # What follows the last newline is half a note of a process that was killed.
        return [json.loads(line) for file in files for line in file.read_bytes().split(b"\n")[:-1]]


@contextmanager
def open_scratch(git: Git, tell: Tell, with_node: bool = False) -> Iterator[Scratch]:
    with ExitStack() as stack:
        # These would end Python without any cleanup. Windows has no SIGHUP.
        for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
            stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        folder = stack.enter_context(TemporaryDirectory(prefix="theseus-", ignore_cleanup_errors=True))
        yield Scratch(git, Path(folder).resolve(), tell, with_node)


def path_in_repository(git: Git, typed: str) -> str | None:
    """A path from the command line as git names it; None if it lies outside."""
    path, root = Path(typed).resolve(), Path(git.root).resolve()
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else None


def uncommitted(git: Git) -> list[str]:
    """The tracked files whose present state no export of HEAD has."""
    # Without this option git would refresh the index.
    status = git.run("--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames")
    return [os.fsdecode(row[3:]) for row in status.split(b"\0")[:-1]]
