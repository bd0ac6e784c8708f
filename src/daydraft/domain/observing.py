"""What happens during the day: starting, finishing, getting stuck, running over, and closing."""

import datetime as dt
from collections.abc import Mapping, Sequence

from daydraft.domain import deciding, editing, repeats, sizing
from daydraft.domain.candidates import Candidate
from daydraft.domain.clock import minutes_between
from daydraft.domain.desk import Desk
from daydraft.domain.draft import DraftCard
from daydraft.domain.errors import DaydraftError
from daydraft.domain.finding import find_candidate, find_card, no_such_card
from daydraft.domain.hours import is_workday, slot_at
from daydraft.domain.reading import Busy, Edit
from daydraft.domain.topics import words
from daydraft.domain.values import DAY_MINUTES, MAX_MINUTES

_UNBLOCKING_MINUTES = 15


def meant(desk: Desk, names: Sequence[str], starting: bool) -> list[DraftCard]:
    """The cards that something happened to. A task that has none gets one: reality needs no plan."""
    draft = desk.draft
    today = [card for card in draft.cards if card.date == draft.date and card.status != "dismissed"]
    unfinished = [card for card in today if card.status == "accepted" and card.progress in ("todo", "doing")]
    if list(names) == ["all"]:
        return unfinished
    if not names and starting:
        waiting = sorted(
            (card for card in today if card.progress == "todo"), key=lambda c: c.status != "accepted"
        )
        if not waiting:
            raise DaydraftError("card_not_found", desk.say("error.nothing_to_start"))
        return waiting[:1]
    if not names:
        under_way = [card for card in unfinished if card.progress == "doing"] or unfinished
        if len(under_way) != 1:
            raise DaydraftError("invalid_input", desk.say("error.which_card"))
        return under_way
    cards = []
    for name in names:
        card = find_card(draft, name)
        if card is None and (candidate := find_candidate(desk, name)):
            card = desk.card_for(candidate.key) or _unplanned(desk, candidate)
        if card is None:
            raise no_such_card(draft, name)
        cards.append(card)
    return cards


def _unplanned(desk: Desk, candidate: Candidate) -> DraftCard:
    card = editing.ask_for(desk, candidate)
    card.minutes, card.minutes_left = min(candidate.minutes, DAY_MINUTES), None
    if candidate.span:
        card.start = candidate.span[0].time()
        card.slot = slot_at(candidate.span[0], desk.draft.date, desk.settings)
    return card


def start(desk: Desk, card: DraftCard) -> None:
    if not _take_up(desk, card) or card.progress == "doing":
        return
    for other in desk.draft.cards:
        if other.progress == "doing":
            _log(desk, other, _elapsed(desk, other) or 0)
    task = deciding.task_of(desk, card)
    if task.is_open:
        deciding.write(desk, card, task.model_copy(update={"status": "in_progress", "blocked": None}))
    card.progress, card.note, card.started = "doing", "", desk.now


