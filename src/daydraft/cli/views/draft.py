"""A draft: its cards, what changed, and what to watch."""

import shlex

from rich.cells import cell_len
from rich.text import Text

from daydraft.cli.terminal import clean, plain, say
from daydraft.cli.views.formatter import Formatter, join_parts
from daydraft.cli.views.layout import Lines, Row, padded, section, widest
from daydraft.domain.models.cards import Card, Explanation, Locked
from daydraft.domain.time import clock
from daydraft.state.result import Result

_LEFT_OUT_NAMED = 3
# True all day and no news: worth reading with the whole draft, not after every command.
_SAID_ONCE = ("stale_overdue", "repeat_skipped", "after_hours")
_GUTTER = {"added": ("+", "green"), "updated": ("*", "yellow"), "reopened": ("*", "yellow")}


def draft(result: Result, fmt: Formatter, *, full: bool) -> Lines:
    """Unless `full`, what the user has just seen is left off: reasons show only on cards that changed."""
    yield load_heading(result, fmt)
    if full and result.wishes:
        yield fmt.line("draft.wishes", "dim", wishes=fmt("semicolon").join(result.wishes))
    if full and result.locked:
        yield ""
        yield from _locked(result.locked, fmt)

    shown = [card for card in result.cards if card.status != "dismissed"]
    yield ""
    yield from cards(shown, result, fmt, reasons=full)
    if not shown:
        yield Row("  ", fmt.text("draft.no_cards", "dim"))

    asides = []
    news = {change.card_id for change in result.changes}
    earlier = [card for card in result.cards if card.status == "dismissed" and card.id not in news]
    if dismissed := [with_note(card) for card in earlier]:
        asides.append(fmt("draft.dismissed", cards=fmt.listed(dismissed)))
    if full and result.left_out:
        titles = fmt.listed([left.title for left in result.left_out[:_LEFT_OUT_NAMED]])
        more = len(result.left_out) > _LEFT_OUT_NAMED
        asides.append(fmt("draft.left_out_more" if more else "draft.left_out", titles=titles))
    if any(card.guessed for card in shown) and full:
        asides.append(fmt("draft.guess"))
    yield from section([Row("", plain(aside, "dim")) for aside in asides])


def load_heading(result: Result, fmt: Formatter) -> Row:
    # Work under way counts here as it does in the checklist's heading.
    under_way = sum(item.minutes for item in result.locked if item.start is None)
    used, free = result.capacity.planned_minutes + under_way, result.capacity.available_minutes + under_way
    free = min(free, result.checklist.minutes_free) if under_way and result.checklist else free
    load = fmt("draft.load", planned=fmt.length(used), available=fmt.length(free))
    return heading(result, fmt, plain(load, "yellow" if used > free else "dim"))


def clock_times(card_id: str, result: Result, fmt: Formatter) -> list[str]:
    return [fmt.span(block) for block in result.timeline if block.card_id == card_id]


def has_no_time(card: Card, result: Result) -> bool:
    """It is still to do on this day, but the timetable has no block for it."""
    is_live = card.status != "dismissed" and card.progress == "todo" and card.date == result.date
    is_closed = bool(result.checklist and result.checklist.closed)
    return is_live and not is_closed and all(block.card_id != card.id for block in result.timeline)


def heading(result: Result, fmt: Formatter, summary: Text) -> Row:
    return Row(
        "", plain(join_parts(fmt.full_day(result.date or fmt.today), result.day_label), "bold"), summary
    )


def number(card_id: str) -> str:
    return card_id.removeprefix("c")


def cards(shown: list[Card], result: Result, fmt: Formatter, *, reasons: bool) -> Lines:
    touched = {} if _is_new(result) else {change.card_id: change.kind for change in result.changes}
    whens = [_when(card, result, fmt) for card in shown]
    lengths = ["~" * card.guessed + fmt.length(card.minutes) for card in shown]
    digits = widest([number(card.id) for card in shown])
    for card, when, length in zip(shown, whens, lengths, strict=True):
        gutter, colour = _GUTTER.get(touched.get(card.id, ""), (" ", ""))
        mark = ("✓", "green") if card.status == "accepted" else " "
        lead = Text.assemble(
            (gutter, colour), " ", (number(card.id).rjust(digits), "bold cyan"), " ", mark, " "
        )
        title = Text.assemble((clean(card.title), "strike" if card.progress == "done" else "bold"))
        if card.progress != "todo":
            title.append(f"  {fmt(f'progress.{card.progress}')}", "dim")
        elif card.priority != "medium":
            title.append(f"  {fmt(f'priority.{card.priority}')}", "red" if card.priority == "high" else "dim")
        tail = f"{padded(when, widest(whens))}  {padded(length, widest(lengths), right=True)}"
        yield Row(lead, title, plain(tail, colour))
        for span in clock_times(card.id, result, fmt)[1:]:
            yield Row("", Text(), plain(padded(span, cell_len(tail)), colour))
        if card.reason and (reasons or colour):
            yield Row(" " * lead.cell_len, plain(card.reason))


