"""Fills the resident's imports and caches by living a sample day, and resets those that hold a setting."""

import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import tzlocal
from langsmith import utils as langsmith_utils

from daydraft.cli import app
from daydraft.cli.resident.client import OWN_PROCESS
from daydraft.config import Config

_AFTER_THE_DEMO = (["add", "buy stamps tomorrow"], ["plan"], ["accept", "1", "--json"], ["today"], ["list"])
# The clients of the model, PostgreSQL and CalDAV would add 45 MB, and each waits for a network anyway.
_SLOW_IMPORTS = (
    "daydraft.sources.importing",
    "daydraft.sources.sync.connectors.markdown",
    "daydraft.sources.sync.connectors.taskwarrior",
)
_NOTE = "- [ ] 09:00 - 10:00 Read [[a note]] #home 🔁 every week 📅 2026-01-05\n"


def warm_up() -> None:
    for name in app.COMMANDS.keys() - OWN_PROCESS:
        app.load(name)
    for module in _SLOW_IMPORTS:
        import_module(module)
    with tempfile.TemporaryDirectory(prefix="daydraft-warm-up-") as folder:
        config = Config.from_env({"DAYDRAFT_DB": f"{folder}/daydraft.db"})
        for arguments in (["demo", "--language", "en"], ["demo", "--language", "zh"], *_AFTER_THE_DEMO):
            app.run(arguments, config)
        # Otherwise each command that finds a link changed would load the readers and their tables.
        (vault := Path(folder, "vault")).mkdir()
        for day, arguments in ((1, ["link", str(vault)]), (2, ["plan"])):
            (vault / f"2026-01-0{day}.md").write_text(_NOTE, encoding="utf-8")
            app.run(arguments, config)


def forget_environment() -> None:
    """Clear what libraries remember of the resident's own environment."""
    for cached in vars(langsmith_utils).values():
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()
    with suppress(Exception):  # A bad TZ is reported when the zone is needed.
        tzlocal.reload_localzone()
