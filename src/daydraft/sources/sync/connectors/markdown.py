"""Writing to Markdown checklists, as Obsidian's Tasks plugin does."""

import datetime as dt
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import compact
from daydraft.domain.time import recurrence
from daydraft.domain.time.clock import local
from daydraft.sources import places
from daydraft.sources.export.day import escaped
from daydraft.sources.formats.markdown.daily import NoteDates
from daydraft.sources.formats.markdown.lines import (
    CHECKBOX,
    DATE,
    EMOJI,
    PLAN_END,
    PLAN_START,
    Note,
    read_note,
)
from daydraft.sources.formats.markdown.vault import Vault
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.sync.connectors.base import DayPlan, RefusedError, TaskChange, Write
from daydraft.sources.sync.connectors.text_file import LineConnector, TextFile, as_read

_SIGNS = {
    "due": "📅📆🗓",
    "scheduled": "⏳⌛",
    "start": "🛫",
    "created": "➕",
    "completion": "✅",
    "cancelled": "❌",
}
_KEYS = {"due": "due", "planned_for": "scheduled"}
_ENDING = re.compile(r"(?: \^[A-Za-z0-9-]+)?\s*$")
_IDS = re.compile(r" ?(?:[🆔⛔]\ufe0f? *[\w-]+(?: *, *[\w-]+)*|\[(?:id|dependsOn):: [^\]]*\])")
_BOARD_DATE = re.compile(r"( ?(?<![\\@])@(?:\{|\[\[))([^{}\[\]]*\d[^{}\[\]]*)(\}|\]\])")
_BOARD_LINK = re.compile(rf"( ?(?<![\\@])@)\[{DATE}\]\([^()]{{1,300}}\)")
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_INBOX = "Inbox.md"


class Markdown(LineConnector):
    format = "markdown"

    def edited(self, file: TextFile, line: str, change: TaskChange) -> str:
        status = change.fields.get("status")
        if status == "completed" and re.search("🔁|repeat::", line) and "repeat" not in change.origin.seen:
            raise RefusedError("repeat")
        line = _unticked(line) if status == "todo" else line
        for name, key in _KEYS.items():
            if name in change.fields:
                # A line in a daily note is planned for that day without saying so.
                is_implied = name == "planned_for" and str(change.fields[name]) == change.origin.scope
                line = _with_date(line, key, None if is_implied else change.fields[name], file)
        return self._ticked(line, change.day, file) if status == "completed" else line

    def finish_occurrence(self, file: TextFile, number: int, change: TaskChange) -> None:
        line = file.lines[number]
        file.replace(number, self._ticked(line, change.day, file))
        file.insert(number, self._following(line, change, file))

    def restore_occurrence(self, file: TextFile, number: int, change: TaskChange) -> None:
        for place in sorted(range(len(file.lines)), key=lambda place: abs(place - number - 1)):
            line = file.lines[place]
            if CHECKBOX.match(line) and _date_in(line, "completion") == change.day:
                following = self._following(_unticked(line), change, file)
                if as_read(following) == as_read(file.lines[number]):
                    file.replace(place, _unticked(line))
                    file.delete(number)
                    return
        raise RefusedError("occurrence")

    def add(self, task: Task, token: str) -> Write:
        target = Path(self.link.target)
        file = self.open(target / (self.link.inbox or _INBOX) if target.is_dir() else target)
        words = [
            "- [ ]",
            self._vault.task_filter if target.is_dir() else "",
            escaped(task.title),
            *("#" + re.sub(r"[^\w/-]+", "-", tag) for tag in self.tags_of(task)),
            f"[duration:: {task.minutes}m]" if task.minutes else "",
            {"high": "⏫", "low": "🔽"}.get(task.priority, "") if file.can_hold(EMOJI) else "",
            _every(task) if file.can_hold(EMOJI) else "",
        ]
        line = " ".join(filter(None, words))
        for name, value in reversed(self.writable_fields(task).items()):
            line = _with_date(line, _KEYS[name], value, file)
        note = Note(task_filter=self._vault.task_filter if target.is_dir() else "")
        return self.appended(file, line, lambda text, parsed: read_note(text, note, parsed))

    def publish(self, plan: DayPlan) -> list[Write] | None:
        """The section has no boxes, so that nothing is ticked twice."""
        if (path := self._daily_note(plan.date)) is None:
            return None if plan.cards else []
        file, lines = self.open(path), self._plan_lines(plan)
        marks = [
            [n for n, line in enumerate(file.lines) if line.strip() == m] for m in (PLAN_START, PLAN_END)
        ]
        if not any(marks):
            for line in [*[""] * any(file.lines), PLAN_START, *lines, PLAN_END] if lines else ():
                file.append(line)
        elif list(map(len, marks)) != [1, 1] or marks[0] > marks[1]:
            raise RefusedError("section")
        elif file.lines[(first := marks[0][0] + 1) : marks[1][0]] != lines:
            for _ in range(first, marks[1][0]):
                file.delete(first)
            for number, line in enumerate(lines, first):
                file.insert(number, line)
        write = file.write()
        return [write] if write.before or write.after else []

    def check_options(self) -> None:
        folder, inbox = Path(self.link.target), Path(self.link.inbox or _INBOX)
        if self.link.blocks or not folder.is_dir():
            super().check_options()
        is_hidden = any(part.startswith(".") for part in inbox.parts)
        is_note = inbox.suffix.lower() in places.NOTES and not (inbox.is_absolute() or is_hidden)
        if folder.is_dir() and (not is_note or self._vault.reason_to_skip(inbox.as_posix())):
            raise DaydraftError("invalid_input", "--inbox is a note that is read in the vault, as Inbox.md.")

    @cached_property
    def _vault(self) -> Vault:
        target = Path(self.link.target)
        return Vault(target if target.is_dir() else target.parent, self._scratch())

    def _scratch(self) -> ParsedSource:
        return ParsedSource("", self.settings, self.now, self.link.options)

    def _ticked(self, line: str, day: dt.date, file: TextFile) -> str:
        """A plain checklist gets no date."""
        settings = places.vault_root(file.path.parent) / ".obsidian/plugins/obsidian-tasks-plugin"
        is_dated = "::" in line or any(sign in line for sign in EMOJI) or settings.is_dir()
        return _with_date(_with_mark(line, "x"), "completion", day if is_dated else None, file)

    def _following(self, line: str, change: TaskChange, file: TextFile) -> str:
        """The deadline, or else the next date there is, follows the rule. Others keep their distance."""
        dates = {key: day for key in ("due", "scheduled", "start") if (day := _date_in(line, key))}
        read_note(as_read(line), Note(), parsed := self._scratch())
        task = parsed.items[0].record if parsed.items else None
        if isinstance(task, Task) and task.repeat and dates:
            own = next(iter(dates.values()))
            task = Task.model_validate(compact(task) | {"due": own, "if_missed": "keep"})
            since = change.day if task.repeat_from == "completion" else own
            following = recurrence.next_after_finishing(task, since, self.settings) or own
            for key, day in dates.items():
                line = _with_date(line, key, day + (following - own), file)
        if _date_in(line, "created"):
            line = _with_date(line, "created", change.day, file)
        return _with_mark(_ENDING.sub("", _IDS.sub("", line), count=1), " ")

    def _daily_note(self, day: dt.date) -> Path | None:
        """A missing note is left for Obsidian to make, if it has a template or its own kind of name."""
        folder, vault = Path(self.link.target), self._vault
        names = places.stamps(folder)
        dates = NoteDates(names, self._scratch(), vault.daily_format)
        notes = [n for n in names if dates.of(vault.path_of(n)) == day and not vault.reason_to_skip(n)]
        usual = vault.daily_folder / f"{day}.md"
        # Notes on meetings often have the date in their names too.
        notes = [n for n in notes if (folder / n).resolve().is_relative_to(vault.daily_folder)]
        own = [n for n in notes if dates.is_only_a_date(vault.path_of(n))]
        if own:
            return folder / min(own, key=len)
        is_plain = vault.daily_format in ("", "YYYY-MM-DD") and not vault.has_daily_template
        return usual if is_plain and usual.is_relative_to(folder.resolve()) else None

    def _plan_lines(self, plan: DayPlan) -> list[str]:
        cards = {card.id: card for card in plan.cards if card.date == plan.date}
        lines = [f"- ~~{escaped(card.title)}~~" for card in cards.values() if card.progress == "done"]
        to_do = {id_ for id_, card in cards.items() if card.progress != "done"}
        for block in plan.blocks:
            start, end = (local(moment, self.settings) for moment in (block.start, block.end))
            lines += [f"- {start:%H:%M} - {end:%H:%M} {escaped(block.title)}"] * (
                block.card_id in (None, *to_do)
            )
        placed = {block.card_id for block in plan.blocks}
        return lines + [f"- {escaped(card.title)}" for card in cards.values() if card.id in to_do - placed]


