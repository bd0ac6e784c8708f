"""What a run records."""

import re
import shlex
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.living_plan import LivingPlan, Progress
from daydraft.domain.models.values import Language
from daydraft.runner.messages import say

OBSERVATION_CHARS = 8_000

Exit = Literal[
    "goal_reached",
    "unverified",
    "dry_run",
    "no_candidates",
    "execution_failure",
    "gave_up",
    "iteration_limit",
    "time_limit",
    "output_limit",
    "needs_approval",
    "model_unavailable",
    "aborted",
]
SUCCESSES: tuple[Exit, ...] = ("goal_reached", "unverified", "dry_run")
PAUSES: tuple[Exit | None, ...] = (
    None,
    "iteration_limit",
    "time_limit",
    "output_limit",
    "needs_approval",
    "model_unavailable",
    "aborted",
)
"""The exits after which a run can be resumed. A run that was killed has none."""


class Action(BaseModel):
    """`tool` is one of the model's, or `skill`, `verify`, or `none` when a model's answer was unusable."""

    tool: str
    skill: str | None = None
    command: str | None = None
    path: str | None = None
    find: str | None = None
    text: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        if self.command:
            return f"{self.skill or self.tool}: {self.command}"
        words = [self.find if self.tool == "search" else None, self.path]
        return " ".join([self.skill or self.tool, *map(shlex.quote, filter(None, words))])


class Observation(BaseModel):
    ok: bool
    summary: str = ""
    """One line; for a failure, its cause."""
    output: str = ""
    exit_code: int | None = None
    declined: bool = False
    adds: list[str] = Field(default_factory=list)
    removes: list[str] = Field(default_factory=list)


class Round(BaseModel):
    number: int
    plan: LivingPlan
    """As it stood when the action was chosen."""
    thought: str
    action: Action
    observation: Observation | None = None
    plan_after: LivingPlan | None = None
    usage: Usage = Field(default_factory=Usage)


def finish_current_step(plan: LivingPlan, status: Progress, note: str = "") -> LivingPlan:
    """Return the plan with its current step set to this status."""
    change = {"status": status, "note": note}
    return plan.revised(
        step.model_copy(update=change) if step.status == "doing" else step for step in plan.steps
    )


def truncate(text: str, language: Language = "en", limit: int = OBSERVATION_CHARS) -> str:
    """Keep the start and end of a long text, and replace characters that cannot be stored."""
    if len(text) > limit:
        gap = say(language, "seen.clipped", count=len(text) - limit)
        text = f"{text[: limit // 3]}\n{gap}\n{text[limit // 3 - limit :]}"
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)
