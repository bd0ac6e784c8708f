import string
import tomllib
from pathlib import Path

import pytest

import daydraft
from daydraft.domain.models.errors import wording
from tests.support.day import MONDAY

CATALOGS = sorted(Path(daydraft.__file__).parent.glob("**/text/en.toml"))


def lines(table, prefix=""):
    for key, value in table.items():
        yield from lines(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def blanks(text):
    return (
        {name for _, name, _, _ in string.Formatter().parse(text) if name} if isinstance(text, str) else None
    )


@pytest.mark.parametrize("english", CATALOGS, ids=lambda path: path.parent.parent.name)
def test_both_languages_say_the_same_things(english):
    en, zh = (
        dict(lines(tomllib.loads(p.read_text("utf-8")))) for p in (english, english.with_name("zh.toml"))
    )
    assert en.keys() == zh.keys()
    assert [key for key in en if blanks(en[key]) != blanks(zh[key])] == []


def test_every_error_has_a_line_in_both_languages():
    for table in ("error", "value", "file"):
        en, zh = (wording().entry(language, table) for language in ("en", "zh"))
        assert en.keys() == zh.keys()
        assert [key for key in en if not blanks(zh[key]) <= blanks(en[key])] == []


def test_reasons_come_in_the_language_that_the_user_writes(day):
    day.has({"id": "Form", "due": f"{MONDAY}T17:00"}).plan("下午去银行办卡")
    assert (day.card("Form").reason, day.card("去银行办卡").slot) == ("今天17:00截止", "afternoon")
    day.plan("今天有点累")
    assert day.titles == ["Form"]


@pytest.mark.parametrize(
    ("repeat", "reason"),
    [
        ("FREQ=WEEKLY;BYDAY=FR,TH,WE,TU,MO", "A weekday routine"),
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA", "Repeats weekly"),
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU", "A daily routine"),
        ("FREQ=DAILY;BYDAY=MO,TH", "Repeats weekly"),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=16", "Repeats monthly"),
        ("FREQ=MONTHLY;BYDAY=2MO,4MO", "Repeats monthly"),
    ],
)
def test_a_reason_says_how_often_a_task_really_repeats(day, repeat, reason):
    day.has({"id": "Chore", "planned_for": MONDAY, "repeat": repeat}).plan()
    assert day.card("Chore").reason == reason
