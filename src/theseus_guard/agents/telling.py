"""Chooses what to say of the notes at hand, so that each actor and the user hear each once."""

from typing import NamedTuple

from theseus_guard.agents import feedback
from theseus_guard.agents.checkout import Note
from theseus_guard.agents.conversation import Conversation, checkout_of, file_name
from theseus_guard.agents.events import Event

_QUESTIONS_AT_ONCE = 3


class Found(NamedTuple):
    """A note in one of the conversation's checkouts."""

    root: str
    note: Note


def _findings_and_questions(found: list[Found]) -> tuple[list[Found], list[Found]]:
    findings = [one for one in found if one.note.level in ("block", "warn")]
    return findings, [one for one in found if one.note.level == "ask"]


class Telling:
    def __init__(self, agent: str, conversation: Conversation, event: Event) -> None:
        self._agent, self._conversation, self._event = agent, conversation, event
        self.said: list[Found] = []

    def news(self, found: list[Found]) -> str:
        """The findings and questions that the actor has not had yet, as far as there is room."""
        untold = [one for one in found if not one.note.is_early and not self._was_told(one)]
        findings, questions = _findings_and_questions(untold)
        offered = findings + questions[:_QUESTIONS_AT_ONCE]  # the gate gives the likeliest first
        count = feedback.count_that_fits(self._entries(offered))
        # Some agents run the hook twice at once, as they read each other's settings.
        ours = self.mark_told(offered[:count])
        if not ours:
            return ""
        our_findings, our_questions = _findings_and_questions(ours)
        more_findings, more_questions = _findings_and_questions([*findings, *questions][count:])
        return feedback.findings_text(
            feedback.AFTER_EDIT,
            self._entries(our_findings),
            self._entries(our_questions),
            len(more_findings),
            len(more_questions),
        )

    def refusal(self, blocking: list[Found]) -> str:
        entries = self._entries(blocking)
        count = feedback.count_that_fits(entries)
        self.mark_told(blocking[:count])
        return feedback.findings_text(feedback.AT_STOP, entries[:count], [], len(entries) - count)

    def to_user(self, failures: list[str], found: list[Found], blocking: list[Found]) -> str:
        """Each way in which the gate gave way. A failure is told once in a turn."""
        notices = self._entries(self.mark_told(self.untold_notices(found)))
        failures = [text for text in failures if self._conversation.mark(file_name("failed", self._agent, text))]
        return feedback.user_text(failures, notices, self._entries(blocking))

    def untold_notices(self, found: list[Found]) -> list[Found]:
        return [one for one in found if one.note.level == "notice" and not self._was_told(one)]

    def mark_told(self, found: list[Found]) -> list[Found]:
        """Marks the notes as told, and gives those that no other hook has told."""
        new = [one for one in found if self._conversation.mark(self._mark(one))]
        self.said += new
        return new

    def _was_told(self, found: Found) -> bool:
        return self._conversation.has(self._mark(found))

    def _mark(self, found: Found) -> str:
        """The mark holds the level, since a warning that comes to block is news."""
        reader = f"the user of {self._agent}" if found.note.level == "notice" else self._event.actor
        return file_name("told", reader, found.root, found.note.level, found.note.topic or found.note.id)

    def _entries(self, found: list[Found]) -> list[str]:
        """The text of each note. What a family shares is said once."""
        here = checkout_of(self._event.folder)
        entries = []
        first_of_family: dict[str, Note] = {}
        for root, note in found:
            first = first_of_family.setdefault(note.family, note) if note.family else note
            heading = note.text.partition("\n")[0]
            text = note.text if first is note else f"{heading}\n  Do: As for {first.id}, which copies the same code."
            entries.append(text if root == here else f"{text}\n  Checkout: {feedback.quoted(root)}")
        return entries
