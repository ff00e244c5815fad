"""The draft for Python."""

import ast
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge.drafts.draft import (
    Draft,
    Source,
    left_out_notes,
    named_in,
    require_calls,
    to_cover,
    usable,
)
from theseus_guard.tools.judge.drafts.guesses import Function, Guesser, names_in
from theseus_guard.tools.judge.drafts.hazards import Hazards

_PLAIN_DECORATORS = ("staticmethod", "classmethod")
_TEMPLATE = '''\
"""A draft for `theseus replay`. Read it first: every function that it lists will really be called.

Each line marked GUESS needs a better value. Drop a function that the new code deletes, and list its callers.
Then add MUTANTS, and run it with --self-check to see which lines these inputs reach.
"""

import os
{imports}

{left_out}CASES = []
MUTANTS = []  # {{"name": "…", "file": {first_path}, "find": "…", "replace": "…"}}
COVER = {paths}
ALL_WORDS = {shared}  # one function's word is the best test of another that is merged with it


def text(rng, words):
    word = rng.choice([*(words if rng.random() < 0.75 else ALL_WORDS), "", "other"])
    return rng.choice([word, word, word, word.upper(), f" {{word}} "])


def number(rng, values):
    return rng.choice([*values, 0, 1, 100]) + rng.choice([0, 0, -1, 1])


def some(rng, make):
    return [make() for _ in range(rng.randint(0, 3))]


def bare(kind):
    """An instance for a method that needs no state. Its class may be abstract, or hard to set up."""
    concrete = type(kind.__name__, (kind,), {{}})
    concrete.__abstractmethods__ = frozenset()
    return concrete.__new__(concrete)


{makers}


CALLS = {{
{calls}
}}


def generate(rng):
    name = rng.choice(sorted(CALLS))
    return name, CALLS[name][0](rng)


def run(given):
    name, inputs = given
    variables = inputs.get("environment", {{}})
    os.environ.update({{key: value for key, value in variables.items() if value is not None}})
    try:
        return CALLS[name][1](inputs)
    finally:
        for key in variables:
            os.environ.pop(key, None)
'''


class _Callable(NamedTuple):
    name: str  # qualified
    function: Function
    owner: ast.ClassDef | None


def _parsed(source: Source) -> ast.Module:
    try:
        return ast.parse(source.content, source.path)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise TheseusError(f"{source.path}: this Python cannot parse it: {error}") from error


def _callables(tree: ast.Module) -> Iterator[_Callable]:
    for node in tree.body:
        if isinstance(node, Function):
            yield _Callable(node.name, node, None)
        elif isinstance(node, ast.ClassDef):
            methods = (method for method in node.body if isinstance(method, Function))
            yield from (_Callable(f"{node.name}.{method.name}", method, node) for method in methods)


def _chosen(source: Source, tree: ast.Module, guesser: Guesser) -> list[_Callable]:
    found = {one.name: one for one in _callables(tree)}  # the last of several overloads is the real one
    mentions = {name: names_in(one.function) for name, one in found.items()}
    names = named_in(source, mentions, guesser.defines) if source.names else _public(found)
    return [found[name] for name in names]


def _public(names: Collection[str]) -> list[str]:
    """Or the private ones, if a module has no others."""
    public = [name for name in names if not any(part.startswith("_") for part in name.split(".")) and name != "main"]
    return public or [name for name in names if not name.endswith("__")]


def _home(path: str, files: Collection[str]) -> tuple[str, str]:
    """The folder that must be on the search path, and the name of the module from there."""
    file = PurePosixPath(path)
    packages = [folder for folder in file.parents if f"{folder}/__init__.py" in files and folder.name.isidentifier()]
    root = packages[-1].parent if packages else file.parent
    if not packages and all(part.isidentifier() for part in file.parent.parts):
        root = PurePosixPath("src" if file.parts[0] == "src" else ".")
    parts = [part for part in file.relative_to(root).with_suffix("").parts if part != "__init__"]
    return str(root), ".".join(parts)


