"""How well briefs, revisions and observations are understood, judged on the draft that results.

    python -m evals.language [--model NAME] [--failures] [FILE ...]

The cases and their notation are in cases/language/.
"""

import argparse
import json
import operator
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from daydraft.planner import Planner
from evals.harness import Json, Row, run, share

FOLDER = Path(__file__).parent / "cases" / "language"
NOW = "2026-03-23T08:30:00"
HELD_BACK = ("unseen", "check", "chatty8")
"""The batches that no rule may be fitted to, so their failures are never listed."""
TESTED = ("plain", "fresh", "chatty1", "chatty2", "chatty4")
"""The batches that the tests play."""
MEASURES = ("right", "right_unasked", "wrongly_applied", "not_understood")
WATCHED = ("title", "status", "minutes", "priority", "slot", "date", "start", "due", "progress")
UNREAD = ("not_understood", "ambiguous")
PLAIN_WORDS, PLAIN_CHARACTERS = 8, 14
_SHOWN = {"planner_session_id", "cards", "locked", "capacity", "warnings", "wishes", "questions"}
_COMPARE = {"=": operator.eq, "<": operator.lt, ">": operator.gt, "<=": operator.le}


def load(paths: Iterable[Path]) -> Iterator[Json]:
    for path in paths:
        batch, language = path.stem.split(".")
        action, day = "", batch
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("[day "):
                day = line[5:-1]
            elif line.startswith("["):
                action = line.strip("[]")
            elif line and not line.startswith("#"):
                text, _, expected = line.rpartition(" | ")
                yield {
                    "batch": batch,
                    "day": day,
                    "language": language,
                    "action": action,
                    "text": text,
                    "expected": expected,
                }


def play(planner: Planner, case: Json) -> Json:
    """The draft without the case's words, after them, and after each option of a question that they raise."""
    context = json.loads((FOLDER / f"{case['day']}.{case['language']}.json").read_text(encoding="utf-8"))

    def turn(**fields: object) -> Json:
        result = planner.turn({"now": NOW, "language": case["language"], **fields})
        if result.error:
            raise RuntimeError(f"{case['text']}: {result.error.message}")
        return result.model_dump(mode="json", include=_SHOWN)

    before = turn(context=context)
    if case["action"] == "plan":
        after = turn(context=context, planning_brief={"raw_text": case["text"]})
    else:
        session = before["planner_session_id"]
        if case["action"] == "replan":
            before = turn(action="accept", planner_session_id=session, card_ids=["all"])
        text = case["text"].format_map({card["task_id"]: card["id"][1:] for card in before["cards"]})
        after = turn(action=case["action"], planner_session_id=session, latest_user_instruction=text)
    outputs = {"before": before, "after": after, "answered": None}
    if Judgement(case, before, after).verdict != "not_understood" or is_plain_errand(case):
        return outputs
    draft = {"planner_session_id": after["planner_session_id"]}
    for question in after["questions"]:
        for option in question["options"]:
            answered = turn(action="answer", question_id=question["id"], option=option["number"], **draft)
            if Judgement(case, before, answered).verdict == "right":
                return outputs | {"answered": answered}
            turn(action="undo", **draft)
    return outputs


def is_plain_errand(case: Json) -> bool:
    """A short text that only adds tasks. It must get its cards at once, so a question is never right."""
    only_adds = all(expected.startswith("+") for expected in case["expected"].split("; "))
    text = case["text"]
    return only_adds and (
        len(text.split()) <= PLAIN_WORDS if text.isascii() else len(text) <= PLAIN_CHARACTERS
    )


