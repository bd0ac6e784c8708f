"""What happens during the day: starting, finishing, getting stuck, running over, and closing."""

import datetime as dt
from collections.abc import Mapping, Sequence

from daydraft.domain.actions import decisions, edits, work
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.find import find_candidate, find_card, no_such_card
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.reading import Busy, Edit
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.domain.schedule import durations
from daydraft.domain.text.topics import words
from daydraft.domain.time.clock import minutes_between
from daydraft.domain.time.hours import is_workday, slot_at

_UNBLOCKING_MINUTES = 15


def resolve_cards(editor: DraftEditor, names: Sequence[str], starting: bool) -> list[DraftCard]:
    """Return the named cards, creating one for a task that has none."""
    draft = editor.draft
    today = [card for card in draft.cards if card.date == draft.date and card.status != "dismissed"]
    unfinished = [card for card in today if card.status == "accepted" and card.progress in ("todo", "doing")]
    if list(names) == ["all"]:
        return unfinished
    if not names and starting:
        waiting = sorted(
            (card for card in today if card.progress == "todo"), key=lambda c: c.status != "accepted"
        )
        if not waiting:
            raise DaydraftError("card_not_found", editor.say("error.nothing_to_start"))
        return waiting[:1]
    if not names:
        under_way = [card for card in unfinished if card.progress == "doing"] or unfinished
        if len(under_way) != 1:
            raise DaydraftError("invalid_input", editor.say("error.which_card"))
        return under_way
    cards = []
    for name in names:
        card = find_card(draft, name)
        if card is None and (candidate := find_candidate(editor, name)):
            card = editor.card_for(candidate.key) or _add_unplanned_card(editor, candidate)
        if card is None:
            raise no_such_card(draft, name)
        cards.append(card)
    return cards


def _add_unplanned_card(editor: DraftEditor, candidate: Candidate) -> DraftCard:
    card = edits.add_requested_card(editor, candidate)
    card.minutes, card.minutes_left = min(candidate.minutes, DAY_MINUTES), None
    if candidate.span:
        card.start = candidate.span[0].time()
        card.slot = slot_at(candidate.span[0], editor.draft.date, editor.settings)
    return card


def start(editor: DraftEditor, card: DraftCard) -> None:
    if not _accept_for_today(editor, card) or card.progress == "doing":
        return
    for other in editor.draft.cards:
        if other.progress == "doing":
            _log_time(editor, other, _elapsed(editor, other) or 0)
    task = decisions.task_of(editor, card)
    if task.is_open:
        decisions.save_task(editor, card, task.model_copy(update={"status": "in_progress", "blocked": None}))
    card.progress, card.note, card.started = "doing", "", editor.now


