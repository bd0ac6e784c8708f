"""Internal: a user's tasks, templates, goals and settings, for every front end. It needs no LangGraph."""

from daydraft.services.editing import TaskFields
from daydraft.services.facade import Library
from daydraft.services.goals import GoalFields
from daydraft.services.templates import TemplateFields

__all__ = ["GoalFields", "Library", "TaskFields", "TemplateFields"]
