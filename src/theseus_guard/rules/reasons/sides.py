"""The closely read files before and after a change, and the way from one side to the other."""

from collections import defaultdict
from collections.abc import Iterable

from theseus_guard.repo.change import Change
from theseus_guard.repo.origins import ScopeInFile
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.code_search import ExactIndex, LooseIndex
from theseus_guard.rules.reasons.documents import Container, Document, Remark
from theseus_guard.rules.reasons.recognition import TeamWords
from theseus_guard.rules.reasons.text import words_of
from theseus_guard.settings import Settings
from theseus_guard.source.syntax.editing import source_lines


def team_words(settings: Settings) -> TeamWords:
    return TeamWords(settings.tickets, settings.cues)


def read_document(snapshot: Snapshot, path: str) -> Document:
    language, team = snapshot.language(path), team_words(snapshot.settings)
    broken = snapshot.broken_lines(path)
    outline = snapshot.outline_with_every_comment(path)
    if not broken or snapshot.facts(path).refusal:
        return Document(path, language, outline, team, is_readable=not broken)
    lines = source_lines(language, snapshot.content(path))
    unread = words_of("\n".join(line for first, last in broken for line in lines[first - 1 : last]))
    return Document(path, language, outline, team, unread=unread)


class Side:
    def __init__(self, snapshot: Snapshot, paths: Iterable[str]) -> None:
        documents = [read_document(snapshot, path) for path in paths]
        self.documents = {document.path: document for document in documents}
        self.outlines = {document.path: document.outline for document in documents}
        self.exact, self.loose = ExactIndex(documents), LooseIndex(documents)
        self.remarks = [remark for document in documents for remark in document.remarks if remark.words]
        self.by_words: dict[str, list[Remark]] = defaultdict(list)
        for remark in self.remarks:
            self.by_words[remark.words].append(remark)
        self._unread = "\n".join(f" {document.unread} " for document in documents if document.unread)

    def count(self, words: str) -> int:
        """Counts the comments that have just these words."""
        return len(self.by_words.get(words, ()))

    def count_in_broken_code(self, words: str) -> int:
        return self._unread.count(f" {words} ")


class Sides:
    def __init__(self, change: Change, old_paths: Iterable[str], new_paths: Iterable[str]) -> None:
        self.before, self.after = Side(change.base, old_paths), Side(change.head, new_paths)
        self._new_paths = change.new_paths
        self._scopes = change.origins.scopes(self.before.outlines, self.after.outlines)
        self._containers_now: dict[Container, Container | None] = {}

    def document_now(self, old: Document) -> Document | None:
        return self.after.documents.get(self._new_paths.get(old.path, old.path))

    def container_now(self, old: Container) -> Container | None:
        """Follows a function, class or module to the head, though it was moved or renamed."""
        if old not in self._containers_now:
            new = self._scopes.now(ScopeInFile(old.document.path, old.number))
            self._containers_now[old] = Container(self.after.documents[new.path], new.number) if new else None
        return self._containers_now[old]
