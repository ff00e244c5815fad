"""What the event that started the job asks us to judge."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.rules import MOVES


class Event(NamedTuple):
    head: str  # empty when a push deletes its branch
    base: str  # empty when only the default branch can say
    pull_request: int | None = None
    move: str | None = None
    # Only a push has these.
    default_branch: str = ""
    to_default_branch: bool = False


def parse_event(name: str, payload: Mapping[str, Any]) -> Event:
    if name not in _PARSERS:
        raise TheseusError(f"a '{name}' event names no change; run on pull_request, merge_group or push")
    try:
        return _PARSERS[name](payload)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise TheseusError(f"the payload of this {name} event lacks a valid {error}") from error


def _commit(sha: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", sha):
        raise ValueError(f"commit id: '{sha}'")
    return sha


def _tip(sha: str) -> str:
    """A push has zeros for the side on which its branch does not exist."""
    return _commit(sha) if sha.strip("0") else ""


def _pull_request(payload: Mapping[str, Any]) -> Event:
    pull = payload["pull_request"]
    labels = {label["name"].lower() for label in pull.get("labels") or ()}
    move = next((move for move in MOVES if f"theseus:{move}" in labels), None)
    number = int(pull.get("number") or payload["number"])
    return Event(_commit(pull["head"]["sha"]), _commit(pull["base"]["sha"]), number, move)


def _merge_group(payload: Mapping[str, Any]) -> Event:
    group = payload["merge_group"]
    return Event(_commit(group["head_sha"]), _commit(group["base_sha"]))


def _push(payload: Mapping[str, Any]) -> Event:
    default_branch = payload["repository"]["default_branch"]
    to_default_branch = payload["ref"] == f"refs/heads/{default_branch}"
    # After a rebase, the range from the old tip holds other people's commits.
    is_rewritten_topic = payload.get("forced") and not to_default_branch
    base = "" if is_rewritten_topic else _tip(payload.get("before") or "")
    return Event(_tip(payload["after"]), base, default_branch=default_branch, to_default_branch=to_default_branch)


_PARSERS = {
    "pull_request": _pull_request,
    "pull_request_target": _pull_request,
    "merge_group": _merge_group,
    "push": _push,
}
