"""Random edits on both sides of each connector, with outages, lost replies and kills.

    python -m evals.sync [--steps 1000] [--seed 1] [--tasks 5000] [CONNECTOR]...

After every sync that completes, and at the end, both sides must hold the same tasks, each once, with the
values that the edits call for. A kill is a real one: the sync runs in a fork that gets SIGKILL just before
or after one of its writes to the source or to the store.
"""

import argparse
import datetime as dt
import os
import random
import signal
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from daydraft.sources.sync.connectors import base
from daydraft.store import Store
from evals.sync_tools import TOOLS, WEEK, Item
from tests.support.syncing import Syncing

_REPEATS, _MOST_OCCURRENCES, _MOST_TASKS = 3, 25, 40
_STEPS = {
    "here": 30,
    "there": 26,
    "add": 8,
    "repeat": 10,
    "sync": 10,
    "kill": 10,
    "outage": 3,
    "lost": 2,
    "day": 4,
}


class Walk:
    def __init__(self, user, tool, seed):
        self.user, self.tool, self.random = user, tool, random.Random(seed)
        self.counts, self.faults = Counter(), []
        self.numbers, self.titles = count(1), []
        self.edits = defaultdict(dict)
        """By title and field, each side's latest value that the other side has not knowingly replaced."""
        self.agreed, self.undone, self.shown = {}, set(), set()
        self.first = user.now.date() + 10 * WEEK
        self.finished = {self._title(): {"here": 0, "there": 0} for _ in range(_REPEATS)}
        """How many of each repeat's occurrences each side has finished or seen finished."""
        for title in self.finished:
            tool.add(title, self.first)
        user.environ = tool.environ
        user.link(tool.target, new_tasks=True)

    def run(self, steps):
        for step in self.random.choices(list(_STEPS), list(_STEPS.values()), k=steps):
            self.counts[step] += 1
            getattr(self, f"_{step}")()
        self.tool.set_down(False)
        self._sync()
        if self.user.sync().state != "in_step":
            self.faults.append("the link did not come to rest")
        return self

    def _here(self):
        tasks = self._tasks()
        if title := self._pick(tasks):
            field, value = self._new_value(tasks[title])
            self._note("here", tasks[title], field, value)
            if field == "done" and value:
                self.user.done(self.user.task(title)["id"])
            else:
                self.user.change(
                    self.user.task(title)["id"], **({"status": "todo"} if field == "done" else {field: value})
                )
            if self._undoes():
                if (now := self._tasks()[title]) != (before := self._undo(title)):
                    self._note("here", now, field, getattr(before, field))
                self.undone.add((title, field))

    def _there(self):
        items = {item.title: item for item in self.tool.items()}
        if title := self._pick(items):
            field, value = self._new_value(items[title])
            self._note("there", items[title], field, value)
            self.tool.edit(title, field, value, self.user.now.date())

    def _add(self):
        if len(self.titles) >= _MOST_TASKS + self.counts["add"] // 4:
            return
        self.titles.append(title := self._title())
        if self.random.random() < 0.5:
            self.tool.add(title)
            return
        self.user.add(title)
        if self._undoes():
            self.user.undo()
            self.titles.remove(title)

    def _repeat(self):
        title, side = self.random.choice(list(self.finished)), self.random.choice(["here", "there"])
        own = self._tasks() if side == "here" else {item.title: item for item in self.tool.items()}
        done, before = self._occurrences(own[title]), dict(self.finished[title])
        if done >= _MOST_OCCURRENCES:
            return
        if side == "there":
            self.finished[title][side] = done + 1
            self.tool.edit(title, "done", True, self.user.now.date())
            return
        self.user.done(self.user.task(title)["id"])
        if self._tasks()[title] == own[title]:
            # A repeat is finished here once a day at most.
            return
        self.finished[title][side] = done + 1
        if before["there"] <= done and self._undoes():
            self.user.undo()
            self.finished[title] = {"here": done, "there": before["there"]}

    def _sync(self):
        link = self.user.sync()
        self.shown |= {(one.title, one.field) for one in link.conflicts}
        self.faults += [one.message for one in link.conflicts if one.kind == "unsent"]
        if link.error or link.waiting:
            return
        self.counts["checks"] += 1
        self.counts["conflicts"] += len(link.conflicts)
        self._check()
        if link.conflicts:
            side = self.random.choice(["mine", "theirs"])
            for one in link.conflicts if side == "mine" else ():
                field, value = (
                    ("done", one.mine != "todo") if one.field == "status" else (one.field, one.mine)
                )
                self.edits[one.title, field]["here"] = value
            self.user.keep(side)

    def _kill(self):
        moment = self.random.randrange(self.random.choice([4, 16]))
        self.counts["killed"] += sync_until_killed(self.user, moment)

    def _outage(self):
        self.tool.set_down(True)
        for _ in range(self.random.randrange(1, 5)):
            self.random.choice([self._here, self._here, self.user.sync])()
        self.tool.set_down(False)

    def _lost(self):
        self.tool.lose_a_reply()

    def _day(self):
        self.user.next_day()

    def _undoes(self):
        """Now and then, and often after the change has gone out, or half gone out."""
        if self.random.random() > 0.2:
            return False
        self.counts["undos"] += 1
        self.random.choice([lambda: None, self.user.sync, self._kill])()
        return True

    def _undo(self, title):
        self.user.undo()
        return self._tasks()[title]

    def _check(self):
        here, there = self._all_tasks(), self.tool.items()
        expected = sorted([*self.titles, *self.finished])
        for side, items in (("here", here), ("there", there)):
            if (titles := Counter(item.title for item in items)) != Counter(expected):
                self.faults.append(
                    f"{side}: extra {titles - Counter(expected)}, lost {Counter(expected) - titles}"
                )
        ours = {item.title: item for item in here}
        for item in (item for item in there if item.title in ours):
            if item.title in self.finished:
                self._check_repeat(ours[item.title], item)
                continue
            for field in self.tool.fields:
                value, key = getattr(item, field), (item.title, field)
                if getattr(ours[item.title], field) != value or value not in self._allowed(key):
                    self.faults.append(
                        f"{key}: {ours[item.title]} here, {value} there, after {self.edits[key]}"
                    )
                self.agreed[key] = value
        self.edits.clear()
        self.undone, self.shown = set(), set()

    def _allowed(self, key):
        edits, base_value = self.edits[key], self.agreed.get(key, False if key[1] == "done" else None)
        if len(edits) < 2:
            return list(edits.values()) or [base_value]
        # A value that has gone away and come back may or may not have been seen by the other side.
        if key[1] == "done" or key in self.undone:
            return list(edits.values())
        return [edits["there"]] if key in self.shown else []

    def _check_repeat(self, here, there):
        done = max(self.finished[there.title].values())
        counted = {
            self._occurrences(here),
            self._occurrences(there),
            self.tool.finished_occurrences(there.title),
        }
        if counted - {None} != {done}:
            self.faults.append(f"{there.title}: finished {done} times, but {here} and {there} ({counted})")

    def _note(self, side, item, field, value):
        edits, other = self.edits[item.title, field], "there" if side == "here" else "here"
        if other in edits and edits[other] == getattr(item, field) and field != "done":
            del edits[other]
        edits[side] = value

    def _new_value(self, item):
        field = self.random.choice(self.tool.fields)
        return field, not item.done if field == "done" else str(
            self.first + dt.timedelta(days=next(self.numbers))
        )

    def _pick(self, present):
        """Mostly one of a few, so that the two sides often meet on a task."""
        titles = [title for title in self.titles if title in present]
        return titles and self.random.choice(titles[-4:] if self.random.random() < 0.7 else titles)

    def _title(self):
        return f"Task {next(self.numbers):04d}"

    def _occurrences(self, item):
        return (dt.date.fromisoformat(item.due or item.planned_for) - self.first) / WEEK

    def _tasks(self):
        return {item.title: item for item in self._all_tasks()}

    def _all_tasks(self):
        with self.user.store.reading(self.user.user) as records:
            tasks = [task for task in records.tasks() if task.title.startswith("Task")]
        return [
            Item(t.title, not t.is_open, *(day and str(day) for day in (t.due, t.planned_for))) for t in tasks
        ]


