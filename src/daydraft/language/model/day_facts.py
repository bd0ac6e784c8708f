"""The facts that a prompt shows. Each section has a fixed width, however much the user has."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from typing import Any

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.reader_input import without_suggestions
from daydraft.domain.actions.refs import short_ref
from daydraft.domain.explain.answers import due_by
from daydraft.domain.explain.model_rows import (
    card_row,
    coming_days,
    days_off,
    task_row,
    title_of,
    when,
    without_blanks,
)
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Locked
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.keys import goal_key, template_key
from daydraft.domain.models.questions import OpenQuestion
from daydraft.domain.models.values import Json, compact_json
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.wishes import in_words
from daydraft.domain.schedule.day_builder import cards_allowed, cards_counted
from daydraft.domain.schedule.deadlines import is_overdue, project
from daydraft.domain.schedule.picks import needed_today
from daydraft.domain.text.lines import one_line, width_of
from daydraft.domain.text.topics import words
from daydraft.domain.time import hours
from daydraft.language.model.exchange import Mode

_WIDTH_PER_CARD = 370
_NAMED_FIRST = 6
_UNLIMITED = 10**9


class _Sections:
    """Facts that share one width. A section that is added earlier gets its room first."""

    def __init__(self, facts: Json, width: int) -> None:
        self.facts, self.left = facts, width - width_of(compact_json(facts))

    def add(self, name: str, items: Iterable[Any], width: int) -> int:
        """Add as many of the items as fit, in order, and return their number."""
        start = room = min(width, self.left)
        room -= len(name) + 6
        kept = []
        for item in items:
            if (size := width_of(compact_json(item)) + 1) > room:
                break
            kept.append(item)
            room -= size
        if kept:
            self.facts[name] = kept
            self.left -= start - room
        return len(kept)


def day_facts(editor: DraftEditor, mode: Mode, text: str, summary: Sequence[str], width: int | None) -> Json:
    """With a `width`, the least useful facts are left off to keep to it. Lookups still reach them."""
    brief = editor.draft.brief
    open_day = Ranking(without_suggestions(editor, text if mode == "plan" else brief))
    ranking = open_day if mode == "plan" else Ranking(editor)
    editor, draft = ranking.editor, ranking.editor.draft
    sections = _Sections(_frame(editor, open_day.editor, mode), _UNLIMITED if width is None else width)
    sections.add("open_questions", (_question(question) for question in draft.questions), 1_000)
    if mode != "plan" or text != brief:
        sections.add("last_exchange", _last_exchange(editor), 1_000)
    hidden = _add_cards(sections, ranking, text)
    sections.add("locked", _locked(editor), 900)
    sections.add("standing_wishes", reversed(in_words(draft.all_wishes, "en")), 400)
    if mode != "plan":
        sections.add("last_touched", draft.last_touched, 60)
        sections.add("revision_summary", (one_line(line, 120) for line in summary[-3:]), 450)
    sections.add("days_off", days_off(editor), 300)
    sections.add("will_not_fit", _will_not_fit(ranking, mode), 500)
    sections.add("coming_days", (_without_titles(day) for day in coming_days(editor, 7, most=3)), 1_400)
    if mode != "plan":
        sections.add("at_risk", (n.message for n in draft.warnings if n.code == "deadline_at_risk"), 600)
    hidden += _add_tasks(sections, ranking, text, needed_today(open_day))
    sections.add("goals", _goals(editor), 500)
    sections.add("templates", _templates(editor, text), 400)
    return sections.facts | {"tasks_not_shown": hidden}


def _frame(editor: DraftEditor, open_day: DraftEditor, mode: Mode) -> Json:
    draft, settings = editor.draft, editor.settings
    capacity = {
        "working_hours": f"{settings.day_start:%H:%M}-{settings.day_end:%H:%M}",
        "minutes": open_day.draft.room(editor.now),
        "free_before_noon": hours.free_minutes(
            draft.free_spans(editor.now), hours.slot_span(draft.date, "morning", settings)
        ),
        "max_cards": max(0, cards_allowed(draft) - cards_counted(open_day.draft)),
    }
    frame: Json = {
        "today": when(editor.today, editor),
        "time": f"{editor.now:%H:%M}",
        "day": "today" if draft.date == editor.today else when(draft.date, editor),
        "capacity": capacity,
    }
    if mode == "plan":
        return frame | {"shortlist": [], "tasks_not_shown": 100_000}
    if not draft.revision:
        frame["note"] = "They have not planned this day. The cards are what the planner would suggest."
    empty: Json = {name: [] for name in (*_CARD_SECTIONS.values(), "revision_summary")}
    session = {"planner_session_id": one_line(draft.session_id, 40), "tasks_not_shown": 100_000}
    return session | frame | {"load": draft.capacity(editor.now).model_dump()} | empty


_CARD_SECTIONS = {
    "editable": "editable_cards",
    "accepted": "accepted_cards_summary",
    "dismissed": "dismissed_cards_summary",
}


def _add_cards(sections: _Sections, ranking: Ranking, text: str) -> int:
    """Add the cards that the text most likely means first, and count those left off."""
    draft, said = ranking.editor.draft, words(text)
    numbers = {f"c{int(digits)}" for digits in re.findall(r"\d{1,4}", text)}
    place = {card.id: n for n, card in enumerate(draft.cards)}

    def likelihood(card: DraftCard) -> tuple[bool, int, bool, bool]:
        return (
            card.id in numbers,
            len(said & words(card.title[:300])),
            card.id in draft.last_touched,
            card.progress != "done",
        )

    hidden = 0
    for (status, name), width in zip(_CARD_SECTIONS.items(), (4_000, 1_600, 500), strict=True):
        cards = sorted((card for card in draft.cards if card.status == status), key=likelihood, reverse=True)
        rows = (card_row(card, ranking) for card in cards)
        brief = (row if status != "dismissed" else {"id": row["id"], "title": row["title"]} for row in rows)
        # Each kind leaves some room for the next.
        hidden += len(cards) - sections.add(name, brief, min(width, sections.left * 3 // 4))
        sections.facts.get(name, []).sort(key=lambda row: place[row["id"]])
    return hidden


def _add_tasks(sections: _Sections, ranking: Ranking, text: str, needs: dict[str, int]) -> int:
    """Add the most pressing tasks in full and the next by title, and count the open ones left off."""
    editor, said = ranking.editor, words(text)
    carded = {card.key for card in editor.draft.cards}
    tasks = [c for c in ranking.order if c.key not in carded and c.hold != "duplicate"]
    locked = [item for item in editor.draft.locked if item.start][: len(sections.facts.get("locked", ()))]
    tasks = [c for c in tasks if not (c.hold == "fixed" and any(_is_task(item, c) for item in locked))]
    shared = {c.key: len(said & words(c.title[:300])) for c in tasks} if said else {}
    named = sorted((key for key in shared if shared[key]), key=lambda key: -shared[key])

    week = due_by(editor, editor.draft.date + dt.timedelta(days=7))
    due_soon = {task.key for due, task in week if not is_overdue(due, editor)}

    def order(task: Candidate) -> tuple[bool, ...]:
        ready = ranking.competes(task)
        planned = ready and task.source in ("today", "template")
        pressing = task.key in needs or task.hold == "in_progress"
        is_named = task.key in named[:_NAMED_FIRST]
        return not is_named, not pressing, not planned, task.key not in due_soon, not ready

    tasks.sort(key=order)
    rows = (task_row(task, ranking) | without_blanks(needed_today=needs.get(task.key)) for task in tasks)
    width = _WIDTH_PER_CARD * min(max(editor.settings.max_cards, 7), 30)
    count = sections.add("shortlist", rows, min(width, sections.left * 2 // 3))
    rest = sorted(tasks[count:], key=lambda task: task.key not in named)
    count += sections.add("task_index", (f"{short_ref(c.key)} {one_line(c.title, 60)}" for c in rest), 1_800)
    known = sum(bool(c.task_id and not c.plan_id) for c in editor.candidates.values())
    return len(tasks) - count + max(0, editor.snapshot.open_count - known)


def _question(question: OpenQuestion) -> Json:
    options = {number: one_line(choice.label, 60) for number, choice in enumerate(question.choices, 1)}
    return {"question": question.id, "text": one_line(question.text, 240), "options": options}


def _without_titles(day: Json) -> Json:
    """The tasks' own rows say when they are due, and nobody attends meetings while away."""
    left_off = ("due", "meetings") if day.get("away") == "all day" else ("due",)
    return {name: value for name, value in day.items() if name not in left_off}


