"""The state of each link. Only the local command line adds or removes one."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from daydraft.domain.models.values import Text
from daydraft.sources.sync import conflicts, links
from daydraft.sources.sync.connectors.base import SyncSession
from daydraft.web.dependencies import LanguageDep, LibraryDep, PlannerDep

router = APIRouter()


class ConflictChoice(BaseModel):
    id: Text = Field(description="The conflict's.")
    keep: conflicts.Side = Field(
        description="For an `unsent` one, `mine` tries again and `theirs` lets it be."
    )


@router.get("/links")
def list_links(library: LibraryDep, language: LanguageDep) -> list[links.Link]:
    """Cheap to poll, since `finished_here` is left empty."""
    return links.listed(library.store, library.user, language, brief=True)


@router.post("/links/sync")
def sync_links(library: LibraryDep, language: LanguageDep, planner: PlannerDep) -> links.SyncReport:
    """Send what is waiting and read every link again."""
    return links.sync(SyncSession(library.store, library.user, library.now, planner.config, language))


@router.post("/links/settle")
def settle_conflict(library: LibraryDep, language: LanguageDep, choice: ConflictChoice) -> list[links.Link]:
    conflicts.settle(library.store, library.user, choice.keep, [choice.id])
    return list_links(library, language)
