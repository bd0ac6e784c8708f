import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.planner import Planner
from tests.support.turns import ok, open_day, planner_on, stored_tasks, turn


def nested(depth):
    return [nested(depth - 1)] if depth else []


def test_whatever_a_turn_commits_can_be_checkpointed(database):
    odd = {"huge": 10**30, "nul": "a\0b", "deep": nested(150), "lookalike": {"lc": 2, "type": "constructor"}}
    context = {"tasks": [{"id": "h1", "title": "Wax\0the skis 🎿"}], "user_preferences": odd}
    with planner_on(database) as planner:
        ok(planner, "plan", context=context)
        assert ok(planner, "accept", "c1").cards[0].title == "Wax\0the skis 🎿"


@pytest.mark.parametrize("value", ["\ud800", 10**5000, nested(300)], ids=["surrogate", "digits", "depth"])
def test_a_value_that_could_not_be_read_back_is_refused_at_the_door(tmp_path, value):
    with planner_on(tmp_path / "day.db") as planner:
        assert (
            turn(planner, "plan", context={"user_preferences": {"odd": value}}).error.code == "invalid_input"
        )


def test_ids_with_unusual_spaces_are_kept_as_they_are(database):
    open_day(database)
    ids = {"user_id": "山田\u3000花子", "planner_session_id": "my\xa0day"}
    with planner_on(database) as planner:
        before = stored_tasks(planner)
        assert ok(planner, "plan", **ids).cards == []
        ok(planner, "add", card={"title": "Tune the piano"}, **ids)
        twice = [ok(planner, "accept", "c1", request_id="try\xa01", **ids) for _ in range(2)]
        assert [(r.request_id, r.repeated) for r in twice] == [("try\xa01", False), ("try\xa01", True)]
        assert stored_tasks(planner) == before


@pytest.mark.parametrize("user", ["山田\u3000花子", 7, "two\nlines", "local" + "l" * 300])
def test_a_bad_turn_never_shows_the_default_users_draft_to_another(tmp_path, user):
    open_day(tmp_path / "day.db")
    with planner_on(tmp_path / "day.db") as planner:
        assert turn(planner, "juggle").cards
        refused = turn(planner, "juggle", user_id=user)
    assert (refused.cards, refused.error is None) == ([], False)


def test_a_default_user_that_no_turn_could_name_is_refused():
    with pytest.raises(DaydraftError, match="user's name"):
        Planner(user="two\nlines")
