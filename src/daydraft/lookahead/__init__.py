"""Finding the chain of skills that reaches a goal, and replanning after each one. No I/O."""

from daydraft.lookahead.loop import Outcome, run_loop
from daydraft.lookahead.search import find_plan
from daydraft.lookahead.skills import Relation, Skill, State

__all__ = ["Outcome", "Relation", "Skill", "State", "find_plan", "run_loop"]
