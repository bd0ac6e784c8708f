"""The draft channel and its reducer.

A turn hands the reducer a `Commit`. The reducer keeps the newest draft and compresses what came before
into three bounded lists: a summary of changes, an undo stack and the requests already applied. Values
are plain JSON, so they survive any move of the classes that describe them.
"""

from typing import Any, NotRequired, TypedDict, cast

from daydraft.domain.models.keys import digest
from daydraft.domain.models.values import Json
from daydraft.state.host_ids import with_host_ids

FORMAT = 1
SUMMARY_LINES = 6
UNDO_DEPTH = 10
REQUESTS_KEPT = 100
UNDOABLE = (
    "questions",
    "meeting_changes",
    "pins",
    "blocks",
    "brief",
    "wishes",
    "excluded",
    "passed_over",
    "overruns",
    "logged",
    "spent_before_limit",
    "review",
)


class Commit(TypedDict):
    serial: int
    """Counts the draft's commits, so that folding one twice changes nothing."""
    request_id: str
    draft: Json
    summary: str
    reversal: Json | None
    """How to take back the turn's writes; None if the turn is not one to undo."""
    undoes: bool
    host_ids: NotRequired[dict[str, str]]


class UndoStep(TypedDict):
    order: list[str]
    cards: list[Json]
    """Only those that the turn changed or removed, as they were."""
    fields: Json
    reversal: Json
    summary: NotRequired[str]


class Memory(TypedDict, total=False):
    format: int
    serial: int
    draft: Json
    revision_summary: list[str]
    undo: list[UndoStep]
    requests: list[str]


def request_mark(request_id: str) -> str:
    return digest(request_id, length=12)


def fold(memory: Memory, commit: Any) -> Memory:
    """A reducer that raises breaks its thread for good, so anything but the next commit is ignored."""
    try:
        return _folded(memory, commit) if commit["serial"] > memory.get("serial", 0) else memory
    except (KeyError, TypeError, AttributeError):
        return memory


def _folded(memory: Memory, commit: Commit) -> Memory:
    memory = with_host_ids(memory, commit.get("host_ids", {}))
    undo, summary = memory.get("undo", []), memory.get("revision_summary", [])
    if commit["undoes"]:
        undo = undo[:-1]
    elif commit["reversal"] is not None and "draft" in memory:
        undo = [*undo, _undo_step(memory["draft"], commit["draft"], commit["reversal"], commit["summary"])]
    return Memory(
        format=FORMAT,
        serial=commit["serial"],
        draft=commit["draft"],
        revision_summary=[*summary, commit["summary"]][-SUMMARY_LINES:] if commit["summary"] else summary,
        undo=undo[-UNDO_DEPTH:],
        requests=[*memory.get("requests", []), request_mark(commit["request_id"])][-REQUESTS_KEPT:],
    )


def _undo_step(before: Json, after: Json, reversal: Json, summary: str) -> UndoStep:
    now = {card["id"]: card for card in after.get("cards", [])}
    cards = before.get("cards", [])
    return UndoStep(
        order=[card["id"] for card in cards],
        cards=[card for card in cards if now.get(card["id"]) != card],
        fields={name: before.get(name) for name in UNDOABLE if before.get(name) != after.get(name)},
        reversal=reversal,
        summary=summary,
    )


def undone(draft: Json, step: UndoStep) -> Json:
    """The draft as it was before the step. Card numbers are not given back."""
    cards = {card["id"]: card for card in (*draft.get("cards", []), *step["cards"])}
    restored = {**draft, **step["fields"], "cards": [cards[id_] for id_ in step["order"] if id_ in cards]}
    return {name: value for name, value in restored.items() if value is not None}


def step_to_take_back(memory: Json) -> UndoStep | None:
    """The step that "undo that" means. Said in words it is a step too, so a misreading can be undone."""
    skip = 0
    for step in reversed(memory.get("undo", [])):
        if step["reversal"].get("took_back"):
            skip += 1
        elif skip:
            skip -= 1
        else:
            return cast(UndoStep, step)
    return None
