"""Combines the user's wishes for a day, and matches them to tasks."""

from collections.abc import Iterable
from typing import Any, Protocol

from daydraft.domain.models.operations import DayCommand, Lift, Limit, Prefer, Reserve
from daydraft.domain.models.reading import Busy, Reading, Wishes
from daydraft.domain.models.settings import Preferences
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import duration, say
from daydraft.domain.text.topics import is_about

_MOST_KEPT = 20


class Titled(Protocol):
    title: str
    tags: tuple[str, ...]
    project: str | None


def merged(earlier: Wishes, later: Wishes, lifted: Iterable[str] = ()) -> Wishes:
    """The later word wins; lists of topics add up."""
    dropped = set(lifted)
    values: dict[str, Any] = {name: value for name, value in vars(earlier).items() if name not in dropped}
    for name, value in vars(later).items():
        if isinstance(value, dict):
            values[name] = dict(list({**values.get(name, {}), **value}.items())[-_MOST_KEPT:])
        elif isinstance(value, tuple):
            kept = (
                [] if name == "only" and value else [old for old in values.get(name, ()) if old not in value]
            )
            values[name] = (*kept, *value)[-_MOST_KEPT:]
        elif value is not None:
            values[name] = value
    values["avoid"] = tuple(topic for topic in values["avoid"] if topic not in (*later.focus, *later.only))
    for name in ("focus", "only"):
        values[name] = tuple(topic for topic in values[name] if topic not in later.avoid)
    return Wishes(**values)


def gather_wishes(reading: Reading, standing: Wishes, manual: str) -> Reading:
    """Return the reading with the operations that state wishes merged into its `wishes`."""
    wishes, lifted, others, fill = reading.wishes, list(reading.lifted), [], reading.fill
    # What the user says today outranks the manual, whichever is listed first.
    for edit in sorted(
        reading.edits, key=lambda e: not (isinstance(e, Limit) and e.quote and e.quote in manual)
    ):
        if isinstance(edit, Limit):
            wishes = merged(wishes, Wishes(**edit.model_dump(exclude={"op", "quote"})))
        elif isinstance(edit, Reserve):
            wishes = merged(wishes, Wishes(busy=(Busy(title=edit.title, start=edit.start, end=edit.end),)))
        elif isinstance(edit, Prefer):
            wishes = _with_topic(wishes, edit, manual)
        elif isinstance(edit, Lift):
            lifted.append(edit.wish)
            wishes = merged(_kept(standing, edit), wishes)
        elif isinstance(edit, DayCommand) and edit.op == "fill":
            fill = True
        else:
            others.append(edit)
    return reading.model_copy(update={"edits": others, "wishes": wishes, "lifted": lifted, "fill": fill})


def _with_topic(wishes: Wishes, wish: Prefer, manual: str) -> Wishes:
    quotes = {wish.topic: wish.quote[:160]} if wish.quote and wish.quote in manual else {}
    slots = {wish.topic: wish.slot} if wish.slot and wish.op != "avoid" else {}
    topics = {} if wish.op == "prefer" else {wish.op: (*getattr(wishes, wish.op), wish.topic)}
    return merged(wishes, Wishes.model_validate({**topics, "slots": slots, "quotes": quotes}))


def _kept(standing: Wishes, lift: Lift) -> Wishes:
    """Lifting clears a whole field, but "exercise is fine again" must leave "no calls" in force."""
    held, topic = getattr(standing, lift.wish), lift.topic
    if not topic or not isinstance(held, tuple | dict):
        return Wishes()
    kept = [one for one in held if not is_about(topic, one.title if isinstance(one, Busy) else one)]
    kept = kept if len(kept) < len(held) else []
    return Wishes.model_validate({lift.wish: {k: held[k] for k in kept} if isinstance(held, dict) else kept})


def from_preferences(preferences: Preferences) -> Wishes:
    return Wishes(slots=preferences.preferred_slots)


def topic_of(thing: Titled, topics: Iterable[str]) -> str | None:
    """The first of these topics that the thing is about."""
    for topic in topics:
        if is_about(topic, thing.title, thing.tags, thing.project):
            return topic
    return None


def in_words(wishes: Wishes, language: Language) -> list[str]:
    lines = []
    if wishes.energy in ("low", "high"):
        lines.append(say(language, f"wish.{wishes.energy}"))
    if wishes.max_minutes == 0:
        lines.append(say(language, "wish.no_work"))
    elif wishes.max_minutes is not None:
        lines.append(say(language, "wish.max_minutes", time=duration(language, wishes.max_minutes)))
    if wishes.max_cards is not None:
        lines.append(say(language, "wish.max_cards", count=wishes.max_cards))
    for name, clock in (("start_at", wishes.start_at), ("stop_at", wishes.stop_at)):
        if clock is not None:
            lines.append(say(language, f"wish.{name}", time=f"{clock:%H:%M}"))
    lines += [say(language, "wish.busy", start=f"{b.start:%H:%M}", end=f"{b.end:%H:%M}") for b in wishes.busy]
    for name, topics in (("focus", wishes.focus), ("only", wishes.only), ("avoid", wishes.avoid)):
        lines += [say(language, f"wish.{name}", topic=topic) for topic in topics]
    return lines + [
        say(language, "wish.slot", topic=topic, slot=say(language, f"in_slot.{slot}"))
        for topic, slot in wishes.slots.items()
    ]
