"""A stand-in for LangSmith on loopback. It keeps every byte that it is sent, and serves the runs back."""

import contextlib
import email
import json
import re
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "lsv2_pt_standin0123456789"
PROJECT = "daydraft-tests"
_PROJECT_ID = str(uuid.uuid5(uuid.NAMESPACE_URL, PROJECT))
_PAGE = 2


class LangSmith:
    """Set `status` to refuse every request with it, or `hangs` never to answer."""

    def __init__(self):
        self.requests, self.runs = [], {}
        self.status, self.hangs = 200, False
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self.environment = {
            "LANGSMITH_TRACING": "true",
            "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{self._server.server_port}",
            "LANGSMITH_API_KEY": KEY,
            "LANGSMITH_PROJECT": PROJECT,
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def use(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    @property
    def sent(self):
        """Paths, headers and bodies, but for the header that must carry the key."""
        return b"\n".join(self.requests)

    def roots(self, count=0, **metadata):
        """Root runs with this metadata, oldest first, once `count` of them have arrived."""
        ends = time.monotonic() + 30
        while True:
            found = [
                run
                for run in list(self.runs.values())
                if not run.get("parent_run_id") and metadata.items() <= run["metadata"].items()
            ]
            if len(found) >= count:
                return sorted(found, key=lambda run: run["start_time"])
            assert time.monotonic() < ends, f"{len(found)} of {count} traces arrived"
            time.sleep(0.02)

    def runs_of(self, trace_id):
        found = [run for run in list(self.runs.values()) if run["trace_id"] == trace_id]
        return sorted(found, key=lambda run: run["dotted_order"])

    def ingest(self, content_type, body):
        runs = {}
        for part in email.message_from_bytes(
            f"Content-Type: {content_type}\n\n".encode() + body
        ).get_payload():
            _, id_, *field = part.get_param("name", header="content-disposition").split(".")
            value = json.loads(part.get_payload(decode=True))
            runs.setdefault(id_, {}).update({field[0]: value} if field else value)
        for run in runs.values():
            run["metadata"] = run.get("extra", {}).get("metadata", {})
        self.runs.update(runs)

    def read(self, path, query):
        if path == "/info":
            return {"version": "0.18.0"}
        if path == "/sessions":
            project = {
                "id": _PROJECT_ID,
                "name": PROJECT,
                "tenant_id": _PROJECT_ID,
                "reference_dataset_id": None,
            }
            return [project] if query["name"] == [PROJECT] else []
        found = re.fullmatch(r"/api/v2/(traces|threads)/([^/]+)/(runs|traces)", path)
        if not found or query["project_id"] != [_PROJECT_ID]:
            return None
        runs = self.runs_of(found[2]) if found[1] == "traces" else self.roots(thread_id=found[2])[::-1]
        # As the SDK documents it: only the selected fields come back, a page at a time.
        fields = {"id", "trace_id", *(name.lower() for name in query.get("selects", []))}
        first = int(query.get("cursor", ["0"])[0])
        last = first + _PAGE if found[1] == "threads" else len(runs)
        items = [{name: run[name] for name in fields if name in run} for run in runs[first:last]]
        return {"items": items, "next_cursor": str(last) if last < len(runs) else None}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service, url = self.server.service, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = [f"{name}: {value}" for name, value in self.headers.items() if name.lower() != "x-api-key"]
        service.requests.append("\n".join([self.path, *headers, ""]).encode() + body)
        if service.hangs:
            service.closed.wait()
            return
        answer, status = {}, service.status
        if status == 200 and url.path == "/runs/multipart":
            service.ingest(self.headers["content-type"], body)
        elif status == 200:
            answer = service.read(url.path, parse_qs(url.query))
            status = 404 if answer is None else 200
        payload = json.dumps(answer).encode()
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", len(payload))
            self.end_headers()
            self.wfile.write(payload)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