def done(
    desk: Desk, card: DraftCard, spent: int | None = None, *, partly: bool = False, finished: bool = False
) -> None:
    """Finishing a slice finishes the card; its task stays open unless the user says it is `finished`."""
    was_slice = (
        card.progress == "done" and finished and deciding.task_of(desk, card).is_open and card.minutes_left
    )
    if not was_slice and not _take_up(desk, card):
        return
    measured = spent if spent is not None else _elapsed(desk, card)
    assumed = 0 if was_slice else max(0, card.minutes - card.spent)
    _log(desk, card, measured if measured is not None else assumed // 2 if partly else assumed)
    if partly:
        card.note = desk.say("note.partly", time=desk.span(card.spent))
        return
    card.progress = "done"
    task = deciding.task_of(desk, card)
    if card.minutes_left and card.spent < card.minutes_left and not finished:
        card.note = desk.say("note.slice_done", time=desk.span(card.minutes_left - card.spent))
        desk.record(card, "done")
        return
    card.note = ""
    desk.record(card, "done", **({"estimate": task.minutes, "spent": task.minutes_done} if measured else {}))
    if task.is_open:
        deciding.write(desk, card, repeats.completed(task, desk.draft.date, desk.settings))


def block(desk: Desk, card: DraftCard, reason: str, remedy: str) -> None:
    """Mark it blocked, and propose the step that would remove the blocker."""
    if not _take_up(desk, card):
        return
    _log(desk, card, _elapsed(desk, card) or 0)
    deciding.write(desk, card, deciding.task_of(desk, card).model_copy(update={"blocked": reason}))
    card.progress, card.note = "blocked", reason
    if remedy and desk.card_titled(remedy) is None:
        why = desk.say("fact.unblocks", title=card.title)
        step = editing.add(
            desk, Edit(op="add", title=remedy, minutes=_UNBLOCKING_MINUTES, guessed=True, reason=why)
        )
        if step:
            step.replanned, step.pressure = True, card.pressure - 0.5
            if free := desk.draft.free_spans(desk.now):
                # Someone else has to act on it, so the sooner the better.
                editing.change(
                    desk, step, Edit(op="change", slot=slot_at(free[0][0], step.date, desk.settings))
                )


def overrun(desk: Desk, card: DraftCard | None, minutes: int, title: str | None) -> None:
    """Time went that the plan had not counted on. An accepted card keeps its minutes; the loss is logged."""
    draft, minutes = desk.draft, min(minutes, DAY_MINUTES)
    if card and card.progress == "done":
        card.spent += minutes
        return
    if card and _take_up(desk, card):
        card.extra += minutes
        card.note = desk.say("note.overrun", time=desk.span(card.extra))
        return
    timed = [(item.start, item) for item in draft.locked if item.start]
    named = [pair for pair in timed if title and words(title) & words(pair[1].title)]
    begun = [pair for pair in named or timed if pair[0] <= desk.now]
    if meeting := (begun[-1:] or named[:1]):
        key = meeting[0][0].isoformat()
        draft.overruns[key] = draft.overruns.get(key, 0) + minutes
    else:
        until = desk.now + dt.timedelta(minutes=minutes)
        lost = Busy(title=title or "", start=desk.now.time(), end=until.time())
        draft.wishes.busy = (*draft.wishes.busy[-19:], lost)


def close(desk: Desk, fates: Mapping[str, str]) -> None:
    """Settle each unfinished accepted card by its id, or by "all", and review the day."""
    draft = desk.draft
    accepted = [card for card in draft.cards if card.status == "accepted" and card.date == draft.date]
    settled: dict[str, list[str]] = {"carry": [], "tomorrow": [], "drop": []}
    for card in accepted:
        task = desk.snapshot.task(card.task_id, card.plan_id)
        fate = fates.get(card.id, fates.get("all", "carry"))
        if card.progress == "done" or task is None:
            continue
        if fate == "done" or not task.is_open:
            done(desk, card)
            continue
        if card.progress == "doing":
            _log(desk, card, _elapsed(desk, card) or 0)
            task = deciding.task_of(desk, card)
        desk.record(card, "accepted" if card.spent else "put_off")
        if card.routine and fate != "tomorrow":
            continue
        settled[fate].append(card.title)
        if fate == "drop":
            deciding.write(desk, card, task.model_copy(update={"status": "abandoned"}))
        elif fate == "tomorrow" and task.planned_for == draft.date:
            moved = {"planned_for": _next_day(desk), "postponed": task.postponed + (not card.spent)}
            deciding.write(desk, card, task.model_copy(update=moved | dict.fromkeys(("start", "end"))))
    settled["unaccepted"] = [
        c.title for c in draft.cards if c.status == "editable" and c.task_id is None and c.asked
    ]
    finished = [card for card in accepted if card.progress == "done"]
    draft.review = [
        desk.say("review.done", done=len(finished), count=len(accepted), time=desk.span(draft.spent))
    ]
    for fate, names in settled.items():
        if names:
            listed = desk.say("warn.comma").join(names)
            draft.review.append(desk.say(f"review.{fate}", titles=listed, day=desk.when(_next_day(desk))))


def _next_day(desk: Desk) -> dt.date:
    """Tomorrow, but work from a Friday goes to Monday."""
    days = [desk.draft.date + dt.timedelta(days=ahead) for ahead in range(1, 8)]
    working = is_workday(desk.draft.date, desk.settings)
    return next((day for day in days if not working or is_workday(day, desk.settings)), days[0])


def _take_up(desk: Desk, card: DraftCard) -> bool:
    """Working on a card accepts it, for today."""
    if card.progress == "done":
        desk.warn("already_done", "warn.already_done", card)
        return False
    if card.status != "accepted":
        card.date = desk.draft.date
    deciding.accept(desk, card)
    desk.observed.add(card.id)
    return True


def _elapsed(desk: Desk, card: DraftCard) -> int | None:
    """The time since it was started, unless that is so long that the user must have forgotten to say."""
    minutes = minutes_between(card.started, desk.now) if card.started else 0
    return minutes if 0 < minutes <= max(3 * card.minutes, sizing.USUAL_SLICE) else None


def _log(desk: Desk, card: DraftCard, minutes: int) -> None:
    """Stop work on a card, and add the time to it and to its task."""
    card.spent += minutes
    card.progress, card.started = "todo", None
    task = desk.snapshot.task(card.task_id, card.plan_id)
    if task and task.is_open:
        total = min(MAX_MINUTES, task.minutes_done + minutes)
        worked = {"minutes_done": total, "worked_on": desk.draft.date, "postponed": 0} if minutes else {}
        deciding.write(desk, card, task.model_copy(update={"status": "todo", **worked}))
