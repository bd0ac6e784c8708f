"""What one new note adds to a plan over a linked vault.

Half the notes are daily notes, which all hold one routine line and carry another over from the day before.
Times are processor time, as medians of alternating runs, and the result is their ratio.
"""

import argparse
import datetime as dt
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from daydraft import Planner
from daydraft.sources.sync import links

NOW = dt.datetime(2026, 3, 23, 8, 30, tzinfo=dt.UTC)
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
    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = used()
    work()
    return used() - before


def _compare(name: str, plan: Callable[[], object], vault: Path, planner: Planner, runs: int) -> None:
    same, changed = [], []
    plan()
    for run in range(runs):
        same.append(_seconds(plan))
        title = f"New task {name} {run}"
        note = vault / (f"Daily/{NOW.date()} {name} {run}.md" if run % 2 else f"{title}.md")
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
            "DAYDRAFT_RESIDENT": "0",
            "DAYDRAFT_MODEL": "",
        }
        command = [sys.executable, "-m", "daydraft", "plan", "--json"]

        def run_command() -> None:
            subprocess.run(command, env=os.environ | own, check=True, capture_output=True)

        _compare("own process", run_command, vault, planner, given.runs)
        _compare("warm process", lambda: planner.turn({"action": "plan"}), vault, planner, 2 * given.runs)


if __name__ == "__main__":
    main()