def _decorators(function: Function) -> set[str]:
    return {ast.unparse(decorator).rpartition(".")[2] for decorator in function.decorator_list}


def _call(alias: str, one: _Callable, guesser: Guesser) -> tuple[dict[str, list[str]], str]:
    """The rows of each part of its input, and the expression that calls it."""
    decorators = _decorators(one.function)
    is_bound = one.owner is not None and "staticmethod" not in decorators
    parts, passed = guesser.arguments(one.function, "arguments", is_bound)
    target = f"{alias}.{one.name}"
    if one.owner and one.function.name == "__init__":
        target = f"{alias}.{one.owner.name}"
    elif one.owner and decorators.isdisjoint(_PLAIN_DECORATORS) and "self" not in names_in(one.function):
        target = f"bare({alias}.{one.owner.name}).{one.function.name}"
    elif one.owner and decorators.isdisjoint(_PLAIN_DECORATORS):
        own, built = guesser.arguments(guesser.constructor(one.owner), "self", is_bound=True)
        parts, target = own | parts, f"{alias}.{one.owner.name}({built}).{one.function.name}"
    is_property = not decorators.isdisjoint(("property", "cached_property"))
    return parts | guesser.environment(one.function), target if is_property else f"{target}({passed})"


def _maker(name: str, parts: dict[str, list[str]], guesser: Guesser, function: Function) -> str:
    words, numbers = usable(*guesser.literals(function))
    lines = [f"def {name}(rng):", f"    words = {words!a}", f"    numbers = {numbers!a}", "    return {"]
    for part, rows in parts.items():
        lines += [f'        "{part}": {{', *(f"            {row}" for row in rows), "        },"]
    body = "\n".join(lines[3:])
    used = [line for line in lines[1:3] if f"{line.split()[0]})" in body]
    return "\n".join([lines[0], *used, body, "    }"])


def draft_python(sources: Sequence[Source], files: Collection[str]) -> Draft:
    """`files` are the paths of the repository, which tell where its packages start."""
    roots, imports, calls, cover = [], [], [], []
    makers: list[str] = []
    shared: list[str] = []
    left_out = {}
    for index, source in enumerate(sources, 1):
        tree, (root, module) = _parsed(source), _home(source.path, files)
        alias, guesser = f"module_{index}", Guesser(tree)
        roots.append(root)
        imports.append(f"{alias} = import_module({module!a})")
        hazards, called = Hazards(tree), []
        for one in _chosen(source, tree, guesser):
            if hazard := hazards.of(one.function, one.owner):
                left_out[f"{module}.{one.name}"] = hazard
                continue
            called.append(one.name)
            shared += usable(*guesser.literals(one.function))[0]
            maker = f"for_{one.name.replace('.', '_').strip('_')}_{len(makers) + 1}"
            parts, call = _call(alias, one, guesser)
            makers.append(_maker(maker, parts, guesser, one.function))
            calls.append(f"    {f'{module}.{one.name}'!a}: ({maker}, lambda given: {call}),")
        cover += to_cover(source, called)
    require_calls(calls, left_out, sources[0].path)
    paths = [
        f"sys.path.insert(0, os.path.abspath({root!a}))" for root in dict.fromkeys(roots) if root not in (".", "src")
    ]
    header = [*(["import sys"] if paths else []), "from importlib import import_module"]
    header += ["from pathlib import Path"] if any("Path(" in maker for maker in makers) else []
    header += ["from types import SimpleNamespace"] if any("SimpleNamespace" in maker for maker in makers) else []
    text = _TEMPLATE.format(
        left_out=left_out_notes(left_out, "#"),
        imports="\n".join([*header, "", *paths, *imports]),
        first_path=ascii(sources[0].path),
        paths=ascii(cover),
        shared=ascii(list(dict.fromkeys(shared))),
        makers="\n\n\n".join(makers),
        calls="\n".join(calls),
    )
    return Draft(text, left_out)