def with_note(card: Card) -> str:
    return f"{number(card.id)} {card.title}" + (f" ({card.note})" if card.note else "")


def changes(result: Result, fmt: Formatter) -> Lines:
    """A new card has its mark, and several acceptances need but one line."""
    accepted = [number(c.card_id) for c in result.changes if c.card_id and c.kind == "accepted"]
    said = [fmt("draft.accepted", cards=fmt.listed(accepted))] if len(accepted) > 1 else []
    silent: tuple[str, ...] = ("added", "accepted") if said else ("added",)
    if result.checklist and result.checklist.closed:
        # Suggestions that the late hour has shifted or pushed out are no news beside the review.
        silent += ("removed", "updated")
    # The warning says that it was done before this command.
    old = {id_ for notice in result.warnings if notice.code == "already_done" for id_ in notice.card_ids}
    news = [change for change in result.changes if not (change.kind == "done" and change.card_id in old)]
    said += [change.message for change in news if change.message and change.kind not in silent]
    yield from section([Row(Text("→ ", "green"), plain(message)) for message in said])


def reply(result: Result) -> list[Row]:
    return [Row("", plain(line)) for line in (result.reply or "").splitlines()]


def warnings(result: Result, fmt: Formatter, *, full: bool, at_prompt: bool, again: bool) -> Lines:
    """The planner's messages name no commands, so each is followed by what to type here.

    Those that an earlier turn gave are counted in one line, unless they are asked for `again`.
    """
    hints = say.entry(fmt.language, "hint") | (say.entry(fmt.language, "prompt.hint") if at_prompt else {})
    lines = []
    shown = [notice for notice in result.warnings if full or notice.code not in _SAID_ONCE]
    if any(notice.code == "over_capacity" for notice in shown):
        shown = [notice for notice in shown if notice.code != "does_not_fit"]
    old = [] if again else [notice for notice in shown if notice.repeated and notice.code != "empty_store"]
    for notice in (notice for notice in shown if notice not in old):
        lines.append(Row(Text("! ", "bold yellow"), plain(notice.message, "yellow")))
        numbers, task = " ".join(map(number, notice.card_ids)), next(iter(notice.task_ids), "TASK")
        hint = hints.pop(notice.code, "").format(cards=numbers or "CARD", task=shlex.quote(task))
        lines += [Row("  ", plain(line)) for line in hint.splitlines()]
    if old:
        names = say.entry(fmt.language, "still")
        kinds = dict.fromkeys(names.get(notice.code, names["other"]) for notice in old)
        command = "show" if at_prompt else "daydraft show"
        lines.append(
            Row(
                Text("! ", "yellow"),
                fmt.text("draft.still", "dim", kinds=fmt.listed(list(kinds)), command=command),
            )
        )
    yield from section(lines)


def left_out(result: Result, fmt: Formatter) -> Lines:
    if result.left_out:
        yield ""
        yield fmt.line("draft.left_out_heading", "bold")
    for left in result.left_out:
        yield Row("  ", plain(left.title), plain(left.task_id or "", "cyan"))
        yield Row("    ", plain(left.reason, "dim"))


def explanation(why: Explanation, fmt: Formatter) -> Lines:
    where = fmt("why.on_card", card=number(why.card_id)) if why.card_id else ""
    yield Row("", plain(why.title, "bold"), plain(where, "cyan"))
    yield Row("", plain(why.reason))
    yield from section([Row("  · ", plain(fact)) for fact in why.facts if fact != why.reason])
    if why.would_change:
        yield from section([fmt.line("why.would_change", "bold")])
        yield from (Row("  · ", plain(step)) for step in why.would_change)


def _is_new(result: Result) -> bool:
    """On a first draft every card is an addition, and marking them all would say nothing."""
    added = {change.card_id for change in result.changes if change.kind == "added"}
    return all(card.id in added for card in result.cards)


def _when(card: Card, result: Result, fmt: Formatter) -> str:
    if spans := clock_times(card.id, result, fmt):
        return spans[0]
    if has_no_time(card, result) and card.date >= fmt.today:
        return fmt("timeline.no_time")
    day = fmt.day(card.date) if card.date != result.date else ""
    if day and card.start:
        return fmt.moment(clock.at(card.date, card.start, fmt.settings))
    time = f"{card.start:%H:%M}" if card.start else fmt(f"slot.{card.slot}")
    return day if day and card.slot == "anytime" and not card.start else f"{day} {time}".strip()


def _locked(items: list[Locked], fmt: Formatter) -> Lines:
    spans = [
        fmt("timeline.all_day")
        if item.kind == "away"
        else "–".join(fmt.time(end) for end in (item.start, item.end) if end) or fmt("progress.doing")
        for item in items
    ]
    for item, span in zip(items, spans, strict=True):
        length = fmt.length(item.minutes) if item.minutes and not item.start else ""
        title = plain(item.title or fmt("draft.busy"), "dim")
        yield Row(Text(f"  {padded(span, widest(spans))}  ", "dim"), title, plain(length, "dim"))
