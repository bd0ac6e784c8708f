"""Whole turns against the scripted endpoint."""

import pytest

import daydraft.language.model.provider  # noqa: F401 (loaded now, so that it takes none of a short deadline)
from daydraft.planner import Planner
from tests.language.model.day import card_for, live, plan, revise, settled_draft, turn, warning
from tests.support.endpoint import KEY, Reply, answer, completion, error

AT_ONCE = {"retry-after": "0"}
FAULTS = {
    "time-out": (completion("{}", delay=600), "timed out"),
    "drip": (completion("{}" + " " * 10_000, drip=0.05), "timed out"),
    "429": (error(429, "Slow down", headers=AT_ONCE), "429"),
    "500": (error(500, headers=AT_ONCE), "500"),
    "wrong key": (error(401, f"Incorrect API key provided: {KEY}"), "refused the key"),
    "unknown model": (error(404, f"No model 'scripted' for {KEY}"), "No model 'scripted'"),
    "refusal": (completion(None, refusal="I cannot help with that."), "refused"),
    "content filter": (completion("", finish="content_filter"), "content filter"),
    "truncation": (completion('{"edits": [{"quo', finish="length"), "truncated"),
    "unsupported format": (error(400, "response_format is not supported"), "response_format"),
    "prose": (completion("Have a lovely day!"), "not the JSON"),
    "nonsense": (
        answer(operations=[{"op": "drop", "ref": "c1", "quote": "not my words"}]),
        "You did not write that",
    ),
    "web page": (Reply("<html>Sign in to the network</html>"), "not a chat completion"),
    "no choices": (Reply('{"choices": []}'), "not a chat completion"),
    "huge": (completion("x" * 3_000_000), "too large"),
    "hang-up": (Reply("", hang_up=True), "connection"),
}


@pytest.fixture
def planner(endpoint):
    with Planner() as opened:
        yield opened


@pytest.mark.parametrize(("reply", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_provider_fault_ends_in_the_rules_draft_with_its_cause(
    endpoint, monkeypatch, tmp_path, reply, cause
):
    if cause == "timed out":
        monkeypatch.setenv("DAYDRAFT_MODEL_TIMEOUT", "0.4")
    endpoint.script(reply)
    with Planner() as planner:
        draft = plan(planner, "buy milk, then the gym")
        revised = revise(planner, draft, "drop the gym")
    for result in (draft, revised):
        assert (result.error, result.engine) == (None, "rules")
        assert cause in warning(result, "model_unavailable").message
        assert KEY not in result.model_dump_json()
    assert "buy milk" in [card.title.casefold() for card in draft.cards]
    assert card_for(revised, "t2").status == "dismissed"
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_one_call_plans_the_day_in_the_models_words(endpoint, planner):
    endpoint.script(
        answer(
            operations=[
                {
                    "quote": "下午去银行办卡",
                    "op": "add",
                    "title": "去银行办卡",
                    "minutes": 40,
                    "guessed": True,
                    "slot": "afternoon",
                }
            ],
            picks=[
                {"ref": "t1", "reason": "今天截止"},
                {"ref": "t3", "reason": "你午饭前写得最好", "slot": "morning"},
            ],
            skips=[{"ref": "t2", "reason": "今天先不练"}, {"ref": "t4", "reason": "不急"}],
        )
    )
    draft = plan(planner, "下午去银行办卡")
    assert (draft.engine, draft.usage.calls, draft.usage.input_tokens) == ("model", 1, 100)
    assert {card.task_id for card in draft.cards} == {None, "t1", "t3"}
    new, writing = card_for(draft, None), card_for(draft, "t3")
    assert (new.title, new.source, new.slot, new.guessed) == ("去银行办卡", "brief", "afternoon", True)
    assert (writing.reason, writing.slot) == ("你午饭前写得最好", "morning")
    assert [item.reason for item in draft.left_out if item.task_id == "t2"] == ["今天先不练"]


def test_a_deadline_that_the_model_overlooks_is_still_planned(endpoint, planner):
    endpoint.script(answer(picks=[{"ref": ref} for ref in ("t5", "t4", "t3", "t2")]))
    draft = plan(planner)
    assert card_for(draft, "t1").minutes == 60
    assert draft.capacity.planned_minutes <= draft.capacity.available_minutes


def test_a_rejected_revision_is_repaired_once(endpoint, planner):
    draft = plan(planner)
    wrong = {"quote": "drop the gym", "op": "drop", "ref": "c99"}
    endpoint.script(
        answer(operations=[wrong]), answer(operations=[wrong | {"ref": card_for(draft, "t2").id}])
    )
    revised = revise(planner, draft, "drop the gym")
    assert (revised.engine, revised.usage.calls) == ("model", 2)
    assert card_for(revised, "t2").status == "dismissed"
    assert not warning(revised, "not_understood")
    assert "c99" in endpoint.requests[-1].facts["rejected"]["problems"][0]


def test_there_is_no_second_repair(endpoint, planner):
    draft = plan(planner)
    endpoint.script(answer(operations=[{"quote": "drop the gym", "op": "drop", "ref": "c99"}]))
    assert revise(planner, draft, "drop the gym").usage.calls == 2
    assert len(endpoint.requests) == 3


def test_a_standing_wish_holds_and_is_shown_to_later_revisions(endpoint, planner):
    draft = plan(planner)
    endpoint.script(answer(operations=[{"quote": "nothing after eleven", "op": "limit", "stop_at": "11:00"}]))
    revise(planner, draft, "nothing after eleven")
    endpoint.script(answer(operations=[{"quote": "what else?", "op": "fill"}]))
    later = revise(planner, draft, "what else?")
    assert endpoint.requests[-1].facts["standing_wishes"][-1] == "nothing after 11:00"
    assert sum(card.minutes for card in live(later)) <= later.capacity.available_minutes == 120


def test_deciding_and_looking_call_no_model(endpoint, planner):
    draft = settled_draft(planner)
    turn(planner, draft, "reopen", card_ids=[card_for(draft, "t2").id])
    results = [turn(planner, draft, "undo"), turn(planner, draft, "show")]
    assert [(result.error, result.usage.calls) for result in results] == [(None, 0)] * 2
    assert len(endpoint.requests) == 1


def test_a_key_alone_calls_no_model(endpoint, monkeypatch):
    monkeypatch.delenv("DAYDRAFT_MODEL")
    with Planner() as planner:
        assert plan(planner).engine == "rules"
    assert not endpoint.requests
