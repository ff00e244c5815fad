"""Both sides of a change as documents, and the way from a scope on one side to the same scope on the other."""

from theseus_guard.repo.change import Change
from theseus_guard.repo.origins import ScopeInFile
from theseus_guard.rules.reasons.documents import Document, Home, Side
from theseus_guard.rules.reasons.loose_code import LooseIndex


class Homes:
    def __init__(self, before: Side, after: Side, change: Change) -> None:
        self.before, self.after = before, after
        self.loosely_before = LooseIndex(list(before.documents.values()))
        self.loosely_after = LooseIndex(list(after.documents.values()))
        self._new_paths = change.new_paths
        self._scopes = change.origins.scopes(before.outlines, after.outlines)
        self._found: dict[Home, Home | None] = {}

    def heir(self, document: Document) -> Document | None:
        return self.after.documents.get(self._new_paths.get(document.path, document.path))

    def now(self, old: Home) -> Home | None:
        if old not in self._found:
            new = self._scopes.now(ScopeInFile(old.document.path, old.number))
            self._found[old] = Home(self.after.documents[new.path], new.number) if new else None
        return self._found[old]
