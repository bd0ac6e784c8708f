"""Operations that change a stored task at once, whatever becomes of its card."""

import datetime as dt

from daydraft.domain.actions import decisions, edits, occurrences, work
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.refs import key_of, resolve
from daydraft.domain.actions.steps import WRAP_UP_MINUTES
from daydraft.domain.models.candidate import WEIGHT, prerequisites
from daydraft.domain.models.draft import DraftCard, LoggedWork
from daydraft.domain.models.keys import digest, task_key
from daydraft.domain.models.operations import ChainStep, Edit, Split, UpdateTask
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import DAY_MINUTES, Json
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.order import SortBand, due_today_sort_key
from daydraft.domain.time.clock import local

_CLEARED: dict[str, Json] = {"start": {"start": None, "end": None}, "waits_for": {"depends_on": ()}}


def stored_task(editor: DraftEditor, ref: str) -> tuple[Task, str | None]:
    """Return the open task that a ref names and its goal's id. A new card's task is stored first."""
    key = key_of(editor, ref)
    card, candidate = editor.card_for(key), editor.candidates.get(key)
    if card and card.task_id is None:
        new = decisions.task_of(editor, card).model_copy(update={"planned_for": card.date})
        editor.rekey(card, new.id)
        editor.put_task(new.id, None, new)
    owner = card or candidate
    task = editor.snapshot.task(owner.task_id, owner.plan_id) if owner else None
    if not (owner and task and task.is_open):
        raise Refused("not_a_task")
    return task, owner.plan_id


def update(editor: DraftEditor, change: UpdateTask) -> None:
    task, plan_id = stored_task(editor, change.ref)
    fields: Json = {}
    for name in change.clear:
        fields |= _CLEARED.get(name, {name: None})
    plain = ("title", "due", "priority", "planned_for", "not_before", "project")
    fields |= {name: getattr(change, name) for name in plain if getattr(change, name) is not None}
    if change.minutes_left:
        fields["minutes"] = task.minutes_done + change.minutes_left
    if change.start:
        start = local(change.start, editor.settings)
        end = (
            start + (local(task.end, editor.settings) - local(task.start, editor.settings))
            if task.start and task.end
            else None
        )
        fields |= {"start": start, "end": end, "planned_for": start.date()}
    if change.tags:
        fields["tags"] = tuple(dict.fromkeys((*task.tags, *change.tags)))
    if change.waits_for:
        firsts = (_prerequisite(editor, ref, task, plan_id) for ref in change.waits_for)
        fields["depends_on"] = tuple(dict.fromkeys((*fields.get("depends_on", task.depends_on), *firsts)))
    save(editor, task, plan_id, fields)


def log(editor: DraftEditor, ref: str, minutes: int, day: dt.date) -> None:
    task, plan_id = stored_task(editor, ref)
    key, worked = task_key(task.id, plan_id), work.log_work(task, minutes, day)
    card = editor.card_for(key)
    if day < editor.draft.date and not (card and card.started):
        # This is the time of a clock that was left running.
        worked.status = "todo"
    editor.put_task(task.id, plan_id, worked)
    editor.draft.logged.append(LoggedWork(key=key, date=day, minutes=minutes))
    if card and card.status == "accepted" and card.seen:
        card.seen = card.seen.model_copy(update={"minutes_done": card.seen.minutes_done + minutes})
        left = (card.minutes_left or 0) - minutes
        card.minutes_left = left if left > card.minutes else None
    editor.report("saved.logged", title=task.title, time=editor.format_duration(minutes))
    _refresh_card(editor, key, {"minutes"})


