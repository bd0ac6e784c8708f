"""What a run is asked to do: the runner graph's input."""

import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, StrictInt, model_validator

from daydraft.domain.models.values import MAX_MANUAL
from daydraft.lookahead.skills import Facts, Problem, Skill

EXAMPLE = Path(__file__).parent / "example.yaml"

Approval = Literal["ask", "next", "all"]
Command = Annotated[str, Field(pattern=r"^[^\x00]*[^\s\x00][^\x00]*$", max_length=MAX_MANUAL)]
Seconds = Annotated[float, Field(gt=0, le=7 * 24 * 3600)]


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return text


def _relative(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in name:
        raise ValueError(f"{name!r} is not a path inside the workspace")
    return name


class OutputRule(BaseModel, extra="forbid"):
    """Facts to take from a command's result. Every given condition must match."""

    exit: StrictInt | Literal["success", "failure"] | None = None
    match: Annotated[str, Field(min_length=1), AfterValidator(_pattern)] | None = None
    adds: Facts = ()
    removes: Facts = ()


class CommandSkill(Skill):
    command: Command | None = None
    timeout: Seconds | None = None
    observe: tuple[OutputRule, ...] = ()


class RunnableProblem(Problem):
    """A lookahead problem whose skills can be carried out."""

    skills: tuple[CommandSkill, ...]
    verify: Command | None = None
    files: dict[Annotated[str, AfterValidator(_relative)], str] = Field(
        default_factory=dict, description="If given, the run works in a new folder that starts with these."
    )


class RunLimits(BaseModel):
    """Approval and limits, which can be changed when a run is resumed."""

    approve: Approval = Field(
        "ask",
        description="ask: stop before each command. next: allow one command. all: allow every one.",
    )
    max_rounds: int = Field(30, ge=1, le=200, description="Rounds before the run stops.")
    max_seconds: Seconds = Field(1800, description="Seconds of work before the run stops.")
    command_seconds: Seconds = Field(300, description="Seconds for one command, unless its skill sets some.")
    max_output: int = Field(
        10_000_000, ge=1, le=100_000_000, description="Bytes of command output before the run stops."
    )


class RunRequest(RunLimits):
    """Give a `problem`, or a `goal` for the model. With neither, the shipped example is dry-run."""

    goal: str = Field("", max_length=MAX_MANUAL, description="What the model is to achieve, in words.")
    problem: dict[str, Any] = Field(
        default_factory=dict,
        description="A lookahead problem (states, goal, skills); each skill has a command.",
    )
    verify: Command | Literal[""] = Field(
        "", description="The command that decides whether the work is done."
    )
    workspace: str = Field(
        "", max_length=4096, description="The folder to work in; on a server, within DAYDRAFT_RUNNER_ROOT."
    )
    dry_run: bool = Field(
        False, description="Execute nothing. A server always dry-runs unless DAYDRAFT_RUNNER_ROOT is set."
    )
    lookahead: int | None = Field(None, ge=0, description="The longest chain to look for. 0 is greedy.")
    weighted: bool = Field(False, description="Follow the cheapest chain, not the shortest.")
    resume: bool = Field(False, description="Carry on with this thread's run, under these limits.")

    @model_validator(mode="after")
    def _one_kind_of_work(self) -> Self:
        if self.goal and self.problem:
            raise ValueError("give a goal for the model or a problem with skills, not both")
        return self
