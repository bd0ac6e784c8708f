"""Where the reader is unsure it makes no card and asks, and no clause is dropped unsaid."""

import pytest

from tests.support.reading import brief, card, edits, revision


def new_cards(result):
    return [card for card in result.cards if card.task_id is None]


def of(result, task_id):
    return next(card for card in result.cards if card.task_id == task_id)


def test_a_known_task_in_other_words_is_raised_and_the_reason_for_leaving_is_no_card(day):
    result = day.say("plan", "need to get going on the arch proposal, gotta leave by 5 for daycare pickup")
    assert (new_cards(result), of(result, "arch").source) == ([], "brief")
    assert result.wishes == ["nothing after 17:00"]


def test_a_focus_may_name_a_goal(day):
    result = day.say("plan", "今天主要写论文")
    assert (new_cards(result), result.wishes) == ([], ["重点是论文"])
    assert of(result, "s1").status == "editable"


@pytest.mark.parametrize(
    "text",
    [
        "导师说初稿提前到4月3号交",
        "清明节放假三天",
        "I'm on call today so expect interruptions",
        "close the day",
    ],
)
def test_what_may_be_a_remark_makes_no_card_and_is_quoted(day, text):
    result = day.say("plan", text)
    assert new_cards(result) == []
    assert [w.code in ("not_understood", "ambiguous") for w in result.warnings if text in w.message] == [True]


def test_news_of_a_deadline_is_one_answer_away(day):
    [question] = day.say("plan", "导师说初稿提前到4月3号交").questions
    assert str(of(day.choose(question, "“修改初稿”：4月3日截止"), "s2").due) == "2026-04-03"


@pytest.mark.parametrize(
    ("action", "text", "title", "start"),
    [
        ("plan", "dentist at 3", "Dentist", "15:00:00"),
        ("revise", "dentist at 3", "Dentist", "15:00:00"),
        ("revise", "move the car", "Move the car", "None"),
        ("revise", "groceries", "Groceries", "None"),
    ],
)
def test_one_question_with_a_new_task_one_answer_away(day, action, text, title, start):
    result = day.say(action, text)
    [question] = result.questions
    assert (new_cards(result), of(result, "dentist").start) == ([], None)
    assert text in result.reply
    [added] = new_cards(day.choose(question, "Add a new task"))
    assert (added.title, str(added.start)) == (title, start)


def test_an_edit_without_its_card_offers_each_card(day):
    [question] = day.say("revise", "make it 20 min").questions
    assert of(day.choose(question, "Gym"), "gym").minutes == 20


def test_what_is_done_while_drafting_is_closed_only_on_a_yes(day):
    result = day.say("revise", "the gym is done")
    assert (of(result, "gym").status, result.task_writes) == ("dismissed", [])
    answered = day.choose(result.questions[0], "Finished")
    assert answered.task_writes[-1].fields["status"] == "completed"


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("buy stamps, ring the vet, laundry", ["Buy stamps", "Ring the vet", "Laundry"]),
        ("the tap drips all night, so I need to phone a plumber", ["Phone a plumber"]),
        ("把快递寄了，下午去银行", ["把快递寄了", "去银行"]),
        ("email the dentist", ["Email the dentist"]),
    ],
)
def test_plain_errands_become_cards_at_once(text, titles):
    reading = brief(text, "Call the dentist")
    assert ([edit.title for edit in reading.edits], reading.questions) == (titles, [])


def test_a_reason_is_quoted_and_raises_no_question():
    reading = revision("my knee is sore, drop the gym", card(1, "Gym"))
    assert (edits(reading), reading.questions) == ([{"op": "drop", "ref": "c1"}], [])
    assert [(n.code, n.message) for n in reading.notices] == [
        ("remark", "Taken as a remark: “my knee is sore”")
    ]


def test_somebody_elses_illness_does_not_lighten_the_day():
    assert brief("Kim is off sick, buy stamps").wishes.energy is None


def test_beyond_four_questions_the_rest_is_quoted():
    reading = brief(". ".join(f"they said the show{n} is at {n + 1}pm. buy item{n}" for n in range(6)))
    assert len(reading.questions) == 4
    assert all(any(f"show{n}" in notice.message for notice in reading.notices) for n in range(6))


