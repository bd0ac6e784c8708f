"""The coming days, what will not fit in them, and days away."""

import datetime as dt

from rich.text import Text

from daydraft.cli.terminal import clean, plain
from daydraft.cli.views.formatter import Formatter, join_parts
from daydraft.cli.views.layout import Lines, Row, bar, padded, section, widest
from daydraft.domain.models.settings import TimeAway
from daydraft.domain.models.week import Engagement, Overdue, Shortfall, Week, WeekDay
from daydraft.domain.time.clock import date_of

_MOST_NAMED = 5
_MOST_OVERDUE = 8


def week(shown: Week, fmt: Formatter) -> Lines:
    days = shown.days
    planned, free = (
        fmt.length(sum(getattr(day, name) for day in days))
        for name in ("planned_minutes", "available_minutes")
    )
    title = fmt("week.title", first=fmt.short_day(days[0].date), last=fmt.short_day(days[-1].date))
    yield Row("", plain(title, "bold"), fmt.text("draft.load", "dim", planned=planned, available=free))
    width = widest([fmt.short_day(day.date) for day in days])
    scale = max(max(day.available_minutes, day.planned_minutes) for day in days)
    for day in days:
        yield ""
        yield from _day(day, fmt, width, scale)
    if shown.overdue:
        yield from section([fmt.line("week.overdue", "bold")])
        yield from (_overdue(entry, fmt) for entry in shown.overdue[:_MOST_OVERDUE])
        if shown.overdue[_MOST_OVERDUE:]:
            yield fmt.line("week.more_overdue", "dim")
    if not shown.will_not_fit:
        yield from section([fmt.line("week.rest_fits" if shown.overdue else "week.all_fits", "green")])
        return
    yield from section([fmt.line("week.will_not_fit", "bold")])
    for entry in shown.will_not_fit:
        yield _shortfall(entry, fmt)
        yield from (
            Row(plain(f"  {way.number:>2}  ", "bold cyan"), plain(way.label)) for way in entry.ways_out
        )
    if any(entry.ways_out for entry in shown.will_not_fit):
        yield from section(
            [fmt.line("week.apply_hint", "dim", flag=f" --days {len(days)}" * (len(days) != 7))]
        )


def at_risk(entries: list[Shortfall], fmt: Formatter) -> Lines:
    if entries:
        yield from section([*(_shortfall(entry, fmt) for entry in entries), fmt.line("away.see_week", "dim")])


def meetings_missed(meetings: list[Engagement], fmt: Formatter) -> Lines:
    names = [f"{fmt.moment(one.start)} {one.title}" for one in meetings if one.start]
    if names:
        names[_MOST_NAMED:] = ["…"] * (len(names) > _MOST_NAMED)
        yield from section([fmt.line("away.meetings", "yellow", titles=fmt.listed(names))])


def away(listed: list[TimeAway], fmt: Formatter) -> Lines:
    yield fmt.line("away.heading", "bold") if listed else fmt.line("away.none", "dim")
    for entry in listed:
        days = " – ".join(dict.fromkeys(map(fmt.short_day, (entry.first, entry.last))))
        yield Row("  ", plain(join_parts(days, entry.part != "all" and fmt(f"slot.{entry.part}"))))


def _day(day: WeekDay, fmt: Formatter, width: int, scale: int) -> Lines:
    lead = plain(
        f"{padded(fmt.short_day(day.date), width)}  ", "dim" if day.kind in ("free", "away") else "bold"
    )
    indent, body = " " * lead.cell_len, Text()
    if day.planned_minutes or (day.available_minutes and day.kind not in ("free", "holiday")):
        is_over = day.planned_minutes > day.available_minutes
        body = bar(day.planned_minutes, day.available_minutes, scale, "yellow" if is_over else "cyan")
        body.append(
            "  "
            + fmt(
                "week.load", planned=fmt.length(day.planned_minutes), free=fmt.length(day.available_minutes)
            )
        )
    else:
        body = plain(day.label or fmt("week.free" if day.kind == "free" else "week.no_time"), "dim")
    meetings = day.meeting_minutes and fmt("week.meetings", length=fmt.length(day.meeting_minutes))
    yield Row(lead, body, plain(join_parts(day.label not in body.plain and day.label, meetings), "dim"))
    dated = [work for work in day.work if work.due]
    for work in dated:
        assert work.due
        due = fmt("week.due", when=_when(work.due, day.date, fmt))
        tail = f"{due}  {padded(fmt.length(work.minutes), 10, right=True)}"
        yield Row(indent, plain(work.title), plain(tail, "dim"))
    if others := [work for work in day.work if not work.due]:
        names = [work.title for work in others[:_MOST_NAMED]] + ["…"] * (len(others) > _MOST_NAMED)
        yield Row(
            indent, plain(fmt.listed(names), "dim"), plain(fmt.length(sum(w.minutes for w in others)), "dim")
        )
    if day.engagements:
        yield Row(indent, plain(fmt.listed([_engagement(one, fmt) for one in day.engagements]), "dim"))
    if day.warning:
        yield Row(indent, plain(day.warning, "yellow"))
    if missed := [due.title for due in day.due if due.at_risk]:
        yield Row(indent, Text(clean(fmt("week.missed", titles=fmt.listed(missed))), "yellow"))


def _when(due: dt.date, day: dt.date, fmt: Formatter) -> str:
    date = date_of(due, fmt.settings)
    name = fmt.weekday(date) if 0 <= (date - fmt.today).days < 7 - fmt.today.weekday() else fmt.day(date)
    return f"{name} {fmt.time(due)}" if isinstance(due, dt.datetime) and date == day else name


def _engagement(one: Engagement, fmt: Formatter) -> str:
    return f"{fmt.time(one.start) if one.start else fmt(f'slot.{one.slot}')} {one.title}"


def _overdue(entry: Overdue, fmt: Formatter) -> Row:
    message = fmt(
        "week.late_done" if entry.done_on else "week.late_partly" if entry.planned_minutes else "week.late",
        title=entry.title,
        when=fmt.moment(entry.due),
        length=fmt.length(entry.minutes),
        planned=fmt.length(entry.planned_minutes),
        day=entry.done_on and fmt.day(entry.done_on),
    )
    return Row(Text("! ", "bold yellow"), plain(message, "yellow"))


def _shortfall(entry: Shortfall, fmt: Formatter) -> Row:
    message = fmt(
        "week.short", title=entry.title, when=fmt.moment(entry.due), length=fmt.length(entry.short_minutes)
    )
    return Row(Text("! ", "bold yellow"), plain(message, "yellow"))
