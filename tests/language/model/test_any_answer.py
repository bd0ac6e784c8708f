"""Whatever a model answers, the draft keeps its guarantees and `undo` restores everything."""

import itertools

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from daydraft import Context, Planner
from daydraft.domain.models.values import compact
from daydraft.language.model import Answer
from daydraft.language.model.schemas import OPERATIONS, strict_schema
from tests.language.model.day import CONTEXT, NOW, Puppet, assert_accepted_card_stands

SAID = "do whatever it takes"
REFS = [
    "t1",
    "t2",
    "t3",
    "t5",
    "t6",
    "t7",
    "t99",
    "c1",
    "c2",
    "c3",
    "c4",
    "all",
    "New thing",
    "step:p/s",
    "goal:p",
]
DAYS = ["2026-03-23", "2026-03-24", "2026-03-01", "8999-12-31"]
CLOCKS = ["03:00", "11:00", "23:59"]
TEXTS = {
    **dict.fromkeys(("ref", "waits_for", "into"), REFS),
    **dict.fromkeys(("date", "until", "planned_for", "not_before"), DAYS),
    **dict.fromkeys(("start", "end", "start_at", "stop_at", "day_start", "day_end"), CLOCKS),
    "quote": [SAID, SAID, SAID, "never said"],
    "due": [*DAYS, "2026-03-23T17:00"],
    "repeat": ["FREQ=DAILY", "FREQ=WEEKLY;BYDAY=TU"],
    "question": ["q1", "q2"],
}
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["op", "ref", "quote"]), inner)
    ),
    max_leaves=4,
)


def values(schema, name=""):
    """Values that the answer's schema allows, with texts that name real things."""
    schema = schema.get("anyOf", [schema])[0]
    if "properties" in schema:
        fields = {key: values(inner, key) for key, inner in schema["properties"].items()}
        always = {key: fields.pop(key) for key in ("op", "quote", "ref", "steps") if key in fields}
        return st.fixed_dictionaries(always, optional=fields)
    if "items" in schema:
        return st.lists(values(schema["items"], name), min_size=1, max_size=2)
    texts = TEXTS.get(name, ["New thing", "Gym", "今天有点累"])
    return st.sampled_from(
        schema.get("enum") or {"integer": [1, 90, 1440], "boolean": [True, False]}.get(schema["type"], texts)
    )


operations = st.one_of(*(values(strict_schema(kind)) for kind in (*[OPERATIONS[0]] * 6, *OPERATIONS)))
picks = st.lists(
    st.fixed_dictionaries({"ref": st.sampled_from(REFS)}, optional={"minutes": st.just(200)}), max_size=6
)
answers = st.fixed_dictionaries(
    {"operations": st.lists(operations, min_size=2, max_size=8)}, optional={"picks": picks, "skips": picks}
) | st.dictionaries(st.sampled_from(["operations", "picks", "skips", "reply", "edits", "wishes"]), junk)


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    model = Puppet()
    with Planner(tmp_path_factory.mktemp("store") / "db", model=model, now=NOW) as planner:
        yield planner, model, itertools.count()


@settings(max_examples=20, phases=[Phase.generate])
@given(answers, st.sampled_from(["plan", "revise", "replan"]))
def test_any_answer_keeps_the_guarantees_and_can_be_undone(stage, data, action):
    planner, model, users = stage
    user, context = (
        f"u{next(users)}",
        Context(**CONTEXT, long_term_plans=[{"id": "p", "title": "P", "steps": [{"id": "s", "title": "S"}]}]),
    )
    with planner.store.writing(user) as records:
        records.put_tasks(context.tasks)
        records.put_profile(context.settings)
        records.put_documents("plan", {"p": context.long_term_plans[0]})

    def turn(action, **fields):
        result = planner.turn({"action": action, "user_id": user, "planner_session_id": "day", **fields})
        assert result.error is None
        return result

    def stored():
        with planner.store.reading(user) as records:
            return records.context()

    turn("plan", picks=[{"ref": ref} for ref in ("t1", "t2", "t3")])
    turn("accept", card_ids=["t1"])
    before, kept = turn("dismiss", card_ids=["t2"]), stored()
    model.answers = [Answer(data=data)]
    words = {"planning_brief": {"raw_text": SAID}} if action == "plan" else {"latest_user_instruction": SAID}
    turn(action, **words)
    after, data_after = turn("show"), stored()

    assert_accepted_card_stands(before, after)
    assert {task.id for task in kept.tasks} <= {task.id for task in data_after.tasks}
    assert (data_after.private_manual, len(data_after.long_term_plans)) == (kept.private_manual, 1)
    assert data_after.settings.day_end == kept.settings.day_end
    over = after.capacity.planned_minutes > after.capacity.available_minutes
    assert not over or "over_capacity" in [notice.code for notice in after.warnings] or after.checklist.review
    # Saying yes to whatever it proposed can be undone as well.
    while after.questions:
        after = turn("answer", option=1)
    for _ in range(after.revision - before.revision):
        after = turn("undo")
    note(f"{action} {data}\n{compact(stored())}")
    assert (after.cards, stored()) == (before.cards, kept)
