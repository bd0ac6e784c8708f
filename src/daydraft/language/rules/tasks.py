"""Tells a task from a mood or a remark, and finds its title."""

import datetime as dt
import re
from dataclasses import dataclass
from typing import Any

from dateutil.rrule import rrulestr

from daydraft.domain.reading import Situation
from daydraft.domain.topics import is_activity
from daydraft.domain.values import MAX_TEXT, Priority
from daydraft.language.rules import grammar
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.when import When, take_when

# Strongest first: a clause counts as led by the strongest lead-in that it has.
_LEADS = ("reminder", "reminder_after", "add", "must", "needs_thing", "intends", "has_event")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w-]{0,40})")


@dataclass
class Wanted:
    """A clause taken apart as if it were a task."""

    words: Phrase
    when: When
    lead: str | None = None
    priority: Priority | None = None
    tags: tuple[str, ...] = ()

    @property
    def asked(self) -> bool:
        """The user said in as many words that this is a task."""
        return self.lead in ("reminder", "reminder_after", "add")

    @property
    def title(self) -> str:
        return as_title(self.words.without("article") or self.words)


def as_title(phrase: Phrase) -> str:
    text = re.sub(r" ?[(（\[][ ,，]*[)）\]]", "", phrase.text.replace("\n", " ")).strip()
    if quoted := re.fullmatch(r'["“「]([^"“”「」]*\w[^"“”「」]*)["”」]', text):
        text = quoted[1].strip()
    first = text.partition(" ")[0]
    # iPhone, links and addresses keep their case.
    keep = re.search(r"^[a-z]+[A-Z]|://|@", first)
    return (text if keep else text[:1].upper() + text[1:])[:MAX_TEXT]


def take_priority(phrase: Phrase) -> tuple[Priority | None, Phrase]:
    for pattern, priority in grammar.table("priority", phrase.plain):
        if found := pattern.search(phrase.plain):
            return priority, phrase.cut([found.span()])
    return None, phrase


def take_apart(phrase: Phrase, situation: Situation) -> Wanted:
    when, words = take_when(phrase, situation)
    wanted = Wanted(words, when)
    if tags := list(_TAG.finditer(words.plain)):
        wanted.tags = tuple(words[slice(*tag.span(1))].text for tag in tags)
        words = words.cut(tag.span() for tag in tags)
    if words.find("optional"):
        wanted.priority, words = "low", words.without("optional")
    words = _without_priority(wanted, words)
    leads = set()
    for _ in range(3):
        for lead in _LEADS:
            words = words.peel("opener", "closer")
            if (found := words.find(lead)) and (lead != "add" or not leads - {"must", "intends"}):
                leads.add(lead)
                words = words.cut([found.span()])
    wanted.lead = next((lead for lead in _LEADS if lead in leads), None)
    words = _without_priority(wanted, words)
    if found := words.find("get_done"):
        wanted.lead = wanted.lead or "must"
        words = words.group(found, "thing")
    if (when.due or when.date or when.start or wanted.lead) and words.find("due_tail"):
        words = words.without("due_tail") if when or not words.find("obligation") else words
        wanted.lead = wanted.lead or ("must" if when.due else None)
    wanted.words = words.peel("dangling")
    return wanted


def _without_priority(wanted: Wanted, words: Phrase) -> Phrase:
    """Only at either end: inside a title, "urgent" describes something else."""
    for pattern, priority in grammar.table("priority", words.plain):
        found = pattern.search(words.plain)
        if not found or words[slice(*found.span())].equals("bare_level"):
            continue
        if not words[: found.start()].without("filler") or not words[found.end() :]:
            wanted.priority = priority
            return words.cut([found.span()]).peel("linking")
    return words


def is_mood(phrase: Phrase) -> bool:
    return bool(phrase.find("feeling"))


def is_task(wanted: Wanted) -> bool | None:
    """None for a bare name such as "piano", which only its surroundings can settle."""
    words, when = wanted.words.opened(), wanted.when
    if not words or wanted.asked:
        return bool(words)
    mood, remark = is_mood(words), bool(words.find("statement"))
    if words.find("starts_with_verb"):
        if wanted.lead == "must":
            return not (mood and remark)
        return not (words.find("narrates") or (mood and (remark or wanted.lead == "intends")))
    timed = bool(when.start or when.due or when.minutes or when.repeat)
    event = bool(words.find("event"))
    if wanted.lead == "has_event":
        return (event or (is_activity(words.text) and bool(when))) and not mood and not words.find("narrates")
    if wanted.lead in ("must", "needs_thing"):
        return not mood and not words.find("state") and (not remark or bool(words.find("has_verb")))
    if mood:
        return not remark and not wanted.lead and (timed or event) and not words.starts("feeling")
    if words.find("obligation"):
        return True
    if remark:
        return event and bool(when.start or when.date) and not words.find("narrates") and not wanted.lead
    if wanted.lead == "intends":
        return not words.find("state") and (
            is_activity(words.text) or bool(when) or bool(words.find("has_verb"))
        )
    return True if timed or event or is_activity(words.text) or words.find("has_verb") else None


def fields_of(when: When, situation: Situation) -> dict[str, Any]:
    """The fields of an `Edit` that these times set."""
    date = when.date or when.until
    if when.repeat and not date:
        first = rrulestr(when.repeat, dtstart=dt.datetime.combine(situation.date, dt.time()))[0].date()
        date = first if first != situation.date else None
    fields = {
        "date": date,
        "slot": when.slot,
        "start": when.start,
        "due": when.due,
        "minutes": when.minutes,
        "repeat": when.repeat,
    }
    return {name: value for name, value in fields.items() if value is not None}
