"""Likely doubles across sources: offering to merge them, and doing so."""

from daydraft.domain.actions import questions, task_changes
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.refs import key_of, resolve
from daydraft.domain.explain.reasons import titles
from daydraft.domain.models.operations import Merge

_FILLED_IN = ("minutes", "due", "planned_for", "not_before", "project", "slot")
_NAMED = 3


def offer_merge(editor: DraftEditor) -> None:
    """One question for all the pairs, when a draft opens."""
    known = editor.candidates
    pairs = [(key, kept) for key, kept in editor.snapshot.doubles.items() if key in known and kept in known]
    if not pairs or editor.draft.revision:
        return
    pairs.sort(key=lambda pair: editor.card_for(pair[1]) is None)
    names = titles([known[kept].title for _, kept in pairs][:_NAMED], len(pairs), editor)
    options = [
        (
            editor.say(f"doubles.{op}"),
            [Merge.model_validate({"op": op, "ref": key, "into": kept}) for key, kept in pairs],
        )
        for op in ("merge", "keep_apart")
    ]
    questions.ask(editor, "likely_doubles", editor.say("doubles.question", titles=names), options)


def merge(editor: DraftEditor, order: Merge) -> None:
    """The double is archived, and whatever only it knew goes to the task that stays."""
    into = resolve(editor, order.into)
    if into is None:
        raise Refused("unknown_ref", ref=order.into)
    key, kept_key = key_of(editor, order.ref), key_of(editor, into)
    (double, plan_id), (kept, kept_plan_id) = (task_changes.stored_task(editor, k) for k in (key, kept_key))
    if plan_id or kept_plan_id or key == kept_key:
        raise Refused("not_a_task")
    editor.snapshot.doubles.pop(key, None)
    if order.op == "keep_apart":
        editor.put_task(
            double.id, None, double.model_copy(update={"distinct_from": (*double.distinct_from, kept.id)})
        )
        return _report(editor, "kept_apart", kept.title)
    fields = {
        name: getattr(double, name) for name in _FILLED_IN if getattr(kept, name) is None and not kept.repeat
    }
    fields["tags"] = tuple(dict.fromkeys((*kept.tags, *double.tags)))
    fields["minutes_done"] = kept.minutes_done + double.minutes_done
    fields["depends_on"] = tuple(
        dict.fromkeys(i for i in (*kept.depends_on, *double.depends_on) if i != double.id)
    )
    editor.put_task(kept.id, None, kept.model_copy(update=fields))
    for task in [task for task in editor.snapshot.tasks if double.id in task.depends_on]:
        firsts = dict.fromkeys(kept.id if id_ == double.id else id_ for id_ in task.depends_on)
        editor.put_task(task.id, None, task.model_copy(update={"depends_on": tuple(firsts)}))
    if card := editor.card_for(key):
        editor.remove(card)
    editor.put_task(double.id, None, double.model_copy(update={"status": "archived"}))
    return _report(editor, "merged", kept.title)


def _report(editor: DraftEditor, key: str, title: str) -> None:
    """Past the first few, one line stands for the rest."""
    if len(editor.reports) < _NAMED:
        editor.report(f"saved.{key}", title=title)
    elif editor.say("saved.other_pairs") not in editor.reports:
        editor.report("saved.other_pairs")
