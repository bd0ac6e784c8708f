"""The library's one entrance."""

from daydraft.domain.models.cards import Card
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Json, Language
from daydraft.services import sample
from daydraft.services.goals import Goals
from daydraft.services.profile import Profile
from daydraft.services.scope import Scope, changed
from daydraft.services.tasks import Tasks
from daydraft.services.templates import Templates
from daydraft.store.journal import Journal


class Library(Scope):
    """A `ref` is an id or a title, or enough of one. Every change is all or nothing."""

    @property
    def tasks(self) -> Tasks:
        return Tasks(self)

    @property
    def templates(self) -> Templates:
        return Templates(self)

    @property
    def goals(self) -> Goals:
        return Goals(self)

    @property
    def profile(self) -> Profile:
        return Profile(self)

    def change_settings(self, fields: Json) -> Settings:
        """None puts a setting back to its default."""
        for name in fields.keys() - Settings.model_fields.keys():
            raise self.error("invalid_input", "no_setting", name=name, names=", ".join(Settings.model_fields))
        with self.store.writing(self.user) as records:
            settings = changed(records.profile(Settings), fields)
            records.put_profile(settings)
        self._settings = settings
        return settings

    def has_draft(self) -> bool:
        """Whether today is drafted. A draft shows changes made here only once it is planned again."""
        with self.store.reading(self.user) as records:
            return Journal(records).current_session(self.today) is not None

    def is_empty(self) -> bool:
        with self.store.reading(self.user) as records:
            return sample.is_empty(records)

    def notes_for(self, card: Card) -> str:
        """Those of the task or step that the card stands for."""
        with self.store.reading(self.user) as records:
            task = records.task(card.task_id, card.plan_id) if card.task_id else None
        return task.notes if task else ""

    def load_sample(self, language: Language) -> None:
        """Fill an empty library with a made-up week around today; `conflict` if it is not empty."""
        sample.load(self, language)

    def has_sample(self) -> bool:
        return sample.is_loaded(self)

    def remove_sample(self) -> None:
        """Take the made-up week out again, and leave whatever the user has added since."""
        sample.remove(self)
