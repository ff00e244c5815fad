"""Compares what two sides did, and groups the inputs that differ in the same way."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theseus_guard.tools.judge.inside.describe import Node, text_of
from theseus_guard.tools.judge.records import Observation
from theseus_guard.tools.judge.replay_runner import Input, Side

CHANNELS = (
    "value",
    "exception",
    "output",
    "logs",
    "arguments",
    "aliasing",
    "files",
    "calls",
    "network",
    "refused",
    "input",
    "crash",
)
IMPORT = Input("import", "", "")

_MAX_PLACES = 8  # beyond this, the places are data, such as the keys of a dictionary


class Difference(NamedTuple):
    """A group of inputs, shown by the smallest."""

    channel: str
    kind: str
    where: str
    inputs: int
    tiers: list[str]
    input: str
    base: str
    head: str


def compare(inputs: Sequence[Input], base: Side, head: Side) -> list[Difference]:
    groups: dict[tuple[str, str], list[Difference]] = defaultdict(list)
    for single in _singles([IMPORT, *inputs], base, head):
        groups[single.channel, single.kind].append(single)
    merged = [_merged(members) for singles in groups.values() for members in _by_place(singles)]
    return sorted(merged, key=lambda group: (CHANNELS.index(group.channel), -group.inputs, group.kind, group.where))


def input_text(source: Input, observation: Observation) -> str:
    if source is IMPORT:
        return "(import)"
    if source.tier != "captured":
        return text_of(observation["input"])
    (_, (_, args)), (_, (_, kwargs)) = observation["input"][1]
    shown = [text_of(value) for _, value in args] + [f"{step[2:-2]}={text_of(value)}" for step, value in kwargs]
    return f"{source.key}({', '.join(shown)})"


def _singles(inputs: list[Input], base: Side, head: Side) -> Iterator[Difference]:
    crash = [{"crash": head.crash}] if head.crash else []
    for source, old, new in zip(inputs, base.observations, head.observations + crash, strict=False):
        if old == new or "unbuilt" in old:
            continue
        for channel, before, after in _channels(old, new):
            kind, where = _classify(channel, before, after)
            texts = ["(nothing)" if node is None else text_of(node) for node in (before, after)]
            yield Difference(channel, kind, where, 1, [source.tier], input_text(source, old), *texts)


def _channels(old: Observation, new: Observation) -> Iterator[tuple[str, Node, Node]]:
    if "crash" in new:
        yield "crash", old.get("value", old.get("exception")), new["crash"]
    elif not _is_same(old["input"], new["input"]):
        yield "input", old["input"], new.get("unbuilt", new["input"])
    elif ("value" in old) != ("value" in new):
        yield "exception", _outcome(old), _outcome(new)
        yield from _unequal(old, new, but=("value", "exception", "aliasing"))
    else:
        # Where the values differ, so does what they share, and that is no news.
        yield from _unequal(old, new, but=("aliasing",) if old.get("value") != new.get("value") else ())


def _unequal(old: Observation, new: Observation, but: tuple[str, ...]) -> Iterator[tuple[str, Node, Node]]:
    for channel in CHANNELS:
        if channel not in but and not _is_same(old.get(channel), new.get(channel)):
            unchanged = old["input"] if channel == "arguments" else None
            yield channel, old.get(channel, unchanged), new.get(channel, unchanged)


def _is_same(old: Node, new: Node) -> bool:
    """A private attribute that was only renamed is no difference, as no caller can see its name."""
    if old == new:
        return True
    if not (isinstance(old, list) and isinstance(new, list)) or old[0] != new[0]:
        return False
    old_children, new_children = _renamed_last(old, new), _renamed_last(new, old)
    return len(old_children) == len(new_children) and all(
        old_step == new_step and _is_same(before, after)
        for (old_step, before), (new_step, after) in zip(old_children, new_children, strict=True)
    )


def _renamed_last(branch: Node, other: Node) -> list[tuple[str, Node]]:
    """Its children. The private attributes that `other` lacks lose their names, and come last."""
    known = {step for step, _ in other[1]}
    named, nameless = [], []
    for step, child in branch[1]:
        if step.startswith("._") and step not in known:
            nameless.append(("", child))
        else:
            named.append((step, child))
    return named + sorted(nameless, key=json.dumps)


def _outcome(observation: Observation) -> Node:
    return observation.get("exception") or f"returns {text_of(observation['value'])}"


def _classify(channel: str, old: Node, new: Node) -> tuple[str, str]:
    """What kind of difference it is, and where in the value it first shows."""
    if channel == "crash":
        return "the process ended", ""
    if old is None or new is None:
        return "only in the new code" if old is None else "only in the old code", ""
    if channel == "exception":
        before, after = ("no exception" if isinstance(node, str) else node[0] for node in (old, new))
        if before != after:
            return f"{before} became {after}", ""
    return _first_difference(old, new)


def _first_difference(old: Node, new: Node) -> tuple[str, str]:
    if isinstance(old, str) or isinstance(new, str):
        return "changed", ""
    if old[0] != new[0]:
        return f"{old[0]} became {new[0]}", ""
    (old_steps, old_values), (new_steps, new_values) = _columns(old), _columns(new)
    if old_steps != new_steps:
        return "key order" if sorted(old_steps) == sorted(new_steps) else "other members", ""
    if sorted(map(json.dumps, old_values)) == sorted(map(json.dumps, new_values)):
        return "order", ""
    rows = zip(old_steps, old_values, new_values, strict=True)
    step, before, after = next(row for row in rows if not _is_same(row[1], row[2]))
    kind, where = _first_difference(before, after)
    return kind, ("[*]" if step[1:-1].isdigit() and old[0] != "tuple" else step) + where


def _columns(branch: Node) -> tuple[list[str], list[Node]]:
    return [step for step, _ in branch[1]], [child for _, child in branch[1]]


def _by_place(singles: list[Difference]) -> list[list[Difference]]:
    places = defaultdict(list)
    for single in singles:
        places[single.where].append(single)
    return list(places.values()) if len(places) <= _MAX_PLACES else [singles]


def _merged(members: list[Difference]) -> Difference:
    smallest = min(members, key=lambda member: (len(member.input), member.input))
    return smallest._replace(inputs=len(members), tiers=sorted({member.tiers[0] for member in members}))
