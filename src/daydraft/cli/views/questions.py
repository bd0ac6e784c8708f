"""The planner's questions and their numbered options."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from daydraft.cli.terminal import plain
from daydraft.cli.views.formatter import Formatter
from daydraft.cli.views.layout import Row
from daydraft.domain.models.questions import Question, in_words
from daydraft.state.result import Result


def without_questions(result: Result) -> Result:
    """The reply and a warning may repeat a question, for clients that show no options."""
    reply = (result.reply or "").removesuffix(in_words(result.questions)).strip()
    asked = {question.text for question in result.questions}
    warnings = [warning for warning in result.warnings if warning.message not in asked]
    return result.model_copy(update={"reply": reply or None, "warnings": warnings})


def questions(result: Result, fmt: Formatter, *, full: bool, at_prompt: bool) -> Iterator[RenderableType]:
    """New questions, and with the whole draft the older ones too. The prompt asks one at a time."""
    new = [question for question in result.questions if question.new]
    shown = new[:1] if at_prompt and new else result.questions if full else new
    for question in shown:
        yield from lines(question)
        flag = "" if question is result.questions[0] else f" --question {question.id}"
        if not (at_prompt and new):
            yield Row("  ", fmt.text("question.command", "dim", flag=flag))
    if result.questions and not shown and not at_prompt:
        yield ""
        yield fmt.line("question.still_open", "dim", count=len(result.questions))


def lines(question: Question) -> Iterator[RenderableType]:
    yield ""
    yield Row(Text("? ", "bold cyan"), plain(question.text, "bold"))
    for option in question.options:
        yield Row(Text(f"  {option.number}  ", "bold cyan"), plain(option.label))
