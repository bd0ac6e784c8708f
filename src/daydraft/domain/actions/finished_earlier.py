"""Finishing a task on a day before the draft's, which takes no card and no time of this one."""

import datetime as dt

from daydraft.domain.actions import task_changes, work
from daydraft.domain.actions.catch_up import catch_up
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.time import recurrence


def finish(editor: DraftEditor, ref: str, day: dt.date) -> None:
    task, plan_id = task_changes.stored_task(editor, ref)
    day = min(day, editor.today)
    if task.repeat and task.completed_on and task.completed_on >= day:
        editor.warn("already_done", "warn.done_for_the_day", title=task.title)
        return
    after = work.finish(task, day, editor.settings)
    own = recurrence.own_date(task, editor.settings)
    if task.repeat and recurrence.is_frequent(task.repeat) and own and own > day:
        # Yesterday's run is not today's.
        after = task.model_copy(update={"completed_on": day})
    worked_on = max(day, task.worked_on or day)
    editor.put_task(task.id, plan_id, after.model_copy(update={"worked_on": worked_on}))
    editor.report(
        "saved.task", title=task.title, details=editor.say("note.finished_on", day=editor.format_date(day))
    )
    catch_up(editor)
