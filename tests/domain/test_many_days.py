"""Random days with several drafts, a link, imports and undo, against a simple reference.

No occurrence is skipped or doubled, no logged minute or task is lost, and no finished task is offered.
For a longer run: DAYDRAFT_TEST_SEEDS=40 pytest tests/domain/test_many_days.py
"""

import copy
import datetime as dt
import json
import os
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest
from dateutil.relativedelta import relativedelta

from daydraft.services import Library, TaskFields
from daydraft.sources.importing import import_files
from daydraft.sources.sync import links
from daydraft.store import changelog
from daydraft.tracing.records import from_store
from daydraft.tracing.replay import replay
from tests.support.day import Day

SEEDS = range(int(os.environ.get("DAYDRAFT_TEST_SEEDS", "1")))
STEPS = 40 if len(SEEDS) == 1 else 70
START, DAY = dt.date(2026, 3, 23), dt.timedelta(days=1)
RENT, HABIT, BOOK = "Pay rent", "Stretch", "Write the book"
EVERY_DAY = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


@dataclass
class Reference:
    """What the user has done, in the simplest terms."""

    is_open: dict = field(default_factory=dict)
    """Each one-off task's title, and whether it is still to do."""
    logged: Counter = field(default_factory=Counter)
    rent_due: dt.date = START
    stretched_on: dt.date = START - DAY

    def finish(self, title, day):
        if title == RENT:
            self.rent_due += relativedelta(months=1)
        elif title == HABIT:
            self.stretched_on = max(self.stretched_on, day)
        else:
            self.is_open[title] = False


