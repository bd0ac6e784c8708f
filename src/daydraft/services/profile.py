"""What the planner knows about the user: preferences, the manual, and what it has learnt."""

from pydantic import BaseModel, Field

from daydraft.domain.models.settings import Manual, Preferences
from daydraft.domain.models.values import MAX_MANUAL, Json
from daydraft.domain.ranking.learning import describe
from daydraft.services.documents import changed
from daydraft.services.scope import Service


class ManualSentence(BaseModel):
    text: str
    understood: bool = Field(description="The rules apply it. Any other sentence needs a model.")
    meaning: str = ""


class ManualView(BaseModel):
    model_text: str
    sentences: list[ManualSentence]


class Profile(Service):
    def preferences(self) -> Preferences:
        with self._scope.reading() as records:
            return records.profile(Preferences)

    def change_preferences(self, fields: Json) -> Preferences:
        """None removes a preference."""
        with self._scope.writing("preferences") as records:
            preferences = changed(records.profile(Preferences), fields)
            records.put_profile(preferences)
        return preferences

    def manual(self) -> ManualView:
        from daydraft.language.rules import read_manual

        with self._scope.reading() as records:
            text = records.profile(Manual).model_text
        sentences = [
            ManualSentence(text=read.text, understood=read.understood, meaning=read.meaning or "")
            for read in read_manual(text, self._scope.today).sentences
        ]
        return ManualView(model_text=text, sentences=sentences)

    def write_manual(self, text: str, *, append: bool = False) -> ManualView:
        with self._scope.writing("manual") as records:
            before = records.profile(Manual).model_text if append else ""
            whole = f"{before}\n{text}".strip()
            if len(whole) > MAX_MANUAL:
                raise self._scope.error("too_large", "too_long", limit=MAX_MANUAL)
            records.put_profile(changed(records.profile(Manual), {"model_text": whole}))
        return self.manual()

    def learned(self) -> list[str]:
        """What use has taught the planner, in words."""
        with self._scope.reading() as records:
            history = records.outcomes()
        return describe(history, self._scope.today, self._scope.language())

    def forget(self) -> int:
        """Forget what was learnt, and count the records. Today's dismissals still hold."""
        with self._scope.writing("forget") as records:
            old = [
                (outcome.date, outcome.key)
                for outcome in records.outcomes()
                if outcome.date < self._scope.today
            ]
            records.delete_outcomes(old)
        return len(old)
