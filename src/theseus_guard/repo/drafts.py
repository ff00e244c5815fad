"""The blobs that are only in the working tree."""

from collections.abc import Callable


class Drafts:
    """The content of each by its id. Source is held in memory; any other file is loaded if a rule asks for it."""

    def __init__(self) -> None:
        self.loaded: dict[str, bytes] = {}
        self.deferred: dict[str, Callable[[], bytes]] = {}

    def __contains__(self, blob_id: str) -> bool:
        return blob_id in self.loaded or blob_id in self.deferred

    def __getitem__(self, blob_id: str) -> bytes:
        if blob_id not in self.loaded:
            self.loaded[blob_id] = self.deferred[blob_id]()
        return self.loaded[blob_id]
