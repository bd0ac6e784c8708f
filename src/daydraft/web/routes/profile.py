"""Settings, preferences, the manual, and what the planner has learnt."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from daydraft.domain.models.settings import Preferences, Settings
from daydraft.domain.models.values import Json
from daydraft.domain.time import holiday_places
from daydraft.domain.time.holidays import region_of_zone
from daydraft.language.model.endpoints import Engine, engine_of
from daydraft.services.documents import build
from daydraft.services.profile import ManualView
from daydraft.web.dependencies import LibraryDep, PlannerDep, storable

router = APIRouter()


class ManualText(BaseModel):
    """Unlike in a context the text is required, so that a misspelt key cannot wipe the manual."""

    model_config = ConfigDict(extra="forbid")

    model_text: str


class HolidayPlaces(BaseModel):
    countries: list[str]
    regions: dict[str, str] = Field(
        description="Those of the `country` that was asked for, with their names."
    )
    suggested: str | None = Field(None, description="The country that the `zone` asked for is in.")


@router.get("/holidays")
def list_holiday_places(country: str | None = None, zone: str | None = None) -> HolidayPlaces:
    """What the setting `holidays` can be: a country's code, or that, a hyphen and a region's."""
    code = build(Settings, {"holidays": country}).holidays
    return HolidayPlaces(
        countries=holiday_places.countries(),
        regions=holiday_places.regions_of(code) if code else {},
        suggested=region_of_zone(zone) if zone else None,
    )


@router.get("/settings")
def get_settings(library: LibraryDep) -> Settings:
    return library.settings()


@router.patch("/settings")
def change_settings(library: LibraryDep, fields: Json) -> Settings:
    """Any of the settings. Null puts one back to its default."""
    return library.change_settings(storable(fields))


@router.get("/preferences")
def get_preferences(library: LibraryDep) -> Preferences:
    return library.profile.preferences()


@router.patch("/preferences")
def change_preferences(library: LibraryDep, fields: Json) -> Preferences:
    """Any of the preferences. Null removes one."""
    return library.profile.change_preferences(storable(fields))


@router.get("/manual")
def get_manual(library: LibraryDep) -> ManualView:
    """The manual, and what the rules make of each sentence."""
    return library.profile.manual()


@router.put("/manual")
def write_manual(library: LibraryDep, manual: ManualText) -> ManualView:
    return library.profile.write_manual(manual.model_text)


@router.get("/learned")
def get_learned(library: LibraryDep) -> list[str]:
    """What use has taught the planner, in words."""
    return library.profile.learned()


@router.delete("/learned", status_code=204)
def forget_learned(library: LibraryDep) -> None:
    library.profile.forget()


@router.get("/model")
def get_model(planner: PlannerDep) -> Engine:
    """Which engine reads the user's words. Only `daydraft model`, on the server's machine, can change it."""
    return engine_of(planner.config.model)
