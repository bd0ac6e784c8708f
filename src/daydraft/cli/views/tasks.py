"""Tasks and templates as lists."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from daydraft.cli.terminal import clean, plain
from daydraft.cli.views.formatter import Formatter, join_parts
from daydraft.cli.views.layout import Row, padded, widest
from daydraft.domain.models.tasks import Task, Template
from daydraft.domain.time import clock

_LONGEST_ID = 13


def tasks(listed: Sequence[Task], fmt: Formatter) -> Iterator[Row]:
    """A long imported id is cut short; its beginning is enough to name the task."""
    ids = [clean(task.id)[:_LONGEST_ID] for task in listed]
    width = widest(ids)
    for task, id_ in zip(listed, ids, strict=True):
        late = task.is_open and task.due and clock.date_of(task.due, fmt.settings) < fmt.today
        body = Text.assemble(
            (clean(task.title), "" if task.is_open else "dim"),
            "  ",
            (clean(_details(task, fmt)), "red" if late else "dim"),
        )
        yield Row(Text(f"{padded(id_, width)}  ", "cyan"), body)


def task_in_full(task: Task, fmt: Formatter) -> Iterator[Row]:
    yield from tasks([task], fmt)
    yield from (Row("    ", plain(line)) for line in task.notes.splitlines())


def _details(task: Task, fmt: Formatter) -> str:
    length = fmt.length(task.minutes) if task.minutes else ""
    if task.minutes_done:
        key = "task.done_of" if length else "task.worked"
        length = fmt(key, done=fmt.length(task.minutes_done), whole=length)
    hidden = task.not_before and task.not_before > fmt.today
    return join_parts(
        task.status != "todo" and fmt(f"status.{task.status}"),
        task.due and fmt("task.due", when=fmt.moment(task.due)),
        task.start and fmt.moment(task.start),
        task.planned_for and not task.start and fmt("task.planned", when=fmt.day(task.planned_for)),
        task.slot not in (None, "anytime") and not task.start and fmt(f"slot.{task.slot}"),
        hidden and task.not_before and fmt("task.not_before", when=fmt.day(task.not_before)),
        task.repeat and fmt.repeat(task.repeat),
        length,
        task.priority != "medium" and fmt(f"priority.{task.priority}"),
        task.depends_on and fmt("task.after", ids=fmt.listed([id_[:_LONGEST_ID] for id_ in task.depends_on])),
        task.blocked and fmt("task.blocked", reason=task.blocked),
        task.project and f"+{task.project}",
        " ".join(f"#{tag}" for tag in task.tags),
    )


def template(shown: Template, fmt: Formatter) -> Iterator[Row]:
    if shown.owner == "official":
        applies = fmt("template.official")
    elif shown.repeat:
        applies = fmt.repeat(shown.repeat)
    else:
        applies = fmt.repeat("FREQ=DAILY") if shown.auto_apply else fmt("template.on_request")
    lead = plain(f"{shown.id[:_LONGEST_ID]}  ", "cyan")
    yield Row(lead, Text.assemble((clean(shown.title), "bold"), "  ", (clean(applies), "dim")))
    for place, item in enumerate(shown.items, 1):
        when = f"{item.start:%H:%M}" if item.start else item.slot and fmt(f"slot.{item.slot}")
        about = join_parts(when, item.minutes and fmt.length(item.minutes))
        yield Row(f"{' ' * lead.cell_len}{place}. ", Text.assemble(clean(item.title), "  ", (about, "dim")))