@pytest.mark.parametrize(
    ("action", "text", "option"),
    [
        ("revise", "the gym was meant to take an hour and a half, ha", "“Gym”: 1 h 30 min"),
        ("revise", "上次写第三章写了一个小时，想想就烦", "1小时"),
        ("revise", "the gym's not due till friday, chill, tomorrow is fine", "“Gym”: tomorrow"),
        ("replan", "opened the slides, already regretting it", "Started “Prepare slides"),
        ("replan", "the line is down, can't book the dentist", "Stuck on “Book the dentist”"),
    ],
    ids=["bygone", "bygone in Chinese", "overtaken", "a bare past tense", "stuck or dropped"],
)
def test_a_doubtful_edit_changes_nothing_and_its_reading_is_offered(day, action, text, option):
    before = day.say("plan", "")
    result = day.then(action, latest_user_instruction=text)
    [question] = result.questions
    assert result.cards == before.cards
    assert option in " / ".join(one.label for one in question.options)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("the trip is tomorrow! that form is urgent", {"priority": "high"}),
        ("no rush on the form, do it on Friday", {"date": "2026-03-27"}),
        ("the trip is tomorrow so the form is urgent, give it an hour", {"priority": "high", "minutes": 60}),
        ("form on Friday, not today", {"date": "2026-03-27"}),
        ("the form can wait till Friday", {"date": "2026-03-27"}),
    ],
)
def test_only_the_request_is_applied_and_not_its_reason(text, fields):
    assert edits(revision(text, card(1, "Sign the trip form"))) == [{"op": "change", "ref": "c1", **fields}]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("sister's birthday on Saturday, I need to order flowers", ["Order flowers"]),
        ("the exam is awful, wish me luck", []),
        ("the printer is jammed again, buy toner", ["Buy toner"]),
    ],
)
def test_among_remarks_a_new_card_needs_something_to_do(text, titles):
    assert [edit.title for edit in brief(text).edits] == titles


def test_a_remark_that_looks_like_a_task_does_not_swallow_the_edit_after_it():
    reading = brief("Rent went out by standing order, I forgot I'd set that up, so drop it", "Pay rent")
    [question] = reading.questions
    assert "Not today: “Pay rent”" in [choice.label for choice in question.choices]


def test_a_name_with_a_time_has_two_readings(day):
    [question] = day.say("plan", "dentist at 11").questions
    labels = ["“Book the dentist”: at 11:00", "Add a new task “Dentist”: at 11:00", "None of these"]
    assert [option.label for option in question.options] == labels


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("Half day, office closes at 1", "nothing after 13:00"),
        ("the boiler man is coming at 3 so I'm stopping at 2", "nothing after 14:00"),
        ("nothing else before lunch", "nothing before 12:00"),
    ],
)
def test_a_limit_is_applied_and_its_cause_raises_no_question(day, text, wish):
    result = day.say("plan", text)
    assert (result.wishes, result.questions, new_cards(result)) == ([wish], [], [])


def test_a_hint_of_low_energy_offers_a_lighter_day():
    [question] = brief("a bit slow today").questions
    assert question.choices[0].label == "A lighter day"


def test_two_plans_in_one_sentence_get_a_question_each():
    reading = brief("周末了，下午想把书房收拾一下，晚上跟老同学聚餐", "整理书房")
    assert [question.quote[-4:] for question in reading.questions] == ["收拾一下", "同学聚餐"]
    assert "书房" not in reading.questions[1].choices[0].label


def test_a_sick_day_raises_no_question_about_a_remark():
    reading = brief("发烧了，38度5，今天请病假", "写三季度报告")
    assert (reading.questions, reading.wishes.max_minutes) == ([], 0)


@pytest.mark.parametrize(
    "text",
    [
        "running on no sleep, living the dream",
        "Visa application submitted. Eleven PDFs. I need a lie-down.",
        "Payroll sent one of their Friendly Reminders, so the gym is high priority",
    ],
)
def test_among_remarks_a_weak_sign_of_a_task_makes_no_card(day, text):
    assert new_cards(day.say("plan", text)) == []


def test_it_after_remarks_about_two_cards_drops_neither():
    cards = card(1, "取快递"), card(2, "和室友打羽毛球")
    reading = revision("快递室友顺手帮我拿回来了，中国好室友，这条不用排了", *cards)
    assert reading.edits == [] and reading.questions
