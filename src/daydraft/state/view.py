"""A draft as a result shows it."""

import datetime as dt

from daydraft.domain.explain.checklist import checklist_of
from daydraft.domain.explain.timeline import background_of, clashes, timeline_of, unplaced
from daydraft.domain.explain.warnings import over_capacity
from daydraft.domain.models.cards import Card, Notice
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.keys import digest
from daydraft.domain.ranking.wishes import in_words
from daydraft.domain.schedule import blocks
from daydraft.domain.time.clock import local
from daydraft.domain.time.day_kind import kind_and_label
from daydraft.state.result import Result


def view(draft: Draft, now: dt.datetime, *, remember: bool = False) -> Result:
    """With `remember`, the draft notes where its blocks are and what it has warned of, for the next turn."""
    now = local(now, draft.settings)
    table = blocks.lay_out(draft, now)
    timeline = timeline_of(draft, table)
    standing = [*over_capacity(draft, now), *clashes(draft, timeline, now), *draft.warnings]
    standing += [] if draft.is_over(now) else unplaced(draft, table, standing)
    marks = [_mark(notice) for notice in standing]
    warnings = [
        n.model_copy(update={"repeated": m in draft.warned}) for n, m in zip(standing, marks, strict=True)
    ]
    if remember:
        draft.blocks, draft.warned = blocks.movable_pieces(table), marks
    return Result(
        planner_session_id=draft.session_id,
        revision=draft.revision,
        date=draft.date,
        day_label=kind_and_label(draft.date, draft.settings, draft.language)[1],
        engine=draft.engine,
        language=draft.language,
        brief=draft.brief,
        cards=[
            Card.model_construct(**{name: getattr(c, name) for name in Card.model_fields})
            for c in draft.cards
        ],
        locked=draft.locked,
        timeline=timeline,
        background=background_of(draft, table),
        questions=[question.shown() for question in draft.questions],
        left_out=draft.left_out,
        capacity=draft.capacity(now),
        outlook=draft.outlook,
        wishes=in_words(draft.wishes, draft.language),
        checklist=checklist_of(draft, now, table),
        warnings=warnings,
    )


def _mark(notice: Notice) -> str:
    """Minutes that grow with the clock alone are no news, nor are those that shrink with each tick."""
    if notice.code == "not_lighter":
        return digest(notice.code, length=6)
    follows_clock = notice.code in ("over_capacity", "does_not_fit") and notice.card_ids
    return digest(notice.code, notice.card_ids if follows_clock else notice.message, length=6)
