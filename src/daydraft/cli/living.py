"""Living the day: the checklist, and what happens to it."""

import datetime as dt
from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.terminal import as_text, plain, report
from daydraft.cli.turns import DateOption, DraftSession, SessionOption, open_session
from daydraft.cli.views import day
from daydraft.cli.views.layout import Row
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Task

Leftovers = list[str] | None


def today(
    history: Annotated[
        bool, typer.Option("--history", help="Show how the checklist changed, version by version.")
    ] = False,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Show accepted cards and fixed items as a checklist, with the time left."""
    with open_session(session, date) as turns:
        result = turns.send("today")
        if history and result.planner_session_id and not result.error:
            versions = turns.planner.checklist_versions(result.planner_session_id)
            report(versions, *day.history(versions, turns.fmt))
        else:
            turns.finish(result, "day")


def start(
    card: Annotated[
        list[str] | None, typer.Argument(metavar="[CARD]", help="A number or title. Default: the next card.")
    ] = None,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Start on a card."""
    with open_session(session, date) as turns:
        turns.finish(turns.send_cards("start", card or []), "day")


def done(
    cards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CARD]...", help="Cards, or any task's id or title. Default: the one under way."
        ),
    ] = None,
    spent: Annotated[
        str | None, typer.Option("--spent", "--minutes", metavar="LENGTH", help="How long it took: 40, 1h30.")
    ] = None,
    partly: Annotated[bool, typer.Option("--partly", help="Some is done; the task stays open.")] = False,
    finished: Annotated[
        bool, typer.Option("--finished", help="The whole task is done, not just today's slice.")
    ] = False,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Finish a card, or part of one. A task needs no card, and no draft, to be finished."""
    with open_session(session, date) as turns:
        if partly and finished:
            raise DaydraftError("invalid_input", turns.fmt("error.partly_and_finished"))
        minutes = flags.minutes(spent, turns.fmt) if spent else None
        result = turns.send_cards(
            "done", cards or [], minutes_spent=minutes, partly=partly, finished=finished
        )
        no_draft = result.error and result.error.code == "session_not_found"
        if cards and no_draft and not session and not flags.card_numbers(as_text(cards)):
            turns.planner.refresh_links()
            _finish_tasks(turns, cards, minutes, partly)
        else:
            turns.finish(result, "day")


def _finish_tasks(turns: DraftSession, arguments: list[str], minutes: int | None, partly: bool) -> None:
    fmt = turns.fmt

    def outcome(task: Task) -> str:
        if partly:
            return fmt("task.partly", title=task.title)
        if next_time := task.is_open and (task.due or task.start or task.planned_for):
            return fmt("task.finished_repeat", title=task.title, when=fmt.moment(next_time))
        return fmt("task.finished", title=task.title)

    tasks = flags.first_found(
        arguments, lambda refs: turns.library.tasks.finish(refs, spent=minutes, partly=partly)
    )
    report({"tasks": tasks, "error": None}, *(Row("", plain(outcome(task))) for task in tasks))


def block(
    reason: Annotated[
        list[str], typer.Argument(metavar="[CARD] REASON", help="Without a card, the one under way.")
    ],
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Say what is in the way: `block 2 "waiting for the figures"`. A step that removes it is proposed."""
    first = reason[0]
    # Unquoted English words are all reason; Chinese has no spaces but between arguments.
    separate = flags.card_numbers(first) or not first.isascii() or any(" " in part for part in reason)
    card, why = (reason[:1], reason[1:]) if separate and len(reason) > 1 else ([], reason)
    with open_session(session, date) as turns:
        if not card and flags.card_numbers(first) and len(reason) == 1:
            raise DaydraftError("invalid_input", turns.fmt("error.needs_reason", card=first))
        turns.finish(turns.send_cards("block", card, reason=as_text(why)), "day")


def replan(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]", help='Such as "the meeting ran an hour over".')
    ] = None,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Say what happened, and see what follows. No accepted card changes by itself."""
    with open_session(session, date) as turns:
        turns.finish(turns.send("replan", latest_user_instruction=as_text(text)), "day")


def close(
    tomorrow: Annotated[
        Leftovers, typer.Option(metavar="CARD", help='Plan it for tomorrow; or "all".')
    ] = None,
    finished: Annotated[
        Leftovers, typer.Option("--done", metavar="CARD", help="It got done after all.")
    ] = None,
    drop: Annotated[Leftovers, typer.Option(metavar="CARD", help="Give it up.")] = None,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Review the day and settle its leftovers. By default they carry over, as they do if you never close."""
    leftovers = {
        ref: fate
        for fate, cards in (("tomorrow", tomorrow), ("done", finished), ("drop", drop))
        for card in cards or ()
        for ref in flags.interpretations([card])[0]
    }
    with open_session(session, date) as turns:
        named = turns.date or turns.fmt.today
        if named > turns.fmt.today and flags.is_weekday_name(date or "") and not turns.current_session():
            # On Monday, "friday" is the day that was left open.
            turns.date = named - dt.timedelta(weeks=1)
        turns.finish(turns.send("close", leftovers=leftovers), "day")
