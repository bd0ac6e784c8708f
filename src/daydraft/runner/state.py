"""The checkpointed state of a run."""

from functools import cached_property

from pydantic import BaseModel, Field

from daydraft.domain.models.living_plan import LivingPlan
from daydraft.domain.models.values import Language
from daydraft.lookahead.loop import Experience
from daydraft.runner.request import RunnableProblem, RunRequest
from daydraft.runner.rounds import Exit, Round


class Spent(BaseModel):
    """Since the run was started or last resumed."""

    rounds: int = 0
    seconds: float = 0
    output: int = 0


class Run(BaseModel):
    format: int = 1
    id: str
    request: RunRequest
    language: Language = "en"
    plan: LivingPlan = Field(default_factory=LivingPlan)
    rounds: list[Round] = Field(default_factory=list)
    current: Round | None = None
    """The round whose action has been chosen but not yet observed."""
    experience: Experience | None = None
    spent: Spent = Field(default_factory=Spent)
    exit: Exit | None = None
    detail: str = ""

    @cached_property
    def problem(self) -> RunnableProblem:
        return RunnableProblem.model_validate(self.request.problem)

    def limit(self) -> Exit | None:
        if self.spent.output > self.request.max_output:
            return "output_limit"
        if self.spent.seconds >= self.request.max_seconds:
            return "time_limit"
        return "iteration_limit" if self.spent.rounds >= self.request.max_rounds else None

    def begin(self, round_: Round) -> None:
        self.current, self.plan = round_, round_.plan

    def end(self, exit_: Exit, detail: str = "") -> None:
        self.exit, self.detail = exit_, detail
