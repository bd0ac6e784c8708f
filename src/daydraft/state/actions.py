"""The actions of a turn, and what each one needs."""

from dataclasses import dataclass
from typing import Literal

Action = Literal[
    "plan", "revise", "accept", "dismiss", "reopen", "undo", "show", "edit", "add", "snooze", "why",
    "apply", "today", "start", "done", "block", "replan", "close", "answer", "ask", "look_up",
]  # fmt: skip


@dataclass(frozen=True)
class ActionSpec:
    node: str
    """The node that carries it out."""
    needs: tuple[str, ...] = ()
    """The fields that the turn must give."""
    read_only: bool = False
    """It takes no lock and changes nothing."""
    needs_draft: bool = True

    @property
    def may_call_model(self) -> bool:
        return self.node in ("rank", "revise")


ACTIONS: dict[Action, ActionSpec] = {
    "plan": ActionSpec("rank", needs_draft=False),
    "revise": ActionSpec("revise", ("latest_user_instruction",)),
    "replan": ActionSpec("revise"),
    "ask": ActionSpec("revise", ("latest_user_instruction",), needs_draft=False),
    "look_up": ActionSpec("look_up", ("lookup",), read_only=True, needs_draft=False),
    "accept": ActionSpec("decide", ("card_ids",)),
    "dismiss": ActionSpec("decide", ("card_ids",)),
    "reopen": ActionSpec("decide", ("card_ids",)),
    "snooze": ActionSpec("decide", ("card_ids",)),
    "edit": ActionSpec("decide", ("card_ids", "card")),
    "add": ActionSpec("decide"),
    "answer": ActionSpec("decide", ("option",)),
    "apply": ActionSpec("decide", ("operations",)),
    "undo": ActionSpec("decide"),
    "start": ActionSpec("observe"),
    "done": ActionSpec("observe"),
    "block": ActionSpec("observe", ("reason",)),
    "close": ActionSpec("observe"),
    "why": ActionSpec("explain", ("task_id",), read_only=True),
    "show": ActionSpec("decide", read_only=True),
    "today": ActionSpec("decide", read_only=True),
}
