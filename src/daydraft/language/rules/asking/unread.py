"""Turns each run of unread clauses into a question where there is something to offer, and quotes the rest."""

from collections.abc import Callable
from dataclasses import dataclass, field

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.questions import choice
from daydraft.language.rules.asking import options
from daydraft.language.rules.asking.labels import label
from daydraft.language.rules.asking.options import Option
from daydraft.language.rules.intents.commands import parse_command
from daydraft.language.rules.intents.limits import own_energy
from daydraft.language.rules.intents.task_or_remark import is_told
from daydraft.language.rules.intents.tasks import parse_task
from daydraft.language.rules.match.mentions import likely_targets
from daydraft.language.rules.match.targets import Target
from daydraft.language.rules.state import ParseState, Unread, is_nameless, shortened
from daydraft.language.rules.text.phrase import Phrase

Reread = Callable[[Phrase, list[Target]], Option]
"""Reads a clause again as if some targets did not exist."""
_MAX_QUESTIONS = 4
_MAX_OPTIONS = 4
_MAX_CARDS = 8


@dataclass
class _Offer:
    code: str = ""
    options: list[Option] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)


def ask_or_quote(whole: Phrase, state: ParseState, reread: Reread) -> None:
    quotes: dict[str, list[str]] = {"not_understood": [], "remark": []}
    did = state.understood or bool(state.reading.edits)
    is_day_off = state.reading.wishes.max_minutes == 0
    for run in _runs(state.unread):
        said = whole[run[0].clause.start : run[-1].clause.end]
        offer = _which_rival(run[0], reread) or _guess(run, whole, state, did=did)
        if is_day_off and not any(one.words.times or _is_another_task(one, state) for one in run):
            # On a sick day, nobody wants to be asked whether "38.5" meant a report.
            offer = _Offer()
        if offer.options and len(state.reading.questions) < _MAX_QUESTIONS:
            _ask(offer, said, state)
            if offer.code == "which_one" or not any(_is_another_task(unread, state) for unread in run):
                state.asked_about |= dict.fromkeys(offer.targets, run[-1].number)
        else:
            missed = offer.options or any(_is_a_request(unread.words, state) for unread in run)
            code = "not_understood" if missed or not (did or state.has_mood) else "remark"
            quotes[code].append(state.say("notice.quoted", text=shortened(said.text)))
    for code, quoted in quotes.items():
        if quoted:
            message = state.say(f"notice.all_{code}", text=state.say("separator").join(dict.fromkeys(quoted)))
            state.reading.notices.append(Notice(code=code, message=message))


def _runs(unread: list[Unread]) -> list[list[Unread]]:
    """Neighbouring clauses are one thought, unless each needs an answer of its own."""
    runs: list[list[Unread]] = []
    for one in sorted(unread, key=lambda one: one.number):
        last = runs[-1][-1] if runs else None
        listed = last and last.new_task and one.new_task and one.clause.separator != "separator_comma"
        listed = listed or (last and _is_a_plan(last) and _is_a_plan(one))
        if last is None or last.number != one.number - 1 or last.rivals or one.rivals or listed:
            runs.append([])
        runs[-1].append(one)
    return runs


def _is_a_plan(unread: Unread) -> bool:
    """Whether the clause puts something of its own in a part of the day."""
    return bool(unread.new_task and (unread.new_task.slot or unread.new_task.start))


def _which_rival(unread: Unread, reread: Reread) -> _Offer | None:
    rivals = unread.rivals[:_MAX_CARDS]
    each = [reread(unread.words, [other for other in unread.rivals if other is not one]) for one in rivals]
    return _Offer("which_one", each, rivals) if each and all(each) else None


