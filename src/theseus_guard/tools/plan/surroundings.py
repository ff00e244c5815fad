"""What lies around the sites of a target: their reasons, and the tests and callers that name them.

Names are matched as text. Cannot see a test that reaches a site only through other code.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from theseus_guard.model import Function, Place
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.listing import Reason, reasons_in

_DISTINCTIVE = 10  # letters; a shorter name, or one of a single word, needs its module to be named too
_JUST_ABOVE = 5  # lines; a signature or the start of a statement may come between a reason and its site
_PINNING = re.compile(r"(?i)patch|mock|spy|getsource|read_text|readFile")


class Use(NamedTuple):
    path: str
    lines: list[int]
    names: list[str]
    may_pin: bool  # it patches the name, or reads source as text


def functions_around(snapshot: Snapshot, site: Place) -> list[Function]:
    """The outermost first."""
    around = (one for one in snapshot.functions(site.path) if site.line in one.place_in(site.path).lines)
    return sorted(around, key=lambda one: (one.line, -one.end_line))


def reasons_beside(snapshot: Snapshot, sites: Sequence[Place]) -> list[tuple[str, Reason]]:
    return [
        (path, reason)
        for path in dict.fromkeys(site.path for site in sites)
        for reason in reasons_in(snapshot, path)
        if any(_is_beside(reason, site) for site in sites if site.path == path)
    ]


def _is_beside(reason: Reason, site: Place) -> bool:
    """It is in the site, or just above it. A comment far above may govern a site too, but is about something else."""
    if site.line <= reason.line <= max(site.line, site.end_line):
        return True
    if reason.governs is None:
        return False
    first, last = reason.governs
    return first <= site.line <= min(last, first + _JUST_ABOVE)


def _is_distinctive(name: str) -> bool:
    return len(name) >= _DISTINCTIVE and bool(re.search(r"[a-zA-Z]_[a-zA-Z]|[a-z][A-Z]", name))


def names_of(snapshot: Snapshot, sites: Iterable[Place]) -> dict[str, set[str]]:
    """What other code calls the sites, each with the files that define it. A local goes by its function."""
    names = defaultdict(set)
    for site in sites:
        qualified = next((one.qualified for one in functions_around(snapshot, site) if one.body), site.name)
        parts = [part for part in qualified.split(".") if part.isidentifier() and not part.startswith("__")]
        if parts:
            names[parts[-1] if _is_distinctive(parts[-1]) else parts[0]].add(site.path)
    return names


def _can_reach(path: str, text: str, name: str, home: str) -> bool:
    """The file lies beside the home of the name, or it also names that module."""
    file = PurePosixPath(home)
    module = file.parent.name if file.stem in ("__init__", "index", "mod") else file.stem
    # A component or a class often has the name of its file, and then only a path to it says more than the name.
    spellings = [f"/{module}", f".{module}", f"import {module}", f"from {module}"] if module == name else [module]
    spellings.append(f"{file.parent.name}.")  # Go and Java name a package, which is its folder
    is_neighbour = file.parent == PurePosixPath(path).parent
    return is_neighbour or any(spelling in text for spelling in spellings if len(spelling) > 1)


def uses(
    snapshot: Snapshot, paths: Iterable[str], names: Mapping[str, set[str]], own: Sequence[Place] = ()
) -> list[Use]:
    """The lines that name a site. Those of `own` are left out."""
    found = []
    for path in sorted(paths):
        text = snapshot.text(path)
        if reached := _reached(path, text, names):
            skipped = {line for site in own if site.path == path for line in range(site.line, site.end_line + 1)}
            found += _use(path, text, reached, skipped)
    return found


def _reached(path: str, text: str, names: Mapping[str, set[str]]) -> list[str]:
    reached = []
    for name, homes in names.items():
        if name in text and (_is_distinctive(name) or any(_can_reach(path, text, name, home) for home in homes)):
            reached.append(name)
    return reached


def _use(path: str, text: str, names: Sequence[str], skipped: set[int]) -> list[Use]:
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    lines = {n: line for n, line in enumerate(text.split("\n"), 1) if n not in skipped and pattern.search(line)}
    naming = "\n".join(lines.values())
    return (
        [Use(path, list(lines), sorted(set(pattern.findall(naming))), bool(_PINNING.search(naming)))] if lines else []
    )


def definitions(snapshot: Snapshot, names: Mapping[str, set[str]]) -> list[Place]:
    """The first line of each function with one of the names, which is no call of it."""
    homes = set().union(*names.values())
    return [
        Place(path, one.line, "", one.line) for path in homes for one in snapshot.functions(path) if one.name in names
    ]


def files_of_tests(snapshot: Snapshot) -> list[str]:
    scope = snapshot.store.scope(snapshot.settings._replace(include_tests=False))
    return [path for path in snapshot.files if scope.kind(path) == "test"]
