import shlex
import sys

import pytest

from tests.support.cli import daydraft, ok


def test_add_shows_what_it_read_in_the_language_it_was_told_in():
    assert "due Friday · 2 h" in ok("add", "send", "the", "report", "by", "friday,", "2", "hours").out
    assert "周五截止" in ok("add", "周五前交报销单").out


def test_flags_set_and_none_clears():
    flags = '--due "friday 17:00" --minutes 1h30 --tag a,b --tag c --repeat "every friday"'
    task = ok("add", "--title", "By tomorrow", *shlex.split(flags), "--json").json
    assert (task["title"], task["due"], task["minutes"]) == ("By tomorrow", "2026-03-06T17:00:00", 90)
    assert task["tags"] == ["a", "b", "c"] and "weekly on Fri" in ok("list").out
    task = ok("edit", "t1", "--due", "none", "--tag", "none", "--repeat", "none", "--json").json
    assert (task["due"], task["tags"], task["repeat"], task["minutes"]) == (None, [], None, 90)


def test_list_filters_and_says_what_it_left_off(sample):
    sample()
    assert [task["id"] for task in ok("list", "--project", "Research", "the", "report", "--json").json] == [
        "t2"
    ]
    assert "invoice" in ok("list", "--all").out and "invoice" not in ok("list").out
    assert "8 more" in ok("list", "--limit", "3").out
    ok("remove", "--sample")
    assert ok("list", "--all", "--json").json == []


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("day_end 17:30", {"day_end": "17:30"}),
        ("set day-start=8", {"day_start": "08:00"}),
        ("daily_minutes 5h", {"daily_minutes": 300}),
        ("workdays sun-tue,Friday", {"workdays": ["mon", "tue", "fri", "sun"]}),
        ("avoid_tags social, errands", {"avoid_tags": ["social", "errands"]}),
        ("preferred_slots deep work=morning", {"preferred_slots": {"deep work": "morning"}}),
    ],
)
def test_config_stores_a_value_and_resets_it(typed, stored):
    defaults = ok("config", "--json").json
    ok("config", *typed.split())
    assert ok("config", "--json").json == defaults | stored
    ok("config", *stored, "--reset")
    assert ok("config", "--json").json == defaults


def test_a_sentence_goes_into_the_manual_and_a_mistyped_subcommand_does_not():
    ok("manual", "No gym on Mondays.")
    assert daydraft("manual", "shwo").code == 2
    assert ok("manual", "--json").json["model_text"] == "No gym on Mondays."
    assert (
        ok("manual", "set", "--file", "-", "--json", stdin="周一不健身。").json["model_text"]
        == "周一不健身。"
    )


@pytest.mark.parametrize(("text", "saved"), [("'Edited.'", True), ("'x' * 30000", False)])
def test_an_edited_manual_is_saved_or_else_not_lost(monkeypatch, tmp_path, text, saved):
    monkeypatch.setattr("tempfile.tempdir", None)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv(
        "VISUAL", shlex.join([sys.executable, "-c", f"import sys; open(sys.argv[1], 'w').write({text})"])
    )
    ran = daydraft("manual", "edit")
    assert ok("manual", "--json").json["model_text"] == ("Edited." if saved else "")
    assert [path.name in ran.err for path in tmp_path.glob("*.txt")] == ([] if saved else [True])


def test_a_template_gets_cards_on_its_days_only():
    ok("template", "add", "Start the week", "sort the post, 15 min", "--repeat", "every monday")
    assert [(card["source"], card["minutes"]) for card in ok("plan", "--json").json["cards"]] == [
        ("template", 15)
    ]
    assert ok("plan", "--date", "tomorrow", "--json").json["cards"] == []


def test_a_goal_shows_its_chain_and_a_paused_one_gets_no_card():
    ok("goal", "add", "Swim", "--due", "tomorrow")
    ok("goal", "step", "swim", "Book a course", "--provides", "lessons", "--minutes", "60")
    ok("goal", "step", "swim", "Ask a friend", "--provides", "lessons", "--minutes", "10")
    ok("goal", "step", "swim", "Try the pool", "--after", "lessons")
    assert "Ask a friend → Try the pool" in ok("goal").out
    assert "not on the best route" in ok("goal", "swim").out
    assert [card["title"] for card in ok("plan", "--json").json["cards"]] == ["Ask a friend"]
    ok("goal", "edit", "swim", "--status", "paused")
    assert ok("plan", "--json").json["cards"] == []


def test_a_template_for_every_day_is_added_and_listed():
    assert "daily" in ok("template", "add", "Morning", "stretch", "--auto").out
    assert "daily" in ok("template").out


def test_the_small_hours_are_named_by_the_calendar():
    assert "due Friday 02:00" in ok("add", "submit the paper by friday 2am").out
    assert "tonight 03:30" in ok("add", "flight tomorrow at 3:30am").out
    assert "Thursday 03:00" in ok("plan", "call Bo on thursday at 3am").out


def test_steps_and_templates_are_edited_and_removed():
    ok("goal", "add", "Trip", "take photos", "book flights")
    steps = ok("goal", "edit-step", "trip", "flights", "--minutes", "40", "--after", "none", "--json").json[
        "steps"
    ]
    assert (steps[1]["minutes"], steps[1]["depends_on"]) == (40, [])
    assert "Take photos" not in ok("goal", "remove", "trip", "photos").out
    assert "Removed “Trip”" in ok("goal", "remove", "trip").out

    ok("template", "add", "Morning", "inbox, 10 min")
    shown = ok(
        "template", "edit", "morning", "--repeat", "every monday", "--add", "stretch", "--remove", "1"
    ).out
    assert "weekly on Mon" in shown and "Stretch" in shown and "Inbox" not in shown
    ok("template", "remove", "morning")
    assert ok("template", "--json").json == []
