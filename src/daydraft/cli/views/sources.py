"""Tasks and templates as lists."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from daydraft.cli.common import clean, plain
from daydraft.cli.views.layout import Row, padded, widest
from daydraft.cli.views.phrases import Formatter, dotted
from daydraft.domain.models.tasks import Task, Template
from daydraft.domain.time import clock

_LONGEST_ID = 13


def tasks(listed: Sequence[Task], voice: Formatter) -> Iterator[Row]:
    """A long imported id is cut short; its beginning is enough to name the task."""
    ids = [clean(task.id)[:_LONGEST_ID] for task in listed]
    width = widest(ids)
    for task, id_ in zip(listed, ids, strict=True):
        late = task.is_open and task.due and clock.date_of(task.due, voice.settings) < voice.today
        body = Text.assemble(
            (clean(task.title), "" if task.is_open else "dim"),
            "  ",
            (clean(_details(task, voice)), "red" if late else "dim"),
        )
        yield Row(Text(f"{padded(id_, width)}  ", "cyan"), body)


def task_in_full(task: Task, voice: Formatter) -> Iterator[Row]:
    yield from tasks([task], voice)
    yield from (Row("    ", plain(line)) for line in task.notes.splitlines())


def _details(task: Task, voice: Formatter) -> str:
    length = voice.length(task.minutes) if task.minutes else ""
    if task.minutes_done:
        key = "task.done_of" if length else "task.worked"
        length = voice(key, done=voice.length(task.minutes_done), whole=length)
    hidden = task.not_before and task.not_before > voice.today
    return dotted(
        task.status != "todo" and voice(f"status.{task.status}"),
        task.due and voice("task.due", when=voice.moment(task.due)),
        task.start and voice.moment(task.start),
        task.planned_for and not task.start and voice("task.planned", when=voice.day(task.planned_for)),
        task.slot not in (None, "anytime") and not task.start and voice(f"slot.{task.slot}"),
        hidden and task.not_before and voice("task.not_before", when=voice.day(task.not_before)),
        task.repeat and voice.repeat(task.repeat),
        length,
        task.priority != "medium" and voice(f"priority.{task.priority}"),
        task.depends_on
        and voice("task.after", ids=voice.listed([id_[:_LONGEST_ID] for id_ in task.depends_on])),
        task.blocked and voice("task.blocked", reason=task.blocked),
        task.project and f"+{task.project}",
        " ".join(f"#{tag}" for tag in task.tags),
    )


def template(shown: Template, voice: Formatter) -> Iterator[Row]:
    if shown.owner == "official":
        applies = voice("template.official")
    elif shown.repeat:
        applies = voice.repeat(shown.repeat)
    else:
        applies = voice("repeat.daily" if shown.auto_apply else "template.on_request")
    lead = plain(f"{shown.id[:_LONGEST_ID]}  ", "cyan")
    yield Row(lead, Text.assemble((clean(shown.title), "bold"), "  ", (clean(applies), "dim")))
    for place, item in enumerate(shown.items, 1):
        when = f"{item.start:%H:%M}" if item.start else item.slot and voice(f"slot.{item.slot}")
        about = dotted(when, item.minutes and voice.length(item.minutes))
        yield Row(f"{' ' * lead.cell_len}{place}. ", Text.assemble(clean(item.title), "  ", (about, "dim")))
