"""The timetable as a result shows it: blocks with their reasons, clashes, and what has no time."""

import datetime as dt
from itertools import combinations

from daydraft.domain.models.cards import Locked, Notice
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.timetable import Block
from daydraft.domain.schedule.blocks import Timetable, live_cards, minute_of, moment_of, under_way_id
from daydraft.domain.schedule.lunch import LUNCH
from daydraft.domain.schedule.packing import ERRAND, LONG_GAP, NEVER, Gap
from daydraft.domain.text.messages import duration, say
from daydraft.domain.time import hours

_MOST_CLASHES = 5


def timeline_of(draft: Draft, table: Timetable) -> list[Block]:
    blocks = [_of_locked(item, draft) for item in draft.locked if item.start]
    for item in (item for item in draft.locked if not item.start):
        pieces = table.layout.get(under_way_id(item.task_id), [])
        reason = say(draft.language, "block.under_way")
        blocks += [
            Block(
                title=item.title, kind="task", reason=reason, part=part, parts=len(pieces), **_times(p, draft)
            )
            for part, p in enumerate(pieces, 1)
        ]
    for card in live_cards(draft):
        pieces = table.layout.get(card.id, [])
        for part, piece in enumerate(pieces, 1):
            is_pinned = piece in table.pinned.get(card.id, ())
            block = Block(card_id=card.id, title=card.title, pinned=is_pinned, **_times(piece, draft))
            block.part, block.parts, block.reason = part, len(pieces), _reason(card, piece, draft, table)
            blocks.append(block)
    return sorted(blocks, key=lambda block: (block.start.timestamp(), block.end.timestamp()))


def background_of(draft: Draft, table: Timetable | None = None) -> list[Block]:
    """What shapes the day without being on its timeline: focus time, skipped meetings, time kept free."""
    blocks = [_of_locked(item, draft) for item in draft.set_aside]
    busy, away = (say(draft.language, f"block.{kind}") for kind in ("busy", "away"))
    for span in draft.all_wishes.busy:
        blocks.append(
            Block(title=span.title or busy, start=draft.at(span.start), end=draft.at(span.end), kind="busy")
        )
    for piece in table.layout.get(LUNCH, ()) if table else ():
        blocks.append(Block(title=say(draft.language, "block.lunch"), kind="busy", **_times(piece, draft)))
    for start, end in hours.away_spans(draft.date, draft.settings):
        blocks.append(Block(title=away, start=start, end=end, kind="away"))
    return sorted(blocks, key=lambda block: block.start.timestamp())


def clashes(draft: Draft, timeline: list[Block], now: dt.datetime) -> list[Notice]:
    """Things with a fixed time that overlap, unless that is over."""
    fixed = [block for block in timeline if block.pinned or block.meeting_id]
    fixed += [block for block in background_of(draft) if block.kind == "busy"]
    notices = []
    for one, other in combinations([block for block in fixed if block.end > now], 2):
        cards = tuple(block.card_id for block in (one, other) if block.card_id)
        is_expected = not cards and {one.kind, other.kind} & {"away", "busy"}
        if one.start < other.end and other.start < one.end and not is_expected:
            first, second = sorted((one, other), key=lambda block: not block.card_id)
            message = say(
                draft.language, "warn.clash", first=_named(first, draft), second=_named(second, draft)
            )
            notices.append(Notice(code="clash", message=message, card_ids=cards))
    return [] if draft.review else sorted(notices, key=lambda notice: not notice.card_ids)[:_MOST_CLASHES]


