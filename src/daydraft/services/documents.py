"""Building and changing validated values, and giving new ones their ids."""

from collections.abc import Iterable
from itertools import count
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from daydraft.domain.models.errors import from_validation
from daydraft.domain.models.values import Json, compact
from daydraft.store import Records, changelog

M = TypeVar("M", bound=BaseModel)


def build(model: type[M], data: Json) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise from_validation(error) from None


def changed(value: M, fields: Json) -> M:
    """A validated copy. A field set to None goes back to its default."""
    merged = {**compact(value), **fields}
    return build(type(value), {name: new for name, new in merged.items() if new is not None})


def added_before(records: Records, request_id: str | None, kind: str, model: type[M]) -> M | None:
    """What an earlier attempt at this request added, so that a retry adds nothing."""
    entry = changelog.of_request(records, request_id) if request_id else None
    id_ = entry and changelog.created_id(records, entry, kind)
    rows = records.rows(kind, [id_]) if isinstance(id_, str) else {}
    return next((model.model_validate_json(text) for text, _ in rows.values()), None)


def fresh_id(prefix: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(id_ for number in count(1) if (id_ := f"{prefix}{number}") not in used)


def new_document_id(records: Records, kind: str, prefix: str) -> str:
    """Never one that was given before: drafts and history may still refer to a removed document."""
    last = (records.document("counter", kind) or {}).get("last", 0)
    number = next(n for n in count(last + 1) if records.document(kind, f"{prefix}{n}") is None)
    records.put_documents("counter", {kind: {"last": number}})
    return f"{prefix}{number}"
