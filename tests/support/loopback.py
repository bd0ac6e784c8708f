"""A WSGI application on loopback, with a log of its requests and faults to order."""

import io
import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _Quiet(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


class Loopback:
    def __init__(self, application):
        self._application, self.requests = application, []
        self.fault = None
        """Called with the method, the body, and a function that gives the real status, headers and body."""
        self._server = make_server("127.0.0.1", 0, self._serve, _Server, _Quiet)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def fail_once(self, applies, fault):
        """Let `fault(answer)` give the reply to the next request for which `applies(method, body)`."""

        def once(method, body, answer):
            if not applies(method, body):
                return answer()
            self.fault = None
            return fault(answer)

        self.fault = once

    def _serve(self, environ, start_response):
        method, body = (
            environ["REQUEST_METHOD"],
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0)),
        )
        self.requests.append(method)

        def answer():
            head = []
            parts = self._application(
                environ | {"wsgi.input": io.BytesIO(body)}, lambda *given: head.extend(given)
            )
            return head[0], head[1], b"".join(parts)

        status, headers, data = self.fault(method, body, answer) if self.fault else answer()
        start_response(status, [pair for pair in headers if pair[0].lower() != "content-length"])
        return [data]


def unavailable(*_):
    return "503 Service Unavailable", [], b""


def reply_lost(answer):
    """The request is carried out, and a gateway times out on the way back."""
    answer()
    return "504 Gateway Timeout", [], b""
