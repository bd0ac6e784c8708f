"""The file formats. A reader fills a `ParsedSource` and knows nothing of the store.

To add a format, write a module here and list it in `FORMATS`. The module has either

    def matches(text: str) -> bool                            # is this text certainly in the format?
    def read(text: str, parsed: ParsedSource) -> None         # call parsed.add_task for each task

or, if the format is a table (CSV or xlsx),

    def is_header(cells: list[str]) -> bool
    def read_table(table: Table, parsed: ParsedSource) -> None

`todotxt.py` and `ticktick.py` are short examples. `sources/parsing` has readers for dates, durations and
repeats. Markdown, todo.txt and plain sheets have no sure sign, so `sources/reading.py` weighs them last.
`matches` wins over a file's suffix, so keep it strict. A folder is searched only for .md and .ics files.
"""

from importlib import import_module
from types import ModuleType

FORMATS = {
    "native": "Daydraft",
    "taskwarrior": "Taskwarrior",
    "todotxt": "todo.txt",
    "markdown": "Markdown",
    "todoist": "Todoist",
    "ticktick": "TickTick",
    "ics": "iCalendar",
    "sheet": "CSV and xlsx",
}
"""Each module's name, which is also its `--format`, and its name in the help and in reports."""


def reader(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