class Judgement:
    """`wrong` lists changes that nobody asked for, and `missed` what was asked for and not done."""

    def __init__(self, case: Json, before: Json, after: Json, answered: Json | None = None) -> None:
        self.asked = bool(after["questions"])
        after = answered or after
        self.wrong: list[str] = []
        self.missed: list[str] = []
        self._before, self._after = before, after
        self._old = {card["task_id"]: card for card in before["cards"]}
        self._live = [card for card in after["cards"] if card["status"] != "dismissed"]
        self._allowed: dict[str, set[str]] = defaultdict(set)
        self._shrinks = False
        self._frozen = {
            card["task_id"]
            for warning in after["warnings"]
            for card in before["cards"]
            if warning["code"] == "accepted_card_unchanged" and card["id"] in warning["card_ids"]
        }
        for expectation in case["expected"].split("; "):
            self._check(*expectation.split())
        self._find_side_effects(case["action"])

    @property
    def verdict(self) -> str:
        return "wrongly_applied" if self.wrong else "not_understood" if self.missed else "right"

    def _check(self, name: str, *conditions: str) -> None:
        capacity = self._after["capacity"]
        if name == "?":
            self._expect(any(warning["code"] in UNREAD for warning in self._after["warnings"]), "a warning")
        elif name == "lighter":
            self._shrinks = True
            less = any(capacity[key] < self._before["capacity"][key] for key in capacity)
            # Accepted cards stay, so then only the wish can be seen.
            frozen = all(card["status"] == "accepted" for card in self._before["cards"])
            self._expect(less or (frozen and self._after["wishes"] != self._before["wishes"]), name)
        elif name == "overran":
            self._shrinks = True
            self._expect(self._after["locked"][0]["end"] > self._before["locked"][0]["end"], name)
        elif limit := re.fullmatch(r"(room|cards)<=(\d+)", name):
            self._shrinks = True
            size = capacity["available_minutes"] if limit[1] == "room" else len(self._live)
            self._expect(0 < size <= int(limit[2]), f"{name}, got {size}")
        elif name.lstrip("-") in self._frozen and not any(c.startswith("progress") for c in conditions):
            return
        elif name.startswith("-"):
            task = self._task(name[1:])
            self._allowed[task].add("gone")
            today = (card for card in self._live if card["date"] == NOW[:10])
            self._expect(all(card["task_id"] != task for card in today), name)
        elif name != "=":
            self._check_card(name, conditions)

    def _check_card(self, name: str, conditions: tuple[str, ...]) -> None:
        if name.startswith("+"):
            word = name[1:].replace("_", " ").casefold()
            cards = [c for c in self._live if not c["task_id"] and word in c["title"].casefold()]
        else:
            cards = [card for card in self._live if card["task_id"] == self._task(name)]
        self._expect(bool(cards), name)
        for card in cards[:1]:
            allowed = self._allowed[card["task_id"] or card["id"]]
            allowed.add("new")
            place = {0: "first", len(self._live) - 1: "last"}.get(self._live.index(card))
            for condition in conditions:
                key, sign, wanted = re.split(r"([=<>])", condition, maxsplit=1)
                got = place if key == "place" else card[key]
                # The planner finds a card another slot when its old one no longer suits.
                allowed.update([key, "slot"] if key in ("start", "date", "minutes", "place") else [key])
                if isinstance(got, int):
                    holds = _COMPARE[sign](got, int(wanted))
                else:
                    holds = str(got).casefold() == wanted.replace("_", " ").casefold()
                if not holds:
                    was = self._old.get(card["task_id"], {}).get(key, got)
                    is_new_value = was != got or (not card["task_id"] and key == "start" and got)
                    (self.wrong if is_new_value else self.missed).append(f"{name} {condition}, got {got}")

    def _find_side_effects(self, action: str) -> None:
        now = {card["task_id"] or card["id"]: card for card in self._live}
        # Where the day's shape changes, the planner itself drops, trims and re-slots cards.
        moved = any("slot" in allowed for allowed in self._allowed.values())
        replanned = self._shrinks or moved or action == "plan"
        for key, card in now.items():
            old, allowed = self._old.get(key), self._allowed[key]
            if old is None and "new" not in allowed and not card["replanned"]:
                self.wrong.append(f"added {card['title']!r}")
            ignored = allowed | ({"slot"} if replanned else set()) | ({"minutes"} if self._shrinks else set())
            for name in WATCHED:
                if old and name not in ignored and card[name] != old[name] and "gone" not in allowed:
                    self.wrong.append(f"{key} {name} became {card[name]}")
        dismissed = {card["task_id"] for card in self._after["cards"] if card["status"] == "dismissed"}
        for key in self._old.keys() - now.keys():
            if "gone" not in self._allowed[key] and (key in dismissed or not self._shrinks):
                self.wrong.append(f"{key} is gone")

    def _task(self, name: str) -> str:
        places = {"@first": 0, "@last": -1}
        return str(self._before["cards"][places[name]]["task_id"]) if name in places else name

    def _expect(self, holds: bool, what: str) -> None:
        if not holds:
            self.missed.append(what)


def describe(case: Json, judgement: Judgement) -> str:
    """A failure as a line of tests/language/rules/misread.txt."""
    return f"{case['batch']}.{case['language']} {judgement.verdict}: {case['text']}"


def score(case: Json, outputs: Json) -> dict[str, float]:
    judgement = Judgement(case, **outputs)
    unasked = judgement.verdict == "right" and not judgement.asked
    return {name: float(name == judgement.verdict) for name in MEASURES} | {"right_unasked": float(unasked)}


def measure(paths: Iterable[Path], model: str = "") -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Planner(Path(folder) / "evals.db", model=model) as planner:
        return run("language", load(paths), lambda case: play(planner, case), score, model=model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="case files; default: all")
    parser.add_argument("--model", default="", help="a configured model; default: the rules")
    parser.add_argument("--failures", action="store_true", help="list the practice cases that were not right")
    options = parser.parse_args()
    rows = measure(options.files or sorted(FOLDER.glob("*.txt")), options.model)
    sets = defaultdict(list)
    for row in rows:
        sets[f"{row.case['batch']}.{row.case['language']}"].append(row)
        if options.failures and not row.scores["right"] and row.case["batch"] not in HELD_BACK:
            judgement = Judgement(row.case, **row.outputs)
            print(f"{describe(row.case, judgement)} -> {'; '.join(judgement.wrong + judgement.missed)}")
    print(f"{'':16}" + "".join(f"{name.replace('_', ' '):20}" for name in MEASURES))
    practice = [row for row in rows if row.case["batch"] not in HELD_BACK]
    held_back = [row for row in rows if row.case["batch"] in HELD_BACK]
    for name, part in {**sets, "all practice": practice, "all held back": held_back, "all": rows}.items():
        if not part:
            continue
        print(f"{name:16}" + "".join(f"{share(part, verdict):20}" for verdict in MEASURES))
    right, wrong = (sum(row.scores[key] for row in rows) / len(rows) for key in ("right", "wrongly_applied"))
    if right < 0.8 or wrong > 0.02:
        raise SystemExit("Below the target: at least 80% right and at most 2% wrongly applied.")


if __name__ == "__main__":
    main()
