"""Drafting the day, and deciding on its cards."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.options import options
from daydraft.cli.terminal import as_text, err
from daydraft.cli.turns import DateOption, DraftSession, SessionOption, open_session
from daydraft.domain.models.errors import DaydraftError

Cards = Annotated[list[str], typer.Argument(metavar="CARD...", help='Numbers (1 3, 1-4), a title, or "all".')]


def plan(
    brief: Annotated[
        list[str] | None, typer.Argument(metavar="[BRIEF]", help="What is on your mind today.")
    ] = None,
    files: Annotated[
        list[Path] | None, typer.Option("--from", metavar="FILE", help="Import this first. May be repeated.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Start afresh rather than refresh the draft.")] = False,
    no_input: Annotated[bool, typer.Option("--no-input", help="Do not stay open on a terminal.")] = False,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Draft the day, or refresh the draft it has.

    On a terminal it stays open: type a revision in your own words, or "help".
    """
    text = as_text(brief)
    with open_session(session, date) as turns:
        if new and session:
            raise DaydraftError("invalid_input", turns.fmt("error.new_and_session"))
        if files:
            _import(turns, files, text)
        turns.session = None if new else turns.current_session()
        turns.at_prompt = sys.stdin.isatty() and sys.stdout.isatty() and not (no_input or options().json)
        # With no words to go by, not even in the store, the system's language decides.
        language = None if text or turns.session else turns.fmt.language
        result = turns.send("plan", planning_brief={"raw_text": text} if text else None, language=language)
        turns.finish(result, "draft")
        if turns.at_prompt:
            from daydraft.cli.repl import run_repl

            run_repl(turns, result)


def _import(turns: DraftSession, files: list[Path], brief: str) -> None:
    from daydraft.cli.views.imports import summary
    from daydraft.sources.importing import import_files
    from daydraft.sources.report import ImportOptions

    library = turns.library
    chosen = ImportOptions(language=library.language(brief))
    imported = import_files(library.store, library.user, files, now=library.now, options=chosen)
    # A file may bring settings, the time zone among them.
    turns.reload()
    err().print(summary(imported, turns.library.language(brief)))
    err().print()


def revise(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help='Such as "drop 3, make 2 an hour".')],
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Change the draft in your own words. Accepted cards stay as they are."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send("revise", latest_user_instruction=as_text(text)), "changes")


def accept(cards: Cards, date: DateOption = None, session: SessionOption = None) -> None:
    """Put cards on the day. Nothing changes an accepted card until you reopen it."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send_cards("accept", cards), "changes")


def dismiss(cards: Cards, date: DateOption = None, session: SessionOption = None) -> None:
    """Say no to cards. They do not come back that day unless you ask."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send_cards("dismiss", cards), "changes")


def reopen(cards: Cards, date: DateOption = None, session: SessionOption = None) -> None:
    """Make accepted or dismissed cards editable again."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send_cards("reopen", cards), "changes")


def snooze(
    cards: Cards,
    until: Annotated[
        str | None, typer.Option(metavar="DAY", help="The day they come back. Default: the next day.")
    ] = None,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Hide cards until a later day: `snooze 3 until thursday`."""
    if not until:
        cards, until = _split_off_day(cards)
    with open_session(session, date, follow=True) as turns:
        day = flags.date(until, turns.fmt) if until else None
        turns.finish(turns.send_cards("snooze", cards, until=day), "changes")


def _split_off_day(arguments: list[str]) -> tuple[list[str], str]:
    """The day follows the word "until", or the cards' numbers."""
    for place, argument in enumerate(arguments[1:], 1):
        if argument.casefold() in flags.vocabulary("until"):
            return arguments[:place], as_text(arguments[place + 1 :])
    for place, argument in enumerate(arguments):
        if not flags.card_numbers(argument) or re.match(r"\d{4}", argument):
            return (arguments[:place], as_text(arguments[place:])) if place else (arguments, "")
    return arguments, ""


def undo(date: DateOption = None, session: SessionOption = None) -> None:
    """Take back your last change: a turn, an edit, an import, a setting. Repeat to go further back."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send("undo"), "changes")


def show(
    left_out: Annotated[
        bool, typer.Option("--left-out", help="Also list what has no card, and why.")
    ] = False,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Show the draft as it stands."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send("show"), "left_out" if left_out else "draft")


def ask(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help='Such as "can I take Friday off?"')],
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Ask about your day or your tasks. It needs no draft, and changes nothing."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send("ask", latest_user_instruction=as_text(text)), "reply")


def why(
    task: Annotated[
        list[str], typer.Argument(metavar="TASK", help="A card's number, or a task's id or title.")
    ],
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Say why a task is, or is not, on a card, and what would change that."""
    with open_session(session, date, follow=True) as turns:
        turns.finish(turns.send("why", task_id=as_text(task)), "why")
