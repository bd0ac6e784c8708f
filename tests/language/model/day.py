"""One small day, and the rules that its draft keeps whatever a model answers."""

import json

from daydraft.language.model import Answer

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


def assert_sound(result):
    assert result.error is None
    stored = [card.task_id for card in result.cards if card.task_id]
    assert len(stored) == len(set(stored))
    planned = result.capacity.planned_minutes
    assert planned <= result.capacity.available_minutes or warning(result, "over_capacity")


def assert_accepted_card_stands(before, after):
    frozen = {"id", "title", "status", "date", "due", "priority", "slot", "start"}
    assert card_for(after, "t1").model_dump(include=frozen) == card_for(before, "t1").model_dump(
        include=frozen
    )


class Puppet:
    """A model in this process. It gives the answers that it was told to, and then fails."""

    name = "puppet"

    def __init__(self):
        self.answers, self.prompts = [], []

    def says(self, *operations, **fields):
        self.answers.append(Answer(data={"operations": list(operations), **fields}))

    def picks(self, *refs, **fields):
        self.says(picks=[{"ref": ref} if isinstance(ref, str) else ref for ref in refs], **fields)

    def calls(self, name, **arguments):
        self.answers.append(Answer(calls=[{"id": "1", "name": name, "arguments": arguments}]))

    def ask(self, prompt):
        self.prompts.append(prompt)
        return self.answers.pop(0) if self.answers else Answer(failure="it has nothing to say")

    @property
    def facts(self):
        return json.loads(self.prompts[-1].user)

    @property
    def found(self):
        return self.prompts[-1].lookups[-1].result


def tell(day, model, text, *operations, action="revise", **fields):
    """The user says `text`, and the model answers with operations that quote all of it."""
    model.says(*({"quote": text, **operation} for operation in operations), **fields)
    return day.plan(text) if action == "plan" else day.do(action, latest_user_instruction=text)
