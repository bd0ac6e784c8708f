"""Record what a release stores and offers, for every later version to be tested against.

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE/src python -m tests.compat.record_release VERSION

Run it once for each release. The files of a release never change.
"""

import gzip
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from tests.compat.surface import public_surface
from tests.support.cli import ok

RELEASES = Path(__file__).parent / "releases"
# A link stores its file's absolute path.
FOLDER = Path("/tmp/daydraft-release")
CLOCK = {"TZ": "Europe/Berlin", "DAYDRAFT_NOW": "2026-03-23T10:00", "LC_ALL": "C.UTF-8"}
TODO = "(A) Pay the rent due:2026-03-23 rec:+1m\nReturn the drill +house\n"
TUESDAY = ("--date", "2026-03-24")
QUERIES = (
    *(("show",), ("show", *TUESDAY), ("today",), ("list",), ("goal",), ("template",), ("config",)),
    *(("manual",), ("link",), ("token", "list"), ("trace", "--list"), ("export",)),
)


def live_a_morning():
    (FOLDER / "todo.txt").write_text(TODO)
    for command in (
        ("config", "timezone", "Europe/Berlin"),
        ("manual", "add", "No gym on Mondays."),
        ("add", "Write the tender", "--minutes", "240", "--due", "2026-03-25"),
        ("add", "给花浇水", "--minutes", "15", "--repeat", "FREQ=DAILY"),
        ("add", "Oil the hinges", "--minutes", "20"),
        ("goal", "add", "Learn Welsh", "Unit 1", "Unit 2"),
        ("template", "add", "Morning", "Clear the inbox", "--repeat", "FREQ=DAILY"),
        ("config", "holidays", "DE-BY"),
        ("away", "2026-03-27"),
        ("link", FOLDER / "todo.txt"),
        ("plan", "--no-input", *TUESDAY),
        ("plan", "--no-input", "buy stamps this afternoon"),
        ("accept", "Write the tender", "buy stamps", "Pay the rent"),
        ("dismiss", "Clear the inbox"),
        ("start", "Write the tender"),
        ("done", "buy stamps"),
    ):
        ok(*command)
    return ok("token", "create", "--label", "phone", "--json").json["token"]


def main(version):
    target = RELEASES / version
    target.mkdir(parents=True)
    FOLDER.mkdir()
    os.environ.update(CLOCK, DAYDRAFT_DB=str(FOLDER / "day.db"), LANGSMITH_TRACING="false")
    try:
        token = live_a_morning()
        answers = {" ".join(query): ok(*query, "--json").json for query in QUERIES}
        ok("trace", "--export", FOLDER / "trace.json")
        with closing(sqlite3.connect(FOLDER / "day.db")) as connection:
            connection.execute("VACUUM INTO ?", [str(FOLDER / "copy.db")])
        files = {
            "day.db": (FOLDER / "copy.db").read_bytes(),
            "trace.json": (FOLDER / "trace.json").read_bytes(),
            "answers.json": json.dumps(answers | {"token": token}).encode(),
            "surface.txt": "\n".join(sorted(public_surface())).encode(),
        }
        for name, content in files.items():
            (target / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
    finally:
        shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main(sys.argv[1])
