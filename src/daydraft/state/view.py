"""A draft as a result shows it."""

import datetime as dt

from daydraft.domain.explain.checklist import checklist_of
from daydraft.domain.explain.warnings import over_capacity
from daydraft.domain.models.cards import Card
from daydraft.domain.models.draft import Draft
from daydraft.domain.ranking.wishes import in_words
from daydraft.domain.time.clock import local
from daydraft.state.result import Result


def view(draft: Draft, now: dt.datetime) -> Result:
    now = local(now, draft.settings)
    return Result(
        planner_session_id=draft.session_id,
        revision=draft.revision,
        date=draft.date,
        engine=draft.engine,
        language=draft.language,
        brief=draft.brief,
        cards=[
            Card.model_construct(**{name: getattr(c, name) for name in Card.model_fields})
            for c in draft.cards
        ],
        locked=draft.locked,
        questions=[question.shown() for question in draft.questions],
        left_out=draft.left_out,
        capacity=draft.capacity(now),
        outlook=draft.outlook,
        wishes=in_words(draft.wishes, draft.language),
        checklist=checklist_of(draft, now),
        warnings=[*over_capacity(draft, now), *draft.warnings],
    )
