"""Tells a task from a mood or a remark, and finds its title."""

import datetime as dt
import re
from dataclasses import dataclass
from typing import Any

from dateutil.rrule import rrulestr

from daydraft.domain.models.reading import ReaderInput, RevisionRequest
from daydraft.domain.models.values import MAX_TEXT, Priority
from daydraft.domain.text.topics import is_activity
from daydraft.domain.time import clock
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
    anchor: str = ""
    """Words such as "after dinner" or "starting Saturday", which say more than the slot or day they set."""

    @property
    def asked(self) -> bool:
        """The user said in as many words that this is a task."""
        return self.lead in ("reminder", "reminder_after", "add")

    @property
    def title(self) -> str:
        title = as_title(self.words.without("article") or self.words)
        return f"{title} {self.anchor}"[:MAX_TEXT] if title and self.anchor else title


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


def take_apart(phrase: Phrase, situation: ReaderInput) -> Wanted:
    when, words = take_when(phrase, situation, of_task=not phrase.find("postponed"))
    anchors = [m.text for m in phrase.marks if m not in words.marks and Phrase.literal(m.text).find("anchor")]
    if not when.repeat and (onset := phrase.find("onset")):
        anchors = [phrase[slice(*onset.span())].text]
    wanted = Wanted(words, when, anchor=anchors[0] if anchors else "")
    if tags := list(_TAG.finditer(words.plain)):
        wanted.tags = tuple(words[slice(*tag.span(1))].text for tag in tags)
        words = words.cut(tag.span() for tag in tags)
    if words.find("optional"):
        wanted.priority, words = "low", words.without("optional")
    words = _without_priority(wanted, words)
    leads: set[str] = set()
    # "Add tests for the parser" is an instruction in a revision, and a whole title anywhere else.
    instructs = isinstance(situation, RevisionRequest)
    for _ in range(3):
        for lead in _LEADS:
            words = words.peel("opener", "closer", *(["dangling"] if "reminder" in leads else []))
            if lead == "add" and (
                leads - {"must", "intends"} or (not instructs and words.find("adds_as_a_task"))
            ):
                continue
            if found := words.find(lead):
                leads.add(lead)
                words = words.without(lead) if lead == "reminder_after" else words.cut([found.span()])
    wanted.lead = next((lead for lead in _LEADS if lead in leads), None)
    words = _without_priority(wanted, words)
    if when and words.find("cut_short") and not wanted.asked:
        # Without its date, "term starts on 3 September" is no sentence.
        words = phrase.peel("opener", "closer")
    words = words.without("spent_on") if when.minutes else words
    wanted.words = (words.without("due_tail") if when else words).peel("dangling")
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
    """None where only the surroundings can tell: a bare name ("piano"), or news of an event."""
    words, when = wanted.words.opened(), wanted.when
    if not words or wanted.asked:
        return bool(words)
    if not words.without("filler") and not words.equals("verb"):
        return False
    if not words.find("starts_with_verb") and not words.without("day_talk", "filler"):
        return False
    mood, remark = is_mood(words), bool(words.find("statement"))
    if words.find("starts_with_verb"):
        if wanted.lead == "must":
            return not (mood and remark)
        return not (words.find("narrates") or (mood and (remark or wanted.lead == "intends")))
    timed = bool(when.start or when.due or when.minutes or when.repeat)
    event = bool(words.find("event"))
    doing = is_activity(words.text) or bool(words.find("has_verb"))
    if mood:
        return not remark and not wanted.lead and (timed or event) and not words.starts("feeling")
    if wanted.lead == "has_event":
        planned = event or bool(when.start) or (doing and bool(when))
        return planned and not words.find("narrates") and (bool(when.start) or None)
    if wanted.lead:
        plausible = not remark if wanted.lead != "intends" else bool(when) and not remark
        return not words.find("state") and (doing or plausible)
    if words.find("negative") or words.find("condition"):
        return False
    if words.find("obligation"):
        return bool(when) or doing or None
    if remark:
        return (event or timed) and not words.find("personal") and (bool(when.start and event) or None)
    is_brief = len(words.plain.split()) <= 4 and len(words.plain) <= 30
    return (
        True
        if timed or (is_brief and (words.starts("verb") or (doing and not words.find("narrates"))))
        else None
    )


def fields_of(when: When, situation: ReaderInput) -> dict[str, Any]:
    """The fields of an `Edit` that these times set."""
    date = when.date or when.until
    if when.repeat and not date:
        first = next(
            iter(rrulestr(when.repeat, dtstart=dt.datetime.combine(situation.date, dt.time()))), None
        )
        date = first.date() if first and first.date() != situation.date else None
    elif when.start and not date and situation.date == situation.today:
        # "At 6:30 am", said at noon, is tomorrow's. What began within the hour may still be under way.
        gone = clock.at(situation.date, when.start, situation.settings) < situation.now - dt.timedelta(
            hours=1
        )
        date = situation.date + dt.timedelta(days=1) if gone else None
    fields = {
        "date": date,
        "slot": when.slot,
        "start": when.start,
        "due": when.due,
        "minutes": when.minutes,
        "repeat": when.repeat,
    }
    return {name: value for name, value in fields.items() if value is not None}
