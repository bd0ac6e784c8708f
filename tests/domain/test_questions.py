"""Questions and answers, whoever asks. A scripted reader stands in for the asker."""

import os
import subprocess
import sys
import time

import pytest

from daydraft.domain.models.questions import OpenQuestion, choice
from daydraft.domain.models.reading import Edit, Reading
from daydraft.domain.models.tasks import Task
from daydraft.language import rules
from tests.support import cli
from tests.support.turns import NOW, SESSION, ok, open_day, planner_on, turn


def asks(request):
    choices = [
        choice("Add it", Edit(op="add", title="Wax the skis", minutes=25)),
        choice("The stored one", Edit(op="add", ref="task:far")),
        choice("No"),
    ]
    texts = request.instruction.split(";")
    return Reading(
        questions=[OpenQuestion(code="test", text=f"{t}?", quote=t, choices=choices) for t in texts]
    )


@pytest.fixture
def planner(private_environment, monkeypatch):
    monkeypatch.setattr(rules, "read_revision", asks)
    monkeypatch.setenv("DAYDRAFT_NOW", NOW)
    open_day(os.environ["DAYDRAFT_DB"])
    with planner_on(os.environ["DAYDRAFT_DB"]) as planner:
        yield planner


def ask(planner, text):
    return ok(planner, "revise", latest_user_instruction=text)


def titles(result):
    return {card.title for card in result.cards}


def test_asking_changes_nothing_and_the_reply_has_it_in_words(planner):
    result = ask(planner, "skis")
    [question] = result.questions
    assert (question.id, question.quote, question.new) == ("q1", "skis", True)
    assert result.reply == "skis? (1) Add it (2) The stored one (3) No"
    assert (result.revision, result.changes) == (1, [])
    shown = ok(planner, "show")
    assert ([q.new for q in shown.questions], shown.reply) == ([False], None)


@pytest.mark.parametrize(("option", "added"), [(1, {"Wax the skis"}), (3, set())])
def test_an_answer_is_one_turn_that_undo_takes_back(planner, option, added):
    before = ask(planner, "skis")
    answered = ok(planner, "answer", option=option)
    assert (titles(answered) - titles(before), answered.questions, answered.revision) == (added, [], 2)
    undone = ok(planner, "undo")
    assert (titles(undone), [q.id for q in undone.questions]) == (titles(before), ["q1"])


def test_an_option_reaches_a_task_far_down_the_backlog(planner):
    ask(planner, "skis")
    with planner.store.writing("local") as records:
        records.put_tasks(Task(id=f"b{n}", title=f"Chore {n}", priority="high") for n in range(600))
        records.put_tasks([Task(id="far", title="Tune the piano", priority="low", not_before="2027-01-01")])
    assert "Tune the piano" in titles(ok(planner, "answer", option=2))


def test_the_latest_five_are_kept_and_an_id_is_never_reused(planner):
    ask(planner, "a;b;c;d")
    result = ask(planner, "e;a;f")
    assert [(q.id, q.text) for q in result.questions] == [
        ("q5", "e?"), ("q6", "a?"), ("q7", "f?"), ("q2", "b?"), ("q3", "c?"),
    ]  # fmt: skip
    assert "q1" in turn(planner, "answer", option=1, question_id="q1").error.message
    assert "6?" in ask(planner, "1;2;3;4;5;6").warnings[0].message


def test_a_bad_answer_leaves_the_question_open(planner):
    assert turn(planner, "answer", option=1).error.message == "No question is open."
    ask(planner, "skis")
    for fields in ({"option": 4}, {"option": 0}, {}):
        assert turn(planner, "answer", **fields).error.code == "invalid_input"
    assert len(ok(planner, "show").questions) == 1


def test_the_command_shows_a_question_once_and_takes_a_number_or_a_word(planner):
    shown = cli.ok("revise", "skis;boots", "--session", SESSION).out
    assert shown.count("skis?") == 1
    assert "daydraft answer NUMBER --question q2" in shown
    assert cli.daydraft("answer", "yes", "--session", SESSION).code == 2
    assert "Open questions: 1" in cli.ok("answer", "不", "--session", SESSION).out
    assert "Wax the skis" in cli.ok("answer", "1", "--question", "q2", "--session", SESSION).out


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_at_the_prompt_one_key_answers_and_any_other_begins_a_line(planner):
    import termios

    script = (
        "from daydraft.language import rules; from tests.domain.test_questions import asks;"
        "rules.read_revision = asks; from daydraft.cli import main; main()"
    )
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", script, "plan", "--session", SESSION]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        for wait_for, keys in [
            (b"> ", b"skis;boots\n"),
            (b"later.", b"1"),
            (b"later.", b"q"),
            (b"> q", b"uit\n"),
        ]:
            seen = b""
            while wait_for not in seen:
                seen += os.read(ours, 65536)
            # What is typed before the terminal is ready for one key is discarded.
            while wait_for == b"later." and termios.tcgetattr(ours)[3] & termios.ICANON:
                time.sleep(0.01)
            os.write(ours, keys)
        assert process.wait(30) == 0
    os.close(ours)
    result = ok(planner, "show")
    assert ("Wax the skis" in titles(result), [q.text for q in result.questions]) == (True, ["boots?"])
