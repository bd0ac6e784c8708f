"""Answering the planner's questions, by command or with one key."""

from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.terminal import out
from daydraft.cli.turns import DateOption, DraftSession, SessionOption, open_session
from daydraft.cli.views import questions
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.questions import Question
from daydraft.state.result import Result


def answer(
    option: Annotated[str, typer.Argument(metavar="OPTION", help='Its number, or "yes" or "no".')],
    question: Annotated[
        str | None, typer.Option("--question", metavar="ID", help="Default: the first that is open.")
    ] = None,
    date: DateOption = None,
    session: SessionOption = None,
) -> None:
    """Answer a question that the planner asked. `show` lists them, and `undo` takes an answer back."""
    with open_session(session, date, follow=True) as turns:
        shown = turns.send("show")
        if shown.error:
            turns.finish(shown, "draft")
        meant = next((q for q in shown.questions if question in (None, q.id, q.id[1:])), None)
        number = int(option) if option.isdecimal() else option_for(option, meant) if meant else 1
        if not number:
            raise DaydraftError("invalid_input", turns.fmt("question.not_an_option", text=option))
        turns.finish(
            turns.send("answer", question_id=meant.id if meant else question, option=number), "changes"
        )


def option_for(typed: str, question: Question) -> int | None:
    """The option that a number, a label, or a word for yes or no stands for."""
    typed = typed.casefold().strip(" .!。！")
    same = next((set(words) for words in map(flags.vocabulary, ("yes", "no")) if typed in words), {typed})
    return next((o.number for o in question.options if {str(o.number), o.label.casefold()} & same), None)


def answer_by_key(turns: DraftSession, result: Result) -> tuple[Result, str]:
    """Take one key for each new question. Return the draft, and any text that was typed instead."""
    waiting = [question for question in result.questions if question.new]
    while waiting:
        question, *waiting = waiting
        out().print(turns.fmt.line("question.press", "dim", count=len(question.options)))
        key = typer.getchar()
        number = option_for(key, question) if key.isdecimal() or key in "yn" else None
        if not number and key.isprintable() and key.strip():
            return result, key
        if number:
            turns.session = result.planner_session_id
            answered = turns.send("answer", question_id=question.id, option=number)
            out().print()
            turns.show(answered, "changes")
            result = result if answered.error else answered
            if follow_ups := [q for q in answered.questions if q.new]:
                waiting = follow_ups + waiting
                continue
        for line in questions.lines(waiting[0]) if waiting else ():
            out().print(line)
    return result, ""
