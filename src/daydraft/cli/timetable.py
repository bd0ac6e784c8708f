"""The day in clock time: `timeline`, `pin` and `meeting`."""

import datetime as dt
import re
from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.terminal import as_text
from daydraft.cli.turns import DateOption, SessionOption, open_session
from daydraft.cli.views.formatter import Formatter
from daydraft.domain.actions.find import card_number, find_by_title
from daydraft.domain.models.errors import DaydraftError
from daydraft.state.result import Result

_CLOCK = re.compile(r"(\d\d?)(?:[:.：]([0-5]\d))?\s*(am|pm|点)?", re.IGNORECASE)


def timeline(date: DateOption = None, session: SessionOption = None) -> None:
    """Show the day in clock order, and why each block is where it is."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send("show"), "timeline")


def pin(
    card: Annotated[str, typer.Argument(metavar="CARD", help="A number or title.")],
    time: Annotated[
        str | None, typer.Argument(metavar="[TIME]", help="Such as 14:30. Default: where it is.")
    ] = None,
    part: Annotated[int | None, typer.Option(metavar="N", help="Only this block of a split card.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Let it move again.")] = False,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Move a card's block to a time and hold it there. The card itself does not change."""
    with open_session(session, date, follow=True) as turns:
        ref = card_number(card) or _card_titled(as_text([card]), turns.send("show"))
        operation = {
            "op": "unpin" if remove else "pin",
            "ref": ref,
            "start": _clock(time, turns.fmt),
            "part": part,
        }
        turns.finish(turns.send("apply", operations=[operation]), "timeline")


def meeting(
    name: Annotated[
        list[str], typer.Argument(metavar="MEETING", help="Its title, or its start such as 14:00.")
    ],
    at: Annotated[str | None, typer.Option(metavar="TIME", help="Move it to this time.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="It ends at this time.")] = None,
    minutes: Annotated[str | None, typer.Option(metavar="LENGTH", help="It lasts this long: 30, 1h.")] = None,
    skip: Annotated[bool, typer.Option("--skip", help="Do not attend.")] = False,
    focus: Annotated[
        bool, typer.Option("--focus", help="It is focus time, so work may go inside it.")
    ] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Put it back as the calendar has it.")] = False,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Move, shorten or skip a meeting for this day. Its calendar is not changed."""
    with open_session(session, date, follow=True) as turns:
        if not (at or until or minutes or skip or focus or restore):
            raise DaydraftError("invalid_input", turns.fmt("timeline.needs_change"))
        operation = {
            "op": "meeting",
            "meeting": as_text(name),
            "start": _clock(at, turns.fmt),
            "end": _clock(until, turns.fmt),
            "minutes": flags.minutes(minutes, turns.fmt) if minutes else None,
            "skip": skip,
            "focus": focus or None,
            "restore": restore,
        }
        turns.finish(turns.send("apply", operations=[operation]), "timeline")


def _card_titled(title: str, shown: Result) -> str:
    card = find_by_title(title, [card for card in shown.cards if card.status != "dismissed"], shown.language)
    return card.id if card else title


def _clock(text: str | None, fmt: Formatter) -> dt.time | None:
    if text is None:
        return None
    found = _CLOCK.fullmatch(text.strip())
    if not found or int(found[1]) > 23:
        raise DaydraftError("invalid_input", fmt("timeline.not_a_time", text=text[:80]))
    half = (found[3] or "").lower()
    hour = int(found[1]) % 12 + 12 * (half == "pm") if half in ("am", "pm") else int(found[1])
    return dt.time(hour, int(found[2] or 0))
