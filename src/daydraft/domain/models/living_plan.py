"""The living plan: one checklist type for a person's day, a skill chain and a model's work."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

Progress = Literal["todo", "doing", "done", "blocked"]
MARKS: dict[Progress, str] = {"todo": "[ ]", "doing": "[/]", "done": "[x]", "blocked": "[!]"}


class Step(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    title: str
    status: Progress = "todo"
    note: str = ""
    replanned: bool = False
    minutes: int | None = None
    when: str | None = None
    """A slot, a clock time or a span such as 10:00–11:30."""


class LivingPlan(BaseModel):
    """Immutable: an edit returns the next version, so that every version can be kept."""

    model_config = ConfigDict(frozen=True)

    version: int = 0
    steps: tuple[Step, ...] = ()

    def revised(self, steps: Iterable[Step]) -> "LivingPlan":
        """The plan with these steps; the version rises only if they differ."""
        steps = tuple(steps)
        return self if steps == self.steps else LivingPlan(version=self.version + 1, steps=steps)

    def render(self) -> str:
        return "\n".join(
            f"{MARKS[step.status]} {step.title}"
            + (f" ({step.note})" if step.note else "")
            + (" (replanned)" if step.replanned else "")
            for step in self.steps
        )
