"""Reads what is to be done to cards or known tasks: drop, move, resize, rank, keep.

A clause is a command only if its cues, its times and the names of its targets account for all of its words.
"""

import datetime as dt
from typing import Any

from daydraft.domain.models.operations import UpdateTask
from daydraft.domain.models.values import DAY_MINUTES, Slot
from daydraft.domain.text.topics import topic_named
from daydraft.domain.time import clock
from daydraft.language.rules.intents.commands import RESIZE, Command, parse_command
from daydraft.language.rules.intents.limits import other_slot, topics_in
from daydraft.language.rules.intents.tasks import fields_of
from daydraft.language.rules.match.mentions import find_mentions, is_the_visit
from daydraft.language.rules.match.resolve import resolve, topic_of
from daydraft.language.rules.match.targets import Target
from daydraft.language.rules.state import ParseState, is_nameless, refers_back
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import When, extract_when

_DAY: tuple[Slot, ...] = ("morning", "afternoon", "evening")
_STEP = 5


def read_command(clause: Phrase, state: ParseState) -> bool:
    command = parse_command(clause, state)
    if "skip" in command.cues and _avoid(command, state, named_only=True):
        return True
    if command.cues == {"keep"} and (spared := command.words.find("except")):
        command.cues, command.words = {"drop"}, command.words.group(spared, "but")
    if not state.revising and command.cues & {"skip", "drop"} and _rule_out_the_rest(command.words, state):
        return True
    if state.focus and command.when and refers_back(command.words) and not command.words.find("each_one"):
        command.words = Phrase()
    nameless = is_nameless(command.words)
    if command.scope is None:
        found = state.find(command.words, loose="skip" in command.cues)
    else:
        named = command.words.without("filler")
        found = resolve(command.words, command.scope.targets, loose=True) if named else command.scope
    if nameless and command.scope is None:
        if not command or not _applies_to_last(command, clause, state):
            # "Two hours, not ninety minutes": the second half only rules something out.
            return bool(clause.times and state.focus and not command)
        if not found.sure:
            state.doubt = [] if state.revising else None
            return state.revising
    if found.sure and "skip" in command.cues and _is_weak_refusal(command, clause, found.targets):
        state.hesitate(found.targets)
        return True
    if found.sure:
        return _apply(command, found.targets, clause, state)
    if found.targets and (command or not state.revising) and (state.revising or "skip" not in command.cues):
        state.hesitate(found.targets)
        return True
    return "skip" in command.cues and _avoid(command, state, named_only=False)


def read_deadline(clause: Phrase, state: ParseState) -> bool:
    """Reads "move the report's deadline to Friday"."""
    word = clause.find("the_deadline")
    if not word:
        return False
    when, name = extract_when(clause.cut([word.span()]), state.request)
    name, day = name.without("moves_deadline", "move"), when.date or when.until
    due = when.due or (clock.at(day, when.start, state.request.settings) if day and when.start else day)
    found = state.find(name, loose=True)
    if (
        not (due and found.sure and name.without("filler"))
        or found.targets[1:]
        or when.minutes
        or when.repeat
    ):
        return False
    _set_deadline(found.targets[0], due, clause, state)
    return True


def _set_deadline(target: Target, due: dt.date, clause: Phrase, state: ParseState) -> None:
    """A task with no card gets none for it: a new deadline is no wish to do it today."""
    if target.live or target.edit or not target.ref or target.is_template:
        state.change([target], due=due)
    else:
        state.emit(UpdateTask(op="update", ref=target.ref, due=due), clause)
        state.focus = [target]


def read_mention(clause: Phrase, state: ParseState) -> bool:
    """A command that names a known task in other words than its title, so that it makes no duplicate."""
    command = parse_command(clause.without("trailing_reason"), state)
    targets, rest = find_mentions(command.words, state.targets)
    several = command.words.find("and") or command.words.find("every")
    if not targets or command.scope or (targets[1:] and not several):
        return False
    words = command.words.as_words()
    own_verb = words.find("own_action") and rest.plain[:1] == words.plain[:1]
    rest = rest.without("filler", "and")
    # The dentist's appointment is not the task "Call the dentist".
    visit = clause.find("event") and any(Phrase.literal(t.plain).find("arranging_verb") for t in targets)
    if rest if own_verb or visit else rest.without("loose"):
        return False
    # A brief raises what it names, but "the car's in the shop" does not ask for the car insurance.
    raises = not state.revising and (not clause.find("statement") or clause.find("wanting"))
    return bool(command or raises) and _apply(command, targets, clause, state)


