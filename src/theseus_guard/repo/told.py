"""A small record of what the hooks told in this clone, and what became of it, for `theseus stats`.

It holds the id, rule and folder of each finding, and no source. It lies in the git folder but outside the cache, which
a CI job may upload. Hooks run side by side, so each only appends lines, and the last line on a finding stands.
"""

import json
import os
import posixpath
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, Protocol

from theseus_guard.model import digest
from theseus_guard.repo.git import Git
from theseus_guard.rule_table import RULES

MAX_BYTES = 256 * 1024  # past this, the older half goes


class Judged(Protocol):
    """A finding, or the note that the agent's hook keeps of one."""

    @property
    def id(self) -> str: ...
    @property
    def rule(self) -> str: ...
    @property
    def path(self) -> str: ...
    @property
    def level(self) -> str: ...


class Told(NamedTuple):
    finding: str
    rule: str
    folder: str
    time: int
    scope: str  # a hash of who judged, and against which base
    place: str  # a hash of its check and its file
    state: Literal["open", "mended", "reworded", "accepted"]


def _file(git: Git) -> str:
    return os.path.join(git.common_dir, "theseus-told")


def _lines(git: Git) -> list[bytes]:
    try:
        with open(_file(git), "rb") as file:
            return file.readlines()
    except OSError:
        return []


def _latest(lines: Iterable[bytes]) -> dict[str, Told]:
    latest = {}
    for line in lines:
        with suppress(ValueError, TypeError):  # a hook was killed as it wrote
            told = Told(*json.loads(line))
            latest[told.finding] = told
    return latest


def read_told(git: Git) -> list[Told]:
    """Lists each finding once, in its last known state."""
    return list(_latest(_lines(git)).values())


def _place(finding: Judged) -> str:
    return digest(RULES[finding.rule].check, finding.path)


def _news(known: dict[str, Told], scope: str, told: Sequence[Judged], standing: Sequence[Judged]) -> list[Told]:
    """`known` holds what was recorded under this scope."""
    now = int(time.time())
    current = dict(known)
    for finding in told:
        is_notice = not RULES[finding.rule].check  # such as that the settings change, which asks for no mend
        if finding.id not in current and finding.level != "accepted" and not is_notice:
            folder = posixpath.dirname(finding.path)
            current[finding.id] = Told(finding.id, finding.rule, folder, now, scope, _place(finding), "open")
    levels = {finding.id: finding.level for finding in standing}
    # A copy that was only reworded comes back under another id or rule, in the same file. That is no mend.
    reworded = {_place(finding) for finding in standing if finding.id not in known}
    for old in list(current.values()):
        if old.finding in levels:
            current[old.finding] = old._replace(state="accepted" if levels[old.finding] == "accepted" else "open")
        elif old.state == "open":
            current[old.finding] = old._replace(state="reworded" if old.place in reworded else "mended")
    return [one for one in current.values() if one != known.get(one.finding)]


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def record_verdict(git: Git, scope: str, told: Sequence[Judged], standing: Sequence[Judged]) -> None:
    """Records one judgement of a hook: `standing` is all that it found, and `told` is what it said of that.

    What was told earlier under the same `scope`, and no longer stands, is mended. So the scope must change with the
    base. A record that cannot be written is no reason to fail a hook.
    """
    scope, lines = digest(git.git_dir, scope, size=6), _lines(git)
    known = _latest(line for line in lines if scope.encode() in line)
    added = [json.dumps(one).encode() + b"\n" for one in _news(known, scope, told, standing)]
    if not added:
        return
    whole = b"".join(lines + added)
    mode, content = "ab", b"".join(added)
    if len(whole) > MAX_BYTES:
        mode, content = "wb", whole[-MAX_BYTES // 2 :].partition(b"\n")[2]
    with suppress(OSError), open(_file(git), mode, opener=_open_privately) as file:
        file.write(content)
