"""Read the user's data, from the store or a host's context, and cut it down to a snapshot."""

import datetime as dt
from collections.abc import Collection, Sequence

from daydraft.domain.actions import questions
from daydraft.domain.actions.decisions import new_task_ids
from daydraft.domain.actions.find import card_number
from daydraft.domain.actions.refs import short_ref
from daydraft.domain.actions.ways_out import week_of
from daydraft.domain.models.context import Context
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.lookups import SearchTasks
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.snapshot import HORIZON_DAYS, GoalSnapshot, Snapshot
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json, Language, compact
from daydraft.domain.models.week import Shortfall
from daydraft.domain.pool.build_snapshot import build_snapshot
from daydraft.domain.pool.search import search
from daydraft.domain.ranking.learning import OUTCOMES_READ
from daydraft.domain.schedule.forecast import work_before
from daydraft.domain.text.messages import language_of
from daydraft.domain.text.names import matching_titles
from daydraft.domain.time.clock import date_of
from daydraft.nodes.common import (
    draft_of,
    errors_as_data,
    host_ids_of,
    inline_context_of,
    renamed,
    request_of,
)
from daydraft.nodes.services import services
from daydraft.services.calendar import forecast_input, standing_wishes, worked_in_other_drafts
from daydraft.sources.events import expand
from daydraft.sources.sync.doubles import find_doubles
from daydraft.state.actions import ACTIONS
from daydraft.state.channels import TurnState
from daydraft.state.host_ids import find_host_ids
from daydraft.state.memory import step_to_take_back
from daydraft.state.work import Request, TurnUndo
from daydraft.store import Records, changelog, last_answer, other_drafts, saved_drafts, source_ticks

Ref = tuple[str, str | None]
"""A task's id, and its plan's if it is a step."""
_LISTED_DAYS = 30
"""How long an unaccepted errand stays among the left-out once it is no longer offered."""
_WEEK = dt.timedelta(days=7)


@errors_as_data
def collect_context(state: TurnState) -> Json:
    request, draft = request_of(state), draft_of(state)
    recorded = services().snapshot
    snapshot = Snapshot.model_validate(recorded) if recorded else _read(state, request, draft)
    if snapshot is None:
        return {}
    request.language = _language(request, draft, snapshot)
    return {"snapshot": compact(snapshot), "request": compact(request)}


def widened_snapshot(
    state: TurnState, request: Request, searches: Sequence[SearchTasks], keys: set[str]
) -> Snapshot:
    """Read the snapshot again, with these tasks and all that the searches find."""
    snapshot = _read(state, request, draft_of(state), searches, keys)
    assert snapshot
    return snapshot


def _read(
    state: TurnState,
    request: Request,
    draft: Draft | None,
    searches: Sequence[SearchTasks] = (),
    keys: Collection[str] = (),
) -> Snapshot | None:
    """None if the turn only shows a draft that is up to date."""
    only_shows = request.turn.action in ("show", "today")
    if request.inline:
        return None if only_shows else _read_inline(state, request, searches, keys)
    if request.turn.task_ids:
        raise DaydraftError("invalid_input", "task_ids goes with a draft on a host's context.")
    refs = _refs(state, request, draft)
    with services().open_store().reading(request.user_id) as records:
        version = changelog.version(records)
        if draft and draft.store_version == version:
            if only_shows:
                return None
            if _is_plain_accept(request, draft):
                return _partial_snapshot(refs, records, draft)
        context = records.context(open_only=True)
        context.tasks = records.tasks() if searches else context.tasks
        refs |= _closed_tasks_named(records, request)
        named = records.tasks_by_id({id_ for id_, plan in refs if plan is None})
        context.tasks += [task for task in named.values() if not (task.is_open or searches)]
        day = _day(request, draft, context.settings)
        earlier = [outcome for outcome in records.outcomes(latest=OUTCOMES_READ) if outcome.date < day]
        context.history = earlier + records.outcomes(on=day)
        accepted = other_drafts.accepted_elsewhere(records, request.thread_id)
        typed = other_drafts.unaccepted(records, request.thread_id)
        today = date_of(request.now, context.settings)
        drafts = saved_drafts.current(records, today, day - dt.timedelta(days=1)) if today < day else {}
        snapshot = _snapshot_of(context, request, draft, refs, searches, keys)
        if request.turn.action in ("undo", "revise", "replan"):
            snapshot.ticked_there = source_ticks.ticked_there(records, named)
        snapshot.doubles = find_doubles(records, snapshot.tasks)
        snapshot.worked_elsewhere = worked_in_other_drafts(records, request.thread_id, snapshot)
        if services().model and ACTIONS[request.turn.action].may_call_model:
            snapshot.last_answer = last_answer.load(records, day)
        week = saved_drafts.current(records, today, today + _WEEK) if _asks_model(request) else {}
    snapshot.will_not_fit = _will_not_fit(snapshot, context, request, week)
    _assume_days_before(snapshot, context, request, drafts)
    snapshot.version = version
    snapshot.accepted_elsewhere = {
        key: accepted[key] for key, task, _ in snapshot.stored() if key in accepted
    }
    snapshot.unaccepted = [task for task in typed if _still_matters(task, snapshot)]
    return snapshot


