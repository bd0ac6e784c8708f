"""Templates: items that belong together on some days."""

from fastapi import APIRouter
from pydantic import Field

from daydraft.domain.models.tasks import Template
from daydraft.domain.models.values import Id
from daydraft.services import TemplateFields
from daydraft.web.dependencies import LibraryDep, get_by_id

router = APIRouter()


class NewTemplate(TemplateFields):
    request_id: Id | None = Field(
        None, exclude=True, description="A repeat of this request adds nothing more."
    )


@router.get("/templates")
def list_templates(library: LibraryDep) -> list[Template]:
    return library.templates.all()


@router.post("/templates", status_code=201)
def add_template(library: LibraryDep, fields: NewTemplate) -> Template:
    return library.templates.add(fields, fields.request_id)


@router.patch("/templates/{template_id:path}")
def edit_template(library: LibraryDep, template_id: Id, fields: TemplateFields) -> Template:
    return library.templates.edit(get_by_id(library.templates.all(), template_id).id, fields)


@router.delete("/templates/{template_id:path}", status_code=204)
def remove_template(library: LibraryDep, template_id: Id) -> None:
    library.templates.remove(get_by_id(library.templates.all(), template_id).id)
