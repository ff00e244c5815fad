"""Tells memory addresses, which differ on every run, from the user's numbers that look like them."""

from __future__ import annotations

import re

_CANDIDATE = re.compile(r" at 0x(?P<hex>[0-9a-fA-F]{6,16})\b| id=\\*'(?P<decimal>[0-9]{6,20})\\*'(?=>)")
# How Python itself leads up to one. This also finds those of a child process.
_BEFORE_ADDRESS = re.compile(r"(<.*\bobject( \S+)?|<function \S+|<(cell|frame|memory|weakref)|<weakref .* to \S+)\Z")
_BEFORE_MOCK_ID = re.compile(r"<\w*Mock( (name|spec|spec_set)=\S.*)?\Z")
_LONGEST_LEAD = 300
# Small objects and large ones, such as classes, come from two regions of memory.
_LANDMARKS = (object(), type("Large", (), {}))
_REGION = 2**32


def steady(text: str) -> str:
    """Without memory addresses and the ids of mocks."""
    return _CANDIDATE.sub(lambda found: "" if _is_address(found) else found[0], text)


def _is_address(found: re.Match[str]) -> bool:
    number = int(found["hex"], 16) if found["hex"] else int(found["decimal"])
    if number % 8:  # objects are aligned
        return False
    if number > _REGION and any(abs(number - id(landmark)) < _REGION for landmark in _LANDMARKS):
        return True
    lead = _BEFORE_ADDRESS if found["hex"] else _BEFORE_MOCK_ID
    return bool(lead.search(found.string, max(found.start() - _LONGEST_LEAD, 0), found.start()))
