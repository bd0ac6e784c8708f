"""With the official client, against a stand-in."""

import json

import pytest

from daydraft.domain.models.errors import DaydraftError
from tests.support.loopback import reply_lost
from tests.support.sources import has
from tests.support.todoist import Todoist


@pytest.fixture
def todoist(user):
    server = Todoist()
    user.environ = server.environ
    yield server
    server.stop()


def is_command(method, body):
    return b"commands" in body


def test_tasks_come_in_and_changes_go_back(user, todoist):
    due, length = {"date": "2026-03-24T14:00:00"}, {"amount": 45, "unit": "minute"}
    id_ = todoist.add("[Report](https://x.invalid)", project_id="p1", priority=4, due=due, duration=length)
    user.link(todoist.target)
    has(user.task("Report"), project="Home", priority="high", minutes=45, start="2026-03-24T14:00:00+01:00")
    user.change("t1", planned_for="2026-03-25", due="2026-03-27")
    user.done("t1")
    user.in_step()
    item = todoist.items[id_]
    assert (item["due"]["date"], item["deadline"], item["checked"]) == (
        "2026-03-25T14:00:00",
        {"date": "2026-03-27"},
        True,
    )
    user.change("t1", status="todo", due=None)
    user.in_step()
    has(item, checked=False, deadline=None)


@pytest.mark.parametrize("rule", ["every day", "jeden tag"])
def test_a_repeat_is_closed_once_even_if_the_reply_is_lost(user, todoist, rule):
    id_ = todoist.add("Stretch", due={"date": "2026-03-23", "string": rule})
    user.link(todoist.target)
    user.done("t1")
    todoist.fail_once(is_command, reply_lost)
    assert user.sync().state == "failing"
    user.in_step()
    has(todoist.items[id_], checked=False, due={"date": "2026-03-24", "string": rule, "is_recurring": True})
    has(user.task("Stretch"), status="todo", planned_for="2026-03-24")


def test_a_repeats_new_date_is_sent_with_its_string(user, todoist):
    id_ = todoist.add("Bins", due={"date": "2026-03-23", "string": "every week", "lang": "en"})
    user.link(todoist.target)
    user.change("t1", planned_for="2026-03-26")
    user.in_step()
    has(todoist.items[id_]["due"], date="2026-03-26", string="every week", is_recurring=True)


def test_a_new_task_is_added_once_even_if_the_reply_is_lost(user, todoist):
    todoist.add("Milk #shop @home tomorrow")
    user.link(todoist.target, new_tasks=True)
    user.add("Milk #shop @home tomorrow")
    todoist.fail_once(is_command, reply_lost)
    user.sync()
    user.in_step()
    assert len(todoist.items) == len(user.titles()) == 2
    user.undo()
    user.in_step()
    assert [item["is_deleted"] for item in todoist.items.values()] == [False, True]


def test_a_task_missing_from_the_open_ones_is_looked_for(user, todoist):
    ids = {name: todoist.add(name) for name in ("One", "Two", "Six", "Deleted", "Left out", "Open")}
    user.link(todoist.target)
    for name in ("One", "Two", "Six"):
        todoist.close(ids[name])
    todoist.update(ids["Deleted"], is_deleted=True)
    todoist.oldest_token, todoist.left_out = todoist.clock, {ids["Left out"]}
    user.in_step()
    assert [user.task(name)["status"] for name in ids] == [*["completed"] * 3, "archived", "todo", "todo"]


def test_a_missing_page_closes_nothing(user, todoist):
    ids = [todoist.add(name) for name in ("One", "Two", "Six")]
    user.link(todoist.target)
    todoist.close(ids[0])
    todoist.oldest_token = todoist.clock
    todoist.fail_once(lambda method, body: method == "GET", reply_lost)
    assert (user.sync().state, len(user.titles())) == ("failing", 3)
    user.in_step()
    has(user.task("One"), status="completed")


def test_it_waits_as_long_as_the_rate_limit_says(user, todoist, monkeypatch):
    id_ = todoist.add("One")
    user.link(todoist.target)
    user.done("t1")
    limit = json.dumps({"error_extra": {"retry_after": 30}}).encode()
    todoist.fail_once(lambda method, body: not body, lambda answer: ("429 -", [], limit))
    assert "too many requests" in user.sync().error
    todoist.requests.clear()
    assert (user.sync().waiting, todoist.requests) == (1, [])
    monkeypatch.setattr("time.time", lambda: 1e10)
    user.in_step()
    assert todoist.items[id_]["checked"]


@pytest.mark.parametrize(("token", "cause"), [("", "Set TODOIST_API_TOKEN"), ("wrong", "refused the token")])
def test_a_missing_or_wrong_token_is_named(user, todoist, token, cause):
    user.environ = {"TODOIST_API_TOKEN": token}
    with pytest.raises(DaydraftError, match=cause):
        user.link(todoist.target)


def test_undo_takes_a_timed_repeat_back_to_its_day(user, todoist):
    id_ = todoist.add("Bins", due={"date": "2026-03-23T19:00:00", "string": "every week at 19:00"})
    user.link(todoist.target)
    user.done("t1")
    user.in_step()
    user.undo()
    user.in_step()
    assert todoist.items[id_]["due"]["date"] == "2026-03-23T19:00:00"
    has(user.task("Bins"), planned_for="2026-03-23", start="2026-03-23T19:00:00+01:00")
