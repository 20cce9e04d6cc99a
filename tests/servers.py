"""Loopback stand-ins for services, following their published APIs.

with ChatServer(lambda prompt: "Hallo") as server:
    transect("evaluate", "--system", server.spec, ...)
    assert server.requests[0].body["temperature"] == 0
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    """With names in lower case."""
    body: object

    @property
    def prompt(self):
        return "\n\n".join(message["content"] for message in self.body["messages"])


@dataclass
class Response:
    """`body` is sent as JSON unless it is bytes. A status of None hangs up without a reply."""

    status: int | None = 200
    body: object = None
    headers: dict = field(default_factory=dict)
    trickle: float = 0
    """Seconds between the bytes of the body."""


def completion(content, finish_reason="stop", refusal=None, prompt_tokens=10, completion_tokens=3):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
    return Response(
        body={
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {**usage, "total_tokens": prompt_tokens + completion_tokens},
        }
    )


def chat_error(status, message="Something went wrong", code=None, retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response(status, {"error": {"message": message, "type": "error", "code": code}}, headers)


def segment_of(prompt):
    """The text that Transect's default prompt asks to have translated."""
    return prompt.rpartition("\n\n")[2]


class Server:
    """Answers each `Request` with `respond(request)`, on a thread for each connection."""

    def __init__(self, respond=None):
        self.requests = []
        self.most_in_flight = 0
        self.closing = threading.Event()
        """Wait for this to play a service that hangs."""
        self._in_flight = 0
        self._lock = threading.Lock()
        if respond:
            self.respond = respond

    def __enter__(self):
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def handle(self, request):
        with self._lock:
            self.requests.append(request)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            return self.respond(request)
        finally:
            with self._lock:
                self._in_flight -= 1


class ChatServer(Server):
    """OpenAI's chat completions. `reply(prompt)` gives text, or a whole `Response`."""

    def __init__(self, reply=lambda prompt: segment_of(prompt).upper(), key=None, model="mock"):
        super().__init__()
        self.reply, self.key, self.model = reply, key, model

    @property
    def spec(self):
        return f"chat:{self.url}/v1#{self.model}"

    def respond(self, request):
        if request.path != "/v1/chat/completions":
            return chat_error(404, f"Invalid URL ({request.path})")
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            return chat_error(401, f"Incorrect API key provided: {given}", "invalid_api_key")
        if request.body["model"] != self.model:
            return chat_error(404, "The model does not exist", "model_not_found")
        reply = self.reply(request.prompt)
        return reply if isinstance(reply, Response) else completion(reply)


class LibreServer(Server):
    """LibreTranslate. `translate(text)` gives text, or a `Response` for the whole request."""

    def __init__(self, translate=str.upper, key=None, batch_limit=None, codes=("en", "de", "es")):
        super().__init__()
        self.translate, self.key, self.batch_limit, self.codes = translate, key, batch_limit, codes

    @property
    def spec(self):
        return f"libre:{self.url}"

    def respond(self, request):
        if request.path == "/languages":
            return Response(
                body=[{"code": c, "name": c, "targets": self.codes} for c in self.codes]
            )
        if request.path != "/translate":
            return Response(404, {"error": "Not Found"})
        body = request.body
        if self.key and body.get("api_key") != self.key:
            return Response(403, {"error": "Invalid API key"})
        if not {body["source"], body["target"]} <= set(self.codes):
            return Response(400, {"error": f"{body['target']} is not supported"})
        is_batch = isinstance(body["q"], list)
        texts = body["q"] if is_batch else [body["q"]]
        if self.batch_limit and len(texts) > self.batch_limit:
            return Response(400, {"error": "Invalid request: request exceeds text limit"})
        outputs = [self.translate(text) for text in texts]
        for output in outputs:
            if isinstance(output, Response):
                return output
        return Response(body={"translatedText": outputs if is_batch else outputs[0]})


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # clients are killed and time out on purpose
            super().handle()

    def answer(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = "json" in self.headers.get("Content-Type", "")
        if self.server.owner.closing.is_set() or (is_json and not raw):
            self.close_connection = True
            return
        address = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(raw) if is_json else dict(parse_qsl(raw))
        request = Request(address.path, dict(parse_qsl(address.query)), headers, body)
        response = self.server.owner.handle(request)
        if response.status is None:
            self.close_connection = True
            return
        is_raw = isinstance(response.body, bytes)
        content = response.body if is_raw else json.dumps(response.body).encode()
        self.send_response(response.status)
        kind = "text/html" if is_raw else "application/json"
        for name, value in {"Content-Type": kind, **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        for piece in [bytes([byte]) for byte in content] if response.trickle else [content]:
            self.wfile.write(piece)
            self.server.owner.closing.wait(response.trickle)

    do_GET = do_POST = answer  # noqa: N815

    def log_message(self, *_):
        pass
