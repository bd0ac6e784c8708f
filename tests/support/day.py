"""A user's day for tests: a real planner on a real store, with short ways to take turns."""

from daydraft import Context, Planner

MONDAY = "2026-03-23"


class Day:
    def __init__(self, location=None, now=f"{MONDAY}T08:30"):
        self.planner = Planner(location, model="")
        self.now = now
        self.result = None

    def has(self, *tasks, **rest):
        """Tasks are dicts; the title defaults to the id."""
        rest["settings"] = {"timezone": "Europe/Berlin", **rest.get("settings", {})}
        context = Context(tasks=[{"title": task["id"], **task} for task in tasks], **rest)
        with self.planner.store.writing("local") as records:
            records.put_tasks(context.tasks)
            for part in (context.settings, context.user_preferences, context.private_manual):
                records.put_profile(part)
            records.put_documents("event", {str(n): event for n, event in enumerate(context.events)})
            records.put_documents("template", {template.id: template for template in context.templates})
            records.put_documents("plan", {plan.id: plan for plan in context.long_term_plans})
            records.put_outcomes(context.history)
        return self

    def attempt(self, action, *cards, **fields):
        self.result = self.planner.turn(
            {"action": action, "card_ids": list(cards), "now": self.now, **fields}
        )
        return self.result

    def do(self, action, *cards, **fields):
        assert self.attempt(action, *cards, **fields).error is None, self.result.error
        return self.result

    def plan(self, brief=None, **fields):
        return self.do("plan", planning_brief=brief and {"raw_text": brief}, **fields)

    def refresh(self, brief=None):
        return self.plan(brief, planner_session_id=self.result.planner_session_id)

    def revise(self, text):
        return self.do("revise", latest_user_instruction=text)

    @property
    def titles(self):
        return [card.title for card in self.result.cards if card.status != "dismissed"]

    @property
    def left_out(self):
        return {entry.title: entry.code for entry in self.result.left_out}

    def card(self, title):
        (card,) = [card for card in self.result.cards if card.title == title]
        return card

    def warnings(self, code):
        return [warning for warning in self.result.warnings if warning.code == code]

    def context(self):
        with self.planner.store.reading("local") as records:
            return records.context()

    def task(self, name):
        (task,) = [task for task in self.context().tasks if name in (task.id, task.title)]
        return task


def meeting(start, end, title="Meeting", date=MONDAY):
    return {"title": title, "start": f"{date}T{start}", "end": f"{date}T{end}"}
