"""Called from `sitecustomize` by every Python that runs in an export."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

from . import imports, network
from .notes import Notes
from .reads import ReadTrace


def start(
    boot: str,
    working_tree: str,
    tree: str,
    notes: str,
    reads: Sequence[str] = (),
    capture: Sequence[str] = (),
    offline: bool = False,
) -> None:
    imports.redirect(working_tree, tree, scratch=os.path.dirname(boot))
    written = Notes(notes)
    written.add("started", True)
    if reads:
        ReadTrace(tree, reads, written).install()
        network.watch(lambda address: written.add("network", address))
    if capture:
        from .capture import CallCapture

        sys.meta_path.insert(0, CallCapture(capture, written))
    if offline:
        network.watch(network.refuse)
    _run_hidden_sitecustomize(boot)


def _run_hidden_sitecustomize(boot: str) -> None:
    spec = PathFinder.find_spec("sitecustomize", sys.path[sys.path.index(boot) + 1 :])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))
