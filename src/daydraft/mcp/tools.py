"""The tools. Each is a class: its docstring and fields are what the assistant is told, and `call` runs it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.operations import AnyOperation, ChooseOption, Pick
from daydraft.domain.models.values import Date, Id, Json, Minutes, Moment, Priority, Repeat, Text, Title
from daydraft.language.model.schemas import LOOKUPS
from daydraft.planner import Planner
from daydraft.services import Library, TaskFields
from daydraft.state.actions import Action
from daydraft.state.result import Result

Effect = Literal["read_only", "additive", "destructive"]
Cards = Annotated[list[Id], Field(description='Card ids such as "c1", or ["all"]')]


def _only_listed(operations: list[AnyOperation]) -> list[AnyOperation]:
    """The others are what a question's options do, so they would skip the question."""
    for operation in operations:
        if isinstance(operation, ChooseOption):
            raise ValueError("only answer_question answers a question")
        if not operation.for_model:
            raise ValueError(f"{operation.op!r} is not among revise_day's operations")
    return operations


Operations = Annotated[list[AnyOperation], AfterValidator(_only_listed), Field(default_factory=list)]


@dataclass(frozen=True)
class Caller:
    planner: Planner
    user: str
    before_model_turn: Callable[[], None] | None = None
    """It may refuse the turn by raising."""

    def turn(self, action: Action, **fields: object) -> Result:
        is_read = any(fields.get(name) for name in ("operations", "picks", "skips"))
        planner = self.planner
        if planner.calls_model(action) and not is_read:
            if self._may_answer_a_question(fields):
                planner = planner.without_model()
            elif self.before_model_turn:
                self.before_model_turn()
        return planner.turn({"action": action, "user_id": self.user, **fields})

    def _may_answer_a_question(self, fields: Json) -> bool:
        """A model takes "yes" as an answer, and only `answer_question` may give one."""
        has_words = fields.get("latest_user_instruction") or fields.get("planning_brief")
        return bool(has_words and self.turn("show", date=fields.get("date")).questions)

    @property
    def library(self) -> Library:
        return Library(self.planner.store, self.user, self.planner.now())


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid")
    effect: ClassVar[Effect] = "additive"

    def call(self, caller: Caller) -> Result | Json:
        raise NotImplementedError


class TurnTool(Tool):
    """One turn on the day's current draft, with the tool's fields as the turn's."""

    action: ClassVar[Action]
    date: Date | None = None

    def fields(self) -> Json:
        return self.model_dump(mode="json", exclude_unset=True)

    def call(self, caller: Caller) -> Result:
        return caller.turn(self.action, **self.fields())


class PlanDay(TurnTool):
    """Draft the day, or refresh its draft: a few cards with reasons that fit the free time, and a timeline.

    Decided cards and edits stay. Here and in every tool, `date` is today unless given.
    """

    action = "plan"
    brief: Text = Field("", description="The user's own words about the day, if any")
    operations: Operations = Field(description="What the brief asks for, as in revise_day")
    picks: list[Pick] | None = Field(None, description="Your own choice, as in revise_day")

    def call(self, caller: Caller) -> Result:
        fields = self.fields()
        brief = {"raw_text": text} if (text := fields.pop("brief", "")) else None
        session = caller.planner.current_session(self.date, caller.user)
        return caller.turn("plan", planner_session_id=session, planning_brief=brief, **fields)


class ShowDay(TurnTool):
    """Show the day's draft and its progress as they stand."""

    action, effect = "today", "read_only"


class ReviseDay(TurnTool):
    """Change the draft, or report what happened: new tasks, progress, a moved meeting, a day off.

    Give `operations`; `text` alone is left to Daydraft's own reader. Deletions, lasting changes and changes
    to accepted cards come back as questions for the user.
    """

    action = "revise"
    text: Text = Field("", description="The user's own words")
    operations: Operations
    picks: list[Pick] | None = Field(None, description="Replace all suggested cards, most pressing first")
    skips: list[Pick] = Field(default_factory=list, description="Tasks that your picks leave off on purpose")

    def call(self, caller: Caller) -> Result:
        if not (self.text.strip() or self.operations or self.picks or self.skips):
            raise DaydraftError("invalid_input", "revise_day needs operations, picks or text")
        fields = self.fields()
        return caller.turn("revise", latest_user_instruction=fields.pop("text", ""), **fields)


class AcceptCards(TurnTool):
    """Commit to cards that the user agreed to. The planner then no longer changes them."""

    action = "accept"
    card_ids: Cards


class DismissCards(TurnTool):
    """Take cards off this day. Their tasks stay."""

    action = "dismiss"
    card_ids: Cards


class FinishCards(TurnTool):
    """Mark cards, or tasks by id, as done, or log time. A slice leaves the rest of its task open."""

    action = "done"
    card_ids: Cards
    minutes_spent: Minutes | None = None
    partly: bool = Field(False, description="Only log the time")
    finished: bool = Field(False, description="The whole task is done")


class CloseDay(TurnTool):
    """End the day and review it. Unfinished cards carry over unless `leftovers` says otherwise."""

    action, effect = "close", "destructive"
    leftovers: dict[Id, Literal["carry", "tomorrow", "done", "drop"]] = Field(
        default_factory=dict, description='By card id or "all": carry, tomorrow, done, or drop to give it up'
    )


class AnswerQuestion(TurnTool):
    """Give the user's answer to one of the result's `questions`. Ask them; never choose yourself."""

    action, effect = "answer", "destructive"
    question_id: Id
    option: int = Field(description="Its number")


class Undo(Tool):
    """Take back the user's latest change, wherever it was made."""

    effect = "destructive"

    def call(self, caller: Caller) -> Result:
        return caller.turn("undo")


class AddTask(Tool):
    """Save a task for later, with no card. To put one on the day, use revise_day."""

    title: Title
    minutes: Minutes | None = None
    due: Moment | None = Field(None, description="A deadline")
    planned_for: Date | None = Field(None, description="The day they mean to do it")
    priority: Priority | None = None
    repeat: Repeat | None = Field(None, description="An RRULE")
    project: Text | None = None

    def call(self, caller: Caller) -> Json:
        task = caller.library.tasks.add(fields=TaskFields(**self.model_dump(exclude_none=True)))
        return task.model_dump(mode="json", exclude_defaults=True)


TOOLS: dict[str, type[BaseModel]] = {
    "plan_day": PlanDay,
    "show_day": ShowDay,
    "revise_day": ReviseDay,
    "accept_cards": AcceptCards,
    "dismiss_cards": DismissCards,
    "finish_cards": FinishCards,
    "close_day": CloseDay,
    "answer_question": AnswerQuestion,
    "undo": Undo,
    "add_task": AddTask,
    **LOOKUPS,
}


def call_tool(caller: Caller, name: str, arguments: Json) -> Result | Json:
    kind = TOOLS[name]
    if issubclass(kind, Tool):
        return kind.model_validate(arguments).call(caller)
    result = caller.turn("look_up", lookup=kind.model_validate(arguments | {"name": name}))
    return result if result.error else result.found or {}
