"""From a model's answer to a reading that holds only what the facts and the user's words support."""

import json

from pydantic import BaseModel

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.reading import BriefRequest, Pick, Reading, RevisionRequest, Wishes
from daydraft.domain.models.values import DAY_MINUTES, Json, compact
from daydraft.language.model.edits import REASON_WIDTH, EditChecker
from daydraft.language.model.evidence import text
from daydraft.language.model.exchange import Answer, Checked
from daydraft.language.model.items import Problems, Unsupported, each
from daydraft.language.model.replies import one_line
from daydraft.language.model.schemas import PLAN_OPS, SLOT_WISHES, revision_ops
from daydraft.language.model.shortlist import Shortlist, for_planning, for_revision
from daydraft.language.model.wishes import check_wishes, with_topics_not_lifted

MOST_PROBLEMS = 8
SHORTEST_CARD = 15


class _Choice(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    ref: str
    reason: str = ""
    minutes: object = None
    slot: object = None


def check_plan(answer: Answer, request: BriefRequest) -> Checked:
    if answer.data is None:
        return Checked(problems=[answer.failure or "there was no answer"])
    problems: Problems = []
    shortlist = for_planning(request)
    checker = EditChecker(request, PLAN_OPS, shortlist)
    each(answer.data, "edits", checker.take, problems)
    standing = [request.manual, json.dumps(compact(request.preferences), ensure_ascii=False)]
    wishes, _ = check_wishes(answer.data, request.brief, standing, problems)

    picks = _choices(answer.data, "picks", shortlist, problems, checker.picks)
    ruled_out = {
        edit.ref for edit in checker.edits if edit.op != "add" or edit.date not in (None, request.date)
    }
    picks = [pick for pick in picks if pick.ref not in ruled_out]
    wanted = {pick.ref for pick in picks} | {edit.ref for edit in checker.edits if edit.op == "add"}
    skips = _choices(answer.data, "skips", shortlist, problems, checker.skips)
    skips = [Pick(ref=skip.ref, reason=skip.reason) for skip in skips if skip.ref not in wanted]

    room = request.capacity.available_minutes - request.capacity.planned_minutes
    could_pick = room >= SHORTEST_CARD and len(skips) < len(shortlist.eligible)
    read_nothing = not (picks or checker.edits or wishes != Wishes())
    if read_nothing and (could_pick or problems):
        return Checked(problems=["the answer chose nothing usable", *problems][:MOST_PROBLEMS])
    reading = Reading(engine="model", edits=checker.edits, wishes=wishes, picks=picks, skips=skips)
    return Checked(reading=reading, problems=problems[:MOST_PROBLEMS])


def check_revision(answer: Answer, request: RevisionRequest, *, observation: bool = False) -> Checked:
    if answer.data is None:
        return Checked(problems=[answer.failure or "there was no answer"])
    problems: Problems = []
    checker = EditChecker(request, revision_ops(observation), for_revision(request))
    each(answer.data, "edits", checker.take, problems)
    # The manual was read when the draft was made; reading it again would undo what the user lifted since.
    wishes, lifted = check_wishes(answer.data, request.instruction, (), problems)
    reading = Reading(
        engine="model",
        edits=checker.edits,
        wishes=with_topics_not_lifted(wishes, lifted, request.wishes, request.instruction),
        lifted=lifted,
        fill=answer.data.get("fill") is True,
        notices=checker.notices,
    )
    question = answer.data.get("question")
    if isinstance(question, str) and (asked := one_line(question, REASON_WIDTH)) not in ("", "null"):
        reading.notices.append(Notice(code="ambiguous", message=asked))
    if reading == Reading(engine="model"):
        empty = "the answer holds no edit, wish or question"
        return Checked(problems=problems[:MOST_PROBLEMS] or [empty])
    if problems:
        reading.notices.append(
            Notice(code="not_understood", message=text(request.language, "partly_applied"))
        )
    return Checked(reading=reading, problems=problems[:MOST_PROBLEMS])


def _choices(data: Json, name: str, shortlist: Shortlist, problems: Problems, more: list[Pick]) -> list[Pick]:
    chosen: dict[str, Pick] = {}

    def take(item: Json) -> None:
        choice = _Choice.model_validate(item)
        subject = shortlist.subjects.get(choice.ref)
        if subject is None:
            raise Unsupported(f"{choice.ref[:20]!r} is not a ref that you were given")
        if choice.ref not in shortlist.eligible:
            return
        estimate = choice.minutes
        usable = not subject.minutes and type(estimate) is int and 0 < estimate <= DAY_MINUTES
        pick = {
            "ref": subject.ref,
            "reason": one_line(choice.reason, REASON_WIDTH),
            "minutes": estimate if usable else None,
            "slot": choice.slot if choice.slot in SLOT_WISHES else None,
        }
        chosen.setdefault(subject.ref, Pick.model_validate(pick))

    each(data, name, take, problems)
    return [*(pick for pick in more if pick.ref not in chosen), *chosen.values()]
