"""Internal: a user's sources, for the command line and the web API alike. It needs no LangGraph."""

from daydraft.services.facade import Library
from daydraft.services.goals import GoalFields
from daydraft.services.tasks import TaskFields
from daydraft.services.templates import TemplateFields

__all__ = ["GoalFields", "Library", "TaskFields", "TemplateFields"]