def read_topic_slot(clause: Phrase, state: ParseState) -> bool:
    """Reads "admin in the afternoon", where several tasks have that topic."""
    command = parse_command(clause, state)
    words, when, topic = command.words, command.when, topic_of(command.words)
    if when.minutes or when.is_not_on(state.request.date) or command.cues or command.priority:
        return False
    if not when.slot or words.find("just_one") or (words.find("definite") and not words.find("group")):
        return False
    if not state.is_topic(topic) or sum(target.is_about(topic) for target in state.targets) < 2:
        return False
    state.wish(slots={topic: when.slot})
    return True


def _rule_out_the_rest(words: Phrase, state: ParseState) -> bool:
    """A brief has no cards to drop yet, so "the rest can wait" keeps them from coming."""
    if spared := words.find("except"):
        found = state.find(words.group(spared, "but"), loose=True)
        state.change(found.targets if found.sure else [])
    elif not words.find("rest") or words.without("rest", "filler"):
        return False
    if state.mentioned:
        state.wish(only=tuple(target.title for target in state.mentioned))
    return bool(state.mentioned)


def _is_weak_refusal(command: Command, clause: Phrase, targets: list[Target]) -> bool:
    """A bare "not" is common in remarks. It drops neither many cards nor one named by a single character."""
    name = command.words.without("filler").plain
    # A whole title is also one character here, but no letter.
    is_one_han = len(name) == 1 and name.isalpha() and not name.isascii()
    by_one_character = is_one_han and bool(command.words.plain[1:])
    by_one_character &= not (command.words.find("position") or command.words.find("number"))
    return by_one_character or bool(
        clause.find("falls_short") or (targets[2:] and clause.find("negated_verb"))
    )


def _applies_to_last(command: Command, clause: Phrase, state: ParseState) -> bool:
    """Whether a clause that names nothing is clear enough to apply to what was last spoken of."""
    if clause.find("can_work"):
        return False
    if "skip" in command.cues and not command.when.until:
        impersonal = command.when.date or not clause.find("speaker")
        return bool(clause.find("pronoun") or (state.focus and impersonal))
    if command.when.date == state.request.date and not (command.cues or command.priority or state.focus):
        return bool(clause.find("pronoun") or command.when.slot or command.when.start)
    return True


def _avoid(command: Command, state: ParseState, *, named_only: bool) -> bool:
    """Saying "no exercise today" is a standing wish about a topic, not an edit of one card."""
    when, words, everyone = command.when, command.words, state.targets
    other_day = when.date not in (None, state.request.date, state.request.today)
    if other_day or when.until or when.due or when.minutes or when.start or command.scope or command.priority:
        return False
    topics = topics_in(words) if command.cues == {"skip"} else ()
    if command.cues == {"skip"} and not (topics and all(map(topic_named, topics))):
        topics = topics_in(words.without("filler"))
    known = (state.is_topic(t) or (not named_only and any(i.is_about(t) for i in everyone)) for t in topics)
    if state.focus and len(words.without("filler").plain) == 1:
        return False
    if not topics or not all(known) or (named_only and words.find("definite")):
        return False
    if when.slot and not when.date:
        state.wish(slots=dict.fromkeys(topics, other_slot(when.slot)))
    else:
        state.wish(avoid=topics)
    state.focus = [target for target in state.targets if target.live and any(map(target.is_about, topics))]
    return True


