"""Compares the gate with import-linter's `layers`, `forbidden`, `independence` and `acyclic_siblings` contracts.

    python tests/benchmarks/contracts.py src/shop --layers cli web.views core --ignore "shop.core.old -> shop.cli"

For each ordered pair of the package's parts, one import is planted between files drawn with a fixed seed, and both
tools judge it. import-linter is given exceptions for what is broken already: `--ignore` for the layers, and for the
cycles the imports that it nominates itself. The gate is given none. The two last of `--layers` are forbidden to import
the two first, and the parts of `--independent` each other.
"""

import argparse
import copy
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import permutations
from pathlib import Path

import grimp
from importlinter.configuration import configure
from importlinter.contracts.acyclic_siblings import AcyclicSiblingsContract
from importlinter.contracts.forbidden import ForbiddenContract
from importlinter.contracts.independence import IndependenceContract
from importlinter.contracts.layers import LayersContract

from theseus_guard import gate
from theseus_guard.repo.workspace import Workspace


def file_of(root, module):
    stem = root.joinpath(*module.split("."))
    return stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")


def git(root, *args):
    subprocess.run(["git", "-c", "user.name=x", "-c", "user.email=x@example.invalid", *args], cwd=root, check=True)


def commit_map(root, parts, **rules):
    """The narrower of two nested parts comes first."""
    rows = [{"name": part, "paths": [f"/{part.replace('.', '/')}{end}" for end in ("/", ".py")]} for part in parts]
    rows.sort(key=lambda row: -row["name"].count("."))
    (root / ".theseus").mkdir(exist_ok=True)
    (root / ".theseus/config.yaml").write_text(json.dumps({"areas": rows, "include_tests": True, **rules}))
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "map")


def gate_says(root, importer, imported):
    file = file_of(root, importer)
    original = file.read_bytes()
    file.write_bytes(original + f"\nimport {imported}\n".encode())
    with Workspace(str(root)) as workspace:
        found = gate.judge(workspace.changes(worktree=True), only=["knots"])
    file.write_bytes(original)
    return found


def compare(root, graph, contract, parts, rules):
    def is_kept(*planted):
        changed = copy.deepcopy(graph)
        for importer, imported in planted:
            changed.add_import(importer=importer, imported=imported, line_number=1, line_contents="planted")
        return contract.check(changed, verbose=False).kept

    def owner(module):
        return max((part for part in parts if f"{module}.".startswith(f"{part}.")), key=len, default="")

    assert is_kept(), "the contract is broken before anything is planted"
    members = {part: sorted(module for module in graph.modules if owner(module) == part) for part in parts}
    draw, tally = random.Random(0), Counter()
    for source, target in permutations(parts, 2):
        planted = draw.choice(members[source]), draw.choice(members[target])
        said = sorted(f"{one.level} {one.rule}" for one in gate_says(root, *planted) if one.rule in rules)
        theirs = "kept" if is_kept(planted) else "broken"
        tally[theirs, ", ".join(said) or "quiet"] += 1
        if (theirs == "broken") != bool(said):
            print(f"  differs: {' -> '.join(planted)}: {theirs}; {said}")
    for (theirs, ours), count in sorted(tally.items()):
        print(f"{contract.type_name}: {count} {theirs} for import-linter, and for the gate {ours}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("--layers", nargs="+", required=True, help="top first")
    parser.add_argument("--independent", nargs="*", default=[], help="parts that may not import each other")
    parser.add_argument("--ignore", nargs="*", default=[])
    args = parser.parse_args()
    configure()
    name = args.package.name
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(args.package, root / name)
        git(root, "init", "--quiet")
        sys.path.insert(0, folder)
        # The package may be import-linter's own, which is loaded already.
        sys.modules.pop(name, None)
        graph = grimp.build_graph(name, cache_dir=None)
        session = {"root_packages": [name]}
        children, layers = sorted(graph.find_children(name)), [f"{name}.{layer}" for layer in args.layers]

        parts = sorted({*children, *layers, *(f"{name}.{part}" for part in args.independent)})
        commit_map(root, parts, layers=layers)
        excepted = copy.deepcopy(graph)
        for line in args.ignore:
            importer, imported = line.split(" -> ")
            excepted.remove_import(importer=importer, imported=imported)
        compare(root, excepted, LayersContract("layers", session, {"layers": layers}), parts, ["layer"])

        sources, banned = layers[-2:], layers[:2]
        commit_map(root, parts, forbid=[{"from": sources, "to": banned}])
        contract = ForbiddenContract("forbidden", session, {"source_modules": sources, "forbidden_modules": banned})
        compare(root, excepted, contract, parts, ["forbidden"])

        if apart := [f"{name}.{part}" for part in args.independent]:
            commit_map(root, parts, forbid=[{"from": apart, "to": apart}])
            compare(root, excepted, IndependenceContract("apart", session, {"modules": apart}), parts, ["forbidden"])

        commit_map(root, children)
        breakers = graph.nominate_cycle_breakers(name)
        print(f"exceptions that acyclic_siblings needs: {len(breakers)}")
        for importer, imported in breakers:
            graph.remove_import(importer=importer, imported=imported)
        contract = AcyclicSiblingsContract("siblings", session, {"ancestors": [name], "depth": "0"})
        compare(root, graph, contract, children, ["knot", "cycle", "knot-deepened"])


if __name__ == "__main__":
    main()
