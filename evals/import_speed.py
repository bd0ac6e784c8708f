"""How importing grows with the number of tasks, and what a large calendar adds to planning.

Times are processor time, and are reported as ratios within the run.
"""

import argparse
import datetime as dt
import json
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from daydraft.config import Config
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event
from daydraft.sources.events import expand
from daydraft.sources.export.context import export_context
from daydraft.sources.importing import import_files
from daydraft.sources.sync import links
from daydraft.sources.sync.refresh import Refresher
from daydraft.store import Store

NOW = dt.datetime(2026, 3, 23, 8, 30, tzinfo=dt.UTC)


def _day(number: int) -> dt.date:
    return NOW.date() + dt.timedelta(days=number % 700 - 600)


def _title(number: int) -> str:
    # One title in ten is shared, which is the hard case for formats without ids.
    return f"Prepare item {number}" if number % 10 else "Tidy up"


def _taskwarrior(number: int) -> str:
    due = f"{_day(number):%Y%m%d}T160000Z"
    return json.dumps({"uuid": str(uuid.UUID(int=number)), "description": _title(number), "due": due})


def _event(number: int) -> str:
    day = f"{_day(number):%Y%m%d}"
    ends = "" if number % 100 == 0 else f";UNTIL={_day(number) + dt.timedelta(days=90):%Y%m%d}"
    rule = "" if number % 10 else f"RRULE:FREQ=WEEKLY{ends}\n"
    times = f"DTSTART;TZID=America/New_York:{day}T090000\nDURATION:PT30M\n"
    return f"BEGIN:VEVENT\nUID:{uuid.UUID(int=number)}\nSUMMARY:{_title(number)}\n{times}{rule}END:VEVENT"


# A file's opening, its rows and its end.
FORMATS: dict[str, tuple[str, Callable[[int], str], str]] = {
    "native.json": ("", lambda n: json.dumps({"id": f"n{n}", "title": _title(n), "due": str(_day(n))}), ""),
    "taskwarrior.json": ("", _taskwarrior, ""),
    "todo.txt": ("", lambda n: f"(B) {_title(n)} +work due:{_day(n)}", ""),
    "notes.md": ("", lambda n: f"- [ ] {_title(n)} 📅 {_day(n)}", ""),
    "todoist.csv": ("TYPE,CONTENT,PRIORITY,DATE", lambda n: f"task,{_title(n)},4,{_day(n)}", ""),
    "ticktick.csv": ("Folder Name,List Name,Title,Due Date", lambda n: f",Work,{_title(n)},{_day(n)}", ""),
    "sheet.csv": ("Task,Due", lambda n: f"{_title(n)},{_day(n):%d/%m/%Y}", ""),
    "calendar.ics": ("BEGIN:VCALENDAR", _event, "END:VCALENDAR"),
}


def _write(folder: Path, name: str, numbers: range) -> Path:
    opening, row, end = FORMATS[name]
    path = folder / name
    path.write_text("\n".join([opening, *map(row, numbers), end]), encoding="utf-8")
    return path


def _timed(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _imports(name: str, size: int) -> tuple[float, float, int]:
    """Seconds to import, seconds to import again in reverse order, and the bytes of the export."""
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "db"))) as store:

        def read(path: Path, outcome: str) -> None:
            count = getattr(import_files(store, "user", [path], now=NOW), outcome)
            if count != size:
                raise SystemExit(f"{name}: {count} {outcome}, not {size}")

        first = _timed(partial(read, _write(Path(folder), name, range(size)), "added"))
        again = _timed(partial(read, _write(Path(folder), name, range(size)[::-1]), "unchanged"))
        return first, again, len(json.dumps(export_context(store, "user")))


def _planning(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "db"))) as store:
        path = str(_write(Path(folder), "calendar.ics", range(size)))
        importing = _timed(lambda: links.add(store, "user", [path], now=NOW))

        def sixty_days() -> None:
            with store.reading("user") as records:
                events = records.models("event", Event)
            expand(events, NOW.date(), NOW.date() + dt.timedelta(days=60), Settings())

        checking, expanding = (
            _timed(lambda: Refresher(store, Config.from_env()).run("user", now=NOW)),
            _timed(sixty_days),
        )
    print(f"\nA linked calendar of {size:,} events took {importing:.2f} s to import. As a share of that:")
    print(f"  finding it unchanged {checking / importing:.1%}")
    print(f"  loading it and expanding 60 days {expanding / importing:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=100_000, help="the larger size; the smaller is a tenth")
    parser.add_argument("formats", nargs="*", help=f"default: {' '.join(FORMATS)}")
    given = parser.parse_args()
    print(f"Cost of a task at {given.tasks:,} against {given.tasks // 10:,}; 1.00 is linear.")
    print(f"{'file':18}{'import':>8}{'re-sorted':>11}{'seconds':>9}{'export MB':>11}")
    for name in given.formats or FORMATS:
        _imports(name, 100)
        small, large = _imports(name, given.tasks // 10), _imports(name, given.tasks)
        first, again = (large[part] / small[part] / 10 for part in (0, 1))
        print(f"{name:18}{first:8.2f}{again:11.2f}{large[0]:9.1f}{large[2] / 2**20:11.1f}", flush=True)
    _planning(5_000)


if __name__ == "__main__":
    main()
