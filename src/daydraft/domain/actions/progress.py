"""What happens during the day: starting, finishing, getting stuck and running over."""

import datetime as dt
from collections.abc import Sequence

from daydraft.domain.actions import decisions, edits, occurrences, work
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.find import find_card_or_task, no_such_card
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.operations import Edit
from daydraft.domain.models.reading import Busy
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.domain.schedule import durations
from daydraft.domain.text.topics import words
from daydraft.domain.time import recurrence
from daydraft.domain.time.clock import minutes_between
from daydraft.domain.time.hours import slot_at

_UNBLOCKING_MINUTES = 15


def resolve_cards(
    editor: DraftEditor, names: Sequence[str], starting: bool, *, more_work: bool = True
) -> list[DraftCard]:
    """Return the named cards, creating one for a task that has none. See `was_done_today` for `more_work`."""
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
        under_way = [card for card in unfinished if card.progress == "doing"]
        if not under_way and (earlier := under_way_without_card(editor)):
            raise DaydraftError("invalid_input", editor.say("error.which_task", title=earlier[0].title))
        under_way = under_way or unfinished
        # The card that the user has in mind may have been finished elsewhere just now.
        under_way = under_way or [card for card in today if card.closed_from][:1]
        if len(under_way) != 1:
            raise DaydraftError("invalid_input", editor.say("error.which_card"))
        return under_way
    cards = []
    for name in names:
        found = find_card_or_task(editor, name)
        if found is None:
            raise no_such_card(draft, name)
        if isinstance(found, DraftCard):
            cards.append(found)
        elif card := editor.card_for(found.key):
            cards.append(card)
        elif not was_done_today(editor, found, more_work):
            cards.append(_add_unplanned_card(editor, found, starting))
    return cards


def under_way_without_card(editor: DraftEditor) -> list[Candidate]:
    """Tasks that were started on an earlier day and have no card."""
    return [c for c in editor.candidates.values() if c.hold == "in_progress" and not editor.card_for(c.key)]


def was_done_today(editor: DraftEditor, candidate: Candidate, more_work: bool) -> bool:
    """Warn if the day's occurrence or slice is done. A slice may be followed by `more_work` on its task."""
    task = editor.snapshot.task(candidate.task_id, candidate.plan_id)
    is_done = task is not None and occurrences.is_done_for(task, editor.draft.date, editor.settings)
    if is_done := is_done or (candidate.hold == "done" and not more_work):
        editor.warn("already_done", "warn.done_for_the_day", title=candidate.title)
    return is_done


def _add_unplanned_card(editor: DraftEditor, candidate: Candidate, starting: bool) -> DraftCard:
    """Starting a big task begins a slice of it. Any other card stands for the whole task."""
    card = edits.add_requested_card(editor, candidate)
    if not starting:
        card.minutes, card.minutes_left = min(candidate.minutes, DAY_MINUTES), None
    if candidate.hold == "in_progress":
        # Most of it is not this day's work.
        shares = (item.minutes for item in editor.draft.locked if item.task_id == candidate.task_id)
        card.minutes = min(card.minutes, max([durations.DEFAULT_MINUTES, *shares]))
    if starting:
        editor.resize(card, card.minutes)
    if candidate.span:
        card.start = candidate.span[0].time()
        card.slot = slot_at(candidate.span[0], editor.draft.date, editor.settings)
    return card


def start(editor: DraftEditor, card: DraftCard) -> None:
    if not _accept_for_today(editor, card) or card.progress == "doing":
        return
    for other in editor.draft.cards:
        if other.progress == "doing":
            stop(editor, other)
    if task := decisions.open_task(editor, card):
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
        card.progress == "done" and finished and card.minutes_left and decisions.open_task(editor, card)
    )
    if spent is None and not partly and _was_left_under_way(editor, card):
        spent = 0
    if not was_slice and not _accept_for_today(editor, card):
        return
    task = decisions.open_task(editor, card)
    # What other drafts have logged for this day or since is not assumed a second time.
    worked = max(card.spent, task.minutes_done - card.seen.minutes_done if task and card.seen else 0)
    measured = spent if spent is not None else _read_timer(editor, card)
    assumed = 0 if was_slice else max(0, card.minutes - worked)
    minutes = measured if measured is not None else assumed // 2 if partly else assumed
    log_time(editor, card, minutes)
    left = (card.minutes_left or 0) - worked - minutes
    # Time that covers the day's slice of a bigger task finishes the card, and the task stays open.
    if partly and not (left > 0 and card.spent >= card.minutes):
        card.note = editor.say("note.partly", time=editor.format_duration(card.spent))
        return
    card.progress, card.note, card.closed_from = "done", "", None
    card.assumed += minutes if measured is None else 0
    task = decisions.open_task(editor, card)
    if task and left > 0 and not finished:
        card.note = editor.say("note.slice_done", time=editor.format_duration(left))
        task = None
    timing = {"estimate": task.minutes, "spent": task.minutes_done} if task and measured else {}
    editor.record_outcome(card, "done", **timing)
    if task:
        card.finished_task = True
        decisions.save_task(editor, card, work.finish(task, _day_of_work(editor, task), editor.settings))


