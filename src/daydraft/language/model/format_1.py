"""Answers in the form that 0.1 recorded, so that its turns can still be replayed."""

from daydraft.domain.models.values import Json


def upgraded(data: Json) -> Json:
    edits, wishes = (data.get(name) or [] for name in ("edits", "wishes"))
    if "operations" in data or not (isinstance(edits, list) and isinstance(wishes, list)):
        return data
    operations = [*edits, *(_wish(wish) for wish in wishes if isinstance(wish, dict))]
    return {"reply": data.get("question"), **data, "operations": operations}


def _wish(wish: Json) -> Json:
    kind, value, base = wish.get("kind"), str(wish.get("value")), {"quote": wish.get("quote")}
    slots = ("morning", "afternoon", "evening")
    if kind == "busy":
        start, _, end = value.partition("-")
        return base | {"op": "busy", "start": start, "end": end}
    if kind == "lift":
        return base | {"op": "lift", "wish": "slots" if value in slots else value}
    if kind in ("focus", "only", "avoid"):
        return base | {"op": kind, "topic": value}
    return base | (
        {"op": "prefer", "topic": value, "slot": kind} if kind in slots else {"op": "limit", str(kind): value}
    )
