"""How long tasks take, and how much of a big one to put on a day's card."""

from daydraft.domain.models.tasks import Task
from daydraft.domain.text.topics import usual_minutes

DEFAULT_MINUTES = 30
DEFAULT_FOR_DEADLINE = 60
"""Work that was given a deadline tends to be bigger than an errand."""
ERRAND_MINUTES = 10
ERRANDS_FREE = 4
"""So many errands need not count as cards."""
SHORTEST_SLICE = 30
WORTH_STARTING = 45
"""With no deadline, a shorter piece of a big task is not offered."""
USUAL_SLICE = 120
LONGEST_SLICE = 240
UNSPLITTABLE = 60
_GRAIN = 15


def guess(title: str, has_deadline: bool = False) -> int:
    return usual_minutes(title) or (DEFAULT_FOR_DEADLINE if has_deadline else DEFAULT_MINUTES)


def minutes_left(task: Task, pace: float = 1.0) -> tuple[int, bool]:
    """What an open task has left, and whether that is a guess."""
    whole = task.minutes or guess(task.title, bool(task.due and not task.repeat))
    if not task.minutes and task.priority == "high":
        whole = max(whole, DEFAULT_MINUTES)
    if pace != 1:
        whole = max(5, round(whole * pace / 5) * 5)
    if task.minutes_done < whole:
        return whole - task.minutes_done, not task.minutes
    # It has outrun its estimate, and the longer it has run the more is likely to be left.
    return min(USUAL_SLICE, round_up(task.minutes_done / (2 if task.minutes else 1))), True


def round_up(minutes: float) -> int:
    return int(-(-minutes // _GRAIN) * _GRAIN)


def slice_minutes(left: int, wanted: int, room: int, *, must: bool = False) -> int:
    """Minutes for today's card: about `wanted` of what is `left`, within `room`. Zero if none make sense.

    A small task is done whole or not at all, unless its deadline `must` have what room there is.
    """
    wanted = max(SHORTEST_SLICE, round_up(wanted))
    if left <= UNSPLITTABLE or left - wanted < SHORTEST_SLICE:
        wanted = left
    if wanted <= room:
        return wanted
    if must:
        return room if room >= _GRAIN else 0
    part = min(room // _GRAIN * _GRAIN, left - SHORTEST_SLICE)
    return part if left > UNSPLITTABLE and part >= SHORTEST_SLICE else 0