class Life:
    def __init__(self, database, folder, seed):
        self.chance, self.folder, self.today = random.Random(seed), folder, START
        self.day = Day(database).has(
            {"id": "habit", "title": HABIT, "repeat": "FREQ=DAILY", "minutes": 5},
            {"id": "book", "title": BOOK, "minutes": 6000, "due": "2026-06-30"},
            settings={"workdays": EVERY_DAY, "max_cards": 20, "daily_minutes": 540},
        )
        self.reference, self.history, self.drafts, self.names = Reference(), [], [], 0
        self.write_file(START)
        links.add(self.day.planner.store, "local", [str(folder / "todo.txt")], now=self.library.now)
        self.plan()

    @property
    def library(self):
        return Library(self.day.planner.store, "local", dt.datetime.fromisoformat(self.day.now))

    def write_file(self, due, ticked=""):
        self.in_file = due
        (self.folder / "todo.txt").write_text(f"{ticked}{RENT} due:{due} rec:+1m\n")

    def new_title(self):
        self.names += 1
        return f"Buy item{self.names:03}"

    def any_card(self, wanted):
        """A recent draft's fields and one of its cards, as the user would see them."""
        session = {"planner_session_id": self.chance.choice(self.drafts[-3:])}
        cards = [card for card in self.day.do("show", **session).cards if wanted(card)]
        return session, self.chance.choice(cards) if cards else None

    def next_day(self):
        self.today += DAY
        self.day.now = f"{self.today}T08:30"
        self.plan(ahead=0)

    def plan(self, ahead=None):
        date = self.today + DAY * (self.chance.randint(0, 1) if ahead is None else ahead)
        brief = self.new_title() if self.chance.random() < 0.3 else None
        self.drafts.append(self.day.plan(brief, date=date).planner_session_id)
        assert (HABIT in self.day.titles) == (self.reference.stretched_on < date)
        for_today = [left.title for left in self.day.result.left_out if "planned to be done" in left.reason]
        assert (RENT in self.day.titles + for_today) == ((self.reference.rent_due - date).days <= 3)

    def refresh(self):
        self.day.plan(planner_session_id=self.chance.choice(self.drafts[-2:]))

    def accept(self):
        session, _ = self.any_card(bool)
        for card in self.day.do("accept", "all", **session).cards:
            if card.status == "accepted" and card.title not in (RENT, HABIT, BOOK):
                self.reference.is_open.setdefault(card.title, True)

    def tick(self, action="done"):
        """Cards that are done already are ticked too, which must change nothing."""

        def can_tick(card):
            return card.title != BOOK and card.status != "dismissed" and card.date <= self.today

        session, card = self.any_card(can_tick)
        if card and action == "close":
            self.day.do("close", leftovers={card.id: "done"}, **session)
        elif card:
            self.day.do("done", card.id, **session)
        if card and card.progress != "done":
            self.reference.finish(card.title, card.date)

    def close(self):
        self.tick("close")

    def log(self):
        session, card = self.any_card(lambda card: card.title not in (RENT, HABIT) and is_live(card))
        if card:
            self.day.do("done", card.id, partly=True, minutes_spent=7, **session)
            self.reference.logged[card.title] += 7
            if card.title != BOOK:
                self.reference.is_open.setdefault(card.title, True)

    def reopen(self):
        session, card = self.any_card(lambda card: card.status == "accepted" and is_live(card))
        if card:
            result = self.day.do("reopen", card.id, **session)
            if any(write.op == "delete" for write in result.task_writes):
                assert self.reference.is_open.pop(card.title)
                assert not self.reference.logged[card.title]

    def add(self):
        title = self.library.tasks.add(fields=TaskFields(title=self.new_title(), minutes=20)).title
        self.reference.is_open[title] = True

    def import_file(self):
        path, title = self.folder / f"{self.names}.json", self.new_title()
        path.write_text(json.dumps([{"id": title, "title": title, "minutes": 20}]))
        import_files(self.day.planner.store, "local", [path], now=self.library.now)
        self.reference.is_open[title] = True

    def finish_in_the_list(self):
        title = self.chance.choice([HABIT, *(t for t, is_open in self.reference.is_open.items() if is_open)])
        self.library.tasks.finish([title])
        self.reference.finish(title, self.today)

    def tick_in_the_file(self):
        """The source catches up with a tick made here, or is the first to have it."""
        if self.in_file <= self.today:
            following = self.in_file + relativedelta(months=1)
            self.write_file(following, f"x {self.today} {RENT} due:{self.in_file} rec:+1m\n")
            self.day.do("show", planner_session_id=self.drafts[-1])
            self.reference.rent_due = max(self.reference.rent_due, following)
            self.history.clear()

    def undo(self):
        if self.history:
            self.day.do("undo")
            self.reference = self.history.pop()

    def latest_change(self):
        with self.day.planner.store.reading("local") as records:
            return changelog.latest(records)

    def step(self):
        weights = {"next_day": 2, "plan": 2, "refresh": 1, "accept": 4, "tick": 4, "close": 1, "log": 2}
        weights |= {"reopen": 2, "add": 1, "import_file": 1, "finish_in_the_list": 1, "undo": 4}
        weights |= {"tick_in_the_file": 0.3}
        (name,) = self.chance.choices(list(weights), list(weights.values()))
        before, change = copy.deepcopy(self.reference), self.latest_change()
        getattr(self, name)()
        if name != "undo" and self.latest_change() != change:
            self.history.append(before)
        return name

    def check(self):
        reference, tasks = self.reference, self.day.context().tasks
        one_offs = [task for task in tasks if task.title not in (RENT, HABIT, BOOK)]
        assert sorted((task.title, task.is_open) for task in one_offs) == sorted(reference.is_open.items())
        assert all(task.minutes_done >= reference.logged[task.title] for task in one_offs)
        assert self.day.task(BOOK).minutes_done == reference.logged[BOOK]
        listed = {task.title: task for task in self.library.tasks.all()}
        assert listed[RENT].due == reference.rent_due
        assert (listed[HABIT].planned_for or self.today) == max(self.today, reference.stretched_on + DAY)
        for session in self.drafts[-3:]:
            for card in filter(is_live, self.day.do("show", planner_session_id=session).cards):
                assert reference.is_open.get(card.title, True), card
                assert card.title != RENT or card.due == reference.rent_due, card
                assert card.title != HABIT or card.date != reference.stretched_on, card


def is_live(card):
    return card.status != "dismissed" and card.progress != "done"


@pytest.mark.parametrize("seed", SEEDS)
def test_many_days_stay_true(database, tmp_path, seed):
    life, steps = Life(database, tmp_path, f"{seed} {database.startswith('postgres')}"), []
    for _ in range(STEPS):
        steps.append(life.step())
        try:
            life.check()
        except AssertionError as error:
            raise AssertionError(f"after {steps}") from error
    records = from_store(life.day.planner.store, "local", life.drafts[-2])
    assert [turn.differences for turn in replay(records)] == [[]] * len(records)
