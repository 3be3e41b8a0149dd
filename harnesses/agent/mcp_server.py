"""A Model Context Protocol server for a list of tools, over standard input and output or any pair of byte streams.

The protocol runs on a thread of its own, so that it answers pings, reports progress and hears cancellations while a
tool works. The tools run one at a time, on the thread that called `serve`.
"""

import asyncio
import base64
import io
import itertools
import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib.metadata import version
from queue import SimpleQueue
from typing import Any, BinaryIO

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from harnesses.agent.tool_context import Outcome, Record, Tool
from harnesses.parsing.tool_arguments import description, parameters
from harnesses.parsing.tool_calls import ToolCall

SERVER_NAME = "arena"
PROGRESS_SECONDS = 2.0
MAX_MESSAGE_CHARACTERS = 64_000_000
_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}

Streams = tuple[BinaryIO, BinaryIO]  # from the client, and to it


@dataclass(frozen=True)
class Picture(Outcome):
    """An outcome that also shows the model an image."""

    png: bytes = b""


@dataclass
class Request:
    """A client's tool call, while it is carried out."""

    call: ToolCall
    progress: str = "Waiting for an earlier call"  # Set it, and a client that asked for progress is told.
    cancelled: threading.Event = field(default_factory=threading.Event)  # set once the client no longer waits


_Job = tuple[Request, Future[Outcome]]


def serve(
    tools: Mapping[str, Tool],
    perform: Callable[[Request], Outcome],
    streams: Streams | None = None,
    instructions: str = "",
    read_only: Collection[str] = (),
) -> None:
    """Serves one client until it closes its stream.

    Args:
        tools: The tools to list. The client reads their signatures and docstrings.
        perform: Carries out a request, usually with `ToolContext.perform` and `apply`. It must check the tool's name
            and arguments, as that does. Whatever it raises ends the serving, and is raised here.
        streams: For a socket, `(connection.makefile("rb"), connection.makefile("wb"))`; shut the socket down
            afterwards, or to stop from another thread. By default they are standard input and output, and then
            whatever this process and its later children print goes to standard error.
        instructions: What the model is told about the server as a whole.
        read_only: The tools that change nothing of the user's, which a client may then run without asking.
    """
    listed = [_listed(name, tool, name in read_only) for name, tool in tools.items()]
    jobs: SimpleQueue[_Job | None] = SimpleQueue()
    failures: list[Exception] = []

    def speak_protocol() -> None:
        try:
            anyio.run(_run, _server(listed, jobs, instructions), streams)
        except* (OSError, anyio.BrokenResourceError):
            pass  # The client has gone.
        except* Exception as failure:
            failures.append(failure)
        finally:
            jobs.put(None)

    threading.Thread(target=speak_protocol, name="mcp", daemon=True).start()
    for request, answer in iter(jobs.get, None):
        if not answer.set_running_or_notify_cancel():
            continue
        request.progress = f"Running {request.call.tool}"
        outcome = Outcome("Error: The server has stopped.", "error: stopped")
        try:
            outcome = perform(request)
        finally:
            answer.set_result(outcome)
    if failures:
        raise failures[0]


def _server(listed: list[types.Tool], jobs: SimpleQueue[_Job | None], instructions: str) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: ServerRequestContext[Any], given: types.CallToolRequestParams) -> types.CallToolResult:
        request = Request(ToolCall(given.name, given.arguments or {}))
        answer: Future[Outcome] = Future()
        jobs.put((request, answer))
        awaited = asyncio.wrap_future(answer)
        try:
            for count in itertools.count(1):
                await asyncio.wait([awaited], timeout=PROGRESS_SECONDS)
                if awaited.done():
                    break
                await context.session.report_progress(count, message=request.progress)
        except asyncio.CancelledError:
            answer.cancel()
            request.cancelled.set()
            raise
        return _result(awaited.result())

    return Server(
        SERVER_NAME,
        version=version("arena-studio"),
        instructions=instructions or None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _run(server: Server[Any], streams: Streams | None) -> None:
    incoming = outgoing = None
    if streams:
        incoming = anyio.wrap_file(_BoundedLines(streams[0], encoding="utf-8", errors="replace"))
        outgoing = anyio.wrap_file(io.TextIOWrapper(streams[1], encoding="utf-8", newline="\n"))
    async with stdio_server(incoming, outgoing) as (received, sent):
        await server.run(received, sent, server.create_initialization_options())


class _BoundedLines(io.TextIOWrapper):
    """Text whose lines are cut at a limit, so that a sandboxed client cannot fill our memory with one."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return super().readline(MAX_MESSAGE_CHARACTERS)


def _listed(name: str, tool: Tool, read_only: bool) -> types.Tool:
    properties: dict[str, Record] = {}
    required = []
    for key, parameter in parameters(tool).items():
        properties[key] = {"type": _JSON_TYPES[parameter.annotation]}
        if parameter.default is parameter.empty:
            required.append(key)
        else:
            properties[key]["default"] = parameter.default
    schema = {"type": "object", "properties": properties, "required": required}
    hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False) if read_only else None
    return types.Tool(name=name, description=description(tool), input_schema=schema, annotations=hints)


def _result(outcome: Outcome) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=outcome.text)]
    if isinstance(outcome, Picture):
        content.append(types.ImageContent(data=base64.b64encode(outcome.png).decode(), mime_type="image/png"))
    return types.CallToolResult(content=content, is_error=outcome.gist.startswith("error: "))
