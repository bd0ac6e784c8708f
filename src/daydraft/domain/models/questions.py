"""Questions to the user. Each option holds the operations that choosing it applies."""

from pydantic import BaseModel, Field

from daydraft.domain.models.operations import Pick
from daydraft.domain.models.values import Json


class Option(BaseModel):
    number: int = Field(description="What an `answer` turn gives as `option`, from 1.")
    label: str


class Question(BaseModel):
    id: str
    code: str = Field(description="What kind of question it is.")
    text: str
    quote: str = Field("", description="The user's clause that it is about.")
    options: list[Option]
    new: bool = Field(False, description="This turn asked it.")


class Choice(BaseModel):
    """An option as the draft keeps it. With no operations it only closes the question."""

    label: str
    operations: list[Json] = Field(default_factory=list)
    picks: list[Pick] = Field(default_factory=list, description="A model's, which fit only after these.")
    skips: list[Pick] = Field(default_factory=list)


class OpenQuestion(BaseModel):
    """A question as the draft keeps it. It gets its id when it is asked."""

    id: str = ""
    code: str
    text: str
    quote: str = ""
    choices: list[Choice]

    def shown(self, new: bool = False) -> Question:
        options = [Option(number=n, label=choice.label) for n, choice in enumerate(self.choices, 1)]
        return Question(
            id=self.id, code=self.code, text=self.text, quote=self.quote, options=options, new=new
        )


def choice(label: str, *operations: BaseModel) -> Choice:
    return Choice(
        label=label, operations=[op.model_dump(mode="json", exclude_defaults=True) for op in operations]
    )


def in_words(questions: list[Question]) -> str:
    """The new questions as the end of a result's `reply`, one a line."""
    return "\n".join(
        " ".join([question.text, *(f"({option.number}) {option.label}" for option in question.options)])
        for question in questions
        if question.new
    )
