"""A stand-in for an OpenAI-compatible server, on loopback, whose replies a test decides."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def completion(content, **choice):
    content = content if isinstance(content, str | None) else json.dumps(content)
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": "stop", **choice}]}


@contextmanager
def standing_in(reply):
    """`reply` takes the note that was sent, and gives a status, a body and any headers. None drops the connection."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append({**request, "path": self.path, "headers": dict(self.headers)})
            if (answer := reply(request["messages"][-1]["content"])) is None:
                return
            status, body, *headers = answer
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            # The client may have given up.
            with suppress(OSError):
                self.send_response(status)
                for name, value in [("Content-Length", len(body)), *headers]:
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
