"""Internal: a user's sources, for the command line and the web API alike. It needs no LangGraph."""

from daydraft.library.facade import Library
from daydraft.library.goals import GoalFields
from daydraft.library.tasks import TaskFields
from daydraft.library.templates import TemplateFields

__all__ = ["GoalFields", "Library", "TaskFields", "TemplateFields"]
