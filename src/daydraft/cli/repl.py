"""The interactive prompt that follows `plan`. Whatever is not a command is a revision."""

import datetime as dt
import re
import shlex
from typing import get_args

from daydraft.cli import app, flags
from daydraft.cli.questions import answer_by_key, option_for
from daydraft.cli.terminal import as_text, out, plain, print_error, say
from daydraft.cli.turns import DraftSession, View
from daydraft.cli.views.layout import Row, padded, widest
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.state.actions import Action
from daydraft.state.result import Result

_ALONE: dict[Action, View] = {"undo": "changes", "show": "draft", "today": "day", "plan": "draft"}
_WITH_NUMBERS: dict[Action, View] = {
    "accept": "changes",
    "dismiss": "changes",
    "reopen": "changes",
    "start": "day",
    "done": "day",
}


def run_repl(turns: DraftSession, result: Result) -> None:
    console, introduced = out(), False
    while True:
        try:
            result, begun = answer_by_key(turns, result)
            # An old question must not take the next key again.
            result = result.model_copy(
                update={"questions": [q.model_copy(update={"new": False}) for q in result.questions]}
            )
            if not introduced:
                console.print()
                console.print(turns.fmt.line("prompt.intro", "dim"))
            turns.session, introduced = result.planner_session_id, True
            line = as_text([_read_line(begun)])
            if _is(line, "quit"):
                break
            if line:
                console.print()
                result = _run_line(turns, line, result)
        except (EOFError, KeyboardInterrupt):
            console.print()
            break
        except UnicodeError:
            print_error(turns.fmt("error.not_utf8"))
        except DaydraftError as error:
            print_error(error.message)
    undecided = any(card.status == "editable" for card in result.cards)
    console.print(turns.fmt.line("prompt.bye_undecided" if undecided else "prompt.bye", "dim"))


def _read_line(begun: str) -> str:
    """With editing and history where there is a readline. `begun` was typed already."""
    try:
        import readline
    except ImportError:
        return begun + input(f"\n> {begun}")
    readline.set_startup_hook(lambda: readline.insert_text(begun))
    try:
        return input("\n> ")
    finally:
        readline.set_startup_hook(None)


def _run_line(turns: DraftSession, line: str, last: Result) -> Result:
    """Carry one line out, and return the draft as it then stands."""
    if _is(line, "help"):
        _help(turns)
        return last
    if line.startswith("daydraft "):
        # Hints name shell commands, and people type them where they are.
        try:
            arguments = shlex.split(line)[1:]
        except ValueError as error:
            raise DaydraftError("invalid_input", str(error)) from None
        app.run_within(arguments)
        result = turns.load_latest()
        return last if result.error else result
    if _is(line, "tomorrow"):
        turns.reload()
        turns.session, turns.date = None, turns.fmt.today + dt.timedelta(days=1)
        turns.session = turns.current_session()
        line = "plan"
    action, fields, view = parse_line(line)
    if last.questions and (option := option_for(line, last.questions[0])):
        action, fields = "answer", {"question_id": last.questions[0].id, "option": option}
    result = turns.send(action, **fields)
    turns.show(result, view)
    return last if result.error or not result.date else result


def parse_line(line: str) -> tuple[Action, Json, View]:
    action: Action
    for action in get_args(Action):
        if action in _ALONE and _is(line, action):
            return action, {}, _ALONE[action]
        if action in _WITH_NUMBERS and (numbers := flags.card_numbers(_after(line, action) or "")):
            return action, {"card_ids": numbers}, _WITH_NUMBERS[action]
    if _is(line, "accept_all"):
        return "accept", {"card_ids": ["all"]}, "changes"
    if _is(line, "left_out"):
        return "show", {}, "left_out"
    if title := _after(line, "reopen"):
        return "reopen", {"card_ids": [title]}, "changes"
    if task := _after(line, "why"):
        return "why", {"task_id": task}, "why"
    return "revise", {"latest_user_instruction": line}, "changes"


def _is(line: str, command: str) -> bool:
    return line.casefold() in flags.vocabulary(command) or _after(line, command) == ""


def _after(line: str, command: str) -> str | None:
    """The rest of the line, if it begins with one of the command's words."""
    verbs = "|".join(map(re.escape, flags.vocabulary(command)))
    found = re.fullmatch(rf"(?:{verbs})(?![a-z'])(.*)", line, re.IGNORECASE)
    return found and found[1].strip(" .!?。！？")


def _help(turns: DraftSession) -> None:
    entries: list[list[str]] = say.entry(turns.fmt.language, "prompt.help")
    width = widest([typed for typed, _ in entries])
    for typed, does in entries:
        out().print(Row(plain(f"  {padded(typed, width)}  ", "cyan"), plain(does)))
