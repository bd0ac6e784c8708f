"""What one new note adds to a plan over a linked vault.

Half the notes are daily notes, which all hold one routine line and carry another over from the day before.
Times are by the clock, as medians of alternating runs, and the result is their ratio.
"""

import argparse
import datetime as dt
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from daydraft import Planner
from daydraft.sources.sync import links

NOW = dt.datetime(2026, 3, 23, 8, 30, tzinfo=dt.UTC)
COMMAND = Path(sys.executable).with_name("daydraft")
PROSE = "Some thoughts on the matter, with a [[link]] to another note.\n" * 20


def _write_vault(vault: Path, notes: int) -> None:
    for number in range(notes):
        lines = [f"- [x] Finish part {number}", f"- [{' x'[number % 4 > 0]}] Look into item {number}"]
        if number % 2:
            path = vault / "Daily" / f"{NOW.date() - dt.timedelta(days=number // 2 + 1)}.md"
            lines += ["- [x] Clear the inbox", f"- [ ] Look into item {number + 2}"]
        else:
            path = vault / f"Area {number % 40}" / f"Note {number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(PROSE + "\n".join(lines), encoding="utf-8")


def _seconds(work: Callable[[], object]) -> float:
    before = time.perf_counter()
    work()
    return time.perf_counter() - before


def _compare(name: str, plan: Callable[[], object], vault: Path, planner: Planner, runs: int) -> None:
    same, changed = [], []
    plan()
    for run in range(runs):
        same.append(_seconds(plan))
        title = f"New task {name} {run}"
        day = NOW.date() + dt.timedelta(days=len(list(vault.glob("Later/*"))))
        note = vault / (f"Later/{day}.md" if run % 2 else f"{title}.md")
        note.parent.mkdir(exist_ok=True)
        note.write_text(f"- [ ] Clear the inbox\n- [ ] {title}\n", encoding="utf-8")
        changed.append(_seconds(plan))
        with planner.store.reading(planner.user) as records:
            if records.newest_tasks(1)[0].title != title:
                raise SystemExit("the new note was not read")
    before, after = statistics.median(same), statistics.median(changed)
    print(f"{name:18}{before:11.3f}{after:11.3f}{after / before:8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5_000)
    parser.add_argument("--runs", type=int, default=6)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Planner(db := f"{folder}/db", model="", now=NOW) as planner:
        _write_vault(vault := Path(folder, "vault"), given.notes)
        report = links.add(planner.store, planner.user, [str(vault)], now=NOW)
        print(f"{given.notes:,} notes with {report.added:,} tasks. Seconds for a plan:")
        print(f"{'':18}{'no change':>11}{'new note':>11}{'ratio':>8}")
        own = {
            "DAYDRAFT_DB": db,
            "DAYDRAFT_NOW": NOW.isoformat(),
            "DAYDRAFT_MODEL": "",
            "XDG_RUNTIME_DIR": folder,
        }

        def command(resident: str, *words: str) -> None:
            environment = os.environ | own | {"DAYDRAFT_RESIDENT": resident}
            subprocess.run([COMMAND, *words], env=environment, check=True, capture_output=True)

        _compare("own process", partial(command, "0", "plan"), vault, planner, given.runs)
        try:
            command("1", "plan")
            time.sleep(15)  # the resident process starts in the background
            _compare("resident process", partial(command, "1", "plan"), vault, planner, 2 * given.runs)
        finally:
            command("1", "resident", "stop")
        _compare("Python API", lambda: planner.turn({"action": "plan"}), vault, planner, 2 * given.runs)


if __name__ == "__main__":
    main()
