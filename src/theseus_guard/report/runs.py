"""The longest runs that one sequence of lines shares with another, in linear time."""

from collections.abc import Iterable, Iterator


class Runs:
    """A suffix automaton of the old lines, so that a run must be consecutive on both sides."""

    def __init__(self, lines: Iterable[object]) -> None:
        self._next: list[dict[object, int]] = [{}]
        self._link, self._length = [-1], [0]
        last = 0
        for line in lines:
            last = self._extend(last, line)

    def _state(self, following: dict[object, int], link: int, length: int) -> int:
        self._next.append(following)
        self._link.append(link)
        self._length.append(length)
        return len(self._next) - 1

    def _extend(self, state: int, line: object) -> int:
        added = self._state({}, 0, self._length[state] + 1)
        while state >= 0 and line not in self._next[state]:
            self._next[state][line] = added
            state = self._link[state]
        if state >= 0:
            target = self._link[added] = self._next[state][line]
            if self._length[target] > self._length[state] + 1:
                clone = self._state(dict(self._next[target]), self._link[target], self._length[state] + 1)
                while state >= 0 and self._next[state].get(line) == target:
                    self._next[state][line] = clone
                    state = self._link[state]
                self._link[target] = self._link[added] = clone
        return added

    def lengths(self, lines: Iterable[object]) -> Iterator[int]:
        """Gives for each line the length of the longest old run that ends with it."""
        state = length = 0
        for line in lines:
            while state and line not in self._next[state]:
                state = self._link[state]
                length = self._length[state]
            state, length = (self._next[state][line], length + 1) if line in self._next[state] else (0, 0)
            yield length
