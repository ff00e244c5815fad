"""Answers one event, whichever agent sent it. The gate is not even imported while the disk is as it was."""

from typing import TYPE_CHECKING

from theseus_guard.agents.clients import Answer, Event
from theseus_guard.agents.conversation import Conversation
from theseus_guard.model import Finding
from theseus_guard.repo.disk import edits_on_disk, fingerprint
from theseus_guard.repo.git import Git

if TYPE_CHECKING:
    from theseus_guard.agents.blame import Blame

_SETTLED = "settled"  # nothing blocked when we last looked; an interrupted turn has no stop
_REFUSED = "refused"


def _told(finding: Finding) -> str:
    """A warning that comes to block is news."""
    return f"told-{finding.level}-{finding.id}"


class Turn:
    """Each method gives what to say, which is empty for nothing."""

    def __init__(self, git: Git, event: Event, config: str | None = None) -> None:
        self._git, self._event, self._config = git, event, config
        self._conversation = Conversation(git, event.conversation)
        self._edits = edits_on_disk(git)
        self._disk = fingerprint(git, self._edits)

    def answer(self) -> Answer:
        if self._event.moment == "stop":
            return self._stop()
        return Answer(self._start() if self._event.moment == "start" else self._after_edit())

    def _start(self) -> str:
        # What changed while the agent was at rest is the user's. Unfinished work stays the agent's, also on a resume.
        if self._conversation.unmark(_SETTLED) or self._conversation.start() is None:
            self._conversation.begin(self._edits)
            self._conversation.record(self._disk, blocked=False)
            self._conversation.mark(_SETTLED)
        return ""

    def _after_edit(self) -> str:
        conversation = self._conversation
        if conversation.blocked_at(self._disk) is not None:
            return ""
        conversation.unmark(_SETTLED)
        _, findings, half_written, _ = self._judge()
        if conversation.blocked_at(self._disk) is False:
            conversation.mark(_SETTLED)
        news = [
            finding
            for finding in findings
            if finding.level != "accepted"
            and not conversation.is_marked(_told(finding))
            and half_written.isdisjoint([finding.path, *(place.path for place in finding.related)])
        ]
        if not news:
            return ""
        from theseus_guard.agents import feedback

        shown = feedback.fitting(news)
        # Some agents run the hook twice at once, as they read each other's settings.
        ours = [finding for finding in shown if conversation.mark(_told(finding))]
        return feedback.findings_text(feedback.AFTER_EDIT, ours, len(news) - len(shown)) if ours else ""

    def _stop(self) -> Answer:
        conversation = self._conversation
        we_refused = conversation.unmark(_REFUSED)
        was_refused = we_refused if self._event.was_refused is None else self._event.was_refused
        conversation.unmark(_SETTLED)
        if conversation.blocked_at(self._disk) is False:
            conversation.mark(_SETTLED)
            return Answer()
        from theseus_guard.agents import feedback
        from theseus_guard.agents.blame import BrokenGateFile

        notices = []
        try:
            found = self._judge()
        except BrokenGateFile as error:
            refusal = f"{feedback.AT_STOP} A file of the gate cannot be read: {feedback.quoted(str(error), 400)}"
        else:
            blocking = [finding for finding in found.findings if finding.level == "block"]
            refusal = feedback.findings_text(feedback.AT_STOP, blocking) if blocking else ""
            for finding in feedback.fitting(blocking):
                conversation.mark(_told(finding))
            for path, acceptance in list(found.gate_files.items())[:5]:
                why = f", to accept a finding: {feedback.quoted(acceptance.reason)}" if acceptance else ""
                notices.append(f"Theseus Guard: {feedback.quoted(path)} was changed{why}.")
        if not refusal:
            conversation.mark(_SETTLED)
        elif was_refused:
            notices.append("Theseus Guard: the agent stopped while something blocks. See `theseus check --worktree`.")
        else:
            conversation.mark(_REFUSED)
            return Answer(refusal)
        return Answer(to_user="\n".join(notices))

    def _judge(self) -> "Blame":
        from theseus_guard.agents.blame import blame
        from theseus_guard.repo.workspace import Workspace

        start = self._conversation.start() or self._conversation.begin(self._edits, is_late=True)
        with Workspace(config=self._config, git=self._git) as workspace:
            found = blame(workspace, start, self._edits, final=self._event.moment == "stop")
        blocks = any(finding.level == "block" for finding in found.findings)
        self._conversation.record(self._disk, bool(blocks or found.half_written or found.gate_files))
        return found