def _apply(command: Command, targets: list[Target], clause: Phrase, state: ParseState) -> bool:
    cues, when = command.cues, command.when
    refused = "skip" in cues and bool(cues - {"skip", "drop", "later"} or command.priority) and not when.date
    if "negated" in cues or refused:
        # After "don't drop the gym" nothing changes.
        state.change([target for target in targets if not when and (target.card or not state.revising)])
        state.kept, state.focus = state.kept + targets, targets
        return True
    not_today = when.until == state.request.date and not when.date
    if not_today or "skip" in cues or ("drop" in cues and not when.minutes):
        return _drop_or_postpone(command, targets, clause, state)
    live = [target for target in targets if target.live]
    if not command and state.revising and (state.clause_count == 1 if live else not clause.find("wanting")):
        return False
    if not command and live and clause.find("move"):
        state.doubt = []
        return True
    if when.start and not cues and not clause.find("move") and is_the_visit(command.words, targets[0]):
        return False
    under_way = all(target.card and target.card.progress == "doing" for target in targets)
    if targets and under_way and "longer" in cues and when.minutes and not when.total:
        state.add_edit("overrun", targets, minutes=when.minutes)
        return True
    changes = [_fields(command, target, state) for target in targets]
    if any(fields is None for fields in changes):
        return False
    was_understood = state.understood
    for target, fields in zip(targets, changes, strict=True):
        is_news = state.revising and not cues and clause.find("says_due")
        if is_news and fields and fields.keys() == {"due"} and when.due != state.request.date:
            _set_deadline(target, fields["due"], clause, state)
        else:
            state.change([target], **(fields or {}))
    for place in cues & {"first", "last"} if not (when.minutes or when.slot or when.start) else ():
        state.add_edit(place, targets[::-1] if place == "first" else targets)
    if "accept" in cues:
        state.add_edit("accept", targets)
    state.focus = targets
    state.kept += targets
    state.understood = was_understood or bool(command) or live != targets
    return True


def _drop_or_postpone(command: Command, targets: list[Target], clause: Phrase, state: ParseState) -> bool:
    when, today = command.when, state.request.date
    back = when.until or when.due
    if when.minutes or isinstance(back, dt.datetime):
        return False
    if when.until and when.until > today and clause.find("can_wait"):
        state.change(targets, date=when.until)
    elif back and back > today:
        state.add_edit("snooze", targets, date=back)
    elif clause.find("defers") and (when.is_not_on(today) or when.slot or when.start):
        state.change(targets, **fields_of(when, state.request))
    elif when.date not in (None, today, state.request.today) or (when.start and "drop" not in command.cues):
        return False
    elif when.slot and not when.date and "drop" not in command.cues:
        state.change([target for target in targets if target.live], slot=other_slot(when.slot))
    elif all(target.edit and target.edit.date not in (None, today) for target in targets):
        # "On Friday, not today" is one move.
        state.kept += targets
    elif clause.find("contrast") and state.understood and not (when.date or when.until):
        # "Drop the report, not the gym."
        state.kept += targets
    else:
        state.add_edit("drop", [t for t in targets if t not in state.kept or len(targets) == 1])
    return True


def _fields(command: Command, target: Target, state: ParseState) -> dict[str, Any] | None:
    """What the command sets on one target; None if it cannot be worked out."""
    cues, when = command.cues, command.when
    fields = fields_of(when, state.request)
    if command.priority:
        fields["priority"] = command.priority
    if target.card and target.live and fields.get("date") == state.request.date == target.card.date:
        del fields["date"]
    if cues & {"later", "earlier"}:
        named = when.date or when.slot or when.start
        shift = {} if named else _shifted(target, when, 1 if "later" in cues else -1)
        return None if shift is None else {**{k: v for k, v in fields.items() if k != "minutes"}, **shift}
    resize = next((cue for cue in RESIZE if cue in cues), "shorter" if "drop" in cues else None)
    # With no card to lengthen, "add an hour on the report" asks for a card of an hour.
    is_total = when.total or (resize == "longer" and not target.live and not target.edit)
    if resize and not (when.minutes and is_total):
        if not target.minutes:
            return None
        step = 1 if resize in ("half", "double") else _STEP
        scaled = max(round(target.minutes * RESIZE[resize] / step), 1) * step
        change = (when.minutes or 0) * (1 if resize == "longer" else -1)
        fields["minutes"] = target.minutes + change if change else scaled
    return fields if 0 < fields.get("minutes", 1) <= 100_000 else None


def _shifted(target: Target, when: When, way: int) -> dict[str, Any] | None:
    card = target.card
    if card and card.start:
        minute = card.start.hour * 60 + card.start.minute + way * (when.minutes or 60)
        return {"start": dt.time(*divmod(minute, 60))} if 0 <= minute < DAY_MINUTES else None
    if not card or when.minutes:
        return None
    place = _DAY.index(card.slot) + way if card.slot in _DAY else max(way, 0)
    return {"slot": _DAY[min(max(place, 0), len(_DAY) - 1)]}
