"""Adds to a user's TOML as text, and reads the result back to see that nothing else has changed."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from theseus_guard.model import TheseusError


def load_toml(content: bytes, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise TheseusError(f"{path}: {error}") from error


def checked(edited: bytes, path: str, wanted: dict[str, Any], addition: str) -> bytes:
    with suppress(TheseusError):
        if load_toml(edited, path) == wanted:
            return edited
    raise TheseusError(f"{path}: cannot add to it without changing what is there; add by hand: {addition}")


def with_tables(content: bytes, path: str, lines: Sequence[str], wanted: dict[str, Any]) -> bytes:
    """Appends `lines`, after which the file must read as `wanted`."""
    newline = "\r\n" if b"\r\n" in content else "\n"
    ending = "" if content.endswith(b"\n") else newline
    added = ending + newline.join(["", *lines, ""])
    return checked(content + added.encode(), path, wanted, " ".join(lines))
