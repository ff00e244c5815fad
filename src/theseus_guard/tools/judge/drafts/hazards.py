"""Finds the Python functions that delete files or run commands, which a draft must not call with guessed inputs.

It follows names within one module. What another module does is left to the guard of the replay.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from theseus_guard.tools.judge.drafts.guesses import Function

_HAZARD = re.compile(
    r"os\.(remove|removedirs|rename|renames|replace|truncate|system|popen|startfile|kill|killpg|fork\w*"
    r"|exec[lv]\w*|(posix_)?spawn\w*)"
    r"|shutil\.move|pty\.spawn|asyncio\.create_subprocess_\w+"
    r"|subprocess\.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput)"
    r"|(sh|pexpect|plumbum|send2trash)\..+"
    # These names mean the same on any object, such as a `Path`.
    r"|.*\.(rmtree|rmdir|unlink)"
)


class Hazards:
    def __init__(self, module: ast.Module) -> None:
        self._imported = dict(_imports(module))
        self._definitions: dict[str, list[ast.AST]] = defaultdict(list)
        for node in ast.walk(module):
            if isinstance(node, Function):
                self._definitions[node.name].append(node)
            elif isinstance(node, ast.ClassDef):
                self._definitions[node.name] += _constructors(node)
        for node in module.body:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                for target in targets:
                    self._definitions[ast.unparse(target)].append(node.value)

    def of(self, function: Function, owner: ast.ClassDef | None) -> str:
        """The first thing that the function comes to use which deletes or runs a command. Empty if there is none."""
        reached: list[ast.AST] = [function, *(_constructors(owner) if owner else [])]
        for part in reached:
            for name in _names_used(part):
                first, dot, rest = name.partition(".")
                full_name = self._imported.get(first, first) + dot + rest
                if _HAZARD.fullmatch(full_name):
                    return full_name
                # The type of an object is not known, so a method stands for all its namesakes in the module.
                if first not in self._imported:
                    definitions = self._definitions.get(name.rpartition(".")[2], [])
                    reached += [found for found in definitions if found not in reached]
        return ""


def _imports(module: ast.Module) -> Iterator[tuple[str, str]]:
    """Each imported name, with the full name that it stands for."""
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)


def _constructors(owner: ast.ClassDef) -> list[ast.AST]:
    names = ("__init__", "__post_init__", "__enter__", "__exit__", "__del__")
    return [node for node in owner.body if isinstance(node, Function) and node.name in names]


def _names_used(part: ast.AST) -> Iterator[str]:
    """Names and attributes. An attribute of anything but a name has nothing before its dot."""
    for node in ast.walk(part):
        match node:
            case ast.Name(id=name):
                yield name
            case ast.Attribute(value=ast.Name(id=holder), attr=name):
                yield f"{holder}.{name}"
            case ast.Attribute(attr=name):
                yield f".{name}"
