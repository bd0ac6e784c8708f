"""Everything that a user's words can ask for.

The model, the rule reader, a question's options and the MCP server all use these types. Their docstrings
and descriptions are what a model is told. To add one, write a class, list it in `AnyOperation`, and register
its function in `domain/actions/operations.py`.
"""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from daydraft.domain.models.values import (
    Clock,
    Date,
    DayMinutes,
    Id,
    Instant,
    Moment,
    Priority,
    Repeat,
    Slot,
    Text,
    Title,
    Weekday,
)

Estimate = Annotated[int, Field(ge=1, le=100_000)]
Topic = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]


class Operation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    for_model: ClassVar[bool] = True
    """Whether a model is offered it."""

    # It comes first, so that a model finds its evidence before it decides.
    quote: Text = Field("", description="The user's clause that asks for it.")


class Edit(Operation):
    """Act on a card, or on a task that has none.

    add: put it on the day. `ref` for a task, template or dismissed card; `title` only for something new.
    change: set the given fields of its card. `date` moves it to another day.
    drop: not today; the task stays. snooze: hide it until `date`. first, last: reorder.
    accept: commit to it. reopen: make an accepted or dismissed card editable again.
    start: work on it begins now. block: it cannot go on, and `reason` says why.
    finish: the whole task is done. done: only the card's share is. `minutes` is the time spent, if said.
    log: `minutes` were spent on it, and it is not finished. finish and log take a past `date`.
    overrun: a card, or with no `ref` the meeting `title`, takes `minutes` longer.
    """

    op: Literal[
        "add", "change", "drop", "snooze", "first", "last", "accept", "reopen",
        "start", "block", "finish", "done", "log", "overrun",
    ]  # fmt: skip
    ref: Id | None = Field(None, description='"all" is every editable card')
    title: Title | None = None
    minutes: Estimate | None = Field(None, description="on this day's card")
    guessed: bool = Field(False, description="the minutes are an estimate that the user did not give")
    slot: Slot | None = None
    start: Clock | None = None
    date: Date | None = Field(None, description="the day to do it")
    due: Moment | None = Field(None, description="a deadline")
    priority: Priority | None = None
    repeat: Repeat | None = None
    tags: tuple[Text, ...] = ()
    reason: Text = ""


class UpdateTask(Operation):
    """Save a fact about a task at once, card or no card: a corrected estimate or deadline, say."""

    op: Literal["update"]
    ref: Id
    title: Title | None = None
    minutes_left: Estimate | None = Field(None, description="all the work that remains")
    due: Moment | None = None
    priority: Priority | None = None
    planned_for: Date | None = Field(None, description="the day they mean to do it")
    not_before: Date | None = None
    start: Instant | None = Field(None, description="a fixed date and time")
    waits_for: tuple[Id, ...] = Field((), max_length=20, description="refs of tasks that must come first")
    tags: tuple[Text, ...] = Field((), max_length=20, description="to add")
    project: Text | None = None
    clear: tuple[Literal["due", "planned_for", "not_before", "start", "waits_for", "blocked"], ...] = ()


class ChainStep(BaseModel):
    title: Title
    minutes: Estimate | None = None


class Split(Operation):
    """Break a task into steps, in order. They become tasks, and the first ones take its place on the day."""

    op: Literal["split"]
    ref: Id
    steps: list[ChainStep] = Field(min_length=1, max_length=20)
    today: int = Field(1, ge=0, le=20, description="how many steps get a card today; default 1")


class Delete(Operation):
    """Delete a task for good. The user must confirm."""

    op: Literal["delete"]
    ref: Id


class SaveRoutine(Operation):
    """Make a repeating task, or with `ref` change how a task repeats. The user must confirm."""

    op: Literal["routine"]
    ref: Id | None = None
    title: Title | None = None
    repeat: Repeat | None = Field(None, description="none ends the repeating")
    minutes: DayMinutes | None = None
    slot: Slot | None = None
    start: Clock | None = None
    date: Date | None = Field(None, description="when it begins")


class SaveGoal(Operation):
    """Make a long-term goal, or with `ref` change one, adding `steps` in order. The user must confirm."""

    op: Literal["goal"]
    ref: Id | None = None
    title: Title | None = None
    due: Date | None = None
    status: Literal["active", "paused", "done"] | None = None
    steps: list[ChainStep] = Field(default_factory=list, max_length=30)


class Remember(Operation):
    """Add a lasting rule or habit to the manual, as one plain sentence. The user must confirm."""

    op: Literal["remember"]
    line: Line | None = None
    replaces: Line | None = Field(
        None, description="a sentence of the manual that no longer holds, copied exactly"
    )


class DeclineLine(Operation):
    """The user does not want this line in the manual, and is not asked about it again."""

    for_model = False
    op: Literal["decline"]
    line: Line


