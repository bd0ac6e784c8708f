"""Against a real Radicale."""

import datetime as dt
import re
from contextlib import closing

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.planner import Planner
from daydraft.sources.sync import links
from tests.support.loopback import reply_lost
from tests.support.radicale import PASSWORD, USER, vtodo
from tests.support.sources import has, meeting

WEEKLY = "RRULE:FREQ=WEEKLY|DTSTART;VALUE=DATE:20260323|DUE;VALUE=DATE:20260323"


@pytest.fixture
def calendar(user, radicale):
    radicale.fault, user.environ = None, radicale.environ
    calendar = radicale.new_calendar()
    yield calendar
    calendar.delete("")


def is_put(method, body):
    return method == "PUT"


def test_events_and_to_dos_come_in_and_no_change_is_one_request_after_signing_in(user, calendar):
    calendar.put("m", meeting("Standup", "20260323T1000", "20260323T1015"))
    calendar.todo("Report", "DUE;VALUE=DATE:20260325")
    user.link(calendar.target)
    assert (user.agenda("2026-03-23"), user.titles()) == (["03-23 10:00-10:15 Standup"], ["Report"])
    calendar.server.requests.clear()
    user.in_step()
    assert calendar.server.requests == ["PROPFIND"] * 2
    calendar.delete("m")
    calendar.todo("Report", "STATUS:COMPLETED")
    user.in_step()
    assert (user.agenda("2026-03-23"), user.titles()) == ([], [])


def test_the_servers_address_finds_the_calendars(user, calendar):
    calendar.todo("Report")
    user.link(f"caldav+http://{USER}@{calendar.server.host}")
    assert user.titles() == ["Report"]


def test_what_we_do_not_read_is_still_there_after_our_write(user, calendar):
    alarm = "BEGIN:VALARM|ACTION:DISPLAY|DESCRIPTION:Now|TRIGGER:-PT5M|END:VALARM"
    times = "DTSTART;TZID=Europe/Berlin:20260323T080000|DUE;TZID=Europe/Berlin:20260323T170000"
    calendar.todo("Bins", f"RRULE:FREQ=WEEKLY;COUNT=5|{times}|X-APPLE-SORT-ORDER;X-A=b:7|{alarm}")
    before = calendar.texts()["Bins"]
    user.link(calendar.target)
    user.done("t1")
    user.in_step()

    def lines(text):
        return [line for line in text.splitlines() if not line.startswith(("DTSTAMP", "LAST-MODIFIED"))]

    moved = before.replace("20260323T", "20260330T").replace("COUNT=5", "COUNT=4")
    assert lines(calendar.texts()["Bins"]) == lines(moved)
    user.undo()
    user.in_step()
    assert lines(calendar.texts()["Bins"]) == lines(before)


def test_planning_a_day_does_not_move_a_deadline_that_is_given_as_a_duration(user, calendar):
    calendar.todo("Essay", "DTSTART;VALUE=DATE:20260320|DURATION:P6D")
    user.link(calendar.target)
    user.change("t1", planned_for="2026-03-24")
    user.in_step()
    has(user.task("Essay"), due="2026-03-26")
    lines = re.findall(r"^(?:DTSTART|DUE|DURATION).*", calendar.texts()["Essay"], re.MULTILINE)
    assert sorted(lines) == ["DTSTART;VALUE=DATE:20260324", "DUE;VALUE=DATE:20260326"]


def test_the_planned_day_is_dtstart_with_or_without_a_deadline(user, calendar):
    calendar.todo("Report")
    user.link(calendar.target)
    for fields, dates in [
        ({"planned_for": "2026-03-24"}, ["DTSTART;VALUE=DATE:20260324"]),
        ({"due": "2026-03-27T17:00+01:00"}, ["DTSTART:20260323T230000Z", "DUE:20260327T160000Z"]),
        (
            {"due": "2026-03-28", "planned_for": "2026-03-25"},
            ["DTSTART;VALUE=DATE:20260325", "DUE;VALUE=DATE:20260328"],
        ),
        ({"due": None, "planned_for": None}, []),
    ]:
        user.change("t1", **fields)
        user.in_step()
        assert sorted(re.findall(r"(?m)^(?:DTSTART|DUE).*", calendar.texts()["Report"])) == dates
        has(user.task("Report"), not_before=None, **{k: v for k, v in fields.items() if k == "planned_for"})


