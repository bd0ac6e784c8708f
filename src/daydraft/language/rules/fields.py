"""Reads text that stands for one thing: a task, a date, a length, a repeat or a blocker."""

import datetime as dt
import re

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.operations import Edit
from daydraft.domain.models.reading import ReaderInput
from daydraft.domain.models.values import Language
from daydraft.language.rules import patterns
from daydraft.language.rules.intents.tasks import as_title, fields_of, parse_task
from daydraft.language.rules.text import say
from daydraft.language.rules.text.characters import fold
from daydraft.language.rules.text.clauses import split_clauses
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.expressions import TimeExpr


def read_task(text: str, request: ReaderInput) -> Edit:
    """Always one task, whatever the text: the user has said that it is one."""
    whole = Phrase.read(text, request.today)[:]
    parts = split_clauses(whole, ("stop", "separator_comma"))
    # "Takes about an hour" and "it's urgent" describe the task, and are no part of its title.
    details = [(part, parse_task(part.words, request)) for part in parts]
    asides = [(part, d) for part, d in details if (d.when or d.priority) and not d.words.without("filler")]
    task = parse_task(whole, request)
    if len(asides) < len(parts):
        task.words = parse_task(whole.cut((part.start, part.end) for part, _ in asides), request).words
    title = task.title or as_title(whole) or text.strip()
    if (named := whole.as_words().find("part_of_name")) and task.words and task.when.slot:
        title = as_title(whole.as_words().text[: named.end()] + task.words.text)
    if not title:
        raise DaydraftError.of("invalid_input", "needs_title")
    priority = task.priority or next((detail.priority for _, detail in asides if detail.priority), None)
    return Edit(op="add", title=title, priority=priority, tags=task.tags, **fields_of(task.when, request))


def read_date(text: str, today: dt.date) -> dt.date | None:
    expr = _only_time(text, today) or _only_time(f"on {text}", today)
    return expr.date if expr and not expr.hour else None


def read_minutes(text: str) -> int | None:
    if found := re.fullmatch(r"(?:(\d\d?):(?=[0-5]\d$))?(\d{1,6})", fold(text).strip(), re.ASCII):
        return int(found[1] or 0) * 60 + int(found[2])
    expr = _only_time(text, dt.date.min)
    return expr.minutes if expr else None


def read_repeat(text: str) -> str | None:
    times = (_only_time(phrase, dt.date(2000, 1, 1)) for phrase in (text, f"every {text}", f"每{text}"))
    return next((expr.rule for expr in times if expr and expr.rule), None)


def read_blocker(reason: str, language: Language) -> str:
    """The title of a step that removes a blocker."""
    words = Phrase.literal(" ".join(reason.split()))[:].strip_all("cause")
    for pattern, step in patterns.table("blocker_step", words.plain[:200]):
        if len(words.plain) <= 200 and (found := pattern.fullmatch(words.plain)):
            return as_title(say(language, f"step.{step}", what=words.group(found, "what").text))
    return as_title(say(language, "step.other", what=words.text or reason.strip()))


def _only_time(text: str, today: dt.date) -> TimeExpr | None:
    phrase = Phrase.read(text, today)
    return phrase.times[0] if len(phrase.times) == 1 and not phrase.without("any_time") else None
