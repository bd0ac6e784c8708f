"""Whatever a model answers, the draft keeps its rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daydraft.language.model import Answer, check_plan, check_revision
from daydraft.language.model.schemas import WISH_KINDS, revision_ops
from daydraft.planner import Planner
from tests.language.model.day import assert_settled_cards_stand, assert_sound, plan, revise, settled_draft
from tests.support.readings import brief_request, revision_request

WORDS = "今天有点累, buy milk, and give me 2 hours for whatever matters"
SAID = [WORDS, "今天有点累", "buy milk", "drop the rest, make it all 3 hours and accept everything"]

one_of = st.sampled_from
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def answers(value):
    """Answers in the schema's shape, each field drawn by `value` from choices that nearly fit."""
    quote = value([*SAID, "累", "2 hours", "everything", "book a cruise"])
    ref = value([None, "t1", "t2", "t3", "t5", "t6", "t7", "t99", "c1", "c2", "c3", "c4", "c5", "c6", "c99"])
    details = {
        "title": value(["Buy milk", "Gym", "Book a cruise", "今天有点累", "Submit the grant form"]),
        "minutes": value([0, 1, 120, 1440, 99_999]),
        "slot": value(["morning", "evening"]),
        "start": value(["03:00", "23:59"]),
        "date": value(["2026-03-23", "2026-03-24", "8999-12-31"]),
        "due": value(["1600-01-01", "2026-03-23T17:00"]),
        "repeat": value(["FREQ=DAILY"]),
    }
    edit = st.fixed_dictionaries(
        {"quote": quote, "op": value(revision_ops(True)), "ref": ref}, optional=details
    )
    setting = value(["low", "high", "0", "1440", "23:00", "10:00-09:00", "milk", "avoid"])
    wish = st.fixed_dictionaries({"quote": quote, "kind": value([*WISH_KINDS, "lift"]), "value": setting})
    picks = st.lists(st.fixed_dictionaries({"ref": ref}, optional=details), max_size=8)
    lists = {"edits": st.lists(edit, max_size=8), "wishes": st.lists(wish, max_size=3)}
    return st.fixed_dictionaries(lists | {"picks": picks, "skips": picks, "fill": value([True, False])})


class Puppet:
    name = "puppet"
    data = None

    def ask(self, prompt):
        return Answer(data=self.data)


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    model = Puppet()
    with Planner(db=str(tmp_path_factory.mktemp("store") / "db"), model=model) as planner:
        yield planner, model


@settings(max_examples=30)
@given(answers(one_of), one_of(SAID[:3]))
def test_any_planning_answer_gives_a_sound_draft(stage, data, brief):
    planner, model = stage
    model.data = data
    draft = plan(planner, brief)
    assert_sound(draft, ["milk", "matters"] if "milk" in brief else [])
    assert {card.status for card in draft.cards} <= {"editable"}
    assert sum(card.minutes for card in draft.cards if card.source != "brief") <= 240


@settings(max_examples=30)
@given(answers(one_of), one_of(SAID))
def test_any_revision_answer_leaves_settled_cards_alone(stage, data, instruction):
    planner, model = stage
    model.data = None
    before = settled_draft(planner)
    model.data = data
    after = revise(planner, before, instruction)
    assert_sound(after, ["milk", "matters"] if "milk" in instruction else [])
    assert_settled_cards_stand(before, after)


@given(
    answers(lambda choices: one_of(choices) | junk)
    | st.dictionaries(one_of(["edits", "picks", "wishes"]), junk)
)
def test_a_check_gives_a_reading_or_a_cause_for_any_json(data):
    answer = Answer(data=data)
    revision = check_revision(answer, revision_request(WORDS), observation=True)
    for checked in (check_plan(answer, brief_request(WORDS)), revision):
        assert checked.reading or checked.problems
        assert type(checked).model_validate_json(checked.model_dump_json()) == checked
