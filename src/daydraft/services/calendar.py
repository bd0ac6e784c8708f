"""The days around today: the coming week, the past one, and days away."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping

from daydraft.domain.actions.ways_out import week_of
from daydraft.domain.explain.review import review_of
from daydraft.domain.models.context import Context
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.reading import Wishes
from daydraft.domain.models.review import Review
from daydraft.domain.models.settings import DayPart, Settings, TimeAway
from daydraft.domain.models.snapshot import HORIZON_DAYS, Snapshot
from daydraft.domain.models.values import Language
from daydraft.domain.models.week import Engagement, WayOut, Week
from daydraft.domain.ranking.learning import OUTCOMES_READ
from daydraft.domain.ranking.wishes import from_preferences, merged
from daydraft.domain.schedule.forecast import MOST_DAYS, ForecastInput
from daydraft.domain.time import busy_time, days_away
from daydraft.domain.time.clock import date_of, local
from daydraft.domain.time.day_kind import kind_and_label
from daydraft.language.rules import read_manual
from daydraft.services.scope import Service
from daydraft.sources.events import expand
from daydraft.sources.sync.doubles import find_doubles
from daydraft.store import Records, saved_drafts
from daydraft.store.journal import Journal

LONGEST_REVIEW = 90
_DAY = dt.timedelta(days=1)
_LOGGED_LATE = 14 * _DAY
_DRAFTS_READ = 10


class Calendar(Service):
    def week(self, days: int = 7, *, with_ways_out: bool = True) -> Week:
        scope = self._scope
        self._check_days(days, MOST_DAYS)
        with scope.reading() as records:
            context = records.context(open_only=True)
            context.history = records.outcomes(latest=OUTCOMES_READ)
            drafts = saved_drafts.current(records, scope.today, scope.today + days * _DAY)
            doubles = find_doubles(records, context.tasks)
        given = forecast_input(context, scope.now, drafts, doubles, scope.today + days * _DAY)
        given.language = scope.language()
        return week_of(given, days, with_ways_out=with_ways_out)

    def way_out(self, ref: str, days: int = 7) -> WayOut:
        """The week's way out with this id or number, as things stand now."""
        ways = (way for entry in self.week(days).will_not_fit for way in entry.ways_out)
        if way := next((way for way in ways if ref in (way.id, str(way.number))), None):
            return way
        raise self._scope.error("not_found", "not_found.way_out", ref=ref[:80])

    def review(self, days: int = 7, last: dt.date | None = None) -> Review:
        scope = self._scope
        self._check_days(days, LONGEST_REVIEW)
        last = last or scope.today
        first = last - (days - 1) * _DAY
        with scope.reading() as records:
            # A later draft may have logged time for one of these days.
            context, drafts = records.context(), saved_drafts.between(records, first, last + _LOGGED_LATE)
        review = review_of(context, drafts, first, last, scope.today)
        review.language = scope.language()
        return review

    def away(self) -> list[TimeAway]:
        """The days away that are not yet over."""
        with self._scope.reading() as records:
            return [entry for entry in records.profile(Settings).away if entry.last >= self._scope.today]

    def set_away(
        self, first: dt.date, last: dt.date | None = None, part: DayPart = "all", *, back: bool = False
    ) -> list[TimeAway]:
        """Add days away or, with `back`, take them out."""
        scope, last, language = self._scope, last or first, self._scope.language()
        if first <= last < scope.today and not back:
            raise scope.error("invalid_input", "away_in_the_past", day=last)
        with scope.writing("away", f"{first}" if first == last else f"{first} – {last}") as records:
            settings = records.profile(Settings)
            away = days_away.changed(
                settings.away, first, last, part, back=back, today=scope.today, language=language
            )
            records.put_profile(Settings.model_validate(dict(settings) | {"away": away}))
        return self.away()

    def meetings_during(
        self, first: dt.date, last: dt.date | None = None, part: DayPart = "all"
    ) -> list[Engagement]:
        """What the calendar holds in the working time that such leave takes, for its first 60 days."""
        settings, last = self._scope.settings(), last or first
        first = max(first, self._scope.today)
        last = min(last, first + HORIZON_DAYS * _DAY)
        if last < first:
            return []
        with self._scope.reading() as records:
            events = records.context(open_only=True).events
        events = busy_time.with_moves(expand(events, first - _DAY, last + _DAY, settings), settings)
        away = TimeAway(first=first, last=last, part=part)
        found = busy_time.meetings_during(events, away, self._scope.now, settings)
        return [Engagement(title=event.title, start=local(event.start, settings)) for event in found]

    def label(self, date: dt.date, language: Language | None = None) -> str:
        """The day's holiday or leave; empty on an ordinary day."""
        settings = self._scope.settings()
        if settings.language != "auto" or language is None:
            language = self._scope.language()
        return kind_and_label(date, settings, language)[1]

    def _check_days(self, days: int, most: int) -> None:
        if not 1 <= days <= most:
            raise self._scope.error("invalid_input", "number_of_days", limit=most)


def forecast_input(
    context: Context,
    now: dt.datetime,
    drafts: Mapping[dt.date, Draft],
    doubles: dict[str, str],
    last: dt.date,
) -> ForecastInput:
    today = date_of(now, context.settings)
    last = min(last, today + MOST_DAYS * _DAY) + (HORIZON_DAYS + 1) * _DAY
    events = expand(context.events, today - _DAY, last, context.settings)
    return ForecastInput(context, now, events, drafts, lambda day: standing_wishes(context, day), doubles)


def worked_in_other_drafts(records: Records, thread_id: str, snapshot: Snapshot) -> dict[str, int]:
    """By key, the working time that the day's other drafts have logged. A new draft is no new day."""
    day = snapshot.date
    is_ticked = any(outcome.decision == "done" for outcome in snapshot.outcomes)
    if not (is_ticked or any(task.worked_on == day for _, task, _ in snapshot.stored())):
        return {}
    others = [thread for _, thread in Journal(records).threads_between(day, day) if thread != thread_id]
    drafts = saved_drafts.load(records, others[-_DRAFTS_READ:])
    return dict(sum((draft.work_logged() for draft in drafts), Counter[str]()))


def standing_wishes(context: Context, day: dt.date) -> Wishes:
    manual = read_manual(context.private_manual.model_text, day).wishes
    return merged(manual, from_preferences(context.user_preferences))
