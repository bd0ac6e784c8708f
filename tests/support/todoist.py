"""A stand-in for Todoist's API v1 on loopback, written from its documentation.

As documented, only a sync command's uuid makes a retry safe. Request ids are ignored.
"""

import datetime as dt
import json
import re
from urllib.parse import parse_qsl

from tests.support.loopback import Loopback

TOKEN = "0123456789abcdef"
_PERIODS = {"every day": 1, "every week": 7, "jeden tag": 1}
_PAGE = 2


class Todoist(Loopback):
    def __init__(self):
        super().__init__(self._answer)
        self.items, self.changed_at, self.commands, self.clock = {}, {}, {}, 0
        self.oldest_token = 0
        """An older one gets a full answer."""
        self.left_out = set()
        """Ids that a full answer lacks."""
        self.target, self.environ = f"todoist:{self.url}", {"TODOIST_API_TOKEN": TOKEN}

    def add(self, content, **fields):
        id_, now = f"6X{len(self.items):06d}", "2026-03-01T08:00:00Z"
        unset = dict.fromkeys(("section_id", "parent_id", "due", "deadline", "duration", "completed_at"))
        people = {"responsible_uid": None, "assigned_by_uid": None, "added_by_uid": "1"}
        self.items[id_] = {
            **{"id": id_, "content": content, "description": "", "project_id": "inbox", "labels": []},
            **{"priority": 1, "is_collapsed": False, "child_order": 1, "checked": False, "is_deleted": False},
            **{"added_at": now, "updated_at": now, **unset, **people},
        }
        self.update(id_, **fields)
        return id_

    def update(self, id_, **fields):
        if due := fields.get("due"):
            # A date without its string is a plain date, whatever the task had before.
            string = due.get("string", due["date"])
            fields["due"] = due | {"string": string, "is_recurring": _period(string) is not None}
        self.items[id_] |= fields
        self.clock += 1
        self.changed_at[id_] = self.clock

    def close(self, id_):
        due = self.items[id_]["due"]
        if due and due["is_recurring"]:
            day = dt.date.fromisoformat(due["date"][:10]) + dt.timedelta(days=_period(due["string"]))
            self.update(id_, due=due | {"date": f"{day}{due['date'][10:]}"})
        else:
            self.update(id_, checked=True, completed_at="2026-03-23T08:00:00Z")

    def reopen(self, id_):
        self.update(id_, checked=False, completed_at=None)

    def _answer(self, environ, start_response):
        status, body = self._route(environ)
        start_response(f"{status} -", [("Content-Type", "application/json")])
        return [json.dumps(body).encode()]

    def _route(self, environ):
        if environ.get("HTTP_AUTHORIZATION") != f"Bearer {TOKEN}":
            return 401, {"error": "Unauthorized"}
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"].removeprefix("/api/v1/")
        if (method, path) == ("POST", "sync"):
            body = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
            return 200, self._sync(dict(parse_qsl(body.decode())))
        if path == "tasks/completed/by_completion_date":
            done = [item for item in self.items.values() if item["checked"] and not item["is_deleted"]]
            first = int(dict(parse_qsl(environ["QUERY_STRING"])).get("cursor", 0))
            following = str(first + _PAGE) if first + _PAGE < len(done) else None
            return 200, {"items": done[first : first + _PAGE], "next_cursor": following}
        named = re.fullmatch(r"tasks/(\w+)(?:/(close|reopen))?", path)
        if not named or self.items.get(named[1], {"is_deleted": True})["is_deleted"]:
            return 404, {"error": "Task not found"}
        if named[2]:
            getattr(self, named[2])(named[1])
        elif method == "DELETE":
            self.update(named[1], is_deleted=True)
        return 200, self.items[named[1]] if method == "GET" else None

    def _sync(self, form):
        answer = {"sync_status": {}, "temp_id_mapping": {}}
        for command in json.loads(form.get("commands", "[]")):
            if command["uuid"] not in self.commands:
                self.commands[command["uuid"]] = self._run(command, answer["temp_id_mapping"])
            answer["sync_status"][command["uuid"]] = self.commands[command["uuid"]]
        if token := form.get("sync_token"):
            is_full = token == "*" or int(token) < self.oldest_token
            if is_full:
                listed = (item for item in self.items.values() if item["id"] not in self.left_out)
                items = [item for item in listed if not (item["checked"] or item["is_deleted"])]
            else:
                items = [self.items[id_] for id_, clock in self.changed_at.items() if clock > int(token)]
            projects = [{"id": "inbox", "name": "Inbox", "inbox_project": True}, {"id": "p1", "name": "Home"}]
            answer |= {"full_sync": is_full, "items": items, "projects": projects * is_full}
        return answer | {"sync_token": str(self.clock)}

    def _run(self, command, new_ids):
        arguments = dict(command["args"])
        if command["type"] == "item_add":
            new_ids[command["temp_id"]] = self.add(**arguments)
        elif self.items.get(id_ := arguments.pop("id"), {"is_deleted": True})["is_deleted"]:
            return {"error": "Item not found", "error_code": 22, "http_code": 404}
        else:
            {"item_update": self.update, "item_close": self.close}[command["type"]](id_, **arguments)
        return "ok"


def _period(string):
    return next((days for phrase, days in _PERIODS.items() if string.startswith(phrase)), None)
