"""Guesses at the inputs of a Python function, as expressions for a draft of scenarios."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef

_TEXT, _NUMBER = "text(rng, words)", "number(rng, numbers)"
_ANYTHING = f"rng.choice([{_TEXT}, {_TEXT}, {_NUMBER}, None])"
_BY_TYPE = {
    "str": _TEXT,
    "int": _NUMBER,
    "float": f"{_NUMBER} / rng.choice([1, 4])",
    "bool": "rng.random() < 0.5",
    "bytes": f"{_TEXT}.encode()",
    "Exception": f"Exception({_TEXT})",
    "BaseException": f"Exception({_TEXT})",
    "Path": f"Path({_TEXT})",
    "None": "None",
    "Any": _ANYTHING,
    "object": _ANYTHING,
}
_SEQUENCES = ("list", "sequence", "iterable", "collection")
_ENVIRONMENT = ("environ", "environ.get", "getenv")


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def _by_annotation(node: ast.expr | None) -> str | None:
    match node:
        case ast.Constant(value=str() as name):
            return _BY_TYPE.get(name)
        case ast.BinOp(left=left, right=right):
            return _one_of([left, right])
        case ast.Subscript(value=generic, slice=inner):
            return _generic(_last_name(generic).lower(), inner.elts if isinstance(inner, ast.Tuple) else [inner])
        case ast.Name() | ast.Attribute() | ast.Constant():
            return _BY_TYPE.get(_last_name(node)) or _generic(_last_name(node).lower(), [ast.Name("Any")] * 2)
    return None


def _one_of(nodes: list[ast.expr]) -> str | None:
    known = [guess for guess in map(_by_annotation, nodes) if guess]
    return f"rng.choice([{', '.join(known)}])" if set(known) - {"None"} else None


def _generic(name: str, inner: list[ast.expr]) -> str | None:
    if name == "literal":
        values = [node.value for node in inner if isinstance(node, ast.Constant)]
        return f"rng.choice({values!a})" if values else None
    if name in ("optional", "union"):
        return _one_of([*inner, ast.Constant(None)] if name == "optional" else inner)
    first, last = (_by_annotation(inner[0]), _by_annotation(inner[-1])) if inner else (None, None)
    if name == "annotated" or first is None:
        return first
    if name in ("dict", "mapping") and last:
        return f"dict(some(rng, lambda: ({first}, {last})))"
    many = f"some(rng, lambda: {first})"
    if name in _SEQUENCES:
        return many
    return f"{name}({many})" if name in ("set", "frozenset", "tuple") else None


def _is_name(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _by_use(function: ast.AST, name: str) -> str | None:
    """A dictionary with the keys that are read from it, an object with its attributes, or a list of what it yields."""
    nodes = list(ast.walk(function))
    if keys := [key for holder, key in _lookups(function) if holder in (name, f"{name}.get")]:
        return "{" + ", ".join(f"{key!a}: {_ANYTHING}" for key in dict.fromkeys(keys)) + "}"
    if read := [node for node in nodes if isinstance(node, ast.Attribute) and _is_name(node.value, name)]:
        return _by_attributes(nodes, read)
    return _by_loop(function, name) or _by_operation(nodes, name)


def _by_attributes(nodes: list[ast.AST], read: list[ast.Attribute]) -> str | None:
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    if fields := [node for node in read if node not in called]:
        kinds = {node.attr: _by_operation(nodes, ast.unparse(node)) or _TEXT for node in fields}
        return f"SimpleNamespace({', '.join(f'{field}={kind}' for field, kind in kinds.items())})"
    return _TEXT if all(hasattr(str, node.attr) for node in read) else None


def _by_loop(function: ast.AST, name: str) -> str | None:
    for loop in ast.walk(function):
        if isinstance(loop, ast.For | ast.comprehension) and _is_name(loop.iter, name):
            within = loop if isinstance(loop, ast.For) else function
            item = None if _is_name(loop.target, name) else _by_use(within, ast.unparse(loop.target))
            return f"some(rng, lambda: {item or _ANYTHING})"
    return None


def _defaults(signature: ast.arguments) -> dict[ast.arg, ast.expr]:
    positional = [*signature.posonlyargs, *signature.args]
    named = {one: value for one, value in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if value}
    return dict(zip(reversed(positional), reversed(signature.defaults), strict=False)) | named


def _by_operation(nodes: list[ast.AST], written: str) -> str | None:
    """A number, if it is reckoned with or ordered; text, if it is compared with text."""
    for node in nodes:
        operands = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        if isinstance(node, ast.BinOp | ast.Compare | ast.AugAssign) and written in map(ast.unparse, operands):
            values = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
            if any(isinstance(value, str) for value in values):
                return _TEXT
            is_identity = isinstance(node, ast.Compare) and isinstance(
                node.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn
            )
            if not is_identity:
                return _NUMBER
    return None


def _lookups(function: ast.AST) -> Iterator[tuple[str, str]]:
    """What is indexed or called, and with which string."""
    for node in ast.walk(function):
        match node:
            case ast.Subscript(value=holder, slice=ast.Constant(value=str() as key)):
                yield ast.unparse(holder), key
            case ast.Call(func=holder, args=[ast.Constant(value=str() as key), *_]):
                yield ast.unparse(holder), key


def names_in(function: Function) -> set[str]:
    return {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}


class Guesser:
    def __init__(self, module: ast.Module) -> None:
        self._definitions: dict[str, ast.AST] = {}
        for node in module.body:
            if isinstance(node, Function):
                self._definitions[node.name] = node
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                self._definitions |= dict.fromkeys(map(ast.unparse, targets), node.value)

    def defines(self, name: str) -> bool:
        return name in self._definitions

    def _reach(self, function: Function) -> list[ast.AST]:
        """The function, and the constants and functions of its module that it comes to use."""
        reached: list[ast.AST] = [function]
        for part in reached:
            names = dict.fromkeys(node.id for node in ast.walk(part) if isinstance(node, ast.Name))
            reached += [found for name in names if (found := self._definitions.get(name)) and found not in reached]
        return reached

    def literals(self, function: Function) -> tuple[list[str], list[float]]:
        values = [
            node.value for part in self._reach(function) for node in ast.walk(part) if isinstance(node, ast.Constant)
        ]
        numbers = [one for one in values if isinstance(one, int | float) and not isinstance(one, bool)]
        return [one for one in values if isinstance(one, str)], numbers

    def environment(self, function: Function) -> dict[str, list[str]]:
        lookups = (found for part in self._reach(function) for found in _lookups(part))
        names = dict.fromkeys(key for holder, key in lookups if holder.removeprefix("os.") in _ENVIRONMENT)
        return {"environment": [f"{name!a}: rng.choice([None, {_TEXT}, {_TEXT}])," for name in names]} if names else {}

    def constructor(self, owner: ast.ClassDef) -> Function:
        """Its `__init__`, or the one that its annotated fields would give it as a data class."""
        for node in owner.body:
            if isinstance(node, Function) and node.name == "__init__":
                return node
        fields = [node for node in owner.body if isinstance(node, ast.AnnAssign) and node.value is None]
        parameters = [ast.arg("self"), *(ast.arg(ast.unparse(node.target), node.annotation) for node in fields)]
        return ast.FunctionDef("__init__", ast.arguments([], parameters, None, [], [], None, []), [], [])

    def arguments(self, function: Function, part: str, is_bound: bool) -> tuple[dict[str, list[str]], str]:
        """The rows that make its arguments, under the name `part`, and how they are passed."""
        signature = function.args
        positional = [*signature.posonlyargs, *signature.args]
        defaults = _defaults(signature)
        rows, passed = [], []
        for one in [*(positional[1:] if is_bound else positional), *signature.kwonlyargs]:
            default = defaults.get(one)
            like_default = isinstance(default, ast.Constant) and _BY_TYPE.get(type(default.value).__name__)
            guess = _by_annotation(one.annotation) or like_default or _by_use(function, one.arg)
            if guess or default is None or one in signature.posonlyargs:
                rows.append(f"{one.arg!a}: {guess}," if guess else f"{one.arg!a}: {_ANYTHING},  # GUESS")
                value = f'given["{part}"][{one.arg!a}]'
                passed.append(value if one in signature.posonlyargs else f"{one.arg}={value}")
        is_by_name = not signature.posonlyargs and rows
        return {part: rows} if rows else {}, f'**given["{part}"]' if is_by_name else ", ".join(passed)
