import pytest

from daydraft.domain.text.topics import identity, is_about, usual_minutes, words


@pytest.mark.parametrize(
    ("topic", "title", "about"),
    [
        ("exercise", "Gym", True),
        ("exercise", "跑步5公里", True),
        ("运动", "Evening swim", True),
        ("exercise", "Run the tests", False),
        ("exercise", "Cancel gym membership", False),
        ("gym", "去健身房", True),
        ("gym", "Yoga", False),
        ("calls", "Pay the phone bill", False),
        ("art", "Start the party", False),
        ("tax return", "File the tax returns", True),
        ("", "Anything", False),
    ],
)
def test_a_topic_covers_its_kinds_in_both_languages(topic, title, about):
    assert is_about(topic, title) is about


def test_tags_and_projects_count_as_topics():
    assert is_about("social", "See Ana", tags=["Social"])
    assert is_about("atlas", "Fix login", project="Atlas")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Pick up the parcel this afternoon!", "pick up parcel", True),
        ("下午去银行办卡", "去银行办卡", True),
        ("Write Q3 report", "Write Q4 report", False),
        ("去银行办卡", "去银行销卡", False),
        ("Learn C++", "Learn C#", False),
        ("Morning run", "Evening run", False),
        ("Today", "Tomorrow", False),
        ("🎸", "🎹", False),
    ],
)
def test_identity_sets_aside_only_case_punctuation_and_time_words(one, other, same):
    assert (identity(one) == identity(other)) is same


def test_related_texts_share_content_words_only():
    assert words("Renewing the passports") == words("renew passport")
    assert words("准备签证材料") & words("提交签证")
    assert not words("call the plumber today") & words("Call Ana today")


def test_the_first_telling_word_gives_the_usual_length():
    assert usual_minutes("Call the dentist") < usual_minutes("Dentist")
    assert usual_minutes("Xylophone") is None
