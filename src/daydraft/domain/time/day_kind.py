"""What is special about a day: leave, a holiday, or a make-up workday."""

import datetime as dt

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import say
from daydraft.domain.time import hours
from daydraft.domain.time.holidays import holiday_on, is_make_up_day


def kind_and_label(date: dt.date, settings: Settings, language: Language) -> tuple[str, str]:
    """The label is empty on an ordinary workday or weekend."""
    holiday = holiday_on(date, settings.holidays, language)
    if part := hours.away_part(date, settings):
        label = " · ".join(filter(None, (holiday, say(language, f"week.{part}"))))
        return "away" if part == "all" else "half_day", label
    if is_make_up_day(date, settings.holidays):
        return "make_up", say(language, "week.make_up")
    if hours.is_workday(date, settings):
        return "workday", holiday or ""
    return ("holiday", holiday) if holiday else ("free", "")
