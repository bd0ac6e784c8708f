"""`init`: a few questions, each carried out by the command that the user would type to change it later."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace

import typer

from daydraft.cli import app, flags
from daydraft.cli.opening import open_library
from daydraft.cli.options import config, options
from daydraft.cli.terminal import as_text, err, plain, print_error
from daydraft.cli.views.formatter import Formatter
from daydraft.config import Config
from daydraft.domain.time.holidays import region_of_zone
from daydraft.language.model import endpoints
from daydraft.sources.sync import links
from daydraft.sources.sync.discovery import as_caldav, can_write, day_option, find_sources, may_be_caldav

_YES = ("y", "yes", "yeah", "yep", "ok", "是", "是的", "好", "好的", "要")
_NO = ("n", "no", "nope", "否", "不", "不是", "不要", "不用")


def init() -> None:
    """Set up your hours, holidays, tools and model, and plan a first day.

    Enter keeps the answer in brackets. It can be run again at any time.
    """
    with open_library() as library:
        questions, settings = _Questions(flags.formatter_for(library)), library.settings()
    err().print(questions.fmt.line("init.opening"), "")
    questions.ask("zone", str(settings.zone), lambda text: _run("config", "timezone", text))
    questions.ask("hours", f"{settings.day_start:%H:%M}-{settings.day_end:%H:%M}", questions.set_hours)
    questions.ask("workdays", ",".join(settings.workdays), lambda text: _run("config", "workdays", text))
    with open_library() as library:
        region = settings.holidays or questions.offered(region_of_zone(str(library.settings().zone)))
    questions.ask("holidays", region or questions.none, lambda text: _run("config", "holidays", text))
    _link_sources(questions)
    with open_library() as library:
        is_empty = not library.tasks.all()
    while is_empty and questions.ask("task", "", lambda text: _run("add", "--", text)):
        pass
    if not config().model.name:
        names = ", ".join(endpoints.presets())
        questions.ask("model", "", questions.set_model, names=names)
        # A model that was stored just now is not in this command's settings yet.
        options().config = replace(config(), model=Config.from_env(config().environ).model)
    err().print()
    if status := app.run_within(["plan"]):
        raise typer.Exit(status)
    err().print("", questions.fmt.line("init.closing", "dim"))


def _link_sources(questions: "_Questions") -> None:
    def link(source: str) -> bool:
        if may_be_caldav(source) and (user := questions.read("caldav_user")):
            source = as_caldav(source, user)
        chosen = ["--write"] if can_write(source) and questions.confirm("write", default=False) else []
        with open_library() as library:
            has_inbox = any(known.new_tasks for known in links.load(library.store, library.user))
        if chosen and not has_inbox and questions.confirm("new_tasks", default=False):
            chosen.append("--new-tasks")
        if chosen and (option := day_option(source)) and questions.confirm(option, default=False):
            chosen.append(f"--{option.replace('_', '-')}")
        return _run("link", "add", *chosen, "--", source, shown=True)

    with open_library() as library:
        found = find_sources(library.store, library.user, config().environ)
    for source in found:
        if questions.confirm("found", default=True, source=source):
            link(source)
    while questions.ask("source", "", link):
        pass


def _run(*arguments: str, shown: bool = False) -> bool:
    """Whether the command succeeded. Only the plan goes to standard output."""
    with redirect_stdout(sys.stderr if shown else io.StringIO()):
        return app.run_within(arguments) == 0


class _Questions:
    def __init__(self, fmt: Formatter) -> None:
        self.fmt = fmt
        self.none = fmt("init.none")
        self._input_ended = False

    def ask(self, key: str, default: str, apply: Callable[[str], bool], **values: object) -> bool:
        """Ask until an answer can be applied. Return False if there was nothing to apply."""
        while True:
            answer = self._read(self.fmt(f"init.{key}", **values), default) or default
            if not answer or (not default and answer.casefold() in flags.vocabulary("none")):
                return False
            if apply(answer):
                return True
            if self._input_ended:
                return False

    def read(self, key: str) -> str:
        """An answer that may be left empty."""
        answer = self._read(self.fmt(f"init.{key}"), "")
        return "" if answer.casefold() in flags.vocabulary("none") else answer

    def confirm(self, key: str, *, default: bool, **values: object) -> bool:
        """Ask until the answer is a yes, a no or empty."""
        while answer := self._read(self.fmt(f"init.{key}", **values), "Y/n" if default else "y/N"):
            word = answer.casefold().rstrip(".!。！")
            if word in _YES or word in _NO:
                return word in _YES
            print_error(self.fmt("init.yes_or_no"))
        return default and not self._input_ended

    def offered(self, guess: str | None) -> str | None:
        """A guess is applied only if someone is there to see it."""
        return None if self._input_ended else guess

    def set_hours(self, text: str) -> bool:
        if not (span := read_hours(text)):
            print_error(self.fmt("init.bad_hours"))
            return False
        return _run("config", "day_start", span[0]) and _run("config", "day_end", span[1])

    def set_model(self, text: str) -> bool:
        """The text is a preset or an endpoint's address, and may go on as `model set` does."""
        words = text.split()
        if words and "://" in words[0]:
            words = ["--url", words[0], *(words[1:] or self.read("model_name").split())]
        return _run("model", "set", *words, shown=True)

    def _read(self, question: str, default: str) -> str:
        if self._input_ended:
            return ""
        err().print(
            plain(question, "bold"), plain(f"[{default}] " if default else "", "dim"), end="", soft_wrap=True
        )
        line = sys.stdin.readline()
        self._input_ended = not line
        if not (line and sys.stdin.isatty()):
            err().print(plain(line.strip()))
        # A path that was dragged into the terminal comes in quotes.
        return as_text([line]).strip("'\"")


def read_hours(text: str) -> tuple[str, str] | None:
    """The start and end in "9-17", "8:30 to 5pm" or "9点到18点". A bare "9-5" ends in the afternoon."""
    clocks = re.findall(r"(\d\d?)(?:[:：.](\d\d))?\s*([ap]m)?", text.casefold())
    if len(clocks) != 2:
        return None
    start, end = (int(hour) % 12 + 12 * (half == "pm") if half else int(hour) for hour, _, half in clocks)
    if not clocks[1][2] and end <= start <= 12 and not clocks[1][0].startswith("0"):
        end += 12
    return f"{start:02}:{clocks[0][1] or '00'}", f"{end % 24:02}:{clocks[1][1] or '00'}"
