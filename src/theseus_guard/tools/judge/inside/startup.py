"""Called from `sitecustomize` by every Python that runs in an export."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

from . import imports, network
from .guard import Guard
from .notes import Notes
from .reads import ReadTrace


def start(
    boot: str,
    working_tree: str,
    tree: str,
    notes: str,
    reads: Sequence[str] = (),
    capture: Sequence[str] = (),
    allowed: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """A replay gives `allowed`: the paths that its code may change, and the programs that it may run."""
    imports.redirect(working_tree, tree, scratch=os.path.dirname(boot))
    written = Notes(notes)
    written.add("started", True)
    if reads:
        ReadTrace(tree, reads, written).install()
        network.watch(lambda address: written.add("network", address))
    if capture:
        from .capture import CallCapture

        sys.meta_path.insert(0, CallCapture(capture, written))
    if allowed:
        network.watch(network.refuse)
        Guard(allowed["paths"], allowed["programs"]).install()
    _run_hidden_sitecustomize(boot)


def _run_hidden_sitecustomize(boot: str) -> None:
    spec = PathFinder.find_spec("sitecustomize", sys.path[sys.path.index(boot) + 1 :])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))
