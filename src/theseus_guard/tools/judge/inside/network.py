"""Sees each use of the network through Python's sockets. It cannot see C libraries or other programs."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

# audit event -> where its arguments hold the address
_ADDRESS = {
    "socket.connect": slice(1, 2),
    "socket.sendto": slice(1, 2),
    "socket.sendmsg": slice(1, 2),
    "socket.getaddrinfo": slice(0, 2),
    "socket.gethostbyname": slice(0, 1),
    "socket.gethostbyaddr": slice(0, 1),
    "socket.getnameinfo": slice(0, 1),
}

refused: list[str] = []


def watch(seen: Callable[[str], None]) -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        # On Windows, the socket pair of every event loop is a connection to itself.
        if event in _ADDRESS and not sys._getframe(1).f_code.co_name.endswith("socketpair"):
            address = arguments[_ADDRESS[event]]
            if address[0] is not None:
                seen(":".join(map(str, address[0][:2] if isinstance(address[0], tuple) else address)))

    sys.addaudithook(hook)


def refuse(address: str) -> None:
    refused.append(address)
    raise ConnectionRefusedError(f"theseus replay blocks the network: {address}")
