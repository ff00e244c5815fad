"""The user's scenario file: what it defines, and the inputs that it gives."""

from __future__ import annotations

import io
import pickle
import pkgutil
import random
import sys
from collections.abc import Callable
from functools import cached_property
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from .describe import is_standard


class ScenarioError(Exception):
    pass


class _PlainPickler(pickle.Pickler):
    """Refuses objects of the project: new code must not be handed the insides of an old class."""

    def reducer_override(self, obj: Any) -> Any:
        if not is_standard(obj if callable(obj) and hasattr(obj, "__qualname__") else type(obj)):
            raise pickle.PicklingError
        return NotImplemented


def packed(value: object) -> str:
    """Empty for an input that each side must build for itself."""
    buffer = io.BytesIO()
    try:
        _PlainPickler(buffer).dump(value)
    except Exception:  # what cannot be pickled says so in many ways
        return ""
    return buffer.getvalue().hex()


class Scenarios:
    def __init__(self) -> None:
        self._module = ModuleType("theseus_scenarios")

    def load(self, path: str) -> None:
        self._module.__file__ = path
        sys.modules[self._module.__name__] = self._module
        SourceFileLoader(self._module.__name__, path).exec_module(self._module)

    def require_functions(self) -> None:
        for name, parameter in (("generate", "rng"), ("run", "input")):
            if not callable(getattr(self._module, name, None)):
                raise ScenarioError(f"it must define {name}({parameter})")

    def listed(self, name: str) -> list[Any]:
        """An optional list. In lower case the name may just as well be something that the file imports."""
        lower_case = getattr(self._module, name, None)
        value = getattr(self._module, name.upper(), lower_case if isinstance(lower_case, (list, tuple)) else ())
        return [value] if isinstance(value, (str, dict)) else list(value)

    @cached_property
    def cases(self) -> list[Any]:
        return self.listed("cases")

    def build(self, tier: str, key: str) -> object:
        return self.cases[int(key)] if tier == "cases" else self._module.generate(random.Random(key))

    def step(self, tier: str, key: str, data: str) -> tuple[Callable[[Any], object], object]:
        """The function to call for one input, and its argument."""
        argument = pickle.loads(bytes.fromhex(data)) if data else self.build(tier, key)
        if tier == "captured":
            return lambda call: pkgutil.resolve_name(key)(*call[0], **call[1]), argument
        return self._module.run, argument
