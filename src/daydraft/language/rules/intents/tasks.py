"""Parses a clause as a task: its lead-in, times, priority, tags and title."""

import datetime as dt
import re
from dataclasses import dataclass
from typing import Any

from dateutil.rrule import rrulestr

from daydraft.domain.models.reading import ReaderInput, RevisionRequest
from daydraft.domain.models.values import MAX_TEXT, Priority
from daydraft.domain.time import clock
from daydraft.language.rules import patterns
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import When, extract_when

# Strongest first: a clause counts as led by the strongest lead-in that it has.
_LEADS = ("reminder", "reminder_after", "add", "must", "needs_thing", "intends", "has_event")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w-]{0,40})")


@dataclass
class TaskClause:
    """A clause parsed as if it were a task. `lead` names its strongest lead-in, such as "must"."""

    words: Phrase
    when: When
    lead: str | None = None
    priority: Priority | None = None
    tags: tuple[str, ...] = ()
    anchor: str = ""
    """Words such as "after dinner" or "starting Saturday", which say more than the slot or day they set."""

    @property
    def is_reminder(self) -> bool:
        return self.lead in ("reminder", "reminder_after")

    @property
    def is_obligation(self) -> bool:
        return self.lead in ("must", "intends", "needs_thing")

    @property
    def explicit(self) -> bool:
        """The user said in as many words that this is a task."""
        return self.is_reminder or self.lead == "add"

    @property
    def title(self) -> str:
        title = as_title(self.words.without("article") or self.words)
        return f"{title} {self.anchor}"[:MAX_TEXT] if title and self.anchor else title


def as_title(words: Phrase | str) -> str:
    text = words if isinstance(words, str) else words.text
    text = re.sub(r" ?[(（\[][ ,，]*[)）\]]", "", text.replace("\n", " ")).strip()
    if quoted := re.fullmatch(r'["“「]([^"“”「」]*\w[^"“”「」]*)["”」]', text):
        text = quoted[1].strip()
    first = text.partition(" ")[0]
    # iPhone, links and addresses keep their case.
    keep = re.search(r"^[a-z]+[A-Z]|://|@", first)
    return (text if keep else text[:1].upper() + text[1:])[:MAX_TEXT]


def extract_priority(phrase: Phrase) -> tuple[Priority | None, Phrase]:
    for pattern, priority in patterns.table("priority", phrase.plain):
        if found := pattern.search(phrase.plain):
            return priority, phrase.cut([found.span()])
    return None, phrase


def parse_task(phrase: Phrase, request: ReaderInput) -> TaskClause:
    when, words = extract_when(phrase, request, of_task=not phrase.find("postponed"))
    anchors = [m.text for m in phrase.times if m not in words.times and Phrase.literal(m.text).find("anchor")]
    if not when.repeat and (onset := phrase.find("onset")):
        anchors = [phrase[slice(*onset.span())].text]
    task = TaskClause(words, when, anchor=anchors[0] if anchors else "")
    if tags := list(_TAG.finditer(words.plain)):
        task.tags = tuple(words[slice(*tag.span(1))].text for tag in tags)
        words = words.cut(tag.span() for tag in tags)
    if words.find("optional"):
        task.priority, words = "low", words.without("optional")
    words = _without_priority(task, words)
    leads: set[str] = set()
    # "Add tests for the parser" is an instruction in a revision, and a whole title anywhere else.
    instructs = isinstance(request, RevisionRequest)
    for _ in range(3):
        for lead in _LEADS:
            words = words.strip_all("opener", "closer", *(["stray_words"] if "reminder" in leads else []))
            own_add = leads - {"must", "intends"} or (not instructs and words.find("adds_as_a_task"))
            if lead == "add" and own_add:
                continue
            if found := words.find(lead):
                leads.add(lead)
                words = words.without(lead) if lead == "reminder_after" else words.cut([found.span()])
    task.lead = next((lead for lead in _LEADS if lead in leads), None)
    words = _without_priority(task, words)
    if when and words.find("needs_its_date") and not task.explicit:
        # Without its date, "term starts on 3 September" is no sentence.
        words = phrase.strip_all("opener", "closer")
    words = words.without("spent_on") if when.minutes else words
    task.words = (words.without("due_tail") if when else words).strip_all("stray_words")
    return task


def _without_priority(task: TaskClause, words: Phrase) -> Phrase:
    """Only at either end: inside a title, "urgent" describes something else."""
    for pattern, priority in patterns.table("priority", words.plain):
        found = pattern.search(words.plain)
        if not found or words[slice(*found.span())].equals("bare_level"):
            continue
        if not words[: found.start()].without("filler") or not words[found.end() :]:
            task.priority = priority
            return words.cut([found.span()]).strip_all("linking")
    return words


def is_mood(phrase: Phrase) -> bool:
    return bool(phrase.find("feeling"))


def fields_of(when: When, request: ReaderInput) -> dict[str, Any]:
    """The fields of an `Edit` that these times set."""
    date = when.date or when.until
    if when.repeat and not date:
        start = dt.datetime.combine(request.date, dt.time())
        first = next(iter(rrulestr(when.repeat, dtstart=start)), start).date()
        date = first if first != request.date else None
    elif when.start and not date and request.date == request.today:
        # "At 6:30 am", said at noon, is tomorrow's. What began within the hour may still be under way.
        gone = clock.at(request.date, when.start, request.settings) < request.now - dt.timedelta(hours=1)
        date = request.date + dt.timedelta(days=1) if gone else None
    fields = {name: getattr(when, name) for name in ("slot", "start", "due", "minutes", "repeat")}
    return {name: value for name, value in (fields | {"date": date}).items() if value is not None}
