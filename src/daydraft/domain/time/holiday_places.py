"""The countries and regions whose public holidays are known."""


def countries() -> list[str]:
    from holidays.registry import COUNTRIES

    return sorted(codes[1] for codes in COUNTRIES.values())


def regions_of(country: str) -> dict[str, str]:
    """The codes of a known country's regions, each with its name where the package has one."""
    import holidays

    calendar = holidays.country_holidays(country.partition("-")[0])
    names = {code: name for name, code in reversed(calendar.subdivisions_aliases.items())}
    return {code: names.get(code, code) for code in calendar.subdivisions}
