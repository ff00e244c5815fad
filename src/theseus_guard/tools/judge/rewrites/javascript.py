"""Applies the rewrites of JavaScript and TypeScript to one file, and checks that each result still parses."""

from collections.abc import Collection, Iterator
from os.path import commonprefix
from pathlib import Path, PurePosixPath

from theseus_guard.model import TheseusError
from theseus_guard.source.languages.javascript.running import layout, local_names, move
from theseus_guard.source.languages.javascript.running.script import read_script
from theseus_guard.tools.judge.rewrites import Rewritten

_IN_PLACE = {"indent": layout.reindent, "comments": layout.blank_comments, "locals": local_names.rename_locals}


def rewrite(tree: Path, path: str, files: Collection[str]) -> dict[str, Rewritten]:
    """`files` are the paths in the export `tree`."""
    file = PurePosixPath(path)
    script = read_script(path, (tree / path).read_bytes())
    results = {}
    for name, apply in _IN_PLACE.items():
        source = apply(script)
        try:
            read_script(path, source)
        except TheseusError:
            results[name] = Rewritten({}, "the rewrite would change the meaning of this file, so it was not tried")
        else:
            results[name] = Rewritten({} if source == script.source else {file.name: source}, "")
    moved = file.with_stem(f"_{file.stem}_moved")
    while str(moved) in files:
        moved = moved.with_stem(f"{moved.stem}_")
    results["move"] = Rewritten(move.move_code(script, moved.name, _neighbours(tree, path, files)), "")
    return results


def _neighbours(tree: Path, path: str, files: Collection[str]) -> Iterator[bytes]:
    """Gives the content of the files with the same suffix, the nearest first."""
    alike = [other for other in files if other.endswith(PurePosixPath(path).suffix) and (tree / other).is_file()]
    for other in sorted(alike, key=lambda other: -len(commonprefix([other, path]))):
        yield (tree / other).read_bytes()
