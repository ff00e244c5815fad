"""Notes the arguments of each call to the named functions."""

from __future__ import annotations

import functools
import inspect
import pickle
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from .imports import first_spec
from .notes import Notes


class CallCapture:
    """A finder, because a function must be wrapped before anyone imports it by name."""

    def __init__(self, names: Sequence[str], notes: Notes) -> None:
        self._names = names
        self._notes = notes
        self._calls = 0

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        wanted = [function for function in self._names if function.startswith(name + ".")]
        spec = first_spec(sys.meta_path[sys.meta_path.index(self) + 1 :], name, path) if wanted else None
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        wrap = self._wrap

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                for function in wanted:
                    wrap(module, function)

        spec.loader = Loader(name, spec.loader.path)
        return spec

    def _wrap(self, module: ModuleType, name: str) -> None:
        *classes, attribute = name[len(module.__name__) + 1 :].split(".")
        owner: object = module
        for part in classes:
            owner = getattr(owner, part, None)
            if not isinstance(owner, type):  # a submodule gets its own turn
                return
        found = inspect.getattr_static(owner, attribute, None)
        if isinstance(found, (staticmethod, classmethod)):
            implied = int(isinstance(found, classmethod))
            setattr(owner, attribute, type(found)(self._recording(name, found.__func__, implied)))
        elif callable(found) and not isinstance(found, type):
            setattr(owner, attribute, self._recording(name, found, 0))

    def _recording(self, name: str, function: Callable[..., Any], implied: int) -> Callable[..., Any]:
        @functools.wraps(function)
        def recorded(*args: Any, **kwargs: Any) -> Any:
            self._calls += 1
            try:
                self._notes.add("call", [name, pickle.dumps((args[implied:], kwargs), protocol=4).hex()])
            except Exception:  # pickling runs the user's code, which may raise anything
                self._notes.add("lost", self._calls)
            return function(*args, **kwargs)

        return recorded
