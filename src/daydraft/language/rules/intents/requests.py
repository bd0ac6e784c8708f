"""Reads what is asked of the planner itself: a common question, a line for the manual, undo and close."""

from daydraft.domain.models.operations import DayCommand, Inquire, Remember
from daydraft.language.rules.intents.tasks import as_title
from daydraft.language.rules.match.mentions import likely_targets
from daydraft.language.rules.state import ParseState
from daydraft.language.rules.text.phrase import Phrase

_LONGEST_LINE = 299


def read_question(clause: Phrase, state: ParseState) -> bool:
    date = next((expr.date for expr in reversed(clause.times) if expr.date), None)
    about = next((about for about in ("at_risk", "due", "day_off") if clause.find(f"asks_{about}")), None)
    if about:
        state.emit(Inquire(op="inquire", about=about, date=date), clause)
    elif found := clause.find("asks_why"):
        name = clause.cut([found.span()]).without("any_time", "on_the_plan")
        match = state.find(name, loose=True)
        targets = match.targets or likely_targets([name], state.targets)
        if len(targets) != 1:
            state.doubt = targets or None
            return bool(targets)
        state.emit(Inquire(op="inquire", about="why_not", ref=targets[0].ref), clause)
    return bool(about or found)


def read_day_command(clause: Phrase, state: ParseState) -> bool:
    """A brief has nothing to undo or close yet, so there they are left unread."""
    op = next((op for op in ("undo", "close") if clause.equals(f"{op}_command")), None)
    if op and state.revising:
        state.emit(DayCommand(op=op), clause)
    elif op:
        state.report("not_understood", clause)
    return op is not None


def read_lasting_rule(sentence: Phrase, state: ParseState) -> bool:
    """A sentence with "from now on" proposes the rest of itself as a line of the manual."""
    found = sentence.find("from_now_on")
    line = as_title(sentence.cut([found.span()]).strip_all("opener")) if found else ""
    if line[1:] and len(line) <= _LONGEST_LINE:
        state.emit(Remember(op="remember", line=line + ("." if line[-1].isascii() else "。")), sentence)
        return True
    return False
