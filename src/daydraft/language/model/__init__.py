"""Internal: reading the user's words with a chat model. The prompts, the client, and the checks."""

from daydraft.language.model.checks import check_answer
from daydraft.language.model.client import connect
from daydraft.language.model.exchange import Answer, Checked, LookupRecord, ModelClient, Prompt, Rejected
from daydraft.language.model.prompting import turn_prompt

__all__ = [
    "Answer",
    "Checked",
    "LookupRecord",
    "ModelClient",
    "Prompt",
    "Rejected",
    "check_answer",
    "connect",
    "turn_prompt",
]
