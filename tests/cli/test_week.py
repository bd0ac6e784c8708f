import re

import pytest
from icalendar import Calendar
from rich.cells import cell_len

from tests.support.cli import daydraft, ok

pytestmark = pytest.mark.own_process


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_views_of_a_week_with_leave_fit_80_columns(sample, language):
    sample(language)
    ok("add", "--title", "很长的标题，" * 20 + "\x1b[31m", "--due", "wednesday", "--minutes", "400")
    commands = ["review", "plan", "timeline", "accept all", "done 1 --spent 70", "away tuesday wednesday"]
    printed = "".join(ok(*command.split()).out for command in [*commands, "away", "week", "review", "today"])
    assert max(map(cell_len, printed.splitlines())) <= 80 and "\x1b" not in printed
    assert "week --apply" in printed and "█" in printed


def test_leave_names_what_it_costs_and_a_way_out_is_one_command():
    ok("add", "--title", "Report", "--due", "tuesday", "--minutes", "400")
    assert "“Report”, due tomorrow, is 40 min short" in ok("away", "tomorrow").out
    assert "1  Work 45 min more today" in ok("week").out
    assert "Every deadline fits" in ok("week", "--apply", "1").out
    assert daydraft("week", "--apply", "1").code == 2
    assert ok("away", "friday", "monday", "--json").json["away"][-1]["last"] == "2026-03-09"
    assert ok("away", "2026-03-01", "2026-03-31", "--remove", "--json").json["away"] == []
    assert "already past" in daydraft("away", "2026-01-05").err


def test_blocks_and_meetings_are_moved_from_the_shell(sample):
    sample()
    ok("plan")
    assert re.search(r"14:30–15:15 +1 .*pinned", ok("pin", "renewal", "2:30pm").out)
    assert [w["code"] for w in ok("show", "--json").json["warnings"]].count("clash") == 1
    assert "clash" not in ok("meeting", "design", "review", "--until", "14:30").out
    assert "not a time" in daydraft("pin", "1", "soon").err


def test_a_warning_is_printed_in_full_once_and_again_on_request():
    ok("add", "--title", "Report", "--due", "tuesday", "--minutes", "900")
    assert "3 h short" in ok("plan").out
    after = ok("accept", "1").out
    assert "short" not in after and "As before: deadlines at risk" in after
    assert "3 h short" in ok("show").out


def test_blocks_are_exported_as_events_whose_uids_survive_accepting_and_moving():
    def events():
        found = Calendar.from_ical(ok("export", "--format", "ics").out).walk("VEVENT")
        assert all(event.walk("VALARM") for event in found)
        return {str(event["UID"]): f"{event['SUMMARY']} {event.start:%H:%M}" for event in found}

    ok("add", "--title", "Report", "--minutes", "60")
    ok("plan", "buy stamps")
    before = events()
    ok("accept", "all")
    assert events() == before and len(before) == 2
    ok("pin", "report", "16:00")
    assert events().keys() == before.keys() and "Report 16:00" in events().values()


def test_pin_lists_the_cards_that_a_title_could_mean():
    ok("plan", "write the budget, send the budget", "--new")
    refused = daydraft("pin", "budget", "14:00")
    assert refused.code == 2
    assert re.search(r"could mean.*Write the budget.*Send the budget", refused.err)


def test_the_shell_names_overdue_work_and_a_day_of_leave():
    ok("add", "--title", "Report", "--due", "2026-02-27", "--minutes", "15")
    shown = ok("week").out
    assert "“Report” was due 27 Feb: likely done today" in shown and "Every other deadline fits" in shown
    ok("away", "today")
    assert "· Away" in ok("plan").out.splitlines()[0]
