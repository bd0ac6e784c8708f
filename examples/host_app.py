"""A host application that keeps its own tasks, and has a LangGraph server draft its user's day.

Start the server, then this:

    make studio
    python examples/host_app.py http://127.0.0.1:2024
"""

import sys
import uuid

from langgraph_sdk import get_sync_client

# These come from the host's own login and database. The server takes its caller's word for the user.
USER = "user-42"
NOW = "2026-03-23T08:30:00+01:00"
TASKS = {
    "41": {"title": "Send the tender", "minutes": 90, "due": "2026-03-23T15:00"},
    "42": {"title": "Swim", "minutes": 45},
    "43": {"title": "Order toner", "minutes": 15, "planned_for": "2026-03-20"},
}


def apply(writes):
    """Each write states final values, so applying one twice is safe."""
    for write in writes:
        if write["op"] == "delete":
            TASKS.pop(write["task_id"], None)
        else:
            TASKS.setdefault(write["task_id"], {}).update(write["fields"])


def main(url):
    client = get_sync_client(url=url, api_key=None)
    draft = client.threads.create()["thread_id"]

    def turn(**fields):
        # To retry after a time-out, send the same request_id again: it is applied only once.
        given = {"user_id": USER, "now": NOW, "request_id": str(uuid.uuid4()), **fields}
        result = client.runs.wait(draft, "planner", input=given, durability="exit")
        if result["error"]:
            print("Refused:", result["error"]["code"])
        apply(result["task_writes"])
        return result

    context = {
        "settings": {"timezone": "Europe/Berlin"},
        "tasks": [{"id": id_, **task} for id_, task in TASKS.items()],
    }
    turn(planning_brief={"raw_text": "buy stamps this afternoon"}, context=context)
    turn(action="accept", card_ids=["c99"])
    revised = turn(action="revise", latest_user_instruction="drop the swim")
    final = turn(action="accept", card_ids=["all"], expected_revision=revised["revision"])

    for card in final["cards"]:
        print(f"{card['status']:9} {card['title']}: {card['reason']}")
    print(
        "Planned for today:", sorted(t["title"] for t in TASKS.values() if t.get("planned_for") == NOW[:10])
    )


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:2024")
