"""Recorded turns and their replays, in words."""

import json
from itertools import count
from typing import Any

from daydraft.cli.terminal import clean, plain, say
from daydraft.cli.views.formatter import join_parts
from daydraft.cli.views.layout import Lines, Row, padded
from daydraft.domain.models.values import Json, Language
from daydraft.domain.time.clock import local
from daydraft.language.model import Answer
from daydraft.runner.history import RunRecord
from daydraft.tracing.diff import Difference
from daydraft.tracing.records import NodeRecord, Record

_NODE_WIDTH = 17
_LONGEST_VALUE = 300


def listing(drafts: list[Json], runs: list[RunRecord], language: Language) -> Lines:
    for draft in drafts:
        yield Row(
            f"{draft['date']}  ", plain(draft["id"]), plain(say(language, "trace.list.turns", **draft), "dim")
        )
    for run in runs:
        yield Row(
            f"{run.started:%Y-%m-%d}  ", plain(f"{run.id}  {run.goal[:60]}"), plain(run.exit or "", "dim")
        )
    if not (drafts or runs):
        yield plain(say(language, "trace.error.nothing"))


def turns(numbered: dict[int, Record], language: Language) -> Lines:
    first = next(iter(numbered.values()))
    yield Row(
        "", plain(say(language, "trace.draft", id=first.request.session_id, date=first.snapshot.date), "bold")
    )
    for number, record in numbered.items():
        yield ""
        yield _heading(number, record, "")
        answers, rounds = iter(record.answers), count(1)
        for step in record.steps:
            answer = next(answers, None) if step.node in ("rank", "revise") else None
            lines = _lookups(record, next(rounds)) if step.node == "look_up" else None
            yield from _node(
                step.node, lines or _node_summary(step, record, answer, language), f"{step.ms:.0f} ms"
            )
        yield from _node("emit_cards", _outcome(record, language), "")


def replayed(number: int, record: Record, differences: list[Difference], language: Language) -> Lines:
    yield _heading(
        number, record, say(language, "trace.replay.differs" if differences else "trace.replay.same")
    )
    for difference in differences:
        yield Row("   ", plain(difference.path))
        if difference.recorded is not None:
            yield Row("     - ", plain(_value(difference.recorded), "red"))
        if difference.replayed is not None:
            yield Row("     + ", plain(_value(difference.replayed), "green"))


def _heading(number: int, record: Record, verdict: str) -> Row:
    turn = record.request.turn
    subject = turn.text or " ".join(turn.card_ids) or turn.task_id or ""
    return Row(f"{number}. ", plain(f"{turn.action} {subject}", "bold"), plain(verdict))


def _node(name: str, lines: list[str], tail: str) -> Lines:
    for at, line in enumerate(filter(None, lines)):
        lead = plain("   " + padded("" if at else clean(name), _NODE_WIDTH), "cyan")
        yield Row(lead, plain(line), plain("" if at else tail, "dim"))


def _lookups(record: Record, round_: int) -> list[str]:
    made = (lookup for lookup in record.lookups if lookup.round == round_)
    return [f"{it.call.name} {_value(it.call.arguments)} → {_value(it.result)}" for it in made]


def _node_summary(step: NodeRecord, record: Record, answer: Answer | None, language: Language) -> list[str]:
    request, snapshot = record.request, record.snapshot
    if answer:
        spent = say(language, "trace.node.asked", model=record.model or "?", **dict(answer.usage))
        return [spent, answer.failure or _value(answer.data or [call.name for call in answer.calls])]
    match step.node:
        case "read_turn":
            now = local(request.now, snapshot.settings).isoformat(timespec="seconds")
            traced = step.trace_id and say(language, "trace.node.traced", id=step.trace_id)
            return [now, say(language, "trace.node.request", id=request.request_id), traced or ""]
        case "collect_context":
            counts = {
                name: len(getattr(snapshot, name)) for name in ("tasks", "events", "templates", "goals")
            }
            key = (
                "trace.node.inline"
                if request.inline
                else "trace.node.store"
                if snapshot.whole
                else "trace.node.partial"
            )
            return [say(language, key, **counts)]
        case "pool_candidates":
            held = step.held and say(language, "trace.node.held", counts=_counts(step.held))
            return [_counts(step.offered) or say(language, "trace.node.no_candidates"), held or ""]
        case "check_revision" if step.problems:
            return [say(language, "trace.node.sent_back"), *step.problems]
        case "check_revision" | "rank":
            return [say(language, f"trace.node.by_{record.result.engine}")]
        case "revise":
            return [say(language, "trace.node.no_model")]
    return [request.turn.action]


def _outcome(record: Record, language: Language) -> list[str]:
    result = record.result
    writes = [
        say(language, "trace.node.write", op=write.op, id=write.task_id, fields=_value(write.fields))
        for write in result.task_writes
    ]
    return [
        say(language, "trace.node.revision", revision=result.revision, **dict(result.capacity)),
        *(change.message or f"{change.kind} {change.title}" for change in result.changes),
        *writes,
        *(f"! {notice.code}: {notice.message}" for notice in (*result.warnings, result.error) if notice),
        result.reply or "",
        result.explanation.reason if result.explanation else "",
    ]


def _counts(counts: dict[str, int]) -> str:
    return join_parts(*(f"{name} {count}" for name, count in counts.items()))


def _value(value: Any) -> str:
    if isinstance(value, dict) and "title" in value and "reason" in value:
        value = join_parts(
            *(str(value[name]) for name in ("id", "status", "slot", "code", "reason") if name in value)
        )
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