def _field(key: str) -> re.Pattern[str]:
    """The field as an emoji or in Dataview's brackets: what comes before its date, the date, and the rest."""
    emoji, inline = rf"[{_SIGNS[key]}]\ufe0f? *", rf"(?P<inline>[\[(]) *{key}:: *"
    return re.compile(
        rf"(?P<head> ?(?<!\\)(?:{emoji}|{inline})(?P<link>\[\[)?)(?P<date>{DATE})"
        r"(?P<tail>(?(link)\]\])(?(inline) *[\])]))",
        re.IGNORECASE,
    )


def _date_in(line: str, key: str) -> dt.date | None:
    found = _field(key).search(line)
    with suppress(TypeError, ValueError):
        return dt.date(*map(int, re.split(r"[-/. T]", found["date"])[:3])) if found else None
    return None


def _with_date(line: str, key: str, day: dt.date | None, file: TextFile) -> str:
    """In the spelling that the line already uses."""
    if (field := _field(key)).search(line):
        return field.sub(rf"\g<head>{day}\g<tail>" if day else "", line)
    if key == "due" and (linked := _BOARD_LINK.search(line)):
        # The address names the old day's note.
        return line.replace(linked[0], f"{linked[1]}{{{day}}}" if day else "", 1)
    if key == "due" and _BOARD_DATE.search(line):
        return _BOARD_DATE.sub(rf"\g<1>{day}\3" if day else "", line, count=1)
    if day is None:
        return line
    sign = _SIGNS[key][0]
    is_inline = re.search(rf"[\[(](?:{'|'.join(_SIGNS)}|repeat)::", line) or not file.can_hold(sign)
    return _ENDING.sub(rf" [{key}:: {day}]\g<0>" if is_inline else rf" {sign} {day}\g<0>", line, count=1)


def _with_mark(line: str, mark: str) -> str:
    box = CHECKBOX.match(line)
    if box is None:
        raise RefusedError("changed")
    return line[: box.start(1)] + mark + line[box.end(1) :]


def _unticked(line: str) -> str:
    return _with_mark(_field("cancelled").sub("", _field("completion").sub("", line)), " ")


def _every(task: Task) -> str:
    """A rule that names days is not spelled out, and repeats in Daydraft only."""
    if not task.repeat or "BY" in task.repeat.upper():
        return ""
    frequency, interval = recurrence.frequency(task.repeat)
    period = _UNITS[frequency] if interval == 1 else f"{interval} {_UNITS[frequency]}s"
    return f"🔁 every {period}" + " when done" * (task.repeat_from == "completion")
