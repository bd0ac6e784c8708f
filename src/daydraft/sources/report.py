"""The options of an import, and its report."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict, Field

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import Catalog
from daydraft.sources.formats import FORMATS

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(FORMATS)]
DateOrder = Literal["dmy", "mdy", "ymd"]
Unit = Literal["minutes", "hours", "days"]
ProgressCallback = Callable[[str, float], None]
"""Called with a file's name and the share of it that is done."""

MAX_LISTED = 200
say = Catalog(Path(__file__).parent / "text")


def format_name(format_: Format, language: Language) -> str:
    return str(say.entry(language, "formats").get(format_, FORMATS[format_]))


class ImportOptions(BaseModel):
    """Settings for what cannot be told from the file."""

    model_config = ConfigDict(extra="forbid")

    format: Format | None = Field(None, description="Default: recognised by content.")
    encoding: str | None = None
    date_order: DateOrder | None = Field(None, description="How to read a date such as 03/04/2026.")
    estimate_unit: Unit | None = Field(None, description="What a sheet's bare estimates count.")
    columns: dict[str, str] = Field(
        default_factory=dict, description="A field, and the header that holds it."
    )
    exclude: list[str] = Field(default_factory=list, description="Folders, notes or patterns to pass over.")
    tag: str | None = Field(None, description="Read only the tasks that have this tag.")
    replace: bool = Field(False, description="Let an export replace work that is newer than it.")
    user_agent: str | None = Field(None, pattern=r"^[ -~]+$", description="Sent to a calendar's server.")
    language: Language | None = Field(None, description="Of the report. Default: the setting, else English.")

    @property
    def bare_tag(self) -> str:
        """`tag` without the sign that a format puts before it."""
        return (self.tag or "").lstrip("#@+")


def parse_columns(pairs: Sequence[str]) -> dict[str, str]:
    """`ImportOptions.columns` from FIELD=HEADER pairs. The field `ignore` may be given several times."""
    columns = {}
    for i, (field, _, header) in enumerate(pair.partition("=") for pair in pairs):
        if not (field := field.strip().lower()) or not header:
            raise DaydraftError.of("invalid_input", "column_spelling")
        columns[f"ignore#{i}" if field == "ignore" else field] = header
    return columns


class ImportNote(BaseModel):
    """A skipped item or a warning, with its place in the file."""

    code: str
    message: str
    file: str
    line: int | None = None
    title: str = ""
    column: str = Field("", description="The header of the unread column that it is about.")

    def place(self, language: Language) -> str:
        name = PurePath(self.file).name or self.file
        return say(language, "view.line", file=name, line=self.line) if self.line else name


class Touched(BaseModel):
    id: str
    title: str
    kind: Literal["task", "event", "template", "plan", "profile"] = "task"
    change: Literal["added", "updated", "closed", "finished_here"]
    fields: list[str] = Field(default_factory=list, description="Those that changed.")
    when: str | None = Field(None, description="Its start, deadline or planned day.")
    minutes: int | None = None
    open: bool = True


class FileReport(BaseModel):
    name: str
    format: Format
    tasks: int
    events: int
    app: str = Field("", description="The program whose sheet it is, if its headers tell.")
    columns: dict[str, str] = Field(default_factory=dict, description="A sheet's headers and their fields.")


class OptionNeededError(DaydraftError):
    """The file can be read once the user settles this option."""

    def __init__(self, message: str, option: str, sample: str = "", headers: Sequence[str] = ()) -> None:
        super().__init__("invalid_input", message)
        self.option, self.sample, self.headers = option, sample, list(headers)


class ImportReport(BaseModel):
    """The counts are whole; each list holds its first 200."""

    dry_run: bool = False
    files: list[FileReport] = Field(default_factory=list)
    added: int = 0
    updated: int = 0
    closed: int = Field(0, description="Finished, cancelled or removed at the source.")
    unchanged: int = 0
    skipped: int = 0
    changes: list[Touched] = Field(default_factory=list)
    skips: list[ImportNote] = Field(default_factory=list)
    warnings: list[ImportNote] = Field(default_factory=list)
    finished_here: list[Touched] = Field(default_factory=list, description="And still open at the source.")

    def count(self, touched: Touched) -> None:
        setattr(self, touched.change, getattr(self, touched.change) + 1)
        if len(self.changes) < MAX_LISTED:
            self.changes.append(touched)
