import pytest

from daydraft.domain.models.errors import DaydraftError
from tests.support.reading import brief, edits, short, task


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("buy eggs, milk and bread", ["Buy eggs, milk and bread"]),
        ("gym, groceries and call Ana", ["Gym", "Groceries", "Call Ana"]),
        ("wash the car and dry it", ["Wash the car and dry it"]),
        ("see Dr. Okafor. print the form", ["See Dr. Okafor", "Print the form"]),
        ("- oil the chain\n- pump the tyres", ["Oil the chain", "Pump the tyres"]),
        ("add tests for the parser", ["Add tests for the parser"]),
        ("remind Jo to bring the keys", ["Remind Jo to bring the keys"]),
        ("iPhone backup", ["iPhone backup"]),
        ("read https://example.org/a?b=1,c", ["Read https://example.org/a?b=1,c"]),
        ("提醒我後天買牛奶", ["買牛奶"]),
        ("要点总结", ["要点总结"]),
    ],
)
def test_titles_keep_the_users_words(text, titles):
    assert [edit.title for edit in brief(text).edits] == titles


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("今天有点累", {"energy": "low"}),
        ("full of energy", {"energy": "high"}),
        ("五点要走", {"stop_at": "17:00"}),
        ("I leave at 9", {"stop_at": "21:00"}),
        ("can't start before 11", {"start_at": "11:00"}),
        ("下午不在", {"busy": [{"start": "12:00", "end": "18:00"}]}),
        ("away between 11 and 1", {"busy": [{"start": "11:00", "end": "13:00"}]}),
        ("meetings all afternoon", {"busy": [{"start": "12:00", "end": "18:00"}]}),
        ("no more calls", {"avoid": ["calls"]}),
        ("focus on writing", {"focus": ["writing"]}),
        ("only admin today", {"only": ["admin"]}),
        ("no calls or meetings", {"avoid": ["calls", "meetings"]}),
        ("no calls in the morning", {"slots": {"calls": "afternoon"}}),
    ],
)
def test_moods_and_limits_make_no_task_and_no_warning(text, wishes):
    reading = brief(text)
    assert (short(reading.wishes), reading.edits, reading.notices) == (wishes, [], [])


def test_naming_a_task_raises_it():
    assert edits(brief("get the visa form done", "Submit visa form")) == [
        {"op": "add", "ref": "Submit visa form"}
    ]


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("write Q4 report", "Write Q3 report"),
        ("去银行销卡", "去银行办卡"),
        ("email the dentist", "Call the dentist"),
    ],
)
def test_a_similar_task_is_not_the_same_task(text, known):
    assert [edit.ref for edit in brief(text, known).edits] == [None]


def test_an_edit_word_in_a_title_is_no_edit():
    known = "Cancel gym membership"
    assert edits(brief("cancel the gym membership", known)) == [{"op": "add", "ref": known}]


def test_a_remark_that_was_not_used_is_named():
    [notice] = brief("the boiler was making a noise").notices
    assert notice.code == "not_understood"
    assert "the boiler was making a noise" in notice.message


def test_too_many_clauses_are_reported_not_lost_silently():
    reading = brief("; ".join(f"buy item{n}" for n in range(120)))
    assert len(reading.edits) == 100
    assert "buy item100" in reading.notices[0].message


def test_add_reads_one_task_with_its_details():
    assert task("Write the grant report by Friday, takes about 3 hours, urgent #work") == {
        "title": "Write the grant report",
        "minutes": 180,
        "due": "2026-03-27",
        "priority": "high",
        "tags": ["work"],
    }
    assert task("Morning run") == {"title": "Morning run", "slot": "morning"}
    assert task("I'm tired") == {"title": "I'm tired"}


def test_add_refuses_a_blank():
    with pytest.raises(DaydraftError, match="title"):
        task("  ")
