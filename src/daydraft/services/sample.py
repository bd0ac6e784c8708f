"""The built-in week. In its files "@+2" is two workdays from today, and "@+0 17:00" a time today."""

import datetime as dt
import re
from pathlib import Path
from typing import Any

from daydraft.domain.models.context import Context
from daydraft.domain.models.settings import Manual
from daydraft.domain.models.values import WEEKDAYS, Language
from daydraft.domain.text.messages import load_toml
from daydraft.services.documents import new_document_id
from daydraft.services.scope import Scope
from daydraft.store import Records, other_drafts

_RELATIVE = re.compile(r"@([+-]\d+)(?: (\d\d:\d\d))?")
_RECEIPT = ("sample", "loaded")


def is_empty(records: Records) -> bool:
    own = records.context(open_only=True)
    return not (own.tasks or own.events or own.templates or own.long_term_plans)


def load(scope: Scope, language: Language) -> None:
    """Fill an empty library with a made-up week around today; `conflict` if it is not empty."""
    week = Context.model_validate(
        _dated(load_toml(Path(__file__).parent / "samples" / f"{language}.toml"), scope)
    )
    with scope.writing("load_sample") as records:
        if not is_empty(records):
            raise scope.error("conflict", "sample_needs_empty")
        ids = dict(zip((task.id for task in week.tasks), records.new_task_ids(len(week.tasks)), strict=True))
        for task in week.tasks:
            task.id, task.depends_on = ids[task.id], tuple(ids[need] for need in task.depends_on)
        for template in week.templates:
            template.id = new_document_id(records, "template", "m")
        for plan in week.long_term_plans:
            plan.id = new_document_id(records, "plan", "p")
        for number, event in enumerate(week.events, 1):
            event.id = f"sample-{number}"
        documents: dict[str, dict[str, Any]] = {
            "event": {str(event.id): event for event in week.events},
            "template": {template.id: template for template in week.templates},
            "plan": {plan.id: plan for plan in week.long_term_plans},
        }
        records.put_tasks(week.tasks)
        for kind, values in documents.items():
            records.put_documents(kind, values)
        if not records.profile(Manual).model_text:
            records.put_profile(week.private_manual)
        receipt = {
            "tasks": list(ids.values()),
            "documents": {kind: list(values) for kind, values in documents.items()},
            "manual": week.private_manual.model_text,
        }
        records.put_documents(_RECEIPT[0], {_RECEIPT[1]: receipt})


def is_loaded(scope: Scope) -> bool:
    with scope.reading() as records:
        return records.document(*_RECEIPT) is not None


def remove(scope: Scope) -> None:
    """Take the made-up week out again, and leave whatever the user has added since."""
    with scope.writing("remove_sample") as records:
        receipt = records.document(*_RECEIPT)
        if receipt is None:
            raise scope.error("not_found", "not_found.sample")
        records.delete_tasks(receipt["tasks"])
        # The day is drafted anew without the sample, and must keep what the user has typed.
        other_drafts.offer_unaccepted(records)
        for kind, ids in receipt["documents"].items():
            records.delete_documents(kind, ids)
        own_words = records.profile(Manual).model_text.replace(receipt["manual"], "")
        records.put_profile(Manual(model_text=own_words.strip()))
        records.delete_documents(_RECEIPT[0], [_RECEIPT[1]])


def _dated(value: Any, scope: Scope) -> Any:
    if isinstance(value, dict):
        return {key: _dated(inner, scope) for key, inner in value.items()}
    if isinstance(value, list):
        return [_dated(inner, scope) for inner in value]
    if isinstance(value, str) and (relative := _RELATIVE.fullmatch(value)):
        day = _workday(scope, int(relative[1]))
        return f"{day}T{relative[2]}" if relative[2] else day
    return value


def _workday(scope: Scope, offset: int) -> dt.date:
    """On a day off, the week starts with the next workday."""
    workdays = scope.settings().workdays or WEEKDAYS
    reach = range(-1, 7 * offset - 1, -1) if offset < 0 else range(7 * (offset + 1))
    days = (scope.today + dt.timedelta(days=ahead) for ahead in reach)
    return [day for day in days if WEEKDAYS[day.weekday()] in workdays][-offset - 1 if offset < 0 else offset]
