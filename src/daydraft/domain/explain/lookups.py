"""Answering the read-only tools from a draft and its snapshot."""

from daydraft.domain.actions import turns
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.refs import key_of, resolve, short_ref
from daydraft.domain.explain import diff, model_rows, why
from daydraft.domain.explain.warnings import over_capacity
from daydraft.domain.models import lookups
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json
from daydraft.domain.pool.search import search
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.text.lines import one_line

_NOTES_WIDTH = 2_000
_MOST_LINES = 20


def look_up(editor: DraftEditor, lookup: lookups.Lookup) -> Json:
    """Nothing changes. A mistake comes back as `error`, for the caller to put right."""
    try:
        match lookup:
            case lookups.SearchTasks():
                found = search(((key, task) for key, task, _ in editor.snapshot.stored()), lookup)
                ranking = Ranking(editor)
                return {"tasks": [_summary(key, ranking) for key in found]}
            case lookups.ReadTask():
                return _read_task(editor, _key(editor, lookup.ref))
            case lookups.ComingDays():
                return {"days": model_rows.coming_days(editor, lookup.days, most=15)}
            case lookups.WhyNot():
                answer = why.explain(editor, _key(editor, lookup.ref))
                return answer.model_dump(mode="json", include={"title", "reason", "facts", "would_change"})
            case lookups.WhatIf():
                return _what_if(editor, lookup)
    except DaydraftError as error:
        return {"error": error.message}


def _key(editor: DraftEditor, ref: str) -> str:
    if resolved := resolve(editor, ref):
        return key_of(editor, resolved)
    raise DaydraftError("card_not_found", editor.say("error.no_task", name=ref))


def _summary(key: str, ranking: Ranking) -> Json:
    editor = ranking.editor
    if key in editor.candidates:
        return model_rows.task_row(editor.candidates[key], ranking)
    for own, task, _ in editor.snapshot.stored():
        if own == key:
            closed = model_rows.when(task.completed_on, editor)
            return model_rows.without_blanks(
                ref=short_ref(key), title=model_rows.title_of(task.title), status=task.status, on=closed
            )
    if card := editor.card_for(key):
        return model_rows.card_row(card, ranking)
    raise DaydraftError("card_not_found", "That ref names a goal or a template, not a task.")


def _read_task(editor: DraftEditor, key: str) -> Json:
    row = _summary(key, Ranking(editor))
    task, goal = next(
        ((task, goal) for own, task, goal in editor.snapshot.stored() if own == key), (None, None)
    )
    if task is None:
        return row

    def named(keys: list[str]) -> list[str]:
        known = (editor.candidates[other] for other in keys if other in editor.candidates)
        return [f"{short_ref(other.key)} {model_rows.title_of(other.title)}" for other in known][:_MOST_LINES]

    hidden = "not shared; the user can turn on the setting share_notes"
    return row | model_rows.without_blanks(
        estimate=task.minutes,
        minutes_done=task.minutes_done,
        created=model_rows.when(task.created_on, editor),
        last_worked=model_rows.when(task.worked_on, editor),
        goal=goal and model_rows.title_of(goal.title),
        waits_for=named(editor.snapshot.waits.get(key, [])),
        unlocks=named([other for other, firsts in editor.snapshot.waits.items() if key in firsts]),
        notes=task.notes and (one_line(task.notes, _NOTES_WIDTH) if editor.settings.share_notes else hidden),
    )


def _what_if(editor: DraftEditor, lookup: lookups.WhatIf) -> Json:
    copy = editor.copy()
    copy.confirmed = True
    turns.revise(copy, Reading(engine="model", edits=lookup.operations))
    turns.finalize(copy)
    notices = [*copy.notices, *over_capacity(copy.draft, copy.now), *copy.draft.warnings]
    before = [notice.message for notice in editor.draft.warnings if notice.code == "deadline_at_risk"]
    return {
        "changes": [change.message for change in diff.between(editor.draft, copy)][:_MOST_LINES],
        "capacity": copy.draft.capacity(copy.now).model_dump(),
        "warnings": [notice.message for notice in notices][:_MOST_LINES],
        "at_risk_before": before,
        "at_risk_after": [notice.message for notice in notices if notice.code == "deadline_at_risk"],
        "coming_days": model_rows.coming_days(copy, 7, most=3),
    }