def split(editor: DraftEditor, order: Split) -> None:
    card = editor.card_for(key_of(editor, order.ref))
    if card and card.status == "accepted" and not decisions.check_editable(editor, card):
        return
    task, plan_id = stored_task(editor, order.ref)
    if task.repeat:
        raise Refused("repeats")
    left, guessed = durations.minutes_left(task)
    share = max(WRAP_UP_MINUTES, left // len(order.steps))
    steps = [step.model_copy(update={"minutes": step.minutes or share}) for step in order.steps]
    inherited = task.model_dump(include={"priority", "tags", "project", "due"}) | {"parent": task.id}
    parts = add_chain(editor, steps, plan_id, task.id, task.depends_on, inherited)
    # The steps now hold the work, so the task keeps only what they leave over.
    rest = left - sum(part.minutes or 0 for part in parts)
    rest = WRAP_UP_MINUTES if guessed or rest < durations.SHORTEST_SLICE else rest
    after = {
        "minutes": task.minutes_done + rest,
        "status": "todo",
        "depends_on": (*task.depends_on, parts[-1].id),
    }
    editor.put_task(task.id, plan_id, task.model_copy(update=after))
    editor.snapshot.waits[task_key(task.id, plan_id)] = [task_key(parts[-1].id, plan_id)]
    editor.refresh_candidates()
    if card and card.status == "editable":
        editor.remove(card)
    editor.report("saved.split", title=task.title, steps=" → ".join(part.title for part in parts))
    why = editor.say("saved.step_of", title=task.title)
    for place, part in enumerate(parts[: order.today]):
        step = edits.add(editor, Edit(op="add", ref=task_key(part.id, plan_id), reason=why))
        if step and card:
            step.sort_key = card.sort_key + place / 10_000


def add_chain(
    editor: DraftEditor,
    steps: list[ChainStep],
    plan_id: str | None,
    seed: str,
    after: tuple[str, ...],
    fields: Json,
) -> list[Task]:
    """Store tasks of which each waits for the one before. Their ids follow from the seed, for replay."""
    made: list[Task] = []
    for place, step in enumerate(steps):
        id_ = f"n{digest(seed, editor.draft.session_id, editor.draft.revision, place, step.title, length=7)}"
        firsts = (made[-1].id,) if made else after
        made.append(Task(id=id_, **dict(step), depends_on=firsts, created_on=editor.today, **fields))
        keys = (task_key(first, plan_id) for first in firsts)
        editor.snapshot.waits[task_key(id_, plan_id)] = [key for key in keys if key in editor.candidates]
        editor.put_task(id_, plan_id, made[-1])
    return made


def save(editor: DraftEditor, task: Task, plan_id: str | None, fields: Json) -> None:
    """Write the fields that differ, report them, and bring an editable card up to date."""
    changed = {name: value for name, value in fields.items() if getattr(task, name) != value}
    if not changed:
        return
    after, key = Task.model_validate(dict(task) | changed), task_key(task.id, plan_id)
    if "depends_on" in changed:
        named = ((task_key(id_, plan_id), task_key(id_)) for id_ in after.depends_on)
        editor.snapshot.waits[key] = [
            k for keys in named for k in dict.fromkeys(keys) if k in editor.candidates
        ]
    editor.put_task(task.id, plan_id, after)
    details = filter(None, (_describe(editor, name, after, key) for name in changed))
    editor.report("saved.task", title=task.title, details=editor.say("change.comma").join(details))
    _refresh_card(editor, key, set(changed))


def _prerequisite(editor: DraftEditor, ref: str, task: Task, plan_id: str | None) -> str:
    if (resolved := resolve(editor, ref)) is None:
        raise Refused("unknown_ref", ref=ref)
    first, its_plan = stored_task(editor, resolved)
    candidate = editor.candidates[task_key(first.id, its_plan)]
    before = {other.key for other in (candidate, *prerequisites(candidate, editor.candidates))}
    if task_key(task.id, plan_id) in before or its_plan not in (None, plan_id):
        raise Refused("cannot_wait", title=first.title)
    return first.id


def _describe(editor: DraftEditor, name: str, task: Task, key: str) -> str:
    value = getattr(task, name)
    if name == "end":
        return ""
    if name == "priority":
        return editor.say(f"priority.{value}")
    if not value:
        return editor.say(f"saved.no_{name}")
    if name == "minutes":
        value = editor.format_duration(value - task.minutes_done)
    elif name == "depends_on":
        value = ", ".join(editor.candidates[first].title for first in editor.snapshot.waits[key])
    elif isinstance(value, dt.date):
        value = editor.format_date(value)
    return editor.say(f"saved.{name}", value=", ".join(value) if isinstance(value, tuple) else value)


def _refresh_card(editor: DraftEditor, key: str, changed: set[str]) -> None:
    card, candidate = editor.card_for(key), editor.candidates.get(key)
    if card is None or candidate is None or card.status == "accepted":
        return
    if task := editor.snapshot.task(card.task_id, card.plan_id):
        card.seen = occurrences.seen_on(task, card.date, editor.settings, task.minutes_done - card.spent)
    for name in changed & {"title", "priority", "due", "tags", "project", "repeat"}:
        setattr(card, name, getattr(candidate, name))
    card.after = candidate.waits
    if "due" in changed:
        due_today = due_today_sort_key(card.due, WEIGHT[card.priority], editor)
        card.needed, card.custom_reason = 0, ""
        card.sort_key = due_today or max(card.sort_key, SortBand.ASKED)
    if "minutes" in changed:
        longest = durations.LONGEST_SLICE if card.is_suggestion else DAY_MINUTES
        editor.resize(card, min(candidate.minutes, card.minutes if card.minutes_left else longest))
        card.guessed, card.needed = candidate.guessed, min(card.needed, card.minutes)
    if card.status == "editable" and _no_longer_today(editor, card, changed):
        editor.remove(card)


def _no_longer_today(editor: DraftEditor, card: DraftCard, changed: set[str]) -> bool:
    candidate = editor.candidates[card.key]
    if "depends_on" in changed and not all(map(editor.card_for, candidate.waits)):
        return card.is_suggestion
    moved = candidate.hold in ("not_yet", "fixed") or (candidate.date or card.date) > card.date
    return moved and bool(changed & {"planned_for", "not_before", "start"})
