"""Listing, adding, changing and removing templates."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from daydraft.domain.models.tasks import Template, TemplateItem
from daydraft.domain.models.values import Repeat, Title
from daydraft.services import editing
from daydraft.services.documents import added_before, build, changed, new_document_id
from daydraft.services.scope import Service
from daydraft.sources.sync import deletions


class TemplateFields(BaseModel):
    """What a user may set on a template. A field left out stays as it is; null clears it."""

    model_config = ConfigDict(extra="forbid")

    title: Title | None = None
    auto_apply: bool | None = None
    repeat: Repeat | None = None
    items: list[TemplateItem] | None = None


@dataclass(frozen=True)
class _Numbered:
    id: str
    title: str


class Templates(Service):
    def all(self) -> list[Template]:
        with self._scope.reading() as records:
            return records.models("template", Template)

    def find(self, ref: str) -> Template:
        return self._scope.pick("template", ref, self.all())

    def add(self, fields: TemplateFields, request_id: str | None = None) -> Template:
        scope = self._scope
        with scope.writing("add", request_id=request_id) as records:
            if earlier := added_before(records, request_id, "template", Template):
                return earlier
            own = {"id": new_document_id(records, "template", "m"), "created_on": scope.today}
            template = build(Template, {**fields.model_dump(exclude_none=True), **own})
            records.put_documents("template", {template.id: template})
        return template

    def edit(
        self,
        ref: str,
        fields: TemplateFields,
        *,
        add: Sequence[TemplateItem] = (),
        remove: Sequence[str] = (),
    ) -> Template:
        """An item to `remove` is named by its title or its number, from 1."""
        scope = self._scope
        with scope.writing("edit") as records:
            template = scope.pick("template", ref, records.models("template", Template))
            template = changed(template, fields.model_dump(exclude_unset=True))
            numbered = [_Numbered(str(n), item.title) for n, item in enumerate(template.items, 1)]
            gone = {int(scope.pick("item", item_ref, numbered).id) for item_ref in remove}
            kept = [item for n, item in enumerate(template.items, 1) if n not in gone]
            template = changed(template, {"items": [*kept, *add]})
            records.put_documents("template", {template.id: template})
        return template

    def read_item(self, text: str) -> TemplateItem:
        """An item from plain words: "stretch for 10 min in the morning"."""
        fields = editing.read(self._scope, text)
        return build(TemplateItem, {**fields, "start": fields.get("at")})

    def remove(self, ref: str) -> Template:
        with self._scope.writing("remove") as records:
            template = self._scope.pick("template", ref, records.models("template", Template))
            records.delete_documents("template", [template.id])
            deletions.remember(records, "template", [template])
        return template