class ChangeSettings(Operation):
    """Change the usual working day from now on. The user must confirm."""

    op: Literal["settings"]
    day_start: Clock | None = None
    day_end: Clock | None = None
    workdays: tuple[Weekday, ...] | None = None
    daily_minutes: DayMinutes | None = None
    max_cards: int | None = Field(None, ge=1, le=50)


class Limit(Operation):
    """Limit this day. The planner then trims its own suggestions to fit."""

    op: Literal["limit"]
    energy: Literal["low", "normal", "high"] | None = None
    max_minutes: int | None = Field(None, ge=0, le=1440, description="of work from now on; 0 clears the day")
    max_cards: int | None = Field(None, ge=0, le=50)
    start_at: Clock | None = None
    stop_at: Clock | None = None


class Reserve(Operation):
    """Time on this day that is taken by something which is neither a task nor already locked."""

    op: Literal["busy"]
    title: Text = ""
    start: Clock
    end: Clock


class Pin(Operation):
    """Hold an accepted card's block, or one part of a card, at `start`; or let it move again.

    To give any other card a time, use `change`.
    """

    op: Literal["pin", "unpin"]
    ref: Id
    start: Clock | None = Field(None, description="default: where it is")
    part: int | None = Field(None, ge=1, le=100, description="one block of a split card, from 1")


class ChangeMeeting(Operation):
    """Move, shorten or skip a meeting, this once. `focus` lets work go inside it."""

    op: Literal["meeting"]
    meeting: Title = Field(description="its title, or its start as HH:MM")
    date: Date | None = Field(None, description="the day it is on, if a later one")
    new_date: Date | None = None
    start: Clock | None = None
    end: Clock | None = None
    minutes: DayMinutes | None = None
    skip: bool = False
    focus: bool | None = None
    restore: bool = Field(False, description="put it back as the calendar has it")


class Away(Operation):
    """away: no work from `date` to `until`, as on leave. back: take that back."""

    op: Literal["away", "back"]
    date: Date | None = None
    until: Date | None = None
    part: Literal["all", "morning", "afternoon"] = "all"


class WorkLonger(Operation):
    """Give one day, even a weekend, its own limit of working minutes."""

    for_model = False
    op: Literal["work"]
    date: Date | None = None
    minutes: DayMinutes


class Merge(Operation):
    """Two tasks are one, and `into` stays; or they only look alike."""

    for_model = False
    op: Literal["merge", "keep_apart"]
    ref: Id
    into: Id


class CorrectTime(Operation):
    """Say how long was really spent on a card this day, in all."""

    for_model = False
    op: Literal["spent"]
    ref: Id
    minutes: int = Field(ge=0, le=24 * 60)


class Prefer(Operation):
    """For this day: favour a topic, do only it, avoid it, or put it in a `slot`."""

    op: Literal["focus", "only", "avoid", "prefer"]
    topic: Topic = Field(description="a tag, a project or one word, as the tasks spell it")
    slot: Slot | None = None


class Lift(Operation):
    """Take back a wish for this day, or only the part of it about `topic`."""

    op: Literal["lift"]
    wish: Literal[
        "energy", "max_minutes", "max_cards", "start_at", "stop_at", "busy", "focus", "only", "avoid", "slots"
    ]
    topic: Topic | None = None


class DayCommand(Operation):
    """fill: let the planner add what still fits. close: end the day; what is unfinished carries over.

    undo: take back the last change.
    """

    op: Literal["fill", "close", "undo"]


class ChooseOption(Operation):
    """Their words answer one of `open_questions`. Give nothing else for it: the option does the rest."""

    op: Literal["answer"]
    question: Id
    option: int = Field(ge=1, le=9, description="its number")


class Inquire(Operation):
    """A common question, which the planner answers in `reply` without a model."""

    for_model = False
    op: Literal["inquire"]
    about: Literal["due", "at_risk", "day_off", "why_not"]
    date: Date | None = Field(None, description="The day off, or the last day of what is due.")
    ref: Id | None = None


AnyOperation = Annotated[
    Edit
    | UpdateTask
    | Split
    | Delete
    | SaveRoutine
    | SaveGoal
    | Remember
    | DeclineLine
    | ChangeSettings
    | Limit
    | Reserve
    | Pin
    | ChangeMeeting
    | Away
    | WorkLonger
    | Merge
    | CorrectTime
    | Prefer
    | Lift
    | DayCommand
    | ChooseOption
    | Inquire,
    Field(discriminator="op"),
]


class Pick(BaseModel):
    """A task chosen for the day or, as a skip, left off it on purpose."""

    ref: Id
    reason: Text = Field("", description="One short sentence to the user.")
    minutes: DayMinutes | None = Field(None, description="This day's share. Default: all that it has left.")
    slot: Slot | None = None
