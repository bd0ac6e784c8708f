"""Templates: items that belong together on some days."""

from fastapi import APIRouter

from daydraft.domain.models.tasks import Template
from daydraft.domain.models.values import Id
from daydraft.services import TemplateFields
from daydraft.web.caller import OwnLibrary, with_id

router = APIRouter()


@router.get("/templates")
def list_templates(library: OwnLibrary) -> list[Template]:
    return library.templates.all()


@router.post("/templates", status_code=201)
def add_template(library: OwnLibrary, fields: TemplateFields) -> Template:
    return library.templates.add(fields)


@router.patch("/templates/{template_id:path}")
def edit_template(library: OwnLibrary, template_id: Id, fields: TemplateFields) -> Template:
    return library.templates.edit(with_id(library.templates.all(), template_id).id, fields)


@router.delete("/templates/{template_id:path}", status_code=204)
def remove_template(library: OwnLibrary, template_id: Id) -> None:
    library.templates.remove(with_id(library.templates.all(), template_id).id)
