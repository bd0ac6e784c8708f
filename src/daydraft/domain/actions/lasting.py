"""Operations that delete, or last beyond the day. Each is first proposed, and applied once confirmed."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress

from daydraft.domain.actions import decisions, questions, task_changes
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.refs import key_of
from daydraft.domain.models.keys import digest, goal_key
from daydraft.domain.models.operations import (
    AnyOperation,
    ChangeSettings,
    DeclineLine,
    Delete,
    Edit,
    Remember,
    SaveGoal,
    SaveRoutine,
)
from daydraft.domain.models.questions import choice
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.snapshot import GoalSnapshot
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import MAX_MANUAL, WEEKDAYS, Json
from daydraft.domain.models.writes import DocumentWrite
from daydraft.domain.ranking.learning import HABIT_WEEKS
from daydraft.domain.text.messages import say
from daydraft.domain.text.topics import identity
from daydraft.domain.time import recurrence

_DECLINED_KEPT = 200


def confirmed(
    editor: DraftEditor,
    operation: AnyOperation,
    kind: str,
    also: Sequence[AnyOperation] = (),
    if_not: Sequence[AnyOperation] = (),
    /,
    **values: object,
) -> bool:
    """Whether the user has said yes to this operation. If not, ask."""
    if not editor.confirmed:
        text = editor.say(f"confirm.{kind}", **values)
        questions.confirm(editor, kind, text, [operation, *also], if_not, operation.quote)
    return editor.confirmed


def delete(editor: DraftEditor, order: Delete) -> None:
    key = key_of(editor, order.ref)
    card, candidate = editor.card_for(key), editor.candidates.get(key)
    if card and card.task_id is None:
        return decisions.dismiss(editor, card)
    if candidate is None or candidate.task_id is None:
        raise Refused("not_a_task")
    if not editor.confirmed:
        return _ask_to_delete(editor, order.model_copy(update={"ref": key}))
    task, plan_id = task_changes.stored_task(editor, key)
    if card:
        editor.record_outcome(card, None)
        editor.remove(card)
    # A goal's step that waited for it now waits for what it waited for.
    for step in [s for s in editor.snapshot.list_of(plan_id) if plan_id and task.id in s.depends_on]:
        firsts = (*(id_ for id_ in step.depends_on if id_ != task.id), *task.depends_on)
        editor.put_task(step.id, plan_id, step.model_copy(update={"depends_on": firsts}))
    editor.snapshot.waits = {k: [w for w in keys if w != key] for k, keys in editor.snapshot.waits.items()}
    editor.put_task(task.id, plan_id, None)
    return editor.report("saved.deleted", title=task.title)


def _ask_to_delete(editor: DraftEditor, order: Delete) -> None:
    """A turn's deletions are one question, which names every task."""
    question = next((q for q in editor.draft.questions if q.id in editor.asked and q.code == "delete"), None)
    if question is None:
        confirmed(editor, order, "delete", title=editor.candidates[order.ref].title)
        return
    yes = question.choices[0]
    keys = [given["ref"] for given in yes.operations]
    if order.ref in keys:
        return
    tasks = [task_changes.stored_task(editor, key)[0] for key in (*keys, order.ref)]
    names = editor.say("warn.comma").join(editor.say("warn.quoted", title=task.title) for task in tasks)
    yes.operations += choice(yes.label, order).operations
    text = editor.say("confirm.delete_several", titles=names)
    editor.draft.questions = [q for q in editor.draft.questions if q.text != text]
    question.text = text


def save_routine(editor: DraftEditor, routine: SaveRoutine) -> None:
    key = routine.ref and key_of(editor, routine.ref)
    known = key and (editor.card_for(key) or editor.candidates.get(key))
    title = routine.title or (known.title if known else "")
    if not title or not (routine.repeat or known):
        raise Refused("incomplete")
    when = _describe_routine(editor, routine)
    if not confirmed(editor, routine.model_copy(update={"ref": key}), "routine", title=title, when=when):
        return
    new = Task(
        id=f"n{digest(editor.today, 'routine', identity(title), length=7)}",
        title=title,
        created_on=editor.today,
    )
    task, plan_id = task_changes.stored_task(editor, key) if key else (new, None)
    fields: Json = routine.model_dump(include={"title", "minutes", "slot"}, exclude_none=True)
    task = task.model_copy(update=fields | {"repeat": routine.repeat})
    if routine.repeat:
        task = _from_first_date(editor, task, routine)
    editor.put_task(task.id, plan_id, task)
    editor.report("saved.routine", title=title, when=when)


def _from_first_date(editor: DraftEditor, task: Task, routine: SaveRoutine) -> Task:
    """Date the task on the first day that its rule gives."""
    begin = max(routine.date or editor.draft.date, editor.draft.date)
    first = recurrence.Rule.parse(task.repeat or "").first_day(begin, begin, editor.settings.zone)
    if first is None:
        raise Refused("past")
    task = recurrence.moved_to(task, first, editor.settings) if task.due or task.start else task
    timed = {"start": dt.datetime.combine(first, routine.start), "end": None} if routine.start else {}
    return Task.model_validate(dict(task) | {"planned_for": first, **timed})


def _describe_routine(editor: DraftEditor, routine: SaveRoutine) -> str:
    parts = [editor.format_repeat(routine.repeat) if routine.repeat else editor.say("saved.no_repeat")]
    parts += (
        [f"{routine.start:%H:%M}"]
        if routine.start
        else [editor.say(f"slot.{routine.slot}")]
        if routine.slot
        else []
    )
    parts += [editor.format_duration(routine.minutes)] if routine.minutes else []
    parts += [editor.say("saved.from", value=editor.format_date(routine.date))] if routine.date else []
    return editor.say("change.comma").join(parts)


