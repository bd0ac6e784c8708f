import pytest

from daydraft.planner import Planner

TODAY = {"planned_for": "2026-03-23"}
MEETINGS = [
    ("Standup", "09:30", "09:45"),
    ("Vendor call", "11:00", "12:00"),
    ("Design review", "14:00", "15:00"),
    ("周会", "16:00", "16:30"),
    ("助教课", "17:00", "17:45"),
]
STEPS = [
    {"id": "s1", "title": "写第三章", "minutes": 300},
    {"id": "s2", "title": "修改初稿", "depends_on": ["s1"]},
]
CONTEXT = {
    "settings": {"timezone": "Europe/Berlin", "holidays": "DE"},
    "tasks": [
        {"id": "arch", "title": "Write Q2 architecture proposal", "minutes": 400, "due": "2026-03-27"},
        {"id": "dentist", "title": "Book the dentist", "minutes": 10, **TODAY},
        {"id": "gym", "title": "Gym", "minutes": 60, **TODAY},
        {"id": "slides", "title": "Prepare slides for the review", "minutes": 60, **TODAY},
        {"id": "garage", "title": "Clean the garage", "not_before": "2026-04-01"},
    ],
    "long_term_plans": [{"id": "p", "title": "硕士毕业论文", "steps": STEPS}],
    "events": [{"title": t, "start": f"2026-03-23T{a}", "end": f"2026-03-23T{b}"} for t, a, b in MEETINGS],
}


class Day:
    """A Monday morning with tasks, a goal and meetings. Each `say` starts from a new draft."""

    def __init__(self, planner):
        self._planner, self._session = planner, None

    def say(self, action, text):
        brief = {"raw_text": text if action == "plan" else ""}
        result = self._turn(context=CONTEXT, planning_brief=brief)
        self._session = result.planner_session_id
        return result if action == "plan" else self.then(action, latest_user_instruction=text)

    def then(self, action, **fields):
        return self._turn(action=action, planner_session_id=self._session, **fields)

    def choose(self, question, words):
        [number] = [option.number for option in question.options if words in option.label]
        return self.then("answer", question_id=question.id, option=number)

    def _turn(self, **fields):
        result = self._planner.turn(fields)
        assert result.error is None, result.error
        return result


@pytest.fixture
def day(tmp_path):
    with Planner(tmp_path / "day.db", model="", now="2026-03-23T08:30:00+01:00") as planner:
        yield Day(planner)
