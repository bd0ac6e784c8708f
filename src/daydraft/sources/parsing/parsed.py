"""The tasks, events and warnings read from one source, before they are stored."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from daydraft.domain.models.context import Context
from daydraft.domain.models.errors import DaydraftError, ErrorCode, from_validation, wording
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event, Task
from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR, MAX_TASKS, MAX_TEXT, Json, Language
from daydraft.domain.time.clock import date_of
from daydraft.sources.places import printable
from daydraft.sources.report import (
    MAX_LISTED,
    Format,
    ImportNote,
    ImportOptions,
    OptionNeededError,
    ProgressCallback,
    say,
)

M = TypeVar("M", bound=BaseModel)
SOMEDAY = dt.date(LAST_YEAR, 1, 1)
COLOURS = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(slots=True)
class ParsedItem:
    """A task or an event. Until it is merged, `depends_on` and `parent` hold the file's own `ref`s."""

    record: Task | Event
    uid: str = ""
    """Its id at the source, if that outlasts an edit."""
    ref: str = ""
    scope: str = ""
    """Tells it from others with the same title: a project, a daily note's date."""
    relative: str = ""
    """The words its dates came from, if they mean another date on another day."""
    cancelled: bool = False
    """An event that takes no time any more, or a task that is left out once the source is read."""
    file: str = ""
    """Its note's path inside the folder, where the source is a folder."""
    text: str = ""
    """Its line, where the format has one task a line."""
    routine: bool = False
    """A line that daily notes hold anew each day, not one carried over from the day before."""
    stated: frozenset[str] = frozenset()
    """The fields that a native file gives, null ones included."""

    @property
    def kind(self) -> str:
        return "task" if isinstance(self.record, Task) else "event"


class OriginGroup(BaseModel):
    format: Format
    places: list[str]
    items: list[Json]


class ExportExtras(BaseModel):
    """What an export holds besides the context."""

    origins: list[OriginGroup] = Field(default_factory=list)
    drafts: list[Json] = Field(default_factory=list, max_length=10)
    fingerprints: dict[str, dict[str, str]] = Field(
        default_factory=dict, description="By kind and id, checksums of the fields as they were exported."
    )


