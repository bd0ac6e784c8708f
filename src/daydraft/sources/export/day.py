"""The day's plan as a Markdown checklist, todo.txt or iCalendar."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from daydraft.domain.models.cards import Card, Locked
from daydraft.domain.models.keys import new_task_id
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.timetable import Block
from daydraft.domain.time.clock import at, local
from daydraft.sources import places
from daydraft.sources.formats import markdown, todotxt

if TYPE_CHECKING:
    from icalendar import Component

DayFormat = Literal["markdown", "todotxt", "ics"]

ALARM = dt.timedelta(minutes=10)
_MARKDOWN = re.compile(rf"[\\`*_\[\]<>#~|$&%^={markdown.EMOJI}]|(?<=:):")


def export_day(
    format: DayFormat,
    date: dt.date,
    cards: Sequence[Card],
    locked: Sequence[Locked],
    settings: Settings,
    timeline: Sequence[Block] = (),
) -> str:
    """The cards that are not dismissed, and what is fixed on that day."""
    shown = [card for card in cards if card.status != "dismissed"]
    on_cards = {card.task_id for card in shown if card.task_id}
    fixed = [item for item in locked if item.task_id not in on_cards]
    if format == "ics":
        return _calendar(date, shown, fixed, settings, timeline)
    return {"markdown": _markdown, "todotxt": _todotxt}[format](date, shown, fixed, settings)


def _markdown(date: dt.date, cards: list[Card], locked: list[Locked], settings: Settings) -> str:
    lines = [f"# {date}", ""]
    for item in locked:
        text = _span(item.start, item.end, settings) + escaped(item.title)
        # A meeting gets no box, so that reading the file back does not make a task of it.
        lines.append(f"- [ ] {text} ⏳ {date}" if item.task_id else f"- {text}")
    for card in cards:
        words = [
            f"- [{ {'done': 'x', 'doing': '/'}.get(card.progress, ' ') }]",
            _span(*_times(card, settings), settings) + escaped(card.title),
            "" if card.start else f"[duration:: {card.minutes}m]",
            {"high": "⏫", "low": "🔽"}.get(card.priority, ""),
            f"⏳ {card.date}",
            f"📅 {_due_day(card, settings)}" if card.due else "",
        ]
        lines.append(" ".join(filter(None, words)))
    return "\n".join([*lines, ""])


def _todotxt(date: dt.date, cards: list[Card], locked: list[Locked], settings: Settings) -> str:
    def line(done: bool, priority: str, text: str, *keys: str) -> str:
        # The date in front keeps a title that starts with "x " or "(A) " a title.
        opening = f"x {date} {date}" if done else f"{priority}{date}"
        return " ".join(filter(None, [opening, todotxt.KEY.sub(r"\1: \2", _one_line(text)), *keys])) + "\n"

    fixed = [line(False, "", _span(i.start, i.end, settings) + i.title) for i in locked if i.task_id]
    return "".join(fixed) + "".join(
        line(
            card.progress == "done",
            {"high": "(A) ", "medium": "(B) ", "low": "(C) "}[card.priority],
            _span(*_times(card, settings), settings) + card.title,
            "+" + _label(card.project) if card.project else "",
            *(f"@{_label(tag)}" for tag in card.tags if tag.strip()),
            f"due:{_due_day(card, settings)}" if card.due else "",
            f"t:{card.date}" if card.date > date else "",
            f"min:{card.minutes}",
        )
        for card in cards
    )


def _calendar(
    date: dt.date, cards: list[Card], locked: list[Locked], settings: Settings, timeline: Sequence[Block]
) -> str:
    """Each block is an event. Meetings are left out: they are in the user's calendar already."""
    from icalendar import Calendar

    calendar = Calendar()
    calendar.add("prodid", "-//Daydraft//Day plan//EN")
    calendar.add("version", "2.0")
    for item in (item for item in locked if item.task_id):
        spans: list[tuple[dt.datetime | None, dt.datetime | None]] = [
            (part.start, part.end) for part in item.blocks_in(timeline)
        ] or [(item.start, item.end)]
        for number, span in enumerate(spans, 1):
            start, end = (moment and local(moment, settings) for moment in span)
            calendar.add_component(
                _component(date, f"{item.task_id} {number}", item.title, start, end, False)
            )
    for card in cards:
        name = _name(card)
        blocks = [block for block in timeline if block.card_id == card.id]
        for block in blocks:
            span = local(block.start, settings), local(block.end, settings)
            title = card.title + f" ({block.part}/{block.parts})" * (block.parts > 1)
            event = _component(card.date, f"{name} {block.part}", title, *span, False)
            event.add("status", "CONFIRMED" if card.status == "accepted" else "TENTATIVE")
            calendar.add_component(_described(event, card))
        if not blocks:
            calendar.add_component(_without_block(card, f"{name} 1", settings))
    calendar.add_missing_timezones(dt.date(date.year - 1, 1, 1), dt.date(date.year + 2, 1, 1))
    text: str = calendar.to_ical().decode()
    return text


