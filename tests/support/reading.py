"""Requests for the rule reader, and its answers in a short form."""

import datetime as dt
from zoneinfo import ZoneInfo

from daydraft.domain.models.cards import Card
from daydraft.domain.models.reading import BriefRequest, ReaderInput, RevisionRequest, Subject
from daydraft.domain.models.settings import Settings
from daydraft.language import rules

MONDAY = dt.date(2026, 3, 23)
DAY = {
    "now": dt.datetime(2026, 3, 23, 8, 30, tzinfo=ZoneInfo("Europe/Berlin")),
    "today": MONDAY,
    "date": MONDAY,
    "settings": Settings(timezone="Europe/Berlin"),
}


def card(number, title, **fields):
    usual = {"source": "today", "reason": "", "minutes": 60, "date": MONDAY, "slot": "morning"}
    return Card(id=f"c{number}", title=title, **usual | fields)


def brief(text, *titles, **day):
    subjects = [Subject(ref=title, title=title) for title in titles]
    return rules.read_brief(BriefRequest(brief=text, subjects=subjects, **DAY | day))


def revision(text, *cards, read=rules.read_revision, **day):
    return read(RevisionRequest(instruction=text, cards=list(cards), **DAY | day))


def observation(text, *cards, **day):
    return revision(text, *cards, read=rules.read_observation, **day)


def task(text, **day):
    return short(rules.read_task(text, ReaderInput(**DAY | day)), "op")


def short(model, *without):
    return model.model_dump(mode="json", exclude_defaults=True, exclude=set(without))


def edits(reading):
    return [short(edit, "quote") for edit in reading.edits]
