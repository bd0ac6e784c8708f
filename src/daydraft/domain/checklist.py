"""The person's day as a living plan."""

from pydantic import BaseModel, Field

from daydraft.domain.living import LivingPlan
from daydraft.domain.values import Instant


class Checklist(BaseModel):
    plan: LivingPlan = Field(description="A step's id is its card's or task's; a meeting's starts with @.")
    minutes_to_do: int = 0
    minutes_free: int = Field(0, description="Working time from now on that locked items leave free.")
    minutes_spent: int = 0
    likely_finish: Instant | None = None
    closed: bool = False
    review: list[str] = Field(default_factory=list, description="How the day went, once it is closed.")