def save_goal(editor: DraftEditor, order: SaveGoal) -> None:
    goal = next((goal for goal in editor.snapshot.goals if goal_key(goal.id) == order.ref), None)
    title = order.title or (goal.title if goal else "")
    if not title or (order.ref and not goal):
        raise Refused("incomplete")
    parts = [editor.say(f"saved.{order.status}")] if order.status else []
    parts += [editor.say("saved.due", value=editor.format_date(order.due))] if order.due else []
    parts += [" → ".join(step.title for step in order.steps)] if order.steps else []
    details = editor.say("saved.details", value=editor.say("fact.separator").join(parts)) if parts else ""
    if not confirmed(editor, order, "change_goal" if goal else "goal", title=title, details=details):
        return
    after = order.model_dump(mode="json", include={"title", "due", "status"}, exclude_none=True)
    before = None
    if goal:
        was = goal.model_dump(mode="json", include={"title", "due"}) | {"status": goal.status}
        before = {name: was[name] for name in after}
    else:
        goal = GoalSnapshot(
            id=f"g{digest(editor.draft.session_id, editor.draft.revision, title, length=6)}", title=title
        )
        after["created_on"] = editor.today.isoformat()
    editor.put_document(DocumentWrite(kind="goal", id=goal.id, before=before, after=after))
    last = tuple(step.id for step in goal.steps if step.is_open)[-1:]
    steps = task_changes.add_chain(editor, order.steps, goal.id, goal.id, last, {})
    for stored in (stored for stored in editor.snapshot.goals if stored.id == goal.id):
        stored.needed += [step.id for step in steps]
        stored.route += [step.id for step in steps]
    editor.refresh_candidates()
    editor.report("saved.goal", title=title, details=details)


def remember(editor: DraftEditor, order: Remember, *also: AnyOperation, why: str = "") -> None:
    """`also` is what the line means for today, and `why` the pattern that suggests it."""
    manual, line, old = editor.snapshot.manual, " ".join((order.line or "").split()), order.replaces or ""
    if not (line or old) or old not in manual:
        raise Refused("not_in_manual" if old else "incomplete")
    if line and line in manual.replace(old, ""):
        raise Refused("in_manual")
    if line and not editor.confirmed and line_mark(line) in editor.snapshot.declined:
        raise Refused("declined")
    text = f"{manual.replace(old, '', 1).strip()}\n{line}".strip()
    if len(text) > MAX_MANUAL:
        raise Refused("manual_full")
    kind = "replace" if line and old else "remember" if line else "forget"
    declined = [DeclineLine(op="decline", line=line)] if line else []
    if confirmed(editor, order, kind, also, declined, line=line, old=old, why=why):
        editor.put_document(
            DocumentWrite(kind="manual", before={"model_text": manual}, after={"model_text": text})
        )
        editor.report(f"saved.{kind}", line=line, old=old)


def propose_habits(editor: DraftEditor) -> None:
    """Offer a line for the manual when the user keeps dismissing something on this day of the week."""
    draft, snapshot = editor.draft, editor.snapshot
    dismissed = {identity(outcome.title) for outcome in snapshot.outcomes if outcome.decision == "dismissed"}
    for habit in snapshot.habits:
        names = {"title": habit.title[:100], "day": editor.weekday(draft.date)}
        line, card = editor.say("confirm.habit_line", **names), editor.card_titled(habit.title)
        is_known = line in snapshot.manual or line_mark(line) in snapshot.declined
        is_open = any(line in question.text for question in draft.questions)
        is_clear = habit.weeks + (identity(habit.title) in dismissed) >= HABIT_WEEKS
        if card and card.status != "accepted" and is_clear and not (is_known or is_open):
            today = [Edit(op="drop", ref=card.id)] if card.status == "editable" else []
            confirmed_already, editor.confirmed = editor.confirmed, False
            with suppress(Refused):
                remember(
                    editor,
                    Remember(op="remember", line=line),
                    *today,
                    why=editor.say("confirm.habit", **names),
                )
            editor.confirmed = confirmed_already


def decline(editor: DraftEditor, order: DeclineLine) -> None:
    before = list(editor.snapshot.declined)
    after = [*before, line_mark(order.line)][-_DECLINED_KEPT:]
    editor.put_document(DocumentWrite(kind="manual", before={"declined": before}, after={"declined": after}))
    editor.report("saved.declined", line=order.line)


def line_mark(line: str) -> str:
    return digest("".join(filter(str.isalnum, line.casefold())))


def change_settings(editor: DraftEditor, order: ChangeSettings) -> None:
    before = editor.settings.model_dump(mode="json")
    given = order.model_dump(mode="json", exclude={"op", "quote"}, exclude_none=True)
    after = {name: value for name, value in given.items() if value != before[name]}
    Settings.model_validate(before | after)
    names = say.entry(editor.draft.language, "day.weekdays")
    details = editor.say("change.comma").join(
        editor.say(
            f"saved.{name}",
            value=", ".join(names[WEEKDAYS.index(day)] for day in value) if name == "workdays" else value,
        )
        for name, value in after.items()
    )
    if after and confirmed(editor, order, "settings", details=details):
        editor.put_document(DocumentWrite(kind="settings", before={n: before[n] for n in after}, after=after))
        editor.report("saved.settings", details=details)