def _closed_tasks_named(records: Records, request: Request) -> set[Ref]:
    """`reopen` may name a task that was closed on an earlier day."""
    names = [name for name in request.turn.card_ids if name != "all" and not card_number(name)]
    if request.turn.action != "reopen" or not names:
        return set()
    closed = [task for task in records.tasks() if not task.is_open]
    return {(task.id, None) for name in names for task in matching_titles(name, closed)[-5:]}


def _read_inline(
    state: TurnState, request: Request, searches: Sequence[SearchTasks], keys: Collection[str]
) -> Snapshot:
    draft, given, host_ids = draft_of(state), state.get("given_context"), host_ids_of(state)
    if draft and not host_ids:
        host_ids = find_host_ids(draft, state.get("inline_context") or {}, given, request.turn.task_ids)
    state = renamed(state, host_ids)
    draft, context = draft_of(state), inline_context_of(state)
    snapshot = _snapshot_of(context, request, draft, _refs(state, request, draft), searches, keys)
    snapshot.host_ids = host_ids
    snapshot.will_not_fit = _will_not_fit(snapshot, context, request, {draft.date: draft} if draft else {})
    _assume_days_before(snapshot, context, request, {})
    return snapshot


def _assume_days_before(
    snapshot: Snapshot, context: Context, request: Request, drafts: dict[dt.date, Draft]
) -> None:
    if snapshot.today:
        given = forecast_input(context, request.now, drafts, snapshot.doubles, snapshot.date)
        work = work_before(given, snapshot.date)
        snapshot.elsewhere = {key: work[key] for key, _, _ in snapshot.stored() if key in work}


def _asks_model(request: Request) -> bool:
    return request.turn.action == "ask" and services().model is not None


def _will_not_fit(
    snapshot: Snapshot, context: Context, request: Request, drafts: dict[dt.date, Draft]
) -> list[Shortfall]:
    """What `week` says. It takes a plan for each day, so only a question pays for it."""
    if not _asks_model(request):
        return []
    last = date_of(request.now, context.settings) + _WEEK
    given = forecast_input(context, request.now, drafts, snapshot.doubles, last)
    return week_of(given, _WEEK.days, with_ways_out=False).will_not_fit


def _still_matters(typed: Task, snapshot: Snapshot) -> bool:
    """It was meant for this day, or for a past one that is recent or whose deadline is."""
    day, meant_for = snapshot.date, typed.planned_for or snapshot.date
    if meant_for >= (snapshot.today or day):
        return meant_for == day
    last = max(meant_for, date_of(typed.due, snapshot.settings)) if typed.due else meant_for
    return (day - last).days <= snapshot.settings.carry_over_days + _LISTED_DAYS


def _day(request: Request, draft: Draft | None, settings: Settings) -> dt.date:
    return draft.date if draft else request.turn.date or date_of(request.now, settings)