def sync_until_killed(user, moment):
    """False if the sync ended before that moment."""
    user.store.close()
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    try:
        _die_at(moment, user.store)
        user.sync()
    finally:
        os._exit(0)


def _die_at(moment, store):
    """Count the moments around each write to the source, and before and after each commit."""
    moments = count()

    def pass_a_moment():
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def around(apply):
        pass_a_moment()
        result = apply()
        pass_a_moment()
        return result

    make, writing = base.Write.__init__, store.writing
    base.Write.__init__ = lambda self, apply, *a, **k: make(self, lambda: around(apply), *a, **k)

    @contextmanager
    def doomed(*arguments):
        with writing(*arguments) as records:
            yield records
            pass_a_moment()

    store.writing = doomed


@contextmanager
def _user_and_tool(name):
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder) / "daydraft.db")) as store:
        user, tool = Syncing(store, Path(folder), timezone="UTC"), TOOLS[name](folder)
        # Taskwarrior makes a repeat's instances by the real clock.
        user.now = dt.datetime.now(dt.UTC).replace(hour=12)
        try:
            yield user, tool
        finally:
            tool.stop()


def walk(name, steps, seed):
    with _user_and_tool(name) as (user, tool):
        return Walk(user, tool, seed).run(steps)


def idle_sync(name, tasks):
    """The requests and the seconds of a sync with no change."""
    with _user_and_tool(name) as (user, tool):
        tool.add_many(tasks)
        user.environ = tool.environ
        user.link(tool.target)
        assert len(user.titles()) == tasks
        tool.server.requests.clear()
        started = time.perf_counter()
        user.in_step()
        return len(tool.server.requests), time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("connectors", nargs="*", default=list(TOOLS))
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=int, default=5000, help="For the request count; 0 skips it.")
    arguments, failed = parser.parse_args(), False
    for name in arguments.connectors:
        done = walk(name, arguments.steps, arguments.seed)
        shown = ("checks", "killed", "outage", "lost", "undos", "conflicts")
        print(
            f"{name}: {len(done.faults)} faults;",
            ", ".join(f"{done.counts[key]} {key}" for key in shown),
            flush=True,
        )
        print(*(f"  {fault}\n" for fault in done.faults[:3]), sep="", end="")
        failed |= bool(done.faults)
        if arguments.tasks and name in ("caldav", "todoist"):
            requests, seconds = idle_sync(name, arguments.tasks)
            print(f"  no change over {arguments.tasks:,} tasks: {requests} requests, {seconds:.2f} s")
            failed |= requests > 3
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