def test_after_a_412_it_is_read_again_and_merged_by_field(user, calendar):
    calendar.todo("Report")
    user.link(calendar.target)
    user.done("t1")
    statuses = []

    def another_device_first(answer):
        calendar.todo("Report", "DUE;VALUE=DATE:20260401")
        statuses.append((reply := answer())[0][:3])
        return reply

    calendar.server.fail_once(is_put, another_device_first)
    user.in_step()
    assert statuses == ["412"]
    assert {"STATUS:COMPLETED", "DUE;VALUE=DATE:20260401"} <= set(calendar.texts()["Report"].splitlines())
    has(user.task("Report"), status="completed", due="2026-04-01")


def without_etag(answer):
    status, headers, body = answer()
    return status, [pair for pair in headers if pair[0] != "ETag"], body


@pytest.mark.parametrize("fault", [without_etag, reply_lost])
def test_a_write_with_no_etag_or_no_reply_doubles_nothing(user, calendar, fault):
    user.link(calendar.target, new_tasks=True)
    user.add("Call; Bo, now\\")
    calendar.server.fail_once(is_put, fault)
    user.sync()
    user.done("t1")
    user.in_step()
    [text] = calendar.texts().values()
    assert "STATUS:COMPLETED" in text and user.titles(open_only=False) == ["Call; Bo, now\\"]


DONE = "STATUS:COMPLETED|COMPLETED:20260323T070000Z|DUE;VALUE=DATE:20260323"
MOVED = WEEKLY.replace("0323", "0330")


@pytest.mark.parametrize("also_here", [False, True])
@pytest.mark.parametrize(
    "items",
    [
        {"Bins": [vtodo("Bins", MOVED)]},
        {"Bins": [vtodo("Bins", WEEKLY), vtodo("Bins", f"{DONE}|RECURRENCE-ID;VALUE=DATE:20260323")]},
        {"Bins": [vtodo("Bins", MOVED)], "copy": [vtodo("Bins", DONE, "copy")]},
        {"copy": [vtodo("Bins", DONE, "copy")]},
    ],
    ids=["dates moved", "instance", "copy and dates", "copy alone"],
)
def test_an_occurrence_that_another_client_finishes_moves_the_task_on_once(user, calendar, items, also_here):
    calendar.todo("Bins", WEEKLY)
    user.link(calendar.target)
    if also_here:
        user.done("t1")
    for name, components in items.items():
        calendar.put(name, *components)
    assert user.in_step().sent == []
    has(user.task("Bins"), status="todo", due="2026-03-30")


@pytest.mark.parametrize("fault", ["empty", "one missing", "cut short"])
def test_a_listing_that_is_not_whole_closes_nothing(user, calendar, fault):
    for name in ("One", "Two"):
        calendar.todo(name)
    user.link(calendar.target)
    calendar.todo("Six")

    def spoil(answer):
        status, headers, body = answer()
        missing = (
            rb"<response>.*</response>"
            if fault == "empty"
            else rb"<response><href>[^<]*One.ics.*?</response>"
        )
        spoilt = body[: len(body) // 2] if fault == "cut short" else re.sub(missing, b"", body, flags=re.S)
        assert spoilt != body
        return status, headers, spoilt

    calendar.server.fail_once(lambda method, body: b"getetag" in body, spoil)
    user.sync()
    assert calendar.server.fault is None
    assert {"One", "Two"} <= set(user.titles()) and len(calendar.texts()) == 3
    user.in_step()
    assert user.titles() == ["One", "Six", "Two"]


def test_accepted_blocks_go_out_with_an_alarm_and_never_come_back_as_meetings(user, calendar):
    user.add("Write", minutes=60, planned_for="2026-03-23")
    user.add("Not accepted", minutes=30)
    user.link(calendar.target, blocks=True)

    def turn(**fields):
        with closing(Planner(user.store.path, now=user.now, config=user.config)) as planner:
            result = planner.turn(fields)
            planner._links.wait()
            return result

    turn()
    turn(action="accept", card_ids=["c1"])
    [text] = calendar.texts().values()
    assert "SUMMARY:Write" in text and "20260323T090000" in text and "BEGIN:VALARM" in text
    assert (turn(action="apply", operations=[{"op": "pin", "ref": "c1", "start": "14:00"}]).locked) == []
    [text] = calendar.texts().values()
    assert "20260323T140000" in text and user.agenda("2026-03-23") == []
    turn(action="reopen", card_ids=["c1"])
    assert calendar.texts() == {}


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("caldav+http://ann@calendar.invalid/x", "only for this machine"),
        ("caldav+https://ann:secret@calendar.invalid/x", "DAYDRAFT_CALDAV_PASSWORD"),
        ("caldav+https://calendar.invalid/x", "USER@HOST"),
    ],
)
def test_an_unsafe_address_is_refused_as_it_is_spelled(target, cause):
    with pytest.raises(DaydraftError, match=cause) as caught:
        links.normalised(target)
    assert "secret" not in caught.value.message


