"""All of a user's services behind one object."""

from functools import cached_property
from typing import TYPE_CHECKING

from daydraft.domain.models.cards import Card
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Json
from daydraft.services import sample
from daydraft.services.documents import changed
from daydraft.services.goals import Goals
from daydraft.services.history import History
from daydraft.services.profile import Profile
from daydraft.services.scope import Scope
from daydraft.services.tasks import Tasks
from daydraft.services.templates import Templates
from daydraft.store.journal import Journal

if TYPE_CHECKING:
    from daydraft.services.calendar import Calendar


class Library(Scope):
    """A `ref` is an id or a title, or enough of one. Every change is all or nothing."""

    tasks = cached_property(Tasks)
    templates = cached_property(Templates)
    goals = cached_property(Goals)
    profile = cached_property(Profile)
    history = cached_property(History)
    load_sample = sample.load
    has_sample = sample.is_loaded
    remove_sample = sample.remove

    @cached_property
    def calendar(self) -> "Calendar":
        # It imports the whole planner, which the other services do without.
        from daydraft.services.calendar import Calendar

        return Calendar(self)

    def change_settings(self, fields: Json) -> Settings:
        """None puts a setting back to its default."""
        for name in fields.keys() - Settings.model_fields.keys():
            raise self.error("invalid_input", "no_setting", name=name, names=", ".join(Settings.model_fields))
        with self.writing("settings", ", ".join(fields)) as records:
            settings = changed(records.profile(Settings), fields)
            records.put_profile(settings)
        self._settings = settings
        return settings

    def has_draft(self) -> bool:
        """Whether today is drafted. A new task gets a card only when the day is planned again."""
        with self.reading() as records:
            return Journal(records).current_session(self.today) is not None

    def is_empty(self) -> bool:
        with self.reading() as records:
            return sample.is_empty(records)

    def notes_for(self, card: Card) -> str:
        """Those of the task or step that the card stands for."""
        with self.reading() as records:
            task = records.task(card.task_id, card.plan_id) if card.task_id else None
        return task.notes if task else ""
