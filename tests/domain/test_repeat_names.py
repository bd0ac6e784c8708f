import pytest

from daydraft.domain.text.messages import repeat_name

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("DTSTART:20260321\nRRULE:FREQ=DAILY;COUNT=3", "daily, 3 times"),
        ("FREQ=WEEKLY;BYDAY=MO;UNTIL=20260427", "weekly on Mon until 27 Apr 2026"),
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;UNTIL=20260427T235959Z", "on weekdays until 27 Apr 2026"),
        ("FREQ=DAILY;UNTIL=20260325T035959Z", "FREQ=DAILY;UNTIL=20260325T035959Z"),
        ("FREQ=YEARLY;BYMONTH=3;COUNT=2", "FREQ=YEARLY;BYMONTH=3;COUNT=2"),
    ],
)
def test_a_repeat_that_ends_is_put_in_words_only_where_they_are_exact(rule, words):
    assert repeat_name("en", rule, DAYS) == words
