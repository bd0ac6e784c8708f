"""What a reader is told about the day."""

from daydraft.domain import fitting
from daydraft.domain.candidates import Candidate
from daydraft.domain.cards import Card
from daydraft.domain.deadlines import project
from daydraft.domain.desk import Desk
from daydraft.domain.keys import template_key
from daydraft.domain.ranking import Ranking
from daydraft.domain.reading import BriefRequest, RevisionRequest, Situation, Subject
from daydraft.domain.reasons import facts, sentence


def for_brief(desk: Desk, brief: str, *, choosing: bool) -> BriefRequest:
    """The planner's earlier picks compete again, so they are among the subjects.

    Only a reader that is `choosing` the cards as well needs their facts, which take time to word.
    """
    draft = desk.draft.model_copy(
        update={"cards": [c for c in desk.draft.cards if not c.is_planners], "brief": brief}
    )
    fresh = Desk(draft, desk.snapshot, desk.now)
    fresh.candidates = desk.candidates
    fitting.lock(fresh)
    ranking = Ranking(fresh)
    if not choosing:
        return BriefRequest(**dict(_situation(ranking, ranking.order, {}, with_facts=False)), eligible=[])
    carded = {card.key for card in draft.cards}
    eligible = [
        c.key
        for c in ranking.order
        if ranking.competes(c) and c.key not in carded and (c.deadline or not c.waits)
    ]
    room = draft.room(desk.now)
    needs = project(fresh, room, lambda c: c.key in eligible).needs()
    eligible.sort(key=lambda key: key not in needs)
    return BriefRequest(**dict(_situation(ranking, ranking.order, needs)), eligible=eligible)


def for_revision(desk: Desk, instruction: str, summary: list[str]) -> RevisionRequest:
    draft, ranking = desk.draft, Ranking(desk)
    carded = {card.key for card in draft.cards}
    return RevisionRequest(
        **dict(_situation(ranking, [c for c in ranking.order if c.key not in carded], {})),
        session_id=draft.session_id,
        instruction=instruction,
        cards=[Card.model_validate(card, from_attributes=True) for card in draft.cards],
        wishes=draft.wishes,
        revision_summary=summary,
        last_touched=draft.last_touched,
    )


def _situation(
    ranking: Ranking, candidates: list[Candidate], needs: dict[str, int], *, with_facts: bool = True
) -> Situation:
    desk, draft = ranking.desk, ranking.desk.draft
    subjects = [
        Subject(
            ref=c.key,
            title=c.title,
            kind="step" if c.plan_id else "routine" if c.routine or c.repeat or c.template else "task",
            tags=c.tags,
            project=c.project,
            priority=c.priority,
            minutes=None if c.guessed else c.minutes,
            needed=needs.get(c.key, 0),
            facts=sentence(facts(c, ranking), desk) if with_facts else "",
        )
        for c in sorted(candidates, key=lambda candidate: candidate.hold is not None)
        if c.hold != "duplicate"
    ]
    subjects += [
        Subject(ref=template_key(t.id), title=t.title, kind="template") for t in desk.snapshot.templates
    ]
    return Situation(
        now=desk.now,
        today=desk.today,
        date=draft.date,
        language=draft.language,
        settings=draft.settings,
        preferences=desk.snapshot.preferences,
        manual=desk.snapshot.manual,
        brief=draft.brief,
        locked=draft.locked,
        capacity=draft.capacity(desk.now),
        subjects=subjects,
    )
