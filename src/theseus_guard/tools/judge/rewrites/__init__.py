"""Rewrites of one file that keep its behaviour. Those of Python run in a process of their own, as libcst can crash."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge import processes

NAMES = ("indent", "comments", "locals", "literal", "argument", "move")
_SECONDS = 120


class Rewritten(NamedTuple):
    files: dict[str, bytes]  # by name, in the folder of the original; empty if there is nothing to rewrite
    error: str


def rewrite(file: Path, answer: Path, shown_as: str) -> dict[str, Rewritten]:
    done = processes.run([sys.executable, "-P", "-m", __name__, str(file), str(answer)], Path(), os.environ, _SECONDS)
    if done.status != 0:
        cause = f"libcst {done.ending()}" if done.status is None else done.stdout or "it is nested too deeply"
        raise TheseusError(f"{shown_as} cannot be rewritten: {cause}")
    return {
        name: Rewritten({path: bytes.fromhex(content) for path, content in files.items()}, error)
        for name, (files, error) in json.loads(answer.read_bytes()).items()
    }
