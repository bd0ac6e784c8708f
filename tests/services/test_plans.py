import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import TemplateItem
from daydraft.services import GoalFields, TaskFields, TemplateFields


@pytest.fixture
def goals(library):
    steps = ["take photos, 20 min", "renew the passport, 3 hours", "book the flights, 40 min"]
    library.goals.add(GoalFields(title="Trip"), steps)
    return library.goals


def route(goals):
    (progress,) = goals.progress(goals.all())
    return [step.id for step in progress.route]


def test_finishing_a_step_moves_the_chain_on(goals):
    assert route(goals) == ["s1", "s2", "s3"]
    goals.finish_step("trip", "photos")
    assert route(goals) == ["s2", "s3"]


def test_a_shorter_alternative_takes_over_and_serves_what_waited_for_the_other(goals):
    goals.add_step("trip", "use an agency, 30 min", instead_of="passport")
    assert route(goals) == ["s1", "s4", "s3"]
    goals.add_step("trip", "scan the visa, 5 min", TaskFields(depends_on=["passport"]))
    assert "s2" not in route(goals)
    goals.remove_step("trip", "agency")
    assert route(goals)[:2] == ["s1", "s2"]


def test_removing_a_step_closes_the_gap_in_its_chain(goals):
    assert goals.remove_step("trip", "passport").steps[-1].depends_on == ("s1",)


def test_a_step_cannot_wait_for_itself_or_for_nothing(goals):
    for needed in ("flights", "no such step"):
        with pytest.raises(DaydraftError):
            goals.edit_step("trip", "photos", TaskFields(depends_on=[needed]))
    assert route(goals) == ["s1", "s2", "s3"]


def test_a_goal_can_end_at_a_named_step(goals):
    goals.edit("trip", GoalFields(goal=["passport"]))
    assert route(goals) == ["s1", "s2"]


def test_a_removed_goals_id_is_not_given_again(goals):
    goals.remove("trip")
    assert goals.add(GoalFields(title="Another")).id == "p2"


def test_a_templates_items_are_read_from_words_and_changed_all_or_nothing(library):
    templates = library.templates
    item = templates.read_item("stretch for 10 min at 7:30am")
    assert (item.title.lower(), item.minutes, f"{item.start:%H:%M}") == ("stretch", 10, "07:30")
    templates.add(TemplateFields(title="Morning", items=[item]))
    with pytest.raises(DaydraftError):
        templates.edit("morning", TemplateFields(title="Dawn"), remove=["2"])
    after = templates.edit("morning", TemplateFields(), add=[TemplateItem(title="Tea")], remove=["1"])
    assert (after.title, [item.title for item in after.items]) == ("Morning", ["Tea"])


def test_a_habit_is_no_step_in_a_goals_progress(library):
    library.goals.add(GoalFields(title="Race"), ["stretch every day", "buy shoes", "run the race"])
    library.goals.finish_step("race", "stretch")
    (before,) = library.goals.progress([library.goals.finish_step("race", "shoes")])
    assert (before.steps_done, before.steps_total, before.minutes_left) == (1, 2, 30)
    assert library.calendar.review().goals[0].steps_done_in_period == 1
    (after,) = library.goals.progress([library.goals.finish_step("race", "run")])
    assert (after.steps_done, after.steps_total, after.minutes_left, after.projected_finish) == (
        2,
        2,
        0,
        None,
    )
