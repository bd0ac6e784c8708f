"""Whatever the text, the reader answers, and with something that the domain can take."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daydraft.domain.models.reading import Reading
from daydraft.language import rules
from tests.support.reading import MONDAY, brief, card, observation, revision, task

CASES = Path(__file__).parents[3] / "evals" / "cases" / "language"
SAID = "\n".join(
    line.partition(" | ")[0]
    for path in sorted(CASES.glob("plain.*.txt"))
    for line in path.read_text("utf-8").splitlines()
)
WORDS = sorted(set(re.findall(r"[A-Za-z0-9:']+ ?|[\u3400-\u9fff]{1,2}|[,.;，。?] ?", SAID)))
ODD = [
    "every ",
    "每",
    "0 ",
    "99999 ",
    "31 ",
    "feb ",
    "min ",
    "24:00 ",
    "until ",
    "İ",
    "\ue001",
    "\x00",
    '"',
    "(",
    "\n",
]
TEXTS = st.text(max_size=60) | st.lists(st.sampled_from(WORDS) | st.sampled_from(ODD), max_size=12).map(
    "".join
)
CARDS = [card(1, "Gym"), card(2, "写季度报告", status="accepted"), card(3, "Call Mum", status="dismissed")]


@settings(max_examples=100)
@given(TEXTS)
def test_every_reading_is_valid_and_refers_only_to_what_exists(text):
    for reading in (
        brief(text, "c1"),
        revision(text, *CARDS),
        observation(text, *CARDS, last_touched=["c1"]),
    ):
        Reading.model_validate(reading.model_dump(mode="json"))
        assert {edit.ref for edit in reading.card_edits} <= {None, "c1", "c2", "c3"}
        assert all(edit.ref or edit.title or edit.op == "overrun" for edit in reading.card_edits)
        for option in (option for question in reading.questions for option in question.choices):
            assert option.label and Reading.model_validate({"edits": option.operations})


@settings(max_examples=100)
@given(TEXTS)
def test_the_small_readers_take_any_text(text):
    assert all(s.understood == bool(s.meaning) for s in rules.read_manual(text, MONDAY).sentences)
    assert (rules.read_minutes(text) or 0) >= 0
    assert (rules.read_repeat(text) or "FREQ=").startswith("FREQ=")
    assert (rules.read_date(text, MONDAY) or MONDAY).year >= 1600
    assert rules.read_blocker(text, "en")
    assert not text.strip() or task(text)["title"]


@pytest.mark.parametrize("unit", ["not ", "just ", "1,", "at 5 ", "不", "周一"])
def test_a_text_of_the_greatest_length_is_read_to_an_end(unit):
    text = (unit * 4_000)[:4_000]
    assert len(revision(text, *CARDS).notices) <= 10
    assert len(brief(text).edits) <= 100
