"""Reads text that stands for one thing: a task, a date, a length, a repeat or a blocker."""

import datetime as dt
import re

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.reading import Edit, ReaderInput
from daydraft.domain.models.values import Language
from daydraft.language.rules import grammar
from daydraft.language.rules.clauses import pieces
from daydraft.language.rules.marks import Mark
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.tasks import as_title, fields_of, take_apart


def read_task(text: str, situation: ReaderInput) -> Edit:
    """Always one task, whatever the text: the user has said that it is one."""
    whole = Phrase.read(text, situation.today)[:]
    parts = pieces(whole, ("stop", "joint_comma"))
    details = [take_apart(part.words, situation) for part in parts]
    # "Takes about an hour" and "it's urgent" describe the task, and are no part of its title.
    asides = [
        (p, d)
        for p, d in zip(parts, details, strict=True)
        if (d.when or d.priority) and not d.words.without("filler")
    ]
    wanted = take_apart(whole, situation)
    if len(asides) < len(parts):
        wanted.words = take_apart(whole.cut((part.start, part.end) for part, _ in asides), situation).words
    title = wanted.title or as_title(whole) or text.strip()
    if (named := whole.opened().find("part_of_name")) and wanted.words and wanted.when.slot:
        title = as_title(Phrase.literal(whole.opened().text[: named.end()] + wanted.words.text))
    if not title:
        raise DaydraftError("invalid_input", "a task needs a title")
    priority = wanted.priority or next((detail.priority for _, detail in asides if detail.priority), None)
    return Edit(
        op="add", title=title, priority=priority, tags=wanted.tags, **fields_of(wanted.when, situation)
    )


def read_date(text: str, today: dt.date) -> dt.date | None:
    mark = _alone(text, today) or _alone(f"on {text}", today)
    return mark.date if mark and not mark.hour else None


def read_minutes(text: str) -> int | None:
    if found := re.fullmatch(r"(?:(\d\d?):(?=[0-5]\d$))?(\d{1,6})", grammar.fold(text).strip(), re.ASCII):
        return int(found[1] or 0) * 60 + int(found[2])
    mark = _alone(text, dt.date.min)
    return mark.minutes if mark else None


def read_repeat(text: str) -> str | None:
    marks = (_alone(phrase, dt.date(2000, 1, 1)) for phrase in (text, f"every {text}", f"每{text}"))
    return next((mark.rule for mark in marks if mark and mark.rule), None)


def read_blocker(reason: str, language: Language) -> str:
    """The title of a step that removes a blocker."""
    words = Phrase.literal(" ".join(reason.split()))[:].peel("cause")
    for pattern, step in grammar.table("blocker_step", words.plain[:200]):
        if len(words.plain) <= 200 and (found := pattern.fullmatch(words.plain)):
            return as_title(
                Phrase.literal(grammar.say(language, f"step.{step}", what=words.group(found, "what").text))
            )
    return as_title(Phrase.literal(grammar.say(language, "step.other", what=words.text or reason.strip())))


def _alone(text: str, today: dt.date) -> Mark | None:
    phrase = Phrase.read(text, today)
    return phrase.marks[0] if len(phrase.marks) == 1 and not phrase.without("any_time") else None
