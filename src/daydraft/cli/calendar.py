"""The days around today: `week`, `review` and `away`."""

from dataclasses import replace
from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.opening import library_on, open_library, open_planner
from daydraft.cli.options import options
from daydraft.cli.terminal import plain, report
from daydraft.cli.turns import DraftSession
from daydraft.cli.views import review as review_view
from daydraft.cli.views import week as week_view
from daydraft.cli.views.layout import Row, section
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import DayPart


def week(
    days: Annotated[int, typer.Option(metavar="N", help="How many days, up to 14.")] = 7,
    apply: Annotated[str | None, typer.Option(metavar="WAY", help="Take a way out, by its number.")] = None,
) -> None:
    """Show each coming day's load, what will not fit, and the cheapest ways out."""
    with open_planner() as planner:
        planner.refresh_links()
        turns, applied = DraftSession(planner, None, None, follow=False), []
        if apply:
            way = turns.library.calendar.way_out(apply, days)
            result = planner.apply(way.operations)
            if result.error or options().json:
                return turns.finish(result, "changes")
            applied = [Row(plain("→ ", "green"), plain(change.message)) for change in result.changes]
            turns.reload()
        shown = turns.library.calendar.week(days)
        return report(shown, *week_view.week(shown, turns.fmt), *section(applied))


def review(
    days: Annotated[int, typer.Option(metavar="N", help="How many days, up to 90.")] = 7,
    until: Annotated[
        str | None, typer.Option(metavar="DAY", help="The last of them. Default: today.")
    ] = None,
) -> None:
    """Show how the past days went: done against planned, estimates, projects, goals, and what slips."""
    with open_library() as library:
        fmt = flags.formatter_for(library)
        shown = library.calendar.review(days, flags.date(until, fmt) if until else None)
    report(shown, *review_view.review(shown, fmt))


def away(
    first: Annotated[
        str | None, typer.Argument(metavar="[FIRST]", help='Such as "thursday". Without it, they are listed.')
    ] = None,
    last: Annotated[str | None, typer.Argument(metavar="[LAST]", help="Default: the first.")] = None,
    morning: Annotated[bool, typer.Option("--morning", help="Only until noon.")] = False,
    afternoon: Annotated[bool, typer.Option("--afternoon", help="Only from noon.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="You work on these days after all.")] = False,
) -> None:
    """Enter days with no working time. Deadlines are planned around them."""
    part: DayPart = "all" if morning == afternoon else "morning" if morning else "afternoon"
    with open_library() as library:
        fmt = flags.formatter_for(library, first or "")
        if first is None:
            if remove or morning or afternoon:
                raise DaydraftError("invalid_input", fmt("away.needs_day"))
            listed = library.calendar.away()
            return report({"away": listed}, *week_view.away(listed, fmt))
        begins = flags.date(first, fmt)
        ends = flags.date(last, fmt) if last else begins
        if last and ends < begins and not any(map(str.isdigit, last)):
            # In "friday monday", the Monday is the one after that Friday.
            ends = flags.date(last, replace(fmt, today=begins))
        listed = library.calendar.set_away(begins, ends, part, back=remove)
        calendar = library_on(library.store).calendar
        short = calendar.week(with_ways_out=False).will_not_fit
        meetings = [] if remove else calendar.meetings_during(begins, ends, part)
    return report(
        {"away": listed, "will_not_fit": short, "meetings": meetings},
        *week_view.away(listed, fmt),
        *week_view.meetings_missed(meetings, fmt),
        *week_view.at_risk(short, fmt),
    )
