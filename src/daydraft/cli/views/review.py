"""How the past days went."""

from rich.text import Text

from daydraft.cli.terminal import plain
from daydraft.cli.views.formatter import Formatter, join_parts
from daydraft.cli.views.layout import Lines, Row, bar, padded, section, widest
from daydraft.domain.models.review import Review

_AS_ESTIMATED = 0.1


def review(shown: Review, fmt: Formatter) -> Lines:
    title = fmt("week.title", first=fmt.short_day(shown.first), last=fmt.short_day(shown.last))
    total = fmt(
        "review.total", done=shown.done, planned=shown.planned, length=fmt.length(shown.spent_minutes)
    )
    yield Row("", plain(title, "bold"), plain(total, "dim"))
    parts = {
        "days": _days(shown, fmt),
        "estimates": _estimates(shown, fmt),
        "projects": _projects(shown, fmt),
        "goals": _goals(shown, fmt),
        "slipping": [
            Row("  ", plain(s.title), fmt.text("review.times", "yellow", times=s.times))
            for s in shown.slipping
        ],
    }
    if not parts["days"]:
        yield from section([fmt.line("review.nothing", "dim")])
    for name, rows in parts.items():
        yield from section([fmt.line(f"review.{name}", "bold"), *rows] if rows else [])


def _days(shown: Review, fmt: Formatter) -> list[Row]:
    days = [day for day in shown.days if day.planned or day.unplanned or day.spent_minutes]
    width, scale = (
        widest([fmt.short_day(day.date) for day in days]),
        max([1, *(day.planned for day in days)]),
    )
    rows = []
    for day in days:
        counts = join_parts(
            day.planned and fmt("review.done", done=day.done, planned=day.planned),
            day.unplanned and fmt("review.unplanned", count=day.unplanned),
        )
        body = bar(day.done, day.planned, scale, "green").append(f"  {counts}")
        time = fmt(
            "review.spent", spent=fmt.length(day.spent_minutes), planned=fmt.length(day.planned_minutes)
        )
        rows.append(Row(f"  {padded(fmt.short_day(day.date), width)}  ", body, plain(time, "dim")))
    return rows


def _estimates(shown: Review, fmt: Formatter) -> list[Row]:
    rows = []
    if (pace := shown.pace) is not None:
        key = "as_estimated" if abs(pace - 1) < _AS_ESTIMATED else "slower" if pace > 1 else "faster"
        rows.append(Row("  ", fmt.text(f"review.{key}", percent=round(abs(pace - 1) * 100))))
    for entry in shown.estimates:
        tail = f"{fmt.length(entry.estimate_minutes)} → {fmt.length(entry.spent_minutes)}"
        rows.append(
            Row(
                "  ",
                plain(entry.title, "dim"),
                plain(tail, "yellow" * (entry.spent_minutes > entry.estimate_minutes)),
            )
        )
    return rows


def _projects(shown: Review, fmt: Formatter) -> list[Row]:
    return [
        Row(
            Text.assemble("  ", bar(entry.minutes, 0, shown.projects[0].minutes, "cyan"), "  "),
            plain(entry.project or fmt("review.no_project"), "" if entry.project else "dim"),
            plain(fmt.length(entry.minutes), "dim"),
        )
        for entry in shown.projects
    ]


def _goals(shown: Review, fmt: Formatter) -> list[Row]:
    rows = []
    for goal in shown.goals:
        lead = Text.assemble("  ", bar(goal.steps_done, goal.steps_total, goal.steps_total, "green"), "  ")
        facts = join_parts(
            fmt(
                "review.steps", done=goal.steps_done, total=goal.steps_total, recent=goal.steps_done_in_period
            ),
            goal.projected_finish and fmt("review.finish", day=fmt.day(goal.projected_finish)),
            goal.late and goal.due and fmt("review.late", day=fmt.day(goal.due)),
        )
        rows += [
            Row(lead, plain(goal.title)),
            Row(" " * lead.cell_len, plain(facts, "yellow" if goal.late else "dim")),
        ]
    return rows