def _guess(run: list[Unread], whole: Phrase, state: ParseState, *, did: bool) -> _Offer:
    clauses, observed = [unread.words for unread in run], state.mode == "observation"
    about = list(dict.fromkeys(target for unread in run for target in unread.about))
    named = run[0].rivals[:2] or about or likely_targets(clauses, state.targets)
    edit = next((unread for unread in run if _lacks_a_card(unread, state)), None)
    requests = bool(edit) or any(_is_a_request(clause, state) for clause in clauses)
    fields, new = options.fields_in(run, state), options.new_tasks(run, whole, state)
    tired = not (state.revising or state.reading.wishes.energy) and "low" in map(own_energy, clauses)
    # Beside something that was applied, a statement is its reason, unless it is news of another task.
    is_news = about or requests or new or (named and (fields or observed))
    if did and not tired and (not is_news or _only_explains(run, named, state)):
        return _Offer()
    is_one_of_several = any(map(_is_a_plan, run)) and sum(map(_is_a_plan, state.unread)) > 1
    sure = named or (
        [] if (did and not requests) or is_one_of_several else likely_targets([whole], state.targets)
    )
    hinted = fields or requests or (observed and any(c.find("past") or c.find("started") for c in clauses))
    targets = sure or (likely_targets(clauses, state.targets, loosely=True) if hinted else [])
    day = list(options.limits(clauses, state, has_target=bool(sure)))
    is_of_the_day = edit and (edit.words.find("limiting") or edit.words.find("can_work"))
    if state.revising and edit and not (targets or new or is_of_the_day):
        cards = [target for target in state.targets if target.live]
        each = [next(options.changes(card, [edit], state), options.fates(card, state)[-1]) for card in cards]
        return _Offer("which_one", [*day[:1], *each][:_MAX_CARDS], cards[:_MAX_CARDS])
    changes = [option for target in targets for option in list(options.changes(target, run, state))[:3]]
    fates = [one for t in targets for one in options.fates(t, state) if one[0].op != "add" or not changes]
    if changes and not run[1:] and not (is_told(clauses[0]) or clauses[0].find("negative")):
        # "Dentist at 11" does not mean "not today".
        fates = []
    held: list[Option] = [[*unread.edits] for unread in run if unread.edits]
    # During the day, a length is mostly how long something took, and the news is its progress.
    is_a_plan = whole.find("can_work") or any(one.keys() & {"start", "date"} for one in fields)
    first = fates[:3] if observed and not is_a_plan else []
    ranked = [*held, *first, *changes, *day[:2], *fates] if sure else [*day[:2], *changes, *fates]
    guesses = [option for at, option in enumerate(ranked) if option not in ranked[:at]]
    new = new[: 0 if held and observed else 1 if sure and guesses[1:] else 2]
    guesses = guesses[: _MAX_OPTIONS - len(new)]
    code = "which_meaning" if guesses else "task_or_remark"
    return _Offer(code, [*guesses, *new] if sure else [*new, *guesses], targets)


def _only_explains(run: list[Unread], named: list[Target], state: ParseState) -> bool:
    if any(_is_a_request(unread.words, state) and not unread.about for unread in run):
        return False
    settled = {edit.ref for edit in state.reading.card_edits} | {target.ref for target in state.kept}
    if named and all(target.ref in settled for target in named):
        return all(unread.before_so for unread in run if unread.edits and unread.words.times)
    for unread in run:
        task = parse_task(unread.words, state.request)
        acts = (unread.new_task or unread.words.find("starts_with_verb")) and not is_told(unread.words)
        if unread.about or acts or task.is_obligation or task.words.find("obligation"):
            return False
    wishes = state.reading.wishes
    is_cause = run[-1].before_so or wishes.stop_at or wishes.max_minutes or wishes.max_cards or wishes.energy
    return bool(is_cause or not (options.fields_in(run, state) or (named and state.mode == "observation")))


def _is_a_request(words: Phrase, state: ParseState) -> bool:
    """Whether a clause asks for something, as far as can be told, rather than states something."""
    if words.find("question") or (words.times and words.find("limiting")):
        return True
    command = parse_command(words, state)
    signs = command or words.find("edit_like") or words.find("wanting")
    return bool(command.priority or (signs and not words.find("statement")) or words.starts("edit_verb"))


def _is_another_task(unread: Unread, state: ParseState) -> bool:
    task = parse_task(unread.words, state.request)
    return task.lead == "intends" or bool(
        unread.new_task and (task.when or task.words.find("starts_with_verb"))
    )


def _lacks_a_card(unread: Unread, state: ParseState) -> bool:
    """Whether the clause is an edit such as "make it 20 minutes" that lacks only its card."""
    command = parse_command(unread.words, state)
    edits = options.fields_in([unread], state) or command.cues & {"first", "last", "drop"}
    return bool(edits) and is_nameless(command.words) and not unread.words.starts("negative")


def _ask(offer: _Offer, said: Phrase, state: ParseState) -> None:
    is_yes_or_no = offer.code == "task_or_remark"
    no_card = is_yes_or_no and state.revising and said.starts("edit_verb")
    text = state.say("question.no_card" if no_card else f"question.{offer.code}", text=shortened(said.text))
    choices = [choice(label(option, state), *option) for option in offer.options]
    choices.append(choice(state.say("option.remark" if is_yes_or_no and not no_card else "option.none")))
    cards = tuple(target.card.id for target in offer.targets if target.card)
    warning = Notice(code="ambiguous" if offer.targets else "not_understood", message=text, card_ids=cards)
    state.ask(offer.code, text, said, choices, warning)
