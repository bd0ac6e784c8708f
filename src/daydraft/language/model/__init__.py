"""Internal: reading the user's words with a chat model. The prompts, the client, and the checks."""

from daydraft.language.model.checks import check_plan, check_revision
from daydraft.language.model.client import connect
from daydraft.language.model.exchange import Answer, Checked, ModelClient, Prompt, Rejected
from daydraft.language.model.prompting import planning_prompt, revision_prompt

__all__ = [
    "Answer",
    "Checked",
    "ModelClient",
    "Prompt",
    "Rejected",
    "check_plan",
    "check_revision",
    "connect",
    "planning_prompt",
    "revision_prompt",
]
