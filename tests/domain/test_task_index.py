import datetime as dt

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.domain.pool.task_index import index_of
from tests.support.day import Day

MONDAY = dt.date(2026, 3, 23)


def test_a_large_index_is_used_again_only_for_the_same_tasks_day_and_settings():
    tasks, settings = [Task(id=f"t{n}", title=f"Task {n}") for n in range(1_000)], Settings(timezone="UTC")
    first = index_of(tasks, MONDAY, settings)
    assert index_of(list(tasks), MONDAY, Settings(timezone="UTC")) is first
    assert "t999" not in first.best

    tasks[999] = tasks[999].model_copy(update={"due": MONDAY})
    assert index_of(tasks, MONDAY, settings).due_that_day == {"t999"}
    later = MONDAY + dt.timedelta(days=10)
    assert index_of(tasks, later, settings).stale_count == 1
    settings.carry_over_days = 30
    assert index_of(tasks, later, settings).stale_count == 0


def test_a_task_waits_for_only_one_occurrence_of_a_repeat():
    rent = {"id": "Rent", "repeat": "FREQ=MONTHLY", "due": MONDAY, "completed_on": "2026-02-23"}
    day = Day().has(rent, {"id": "Receipt", "depends_on": ["Rent"], "created_on": "2026-03-20"})
    day.plan()
    rent = day.card("Rent").id
    day.do("dismiss", rent)
    day.refresh()
    assert day.left_out["Receipt"] == "blocked"
    day.do("accept", rent)
    day.do("done", rent)

    day.now = "2026-03-24T08:30"
    day.plan()
    assert day.titles == ["Receipt"]
