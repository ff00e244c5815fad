"""Faults that the scenario file plants in the old code, to prove that its inputs would notice them."""

from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.tools.judge.differences import CHANNELS, IMPORT, Difference

_CHOICES = {"channel": CHANNELS, "tier": ("cases", "captured", "generated")}


class Mutant(NamedTuple):
    file: str
    find: str
    replace: str
    channel: str = ""
    tier: str = ""
    name: str = ""


class Planted(NamedTuple):
    name: str
    ok: bool
    result: str


def read_mutant(row: object, number: int) -> Mutant:
    fields = dict(zip(Mutant._fields, row, strict=False)) if isinstance(row, list) else row
    if not isinstance(fields, dict) or not {"file", "find", "replace"} <= fields.keys() <= set(Mutant._fields):
        raise TheseusError(f"mutant {number} needs file, find and replace, and may have only channel, tier and name")
    for field, value in fields.items():
        if not isinstance(value, str):
            raise TheseusError(f"mutant {number}: {field} must be text")
        if value not in _CHOICES.get(field, [value]):
            raise TheseusError(f"mutant {number}: {field} must be one of {', '.join(_CHOICES[field])}")
    mutant = Mutant(**fields)
    return mutant._replace(name=mutant.name or f"{mutant.find} -> {mutant.replace}")


def plant(mutant: Mutant, source: bytes) -> bytes:
    source, find = source.replace(b"\r\n", b"\n"), mutant.find.encode()
    if source.count(find) != 1:
        raise TheseusError(
            f"mutant '{mutant.name}': its text must be once in {mutant.file}, not {source.count(find)} times"
        )
    return source.replace(find, mutant.replace.encode())


def judge(mutant: Mutant, differences: Sequence[Difference]) -> Planted:
    caught = {(difference.channel, tier) for difference in differences for tier in difference.tiers}
    if caught & {("exception", IMPORT.tier), ("crash", IMPORT.tier)}:
        return Planted(mutant.name, False, "cannot be imported, so it tests no input")
    if not caught:
        return Planted(mutant.name, False, "survived")
    channels, tiers = (", ".join(sorted(set(column))) for column in zip(*caught, strict=True))
    result = f"caught in {channels} by {tiers}"
    if any(mutant.channel in ("", channel) and mutant.tier in ("", tier) for channel, tier in caught):
        return Planted(mutant.name, True, result)
    return Planted(
        mutant.name, False, f"{result}, but expected: {' '.join(filter(None, [mutant.channel, mutant.tier]))}"
    )
