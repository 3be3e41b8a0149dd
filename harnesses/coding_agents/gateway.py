"""The gateway: the studio's end of an agent's two ways out of its sandbox, to the model and to the run's tools.

Its threads only read and write. Each call becomes a `Pending`, which the run's own thread answers, one at a time.
"""

import json
import re
import selectors
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from queue import Empty, SimpleQueue
from typing import NamedTuple

from harnesses.agent import mcp_server
from harnesses.agent.tool_context import Outcome, Tool
from harnesses.llm.prices import CHARACTERS_A_TOKEN

MAX_REQUEST_BYTES = 32 << 20  # the most that Anthropic takes
MAX_CONNECTIONS = 16  # at a time, to the model and to the tools each

_POLL_SECONDS = 0.1


class Response(NamedTuple):
    status: int
    body: bytes
    content_type: str = "application/json"


class PendingCall(NamedTuple):
    """An HTTP request for the model, as it arrived."""

    path: str
    headers: dict[str, str]  # with lower-case names
    data: bytes
    answer: Future[Response]


class PendingTool(NamedTuple):
    request: mcp_server.Request
    answer: Future[Outcome]


Pending = PendingCall | PendingTool


def error_response(message: str, status: int = 400, code: str = "invalid_request") -> Response:
    """An error that the clients of every API can read."""
    error = {"type": "invalid_request_error", "code": code, "message": message}
    return Response(status, json.dumps({"type": "error", "error": error}).encode())


def events_response(events: list[bytes], *, stream: bool) -> Response:
    """The server's events, as the agent asked for them."""
    if not stream:
        return Response(200, events[0])
    lines = []
    for data in events:
        event = json.loads(data) if data.startswith(b"{") else {}
        name = f"event: {event['type']}\n" if "type" in event else ""
        lines.append(name.encode() + b"data: " + data.replace(b"\n", b" ") + b"\n\n")
    return Response(200, b"".join(lines), "text/event-stream")


class Gateway:
    def __init__(self, tools: Mapping[str, Tool]) -> None:
        self._tools = tools
        self._pending: SimpleQueue[Pending] = SimpleQueue()
        self._closed = False
        self._lock = threading.Lock()

    def next(self, seconds: float) -> Pending | None:
        """The oldest call that is still to be answered, or None if none arrives in this time."""
        try:
            return self._pending.get(timeout=seconds)
        except Empty:
            return None

    def drop_pending(self) -> None:
        while pending := self.next(0):
            pending.answer.cancel()

    @contextmanager
    def serving(self, model: socket.socket, tools: socket.socket) -> Iterator[None]:
        """Accepts connections on two listening sockets. Each ends when its client does."""
        thread = threading.Thread(target=self._accept, args=(model, tools), name="gateway", daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._lock:
                self._closed = True
            thread.join()
            self.drop_pending()

    def submit(self, pending: Pending) -> None:
        with self._lock:
            if self._closed:
                pending.answer.cancel()
            else:
                self._pending.put(pending)

    def _accept(self, model: socket.socket, tools: socket.socket) -> None:
        with selectors.DefaultSelector() as selector:
            for listener, serve in ((model, self._serve_model), (tools, self._serve_tools)):
                listener.setblocking(False)
                slots = threading.Semaphore(MAX_CONNECTIONS)
                selector.register(listener, selectors.EVENT_READ, (listener, serve, slots))
            while not self._closed:
                for key, _ in selector.select(_POLL_SECONDS):
                    listener, serve, slots = key.data
                    with suppress(OSError):
                        connection, _ = listener.accept()
                        if slots.acquire(blocking=False):
                            threading.Thread(target=_serve, args=(serve, connection, slots), daemon=True).start()
                        else:
                            connection.close()

    def _serve_model(self, connection: socket.socket) -> None:
        _Handler(connection, ("", 0), self)  # type: ignore[arg-type]

    def _serve_tools(self, connection: socket.socket) -> None:
        def perform(request: mcp_server.Request) -> Outcome:
            self.submit(pending := PendingTool(request, Future()))
            return pending.answer.result()

        mcp_server.serve(self._tools, perform, (connection.makefile("rb"), connection.makefile("wb")))


def _serve(serve: Callable[[socket.socket], None], connection: socket.socket, slots: threading.Semaphore) -> None:
    with connection:
        with suppress(OSError, CancelledError):  # The agent has gone, or the run has ended.
            serve(connection)
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
    slots.release()


class _Handler(BaseHTTPRequestHandler):
    """Reads one HTTP request, and writes its answer whole."""

    server: Gateway  # type: ignore[assignment]

    def do_POST(self) -> None:
        response = self._response()
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(response.body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(response.body)

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *_: object) -> None:
        pass

    def _response(self) -> Response:
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch(r"[0-9]{1,12}", length):
            return error_response("A request needs a Content-Length.", 411)
        if int(length) > MAX_REQUEST_BYTES:
            return error_response(f"A request may have up to {MAX_REQUEST_BYTES >> 20} MiB.", 413)
        data = self.rfile.read(int(length))
        if self.path.partition("?")[0].endswith("/count_tokens"):  # Left unanswered, agents count by making a call.
            return Response(200, json.dumps({"input_tokens": len(data) // CHARACTERS_A_TOKEN}).encode())
        headers = {name.lower(): str(value) for name, value in self.headers.items()}
        self.server.submit(pending := PendingCall(self.path, headers, data, Future()))
        return pending.answer.result()
