import subprocess
import sys

from daydraft import Planner
from daydraft.config import Config
from daydraft.services import Library
from daydraft.tracing.uploader import uploader_for


def load_sample(planner, user="local", language="en"):
    Library(planner.store, user, planner.now()).load_sample(language)


def short_day(**options):
    """The results of planning, revising and accepting on the sample week."""
    with Planner(**options) as planner:
        load_sample(planner, planner.user)
        turns = [
            {"planning_brief": {"raw_text": "buy stamps this afternoon"}},
            {"action": "revise", "latest_user_instruction": "drop the run"},
            {"action": "accept", "card_ids": ["1", "2"]},
        ]
        results = [planner.turn(turn) for turn in turns]
    assert [result.error for result in results] == [None] * 3
    return results


def delivered():
    uploader_for(Config.from_env().tracing).flush(30)


def command(*arguments, **options):
    """In a process of its own."""
    line = [sys.executable, "-m", "daydraft", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, **{"timeout": 120} | options)
