"""One small day, and the rules that its draft keeps whatever a model answers."""

NOW = "2026-03-23T09:00:00+00:00"
TODAY = "2026-03-23"
CONTEXT = {
    "settings": {"timezone": "UTC", "daily_minutes": 240, "max_cards": 5},
    "private_manual": {"model_text": "I write best before lunch."},
    "tasks": [
        {"id": "t1", "title": "Submit the grant form", "minutes": 60, "due": TODAY},
        {"id": "t2", "title": "Gym", "minutes": 45, "planned_for": TODAY},
        {"id": "t3", "title": "Write the newsletter", "minutes": 60, "planned_for": TODAY},
        {"id": "t4", "title": "整理书架", "minutes": 30, "planned_for": "2026-03-21"},
        {"id": "t5", "title": "Paint the fence", "minutes": 120},
        {"id": "t6", "title": "Print the posters", "minutes": 20, "depends_on": ["t7"]},
        {"id": "t7", "title": "Choose a venue", "minutes": 30, "not_before": "2026-04-01"},
    ],
}


def plan(planner, brief="", **fields):
    return planner.turn({"planning_brief": {"raw_text": brief}, "context": CONTEXT, "now": NOW, **fields})


def turn(planner, draft, action, **fields):
    return planner.turn(
        {"action": action, "planner_session_id": draft.planner_session_id, "now": NOW, **fields}
    )


def revise(planner, draft, instruction):
    return turn(planner, draft, "revise", latest_user_instruction=instruction)


def card_for(result, task_id):
    return next(card for card in result.cards if card.task_id == task_id)


def live(result):
    return [card for card in result.cards if card.status != "dismissed"]


def warning(result, code):
    return next((notice for notice in result.warnings if notice.code == code), None)


def settled_draft(planner):
    """A draft with the grant form accepted and the gym dismissed."""
    draft = plan(planner)
    turn(planner, draft, "accept", card_ids=[card_for(draft, "t1").id])
    return turn(planner, draft, "dismiss", card_ids=[card_for(draft, "t2").id])


def assert_sound(result, new_task_words=()):
    """For words that name no stored task, and ask for no new one but those with `new_task_words`."""
    assert result.error is None
    stored = [card.task_id for card in result.cards if card.task_id]
    assert len(stored) == len(set(stored))
    assert set(stored) <= {"t1", "t2", "t3", "t4", "t5"}
    new = [card.title for card in result.cards if not card.task_id]
    assert [title for title in new if not any(word in title.casefold() for word in new_task_words)] == []
    planned = result.capacity.planned_minutes
    assert planned <= result.capacity.available_minutes or warning(result, "over_capacity")


def assert_settled_cards_stand(before, after):
    assert card_for(after, "t1") == card_for(before, "t1")
    assert [card.status for card in after.cards if card.task_id == "t2"] == ["dismissed"]
