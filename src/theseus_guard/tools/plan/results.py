"""What `replay` and `probe` found, from their JSON. A result counts only for the commits that it was run on."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from theseus_guard.messages import Message, joined, say
from theseus_guard.model import TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.tools.plan.prediction import decoded


class Measured(NamedTuple):
    value: int | None  # None if there is no verdict
    note: Message = Message()


def _loaded(content: bytes, file: str, command: str, shape: dict[str, type]) -> dict[str, Any]:
    try:
        data = json.loads(decoded(content))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or not all(isinstance(data.get(key), kind) for key, kind in shape.items()):
        raise TheseusError(f"{file}: this is not the output of `theseus {command} --format json`")
    return data


def _require_commits(file: str, command: str, ran: Sequence[str], wanted: Sequence[str | None]) -> None:
    if None in wanted:
        raise TheseusError(f"{command} runs only commits, so --{command} needs --base")
    if list(ran) != list(wanted):
        was, now = ("..".join(str(commit)[:12] for commit in commits) for commits in (ran, wanted))
        raise TheseusError(f"{file}: this {command} is of other commits ({was}) than the report ({now}); run it again")


def read_replay(content: bytes, file: str, change: Change) -> Measured:
    data = _loaded(content, file, "replay", {"base": str, "head": str, "inputs": int, "differences": list})
    _require_commits(file, "replay", (data["base"], data["head"]), (change.base.commit, change.head.commit))
    check, warnings = data.get("self_check"), data.get("warnings") or ()
    if not data["differences"] and isinstance(check, dict) and not check.get("ok"):
        return Measured(None, say("the self-check of the replay failed, so its result cannot be relied on"))
    return Measured(len(data["differences"]), joined("; ", [say(f"{data['inputs']:,} inputs"), *map(str, warnings)]))


def read_probes(files: Sequence[tuple[bytes, str]], change: Change) -> Measured:
    """Each with its name. They are of the head: the question is what is still pinned."""
    pins: set[str] = set()
    doubts: list[str] = []
    has_errors = False
    for content, file in files:
        data = _loaded(content, file, "probe", {"commit": str, "rewrites": list})
        _require_commits(file, "probe", [data["commit"]], [change.head.commit])
        doubts += map(str, data.get("warnings") or ())
        for trial in (trial for trial in data["rewrites"] if isinstance(trial, dict)):
            # After a crash the missing tests are its victims, not pins.
            fates = ("failed", "cleared") if trial.get("error") else ("failed", "cleared", "vanished")
            pins.update(str(test) for fate in fates for test in trial.get(fate) or ())
            has_errors = has_errors or bool(trial.get("error"))
    if has_errors and not pins:
        return Measured(None, say("a rewrite of the probe ended in an error"))
    return Measured(len(pins), joined("; ", [*sorted(pins)[:3], *doubts]))
