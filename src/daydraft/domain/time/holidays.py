"""Public holidays and make-up workdays. The `holidays` package is imported only once a region is set."""

import datetime as dt
from contextlib import suppress
from functools import lru_cache
from importlib import resources
from typing import Any

from daydraft.domain.models.errors import InvalidValueError
from daydraft.domain.models.values import Language

_LOCALES = {"en": "en_US", "zh": "zh_CN"}


def check_region(region: str) -> str:
    """The code of a country or region as it is stored, such as CN or DE-BY."""
    code = region.strip().upper().replace("_", "-")
    try:
        _calendar(code, None, "en")
    except NotImplementedError:
        raise InvalidValueError("not_a_region", name=region) from None
    return code


def region_of_zone(zone: str) -> str | None:
    """The country that a time zone is in, if its holidays are known."""
    for line in (resources.files("tzdata") / "zoneinfo/zone.tab").read_text("utf-8").splitlines():
        if line.split("\t")[2:3] == [zone]:
            with suppress(ValueError):
                return check_region(line[:2])
    return None


def holiday_on(day: dt.date, region: str | None, language: Language = "en") -> str | None:
    return _year(region, day.year, language)[0].get(day) if region else None


def is_make_up_day(day: dt.date, region: str | None) -> bool:
    """A weekend day that is worked in exchange for a longer holiday."""
    return bool(region and day in _year(region, day.year, "en")[1])


@lru_cache(maxsize=256)
def _year(region: str, year: int, language: Language) -> tuple[dict[dt.date, str], frozenset[dt.date]]:
    calendar = _calendar(region, year, language)
    return dict(calendar), frozenset(calendar.weekend_workdays)


@lru_cache(maxsize=256)
def _calendar(region: str, year: int | None, language: Language) -> Any:
    import holidays

    country, _, part = region.partition("-")
    if not (country.isalpha() and len(country) <= 3):
        raise NotImplementedError
    # Without a language that it knows, the package would follow the system's locale.
    known = holidays.country_holidays(country)
    wished = (_LOCALES[language], "en_US", known.default_language)
    locale = next((name for name in wished if name in known.supported_languages), None)
    return holidays.country_holidays(country, subdiv=part or None, years=year, language=locale)
