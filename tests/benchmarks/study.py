"""How many of the functions that a published structural-clone rule finds does `theseus duplicates` show?

    python tests/benchmarks/study.py REPOSITORY src/dazzle

The rule: functions of five statements or more, docstrings aside, whose syntax trees are equal once bare names are
blanked and literals reduced to their type. File names that contain "test", and examples, are skipped.
"""

import ast
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def signature(node):
    detail = type(node.value) if isinstance(node, ast.Constant) else None
    kept = node.attr if isinstance(node, ast.Attribute) else node.arg if isinstance(node, ast.keyword) else None
    return (type(node), detail, kept, *map(signature, ast.iter_child_nodes(node)))


def clusters(root, folder):
    found = defaultdict(list)
    for file in Path(root, folder).rglob("*.py"):
        path = file.relative_to(root).as_posix()
        if "test" in file.name or "examples" in file.parts:
            continue
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                body = node.body[ast.get_docstring(node) is not None :]
                if sum(isinstance(inner, ast.stmt) for statement in body for inner in ast.walk(statement)) >= 5:
                    found[tuple(map(signature, body))].append((path, node.lineno, node.name))
    return [members for members in found.values() if len(members) > 1]


def main():
    root, folder = sys.argv[1:]
    listed = subprocess.run(["theseus", "duplicates", "--format", "json"], cwd=root, capture_output=True, check=True)
    shown = {(row["path"], row["line"]) for group in json.loads(listed.stdout)["groups"] for row in group["members"]}
    expected = clusters(root, folder)
    members = [member for cluster in expected for member in cluster]
    missed = [member for member in members if member[:2] not in shown]
    for path, line, name in missed:
        print(f"missed: {path}:{line} {name}")
    print(f"{len(members) - len(missed)} of {len(members)} functions shown, from {len(expected)} clusters")


if __name__ == "__main__":
    main()
