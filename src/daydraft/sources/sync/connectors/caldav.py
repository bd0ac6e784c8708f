"""CalDAV: events and to-dos in, to-dos back, and accepted blocks out.

The mirror holds each calendar's tag and items. An ETag is only ever taken from a read, since servers
need not return one after a write.
"""

import datetime as dt
import re
from contextlib import suppress
from functools import cached_property, partial
from urllib.parse import unquote, urlsplit

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json
from daydraft.domain.time import recurrence
from daydraft.sources import places
from daydraft.sources.export.day import block_uid, export_day
from daydraft.sources.formats import ics
from daydraft.sources.importing import Source
from daydraft.sources.parsing.parsed import ParsedSource, cause_of
from daydraft.sources.sync import feeds
from daydraft.sources.sync.connectors.base import Connector, DayPlan, RefusedError, TaskChange, Write
from daydraft.sources.sync.connectors.dav import Collection, Dav
from daydraft.sources.sync.connectors.vtodo import Todo
from daydraft.sources.sync.link_model import stamp_prefix, timing

_BLOCK = re.compile(r"^X-DAYDRAFT-BLOCK:(\d{8})-(\w+)-(\d+)", re.MULTILINE)
"""Marks an event as ours, with its day, a digest of what was sent, and its end in Unix time."""
_MOST_BLOCKS = 16


