"""Closing the day: what becomes of unfinished work, and the review."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping

from daydraft.domain.actions import decisions, progress, work
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.pool.eligibility import lapses
from daydraft.domain.time import recurrence
from daydraft.domain.time.hours import is_workday

_LISTS = ("carry", "tomorrow", "drop", "missed", "unaccepted")


def close(editor: DraftEditor, leftovers: Mapping[str, str]) -> None:
    """`leftovers` gives a fate to cards or tasks by name, and under "all" to the other accepted cards."""
    draft = editor.draft
    fates: dict[str, str] = {}
    for name in [name for name in leftovers if name != "all"]:
        fates |= {card.id: leftovers[name] for card in progress.resolve_cards(editor, [name], starting=False)}
    for candidate in progress.under_way_without_card(editor) if "all" in leftovers else ():
        # A task that was started from an earlier draft is this day's work too, as far as its share goes.
        if candidate.key in editor.snapshot.accepted_elsewhere:
            for card in progress.resolve_cards(editor, [candidate.key], starting=False):
                editor.resize(card, card.minutes)
                fates[card.id] = leftovers["all"]
    cards = [c for c in draft.cards if c.id in fates or (c.status == "accepted" and c.date == draft.date)]
    titles: dict[str, list[str]] = defaultdict(list)
    for card in cards:
        if fate := _settle(editor, card, fates.get(card.id, leftovers.get("all", "carry"))):
            titles[fate].append(card.title)
    titles["unaccepted"] = [
        c.title for c in draft.cards if c.status == "editable" and not c.task_id and c.asked
    ]

    under_way = progress.under_way_without_card(editor)
    # The same cards as `review` counts.
    counted = [c for c in draft.cards if c.date == draft.date and (c.spent or c.status == "accepted")]
    spent = draft.spent + sum(c.minutes for c in counted if c.is_ticked_elsewhere and not c.spent)
    spent += sum(logged.minutes for logged in draft.logged if logged.date == draft.date)
    done, time = sum(card.progress == "done" for card in counted), editor.format_duration(spent)
    draft.review = [editor.say("review.done", done=done, count=len(counted), time=time)]
    next_day, comma = editor.format_date(_next_day(editor)), editor.say("warn.comma")
    draft.review += [
        editor.say(f"review.{name}", titles=comma.join(titles[name]), day=next_day)
        for name in _LISTS
        if titles[name]
    ]
    earlier = [question for question in draft.questions if question.id not in editor.asked]
    draft.review += [editor.say("review.unanswered", question=question.text) for question in earlier]
    draft.questions = [question for question in draft.questions if question not in earlier]
    if under_way:
        names = comma.join(candidate.title for candidate in under_way[:10])
        ids = tuple(candidate.task_id for candidate in under_way if candidate.task_id)
        draft.review.append(editor.say("review.under_way", titles=names))
        editor.notices.append(
            Notice(code="still_under_way", message=editor.say("warn.under_way", titles=names), task_ids=ids)
        )


def _settle(editor: DraftEditor, card: DraftCard, fate: str) -> str | None:
    """Return the list of the review that the card belongs in."""
    if card.progress == "done" or card.status == "dismissed":
        return None
    if fate == "done":
        progress.done(editor, card)
        return None
    if card.task_id is None and fate == "drop":
        decisions.dismiss(editor, card)
        return fate
    decisions.accept(editor, card)
    if card.progress != "blocked":
        progress.stop(editor, card)
    task = decisions.open_task(editor, card)
    if card.date == editor.draft.date:
        editor.record_outcome(card, "accepted" if card.spent else "put_off")
    if task is None or (card.routine and fate != "tomorrow" and (task.repeat or fate == "carry")):
        return None
    if fate == "drop":
        decisions.save_task(editor, card, work.give_up(task, editor.draft.date, editor.settings))
        card.status, card.progress, card.note = "dismissed", "todo", editor.say("note.abandoned")
    elif card.date != editor.draft.date:
        return "tomorrow" if card.date == _next_day(editor) else None
    elif fate == "carry" and not (task.repeat or task.due) and lapses(task, editor.settings):
        return "missed"
    elif fate == "tomorrow" and (task.planned_for or card.date) <= card.date:
        moved = {"planned_for": _next_day(editor), "postponed": task.postponed + (not card.spent)}
        if task.repeat and task.start and not task.due:
            task = recurrence.moved_to(task, _next_day(editor), editor.settings)
        elif not task.repeat:
            moved |= dict.fromkeys(("start", "end"))
        decisions.save_task(editor, card, task.model_copy(update=moved))
    return fate


def _next_day(editor: DraftEditor) -> dt.date:
    """Return tomorrow, or the next workday for work left from a workday."""
    days = [editor.draft.date + dt.timedelta(days=ahead) for ahead in range(1, 8)]
    working = is_workday(editor.draft.date, editor.settings)
    return next((day for day in days if not working or is_workday(day, editor.settings)), days[0])