@dataclass
class ParsedSource:
    name: str
    settings: Settings
    now: dt.datetime
    options: ImportOptions = field(default_factory=ImportOptions)
    progress: ProgressCallback | None = None
    format: Format = "todotxt"
    items: list[ParsedItem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    context: Context | None = None
    """All that a native file holds."""
    extras: ExportExtras = field(default_factory=ExportExtras)
    newer_here: int = 0
    """How many of an export's records have changed here since, and stay as they are here."""
    linked: bool = False
    incomplete: bool = False
    """A note was left for later because it seems to be half written."""
    app: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    no_column: set[str] = field(default_factory=set)
    """The task fields that a sheet has no column for."""
    skipped: int = 0
    skips: list[ImportNote] = field(default_factory=list)
    warnings: list[ImportNote] = field(default_factory=list)
    file: str = ""
    """The note or sheet being read, where the source has several."""
    lines: int = 0

    @cached_property
    def zone(self) -> dt.tzinfo:
        return self.settings.zone

    @cached_property
    def today(self) -> dt.date:
        return date_of(self.now, self.settings)

    @property
    def language(self) -> Language:
        return self.options.language or ("zh" if self.settings.language == "zh" else "en")

    def local(self, moment: dt.date, zone: dt.tzinfo | None = None) -> dt.date:
        """An instant on the user's clock; without an offset it is in `zone`, or the user's. A date stays."""
        if moment.year >= SOMEDAY.year:
            return SOMEDAY
        if not isinstance(moment, dt.datetime) or moment.year < FIRST_YEAR:
            return moment
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone or self.zone)).astimezone(self.zone)

    def deadline(self, moment: dt.date, zone: dt.tzinfo | None = None) -> dt.date:
        """Programs write a date as the user's midnight."""
        moment = self.local(moment, zone)
        return moment.date() if isinstance(moment, dt.datetime) and moment.time() == dt.time() else moment

    def add_task(
        self,
        line: int,
        fields: dict[str, Any],
        *,
        uid: str = "",
        ref: str = "",
        scope: str | None = None,
        relative: str = "",
        text: str = "",
    ) -> ParsedItem | None:
        """Add a task with these `Task` fields, or report why not. The other arguments are `ParsedItem`'s."""
        title = " ".join(COLOURS.sub("", str(fields.get("title") or "")).replace("\x00", "").split())
        if not title:
            self.skip(line, "no_title")
            return None
        values = {key: value for key, value in fields.items() if value not in (None, "")}
        if len(title) > MAX_TEXT:
            values["notes"] = f"{title}\n{values.get('notes', '')}"
            self.warn(line, "long_title", title[:40], limit=MAX_TEXT)
        if "repeat" not in values:
            values.pop("repeat_from", None)
        values["tags"] = tuple(dict.fromkeys(filter(None, values.get("tags", ()))))
        task = self.validated(line, Task, {**values, "id": "-", "title": title[:MAX_TEXT]})
        scope = (task.project or "") if scope is None else scope
        item = ParsedItem(task, uid, ref, scope, relative, text=text)
        self.add(line, item)
        return item

    def add(self, line: int, item: ParsedItem) -> None:
        self.items.append(item)
        self.counts[item.kind] += 1
        self.check_size(line, self.counts[item.kind])
        if self.progress and self.lines and not len(self.items) % 1_000:
            self.progress(self.name, min(line / self.lines, 1) / 2)

    def check_size(self, line: int | None, count: int) -> None:
        if count > MAX_TASKS:
            raise self.refusal(line, "too_many", "too_large", limit=MAX_TASKS)

    def check_matches(self, pattern: re.Pattern[str], text: str) -> None:
        """Refuse a text with too many items before any is built."""
        self.check_size(None, sum(1 for _ in islice(pattern.finditer(text), MAX_TASKS + 1)))

    def validated(self, line: int | None, model: type[M], values: object) -> M:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            raise self.within(line, from_validation(error)) from None

    def skip(self, line: int | None, code: str, title: str = "", **values: object) -> None:
        self.skipped += 1
        self._note(self.skips, line, f"skip.{code}", title, values)

    def cancel(self, item: ParsedItem, line: int | None, code: str, **values: object) -> None:
        """Skip a task that was added. It stays in `items` for now, for others to refer to."""
        item.cancelled = True
        self.counts["task"] -= 1
        self.skip(line, code, item.record.title, **values)

    def warn(self, line: int | None, code: str, title: str = "", **values: object) -> None:
        self._note(self.warnings, line, f"warn.{code}", title, values)

    def error(self, line: int | None, cause: str, code: ErrorCode = "invalid_input") -> DaydraftError:
        key = "file.at_line" if line else "file.whole"
        values = {"name": self.file or self.name, "line": line, "cause": cause.rstrip(".。")}
        return DaydraftError(code, wording()(self.language, key, **values))

    def refusal(
        self, line: int | None, key: str, code: ErrorCode = "invalid_input", /, **values: object
    ) -> DaydraftError:
        """An error whose cause is a line of the table `file` in `domain/text/errors`."""
        return self.error(line, wording()(self.language, f"file.{key}", **values), code)

    def within(self, line: int | None, error: DaydraftError) -> DaydraftError:
        """The same error, at its place in the file. In English a field keeps the name that files give it."""
        return self.error(
            line, error.message if self.language == "en" else error.in_language(self.language), error.code
        )

    def question(
        self, line: int | None, option: str, sample: str = "", headers: Sequence[str] = (), **values: object
    ) -> OptionNeededError:
        """The refusal that asks for this option."""
        key = "no_header" if option == "title" else option
        return OptionNeededError(self.refusal(line, key, **values).message, option, sample, headers)

    def _note(self, notes: list[ImportNote], line: int | None, key: str, title: str, values: Json) -> None:
        if len(notes) < MAX_LISTED:
            message = say(self.language, key, **{k: printable(str(v))[:300] for k, v in values.items()})
            code, file = key.partition(".")[2], self.file or self.name
            notes.append(
                ImportNote(
                    code=code,
                    message=message,
                    file=file,
                    line=line,
                    title=printable(title[:200]),
                    column=values.get("column", ""),
                )
            )


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers, one at a time: a file may have millions."""
    number, counted = 1, 0
    for line in re.finditer(r"(?m)^[^\S\n]*+\S.*", text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        yield number, line[0]


def day_of(moment: dt.date | None) -> dt.date | None:
    return moment.date() if isinstance(moment, dt.datetime) else moment


def cause_of(error: DaydraftError) -> str:
    """The message of a `ParsedSource.error`, without the file and line that it opens with."""
    return re.split(": |：", error.message, maxsplit=1)[-1]
