"""A scripted OpenAI-style chat endpoint on loopback.

    with Endpoint(answer(picks=[{"ref": "t1", "reason": "Due today"}]), error(500)) as endpoint:
        endpoint.use(monkeypatch)   # or pass endpoint.environment to a subprocess
        ...
        assert endpoint.requests[0].facts["planning_brief"] == "..."

Replies are given in order and the last one repeats. A reply may be a function of the `Request`.
With no script the endpoint is `agreeable`.
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted/0123456789abcdef"


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type")

    @property
    def facts(self):
        """The JSON that the user message holds."""
        return json.loads(self.body["messages"][1]["content"])


@dataclass
class Reply:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0
    """Seconds between one byte of the body and the next."""
    hang_up: bool = False


def completion(content, *, finish="stop", refusal=None, message=(), **options):
    message = {"role": "assistant", "content": content, "refusal": refusal, **dict(message)}
    body = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
    }
    return Reply(json.dumps(body), **options)


def answer(**data):
    """A model's JSON. Fields that are left out count as null or empty."""
    return completion(json.dumps({"operations": [], **data}))


def tool_call(name, **arguments):
    call = {
        "id": f"call-{name}",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    return completion(None, finish="tool_calls", message={"tool_calls": [call]})


def error(status, message="Something went wrong", **options):
    return Reply(json.dumps({"error": {"message": message, "type": "error"}}), status, **options)


def agreeable(request):
    """Picks the top of the shortlist, and in a revision puts the last editable card first."""
    facts = request.facts
    if "latest_user_instruction" in facts:
        quote = facts["latest_user_instruction"]
        last = facts["editable_cards"][-1:]
        return answer(operations=[{"op": "first", "ref": card["id"], "quote": quote} for card in last])
    top = [row for row in facts["shortlist"] if not row.keys() & {"held", "not_before", "waits_for"}][
        : facts["capacity"]["max_cards"]
    ]
    return answer(picks=[{"ref": row["ref"], "reason": "The scripted model chose it"} for row in top])


class Endpoint:
    def __init__(self, *script, delay=0):
        self.requests = []
        self.delay = delay
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self.script(*script)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.environment = {"DAYDRAFT_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY}

    def script(self, *replies):
        with self._lock:
            self._replies = list(replies) or [agreeable]

    def use(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        return reply(request) if callable(reply) else reply

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        endpoint = self.server.endpoint
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = endpoint.reply_to(Request(body, {k.lower(): v for k, v in self.headers.items()}))
        if endpoint.closed.wait(endpoint.delay + reply.delay) or reply.hang_up:
            return
        payload = reply.body.encode()
        with contextlib.suppress(ConnectionError):
            self.send_response(reply.status)
            headers = {"content-type": "application/json", "content-length": len(payload)} | reply.headers
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            step = 1 if reply.drip else len(payload) or 1
            for at in range(0, len(payload), step):
                self.wfile.write(payload[at : at + step])
                if endpoint.closed.wait(reply.drip):
                    return

    def log_message(self, *_):
        pass
