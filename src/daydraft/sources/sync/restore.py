"""Store what only a native file has: its own ids, settings, templates, plans and history."""

import re
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from daydraft.domain.models.context import Context
from daydraft.domain.models.tasks import LongTermPlan, Template
from daydraft.domain.models.values import Json, compact
from daydraft.sources.export.drafts import restore_drafts
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.report import ImportReport, Touched
from daydraft.sources.sync import folder_index, origins
from daydraft.sources.sync.deletions import Deletions, step_of
from daydraft.sources.sync.export_merge import with_edits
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
    """Runs after the file's tasks and events are stored, since some may have been given other ids."""
    # An export whose tasks were all new here is another store's, and brings its settings along.
    is_new_store = bool(context.tasks) and all(("task", task.id) in records.changed for task in context.tasks)
    is_new_store = is_new_store and not any(
        row.before for (kind, _), row in records.changed.items() if kind == "task"
    )
    _restore_profile(records, parsed, "settings", context.settings, report, is_new_store)
    _restore_profile(records, parsed, "user_preferences", context.user_preferences, report, is_new_store)
    _restore_profile(records, parsed, "private_manual", context.private_manual, report, is_new_store)
    _restore_documents(records, parsed, "template", context.templates, report)
    _restore_documents(records, parsed, "plan", context.long_term_plans, report)
    if context.history:
        decided = {(outcome.date, outcome.key) for outcome in records.outcomes()}
        records.put_outcomes(o for o in context.history if (o.date, o.key) not in decided)
    if parsed.extras.origins:
        _restore_origins(records, parsed, context)
    if parsed.extras.drafts:
        renamed = {
            o.uid
            for o in origins.load(records)
            if o.format == "native" and o.kind == "task" and o.uid != o.id
        }
        restore_drafts(records, parsed, renamed)
    if parsed.newer_here:
        parsed.warn(None, "newer_here", count=parsed.newer_here)


def _restore_origins(records: Records, parsed: ParsedSource, context: Context) -> None:
    stored, implied = origins.load(records), origins.implied_by(context)
    ids = {(str(origin.kind), origin.uid): origin.id for origin in stored if origin.format == "native"}
    known = {origin.key for origin in stored} | {(o.format, o.uid, o.name, o.scope) for o in stored}
    restored, deleted = {}, []
    for group in parsed.extras.origins:
        for entry in group.items:
            key = str(entry.get("kind", "task")), str(entry.get("id", "-"))
            if key in implied or "id" not in entry:
                values = implied.get(key, {}) | entry | {"id": ids.get(key, key[1])}
                origin = parsed.validated(None, Origin, values | group.model_dump(exclude={"items"}))
                if "id" in entry and origin.key not in known:
                    restored[origin.key] = origin
                elif (
                    "id" not in entry and (origin.format, origin.uid, origin.name, origin.scope) not in known
                ):
                    deleted.append(origin)
    # A deleted task's origin needs an id that no task will ever be given.
    for origin, id_ in zip(deleted, records.new_task_ids(len(deleted)) if deleted else (), strict=True):
        origin.id = id_
        restored[origin.key] = origin
    folder_index.forget(records, {place for origin in restored.values() for place in origin.places})
    records.put_documents(origins.KIND, restored)


def _restore_profile(
    records: Records, parsed: ParsedSource, name: str, given: P, report: ImportReport, is_new_store: bool
) -> None:
    stored = records.profile(type(given))
    value = overlay(stored, given)
    exported = parsed.extras.fingerprints.get("profile", {}).get(name)
    if exported is not None:
        last = (records.document(_SEEN, f"profile:{name}") or {}).get("values", {})
        if last or is_new_store:
            records.put_documents(_SEEN, {f"profile:{name}": {"values": compact(value)}})
        if not (parsed.options.replace or is_new_store):
            edited = stored.model_validate(with_edits(compact(value), compact(stored), exported, last))
            parsed.newer_here += edited != value
            value = edited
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
    if parsed.extras.fingerprints and not parsed.options.replace:
        given = _without_deleted(parsed, kind, given, stored, Deletions(records))
    clashing = _clashing_ids({one.id: one.title for one in given}, {k: v["title"] for k, v in stored.items()})
    for one in given:
        id_ = one.id
        if id_ in clashing and seen.get(f"{kind}:{id_}", {}).get("file") != parsed.name:
            names = (f"{one.id}-{n}" for n in range(2, len(stored) + 3))
            id_ = next(name for name in names if stored.get(name, {"title": one.title})["title"] == one.title)
            parsed.warn(None, "id_taken", one.title, old=one.id, new=id_)
        now, here, last = compact(one) | {"id": id_}, stored.get(id_), seen.get(f"{kind}:{id_}")
        values, prints = now, parsed.extras.fingerprints
        if here and one.id in prints.get(kind, {}) and not parsed.options.replace:
            values = _edited_plan(
                kind, now, here, prints, last["values"] if last and last.get("restored") else None
            )
            parsed.newer_here += values != now
        elif here and last and not parsed.options.replace:
            values = _merged_plan(last["values"], now, here)
        value: BaseModel = parsed.validated(None, type(one), values)
        seen_now = {
            "file": parsed.name,
            "values": now,
            "restored": bool(prints) and (not here or bool(last and last.get("restored"))),
        }
        records.put_documents(_SEEN, {f"{kind}:{id_}": seen_now})
        if here and one.model_validate(here) == value:
            report.unchanged += 1
        else:
            records.put_documents(kind, {id_: value})
            report.count(Touched(id=id_, title=one.title, kind=kind, change="updated" if here else "added"))


def _without_deleted(
    parsed: ParsedSource,
    kind: str,
    given: Sequence[Template | LongTermPlan],
    stored: dict[str, Json],
    deletions: Deletions,
) -> list[Template | LongTermPlan]:
    """An export's templates or plans, less those and the steps that have been deleted here since."""
    kept = [one for one in given if one.id in stored or not deletions.has(kind, one.id, one.title)]
    parsed.newer_here += len(given) - len(kept)
    for place, one in enumerate(kept):
        if isinstance(one, LongTermPlan) and one.id in stored:
            here = {step["id"] for step in stored[one.id].get("steps", ())}
            steps = [
                s for s in one.steps if s.id in here or not deletions.has(step_of(one.id), s.id, s.title)
            ]
            parsed.newer_here += len(one.steps) - len(steps)
            kept[place] = one.model_copy(update={"steps": steps})
    return kept


def _edited_plan(
    kind: str, file: Json, here: Json, prints: dict[str, dict[str, str]], restored: Json | None
) -> Json:
    """An exported template or plan over the one here. A plan's steps are compared one by one."""
    mine, last = ({step["id"]: step for step in plan.get("steps", ())} for plan in (here, restored or {}))
    values = (
        with_edits(file | {"steps": []}, here | {"steps": []}, prints[kind][file["id"]], restored)
        if file["id"] in prints[kind]
        else file
    )
    steps = []
    for step in file.get("steps", ()):
        exported, own = prints.get("step", {}).get(f"{file['id']}/{step['id']}"), mine.pop(step["id"], None)
        steps.append(with_edits(step, own, exported, last.get(step["id"])) if own and exported else step)
    steps += mine.values()
    return {key: value for key, value in (values | {"steps": steps}).items() if key != "steps" or value}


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
