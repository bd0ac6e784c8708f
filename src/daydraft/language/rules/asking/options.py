"""Guesses what some unread clauses may have meant. The guesses are only ever offered, never applied."""

import datetime as dt
from collections.abc import Iterator
from typing import Any

from daydraft.domain.models.operations import AnyOperation, Edit, Limit
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.language.rules.intents.commands import RESIZE, parse_command
from daydraft.language.rules.intents.limits import energy_of
from daydraft.language.rules.intents.task_or_remark import might_be_a_task
from daydraft.language.rules.intents.tasks import as_title, extract_priority, fields_of, parse_task
from daydraft.language.rules.match.resolve import number_of
from daydraft.language.rules.match.targets import Target
from daydraft.language.rules.state import ParseState, Unread
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.expressions import TimeExpr
from daydraft.language.rules.time.when import extract_when, time_of

Option = list[AnyOperation]
Fields = dict[str, Any]
_FIELDS = {"date", "slot", "start", "due", "minutes", "priority"}
_LONGEST_OVERRUN = 180


def fields_in(run: list[Unread], state: ParseState) -> list[Fields]:
    """Each set of card fields that the clauses name. The last clause tends to be the point, so it leads."""
    request = state.request
    found: list[Fields] = []
    for unread in reversed(run):
        clause, priority = unread.words, extract_priority(unread.words)[0]
        levels = [priority] if priority else ["high", "low"] if clause.find("priority_word") else []
        found += [{"priority": level} for level in levels]
        found += [unread.new_task.model_dump(include=_FIELDS, exclude_none=True)] if unread.new_task else []
        number = None if clause.times else clause.find("round_number")
        found += [{"minutes": int(number["minutes"])}] if number else []
        for words in (clause, *(_alone(expr, clause) for expr in reversed(clause.times))):
            found.append(fields_of(extract_when(words, request)[0], request))
    every: list[Fields] = []
    for fields in found:
        fields = {name: value for name, value in fields.items() if (name, value) != ("date", request.date)}
        # "Friday" may be the day to do it, or its deadline.
        day = fields.get("date") or fields.get("due")
        is_a_day = len(fields) == 1 and day and not isinstance(day, dt.datetime) and day != request.date
        every += [fields, {"date": day}, {"due": day}] if is_a_day else [fields]
    return [fields for at, fields in enumerate(every) if fields and fields not in every[:at]]


def _alone(expr: TimeExpr, clause: Phrase) -> Phrase:
    return Phrase((expr,), clause.plain[clause.cells.index(expr)])


def changes(target: Target, run: list[Unread], state: ParseState) -> Iterator[Option]:
    """What the times, priorities and cues of the clauses would do to a target."""
    ref, op = target.ref, "change" if target.live else "add"
    cues = {cue for unread in run for cue in parse_command(unread.words, state).cues}
    named = fields_in(run, state)
    for fields in named:
        if target.card and target.live and all(getattr(target.card, k, None) == v for k, v in fields.items()):
            continue
        if fields.keys() == {"minutes"} and target.minutes and "longer" in cues:
            yield [Edit(op=op, ref=ref, minutes=min(target.minutes + fields["minutes"], DAY_MINUTES))]
        yield [Edit(op=op, ref=ref, **fields)]
        if fields.keys() == {"minutes"} and state.mode == "observation":
            yield [Edit(op="log", ref=ref, **fields)]
    if (resize := next((cue for cue in RESIZE if cue in cues), None)) and target.minutes and not named:
        yield [Edit(op=op, ref=ref, minutes=max(round(target.minutes * RESIZE[resize] / 5), 1) * 5)]
    for place in ("first", "last"):
        if place in cues:
            yield [Edit(op=place, ref=ref)]


def fates(target: Target, state: ParseState) -> list[Option]:
    """What may become of a target when the words say nothing that can be read."""
    ops = ["done", "start", "block"] if state.mode == "observation" else []
    ops += ["add"] * (not target.live) + ["drop"] * (target.live or not state.revising)
    return [[Edit(op=op, ref=target.ref)] for op in ops]


def limits(clauses: list[Phrase], state: ParseState, *, has_target: bool) -> Iterator[Option]:
    """What the clauses would mean for the day as a whole."""
    request = state.request
    begun = [m for m in request.locked if m.start and state.mode == "observation"]
    for clause in reversed(clauses):
        about_the_day = not has_target or clause.find("limiting")
        for expr in clause.times:
            if expr.minutes and begun and expr.minutes <= _LONGEST_OVERRUN and not has_target:
                last = [m for m in begun if m.start and m.start <= request.now][-1:] or begun[:1]
                yield [Edit(op="overrun", title=last[0].title, minutes=expr.minutes)]
            if expr.minutes and about_the_day:
                yield [Limit(op="limit", max_minutes=min(expr.minutes, DAY_MINUTES))]
            if (
                expr.hour
                and not has_target
                and not any(t.date not in (None, request.date) for t in clause.times)
            ):
                time = time_of(expr.hour, next((t.part for t in clause.times if t.part), None))
                yield [Limit(op="limit", **{"stop_at" if time.hour >= 12 else "start_at": time})]
        if about_the_day and (count := clause.find("task_count")):
            yield [Limit(op="limit", max_cards=min(number_of(count["count"]), 50))]
    if any(energy_of(clause) == "low" or clause.find("burden") for clause in clauses):
        yield [Limit(op="limit", energy="low")]


def new_tasks(run: list[Unread], whole: Phrase, state: ParseState) -> list[Option]:
    """Cards for the last two clauses that might be tasks. One that refers back takes in the one before."""
    tasks = [parse_task(unread.words, state.request) for unread in run]
    details = [task for task in tasks if not task.words.without("filler")]
    found: list[Option] = []
    for at, (unread, task) in enumerate(zip(run, tasks, strict=True)):
        if not might_be_a_task(task, state, was_taken=bool(unread.new_task)):
            continue
        vague = at and (task.words.find("pronoun") or not task.words.without("verb", "filler"))
        title = as_title(whole[run[at - 1].clause.start : unread.clause.end]) if vague else task.title
        fields = {k: v for t in (*details, task) for k, v in fields_of(t.when, state.request).items()}
        if title:
            edit = unread.new_task or Edit(op="add", priority=task.priority, **fields)
            found.append([edit.model_copy(update={"title": title})])
    # Whatever is said with a clock time may be an appointment, and a verb with any time an errand.
    timed = next((task for task in reversed(tasks) if task.when and task.words.without("filler")), None)
    acts = timed and timed.words.find("starts_with_verb") and timed.words.find("edit_like")
    if timed and (acts or (timed.when.start and not found)):
        found.append([Edit(op="add", title=timed.title, **fields_of(timed.when, state.request))])
    return found[::-1][:2]
