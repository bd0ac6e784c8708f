"""Store what only a native file has: its own ids, settings, templates, plans and history."""

import re
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, RootModel

from daydraft.domain.models.context import Context
from daydraft.domain.models.tasks import LongTermPlan, Template
from daydraft.domain.models.values import Json, compact
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.report import Format, ImportReport, Touched
from daydraft.sources.sync import origins
from daydraft.sources.sync.origins import Origin, OriginIndex
from daydraft.sources.sync.threeway import merged
from daydraft.store import Records
from daydraft.store.records import P

_SEEN = "imported"
_COUNTED_ID = re.compile(r"[A-Za-z]?\d{1,6}")


def keep_ids(
    records: Records, parsed: ParsedSource, incoming: list[Origin], known: OriginIndex
) -> list[Origin | None]:
    """Each keeps its id, unless that is a counted one (t1) which plainly names something else here."""
    own = {(o.kind, o.uid): o for o in known.by_place[known.place] if o.uid}
    by_name = {(origin.kind, origin.uid, origin.name): origin for origin in known.origins if origin.uid}
    own = {(a.kind, a.uid): o for a in incoming if (o := by_name.get((a.kind, a.uid, a.name)))} | own
    by_id = {(origin.kind, origin.id): origin for origin in known.origins}
    wanted = [new.uid for new in incoming if new.kind == "task"]
    titles = {
        "task": {id_: task.title for id_, task in records.tasks_by_id(wanted).items()},
        "event": {id_: event.get("title", "") for id_, event in records.documents("event").items()},
    }
    clashing = {
        kind: _clashing_ids({a.uid: a.name for a in incoming if a.kind == kind}, stored)
        for kind, stored in titles.items()
    }
    taken, repeats = set(wanted), Counter[str]()
    for new in incoming:
        if origin := own.get((new.kind, new.uid)):
            new.id = origin.id
        elif new.uid and new.uid not in clashing[new.kind]:
            new.id = new.uid
        elif new.kind == "event":
            new.id = f"e{new.scope}"
        else:
            while (id_ := records.new_task_ids(1)[0]) in taken:
                pass
            new.id = id_
            parsed.warn(None, "id_taken", new.seen["title"], old=new.uid, new=id_)
        if new.kind == "event":
            # Nothing says that events' ids differ.
            repeats[new.uid or new.id] += 1
            if (count := repeats[new.uid or new.id]) > 1:
                new.id, new.uid = f"{new.id[:240]}-{count}", ""
    return [by_id.get((new.kind, new.id)) for new in incoming]


def overlay(stored: P, given: P) -> P:
    """Only what the file states replaces what is stored."""
    return stored.model_validate(compact(stored) | given.model_dump(mode="json", exclude_unset=True))


def restore(records: Records, parsed: ParsedSource, context: Context, report: ImportReport) -> None:
    _restore_profile(records, "settings", context.settings, report)
    _restore_profile(records, "user_preferences", context.user_preferences, report)
    _restore_profile(records, "private_manual", context.private_manual, report)
    _restore_documents(records, parsed, "template", context.templates, report)
    _restore_documents(records, parsed, "plan", context.long_term_plans, report)
    if context.history:
        decided = {(outcome.date, outcome.key) for outcome in records.outcomes()}
        records.put_outcomes(o for o in context.history if (o.date, o.key) not in decided)
    if parsed.origins:
        _restore_origins(records, parsed, context)


class _OriginGroup(BaseModel):
    format: Format
    places: list[str]
    items: list[Json]


def _restore_origins(records: Records, parsed: ParsedSource, context: Context) -> None:
    """Runs after the file's tasks and events are stored, since some may have been given other ids."""
    stored, implied = origins.load(records), origins.implied_by(context)
    ids = {(str(origin.kind), origin.uid): origin.id for origin in stored if origin.format == "native"}
    restored = {}
    for group in parsed.validated(None, RootModel[list[_OriginGroup]], parsed.origins).root:
        for entry in group.items:
            if (key := (str(entry.get("kind", "task")), str(entry.get("id")))) in implied:
                values = implied[key] | entry | {"id": ids.get(key, key[1])}
                origin = parsed.validated(None, Origin, values | group.model_dump(exclude={"items"}))
                restored[origin.key] = origin
    for origin in stored:
        restored.pop(origin.key, None)
    records.put_documents(origins.KIND, restored)


def _restore_profile(records: Records, name: str, given: P, report: ImportReport) -> None:
    stored = records.profile(type(given))
    value = overlay(stored, given)
    if fields := [key for key, item in value if item != getattr(stored, key, None)]:
        records.put_profile(value)
        report.count(Touched(id=name, title=name, kind="profile", change="updated", fields=fields))


def _restore_documents(
    records: Records,
    parsed: ParsedSource,
    kind: str,
    given: Sequence[Template | LongTermPlan],
    report: ImportReport,
) -> None:
    stored, seen = records.documents(kind), records.documents(_SEEN)
    clashing = _clashing_ids({one.id: one.title for one in given}, {k: v["title"] for k, v in stored.items()})
    for one in given:
        id_ = one.id
        if id_ in clashing and seen.get(f"{kind}:{id_}", {}).get("file") != parsed.name:
            names = (f"{one.id}-{n}" for n in range(2, len(stored) + 3))
            id_ = next(name for name in names if stored.get(name, {"title": one.title})["title"] == one.title)
            parsed.warn(None, "id_taken", one.title, old=one.id, new=id_)
        now, here, last = compact(one) | {"id": id_}, stored.get(id_), seen.get(f"{kind}:{id_}")
        value: BaseModel = one.model_validate(
            _merged_plan(last["values"], now, here) if last and here else now
        )
        records.put_documents(_SEEN, {f"{kind}:{id_}": {"file": parsed.name, "values": now}})
        if here and one.model_validate(here) == value:
            report.unchanged += 1
        else:
            records.put_documents(kind, {id_: value})
            report.count(Touched(id=id_, title=one.title, kind=kind, change="updated" if here else "added"))


def _merged_plan(seen: Json, now: Json, here: Json) -> Json:
    values = merged(seen, now, here)
    if seen.get("steps") != now.get("steps"):
        was, mine = ({step["id"]: step for step in plan.get("steps", ())} for plan in (seen, here))
        steps = {step["id"]: step for step in now.get("steps", ())}
        values["steps"] = [
            merged(was[id_], step, mine[id_]) if id_ in was and id_ in mine else step
            for id_, step in steps.items()
        ] + [step for id_, step in mine.items() if id_ not in was and id_ not in steps]
    return values


def _clashing_ids(given: dict[str, str], stored: dict[str, str]) -> set[str]:
    """Ids that both have, for different things. Where most agree, the rest were merely renamed."""
    from rapidfuzz.fuzz import token_set_ratio

    pairs = {
        id_: (origins.name_of(given[id_]), origins.name_of(stored[id_])) for id_ in given if id_ in stored
    }
    differing = [id_ for id_, (theirs, ours) in pairs.items() if theirs != ours]
    if 2 * len(differing) < len(pairs):
        return set()
    return {id_ for id_ in differing if _COUNTED_ID.fullmatch(id_) and token_set_ratio(*pairs[id_]) < 90}
