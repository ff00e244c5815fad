"""Moves all code to a module beside the file, which keeps only a loader.

A re-export would split the globals in two, and so break `global`, `__name__` and every test that patches the module.
The loader runs the moved code in the namespace of the old module instead.
"""

from pathlib import Path

import libcst as cst

_LOADER = """\
def _load(names, stem):
    import importlib.machinery, os, sys, types

    home = ".".join(filter(None, [names.get("__package__"), stem]))
    path = os.path.join(os.path.dirname(names["__file__"]), stem + ".py")
    del names["_load"]
    exec(importlib.machinery.SourceFileLoader(home, path).get_code(home), names)
    if names["__name__"] in sys.modules:
        sys.modules[home] = sys.modules[names["__name__"]]
        for each in list(names.values()):
            if issubclass(type(each), (type, types.FunctionType)) and each.__module__ == names["__name__"]:
                each.__module__ = home


_load(globals(), {stem!a})
"""


def move_bodies(file: Path, module: cst.Module) -> dict[str, bytes]:
    stem = f"_{file.stem.strip('_')}_moved"
    while file.with_name(f"{stem}.py").exists():
        stem += "_"
    source = module.bytes
    shebang = source.splitlines(keepends=True)[0] if source.startswith(b"#!") else b""
    return {file.name: shebang + _LOADER.format(stem=stem).encode(), f"{stem}.py": source} if module.body else {}
