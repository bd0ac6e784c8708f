"""Data in and out. A file arrives as the request's body: no path or address is ever opened."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from daydraft.domain.models.context import Context
from daydraft.domain.models.values import Language, Text
from daydraft.sources.export.context import export_context
from daydraft.sources.importing import import_bytes
from daydraft.sources.report import (
    DateOrder,
    Format,
    ImportOptions,
    ImportReport,
    OptionNeededError,
    Unit,
    parse_columns,
)
from daydraft.sources.sync import calendars
from daydraft.web.dependencies import LanguageDep, LibraryDep

router = APIRouter()

_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}


async def _body(request: Request) -> bytes:
    return await request.body()


def _options(
    language: LanguageDep,
    format: Format | None = None,
    date_order: DateOrder | None = None,
    estimate_unit: Unit | None = None,
    column: Annotated[
        list[Text] | None, Query(description="FIELD=HEADER; the field may be `ignore`.")
    ] = None,
    tag: Text | None = None,
    replace: bool = False,
) -> ImportOptions:
    return ImportOptions(
        format=format,
        date_order=date_order,
        estimate_unit=estimate_unit,
        columns=parse_columns(column or ()),
        tag=tag,
        replace=replace,
        language=language,
    )


FileDep = Annotated[bytes, Depends(_body)]
OptionsDep = Annotated[ImportOptions, Depends(_options)]


class ImportQuestion(BaseModel):
    option: str = Field(description="date_order, estimate_unit, or title for the column of titles.")
    message: str
    sample: str = Field(description="The value that could mean two things.")
    headers: list[str]


class ImportPreview(BaseModel):
    """One of the two is set."""

    report: ImportReport | None = None
    question: ImportQuestion | None = None


@router.post("/import", openapi_extra={"requestBody": _FILE})
def import_file(
    library: LibraryDep, data: FileDep, options: OptionsDep, name: Text = "upload", dry_run: bool = False
) -> ImportReport:
    """Import one file of any supported format. `name` is a label, by which it is known next time."""
    return import_bytes(
        library.store, library.user, name, data, now=library.now, dry_run=dry_run, options=options
    )


@router.post("/import/preview", openapi_extra={"requestBody": _FILE})
def preview_import(
    library: LibraryDep, data: FileDep, options: OptionsDep, name: Text = "upload"
) -> ImportPreview:
    """What an import would change, or the question that must be answered first."""
    try:
        return ImportPreview(report=import_file(library, data, options, name, dry_run=True))
    except OptionNeededError as asked:
        question = ImportQuestion(
            option=asked.option, message=asked.message, sample=asked.sample, headers=asked.headers
        )
        return ImportPreview(question=question)


@router.get("/calendars")
def list_calendars(library: LibraryDep) -> list[calendars.ImportedCalendar]:
    """The imported files that meetings came from."""
    return calendars.listed(library.store, library.user)


@router.delete("/calendars/{calendar_id}", status_code=204)
def remove_calendar(library: LibraryDep, calendar_id: str) -> None:
    """Remove a file's meetings. Its tasks stay."""
    calendars.remove(library.store, library.user, [calendar_id])


@router.get("/export", response_model=Context)
def export_everything(library: LibraryDep) -> JSONResponse:
    """The user's whole context, as the native import file."""
    return JSONResponse(export_context(library.store, library.user))


@router.post("/sample", status_code=204)
def load_sample(library: LibraryDep, language: Language = "en") -> None:
    """Fill an empty library with a made-up week around today."""
    library.load_sample(language)


@router.delete("/sample", status_code=204)
def remove_sample(library: LibraryDep) -> None:
    """Take the made-up week out again, and leave what the user has added since."""
    library.remove_sample()
