"""Requests for a reader, built by hand."""

import datetime as dt

from daydraft.domain.models.cards import Capacity, Card
from daydraft.domain.models.reading import BriefRequest, RevisionRequest, Subject

DAY = dt.date(2026, 3, 23)
WHEN = {"now": dt.datetime(2026, 3, 23, 9, tzinfo=dt.UTC), "today": DAY, "date": DAY}
SUBJECTS = [
    Subject(ref="t1", title="Write the Q3 report", minutes=120, needed=60, tags=("writing",)),
    Subject(ref="t2", title="Gym"),
    Subject(ref="t3", title="Submit expense claims", minutes=20),
    Subject(ref="t4", title="整理书架", minutes=30),
    Subject(ref="t8", title="Renew passport", minutes=45, facts="Dismissed for today"),
    Subject(ref="m1", title="Packing list", kind="template"),
]


def card(number, title, status="editable"):
    return Card(id=f"c{number}", title=title, status=status, source="today", reason="", minutes=30, date=DAY)


CARDS = [
    card(1, "Write the Q3 report"),
    card(2, "Gym"),
    card(3, "Submit expense claims"),
    card(4, "整理书架"),
    card(5, "Review the lease", "accepted"),
    card(6, "Clean the oven", "dismissed"),
]


def brief_request(brief="", **fields):
    usual = {
        "subjects": SUBJECTS,
        "eligible": ["t1", "t2", "t3", "t4"],
        "capacity": Capacity(available_minutes=300),
    }
    return BriefRequest(brief=brief, **WHEN | usual | fields)


def revision_request(instruction, **fields):
    return RevisionRequest(
        instruction=instruction, **WHEN | {"cards": CARDS, "subjects": SUBJECTS[4:]} | fields
    )