def block_uid(card: Card, part: int) -> str:
    return _uid(card.date, f"{_name(card)} {part}")


def _name(card: Card) -> str:
    """Something new goes by the id that its task will get, so that accepting it changes no UID."""
    return "/".join(filter(None, (card.plan_id, card.task_id or new_task_id(card.date, card.title))))


def _uid(date: dt.date, key: str) -> str:
    """The same in each export of the day, so that a calendar updates its copy."""
    return f"{date:%Y%m%d}{places.digest(key)}@daydraft"


def _without_block(card: Card, key: str, settings: Settings) -> "Component":
    """A card that is done, is for another day, or has no time left for it."""
    part = _component(card.date, key, card.title, *_times(card, settings), card.progress == "done")
    if not card.start:
        part.add("estimated-duration", f"PT{card.minutes}M")
        if due := local(card.due, settings) if isinstance(card.due, dt.datetime) else card.due:
            part.add("due", due)
            # DTSTART must be of DUE's type, and before it.
            del part["dtstart"]
    return _described(part, card)


def _described(part: "Component", card: Card) -> "Component":
    part.add("description", _one_line(card.reason))
    part.add("priority", {"high": 1, "medium": 5, "low": 9}[card.priority])
    return part


def _component(
    date: dt.date, key: str, title: str, start: dt.datetime | None, end: dt.datetime | None, done: bool
) -> "Component":
    """An event with an alarm if it has a time, and otherwise a to-do."""
    from icalendar import Alarm, Event, Todo

    part = Event() if start else Todo()
    part.add("uid", _uid(date, key))
    part.add("dtstamp", dt.datetime.now(dt.UTC).replace(microsecond=0))
    part.add("summary", _one_line(title))
    part.add("dtstart", start or date)
    if not start:
        part.add("status", "COMPLETED" if done else "NEEDS-ACTION")
        return part
    part.add("dtend", end)
    if not done:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", _one_line(title))
        alarm.add("trigger", -ALARM)
        part.add_component(alarm)
    return part


def _times(card: Card, settings: Settings) -> tuple[dt.datetime | None, dt.datetime | None]:
    if card.start is None:
        return None, None
    start = at(card.date, card.start, settings)
    return start, local(start.astimezone(dt.UTC) + dt.timedelta(minutes=card.minutes), settings)


def _span(start: dt.datetime | None, end: dt.datetime | None, settings: Settings) -> str:
    clocks = [f"{local(moment, settings):%H:%M}" for moment in (start, end) if moment]
    return " - ".join(clocks) + " " if start else ""


def _due_day(card: Card, settings: Settings) -> dt.date | None:
    return local(card.due, settings).date() if isinstance(card.due, dt.datetime) else card.due


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _one_line(text))


def _label(text: str) -> str:
    return _one_line(text).replace(" ", "-")
