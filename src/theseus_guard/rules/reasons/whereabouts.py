"""Where a function, class or module of the base lives at head."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from theseus_guard.rules.reasons.documents import Code, Document, Home, Side, is_trivial
from theseus_guard.rules.reasons.loose_code import LooseIndex

_MOST_CANDIDATES = 50  # for one statement; more functions than this share only an idiom


class Homes:
    def __init__(self, before: Side, after: Side, renames: Mapping[str, str]) -> None:
        self.before, self.after, self._renames = before, after, renames
        self._old_paths = {new: old for old, new in renames.items()}
        self._found: dict[Home, Home | None] = {}
        self._telling: dict[Home, dict[Code, None]] = {}
        self.loosely_before, self.loosely_after = (LooseIndex([*side.documents.values()]) for side in (before, after))

    def heir(self, document: Document) -> Document | None:
        return self.after.documents.get(self._renames.get(document.path, document.path))

    def now(self, old: Home) -> Home | None:
        if old not in self._found:
            self._found[old] = self._same_name(old) or self._moved(old) or self._renamed(old)
        return self._found[old]

    def _telling_statements(self, home: Home) -> dict[Code, None]:
        """In their order, with local names and annotations aside."""
        if home not in self._telling:
            codes = (self.loosely_before.read(home.document, span) for span in home.document.statements[home.number])
            self._telling[home] = dict.fromkeys(code for code in codes if not is_trivial([code]))
        return self._telling[home]

    def _shared_statements(self, old: Home, new: Home) -> int:
        return len(self._telling_statements(old).keys() & self._telling_statements(new).keys())

    def _same_name(self, old: Home) -> Home | None:
        document = self.heir(old.document)
        numbers = document.scopes_named.get(old.scope.name) if document else None
        if document is None or not numbers:
            return None
        # Overloads and property setters share a name.
        namesakes = old.document.scopes_named[old.scope.name]
        if len(numbers) == len(namesakes):
            return Home(document, numbers[namesakes.index(old.number)])
        return max((Home(document, number) for number in numbers), key=lambda home: self._shared_statements(old, home))

    def _is_new(self, home: Home) -> bool:
        was = self.before.documents.get(self._old_paths.get(home.document.path, home.document.path))
        return was is None or home.scope.name not in was.scopes_named

    def _moved(self, old: Home) -> Home | None:
        namesakes = self.after.homes_called.get(old.scope.name.rpartition(".")[2], []) if old.scope.name else []
        arrivals = list(filter(self._is_new, namesakes))
        best = max(arrivals, key=lambda home: self._shared_statements(old, home), default=None)
        if best and self._shared_statements(old, best):
            return best
        return best if best and len(arrivals) == 1 and best.scope.name == old.scope.name else None

    @cached_property
    def _new_homes_with(self) -> dict[Code, list[Home]]:
        holders = defaultdict(list)
        for home in filter(self._is_new, (home for homes in self.after.homes_called.values() for home in homes)):
            for code in self._telling_statements(home):
                holders[code].append(home)
        return holders

    def _renamed(self, old: Home) -> Home | None:
        telling = self._telling_statements(old)
        holders = (self._new_homes_with.get(code, []) for code in telling)
        votes = Counter(home for homes in holders for home in homes[:_MOST_CANDIDATES])
        best = max(votes, key=lambda home: (votes[home], len(old.statements.keys() & home.statements)), default=None)
        if best is None or best.scope.kind != old.scope.kind:
            return None
        return best if 2 * self._shared_statements(old, best) > max(len(telling), len(self._telling[best])) else None
