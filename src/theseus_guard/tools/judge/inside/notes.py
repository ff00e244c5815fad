"""How a process of the user tells us what it saw."""

import json
import os


class Notes:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._written: set[str] = set()
        # Tests replace `open` with mocks and with file systems in memory.
        self._open = open

    def add(self, kind: str, note: object) -> None:
        """Once each, and at once: the process may not live to run an exit handler."""
        line = json.dumps(note)
        if kind + line not in self._written:
            self._written.add(kind + line)
            with self._open(f"{self._folder}{os.sep}{kind}.{os.getpid()}", "ab") as file:
                file.write(line.encode() + b"\n")
