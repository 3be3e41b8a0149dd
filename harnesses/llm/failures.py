"""Classifying a failed request: whether to retry it, and whether it may have been billed."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from engine.errors import ArenaError
from harnesses.llm.errors import BadKey, PromptTooLong, ProviderFailure

_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid|expired)|(incorrect|invalid)[ _](x-)?api[ _-]key", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|(insufficient|available) (credits|balance)", re.I)
_TOO_LONG = re.compile(
    r"context[ _](length|window|size|limit)|(prompt|input) is too long|maximum (prompt|model) length"
    r"|input token count.{0,30}exceeds|`inputs` tokens \+",
    re.I,
)
_GAVE_UP_WAITING = (504, 524)  # A gateway's answer: behind it, the model may have run to the end.


@dataclass
class Failure(Exception):
    """A failed request. `reason` may quote the server, so it is redacted before anyone sees it."""

    reason: str
    final: type[ArenaError] | None = None  # None means retry; otherwise this is raised at once
    billable: bool = True
    retry_after: float | None = None  # seconds


def status_failure(status: int, body: str, headers: Mapping[str, str]) -> Failure:
    """Classifies an HTTP error: whether to retry it, and whether it may have been billed."""
    if status == 401 or (status in (400, 403) and _BAD_KEY.search(body)):
        # Not quoted, because servers echo parts of the key that they reject.
        return Failure(f"the key was rejected (HTTP {status})", BadKey, billable=False)
    message = f"HTTP {status}: {_message(body)}"
    if status == 402 or _NO_CREDIT.search(body):
        reason = f"the account is out of credit; add some, then resume. {message}"
        return Failure(reason, ProviderFailure, billable=False)
    if status == 413 or (status != 429 and _TOO_LONG.search(body)):
        return _too_long(message)
    if status in (408, 409, 429) or status >= 500:
        wait = headers.get("retry-after", "")
        seconds = float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else None
        return Failure(message, billable=status in _GAVE_UP_WAITING, retry_after=seconds)
    if 300 <= status < 400:
        return Failure("the server redirects; put its real address in api_base", ProviderFailure, billable=False)
    return Failure(message, BadKey if status == 403 else ProviderFailure, billable=False)


def stream_failure(error: object) -> Failure:
    text = json.dumps({"error": error}, ensure_ascii=False)
    if _TOO_LONG.search(text):
        return _too_long(_message(text))
    final = ProviderFailure if _NO_CREDIT.search(text) else None
    return Failure(f"the stream ended in an error: {_message(text)}", final)


def _too_long(message: str) -> Failure:
    advice = "Lower max_tokens, give the server a larger context, or choose another model"
    reason = f"the prompt is too long for the model's context. {advice}. {message}"
    return Failure(reason, PromptTooLong, billable=False)


def _message(body: str) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):  # Any other shape is shown whole.
        return str(json.loads(body)["error"]["message"])
    return body
