"""Undoing changes, and asking whether anything has changed."""

from pydantic import BaseModel, Field

from daydraft.domain.models.values import Language
from daydraft.services.scope import Service, say
from daydraft.store import Cause, changelog
from daydraft.store.changelog import Entry


class ChangeStatus(BaseModel):
    version: int = Field(description="Rises whenever a task, a draft or anything else of the user's changes.")
    undo: str | None = Field(None, description="What an `undo` turn that names no draft would take back.")


class History(Service):
    def status(self) -> ChangeStatus:
        with self._scope.reading() as records:
            version, entry = changelog.version(records), changelog.latest(records)
        undoable = entry and entry.action != changelog.OPEN
        return ChangeStatus(version=version, undo=self.describe(entry) if entry and undoable else None)

    def describe(self, entry: Entry, language: Language | None = None) -> str:
        return say(language or self._scope.language(), f"undo.{entry.action}", subject=entry.subject)

    def undo(self, entry: Entry, thread_id: str | None, request_id: str, language: Language | None) -> str:
        """Restore the rows of the latest change, and say what was taken back."""
        scope, cause = self._scope, Cause(request_id=request_id)
        language = language or scope.language()
        with scope.store.writing(scope.user, cause) as records:
            if changelog.latest(records, thread_id) != entry:
                raise scope.error("conflict", "undo.overtaken")
            kept = changelog.take_back(records, entry)
            if entry.action != changelog.OPEN:
                lines = [say(language, "undo.done", what=self.describe(entry, language))]
            else:
                # Opening a draft counts as a step, so that one undo too many does not remove an import.
                lines = [say(language, "undo.draft_is_fresh")]
                if (earlier := changelog.latest(records)) and earlier.action != changelog.OPEN:
                    lines.append(say(language, "undo.again", what=self.describe(earlier, language)))
            if kept:
                lines.append(say(language, "undo.kept", count=len(kept), title=kept[0][:60]))
            cause.subject = " ".join(lines)
        return cause.subject

    def nothing_to_undo(self) -> str:
        return say(self._scope.language(), "undo.nothing")
