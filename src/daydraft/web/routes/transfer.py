"""Data in and out. A file arrives as the request's body: no path or address is ever opened."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import JSONResponse

from daydraft.domain.models.context import Context
from daydraft.domain.models.values import Language, Text
from daydraft.sources.export.context import export_context
from daydraft.sources.importing import import_bytes
from daydraft.sources.report import DateOrder, Format, ImportOptions, ImportReport, Unit
from daydraft.web.dependencies import LanguageDep, LibraryDep

router = APIRouter()

_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post("/import", openapi_extra={"requestBody": _FILE})
def import_file(
    library: LibraryDep,
    language: LanguageDep,
    data: Annotated[bytes, Depends(_body)],
    name: Text = "upload",
    dry_run: bool = False,
    format: Format | None = None,
    date_order: DateOrder | None = None,
    estimate_unit: Unit | None = None,
) -> ImportReport:
    """Import one file of any supported format. `name` is a label, by which it is known next time."""
    options = ImportOptions(
        format=format, date_order=date_order, estimate_unit=estimate_unit, language=language
    )
    return import_bytes(
        library.store, library.user, name, data, now=library.now, dry_run=dry_run, options=options
    )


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
