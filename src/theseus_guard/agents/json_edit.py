"""Adds to a JSON file and keeps every byte that is there: its layout, its line ends, and comments where it has them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from theseus_guard.source.manifests import json_without_comments

_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def parse(text: str) -> Any:
    return json.loads(json_without_comments(text))


def _next_token(bare: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(bare, position)
    return gap.end() if gap else position


def _members(bare: str, start: int) -> dict[str, int]:
    """Where each value of the object at `start` begins."""
    read, members = json.JSONDecoder().raw_decode, {}
    position = _next_token(bare, start + 1)
    while bare[position] != "}":
        key, position = read(bare, position)
        members[key] = _next_token(bare, position)
        position = _next_token(bare, read(bare, members[key])[1])
    return members


def with_added(text: str, keys: Sequence[str], value: Any) -> str:
    """Sets the member at `keys`, which is missing; or, where `value` is a list of one, adds to the list there."""
    bare = json_without_comments(text)
    start = _next_token(bare, 0)
    for depth, key in enumerate(keys):
        if bare[start] != "{":
            raise ValueError(f"{'.'.join(keys[:depth]) or 'it'} is not an object")
        members = _members(bare, start)
        if key not in members:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _with_item(text, bare, start, f"{json.dumps(key)}: ", value)
        start = members[key]
    if bare[start] != "[":
        raise ValueError(f"{'.'.join(keys)} is not a list")
    return _with_item(text, bare, start, "", value[0])


def with_replaced(text: str, keys: Sequence[str], old: str, new: str) -> str:
    """Replaces one string by another inside the member at `keys`, which is there."""
    bare = json_without_comments(text)
    start = _next_token(bare, 0)
    for key in keys:
        start = _members(bare, start)[key]
    end = json.JSONDecoder().raw_decode(bare, start)[1]
    return text[:start] + text[start:end].replace(json.dumps(old), json.dumps(new)) + text[end:]


def _with_item(text: str, bare: str, start: int, label: str, value: Any) -> str:
    """Adds a last item to the object or list at `start`."""
    close = json.JSONDecoder().raw_decode(bare, start)[1] - 1
    last = len(bare[:close].rstrip())
    comma = "," if last > start + 1 else ""
    if comma and "\n" not in bare[start:close]:
        return f"{text[:last]}, {label}{json.dumps(value)}{text[last:]}"
    line_end = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r'(?m)^([ \t]+)"', text)
    step = indented[1] if indented else "  "
    line = text[text.rfind("\n", 0, start) + 1 : start]
    outer = line[: len(line) - len(line.lstrip(" \t"))]
    item = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", line_end + outer + step)
    end = len(text[:close].rstrip())  # after any comment on the last item
    closing = "" if "\n" in text[end:close] else line_end + outer
    return f"{text[:last]}{comma}{text[last:end]}{item}{closing}{text[end:]}"
