"""The day as a checklist."""

import math
import re
from collections.abc import Container, Mapping

from rich.cells import cell_len
from rich.text import Text

from daydraft.cli.terminal import clean, plain, say
from daydraft.cli.views import draft
from daydraft.cli.views.formatter import Formatter, join_parts
from daydraft.cli.views.layout import Lines, Row, padded, section, widest
from daydraft.domain.explain.checklist import Checklist
from daydraft.domain.models.living_plan import MARKS, LivingPlan, Progress
from daydraft.domain.models.timetable import Block
from daydraft.state.result import Result

_UNDECIDED_NAMED = 3
_COLOURS: dict[Progress, str] = {"todo": "", "doing": "cyan", "done": "green", "blocked": "red"}


def checklist(result: Result, fmt: Formatter) -> Lines:
    day = result.checklist or Checklist(plan=LivingPlan())
    yield draft.heading(result, fmt, plain(_summary(day, fmt), "dim"))
    yield ""
    times = {card.id: draft.clock_times(card.id, result, fmt) for card in result.cards}
    times |= {
        card.id: [fmt("timeline.no_time")]
        for card in result.cards
        if draft.has_no_time(card, result) and card.date >= fmt.today
    }
    times |= {id_: [fmt.span(block) for block in blocks] for id_, blocks in _under_way(result).items()}
    yield from _steps(
        _in_clock_order(day.plan, result), fmt, {card.id for card in result.cards if card.guessed}, times
    )
    if not day.plan.steps:
        yield Row("  ", fmt.text("today.empty", "dim"))
    yield from section([Row("", plain(line)) for line in day.review])
    if day.closed:
        return

    # A card that was snoozed, or whose task is gone, must not leave the checklist without a word.
    news = {change.card_id for change in result.changes}
    if gone := [c for c in result.cards if c.status == "dismissed" and c.note and c.id not in news]:
        names = fmt.listed([draft.with_note(card) for card in gone])
        yield from section([fmt.line("draft.dismissed", "dim", cards=names)])
    editable = [card for card in result.cards if card.status == "editable"]
    proposed = [card for card in editable if card.replanned]
    if proposed:
        yield from section([fmt.line("today.proposed", "bold")])
        yield from draft.cards(proposed, result, fmt, reasons=True)
    if waiting := [card for card in editable if not card.replanned]:
        few = len(waiting) <= _UNDECIDED_NAMED
        names = fmt.listed([draft.number(card.id) + f" {card.title}" * few for card in waiting])
        key = "today.undecided" if few else "today.undecided_many"
        yield from section([fmt.line(key, "dim", cards=names)])


def history(versions: list[LivingPlan], fmt: Formatter) -> Lines:
    for place, plan in enumerate(versions):
        yield from [""] * bool(place)
        yield fmt.line("today.version", "bold", version=plan.version)
        yield from _steps(plan, fmt)
    if not versions:
        yield fmt.line("today.empty", "dim")


def _under_way(result: Result) -> dict[str, list[Block]]:
    """The blocks of the tasks that are under way without a card, by task id."""
    items = (item for item in result.locked if not item.start)
    return {item.task_id: item.blocks_in(result.timeline) for item in items if item.task_id}


def _in_clock_order(plan: LivingPlan, result: Result) -> LivingPlan:
    """Blocks may have moved with the clock since the last turn. A step with no time keeps its place."""
    starts = {item.task_id or f"@{n}": item.start for n, item in enumerate(result.locked) if item.start}
    starts |= {block.card_id: block.start for block in reversed(result.timeline) if block.card_id}
    starts |= {id_: blocks[0].start for id_, blocks in _under_way(result).items() if blocks}
    places, latest = {}, 0.0
    for step in plan.steps:
        places[step.id] = latest = starts[step.id].timestamp() if step.id in starts else latest
    places |= {card.id: math.inf for card in result.cards if draft.has_no_time(card, result)}
    return LivingPlan(version=plan.version, steps=tuple(sorted(plan.steps, key=lambda step: places[step.id])))


def _summary(day: Checklist, fmt: Formatter) -> str:
    if day.closed:
        return fmt("today.closed")
    return join_parts(
        day.minutes_to_do and fmt("today.to_do", length=fmt.length(day.minutes_to_do)),
        fmt("today.free", length=fmt.length(day.minutes_free)),
        day.minutes_to_do and day.likely_finish and fmt("today.finish", time=fmt.time(day.likely_finish)),
    )


def _steps(
    plan: LivingPlan,
    fmt: Formatter,
    guessed: Container[str] = (),
    times: Mapping[str, list[str]] | None = None,
) -> Lines:
    slots = say.entry(fmt.language, "slot")
    labels = [
        "" if step.id[:1] == "@" else re.sub(r"^c(?=\d+$)", "", clean(step.id))[:8] for step in plan.steps
    ]
    spans = times or {}
    whens = [clean((spans.get(step.id) or [slots.get(step.when, step.when or "")])[0]) for step in plan.steps]
    lengths = [
        "~" * (step.id in guessed) + fmt.length(step.minutes) if step.minutes else "" for step in plan.steps
    ]
    for step, label, when, length in zip(plan.steps, labels, whens, lengths, strict=True):
        colour = _COLOURS[step.status]
        name = padded(label, widest(labels), right=True)
        lead = Text.assemble("  ", (MARKS[step.status], colour), " ", (name, "bold cyan"), "  ")
        title = Text.assemble((clean(step.title), {"done": "dim", "doing": "bold"}.get(step.status, "")))
        if step.replanned and step.status != "done":
            title.append(f"  {fmt('today.replanned')}", "dim")
        tail = f"{padded(when, widest(whens))}  {padded(length, widest(lengths), right=True)}"
        yield Row(lead, title, plain(tail, "dim"))
        for span in spans.get(step.id, [])[1:]:
            yield Row("", Text(), plain(padded(span, cell_len(tail)), "dim"))
        if step.note:
            yield Row(" " * lead.cell_len, plain(step.note, "red" if step.status == "blocked" else "dim"))
