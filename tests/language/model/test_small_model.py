"""Real turns against a real, very small model. It answers badly, which is what the guards are for."""

import os
from dataclasses import replace

import pytest

from daydraft.config import Config
from daydraft.language.model import Answer, connect
from daydraft.planner import Planner
from tests.language.model.day import assert_accepted_card_stands, assert_sound, plan, revise, settled_draft

URL, MODEL = os.environ.get("DAYDRAFT_TEST_MODEL_URL"), os.environ.get("DAYDRAFT_TEST_MODEL")

pytestmark = pytest.mark.skipif(
    not (URL and MODEL),
    reason="needs DAYDRAFT_TEST_MODEL_URL and DAYDRAFT_TEST_MODEL: run under .ci/small-model",
)


def bounded(schema):
    """The same schema with short lists and strings: left alone, a model this small never stops writing."""
    if "anyOf" in schema:
        return {"anyOf": [bounded(option) for option in schema["anyOf"]]}
    if "properties" in schema:
        return schema | {"properties": {name: bounded(part) for name, part in schema["properties"].items()}}
    if "items" in schema:
        return schema | {"items": bounded(schema["items"]), "maxItems": 1}
    return schema | {"maxLength": 16} if "string" in schema["type"] and "enum" not in schema else schema


class Witness:
    """The real client, for one answer, which is kept."""

    name = MODEL

    def __init__(self):
        self.client = connect(replace(Config.from_env().model, name=MODEL))
        self.listening = True
        self.answers = []

    def ask(self, prompt):
        if not self.listening or self.answers:
            return Answer(failure="not asked")
        # It cannot follow the full instructions, and reading them would take it minutes.
        task = prompt.system.rpartition("# This turn")[2]
        self.answers.append(self.client.ask(replace(prompt, system=task, schema=bounded(prompt.schema))))
        return self.answers[-1]


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.setenv("DAYDRAFT_MODEL_TIMEOUT", "300")
    monkeypatch.setenv("DAYDRAFT_MODEL_OPTIONS", '{"temperature": 0, "max_tokens": 600}')
    return Witness()


def assert_it_answered(model, result):
    assert {answer.failure for answer in model.answers} == {None}
    assert result.usage.calls >= len(model.answers)
    assert result.usage.input_tokens > result.usage.output_tokens > 0


def test_a_real_models_plan_keeps_the_rules(model):
    with Planner(model=model) as planner:
        draft = plan(planner, "今天有点累")
    assert_it_answered(model, draft)
    assert_sound(draft)
    named = [notice.task_id for notice in draft.warnings if notice.code == "deadline_at_risk"]
    assert "t1" in [*named, *(card.task_id for card in draft.cards)]


def test_a_real_models_revision_keeps_the_rules(model):
    with Planner(model=model) as planner:
        model.listening = False
        before = settled_draft(planner)
        model.listening = True
        after = revise(planner, before, "drop the grant form and buy milk")
    assert_it_answered(model, after)
    assert_sound(after)
    assert_accepted_card_stands(before, after)