def done(
    editor: DraftEditor,
    card: DraftCard,
    spent: int | None = None,
    *,
    partly: bool = False,
    finished: bool = False,
) -> None:
    """Finishing a slice finishes the card; its task stays open unless the user says it is `finished`."""
    was_slice = (
        card.progress == "done" and finished and decisions.task_of(editor, card).is_open and card.minutes_left
    )
    if not was_slice and not _accept_for_today(editor, card):
        return
    measured = spent if spent is not None else _elapsed(editor, card)
    assumed = 0 if was_slice else max(0, card.minutes - card.spent)
    _log_time(editor, card, measured if measured is not None else assumed // 2 if partly else assumed)
    if partly:
        card.note = editor.say("note.partly", time=editor.format_duration(card.spent))
        return
    card.progress = "done"
    task = decisions.task_of(editor, card)
    if card.minutes_left and card.spent < card.minutes_left and not finished:
        card.note = editor.say("note.slice_done", time=editor.format_duration(card.minutes_left - card.spent))
        editor.record_outcome(card, "done")
        return
    card.note = ""
    editor.record_outcome(
        card, "done", **({"estimate": task.minutes, "spent": task.minutes_done} if measured else {})
    )
    if task.is_open:
        decisions.save_task(editor, card, work.finish(task, editor.draft.date, editor.settings))


def block(editor: DraftEditor, card: DraftCard, reason: str, remedy: str) -> None:
    """Mark it blocked, and propose the step that would remove the blocker."""
    if not _accept_for_today(editor, card):
        return
    _log_time(editor, card, _elapsed(editor, card) or 0)
    decisions.save_task(editor, card, decisions.task_of(editor, card).model_copy(update={"blocked": reason}))
    card.progress, card.note = "blocked", reason
    if remedy and editor.card_titled(remedy) is None:
        why = editor.say("fact.unblocks", title=card.title)
        step = edits.add(
            editor, Edit(op="add", title=remedy, minutes=_UNBLOCKING_MINUTES, guessed=True, reason=why)
        )
        if step:
            step.replanned, step.sort_key = True, card.sort_key - 0.5
            if free := editor.draft.free_spans(editor.now):
                # Someone else has to act on it, so the sooner the better.
                edits.change(
                    editor, step, Edit(op="change", slot=slot_at(free[0][0], step.date, editor.settings))
                )


def overrun(editor: DraftEditor, card: DraftCard | None, minutes: int, title: str | None) -> None:
    """Log unplanned time. An accepted card keeps its minutes."""
    draft, minutes = editor.draft, min(minutes, DAY_MINUTES)
    if card and card.progress == "done":
        card.spent += minutes
        return
    if card and _accept_for_today(editor, card):
        card.extra += minutes
        card.note = editor.say("note.overrun", time=editor.format_duration(card.extra))
        return
    timed = [(item.start, item) for item in draft.locked if item.start]
    named = [pair for pair in timed if title and words(title) & words(pair[1].title)]
    begun = [pair for pair in named or timed if pair[0] <= editor.now]
    if meeting := (begun[-1:] or named[:1]):
        key = meeting[0][0].isoformat()
        draft.overruns[key] = draft.overruns.get(key, 0) + minutes
    else:
        until = editor.now + dt.timedelta(minutes=minutes)
        lost = Busy(title=title or "", start=editor.now.time(), end=until.time())
        draft.wishes.busy = (*draft.wishes.busy[-19:], lost)


def close(editor: DraftEditor, fates: Mapping[str, str]) -> None:
    """Settle each unfinished accepted card by its id, or by "all", and review the day."""
    draft = editor.draft
    accepted = [card for card in draft.cards if card.status == "accepted" and card.date == draft.date]
    settled: dict[str, list[str]] = {"carry": [], "tomorrow": [], "drop": []}
    for card in accepted:
        task = editor.snapshot.task(card.task_id, card.plan_id)
        fate = fates.get(card.id, fates.get("all", "carry"))
        if card.progress == "done" or task is None:
            continue
        if fate == "done" or not task.is_open:
            done(editor, card)
            continue
        if card.progress == "doing":
            _log_time(editor, card, _elapsed(editor, card) or 0)
            task = decisions.task_of(editor, card)
        editor.record_outcome(card, "accepted" if card.spent else "put_off")
        if card.routine and fate != "tomorrow":
            continue
        settled[fate].append(card.title)
        if fate == "drop":
            decisions.save_task(editor, card, task.model_copy(update={"status": "abandoned"}))
        elif fate == "tomorrow" and task.planned_for == draft.date:
            moved = {"planned_for": _next_day(editor), "postponed": task.postponed + (not card.spent)}
            decisions.save_task(editor, card, task.model_copy(update=moved | dict.fromkeys(("start", "end"))))
    settled["unaccepted"] = [
        c.title for c in draft.cards if c.status == "editable" and c.task_id is None and c.asked
    ]
    finished = [card for card in accepted if card.progress == "done"]
    draft.review = [
        editor.say(
            "review.done", done=len(finished), count=len(accepted), time=editor.format_duration(draft.spent)
        )
    ]
    for fate, names in settled.items():
        if names:
            listed = editor.say("warn.comma").join(names)
            draft.review.append(
                editor.say(f"review.{fate}", titles=listed, day=editor.format_date(_next_day(editor)))
            )


def _next_day(editor: DraftEditor) -> dt.date:
    """Return tomorrow, or the next workday for work left from a workday."""
    days = [editor.draft.date + dt.timedelta(days=ahead) for ahead in range(1, 8)]
    working = is_workday(editor.draft.date, editor.settings)
    return next((day for day in days if not working or is_workday(day, editor.settings)), days[0])


def _accept_for_today(editor: DraftEditor, card: DraftCard) -> bool:
    """Accept a card that the user is working on, and move it to today."""
    if card.progress == "done":
        editor.warn("already_done", "warn.already_done", card)
        return False
    if card.status != "accepted":
        card.date = editor.draft.date
    decisions.accept(editor, card)
    editor.observed.add(card.id)
    return True


def _elapsed(editor: DraftEditor, card: DraftCard) -> int | None:
    """The time since it was started, unless that is so long that the user must have forgotten to say."""
    minutes = minutes_between(card.started, editor.now) if card.started else 0
    return minutes if 0 < minutes <= max(3 * card.minutes, durations.USUAL_SLICE) else None


def _log_time(editor: DraftEditor, card: DraftCard, minutes: int) -> None:
    """Stop work on a card, and add the time to it and to its task."""
    card.spent += minutes
    card.progress, card.started = "todo", None
    task = editor.snapshot.task(card.task_id, card.plan_id)
    if task and task.is_open:
        worked = work.log_work(task, minutes, editor.draft.date) if minutes else task
        decisions.save_task(editor, card, worked.model_copy(update={"status": "todo"}))
