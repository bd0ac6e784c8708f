"""The points that rank one candidate above another, once deadlines have the time that they need.

To add a signal, write a function of a candidate and the context, and list it in `SIGNALS`. For scale,
high priority is worth 28 points. For a card's reason to mention it, add a line to `facts` in
`explain/reasons.py`.
"""

from collections.abc import Callable
from functools import lru_cache

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.snapshot import GoalSnapshot
from daydraft.domain.ranking.wishes import Titled, topic_of
from daydraft.domain.schedule.deadlines import is_overdue
from daydraft.domain.text.topics import words

NEGLECTED_AFTER_DAYS = 3
MOST_LEARNED_POINTS = 6


class RankingContext:
    """The day that candidates are ranked against."""

    def __init__(self, editor: DraftEditor) -> None:
        self.editor = editor
        self.day = editor.draft.date
        self.wishes = editor.draft.all_wishes
        self.favoured = (*self.wishes.focus, *self.wishes.only)
        self.goals = {goal.id: goal for goal in editor.snapshot.goals}
        todays = [
            c for c in editor.candidates.values() if c.source == "today" or c.hold in ("fixed", "in_progress")
        ]
        asked = [card for card in editor.draft.cards if card.source == "brief" and card.status != "dismissed"]
        self._labels: dict[str, str] = {}
        self._words: dict[str, str] = {}
        items: list[Titled] = [*todays, *asked]
        for item in items:
            self._labels |= {label.casefold(): item.title for label in (*item.tags, item.project) if label}
            self._words |= dict.fromkeys(words(item.title), item.title)
        for event in editor.snapshot.events:
            self._words |= dict.fromkeys(words(event.title), event.title)
        self._brief = words(editor.draft.brief)

    def goal_of(self, candidate: Candidate) -> GoalSnapshot | None:
        return self.goals.get(candidate.plan_id) if candidate.plan_id else None

    def related_to(self, candidate: Candidate) -> str | None:
        """The title of today's item that it goes with; an empty string for the brief itself."""
        if candidate.source in ("today", "template"):
            return None
        labels, own = _labels_and_words(candidate.title, candidate.tags, candidate.project)
        if self._words.keys().isdisjoint(own) and not (labels and self._labels):
            return "" if own & self._brief else None
        links = [self._labels.get(label.casefold()) for label in labels] + [
            self._words.get(w) for w in sorted(own)
        ]
        title = next((title for title in links if title and title != candidate.title), None)
        return title or ("" if own & self._brief else None)


@lru_cache(maxsize=1_024)
def _labels_and_words(
    title: str, tags: tuple[str, ...], project: str | None
) -> tuple[tuple[str, ...], frozenset[str]]:
    labels = tuple(label for label in (*tags, project) if label)
    # An English title opens with its verb, and two things are not related for both being reviews.
    subject = title.partition(" ")[2] if title.isascii() else ""
    return labels, words(" ".join([subject or title, *labels]))


def priority(candidate: Candidate, context: RankingContext) -> float:
    return {1: 0, 2: 12, 4: 28}[candidate.weight]


def deadline(candidate: Candidate, context: RankingContext) -> float:
    due = candidate.deadline
    if due is None:
        return 0
    days = (context.editor.date_of(due) - context.day).days
    if is_overdue(due, context.editor):
        return max(14, 24 + days)
    return 40 / (1 + days / 7)


def intention(candidate: Candidate, context: RankingContext) -> float:
    return 30 if candidate.source in ("today", "template") else 0


def obligation(candidate: Candidate, context: RankingContext) -> float:
    """Favour a repeat that stays due when missed, such as rent, over a habit."""
    return 15 if candidate.owed else 0


def leftover(candidate: Candidate, context: RankingContext) -> float:
    if candidate.source != "carry_over" or candidate.date is None:
        return 0
    window = context.editor.settings.carry_over_days + 1
    return max(0.0, 6 + 14 * (1 - (context.day - candidate.date).days / window)) - 2 * candidate.postponed


def age_penalty(candidate: Candidate, context: RankingContext) -> float:
    """Take a point, up to five, for each month that a task has stayed in the backlog."""
    if candidate.source != "backlog" or candidate.created is None:
        return 0
    return -min(5, max(0, (context.day - candidate.created).days) // 30)


def related(candidate: Candidate, context: RankingContext) -> float:
    return 0 if context.related_to(candidate) is None else 9


def focus(candidate: Candidate, context: RankingContext) -> float:
    return 35 if topic_of(candidate, context.favoured) else 0


def goal(candidate: Candidate, context: RankingContext) -> float:
    plan = context.goal_of(candidate)
    if plan is None:
        return 0
    return min(2 * (NEGLECTED_AFTER_DAYS if plan.idle_days is None else plan.idle_days), 12)


def short_task_bonus(candidate: Candidate, context: RankingContext) -> float:
    """Favour the shorter of two similar tasks, and more so on a tired day."""
    return (20 if context.wishes.energy == "low" else 8) * 30 / max(30, candidate.minutes)


def learned(candidate: Candidate, context: RankingContext) -> float:
    """Add a few points from past decisions, unless a deadline or the user's focus applies."""
    if candidate.deadline or focus(candidate, context):
        return 0
    return max(-MOST_LEARNED_POINTS, min(MOST_LEARNED_POINTS, 15 * candidate.lean))


SIGNALS: dict[str, Callable[[Candidate, RankingContext], float]] = {
    "priority": priority,
    "deadline": deadline,
    "intention": intention,
    "obligation": obligation,
    "leftover": leftover,
    "dust": age_penalty,
    "related": related,
    "focus": focus,
    "goal": goal,
    "quick": short_task_bonus,
    "learned": learned,
}
"""By the name that `why --json` gives each, which is public."""


def points(candidate: Candidate, context: RankingContext) -> dict[str, float]:
    return {name: round(n, 1) for name, signal in SIGNALS.items() if (n := signal(candidate, context))}


def is_neglected(candidate: Candidate, context: RankingContext) -> bool:
    """Whether the step's goal has been idle for days, or needs a step a day to meet its date."""
    plan = context.goal_of(candidate)
    if plan is None or plan.idle_days == 0:
        return False
    behind = plan.due is not None and plan.minutes_left >= 30 * (plan.due - context.day).days
    return behind or (plan.idle_days or 0) >= NEGLECTED_AFTER_DAYS
