"""The few subjects and cards that a prompt shows, however many there are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from daydraft.domain.models.cards import Card
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.reading import BriefRequest, RevisionRequest, Subject
from daydraft.domain.models.values import Json
from daydraft.language.model.evidence import closeness, numbered
from daydraft.language.model.replies import one_line, width_of

TITLE_WIDTH = 80
FACTS_WIDTH = 110
WIDTH_PER_CARD = 450
NAMED_IN_BRIEF = 10
NAMED_IN_INSTRUCTION = 5
TEMPLATES = 5
CARDS_SHOWN = {"editable": 50, "accepted": 12, "dismissed": 5}

_SHORT_ID = re.compile(r"(?!c?\d+$)[\w.-]{1,12}", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Shortlist:
    """Subjects under the refs that the model is shown."""

    subjects: dict[str, Subject]
    eligible: frozenset[str] = frozenset()

    def rows(self, *, eligible: bool) -> list[Json]:
        return [_row(ref, it) for ref, it in self.subjects.items() if (ref in self.eligible) == eligible]


def for_planning(request: BriefRequest) -> Shortlist:
    """What the brief may name, then the best ranked until a fixed width is spent: so the cost is flat."""
    rank = {ref: place for place, ref in enumerate(request.eligible)}
    chosen = {it.ref: it for it in _named(request.brief, request.subjects, NAMED_IN_BRIEF)}
    if request.brief.strip():
        templates = [it for it in request.subjects if it.kind == "template" and it.ref not in rank]
        chosen |= {it.ref: it for it in templates[:TEMPLATES]}

    def by_rank(subject: Subject) -> int:
        return rank.get(subject.ref, len(rank))

    def cost(subject: Subject) -> int:
        return width_of(str(_row("", subject)))

    cards = request.settings.max_cards
    room = WIDTH_PER_CARD * max(cards, 7) - sum(map(cost, chosen.values()))
    for place, subject in enumerate(sorted((it for it in request.subjects if it.ref in rank), key=by_rank)):
        if subject.ref not in chosen:
            room -= cost(subject)
            if room < 0 and place >= cards:
                break
            chosen[subject.ref] = subject
    subjects = _with_short_refs(sorted(chosen.values(), key=by_rank))
    return Shortlist(subjects, frozenset(ref for ref, it in subjects.items() if it.ref in rank))


def for_revision(request: RevisionRequest) -> Shortlist:
    return Shortlist(_with_short_refs(_named(request.instruction, request.subjects, NAMED_IN_INSTRUCTION)))


def shown_cards(request: RevisionRequest, status: str) -> tuple[list[Card], int]:
    """The cards of a status that the instruction most likely means, and how many are left off."""
    cards = [card for card in request.cards if card.status == status]
    numbers = numbered(request.instruction)

    def likelihood(card: Card) -> tuple[bool, float, bool, bool]:
        near = closeness(request.instruction, card)
        return card.id in numbers, near, card.id in request.last_touched, card.progress != "done"

    kept = {card.id for card in sorted(cards, key=likelihood, reverse=True)[: CARDS_SHOWN[status]]}
    return [card for card in cards if card.id in kept], len(cards) - len(kept)


def without_blanks(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


def labels(item: Subject | Card) -> str:
    return one_line(", ".join(filter(None, [item.project, *item.tags])), 40)


def _named(text: str, subjects: Iterable[Subject], limit: int) -> list[Subject]:
    scored = [(closeness(text, it), it) for it in subjects] if text.strip() else []
    return [it for score, it in sorted(scored, key=lambda pair: -pair[0])[:limit] if score]


def _with_short_refs(subjects: list[Subject]) -> dict[str, Subject]:
    """A short id stands for itself. A UUID costs tokens and is miscopied; "c2" would be taken for a card."""
    refs: dict[str, Subject] = {}
    for number, subject in enumerate(subjects, 1):
        own = subject.ref.removeprefix(task_key(""))
        refs[own if _SHORT_ID.fullmatch(own) and own not in refs else f"@{number}"] = subject
    return refs


def _row(ref: str, subject: Subject) -> Json:
    return without_blanks(
        ref=ref,
        title=one_line(subject.title, TITLE_WIDTH),
        kind=subject.kind != "task" and subject.kind,
        minutes=subject.minutes,
        needed_today=subject.needed,
        priority=subject.priority != "medium" and subject.priority,
        tags=labels(subject),
        facts=one_line(subject.facts, FACTS_WIDTH),
    )
