"""One attempt on the wire: LiteLLM words and sends one request, and its stream is read until it ends or is given up."""

import asyncio
import json
import ssl
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx

from engine.errors import InputError
from harnesses.llm.budget import POLL_SECONDS
from harnesses.llm.errors import CallCancelled, ProviderFailure
from harnesses.llm.events import Transcript
from harnesses.llm.failures import Failure, status_failure
from harnesses.llm.litellm_loader import load_litellm, stream_unlisted
from harnesses.llm.providers import Endpoint
from harnesses.llm.request import Request

CONNECT_SECONDS = 30
MAX_REPLY = 20_000_000  # characters of a reply, and bytes of one event
DONE = b"[DONE]"
NO_KEY = "none"  # Given no key at all, LiteLLM would look for one itself.


@dataclass(frozen=True)
class Listener:
    on_text: Callable[[str], None]
    cancelled: Callable[[], bool]


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class _OneRequest(httpx.AsyncClient):
    """Sends once, to one host, and follows no redirect: LiteLLM's own retries would be neither reserved nor charged."""

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(verify=_certificates(), trust_env=not endpoint.local)  # Loopback never goes by a proxy.
        self._home = httpx.URL(endpoint.base)
        self.sent = False
        self.response: httpx.Response | None = None
        self.failure: Failure | None = None

    async def send(self, request: httpx.Request, **_: Any) -> httpx.Response:
        if self.failure:
            raise self.failure
        if self.sent or (request.url.scheme, request.url.netloc) != (self._home.scheme, self._home.netloc):
            raise Failure("LiteLLM tried a request that was not asked for")
        self.sent = True
        request.extensions["timeout"] = httpx.Timeout(None, connect=CONNECT_SECONDS).as_dict()
        try:
            response = await super().send(request, stream=True, follow_redirects=False)
            if response.is_success:
                self.response = response
                return response
            body = (await _whole(response)).decode(errors="replace")
            self.failure = status_failure(response.status_code, body, response.headers)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            self.failure = Failure(f"cannot connect ({error or 'timed out'})", billable=False)
        except httpx.HTTPError:
            self.failure = Failure("the connection was cut before the reply began")
        raise self.failure


def exchange(request: Request, key: str | None, heard: Transcript, listener: Listener, patience: float) -> None:
    """Fills `heard` up to its ending, or raises Failure. `patience` is in seconds without a new word."""
    try:
        asyncio.run(_watch(request, key, heard, listener, patience))
    except Failure:
        if heard.ending is None:  # Otherwise the reply is whole and paid for, and only its usage may be missing.
            raise


async def _watch(request: Request, key: str | None, heard: Transcript, listener: Listener, patience: float) -> None:
    async with _OneRequest(Endpoint(request.arguments["api_base"])) as http:
        task = asyncio.create_task(_converse(request, key, http, heard, listener))
        characters, since = 0, time.monotonic()
        try:
            while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
                if listener.cancelled():
                    http.failure = Failure("Cancelled", CallCancelled, billable=http.sent)
                    if http.sent:  # Until then LiteLLM is wording the request on a thread, and `send` will refuse it.
                        raise http.failure
                if heard.characters > characters or not http.sent:
                    characters, since = heard.characters, time.monotonic()
                elif time.monotonic() - since > patience:
                    raise Failure(f"the model was silent for {patience:g} s, its file's timeout")
            task.result()
        finally:
            task.cancel()
            await asyncio.wait([task])


async def _converse(
    request: Request, key: str | None, http: _OneRequest, heard: Transcript, listener: Listener
) -> None:
    response = await _open(request, key, http)
    try:
        async for data in _payloads(response):
            if data == DONE:
                heard.done = True
                break
            shown = len(heard.text)
            try:
                heard.read(request.format, json.loads(data))
            except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
                raise Failure("the server's answer is not a model's reply; check api_base") from None
            listener.on_text("".join(heard.text[shown:]))
            if heard.characters > MAX_REPLY:
                raise Failure("the reply does not end", ProviderFailure)
            if heard.done:
                break
    except httpx.HTTPError:
        raise Failure("the stream was cut before the reply ended") from None
    heard.infer_ending(request.output_cap)
    if heard.ending is None:
        raise Failure("the stream was cut before the reply ended" if heard.characters else "the server sent no reply")


async def _open(request: Request, key: str | None, http: _OneRequest) -> httpx.Response:
    litellm = load_litellm()
    call = litellm.aresponses if request.format == "responses" else litellm.acompletion
    if request.format == "responses":
        stream_unlisted(request.arguments["model"], request.arguments["custom_llm_provider"])
    handler = litellm.llms.custom_httpx.http_handler.AsyncHTTPHandler(client=http)
    try:
        stream = await call(**request.arguments, api_key=key or NO_KEY, client=handler, num_retries=0)
        if not http.sent:  # Gemini's request waits for its first reader.
            await stream.fetch_stream()
    except Exception as error:  # LiteLLM rewraps whatever happened, so the HTTP client's own account is used.
        if http.response is None:  # Otherwise it only tripped over a response that we read ourselves.
            raise http.failure or Failure(f"LiteLLM cannot send these settings: {error}", InputError, False) from None
    if http.response is None:
        raise Failure("LiteLLM sent no request", ProviderFailure, billable=False)
    return http.response


async def _whole(response: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_REPLY:
            break
    return bytes(body)


async def _payloads(response: httpx.Response) -> AsyncIterator[bytes]:
    """Each server-sent event's data, or a whole JSON body and then DONE.

    The first character tells which, since servers mislabel both. httpx's own lines would also break at U+2028, which a
    model may write.
    """
    pending, first = bytearray(), b""
    async for chunk in response.aiter_bytes():
        pending += chunk
        first = first or chunk.lstrip()[:1]
        if first != b"{" and b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for data in filter(None, map(_data, lines)):
                yield data
        if len(pending) > MAX_REPLY:
            raise Failure("the reply does not end", ProviderFailure)
    if first == b"{":
        yield bytes(pending)
        yield DONE
    elif (data := _data(pending)) == DONE or data.endswith(b"}"):  # Anything else was cut short.
        yield data


def _data(line: bytearray) -> bytes:
    return bytes(line[5:].strip()) if line.startswith(b"data:") else b""