def _was_left_under_way(editor: DraftEditor, card: DraftCard) -> bool:
    """Whether the card only closes work begun earlier, none of which is known to be this day's."""
    task = decisions.open_task(editor, card)
    return bool(task and task.status == "in_progress" and card.status != "accepted" and not card.minutes_left)


def snooze(editor: DraftEditor, card: DraftCard, until: dt.date | None) -> None:
    """The user's own order, which an accepted card obeys too."""
    if card.progress == "done":
        decisions.warn_closed(editor, card)
        return
    if card.status == "accepted":
        stop(editor, card)
        card.status = "editable"
    decisions.snooze(editor, card, until)


def _day_of_work(editor: DraftEditor, task: Task) -> dt.date:
    """Work on a later day's card is done today, but a habit's tick belongs to the card's own day."""
    is_habit = task.repeat and task.repeat_from == "schedule" and not recurrence.is_obligation(task)
    return editor.draft.date if is_habit else min(editor.draft.date, editor.today)


def block(editor: DraftEditor, card: DraftCard, reason: str, remedy: str) -> None:
    """Mark it blocked, and propose the step that would remove the blocker."""
    if not _accept_for_today(editor, card):
        return
    stop(editor, card)
    if task := decisions.open_task(editor, card):
        decisions.save_task(editor, card, task.model_copy(update={"blocked": reason}))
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
    timed = [(item.start, item) for item in draft.locked if item.start and item.kind != "away"]
    # A name such as "1:1" has no word to go by.
    name = title or ""
    shared = [len(words(name) & words(i.title)) or (":" in name and name in i.title) for _, i in timed]
    named = [pair for pair, count in zip(timed, shared, strict=True) if count == max(shared) > 0]
    begun = [pair for pair in named or timed if pair[0] <= editor.now]
    if meeting := (begun[-1:] or named[:1]):
        key = meeting[0][1].id
        draft.overruns[key] = draft.overruns.get(key, 0) + minutes
    else:
        until = editor.now + dt.timedelta(minutes=minutes)
        lost = Busy(title=title or "", start=editor.now.time(), end=until.time())
        draft.wishes.busy = (*draft.wishes.busy[-19:], lost)


def _accept_for_today(editor: DraftEditor, card: DraftCard) -> bool:
    """Accept a card that the user is working on, and move it to today."""
    if card.progress == "done" or (card.closed_from and decisions.open_task(editor, card) is None):
        decisions.warn_closed(editor, card)
        return False
    if card.status != "accepted":
        card.date = editor.draft.date
    decisions.accept(editor, card)
    editor.observed.add(card.id)
    return True


def _read_timer(editor: DraftEditor, card: DraftCard) -> int | None:
    """Report and return the time worked, unless it is so long that the user must have forgotten to say."""
    if card.started is None:
        return None
    minutes = editor.draft.worked_since(card.started, editor.now)
    if not 0 < minutes <= max(3 * card.minutes, durations.USUAL_SLICE):
        return None
    meetings = minutes_between(card.started, editor.now) - minutes
    editor.report(
        "saved.logged_around" if meetings > 0 else "saved.logged",
        title=card.title,
        time=editor.format_duration(minutes),
        meetings=editor.format_duration(meetings),
    )
    return minutes


def stop(editor: DraftEditor, card: DraftCard) -> None:
    """Log the time since the card was started, if it was."""
    log_time(editor, card, _read_timer(editor, card) or 0)


def log_time(editor: DraftEditor, card: DraftCard, minutes: int) -> None:
    """Stop work on a card, and add the time to it and to its task."""
    card.spent += minutes
    card.progress, card.started = "todo", None
    if task := decisions.open_task(editor, card):
        worked = work.log_work(task, minutes, _day_of_work(editor, task)) if minutes else task
        decisions.save_task(editor, card, worked.model_copy(update={"status": "todo"}))
