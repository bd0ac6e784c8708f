"""What a reader is told about the day."""

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.explain.reasons import facts, sentence
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Card
from daydraft.domain.models.keys import template_key
from daydraft.domain.models.reading import BriefRequest, ReaderInput, RevisionRequest, Subject
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule import fit
from daydraft.domain.schedule.deadlines import project


def for_brief(editor: DraftEditor, brief: str, *, choosing: bool) -> BriefRequest:
    """Describe the day for reading a brief, with the planner's earlier picks as candidates again.

    The candidates' facts are slow to word, so they are left out unless the reader is also `choosing`.
    """
    draft = editor.draft.model_copy(
        update={"cards": [c for c in editor.draft.cards if not c.is_suggestion], "brief": brief}
    )
    fresh = DraftEditor(draft, editor.snapshot, editor.now)
    fresh.candidates = editor.candidates
    fit.set_locked_items(fresh)
    ranking = Ranking(fresh)
    if not choosing:
        return BriefRequest(**dict(_reader_input(ranking, ranking.order, {}, with_facts=False)), eligible=[])
    carded = {card.key for card in draft.cards}
    eligible = [
        c.key
        for c in ranking.order
        if ranking.competes(c) and c.key not in carded and (c.deadline or not c.waits)
    ]
    room = draft.room(editor.now)
    needs = project(fresh, room, lambda c: c.key in eligible).needs()
    eligible.sort(key=lambda key: key not in needs)
    return BriefRequest(**dict(_reader_input(ranking, ranking.order, needs)), eligible=eligible)


def for_revision(editor: DraftEditor, instruction: str, summary: list[str]) -> RevisionRequest:
    draft, ranking = editor.draft, Ranking(editor)
    carded = {card.key for card in draft.cards}
    return RevisionRequest(
        **dict(_reader_input(ranking, [c for c in ranking.order if c.key not in carded], {})),
        session_id=draft.session_id,
        instruction=instruction,
        cards=[Card.model_validate(card, from_attributes=True) for card in draft.cards],
        wishes=draft.wishes,
        revision_summary=summary,
        last_touched=draft.last_touched,
    )


def _reader_input(
    ranking: Ranking, candidates: list[Candidate], needs: dict[str, int], *, with_facts: bool = True
) -> ReaderInput:
    editor, draft = ranking.editor, ranking.editor.draft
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
            facts=sentence(facts(c, ranking), editor) if with_facts else "",
        )
        for c in sorted(candidates, key=lambda candidate: candidate.hold is not None)
        if c.hold != "duplicate"
    ]
    subjects += [
        Subject(ref=template_key(t.id), title=t.title, kind="template") for t in editor.snapshot.templates
    ]
    return ReaderInput(
        now=editor.now,
        today=editor.today,
        date=draft.date,
        language=draft.language,
        settings=draft.settings,
        preferences=editor.snapshot.preferences,
        manual=editor.snapshot.manual,
        brief=draft.brief,
        locked=draft.locked,
        capacity=draft.capacity(editor.now),
        subjects=subjects,
    )
