"""An OpenAI-compatible endpoint on loopback that answers from a script."""

import json
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from cartographer import Model


@dataclass
class Raw:
    """A whole HTTP response. A body that is not bytes is sent as JSON."""

    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


HANG_UP = object()  # Close the connection without a response.
TRICKLE = object()  # Send blank lines until the server is closed.


def says(content, finish_reason="stop", **fields):
    """A reply. Content that is not text is written as JSON."""
    text = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": text, **fields}
    return {"message": message, "finish_reason": finish_reason}


def calls(tool, /, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{tool}", "type": "function", "function": function}
    return says(None, "tool_calls", tool_calls=[call])


def reasons(tokens, reply):
    """A reply that comes only after so many tokens of hidden reasoning."""
    return reply | {"reasoning_tokens": tokens}


def refuses(status, message, headers=None):
    return Raw(status, {"error": {"message": message}}, headers or {})


def text_of(request):
    return "\n".join(message.get("content") or "" for message in request["messages"])


class ModelServer:
    """Gives the script's replies in order, and then `otherwise` for good. Use it in `with`.

    A reply is `says(...)`, `calls(...)`, `refuses(...)`, a `Raw`, `HANG_UP` or `TRICKLE`, or a
    function from the request's body to one of these.
    """

    def __init__(self, *script, otherwise=None, bytes_per_token=4):
        self.script = list(script)
        self.otherwise = otherwise or refuses(400, "the script has ended")
        self.requests = []
        self.headers = []
        self.paths = []
        self.billed = 0
        self._bytes_per_token = bytes_per_token
        self._closed = Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closed.set()
        self._http.shutdown()
        self._http.server_close()

    def model(self, **settings):
        return Model("scripted", base_url=self.url, **settings)

    @property
    def options(self):
        """The command-line options that choose this server."""
        return ["--model", "scripted", "--base-url", self.url]

    def tokens_in(self, request):
        messages = request["messages"]
        extras = [request.get("tools"), *(message.get("tool_calls") for message in messages)]
        text = text_of(request) + "".join(map(_compact, filter(None, extras)))
        return int(len(text.encode()) / self._bytes_per_token) + 1

    def _answer(self, request):
        self.requests.append(request)
        reply = self.script.pop(0) if self.script else self.otherwise
        reply = reply(request) if callable(reply) else reply
        if not isinstance(reply, dict):
            return reply
        limit = request.get("max_tokens") or request["max_completion_tokens"]
        received = int(len(_compact(reply["message"]).encode()) / self._bytes_per_token) + 1
        reasoning = min(limit, reply.get("reasoning_tokens", 0))
        received += reasoning
        if received > limit and reasoning:
            reply, received = says("", "length"), limit
        elif received > limit:
            reply, received = says((reply["message"]["content"] or "")[:limit], "length"), limit
        usage = {"prompt_tokens": self.tokens_in(request), "completion_tokens": received}
        self.billed += sum(usage.values())
        usage["completion_tokens_details"] = {"reasoning_tokens": reasoning}
        return Raw(200, {"choices": [reply], "usage": usage})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server.owner
        server.headers.append(self.headers)
        server.paths.append(self.path)
        reply = server._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if reply is HANG_UP:
            return
        try:
            self._trickle(server._closed) if reply is TRICKLE else self._send(reply)
        except OSError:
            return  # The client gave up, or was killed.

    def _send(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def _trickle(self, closed):
        self.send_response(200)
        self.end_headers()
        while not closed.wait(0.02):
            self.wfile.write(b"\n")

    def log_message(self, *arguments):
        pass


def _compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
