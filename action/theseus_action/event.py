"""What the event that started the job asks us to judge."""

from collections.abc import Mapping
from typing import Any

from theseus_guard.model import TheseusError
from theseus_guard.review.event import Event, commit_id, declared_move, tip


def parse_event(name: str, payload: Mapping[str, Any]) -> Event:
    if name not in _PARSERS:
        raise TheseusError(f"the event '{name}' names no change; run on pull_request, merge_group, push or schedule")
    try:
        return _PARSERS[name](payload)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise TheseusError(f"the payload of this {name} event lacks a valid {error}") from error


def _pull_request(payload: Mapping[str, Any]) -> Event:
    pull = payload["pull_request"]
    return Event(
        commit_id(pull["head"]["sha"]),
        commit_id(pull["base"]["sha"]),
        int(pull.get("number") or payload["number"]),
        declared_move(label["name"] for label in pull.get("labels") or ()),
        target_branch=pull["base"].get("ref", ""),
        author=(pull.get("user") or {}).get("login", ""),
    )


def _merge_group(payload: Mapping[str, Any]) -> Event:
    group = payload["merge_group"]
    return Event(commit_id(group["head_sha"]), commit_id(group["base_sha"]))


def _push(payload: Mapping[str, Any]) -> Event:
    default_branch = payload["repository"]["default_branch"]
    to_default_branch = payload["ref"] == f"refs/heads/{default_branch}"
    # After a rebase, the range from the old tip holds other people's commits.
    is_rewritten_topic = payload.get("forced") and not to_default_branch
    base = "" if is_rewritten_topic else tip(payload.get("before") or "")
    return Event(tip(payload["after"]), base, default_branch=default_branch, to_default_branch=to_default_branch)


_PARSERS = {
    "pull_request": _pull_request,
    "pull_request_review": _pull_request,
    "pull_request_target": _pull_request,
    "merge_group": _merge_group,
    "push": _push,
}
