"""Compares our imports, file pair by file pair, with those of an established tool.

    python tests/benchmarks/links.py REPOSITORY --grimp src/flask
    python tests/benchmarks/links.py REPOSITORY --dependency-cruiser report.json

The report comes from `depcruise --no-config --ts-pre-compilation-deps --output-type json FOLDER`, run at the root of
the repository. Only pairs of files that both tools read are compared; equal pairs give equal links under any map.
In a monorepo such as zod, dependency-cruiser needs each package linked under `node_modules`, the project's export
conditions, and a run of its own for each `tsconfig.json`.
"""

import argparse
import json
import sys
from pathlib import Path

from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.knots import edges_of


def by_grimp(root, package):
    import grimp

    holder = Path(root, package).parent
    sys.path.insert(0, str(holder))
    graph = grimp.build_graph(Path(package).name, cache_dir=None)

    def file(module):
        stem = holder.joinpath(*module.split("."))
        return (stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")).relative_to(root).as_posix()

    return {file(module): set(map(file, graph.find_modules_directly_imported_by(module))) for module in graph.modules}


def by_dependency_cruiser(report):
    modules = json.loads(Path(report).read_text())["modules"]
    return {module["source"]: {found["resolved"] for found in module["dependencies"]} for module in modules}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=lambda path: Path(path).resolve())
    peer = parser.add_mutually_exclusive_group(required=True)
    peer.add_argument("--grimp", metavar="PACKAGE_FOLDER")
    peer.add_argument("--dependency-cruiser", metavar="REPORT")
    args = parser.parse_args()
    peer = by_grimp(args.repository, args.grimp) if args.grimp else by_dependency_cruiser(args.dependency_cruiser)
    with Workspace(str(args.repository)) as workspace:
        snapshot = workspace.snapshot()
        files = peer.keys() & set(snapshot.sources)
        ours = {(path, edge.target) for path in files for edge in edges_of(snapshot, path)[0] if edge.target in files}
        theirs = {(path, target) for path in files for target in peer[path] & files - {path}}
        area = snapshot.area_map.area_of
    for label, pairs in (("only ours", ours - theirs), ("only theirs", theirs - ours)):
        for importer, target in sorted(pairs):
            print(f"{label}: {importer} -> {target}" + " (crosses areas)" * (area(importer) != area(target)))
    print(f"{len(files)} files; {len(ours & theirs)} pairs agree, {len(ours ^ theirs)} differ")


if __name__ == "__main__":
    main()
