"""Asking before a model changes accepted cards. One clause is one question, however many cards it names."""

from daydraft.domain.actions import questions
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.operations import Edit, Split, UpdateTask
from daydraft.domain.models.questions import OpenQuestion, choice

CODES = ("change_accepted", "reopen")
_UNCHANGED = "accepted_card_unchanged"


def is_offered(editor: DraftEditor) -> bool:
    """Only a model offers to change an accepted card, but the rules may have read a turn before the yes."""
    return editor.draft.engine == "model" or editor.answered == "change_accepted"


def may_change(editor: DraftEditor, operation: Edit | Split | UpdateTask) -> bool:
    """Whether the user has said yes. If not, the operation joins the question about its clause."""
    if editor.confirmed:
        return True
    yes = choice(editor.say("question.yes"), operation)
    question = next((q for q in _asked(editor) if q.quote == operation.quote), None)
    is_new = question is None
    if question is None:
        no = choice(editor.say("question.no"))
        question = OpenQuestion(code="", text="", quote=operation.quote, choices=[yes, no])
    else:
        question.choices[0].operations += yes.operations
        editor.notices[:] = [n for n in editor.notices if (n.code, n.message) != (_UNCHANGED, question.text)]
    cards, names = _cards_of(editor, question), [given["op"] for given in question.choices[0].operations]
    question.code = "reopen" if set(names) == {"reopen"} else "change_accepted"
    question.text = editor.say(
        f"confirm.{question.code}{'_several' * (len(cards) > 1)}",
        title=cards[0].title,
        titles=editor.say("warn.comma").join(editor.say("warn.quoted", title=card.title) for card in cards),
        quote=operation.quote or ", ".join(dict.fromkeys(names)),
    )
    if is_new:
        questions.add(editor, question)
    # It has the question's own words, so a client that shows the question leaves it out.
    editor.notices.append(
        Notice(code=_UNCHANGED, message=question.text, card_ids=tuple(card.id for card in cards))
    )
    return False


def asked_about(editor: DraftEditor) -> set[str]:
    """The ids of the accepted cards that this turn has asked about."""
    return {card.id for question in _asked(editor) for card in _cards_of(editor, question)}


def _asked(editor: DraftEditor) -> list[OpenQuestion]:
    return [q for q in editor.draft.questions if q.id in editor.asked and q.code in CODES]


def _cards_of(editor: DraftEditor, question: OpenQuestion) -> list[DraftCard]:
    refs = {operation.get("ref") for operation in question.choices[0].operations}
    return [card for card in editor.draft.cards if refs & {card.id, card.key}]
