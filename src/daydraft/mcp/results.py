"""What a tool returns: the contract's result as structured content, and a shorter one as text."""

from mcp import types

from daydraft.domain.models.values import Json, compact_json
from daydraft.state.result import Result, TurnError

_FOR_HOSTS = {"task_writes", "document_writes", "usage", "found"}
_CARD = ("id", "task_id", "title", "status", "progress", "minutes", "minutes_left", "due", "reason", "note")
_LEFT_OUT_SHOWN = 10


def tool_result(value: Result | Json, *, with_left_out: bool = False) -> types.CallToolResult:
    if not isinstance(value, Result):
        return types.CallToolResult(
            content=[_text(value)], structured_content=value, is_error="error" in value
        )
    return types.CallToolResult(
        content=[
            _text({"error": value.error.model_dump()} if value.error else summary(value, with_left_out))
        ],
        structured_content=value.model_dump(mode="json", exclude=_FOR_HOSTS),
        is_error=value.error is not None,
    )


def failure(error: TurnError) -> types.CallToolResult:
    return tool_result(Result(error=error))


def summary(result: Result, with_left_out: bool = False) -> Json:
    whole = result.model_dump(mode="json")
    cards = [
        {name: card[name] for name in _CARD if card[name] not in (None, "", "todo")}
        | ({"date": card["date"]} if card["date"] != whole["date"] else {})
        for card in whole["cards"]
    ]
    parts = {
        "date": whole["date"],
        "reply": result.reply,
        "changes": [change.message for change in result.changes],
        "review": result.checklist and result.checklist.review,
        "warnings": [warning.message for warning in result.warnings],
        "questions": [
            question.model_dump(include={"id", "text", "options"}) for question in result.questions
        ],
        "capacity": result.date and whole["capacity"],
        "wishes": result.wishes,
        "cards": cards,
        "timeline": [f"{block.start:%H:%M}-{block.end:%H:%M} {block.title}" for block in result.timeline],
        "left_out": [
            item.model_dump(include={"task_id", "title", "reason"})
            for item in result.left_out[: _LEFT_OUT_SHOWN if with_left_out else 0]
        ],
    }
    return {name: part for name, part in parts.items() if part}


def _text(value: Json) -> types.TextContent:
    return types.TextContent(text=compact_json(value))
