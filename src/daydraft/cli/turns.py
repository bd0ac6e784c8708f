"""Sending a command's turns to the right draft, and printing what comes back."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import RenderableType

from daydraft.cli import flags
from daydraft.cli.opening import library_on, open_planner
from daydraft.cli.options import options
from daydraft.cli.terminal import exit_code, out, plain, print_error, print_json
from daydraft.cli.views import day, draft, questions, timeline
from daydraft.cli.views.layout import Row, section
from daydraft.domain.models.keys import digest
from daydraft.domain.models.values import Json
from daydraft.state.actions import Action
from daydraft.state.result import Result

if TYPE_CHECKING:
    from daydraft.planner import Planner

SessionOption = Annotated[str | None, typer.Option("--session", metavar="ID", help="Use this draft.")]
DateOption = Annotated[
    str | None, typer.Option("--date", metavar="DAY", help='Use this day: 2026-03-24, "tomorrow", "周四".')
]
View = Literal["draft", "changes", "left_out", "why", "day", "reply", "timeline"]

_ABOUT_A_REPLY = ("model_unavailable", "not_understood", "unchecked_figures")
_LAST_SHOWN = ("terminal", "last_shown")
_WARNED = ("terminal", "link_warnings")


class DraftSession:
    """Sends turns to one draft. It remembers the day last shown, since card numbers refer to that."""

    def __init__(self, planner: "Planner", session: str | None, date: str | None, *, follow: bool) -> None:
        self.planner = planner
        self.reload()
        self.session = session
        self.at_prompt = False
        self._remembers = session is None
        self._is_named = bool(session or date)
        self._undoes_anywhere = False
        self._last_action: Action | None = None
        self._last_shown = self._load_last_shown()
        self.date = (
            flags.date(date, self.fmt) if date else self._last_shown if follow and not session else None
        )

    def reload(self) -> None:
        """Read the settings and the clock again."""
        self.library = library_on(self.planner.store)
        self.fmt = flags.formatter_for(self.library)

    def load_latest(self) -> Result:
        """The draft that the user saw last, now that another command has run."""
        self.reload()
        if self._remembers:
            self.session = None
            self.date = self._last_shown = self._load_last_shown()
        return self.send("show")

    def current_session(self) -> str | None:
        return self.session or self.planner.current_session(self.date)

    def send(self, action: Action, **fields: object) -> Result:
        turn: Json = {"action": action, "planner_session_id": self.session, **fields}
        date = self.date and self.date.isoformat()
        self._last_action = action
        self._undoes_anywhere = action == "undo" and not self._is_named
        if self._undoes_anywhere:
            # The last change may have been made anywhere.
            turn["planner_session_id"] = date = None
        result = self.planner.turn({**turn, "date": date})
        if not result.error and result.date and self._remembers:
            self._save_last_shown(result.date)
        return result

    def send_cards(self, action: Action, arguments: Sequence[str], **fields: object) -> Result:
        """A failed turn changes nothing, so each reading of the arguments can be tried in turn."""
        likeliest, *others = flags.interpretations(arguments)
        result = self.send(action, card_ids=likeliest, **fields)
        if others and result.error and result.error.code == "card_not_found":
            second = self.send(action, card_ids=others[0], **fields)
            return result if second.error and second.error.code != "invalid_input" else second
        return result

    def show(self, result: Result, view: View) -> None:
        if options().json:
            print_json(result)
        if result.error:
            no_draft = result.error.code == "session_not_found" and not (
                self.session or self._undoes_anywhere
            )
            day_name, flag = (
                self.fmt.day(self.date or self.fmt.today),
                f" --date {self.date}" * bool(self.date),
            )
            print_error(
                self.fmt("error.no_draft", day=day_name, flag=flag) if no_draft else result.error.message
            )
            return
        self.fmt = replace(self.fmt, language=result.language)
        if not options().json:
            console = out()
            for line in self._lines(result, view):
                console.print(line)

    def finish(self, result: Result, view: View) -> None:
        """Show the result, and end the command if the turn failed."""
        self.show(result, view)
        if result.error:
            raise typer.Exit(exit_code(result.error.code))

    def _lines(self, result: Result, view: View) -> Iterator[RenderableType]:
        if view == "why" and result.explanation:
            yield from draft.explanation(result.explanation, self.fmt)
            return
        if result.date is None or view == "reply":
            yield from draft.reply(result)
            about_it = [w for w in result.warnings if result.date is None or w.code in _ABOUT_A_REPLY]
            yield from (Row("", plain(warning.message, "yellow")) for warning in about_it)
            return
        full, result = view in ("draft", "left_out"), questions.without_questions(result)
        if view == "day":
            yield from day.checklist(result, self.fmt)
        elif view == "timeline":
            yield from timeline.timeline(result, self.fmt)
        else:
            yield from draft.draft(result, self.fmt, full=full)
        if view == "left_out":
            yield from draft.left_out(result, self.fmt)
        if view == "changes" and not (result.changes or result.reply):
            yield from section([self.fmt.line("draft.unchanged")])
        yield from draft.changes(result, self.fmt)
        yield from section(draft.reply(result))
        again = full and self._last_action == "show"
        self._mark_repeats(result)
        yield from draft.warnings(result, self.fmt, full=full, at_prompt=self.at_prompt, again=again)
        yield from questions.questions(result, self.fmt, full=full, at_prompt=self.at_prompt)

    def _mark_repeats(self, result: Result) -> None:
        """A draft knows which of its warnings it gave before, but those about links are no draft's."""
        notices = [notice for notice in result.warnings if notice.code.startswith(("sync_", "source_"))]
        marks = [digest(self.library.today, notice.message, length=8) for notice in notices]
        with self.library.reading() as records:
            known = (records.document(*_WARNED) or {}).get("marks", [])
        for notice, mark in zip(notices, marks, strict=True):
            notice.repeated = mark in known
        if marks != known:
            kind, id_ = _WARNED
            with self.library.store.writing(self.library.user) as records:
                records.put_documents(kind, {id_: {"marks": marks}})

    def _load_last_shown(self) -> dt.date | None:
        with self.library.reading() as records:
            noted = records.document(*_LAST_SHOWN)
        fresh = noted and noted["on"] == self.library.today.isoformat()
        return dt.date.fromisoformat(noted["date"]) if noted and fresh else None

    def _save_last_shown(self, date: dt.date) -> None:
        today = self.library.today
        if date != (self._last_shown or today):
            kind, id_ = _LAST_SHOWN
            with self.library.store.writing(self.library.user) as records:
                records.put_documents(kind, {id_: {"date": date.isoformat(), "on": today.isoformat()}})
            self._last_shown = date


@contextmanager
def open_session(session: str | None, date: str | None, *, follow: bool = False) -> Iterator[DraftSession]:
    """With `follow`, the day is the one last shown rather than today, unless a flag names one."""
    with open_planner() as planner:
        yield DraftSession(planner, session, date, follow=follow)
