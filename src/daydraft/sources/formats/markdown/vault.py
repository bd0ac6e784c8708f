"""A vault's own settings, and which of its files are not the user's work."""

import glob
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources import places
from daydraft.sources.formats.markdown.lines import Note, read_note
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.text import decode
from daydraft.sources.parsing.vocabulary import fold

_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d{8}|_conflict-\d{8}|[(（][^()]*(conflicted copy|case conflict|selective sync conflict"
    r"|konflikt stehende kopie|copie en conflit|copia en conflicto|冲突副本|衝突的複本)",
    re.IGNORECASE,
)
_STATUS_TYPES = {
    "TODO": "todo",
    "IN_PROGRESS": "in_progress",
    "DONE": "completed",
    "CANCELLED": "abandoned",
    "NON_TASK": "not_a_task",
}
_BACKUPS = ("logseq/bak", "logseq/version-files")


class Vault:
    """Obsidian's settings in the folder or above it. A folder with none gets the defaults."""

    def __init__(self, folder: Path, parsed: ParsedSource) -> None:
        self._parsed, folder = parsed, folder.resolve()
        self._root = places.vault_root(folder)
        self._prefix = "".join(f"{part}/" for part in folder.relative_to(self._root).parts)
        self._folder = folder
        files = {name: self._load(name) for name in places.VAULT_SETTINGS}
        app, templates, daily, templater, periodic, tasks = files.values()
        periods = [one for one in periodic.values() if isinstance(one, dict)]
        own_daily = _table(periodic.get("daily"))
        daily = own_daily if own_daily.get("enabled") else daily
        self.daily_format = str(daily.get("format") or "")[:100]
        self.daily_folder = self._root / str(daily.get("folder") or "").strip(" /") if daily else folder
        self.has_daily_template = bool(daily.get("template"))
        named = [templates.get("folder"), templater.get("templates_folder")]
        self._templates = list(_paths(*named, *(one.get("template") for one in (daily, *periods))))
        ignored = app.get("userIgnoreFilters")
        self._ignored = [*_BACKUPS, *_paths(*(ignored if isinstance(ignored, list) else ()))]
        self.task_filter = str(tasks.get("globalFilter") or "").strip()
        custom = _table(tasks.get("statusSettings")).get("customStatuses")
        statuses = map(_table, custom if isinstance(custom, list) else ())
        # The plugin's ready-made lists type every mark as TODO, so that type overrules nothing.
        self.marks = {
            str(one.get("symbol")): _STATUS_TYPES[kind]
            for one in statuses
            if (kind := str(one.get("type"))) in _STATUS_TYPES and kind != "TODO"
        }
        self.template_lines = self._lines_of(str(daily.get("template") or ""))

    @property
    def stamp(self) -> str:
        """Changes when the settings would make any note read differently."""
        rules = (self._templates, self._ignored, self.marks, sorted(self.template_lines))
        return repr((self.daily_format, self.task_filter, *rules))

    def path_of(self, name: str) -> str:
        """A file's path in the vault, or with the folder's own name: that may be a year."""
        return (self._prefix or f"{self._folder.name}/") + name

    def reason_to_skip(self, name: str) -> str | None:
        path = (self._prefix + name).casefold()
        if _CONFLICT_COPY.search(name):
            return "conflict_copy"
        if any(_is_under(path, folder) for folder in self._templates):
            return "template"
        if any(_is_under(path, folder) for folder in self._ignored):
            return "excluded"
        for given in self._parsed.options.exclude:
            with suppress(OSError, RuntimeError, ValueError):
                given = (
                    Path(given).expanduser().resolve().relative_to(self._folder).as_posix()
                    if given[:1] in "/~"
                    else given
                )
            pattern = given.replace("\\", "/").removeprefix("./").strip("/").casefold()
            if any(
                fnmatchcase(f"/{path}", f"*/{one}{end}")
                for one in (pattern, glob.escape(pattern))
                for end in ("", "/*", ".md")
            ):
                return "excluded"
        return None

    def _load(self, name: str) -> dict[str, Any]:
        path = self._root / ".obsidian" / name
        try:
            return _table(json.loads(places.read_bytes(path))) if path.is_file() else {}
        except (ValueError, RecursionError):
            self._parsed.file = str(path)
            self._parsed.warn(None, "vault_settings")
            return {}

    def _lines_of(self, template: str) -> set[str]:
        """The titles that the daily template puts into every note."""
        scratch = ParsedSource(template, self._parsed.settings, self._parsed.now)
        path = self._root / f"{template.strip('/').removesuffix('.md')}.md"
        with suppress(DaydraftError, ValueError):
            if template and path.is_file():
                read_note(decode(places.read_bytes(path)) or "", Note(day=scratch.today), scratch)
        return {fold(item.record.title) for item in scratch.items}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _paths(*values: object) -> Iterator[str]:
    return (path for value in values if isinstance(value, str) and (path := value.strip(" /").casefold()))


def _is_under(path: str, folder: str) -> bool:
    return path in (folder, f"{folder}.md") or path.startswith(f"{folder}/")
