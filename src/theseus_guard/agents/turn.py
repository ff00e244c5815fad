"""The steps of a turn: the prompt, each tool, and the stop."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from theseus_guard.agents import feedback
from theseus_guard.agents.checkout import Checkout, Note
from theseus_guard.agents.clients import Json
from theseus_guard.agents.conversation import (
    Conversation,
    Folder,
    checkout_of,
    checkouts_of,
    file_name,
    note_whereabouts,
)
from theseus_guard.agents.events import MAIN, Event
from theseus_guard.agents.telling import Found, Telling
from theseus_guard.agents.writers import USER, Writer, Writers, record_edits
from theseus_guard.repo.told import record_verdict

_NOTIFICATIONS = ("<task-notification>", "<system_notification>")  # prompts by which a background command reports
_UNUSED_SECONDS = 30 * 24 * 3600


class Answer(NamedTuple):
    to_agent: str = ""
    to_user: str = ""


def answer_to(agent: str, conversation: Conversation, event: Event, config: str | None) -> Json:
    try:
        to_agent, to_user = Turn(agent, conversation, event, config).answer()
    except Exception as error:  # nobody reads a hook's standard error, and silence would pass for a clean verdict
        if event.hook.moment != "stop" or not event.hook.to_user:
            raise
        to_agent, to_user = "", feedback.could_not_check(error)
    if to_agent and event.hook.to_agent:
        return event.hook.to_agent(event.name, to_agent)
    if to_user and event.hook.to_user:
        return event.hook.to_user(to_user)
    return {}


class Turn:
    def __init__(self, agent: str, conversation: Conversation, event: Event, config: str | None) -> None:
        self._agent, self._conversation, self._event, self._config = agent, conversation, event, config
        self._actor = Writer(conversation.name, event.actor)
        self._failures: list[str] = []
        self._judged: list[tuple[Checkout, int, list[Note]]] = []
        self._telling = Telling(agent, conversation, event)

    def answer(self) -> Answer:
        note_whereabouts(self._event)
        steps = {"start": self._start, "after tool": self._after_tool, "end": self._end}
        answer = steps.get(self._event.hook.moment, self._stop)()
        self._record_for_stats()
        return answer

    def _record_for_stats(self) -> None:
        for checkout, began_at, notes in self._judged:
            said = [found.note for found in self._telling.said if found.root == checkout.root and found.note.rule]
            base = f"{self._conversation.name} {began_at}"
            record_verdict(checkout.git, base, said, [note for note in notes if note.rule])

    def _start(self) -> Answer:
        conversation, event = self._conversation, self._event
        if event.actor != MAIN or feedback.AT_STOP in event.prompt:
            return Answer()  # a subagent's task, or our own refusal sent back as a prompt, is no new turn
        conversation.unmark_all("refused")
        conversation.unmark_all("failed")
        if event.prompt.lstrip().startswith(_NOTIFICATIONS):
            found = self._in_each(self._all_roots(), self._look) if event.hook.to_agent else []
            return Answer(self._telling.news(found))
        conversation.unmark_all("running")
        # Nobody can tell the user's edits from those of a command that has gone on since the last turn.
        was_at_rest = not conversation.unmark("background")
        conversation.write("turn", None)
        self._in_each(self._all_roots(), lambda checkout: self._take_in_users_edits(checkout, was_at_rest))
        return Answer()

    def _take_in_users_edits(self, checkout: Checkout, was_at_rest: bool) -> list[Found]:
        """Moves the base up to the disk. If the agent has left something open, the base stays, and so does that."""
        if checkout.start() is None:
            _forget_unused(self._conversation.records, checkout.git.cache_dir)
        elif not was_at_rest:
            return []
        elif not self._is_settled(checkout):
            since = checkout.looked_at()
            known = {note.id for note in checkout.last_look().notes}
            checkout.take_in_users_commits()
            new = [note for note in self._notes(checkout, final=True) if note.id not in known]
            self._writers(checkout).claim_for_edit_tools(new)
            self._writers(checkout).claim_written_since(USER, new, since)
            if not self._is_settled(checkout):
                return []
        checkout.begin()
        return []

    def _is_settled(self, checkout: Checkout) -> bool:
        """Whether, at the last look, nothing of this conversation's blocked and the user had been told everything."""
        look = checkout.last_look()
        ours = self._ours(checkout, look.notes, whole_conversation=True)
        blocks = any(found.note.level == "block" for found in ours)
        return not (blocks or look.is_partial or self._telling.untold_notices(ours))

    def _after_tool(self) -> Answer:
        conversation, tool = self._conversation, self._event.tool
        for call in (tool.call, ""):  # Cursor names a call only after it
            conversation.unmark(file_name("running", call))
        if tool.in_background:
            conversation.mark("background")
        record_edits(conversation.records, self._actor, tool.edited)
        found = self._in_each(conversation.checkouts_named(self._event), self._look)
        if "check_change" in tool.name:
            self._telling.mark_told([one for one in found if one.note.id in str(tool.result)])
        news = self._telling.news(found)
        if news or not self._event.hook.to_user:
            return Answer(news)
        return Answer(to_user=self._telling.to_user(self._failures, found, []))

    def _stop(self) -> Answer:
        conversation, event = self._conversation, self._event
        found = self._in_each(self._all_roots(), self._look)
        blocking = [one for one in found if one.note.level == "block"]
        # One stop can reach us twice: through two settings files, or as the two events of Copilot's subagent.
        refused = file_name("refused", self._agent, event.name, event.actor)
        if not blocking:
            conversation.unmark(refused)
        elif conversation.mark(refused):
            return Answer(self._telling.refusal(blocking))
        if event.actor != MAIN:
            return Answer()  # the main agent's stop covers this work too
        for root in {one.root for one in blocking}:
            Checkout(conversation, root).note_head()
        has_unfinished_command = conversation.unmark_all("running")
        if event.has_background_tasks is False:
            conversation.unmark("background")
        elif event.has_background_tasks or has_unfinished_command:
            conversation.mark("background")
        return Answer(to_user=self._telling.to_user(self._failures, found, blocking))

    def _end(self) -> Answer:
        """Deletes the kept source, unless a resumed conversation would have something to finish."""

        def forget(checkout: Checkout) -> list[Found]:
            if self._is_settled(checkout):
                checkout.forget()
            return []

        if self._event.actor == MAIN and not self._conversation.has("background"):
            self._in_each(self._conversation.checkouts(), forget)
            self._conversation.forget_removed_checkouts()
        return Answer()

    def _all_roots(self) -> list[str]:
        return checkouts_of([self._event.folder, *self._event.roots, *self._conversation.checkouts()])

    def _in_each(self, roots: list[str], work: Callable[[Checkout], list[Found]]) -> list[Found]:
        """A checkout that cannot be judged does not spare the others."""
        found = []
        for root in roots:
            try:
                found += work(Checkout(self._conversation, root, self._config))
            except Exception as error:
                self._failures.append(feedback.could_not_check(error))
                print(self._failures[-1], file=sys.stderr)
        return found

    def _writers(self, checkout: Checkout) -> Writers:
        return Writers(self._conversation.records, checkout)

    def _notes(self, checkout: Checkout, final: bool) -> list[Note]:
        before = checkout.last_look().notes
        look = checkout.look(final)
        if not look.is_partial:
            self._judged.append((checkout, checkout.began_at(), look.notes))
            standing = {note.id for note in look.notes}
            for note in before:
                if note.id not in standing:
                    self._writers(checkout).release(note)
        return look.notes

    def _look(self, checkout: Checkout) -> list[Found]:
        """Judges a checkout, claims what the actor's tool wrote, and gives the notes that are the actor's concern."""
        conversation, event = self._conversation, self._event
        notes = self._notes(checkout, final=event.hook.moment in ("stop", "subagent stop"))
        self._writers(checkout).claim_for_edit_tools(notes)
        if event.hook.moment == "after tool" and event.tool.may_write_anywhere:
            began = conversation.written_at(file_name("tool", event.actor)) or conversation.written_at("turn") or 0
            self._writers(checkout).claim_written_since(self._actor, notes, began)
        return self._ours(checkout, notes, whole_conversation=event.actor == MAIN and event.hook.moment == "stop")

    def _ours(self, checkout: Checkout, notes: list[Note], whole_conversation: bool) -> list[Found]:
        event, writers = self._event, self._writers(checkout)
        # What no tool is known to have written goes to the main agent, and to a subagent that works there.
        has_written = bool(event.tool.edited) or event.tool.may_write_anywhere
        takes_unclaimed = event.actor == MAIN or (has_written and checkout.root == checkout_of(event.folder))
        found = []
        for note in notes:
            who = writers.of(note)
            if whole_conversation:
                who = {writer._replace(actor=event.actor) for writer in who}
            if self._actor in who or (not who and takes_unclaimed):
                found.append(Found(checkout.root, note))
        return found


def _forget_unused(records: Folder, cache: str) -> None:
    for name in [*records.names("conversation"), *records.names("claims"), *records.names("edited")]:
        if (records.written_at(name) or 0) / 1e9 < time.time() - _UNUSED_SECONDS:
            Folder(records.file(name)).remove()
    # Here 0.2.0 kept a copy of every uncommitted file, private ones too, for anyone to read.
    with suppress(OSError):
        for entry in list(os.scandir(os.path.join(cache, "conversations"))):
            if Folder(entry.path).has("start"):
                Folder(entry.path).remove()
