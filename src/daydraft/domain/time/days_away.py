"""Changing the list of days away."""

import datetime as dt

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import DayPart, TimeAway
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import say

LONGEST_DAYS = 731
_KEPT = dt.timedelta(days=90)
_DAY = dt.timedelta(days=1)


def changed(
    away: tuple[TimeAway, ...],
    first: dt.date,
    last: dt.date,
    part: DayPart,
    *,
    back: bool,
    today: dt.date,
    language: Language,
) -> tuple[TimeAway, ...]:
    """The list with these days added or, if `back`, taken out. Two halves make a whole day."""
    if last < first:
        raise DaydraftError("invalid_input", say(language, "away.backwards", first=first, last=last))
    if (last - first).days >= LONGEST_DAYS:
        raise DaydraftError("invalid_input", say(language, "away.too_long", limit=LONGEST_DAYS))
    kept: list[TimeAway] = []
    halves: dict[dt.date, set[DayPart]] = {first + n * _DAY: set() for n in range((last - first).days + 1)}
    for old in (old for old in away if old.last >= today - _KEPT):
        if old.first < first:
            kept.append(old.model_copy(update={"last": min(old.last, first - _DAY)}))
        if old.last > last:
            kept.append(old.model_copy(update={"first": max(old.first, last + _DAY)}))
        for day in (day for day in halves if old.first <= day <= old.last):
            halves[day] |= _halves(old.part)
    for day, had in halves.items():
        if now := had - _halves(part) if back else had | _halves(part):
            kept.append(TimeAway(first=day, last=day, part="all" if len(now) > 1 else now.pop()))
    joined: list[TimeAway] = []
    for entry in sorted(kept, key=lambda entry: entry.first):
        if joined and joined[-1].part == entry.part and joined[-1].last + _DAY == entry.first:
            joined[-1] = entry.model_copy(update={"first": joined[-1].first})
        else:
            joined.append(entry)
    return tuple(joined)


def _halves(part: DayPart) -> set[DayPart]:
    return {"morning", "afternoon"} if part == "all" else {part}
