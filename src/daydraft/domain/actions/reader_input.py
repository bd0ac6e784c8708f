"""What a reader is told about the day."""

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Card
from daydraft.domain.models.keys import template_key
from daydraft.domain.models.reading import BriefRequest, ReaderInput, RevisionRequest, Subject
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule import fit


def for_brief(editor: DraftEditor, brief: str) -> BriefRequest:
    """Describe the day for reading a brief, with the planner's earlier picks as candidates again."""
    ranking = Ranking(without_suggestions(editor, brief))
    return BriefRequest(**dict(_reader_input(ranking, ranking.order)))


def without_suggestions(editor: DraftEditor, brief: str) -> DraftEditor:
    """Return a read-only view of the draft as it is before the planner chooses."""
    draft = editor.draft.model_copy(
        update={"cards": [c for c in editor.draft.cards if not c.is_suggestion], "brief": brief}
    )
    fresh = DraftEditor(draft, editor.snapshot, editor.now)
    fresh.candidates = editor.candidates
    fit.set_locked_items(fresh)
    return fresh


def for_revision(editor: DraftEditor, instruction: str, summary: list[str]) -> RevisionRequest:
    draft, ranking = editor.draft, Ranking(editor)
    carded = {card.key for card in draft.cards}
    return RevisionRequest(
        **dict(_reader_input(ranking, [c for c in ranking.order if c.key not in carded])),
        session_id=draft.session_id,
        instruction=instruction,
        cards=[Card.model_validate(card, from_attributes=True) for card in draft.cards],
        wishes=draft.wishes,
        revision_summary=summary,
        last_touched=draft.last_touched,
    )


def _reader_input(ranking: Ranking, candidates: list[Candidate]) -> ReaderInput:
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
