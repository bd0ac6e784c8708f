"""A change at the source wins for its field; whatever else was done here stays."""

from daydraft.domain.actions.work import finish
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import OPEN, Task
from daydraft.domain.models.values import Json, compact
from daydraft.sources.sync.origins import Origin

DATES = ("due", "planned_for", "not_before", "start", "end")


def merged(seen: Json, now: Json, here: Json) -> Json:
    values = dict(here)
    same_routine = "repeat" in now and now["repeat"] == seen.get("repeat")
    for key in seen.keys() | now.keys():
        was, is_ = seen.get(key), now.get(key)
        if was == is_ or (
            same_routine and key in (*DATES, "completed_on") and _caught_up(key, seen, now, here)
        ):
            continue
        if key == "status" and is_ == "archived" and _was_done_only_here(seen, here):
            continue
        if key == "minutes_done" and (is_ or 0) > (was or 0):
            # Work may have been logged on both sides.
            values[key] = max(now[key], here.get(key, 0))
        elif key in now:
            values[key] = is_
        else:
            values.pop(key, None)
    if same_routine and _own_day(values) != _own_day(here):
        # Finishing it here wrote the old schedule's anchor into the rule.
        values["repeat"] = now["repeat"]
    if (
        same_routine
        and _own_day(values) > _own_day(here)
        and values.get("completed_on") != here.get("completed_on")
    ):
        # The occurrence that this progress belonged to was finished at the source.
        for key in ("minutes_done", "postponed", "status", "planned_for", "not_before"):
            values.pop(key, None)
            values |= {key: now[key]} if key in now else {}
    return values


def started_again(values: Json, new: Origin) -> Json:
    """A routine's line in a new daily note is a new day's work, unless that day's is already done here."""
    if new.seen.get("status", "todo") not in OPEN or str(values.get("completed_on", "")) >= new.scope:
        return values
    progress = ("status", "minutes_done", "postponed", "completed_on")
    return {k: v for k, v in values.items() if k not in progress} | {
        k: new.seen[k] for k in progress if k in new.seen
    }


def is_finished_here(task: Task, seen: Json) -> bool:
    """Closed here, or a repeat moved on by being done here, while the source still has it open."""
    if seen.get("status", "todo") not in OPEN:
        return False
    if not task.is_open:
        return True
    done_since = task.completed_on and str(task.completed_on) > str(seen.get("completed_on", ""))
    return bool(task.repeat and done_since and _own_day(compact(task)) > _own_day(seen))


def as_one_occurrence(task: Task, seen: Json, now: Json, settings: Settings) -> Task:
    """A task finished here before it was known to repeat moves on, or its tick would end the series."""
    is_new_repeat = "repeat" in now and "repeat" not in seen and now.get("status", "todo") in OPEN
    if not (is_new_repeat and task.status == "completed" and task.completed_on):
        return task
    return finish(
        task.model_copy(update={"status": "todo", "completed_on": None}), task.completed_on, settings
    )


def _was_done_only_here(seen: Json, here: Json) -> bool:
    return here.get("status") == "completed" and seen.get("status", "todo") in OPEN


def _caught_up(key: str, seen: Json, now: Json, here: Json) -> bool:
    """The source moved a repeat on, but no further than it has gone here."""
    was, is_, mine = (str(values.get(key, ""))[:10] for values in (seen, now, here))
    return was < is_ < mine and "completed_on" in here


def _own_day(values: Json) -> str:
    return str(values.get("due") or values.get("start") or values.get("planned_for") or "")[:10]
