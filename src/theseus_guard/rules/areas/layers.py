"""The order of the areas that the settings declare."""

from collections.abc import Mapping, Sequence

Rows = tuple[tuple[str, ...], ...]


def renamed_rows(rows: Rows, renamed: Mapping[str, str]) -> Rows:
    return tuple(tuple(renamed.get(name, name) for name in row) for row in rows)


class Layers:
    """Top first. An area that no row names has no height, so nothing runs upward from it or to it."""

    def __init__(self, rows: Sequence[Sequence[str]], names: Sequence[str]) -> None:
        self._depths = {name: depth for depth, row in enumerate(rows) for name in row}
        self._names = set(names)

    def _depth(self, area: str) -> int | None:
        """An area of the row `plugins/*` stands where that name does."""
        parent, slash, _ = area.rpartition("/")
        return self._depths.get(area if area in self._names else f"{parent}{slash}*")

    def holds(self, area: str) -> bool:
        return self._depth(area) is not None

    def runs_upward(self, source: str, target: str) -> bool:
        low, high = self._depth(source), self._depth(target)
        return low is not None and high is not None and low > high
