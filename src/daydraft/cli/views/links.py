"""Each link's state, and what a sync sent and received."""

from rich.console import RenderableType
from rich.padding import Padding

from daydraft.cli.terminal import plain
from daydraft.cli.views.imports import finished_here, titled_list, touched_line
from daydraft.domain.models.values import Language
from daydraft.sources.report import format_name, say
from daydraft.sources.sync import links

_ROLES = ("write", "new_tasks", "daily_note", "blocks")


def link(one: links.Link, language: Language) -> list[RenderableType]:
    values = {"number": one.number, "name": one.name, "date": one.read_on}
    lines: list[RenderableType] = [
        plain(say(language, "view.link", format=format_name(one.format, language), **values))
    ]
    if one.write:
        words = [say(language, f"view.roles.{role}") for role in _ROLES if getattr(one, role)]
        if one.waiting or one.state == "in_step":
            words.append(say(language, "view.waiting" if one.waiting else "view.in_step", count=one.waiting))
        lines.append(_indented(" · ".join(words), "dim"))
    lines += [_indented(one.error, "red")] if one.error else []
    lines += [_indented(conflict.message, "yellow") for conflict in one.conflicts]
    return [*lines, *finished_here(one.finished_here, language)]


def synced(result: links.SyncReport, language: Language) -> list[RenderableType]:
    lines: list[RenderableType] = []
    for one in result.links:
        lines += link(one, language)
        for sent in one.sent:
            heading = " ".join(filter(None, (sent.task_id, sent.title, f"→ {sent.where}")))
            lines.append(_indented(heading, "bold"))
            lines += [_indented(f"- {line}", "red", 5) for line in sent.before]
            lines += [_indented(f"+ {line}", "green", 5) for line in sent.after]
        for change in ("added", "updated", "closed"):
            own = [touched_line(touched) for touched in one.received if touched.change == change]
            part = titled_list(say(language, f"view.received.{change}"), own, len(own), language)
            lines += [Padding(line, (0, 0, 0, 3), expand=False) for line in part]
    lines += [] if result.links else [plain(say(language, "view.no_links"))]
    return [*lines, *[plain(say(language, "view.dry_run"), "yellow")] * result.dry_run]


def _indented(text: str, style: str, depth: int = 3) -> RenderableType:
    return Padding(plain(text, style), (0, 0, 0, depth), expand=False)
