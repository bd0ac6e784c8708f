"""A model's picks beside the rest of its answer: the cards that it adds, and the changes that await a yes."""

from daydraft.domain.actions import accepted, edits, operations
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.refs import key_of, resolve
from daydraft.domain.explain.reasons import titles
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.operations import Edit, Pick
from daydraft.domain.models.questions import OpenQuestion
from daydraft.domain.models.reading import Reading
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule import durations, fit
from daydraft.domain.schedule.picks import needed_today, place_picks

_MAY_FREE_TIME = (*accepted.CODES, "delete", "settings")


def place(editor: DraftEditor, reading: Reading, picks: dict[str, Pick], skips: dict[str, Pick]) -> None:
    """Both are by key. What fits only after a yes is kept with the question, and placed by its answer."""
    pending = _pending(editor, reading)
    _size_added_cards(editor, reading, picks)
    misfits = place_picks(editor, list(picks.values()), list(editor.draft.passed_over))
    if not (misfits and pending):
        return
    trial = _after_yes(editor, pending, picks)
    waiting = [key for key in misfits if _minutes(trial, key) > _minutes(editor, key)]
    if not waiting:
        return
    for question in pending:
        question.choices[0].picks, question.choices[0].skips = list(picks.values()), list(skips.values())
    settled = [misfits[key] for key in waiting]
    editor.notices[:] = [notice for notice in editor.notices if notice not in settled]
    names = [card.title for card in trial.draft.cards if card.key in waiting]
    editor.warn("picks_waiting", "refused.picks_waiting", titles=titles(names, len(names), editor))


def _pending(editor: DraftEditor, reading: Reading) -> list[OpenQuestion]:
    """The open questions of the answer that gave these picks. An earlier answer's picks are forgotten."""
    found = []
    for question in (q for q in editor.draft.questions if q.code in _MAY_FREE_TIME):
        yes = question.choices[0]
        if question.id in editor.asked or (yes.picks and yes.picks == reading.picks):
            found.append(question)
        yes.picks, yes.skips = [], []
    return found


def _after_yes(editor: DraftEditor, pending: list[OpenQuestion], picks: dict[str, Pick]) -> DraftEditor:
    trial = editor.copy()
    trial.confirmed = True
    given = [operation for question in pending for operation in question.choices[0].operations]
    operations.apply_all(trial, Reading.model_validate({"edits": given}).edits)
    trial.draft.cards = [card for card in trial.draft.cards if not card.is_suggestion]
    fit.set_locked_items(trial)
    place_picks(trial, list(picks.values()), list(trial.draft.passed_over))
    return trial


def _minutes(editor: DraftEditor, key: str) -> int:
    card = editor.card_for(key)
    return card.minutes if card else 0


def _size_added_cards(editor: DraftEditor, reading: Reading, picks: dict[str, Pick]) -> None:
    """A picked card that the answer also adds takes the pick's minutes, unless the user gave a length."""
    refs = (
        edit.ref or edit.title or "" for edit in reading.card_edits if edit.op in ("add", "change", "first")
    )
    named = {key_of(editor, resolve(editor, ref) or "") for ref in refs} & picks.keys()
    cards = [
        card
        for card in editor.draft.cards
        if card.key in named and card.status == "editable" and "minutes" not in card.edited
    ]
    for card in cards:
        if minutes := picks[card.key].minutes:
            task = editor.candidates.get(card.key)
            minutes = min(minutes, task.minutes) if task and not task.guessed else minutes
            edits.change(editor, card, Edit(op="change", minutes=minutes, guessed=True))
    _leave_room_for_deadlines(editor, [card for card in cards if _may_be_cut(editor, card)])


def _may_be_cut(editor: DraftEditor, card: DraftCard) -> bool:
    is_long = card.minutes > durations.UNSPLITTABLE and card.key in editor.candidates
    is_dated = is_long and editor.candidates[card.key].deadline is not None
    return is_long and not is_dated and editor.draft.uses_capacity(card)


def _leave_room_for_deadlines(editor: DraftEditor, cards: list[DraftCard]) -> None:
    if not cards:
        return
    draft = editor.draft
    free = draft.available(editor.now) - draft.planned()
    spare = sum(card.minutes - durations.SHORTEST_SLICE for card in cards)
    needed = sum(needed_today(Ranking(editor), list(draft.passed_over), max(0, free + spare)).values())
    missing = needed - free if needed else 0
    for card in reversed(cards):
        if (cut := min(missing, card.minutes - durations.SHORTEST_SLICE)) > 0:
            missing -= cut
            editor.resize(card, card.minutes - cut)
            time = editor.format_duration(card.minutes)
            editor.warn("pick_shortened", "refused.shortened", title=card.title, time=time)
