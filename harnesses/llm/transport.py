"""Sending one request: LiteLLM builds and sends it, and we read its stream until it ends or is abandoned."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from functools import cache
from typing import Any

import httpx

from engine.errors import InputError
from harnesses.llm.budget import POLL_SECONDS
from harnesses.llm.errors import CallCancelled, ProviderFailure
from harnesses.llm.events import StreamState
from harnesses.llm.failures import Failure, status_failure
from harnesses.llm.litellm_loader import load_litellm, stream_unlisted
from harnesses.llm.providers import Endpoint
from harnesses.llm.request import Request

CONNECT_SECONDS = 30
MAX_REPLY = 20_000_000  # characters of a reply, and bytes of one event
DONE = b"[DONE]"
NO_KEY = "none"  # Given no key at all, LiteLLM would look for one itself.

OnText = Callable[[str], None]
Cancelled = Callable[[], bool]

_certificates = cache(httpx.create_ssl_context)


class _SingleRequestClient(httpx.AsyncClient):
    """An HTTP client that sends once, to one host, with no redirect. LiteLLM's own retries would go uncharged."""

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(verify=_certificates(), trust_env=not endpoint.local)  # Loopback never goes by a proxy.
        self._base = httpx.URL(endpoint.base)
        self.sent = False
        self.response: httpx.Response | None = None
        self.failure: Failure | None = None

    async def send(self, request: httpx.Request, **_: Any) -> httpx.Response:
        if self.failure:
            raise self.failure
        if self.sent or (request.url.scheme, request.url.netloc) != (self._base.scheme, self._base.netloc):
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


def send_request(
    request: Request, key: str | None, state: StreamState, on_text: OnText, cancelled: Cancelled, timeout: float
) -> None:
    """Reads the whole reply into `state`, or raises Failure. `timeout` is in seconds without any new text."""
    try:
        asyncio.run(_watch(request, key, state, on_text, cancelled, timeout))
    except Failure:
        if state.ending is None:  # Otherwise the reply is whole and paid for, and only its usage may be missing.
            raise


async def _watch(
    request: Request, key: str | None, state: StreamState, on_text: OnText, cancelled: Cancelled, timeout: float
) -> None:
    async with _SingleRequestClient(Endpoint(request.arguments["api_base"])) as http:
        task = asyncio.create_task(_read_stream(request, key, http, state, on_text))
        characters, since = 0, time.monotonic()
        try:
            while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
                if cancelled():
                    http.failure = Failure("Cancelled", CallCancelled, billable=http.sent)
                    if http.sent:  # Until then LiteLLM is building the request on a thread, and `send` will refuse it.
                        raise http.failure
                if state.characters > characters or not http.sent:
                    characters, since = state.characters, time.monotonic()
                elif time.monotonic() - since > timeout:
                    raise Failure(f"the model was silent for {timeout:g} s, the timeout in its file")
            task.result()
        finally:
            task.cancel()
            await asyncio.wait([task])


async def _read_stream(
    request: Request, key: str | None, http: _SingleRequestClient, state: StreamState, on_text: OnText
) -> None:
    response = await _open(request, key, http)
    try:
        async for data in _payloads(response):
            if data == DONE:
                state.done = True
                break
            shown = len(state.text)
            try:
                state.read(request.format, json.loads(data))
            except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
                raise Failure("the server's answer is not a model's reply; check api_base") from None
            on_text("".join(state.text[shown:]))
            if state.characters > MAX_REPLY:
                raise Failure("the reply does not end", ProviderFailure)
            if state.done:
                break
    except httpx.HTTPError:
        raise Failure("the stream was cut before the reply ended") from None
    state.infer_ending(request.output_cap)
    if state.ending is None:
        raise Failure("the stream was cut before the reply ended" if state.characters else "the server sent no reply")


async def _open(request: Request, key: str | None, http: _SingleRequestClient) -> httpx.Response:
    litellm = load_litellm()
    call = litellm.aresponses if request.format == "responses" else litellm.acompletion
    if request.format == "responses":
        stream_unlisted(request.arguments["model"], request.arguments["custom_llm_provider"])
    handler = litellm.llms.custom_httpx.http_handler.AsyncHTTPHandler(client=http)
    try:
        stream = await call(**request.arguments, api_key=key or NO_KEY, client=handler, num_retries=0)
        if not http.sent:  # Gemini's request waits for its first reader.
            await stream.fetch_stream()
    except Exception as error:  # LiteLLM rewraps whatever happened, so the HTTP client's own failure is used.
        if http.response is None:  # Otherwise it only failed on a response that we read ourselves.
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
    """Yields each server-sent event's data, or a whole JSON body and then DONE.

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
