"""The JSON schemas of the answers.

They are sent with every call, so they carry no descriptions, and they keep to what strict mode allows:
every property required, and none besides.
"""

from daydraft.domain.models.values import Json

PLAN_OPS = ("add", "drop", "snooze")
REVISION_OPS = ("add", "change", "drop", "snooze", "first", "last", "accept")
PROGRESS_OPS = ("start", "done", "block", "overrun")
SLOT_WISHES = ("morning", "afternoon", "evening")
TOPIC_WISHES = ("focus", "only", "avoid")
WISH_KINDS = (
    "energy",
    "max_minutes",
    "max_cards",
    "start_at",
    "stop_at",
    "busy",
    *TOPIC_WISHES,
    *SLOT_WISHES,
)

_TEXT = {"type": "string"}
_MAYBE_TEXT = {"type": ["string", "null"]}
_MAYBE_NUMBER = {"type": ["integer", "null"]}
_SLOT = {"type": ["string", "null"], "enum": [*SLOT_WISHES, "anytime", None]}


def plan_schema() -> Json:
    return strict_object(
        edits=_edits(PLAN_OPS),
        wishes=_wishes(WISH_KINDS),
        picks=_list(ref=_TEXT, reason=_TEXT, minutes=_MAYBE_NUMBER, slot=_SLOT),
        skips=_list(ref=_TEXT, reason=_TEXT),
    )


def revision_schema(observation: bool) -> Json:
    return strict_object(
        edits=_edits(revision_ops(observation)),
        wishes=_wishes((*WISH_KINDS, "lift")),
        fill={"type": "boolean"},
        question=_MAYBE_TEXT,
    )


def revision_ops(observation: bool) -> tuple[str, ...]:
    return REVISION_OPS + PROGRESS_OPS if observation else REVISION_OPS


def _edits(ops: tuple[str, ...]) -> Json:
    # The quote comes first so that a model finds its evidence before it decides.
    return _list(
        quote=_TEXT,
        op=_choice(ops),
        ref=_MAYBE_TEXT,
        title=_MAYBE_TEXT,
        minutes=_MAYBE_NUMBER,
        slot=_SLOT,
        start=_MAYBE_TEXT,
        date=_MAYBE_TEXT,
        due=_MAYBE_TEXT,
        priority={"type": ["string", "null"], "enum": ["high", "medium", "low", None]},
        repeat=_MAYBE_TEXT,
        reason=_MAYBE_TEXT,
    )


def _wishes(kinds: tuple[str, ...]) -> Json:
    return _list(quote=_TEXT, kind=_choice(kinds), value=_TEXT)


def _choice(values: tuple[str, ...]) -> Json:
    return {"type": "string", "enum": list(values)}


def _list(**properties: Json) -> Json:
    return {"type": "array", "items": strict_object(**properties)}


def strict_object(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