class CalDav(Connector):
    format = "ics"
    is_local = False
    secret_variable = "DAYDRAFT_CALDAV_PASSWORD"
    extra = ("caldav.davclient", "caldav")
    _calendars: tuple[Collection, ...] = ()

    @classmethod
    def normalised(cls, target: str) -> str:
        scheme, _, rest = target.partition("://")
        url = f"{scheme.lower().removeprefix('caldav+')}://{rest}"
        if not feeds.host_of(url) or not (url.startswith("https:") or feeds.is_loopback(url)):
            raise DaydraftError.of("invalid_input", "caldav_spelling")
        if urlsplit(url).password is not None:
            raise DaydraftError(
                "invalid_input", f"Give the password in {cls.secret_variable}, or when asked."
            )
        if not urlsplit(url).username:
            raise DaydraftError.of("invalid_input", "caldav_spelling")
        return f"caldav+{url.rstrip('/')}/"

    @classmethod
    def short_name(cls, target: str) -> str:
        parts = urlsplit(target)
        return " @ ".join(filter(None, (unquote(places.name_of(parts.path)), parts.hostname)))

    def read(self) -> Source | None:
        dav, link, is_forced = self._dav, self.link, not self.link.stamp
        if not link.state:
            link.state = dict(zip(("url", "depth"), dav.discover(self._address[1]), strict=True))
        with timing(link):
            self._calendars = tuple(dav.calendars(link.state["url"], link.state["depth"]))
        if not self._calendars:
            raise DaydraftError("invalid_input", "The server lists no calendar at that address any more.")
        etags = {one.url: dav.etags(one.url) for one in self._calendars if not one.tag}
        stamp = stamp_prefix(self.settings) + places.digest(f"{self._calendars} {etags}")
        if stamp == link.stamp:
            return None
        for url in self.mirror.keys() - {one.url for one in self._calendars}:
            # A listing may be cut short, so a calendar that it lacks is asked for by name.
            if dav.exists(url):
                raise DaydraftError("invalid_input", "The server's list of calendars is not whole.")
            del self.mirror[url]
        for calendar in self._calendars:
            own = self.mirror.setdefault(calendar.url, {"tag": None, "items": {}})
            if own["tag"] != calendar.tag or not calendar.tag or (is_forced and len(self._calendars) == 1):
                self._fetch(calendar.url, own["items"], etags.get(calendar.url) or dav.etags(calendar.url))
                own["tag"] = calendar.tag
        link.stamp = stamp
        return self.source(self._parse)

    def writable_fields(self, task: Task) -> Json:
        """DTSTART is the planned day, but beside a deadline it reads as the first day to start."""
        due = self.to_the_second(task.due)
        days, last = filter(None, (task.planned_for, task.not_before)), self.local_day(due)
        first = next((day for day in days if last is None or day < last), None)
        return {"due": due, "planned_for": None if due else first, "not_before": first if due else None}

    def update(self, change: TaskChange) -> Write | None:
        url, item = self._item(change.origin.uid)
        todo, status = Todo(item["text"], self.settings.zone), change.fields.get("status")
        if change.repeat:
            todo.move_to(recurrence.own_date(change.task, self.settings) or change.day)
            if todo.value("STATUS").upper() == "IN-PROCESS":
                todo.set("STATUS", "NEEDS-ACTION")
            todo.set("PERCENT-COMPLETE", None)
        elif change.fields.keys() - {"status"}:
            self._set_dates(todo, self._with_deadline(todo, change))
        if status == "completed" and todo.value("RRULE") and "repeat" not in change.origin.seen:
            raise RefusedError("repeat")
        if status:
            is_done = status == "completed"
            todo.set("STATUS", "COMPLETED" if is_done else "NEEDS-ACTION")
            todo.set("PERCENT-COMPLETE", "100" if is_done else None)
            todo.set_moment("COMPLETED", self.moment_on(change.day) if is_done else None)
        send = partial(self._dav.write, url, todo.text(self.now), item["etag"])
        return Write(send, urlsplit(url).path, todo.before, todo.after)

    def add(self, task: Task, token: str) -> Write:
        from icalendar import Calendar
        from icalendar import Todo as Component

        part, whole = Component(), Calendar({"VERSION": "2.0", "PRODID": "-//Daydraft//EN"})
        values = {"uid": token, "summary": task.title, "status": "NEEDS-ACTION", "description": task.notes}
        for name, value in (values | {"categories": self.tags_of(task)}).items():
            if value:
                part.add(name, value)
        part.add("priority", {"high": 1, "medium": 0, "low": 9}[task.priority])
        whole.add_component(part)
        todo = Todo(whole.to_ical().decode(), self.settings.zone)
        rule = task.repeat if task.repeat_from == "schedule" else None
        if rule and (task.due or task.planned_for):
            todo.set("RRULE", str(recurrence.Rule.parse(rule)))
        self._set_dates(todo, self.writable_fields(task), is_repeat=bool(rule))
        url = f"{self._only('VTODO')}{token}.ics"
        send = partial(self._dav.write, url, todo.text(self.now), None)
        return Write(send, urlsplit(url).path, after=[f"SUMMARY:{task.title}", *todo.after], uid=token)

    def remove(self, change: TaskChange) -> Write:
        url, item = self._item(change.origin.uid)
        send = partial(self._dav.write, url, None, item["etag"])
        return Write(send, urlsplit(url).path, before=[f"SUMMARY:{change.task.title}"])

    def publish(self, plan: DayPlan) -> list[Write]:
        """A block that is unchanged here is left as the user's phone has it."""
        from icalendar import Calendar

        calendar, day, writes = self._only("VEVENT"), f"{plan.date:%Y%m%d}", []
        items = self.mirror[calendar]["items"]
        marks = {url: mark for url, item in items.items() if (mark := _BLOCK.search(item["text"]))}
        # A past block would keep its "1/2" after the second had gone.
        blocks = [block.model_copy(update={"parts": 1}) for block in plan.blocks]
        cards = [card for card in plan.cards if any(block.card_id == card.id for block in blocks)]
        exported = Calendar.from_ical(
            export_day("ics", plan.date, cards, plan.under_way, self.settings, blocks)
        )
        for event in exported.events:
            line = f"{event.start:%F %H:%M} - {event.end:%H:%M} {event['summary']}"
            url, digest = _block_url(calendar, event.uid), places.digest(line)
            if (mark := marks.pop(url, None)) is None or mark[2] != digest:
                event.add("x-daydraft-block", f"{day}-{digest}-{int(event.decoded('dtend').timestamp())}")
                whole = Calendar(exported)
                whole.subcomponents = [*exported.timezones, event]
                send = partial(self._dav.write, url, whole.to_ical().decode(), items.get(url, {}).get("etag"))
                writes.append(Write(send, urlsplit(url).path, after=[line]))
        worked = {
            _block_url(calendar, block_uid(card, part)): card.progress == "done" or card.spent > 0
            for card in (*plan.dismissed, *plan.cards)
            for part in range(1, _MOST_BLOCKS + 1)
        }
        for url, mark in marks.items():
            is_ahead = int(mark[3]) > self.now.timestamp()
            if mark[1] == day and (is_ahead or worked.get(url) is False):
                writes.append(self._end_block(url, items[url], day, worked.get(url, False)))
        return writes

    def _end_block(self, url: str, item: Json, day: str, was_worked: bool) -> Write:
        """Remove a block, or cut it off at this minute if its work was going on."""
        from icalendar import Calendar

        whole, now, text = Calendar.from_ical(item["text"]), self.now.replace(second=0, microsecond=0), None
        for event in whole.events if was_worked else ():
            if isinstance(start := event.start, dt.datetime) and start.timestamp() < now.timestamp():
                event.end = now.astimezone(start.tzinfo)
                event["x-daydraft-block"] = f"{day}-ended-{int(now.timestamp())}"
                text = whole.to_ical().decode()
        titles = [str(event.get("summary", "")) for event in whole.events[:1]]
        after = [f"{title} - {now.astimezone(self.settings.zone):%H:%M}" for title in titles if text]
        return Write(partial(self._dav.write, url, text, item["etag"]), urlsplit(url).path, titles, after)

    def check_options(self) -> None:
        if self.link.daily_note or self.link.inbox:
            super().check_options()
        for kind, is_wanted in (("VEVENT", self.link.blocks), ("VTODO", self.link.new_tasks)):
            if is_wanted:
                self._only(kind)

    def close(self) -> None:
        if "_dav" in vars(self):
            self._dav.close()

    @cached_property
    def _address(self) -> tuple[str, str]:
        """The user, and the URL without it. The user may be a mail address."""
        parts = urlsplit(self.link.target.removeprefix("caldav+"))
        user, _, host = parts.netloc.rpartition("@")
        return unquote(user), parts._replace(netloc=host).geturl()

    @cached_property
    def _dav(self) -> Dav:
        self.require_extra()
        return Dav(self.link, self._address[1], self._address[0], self.secret)

    def _only(self, kind: str) -> str:
        urls = [one.url for one in self._calendars if kind in one.holds or not one.holds]
        if len(urls) != 1:
            what = "events" if kind == "VEVENT" else "to-dos"
            known = ", ".join(urlsplit(url).path for url in urls) or "there is none at that address"
            raise DaydraftError("invalid_input", f"Link one calendar that takes {what}: {known}.")
        return urls[0]

    def _fetch(self, calendar: str, items: Json, etags: dict[str, str]) -> None:
        """An item that the listing lacks is asked for too, and goes only if the server says it is gone."""
        changed = [url for url, etag in etags.items() if not etag or items.get(url, {}).get("etag") != etag]
        for url, found in self._dav.fetch(calendar, [*changed, *(items.keys() - etags.keys())]).items():
            old = items.pop(url, {}) if found is None else items.get(url, {})
            if found:
                items[url] = {
                    "etag": found[0],
                    "text": found[1],
                    "readable": old.get("readable", old.get("text", "")),
                }

    def _parse(self, parsed: ParsedSource) -> None:
        """An item that cannot be read counts as it last could be."""
        for url, item in (pair for own in self.mirror.values() for pair in own["items"].items()):
            parsed.file, first = urlsplit(url).path, len(parsed.items)
            try:
                ics.read(item["text"].replace("\r\n", "\n"), parsed)
                item.pop("readable", None)
            except DaydraftError as error:
                if error.code == "too_large":
                    raise
                parsed.warn(None, "event", name=places.name_of(url), cause=cause_of(error))
                with suppress(DaydraftError):
                    ics.read(item.get("readable", "").replace("\r\n", "\n"), parsed)
            item["uids"] = [one.uid for one in parsed.items[first:] if one.kind == "task"]
        _join_finished_copies(parsed)

    def _item(self, uid: str) -> tuple[str, Json]:
        items = (pair for own in self.mirror.values() for pair in own["items"].items())
        if (found := next((pair for pair in items if uid in pair[1].get("uids", ())), None)) is None:
            raise RefusedError("gone")
        url, item = found
        if "readable" in item:
            raise RefusedError("changed")
        return url, item

    def _with_deadline(self, todo: Todo, change: TaskChange) -> Json:
        """DURATION counts from DTSTART, so a deadline that it sets on a later day is written out as DUE."""
        due, start = self.to_the_second(change.task.due), todo.moment("DTSTART")
        is_implied = todo.value("DURATION") and due and self.local_day(due) != self.local_day(start)
        return ({"due": due} if is_implied else {}) | change.fields

    def _set_dates(self, todo: Todo, fields: Json, is_repeat: bool = False) -> None:
        """DTSTART must be of DUE's type and not after it, and a repeat needs one."""
        start, old_due = todo.moment("DTSTART"), todo.moment("DUE")
        due, is_repeat = fields.get("due", old_due), is_repeat or bool(todo.value("RRULE"))
        day = self.local_day(start)
        if fields.keys() & {"planned_for", "not_before"}:
            day = fields.get("planned_for") or fields.get("not_before")
        elif due and old_due and day == self.local_day(old_due):
            day = self.local_day(due)
        day = day or (self.local_day(due or start) if is_repeat else None)
        clock = start.timetz() if isinstance(start, dt.datetime) else dt.time(tzinfo=self.settings.zone)
        is_timed = isinstance(due or start, dt.datetime)
        moved = dt.datetime.combine(day, clock) if day and is_timed else day
        if "due" in fields:
            todo.set_moment("DUE", due)
            todo.set("DURATION", None)
        if (moved := min(moved, due) if moved and due else moved) != start:
            todo.set_moment("DTSTART", moved)


def _block_url(calendar: str, uid: str) -> str:
    return f"{calendar}{uid.replace('@', '-')}.ics"


def _join_finished_copies(parsed: ParsedSource) -> None:
    """Some clients finish an occurrence by adding a completed copy, and may leave the series as it is."""
    tasks = [(item, item.record) for item in parsed.items if isinstance(item.record, Task)]
    series = {task.title: task for _, task in tasks if task.repeat and task.is_open}
    for item, copy in tasks:
        if copy.status != "completed" or (task := series.get(copy.title)) is None:
            continue
        item.cancelled = True
        parsed.counts["task"] -= 1
        task.completed_on = max(filter(None, (task.completed_on, copy.completed_on)), default=None)
        own, done = (recurrence.own_date(one, parsed.settings) for one in (task, copy))
        if own and done and done >= own:
            owed = task.model_copy(update={"if_missed": "keep", "completed_on": None})
            following = recurrence.next_after_finishing(owed, done, parsed.settings) or own
            moved = recurrence.moved_to(task, following, parsed.settings)
            task.due, task.planned_for = moved.due, moved.planned_for
            task.not_before = task.not_before and task.not_before + (following - own)