def _last_exchange(editor: DraftEditor) -> list[str]:
    draft, kept = editor.draft, editor.snapshot.last_answer
    said, reply = (
        (kept.said, kept.reply) if kept and not draft.last_reply else (draft.last_said, draft.last_reply)
    )
    return [f"They: {one_line(said, 300)}", f"You: {one_line(reply, 600)}"] if reply else []


def _will_not_fit(ranking: Ranking, mode: Mode) -> Iterable[str]:
    """For a question, what `week` lists. For a plan, what is short even if deadlines get all the time."""
    editor = ranking.editor
    found = [
        (entry.title, when(entry.due, editor), entry.short_minutes) for entry in editor.snapshot.will_not_fit
    ]
    if mode == "plan":
        best = project(
            editor,
            editor.draft.room(editor.now),
            lambda c: ranking.competes(c) and not editor.card_for(c.key),
        )
        tasks = ((editor.candidates[key], minutes) for key, minutes in best.short.items())
        found = [(task.title, when(task.due, editor), minutes) for task, minutes in tasks]
    return (f"{one_line(title, 60)}, due {due}: {minutes} min short" for title, due, minutes in found)


def _locked(editor: DraftEditor) -> Iterable[str]:
    """What has a fixed time. A task under way has its row instead, since it can be picked."""
    fixed = [task for task in editor.candidates.values() if task.hold == "fixed"]
    for item in (item for item in editor.draft.locked if item.start):
        span = "-".join(f"{moment:%H:%M}" for moment in (item.start, item.end) if moment)
        ref = next((f" (ref {short_ref(task.key)})" for task in fixed if _is_task(item, task)), "")
        yield f"{span} {one_line(item.title, 60)}{ref}"


def _is_task(item: Locked, task: Candidate) -> bool:
    return (item.task_id, item.title) == (task.task_id, task.title)


def _goals(editor: DraftEditor) -> Iterable[Json]:
    for goal in editor.snapshot.goals:
        yield without_blanks(
            ref=short_ref(goal_key(goal.id)),
            title=title_of(goal.title),
            due=when(goal.due, editor),
            status=not goal.active and goal.status,
            minutes_left=goal.minutes_left,
        )


def _templates(editor: DraftEditor, text: str) -> Iterable[str]:
    for template in editor.snapshot.templates if text else ():
        items = ", ".join(item.title for item in template.items[:5])
        yield one_line(f"{short_ref(template_key(template.id))} {template.title}: {items}", 100)
