"""One turn's working copy of the draft, with the writes and notices that it gathers."""

import datetime as dt
from collections.abc import Callable
from functools import cached_property

from daydraft.domain.actions import occurrences, steps
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.draft import MOST_CARDS, Draft, DraftCard, OutcomeUndo, TaskUndo
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.snapshot import GoalSnapshot, Snapshot
from daydraft.domain.models.tasks import CardOutcome, Task
from daydraft.domain.models.values import Json
from daydraft.domain.models.writes import DocumentWrite, OutcomeWrite, TaskWrite, Writes, write_into
from daydraft.domain.pool.build_pool import build_pool
from daydraft.domain.ranking.learning import traits_of
from daydraft.domain.text.lines import one_line
from daydraft.domain.text.messages import day_name, duration, night_name, repeat_name, say
from daydraft.domain.text.topics import identity
from daydraft.domain.time.busy_time import set_workdays
from daydraft.domain.time.clock import date_of, is_after_midnight, local


class Refused(Exception):
    """An operation cannot be applied. `cause` is a key of the text table `refused`."""

    def __init__(self, cause: str, /, **values: object) -> None:
        super().__init__(cause)
        self.cause, self.values = cause, values


class DraftEditor:
    def __init__(self, draft: Draft, snapshot: Snapshot, now: dt.datetime) -> None:
        self.draft = draft
        self.snapshot = snapshot
        self.settings = draft.settings
        self.now = local(now, draft.settings)
        self.today = date_of(now, draft.settings)
        self._dates: dict[dt.date, dt.date] = {}
        self.notices: list[Notice] = []
        self.replies: list[str] = []
        """Sentences for the result's `reply`."""
        self.asked: list[str] = []
        """Ids of the questions that this turn has asked."""
        self.confirmed = False
        """Whether the operations being applied come from the user's answer to a question."""
        self.answered = ""
        """The code of the question that this turn answers."""
        self.writes = Writes()
        self.task_undos: list[TaskUndo] = []
        self.outcome_undos: list[OutcomeUndo] = []
        self.removed: dict[str, DraftCard] = {}
        """Cards taken off in this turn, by key: one that is chosen again gets its id back."""
        self._first_number = draft.next_number
        self.caught_up: Draft | None = None
        """The draft before the turn's own changes, if catching up with the tasks changed it."""
        self.observed: set[str] = set()
        """Ids of the cards that something happened to in this turn."""
        self.reports: list[str] = []
        """Changes to the user's data that no card shows."""
        self.refusals: list[str] = []
        """The cause of each operation that was refused."""
        self.mistakes: list[str] = []
        """Refusals that a model could put right in a second answer."""
        self.took_back: str | None = None
        """The summary of the turn that the user's words took back."""
        self.remedy_for: Callable[[str], str] = lambda blocker: ""
        self.note_work_elsewhere()

    def note_work_elsewhere(self) -> None:
        """A snapshot that has not read the day's other drafts leaves what the draft last knew of them."""
        if self.snapshot.worked_elsewhere is not None:
            self.draft.worked_elsewhere = self.snapshot.worked_elsewhere

    def copy(self) -> "DraftEditor":
        return DraftEditor(self.draft.model_copy(deep=True), self.snapshot.model_copy(deep=True), self.now)

    def date_of(self, moment: dt.date) -> dt.date:
        """The user's day of a moment. It is kept, since a plan asks for each deadline's a dozen times."""
        if (date := self._dates.get(moment)) is None:
            date = self._dates[moment] = date_of(moment, self.settings)
        return date

    def fingerprint(self) -> object:
        """It differs after anything that the user would be shown."""
        shown = (self.asked, self.notices, self.reports, self.replies, self.writes.tasks)
        return self.draft.model_dump_json(exclude={"left_out", "plan"}), [len(part) for part in shown]

    def refresh_candidates(self) -> None:
        self.__dict__.pop("candidates", None)

    @cached_property
    def candidates(self) -> dict[str, Candidate]:
        """The candidates by key, including the writes made so far."""
        return {candidate.key: candidate for candidate in build_pool(self.snapshot)}

    def card_for(self, key: str) -> DraftCard | None:
        return next((card for card in self.draft.cards if card.key == key), None)

    def card_titled(self, title: str) -> DraftCard | None:
        """Return the card with the same title, unless it is done and so may be asked for again."""
        same = identity(title)
        return next((c for c in self.draft.cards if c.progress != "done" and identity(c.title) == same), None)

    def add_card(self, candidate: Candidate, minutes: int, sort_key: float) -> DraftCard:
        if len(self.draft.cards) >= MOST_CARDS:
            raise DaydraftError("too_large", self.say("error.too_many_cards", limit=MOST_CARDS))
        earlier = self.removed.pop(candidate.key, None)
        card = DraftCard(
            id=earlier.id if earlier else f"c{self.draft.next_number}",
            reason="",
            date=self.draft.date,
            sort_key=sort_key,
            minutes=minutes,
            slot=candidate.slot or "anytime",
            after=candidate.waits,
            replanned=bool(earlier and earlier.replanned),
            **candidate.model_dump(include=_FROM_CANDIDATE),
        )
        if task := self.snapshot.task(card.task_id, card.plan_id):
            card.seen = occurrences.seen_on(task, card.date, self.settings)
        else:
            done = (identity(o.title) for o in self.snapshot.outcomes if o.decision == "done")
            card.again = identity(card.title) in done
            typed = (task.planned_for for task in self.snapshot.unaccepted if task.id == card.key)
            card.typed_for = next(typed, None)
        self.draft.next_number += earlier is None
        self.draft.cards.append(card)
        self.resize(card, minutes)
        return card

    def number_new_cards(self) -> None:
        """Nobody has seen this turn's cards yet, so they can be numbered in the order shown."""
        fresh = [card for card in self.draft.cards if int(card.id[1:]) >= self._first_number]
        for number, card in enumerate(fresh, self._first_number):
            card.id = f"c{number}"
        self.draft.next_number = self._first_number + len(fresh)

    def resize(self, card: DraftCard, minutes: int) -> None:
        candidate = self.candidates.get(card.key)
        card.minutes = minutes
        left = candidate.minutes + candidate.on_other_days if candidate else 0
        card.minutes_left = left if left > minutes else None

    def remove(self, card: DraftCard) -> None:
        self.draft.cards.remove(card)
        self.removed[card.key] = card

    def rekey(self, card: DraftCard, task_id: str) -> None:
        """Point a new task's card at the task once that is stored."""
        self.put_outcome(card.key, None)
        card.task_id, card.key = task_id, task_key(task_id)

    def put_task(self, task_id: str, plan_id: str | None, after: Task | None) -> TaskUndo:
        """Make the task `after`, or delete it, writing only what differs."""
        before = self.snapshot.task(task_id, plan_id)
        old, new = _fields(before), _fields(after)
        if old is not None and new is not None:
            new = {name: value for name, value in new.items() if old[name] != value}
            old = {name: old[name] for name in new}
        elif after:
            new = after.model_dump(mode="json", exclude_defaults=True, exclude={"id"})
        undo = TaskUndo(task_id=task_id, plan_id=plan_id, before=old, after=new)
        if old != new:
            write = TaskWrite(
                op="delete" if after is None else "update" if before else "create",
                task_id=task_id,
                plan_id=plan_id,
                fields=new or {},
            )
            write_into(self.snapshot.list_of(plan_id), write)
            self.writes.tasks.append(write)
            self.task_undos.append(undo)
            self.refresh_candidates()
        if before and after:
            for other in steps.following(before, after, lambda id_: self.snapshot.task(id_, plan_id)):
                self.put_task(other.id, plan_id, other)
                if not other.is_open:
                    self.report("saved.steps_done", title=other.title)
        return undo

    def put_document(self, write: DocumentWrite) -> None:
        snapshot, after = self.snapshot, write.after or {}
        if write.kind == "settings":
            self.settings = Settings.model_validate(dict(self.settings) | after)
            self.draft.settings = snapshot.settings = self.settings
            self._dates.clear()
            set_workdays(snapshot, {day.date: day.busy for day in snapshot.workdays})
        elif write.kind == "manual":
            snapshot.manual = after.get("model_text", snapshot.manual)
            snapshot.declined = tuple(after.get("declined", snapshot.declined))
        else:
            old = next((dict(goal) for goal in snapshot.goals if goal.id == write.id), {"id": write.id})
            status = (
                {"active": after["status"] == "active", "done": after["status"] == "done"}
                if "status" in after
                else {}
            )
            goal = [GoalSnapshot.model_validate(old | after | status)] if write.after is not None else []
            snapshot.goals = [*(other for other in snapshot.goals if other.id != write.id), *goal]
        self.writes.documents.append(write)
        self.refresh_candidates()

    def undo_document_write(self, write: DocumentWrite) -> None:
        """Reverse a write, unless the same fields have been changed since."""
        snapshot = self.snapshot
        goals = (goal for goal in snapshot.goals if goal.id == write.id)
        current = {
            "settings": snapshot.settings.model_dump(mode="json"),
            "manual": {"model_text": snapshot.manual, "declined": list(snapshot.declined)},
            "goal": next((goal.model_dump(mode="json") | {"status": goal.status} for goal in goals), {}),
        }[write.kind]
        if all(current.get(name, value) == value for name, value in (write.after or {}).items()):
            self.put_document(write.inverse())

    def undo_task_write(self, undo: TaskUndo, keeping: tuple[str, ...] = ()) -> None:
        """Reverse a write, except where the task has been changed since by someone else."""
        task = self.snapshot.task(undo.task_id, undo.plan_id)
        current = _fields(task)
        if task is None or current is None:
            if undo.after is None and undo.before is not None:
                self.put_task(undo.task_id, undo.plan_id, Task(id=undo.task_id, **undo.before))
            return
        key, after = task_key(task.id, undo.plan_id), undo.after or {}
        ours = [name for name, value in after.items() if current[name] == value]
        if len(ours) < len(after) and after.get("repeat") and (undo.before or {}).get("repeat"):
            # Only the schedule's anchor was written, and later dates may rely on it.
            keeping += ("repeat",)
        elsewhere = self.snapshot.accepted_elsewhere.get(key, [])
        if task.planned_for in elsewhere and not ("completed_on" in after or self._was_later(undo, task)):
            ours = [name for name in ours if name not in ("planned_for", "start", "end")]
        is_needed = elsewhere or key in self.snapshot.awaited or (keeping and task.minutes_done)
        if undo.before is not None:
            restored = {name: undo.before[name] for name in ours if name not in keeping}
            logged = after.get("minutes_done", 0) - undo.before.get("minutes_done", 0)
            if logged > 0 and "minutes_done" not in (*ours, *keeping):
                restored["minutes_done"] = max(0, task.minutes_done - logged)
        elif task == Task(id=task.id, **after) and not is_needed:
            self.put_task(task.id, undo.plan_id, None)
            return
        else:
            blank = _fields(Task(id=task.id, title=task.title)) or {}
            restored = {name: blank[name] for name in ours if name in _SET_BY_A_CARD and name not in keeping}
        self.put_task(task.id, undo.plan_id, Task(id=task.id, **(current | restored)))

    def _was_later(self, undo: TaskUndo, task: Task) -> bool:
        """Whether the write took the task off a later day, for which a card is still accepted."""
        key, before = task_key(task.id, undo.plan_id), (undo.before or {}).get("planned_for")
        here = [card.date for card in self.draft.cards if card.key == key and card.status == "accepted"]
        days = (*here, *self.snapshot.accepted_elsewhere.get(key, ()))
        return any(day.isoformat() == before and day > (task.planned_for or day) for day in days)

    def record_outcome(self, card: DraftCard, decision: str | None, **timing: int | None) -> None:
        """Record what became of a card today. With no decision, remove the record."""
        facts = {"date": self.draft.date, "key": card.key, "title": card.title, "decision": decision}
        traits = traits_of(card.title, card.tags, card.project)
        self.put_outcome(
            card.key, CardOutcome.model_validate({**facts, "traits": traits, **timing}) if decision else None
        )

    def put_outcome(self, key: str, outcome: CardOutcome | None) -> None:
        before = next((known for known in self.snapshot.outcomes if known.key == key), None)
        if before == outcome:
            return
        others = [known for known in self.snapshot.outcomes if known.key != key]
        self.snapshot.outcomes = [*others, outcome] if outcome else others
        self.writes.outcomes.append(OutcomeWrite(date=self.draft.date, key=key, outcome=outcome))
        self.outcome_undos.append(OutcomeUndo(key=key, before=before))
        self.refresh_candidates()

    def warn(self, code: str, key: str, card: DraftCard | None = None, **values: object) -> None:
        named = {"number": card.id[1:], "title": card.title} if card else {}
        notice = Notice(
            code=code, message=self.say(key, **named, **values), card_ids=(card.id,) if card else ()
        )
        if notice not in self.notices:
            self.notices.append(notice)

    def refuse(self, quote: str, refusal: Refused) -> None:
        cause = self.say(f"refused.{refusal.cause}", **refusal.values)
        self.refusals.append(cause)
        self.warn("not_understood", "refused.clause", quote=one_line(quote, 200), cause=cause)
        if refusal.cause in ("unknown_ref", "incomplete", "invalid", "not_in_manual", "no_meeting"):
            self.mistakes.append(self.notices[-1].message)

    def report(self, key: str, /, **values: object) -> None:
        self.reports.append(self.say(key, **values))

    def format_repeat(self, rule: str) -> str:
        return repeat_name(self.draft.language, rule, say.entry(self.draft.language, "day.weekdays"))

    def say(self, key: str, **values: object) -> str:
        return say(self.draft.language, key, **values)

    def format_duration(self, minutes: int) -> str:
        return duration(self.draft.language, minutes)

    def weekday(self, date: dt.date) -> str:
        return str(say.entry(self.draft.language, "day.weekdays")[date.weekday()])

    def format_date(self, moment: dt.date) -> str:
        date = date_of(moment, self.settings)
        # On another day's draft, "today" and "tomorrow" could be read from either day.
        confusing = self.draft.date != self.today and abs((date - self.today).days) <= 1
        day = self.weekday(date) if confusing else day_name(self.draft.language, date, self.today)
        if not isinstance(moment, dt.datetime):
            return day
        if is_after_midnight(moment, self.settings):
            following = date + dt.timedelta(days=1)
            is_plain = self.draft.date == self.today
            day = (
                night_name(self.draft.language, date, self.today) if is_plain else self.format_date(following)
            )
        return self.say("day.at", day=day, time=f"{local(moment, self.settings):%H:%M}")


_SET_BY_A_CARD = ("planned_for", "not_before", "start", "end", "status", "completed_on", "blocked")
_FROM_CANDIDATE = {
    *("key", "task_id", "plan_id", "title", "source", "priority", "guessed"),
    *("start", "due", "repeat", "tags", "project", "routine"),
}


def _fields(task: Task | None) -> Json | None:
    return task.model_dump(mode="json", exclude={"id"}) if task else None
