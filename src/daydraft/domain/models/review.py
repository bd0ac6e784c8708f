"""How the past days went."""

import datetime as dt

from pydantic import BaseModel, Field

from daydraft.domain.models.values import Language


class ReviewDay(BaseModel):
    date: dt.date
    planned: int = Field(0, description="Cards that were accepted.")
    done: int = Field(0, description="Of those.")
    unplanned: int = Field(0, description="Tasks that were finished without a card.")
    planned_minutes: int = 0
    spent_minutes: int = 0


class Estimate(BaseModel):
    title: str
    estimate_minutes: int
    spent_minutes: int


class ProjectTime(BaseModel):
    project: str | None = Field(description="Null for work without one.")
    minutes: int


class GoalReview(BaseModel):
    id: str
    title: str
    steps_done: int
    steps_total: int
    steps_done_in_period: int
    due: dt.date | None = None
    projected_finish: dt.date | None = None
    late: bool = False


class Slipping(BaseModel):
    task_id: str
    title: str
    times: int = Field(description="How often it was planned or offered and then not done.")


class Review(BaseModel):
    language: Language = "en"
    first: dt.date
    last: dt.date
    days: list[ReviewDay]
    planned: int
    done: int
    planned_minutes: int
    spent_minutes: int
    estimates: list[Estimate] = Field(description="Finished tasks that were timed, the furthest off first.")
    pace: float | None = Field(
        description="Their time spent over their estimates; null with fewer than three."
    )
    projects: list[ProjectTime] = Field(description="The most time first.")
    goals: list[GoalReview]
    slipping: list[Slipping] = Field(description="Open tasks, the most often first.")