def _snapshot_of(
    context: Context,
    request: Request,
    draft: Draft | None,
    refs: set[Ref],
    searches: Sequence[SearchTasks],
    keys: Collection[str],
) -> Snapshot:
    turn, day = request.turn, _day(request, draft, context.settings)
    last = day + dt.timedelta(days=HORIZON_DAYS + 1)
    events = expand(context.events, day - dt.timedelta(days=1), last, context.settings)
    names = [
        name for name in (turn.task_id, *turn.card_ids, *turn.leftovers) if name and not card_number(name)
    ]
    brief = draft.brief if draft and turn.action == "plan" and turn.planning_brief is None else ""
    text = " ".join(filter(None, (turn.text, brief, turn.card.title if turn.card else None, *names)))
    if draft and turn.action in ("answer", "revise", "replan"):
        names += [key for question in draft.questions for key in questions.keys_named(draft, question.id)]
    wanted = {*(task_key(*ref) for ref in refs), *names, *_looked_up(context, searches, {*keys, *turn.refs})}
    snapshot = build_snapshot(context, day, events, text, wanted)
    # The system's zone is named, so that a replay elsewhere keeps it. A copied /etc/localtime has no name.
    if (zone := context.settings.zone.key) != "local":
        snapshot.settings = context.settings.model_copy(update={"timezone": zone})
    if (today := date_of(request.now, context.settings)) < day:
        snapshot.today = today
    if created := {c.task_id for c in (draft.cards if draft else ()) if c.undo and c.undo.before is None}:
        tasks = [*context.tasks, *(step for plan in context.long_term_plans for step in plan.steps)]
        needed = {id_ for task in tasks for id_ in (*task.depends_on, task.parent) if id_ in created}
        snapshot.awaited = sorted(task_key(id_) for id_ in needed if id_)
    snapshot.standing_wishes = standing_wishes(context, day)
    return snapshot


def _looked_up(context: Context, searches: Sequence[SearchTasks], refs: set[str]) -> set[str]:
    """The keys of what the searches find, and of the tasks that these refs name."""
    if not (searches or any(ref.startswith("@") for ref in refs)):
        return refs
    tasks = [(task_key(task.id), task) for task in context.tasks]
    tasks += [(task_key(step.id, plan.id), step) for plan in context.long_term_plans for step in plan.steps]
    found = {key for query in searches for key in search(tasks, query)}
    return refs | found | ({key for key, _ in tasks if short_ref(key) in refs} if refs else set())


def _refs(state: TurnState, request: Request, draft: Draft | None) -> set[Ref]:
    """The tasks that this turn may write to, open or not."""
    turn = request.turn
    refs: set[Ref] = {(name, None) for name in (turn.task_id, *turn.card_ids, *turn.leftovers) if name}
    for card in draft.cards if draft else []:
        if draft and card.task_id is None:
            refs |= {(id_, None) for id_ in new_task_ids(draft, card)}
        elif card.task_id:
            refs.add((card.task_id, card.plan_id))
    steps = state["memory"].get("undo", []) if turn.action == "undo" else []
    if turn.action in ("revise", "replan") and (step := step_to_take_back(state["memory"])):
        steps = [step]
    if steps:
        refs |= {(undo.task_id, undo.plan_id) for undo in TurnUndo(**steps[-1]["reversal"]).tasks}
        cards = map(DraftCard.model_validate, steps[-1]["cards"])
        refs |= {(card.task_id, card.plan_id) for card in cards if card.task_id}
    return refs


def _is_plain_accept(request: Request, draft: Draft) -> bool:
    """Accepting a card that is already counted changes nothing else, so it needs no other task."""
    live = {card.id for card in draft.cards if card.status != "dismissed"}
    names = request.turn.card_ids
    return request.turn.action == "accept" and all(
        name == "all" or card_number(name) in live for name in names
    )


def _partial_snapshot(refs: set[Ref], records: Records, draft: Draft) -> Snapshot:
    tasks = records.tasks_by_id(sorted(id_ for id_, plan in refs if plan is None))
    stored = (records.plan(plan) for plan in sorted({plan for _, plan in refs if plan}))
    goals = [
        GoalSnapshot(
            id=plan.id, title=plan.title, steps=[step for step in plan.steps if (step.id, plan.id) in refs]
        )
        for plan in filter(None, stored)
    ]
    return Snapshot(
        date=draft.date,
        settings=draft.settings,
        version=draft.store_version,
        whole=False,
        tasks=list(tasks.values()),
        goals=goals,
        outcomes=records.outcomes(on=draft.date),
    )


def _language(request: Request, draft: Draft | None, snapshot: Snapshot) -> Language:
    """The turn's, the setting, the user's words, the draft's, and last that of their tasks.

    The brief decides for the whole draft, so that a quick "drop 2" does not translate every card.
    """
    setting = snapshot.settings.language
    brief = draft.brief if draft and request.turn.action not in ("plan", "ask") else ""
    return (
        request.turn.language
        or (setting if setting != "auto" else None)
        or language_of(brief)
        or language_of(request.turn.text)
        or (draft.language if draft else None)
        or language_of(" ".join([snapshot.manual[:500], *(task.title for _, task, _ in snapshot.stored())]))
        or "en"
    )