def test_a_typed_password_lives_in_the_keyring_until_the_user_is_erased(user, calendar, monkeypatch):
    kept = {}
    monkeypatch.setattr("daydraft.keychain.read_secret", kept.get)
    monkeypatch.setattr("daydraft.keychain.save_secret", kept.__setitem__)
    monkeypatch.setattr("daydraft.keychain.delete_secret", kept.pop)
    user.environ = {"DAYDRAFT_CALDAV_PASSWORD": ""}

    def link(password):
        secrets = {calendar.target: password}
        links.add(user.store, user.user, [calendar.target], now=user.now, config=user.config, secrets=secrets)

    with pytest.raises(DaydraftError, match="refused the user or password"):
        link("wrong")
    assert kept == {}
    link(PASSWORD)
    user.in_step()
    assert list(kept.values()) == [PASSWORD]
    assert not any(
        PASSWORD.encode() in file.read_bytes() for file in user.folder.glob("daydraft.db*") if file.is_file()
    )
    with Planner() as planner:
        planner.erase_user(user.user)
    assert kept == {}


def test_the_calendar_has_work_under_way_no_appointment_and_a_true_past(user, calendar):
    user.add("Slides", minutes=60, status="in_progress")
    user.add("Write", minutes=60, planned_for="2026-03-23")
    user.add("Untouched", minutes=30, planned_for="2026-03-23")
    user.link(calendar.target, blocks=True, new_tasks=True)

    def turn(time, **fields):
        now = dt.datetime.fromisoformat(f"2026-03-23T{time}").replace(tzinfo=user.settings.zone)
        with closing(Planner(user.store.path, now=now, config=user.config)) as planner:
            assert planner.turn(fields).error is None
            planner._links.wait()
        return {re.search(r"SUMMARY:(\w+)", text)[1]: text for text in calendar.texts().values()}

    turn("08:00")
    turn("08:00", action="add", card={"title": "Dentist", "date": "2026-03-24", "start": "15:00"})
    assert turn("08:00", action="accept", card_ids=["all"]).keys() == {"Slides", "Write", "Untouched"}
    turn("09:00", action="start", card_ids=["Write"])
    assert re.search(r"DTEND.*20260323T094000", turn("09:40", action="done")["Write"])
    assert turn("19:00", action="close").keys() == {"Slides", "Write"}


def test_a_start_with_a_duration_of_days_is_the_first_day_to_start(user, calendar):
    calendar.todo("Essay", "DTSTART;VALUE=DATE:20260320|DURATION:P6D")
    user.link(calendar.target)
    has(user.task("Essay"), not_before="2026-03-20", planned_for=None, due="2026-03-26")
    user.change("t1", planned_for="2026-03-23")
    user.in_step()
    user.undo()
    user.in_step()
    assert "DTSTART;VALUE=DATE:20260320" in calendar.texts()["Essay"]
