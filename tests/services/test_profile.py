import datetime as dt

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import CardOutcome
from daydraft.services import Library, TaskFields


@pytest.mark.parametrize("fields", [{"max_cards": 0}, {"timezone": "Mars/Base"}, {"max_card": 3}])
def test_a_bad_setting_changes_none(library, store, fields):
    with pytest.raises(DaydraftError):
        library.change_settings({"day_end": "17:00", **fields})
    assert Library(store, "local").settings().day_end == dt.time(18)


def test_today_follows_the_users_zone_and_rollover(store):
    library = Library(store, "local", dt.datetime(2026, 3, 2, 18, 30, tzinfo=dt.UTC))
    library.change_settings({"timezone": "Asia/Shanghai"})
    assert (library.now.day, library.today) == (3, dt.date(2026, 3, 2))


def test_the_manual_says_which_sentences_need_a_model(library):
    library.profile.write_manual("No gym on Mondays.")
    manual = library.profile.write_manual("My cat is called Biscuit.", append=True)
    assert [sentence.understood for sentence in manual.sentences] == [True, False]


def test_a_manual_that_grows_too_long_is_refused_and_kept(library):
    library.profile.write_manual("No gym on Mondays.")
    with pytest.raises(DaydraftError, match="20,000"):
        library.profile.write_manual("x" * 19_990, append=True)
    assert library.profile.manual().model_text == "No gym on Mondays."


def test_forgetting_keeps_todays_dismissals(library, store):
    days = [library.today - dt.timedelta(days=ago) for ago in range(3)]
    with store.writing("local") as records:
        records.put_outcomes(CardOutcome(date=day, key="task:t1", decision="dismissed") for day in days)
    assert library.profile.forget() == 2
    with store.reading("local") as records:
        assert [outcome.date for outcome in records.outcomes()] == [library.today]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_sample_fits_any_weekday(store, language):
    for day in range(2, 9):
        library = Library(store, f"user{day}", dt.datetime(2026, 3, day, 8))
        library.load_sample(language)
        dues = [dt.date.fromisoformat(str(task.due)[:10]) for task in library.tasks.all() if task.due]
        assert min(dues) == (library.today if day < 7 else dt.date(2026, 3, 9))
        assert all(due.weekday() < 5 for due in dues)
        assert library.language() == language
    assert all(sentence.understood for sentence in library.profile.manual().sentences)


def test_the_sample_never_mixes_with_a_users_tasks(library):
    own = library.tasks.add(fields=TaskFields(title="Mine"))
    with pytest.raises(DaydraftError) as caught:
        library.load_sample("en")
    assert (caught.value.code, library.tasks.all(), library.has_sample()) == ("conflict", [own], False)


def test_the_sample_leaves_without_a_trace_and_takes_nothing_of_the_users(library, store):
    library.profile.write_manual("No calls before ten.")
    library.load_sample("en")
    own = library.tasks.add(fields=TaskFields(title="Mine"))
    library.remove_sample()
    with store.reading("local") as records:
        left = records.context()
    assert (left.tasks, left.events, left.templates, left.long_term_plans) == ([own], [], [], [])
    assert left.private_manual.model_text == "No calls before ten."
