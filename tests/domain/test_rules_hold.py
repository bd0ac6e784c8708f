"""Whatever turns follow each other, the draft's rules hold."""

import uuid

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from daydraft.domain.text.topics import identity
from tests.support.day import MONDAY, Day, meeting

TITLES = ["Gym", "Write report", "Call bank", "Tax return", "跑步", "Buy milk", "Fix bug", "Slides"]
DATES = ["2026-03-01", "2026-03-20", MONDAY, "2026-03-24", "2026-03-27"]
NUMBERS = st.integers(1, 7).map(str)


@st.composite
def tasks(draw):
    options = {
        "minutes": st.sampled_from([5, 30, 60, 150, 600]),
        "priority": st.sampled_from(["high", "low"]),
        "due": st.sampled_from([*DATES, f"{MONDAY}T11:00"]),
        "planned_for": st.sampled_from(DATES),
        "depends_on": st.lists(st.sampled_from([f"t{n}" for n in range(8)]), max_size=1),
    }
    rare = st.sampled_from(
        [{}] * 8 + [{"repeat": "FREQ=DAILY"}, {"status": "in_progress"}, {"not_before": DATES[3]}]
    )
    return [
        {"id": f"t{n}", "title": title, **draw(st.fixed_dictionaries({}, optional=options)), **draw(rare)}
        for n, title in enumerate(TITLES)
    ]


INSTRUCTIONS = st.one_of(
    st.builds(
        str.format,
        st.sampled_from(["drop {}", "make {} 20 minutes", "move {} to the evening", "去掉{}"]),
        NUMBERS,
    ),
    st.sampled_from(
        ["add water the plants", "no exercise today", "only two hours", "I'm tired", "what else?", "???"]
    ),
)
TURNS = st.one_of(
    st.tuples(st.sampled_from(["accept", "dismiss", "reopen", "start", "done"]), NUMBERS).map(
        lambda pair: {"action": pair[0], "card_ids": [pair[1]]}
    ),
    st.sampled_from([{"action": action} for action in ("undo", "undo", "plan", "show", "nonsense", "close")]),
    INSTRUCTIONS.map(lambda text: {"action": "revise", "latest_user_instruction": text}),
    NUMBERS.map(lambda n: {"action": "snooze", "card_ids": [n], "until": "2026-03-26"}),
    NUMBERS.map(lambda n: {"action": "block", "card_ids": [n], "reason": "waiting for a reply"}),
)
LIVING = {"progress", "note", "spent"}


def check_day(result, context):
    cards = [card for card in result.cards if card.status != "dismissed"]
    assert len({card.id for card in result.cards}) == len(result.cards)
    assert len({identity(card.title) for card in cards if card.progress != "done"}) == sum(
        card.progress != "done" for card in cards
    )
    assert all(card.reason and card.minutes > 0 for card in result.cards)
    if result.capacity.planned_minutes > result.capacity.available_minutes and not result.checklist.closed:
        assert "over_capacity" in [warning.code for warning in result.warnings]
    stored = {task.id: task for task in context.tasks}
    for card in cards:
        if card.status == "accepted" and card.progress != "done" and not result.checklist.closed:
            assert stored[card.task_id].planned_for == card.date
    assert len(stored) - len(TITLES) == sum(
        c.task_id is not None and c.title not in TITLES for c in result.cards
    )


def check_turn(turn, before, after):
    now = {card.id: card for card in after.cards}
    assert after.revision - before.revision in ((0,) if after.error else (1,) if after.changes else (0, 1))
    if after.revision == before.revision:
        assert after.cards == before.cards
    if turn["action"] == "undo":
        return
    for card in before.cards:
        named = card.id[1:] in turn.get("card_ids", [])
        if card.status == "accepted" and not (named and turn["action"] in ("reopen", "snooze")):
            living = LIVING if turn["action"] in ("start", "done", "block", "close") else set()
            assert now[card.id].model_dump(exclude=living) == card.model_dump(exclude=living)
        said = turn.get("latest_user_instruction", "")
        if card.status == "dismissed" and not (named or said.startswith(("add", f"move {card.id[1:]}"))):
            assert now[card.id].status == "dismissed", (turn, card)
        if card.id in now:
            assert now[card.id].title == card.title


@settings(suppress_health_check=list(HealthCheck), max_examples=50, phases=[Phase.generate])
@given(tasks(), st.lists(TURNS, min_size=4, max_size=10))
def test_random_turns_keep_the_rules_and_undo_restores_everything(tmp_path, tasks, turns):
    day = Day(tmp_path / f"{uuid.uuid4()}.db").has(*tasks, events=[meeting("10:00", "13:30")])
    original = day.context()
    first = result = day.plan("pick up the parcel this afternoon")
    assert first.capacity.planned_minutes <= first.capacity.available_minutes
    order = [card.task_id for card in first.cards]
    for task in original.tasks:
        assert all(
            order.index(d) <= order.index(task.id) for d in task.depends_on if {d, task.id} <= set(order)
        )
    for turn in turns:
        after = day.planner.turn({**turn, "planner_session_id": first.planner_session_id, "now": day.now})
        check_turn(turn, result, after)
        check_day(after, day.context())
        result = after
    while result.can_undo:
        result = day.do("undo")
    assert result.cards == first.cards
    assert day.context() == original
    day.planner.close()