def unplaced(draft: Draft, table: Timetable, named: list[Notice]) -> list[Notice]:
    """Cards whose blocks are too short or end too late, unless one of the `named` warnings says so."""
    language, cards = draft.language, live_cards(draft)
    put_off = {id_ for notice in named if notice.code == "over_capacity" for id_ in notice.card_ids}
    short = {c.id: n for c in cards if (n := c.to_do - table.minutes(c.id)) > 0 and not draft.is_own_time(c)}
    notices = []
    if short.keys() - put_off:
        parts = (
            say(
                language,
                "warn.unplaced_card",
                number=c.id[1:],
                title=c.title,
                time=duration(language, short[c.id]),
            )
            for c in cards
            if c.id in short
        )
        message = say(language, "warn.unplaced", cards=say(language, "warn.comma").join(parts))
        notices.append(Notice(code="does_not_fit", message=message, card_ids=tuple(short)))
    at_risk = [notice for notice in named if notice.code == "deadline_at_risk"]
    for card in (card for card in cards if table.layout.get(card.id)):
        end = moment_of(table.layout[card.id][-1][1], draft)
        is_named = any(card.id in n.card_ids or (card.task_id and card.task_id == n.task_id) for n in at_risk)
        if card.finish_by and end > card.finish_by and not is_named:
            message = say(
                language,
                "warn.ends_late",
                title=card.title,
                end=f"{end:%H:%M}",
                due=f"{card.finish_by:%H:%M}",
            )
            notices.append(
                Notice(code="deadline_at_risk", message=message, task_id=card.task_id, card_ids=(card.id,))
            )
    return notices


def _of_locked(item: Locked, draft: Draft) -> Block:
    assert item.start and item.end
    first, last = hours.working_hours(draft.date, draft.settings)
    start, end = item.start, item.end
    if item.kind == "away" and start < last and first < end:
        start, end = max(start, first), min(end, last)
    reason = "changed" if item.id in draft.meeting_changes and item.kind in ("meeting", "task") else item.kind
    return Block(
        title=item.title,
        start=start,
        end=end,
        kind=item.kind,
        meeting_id=item.id or None,
        reason=say(draft.language, f"block.{reason}"),
    )


def _times(piece: Gap, draft: Draft) -> dict[str, dt.datetime]:
    return {"start": moment_of(piece[0], draft), "end": moment_of(piece[1], draft)}


def _named(block: Block, draft: Draft) -> str:
    title = block.title or say(draft.language, "block.busy")
    return say(
        draft.language, "warn.timed", title=title, start=f"{block.start:%H:%M}", end=f"{block.end:%H:%M}"
    )


def _reason(card: DraftCard, piece: Gap, draft: Draft, table: Timetable) -> str:
    def line(key: str, **values: object) -> str:
        return say(draft.language, f"block.{key}", **values)

    if piece in table.pinned.get(card.id, ()):
        return line("pinned" if card.id in draft.pins else "timed")
    if card.started:
        return line("under_way")
    job, facts = table.jobs[card.id], []
    if card.finish_by:
        is_in_time = piece[1] <= minute_of(card.finish_by)
        facts.append(line("deadline" if is_in_time else "late", time=f"{card.finish_by:%H:%M}"))
    others = [other for other in live_cards(draft) if table.layout.get(other.id)]
    facts += [line("after", title=other.title) for other in others if other.key in card.after][:1]
    facts += [line("before", title=other.title) for other in others if card.key in other.after][:1]
    focus = [item for item in draft.set_aside if item.kind == "focus" and item.start and item.end]
    if any(i.start and i.end and minute_of(i.start) <= piece[0] < minute_of(i.end) for i in focus):
        facts.append(line("in_focus"))
    elif job.window and card.slot != "anytime" and not card.slot_follows_block:
        key = "slot" if job.window[0] <= piece[0] < job.window[1] else "slot_full"
        facts.append(line(key, slot=say(draft.language, f"in_slot.{card.slot}")))
    if len(table.layout[card.id]) > 1:
        facts.append(line("split"))
    gap = next((end - start for start, end in table.gaps if start <= piece[0] < end), NEVER)
    if not facts and job.minutes > ERRAND and gap >= LONG_GAP and len(table.gaps) > 1:
        facts.append(line("long_gap", time=duration(draft.language, job.minutes)))
    elif not facts:
        facts.append(
            line("short_gap" if gap < LONG_GAP else "errand" if job.minutes <= ERRAND else "in_order")
        )
    text = say(draft.language, "fact.separator").join(facts)
    return text[:1].upper() + text[1:]
