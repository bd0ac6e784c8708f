"""Reads a brief, an instruction or an observation, clause by clause."""

from daydraft.domain.reading import Reading, Situation
from daydraft.language.rules.additions import read_addition
from daydraft.language.rules.clauses import Clause, clauses
from daydraft.language.rules.observations import read_happening
from daydraft.language.rules.orders import parse_order, read_order
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Mode, Scene
from daydraft.language.rules.swaps import read_keep_only, read_rename, read_reordering, read_replacement
from daydraft.language.rules.targets import near
from daydraft.language.rules.tasks import is_mood, take_apart
from daydraft.language.rules.wishes import energy_of, read_emphasis, read_wish

# The first that can account for a clause has it.
_STEPS = (
    read_rename,
    read_happening,
    read_wish,
    read_keep_only,
    read_order,
    read_emphasis,
    read_replacement,
    read_reordering,
)


def read(text: str, situation: Situation, mode: Mode) -> Reading:
    scene = Scene(situation, mode)
    titles = [item.title for item in scene.items]
    whole = Phrase.read(text, situation.today, titles, spared="card_number" if scene.revising else "")
    parts = clauses(whole, scene)
    moody = is_mood(whole)
    energy, unread = None, []
    conditional, dated = False, None
    for at, part in enumerate(parts):
        words = part.words.peel("bullet", "opener", "closer")
        conditional = (conditional and part.joint != "stop") or _is_conditional(
            words, parts[at + 1 : at + 2], scene
        )
        count = len(scene.reading.edits)
        if not words or words.equals("shrug"):
            continue
        if conditional or not _read_clause(words, part, parts[at + 1 : at + 2], scene, moody):
            if not (felt := energy_of(words)) or near(words, scene.items):
                unread.append(part.words)
            energy = felt or energy
            if not felt and not (len(found := near(words, scene.items)) == 1 and words.find("statement")):
                scene.focus = [] if scene.focus or not is_mood(words) else scene.focus
            elif not felt:
                scene.focus = found
        elif not scene.revising:
            energy = (energy_of(words) if count == len(scene.reading.edits) else None) or energy
        dated = _carry_date(part, dated, count, scene)
    # "Drop the gym, I'm tired" gives a reason, and asks for nothing more.
    if energy and not scene.reading.wishes.energy and not (scene.revising and scene.reading.edits):
        scene.wish(energy=energy)
    _report(unread, whole, scene, moody)
    return scene.reading


def _read_clause(words: Phrase, part: Clause, following: list[Clause], scene: Scene, moody: bool) -> bool:
    if words.find("more"):
        return read_wish(words, scene)
    if (
        words.find("question")
        and not take_apart(words, scene.situation).lead
        and not words.find("starts_with_verb")
    ):
        return False
    if part.asks and words == part.words and scene.revising and not words.marks:
        return False
    wanted = take_apart(words, scene.situation)
    if wanted.asked and not wanted.words:
        # "I have a flight at 5, remind me an hour before" is about the clause before.
        return bool(scene.focus) or read_addition(
            Phrase.literal(words.text).without("add"), scene, moody=moody
        )
    if wanted.lead in ("reminder", "reminder_after"):
        return read_addition(words, scene, moody=moody)
    if any(step(words, scene) for step in _STEPS):
        return True
    reminded = [take_apart(clause.words, scene.situation) for clause in following]
    forced = any(one.lead == "reminder" and not one.words for one in reminded)
    if not forced and energy_of(words) and not words.find("starts_with_verb") and not wanted.lead:
        return False
    return read_addition(words, scene, moody=moody, forced=forced)


def _is_conditional(words: Phrase, following: list[Clause], scene: Scene) -> bool:
    """The rules cannot tell whether a condition holds, so they leave the edit that hangs on it."""
    return scene.revising and bool(words.find("condition")) and not words.find("optional")


def _carry_date(part: Clause, dated: object, count: int, scene: Scene) -> object:
    """In "tomorrow bank, then post office" the day holds for both."""
    added = [edit for edit in scene.reading.edits[count:] if edit.op == "add"]
    if part.joint == "stop":
        dated = None
    for edit in added:
        if edit.date or edit.due or any(mark.date for mark in part.words.marks):
            dated = edit.date if part.words.peel("opener", "reminder").starts("a_day") else None
        elif dated and (part.joint != "joint_comma" or edit.slot or edit.start):
            edit.date = dated  # type: ignore[assignment]
    return dated


def _report(unread: list[Phrase], whole: Phrase, scene: Scene, moody: bool) -> None:
    """A remark beside something understood is a reason, and needs no warning; a failed edit does."""
    did = scene.understood or bool(scene.reading.edits)
    for words in unread:
        cards = near(words, scene.items)
        order = parse_order(words, scene)
        remark = bool(words.find("statement")) and not words.find("edit_like") and not words.find("question")
        if not scene.revising:
            if not moody and not (did and remark and not order.when) and "skip" not in order.cues:
                scene.puzzled("not_understood", words)
        elif (is_mood(words) and not (cards and order)) or (did and remark and not (cards and order)):
            continue
        elif cards and not words.find("question"):
            scene.puzzled("nearly", words, cards)
        else:
            scene.puzzled("no_card" if words.find("edit_like") and not cards else "not_understood", words)
    if scene.revising and not (did or scene.reading.notices or (moody and not near(whole, scene.items))):
        scene.puzzled("not_understood", whole[:])
