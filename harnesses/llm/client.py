"""The client that calls a model: it retries, keeps to the limits and caps, and records every request."""

import math
import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from engine.util.text import storable
from harnesses.llm.budget import POLL_SECONDS, Budget, Spend
from harnesses.llm.conversation import Reply
from harnesses.llm.errors import BadKey, CallCancelled, CapReached, ProviderFailure
from harnesses.llm.events import StreamState
from harnesses.llm.failures import Failure
from harnesses.llm.files import Model
from harnesses.llm.keys import MaySendKey, key_for
from harnesses.llm.litellm_loader import load_litellm
from harnesses.llm.prices import CACHE_WRITE, HOUR_CACHE_WRITE, Usage, cost, token_bound, worst_usage
from harnesses.llm.redaction import Redactor
from harnesses.llm.request import build_request, caches_on_request
from harnesses.llm.settings import OUTPUT_CAPS
from harnesses.llm.slots import DEFAULT_LIMIT, slot

DEFAULT_RETRIES = 3
DEFAULT_TIMEOUT = 6000.0  # seconds; a healthy call may think in silence for over an hour
FIRST_PAUSE, MAX_PAUSE = 3.0, 900.0  # seconds
CHARACTERS_PER_TOKEN = 3  # low, so as to overestimate usage that nobody reported
UNSEEN_TOKENS_PER_SECOND = 200  # what a model that never finished may have been thinking
MIN_LOWERED_OUTPUT = 128_000  # tokens; some files give a whole context window as their cap, which is halved to fit
MAX_REASON_CHARACTERS = 600


@dataclass(frozen=True)
class RequestRecord:
    """What one request used and how it ended."""

    number: int  # from 1, within its call
    outcome: str  # the reply's ending, or "failed" or "cancelled"
    usage: Usage
    cost_usd: float | None  # None if the price is unknown; then `usage.total` counts against the token cap
    seconds: float
    estimated: bool = False  # the provider did not report the usage
    error: str = ""


def _never(*_: object) -> bool:
    return False


@dataclass(frozen=True)
class Client:
    """Calls one model. It is thread-safe, and callbacks run on the thread that calls `complete`."""

    model: Model
    budget: Budget
    on_request: Callable[[RequestRecord], None] = lambda _record: None
    may_send_key: MaySendKey = _never
    turn_separator: str = ""  # what begins each turn that a growing prompt adds; set it to have the prompt cached

    def complete(
        self, prompt: str, on_text: Callable[[str], None] = lambda _text: None, cancelled: Callable[[], bool] = _never
    ) -> Reply:
        """Makes one call and waits for the reply. After a failed request, `on_text` gets a reply from its start."""
        key = key_for(self.model, self.may_send_key)
        load_litellm()
        retries = self.model.settings.get("num_retries")
        max_requests = 1 + (DEFAULT_RETRIES if retries is None else retries)
        max_parallel = self.model.settings.get("max_parallel_requests") or DEFAULT_LIMIT
        number, pause = 1, FIRST_PAUSE
        while True:
            with slot(self.model.endpoint.host, max_parallel, cancelled):
                outcome = self._request(number, prompt, key, on_text, cancelled)
            if isinstance(outcome, Reply):
                return outcome
            if outcome.final or number == max_requests:
                raise (outcome.final or ProviderFailure)(self._explain(outcome, number, key))
            backoff = pause * random.uniform(1, 1.25)
            _wait(min(MAX_PAUSE, backoff if outcome.retry_after is None else outcome.retry_after), cancelled)
            number += 1
            pause *= 3

    def _request(
        self, number: int, prompt: str, key: str | None, on_text: Callable[[str], None], cancelled: Callable[[], bool]
    ) -> Reply | Failure:
        from harnesses.llm.transport import send_request

        def show(text: str) -> None:
            if text:
                on_text(storable(text))

        redactor = Redactor(key)
        state = StreamState(self.model.endpoint.owner or self.model.provider)
        timeout = self.model.settings.get("timeout") or DEFAULT_TIMEOUT
        wanted = worst_usage(self.model, token_bound(prompt))
        with ExitStack() as held:
            worst = self._reserve(held, wanted, cancelled)
            request = build_request(self.model, prompt, worst.output, self.turn_separator if self._caches else "")
            started = time.monotonic()
            failure: Failure | None = Failure("Cancelled", CallCancelled)  # stands if a callback raises, or on Ctrl+C
            try:
                send_request(request, key, state, lambda piece: show(redactor.feed(piece)), cancelled, timeout)
                failure = None
            except Failure as error:
                reason = " ".join(redactor.hide(error.reason).split())[:MAX_REASON_CHARACTERS]
                failure = replace(error, reason="".join(filter(str.isprintable, reason)))
            finally:
                self._settle(number, state, failure, prompt, worst, time.monotonic() - started)
        if failure:
            return failure
        if state.ending == "truncated" and worst != wanted:  # That is no fault of the model's.
            raise CapReached(
                f"The reply was cut off at {worst.output:,} tokens, the most that the spending cap could cover of the "
                f"{wanted.output:,} that {self.model.name} may write. Raise the cap."
            )
        show(redactor.rest())
        return _reply(state, redactor)

    def _reserve(self, held: ExitStack, worst: Usage, cancelled: Callable[[], bool]) -> Usage:
        """Reserves a request's worst case and returns it, lowering a huge output cap that the budget cannot cover."""
        while True:
            try:
                held.enter_context(self.budget.reserve(self._spend(worst), cancelled))
                return worst
            except CapReached as error:
                if worst.output // 2 < MIN_LOWERED_OUTPUT:
                    raise CapReached(f"{error}{self._smaller_cap(worst)}") from None
                worst = replace(worst, output=worst.output // 2)

    @property
    def _caches(self) -> bool:
        return bool(self.turn_separator) and caches_on_request(self.model)

    def _cost(self, usage: Usage) -> float | None:
        return cost(self.model, usage, HOUR_CACHE_WRITE if self._caches else CACHE_WRITE)

    def _spend(self, usage: Usage) -> Spend:
        usd = self._cost(usage)
        return Spend(usd=usd) if usd else Spend(tokens=usage.total)

    def _smaller_cap(self, worst: Usage) -> str:
        """Advice to lower the output cap, or nothing if no useful reply would fit the budget."""
        whole, prompt = self._spend(worst), self._spend(replace(worst, output=0))
        left = self.budget.left()
        if whole.usd > prompt.usd:
            tokens = int(worst.output * (left.usd - prompt.usd) / (whole.usd - prompt.usd))
        else:
            tokens = 0 if whole.usd else left.tokens - prompt.tokens
        setting = next((key for key in OUTPUT_CAPS if self.model.settings.get(key)), "max_tokens")
        return f" Or set {setting} to {tokens} or less in {self.model.name}'s file." if tokens >= 1000 else ""

    def _settle(
        self, number: int, state: StreamState, failure: Failure | None, prompt: str, worst: Usage, seconds: float
    ) -> None:
        estimated = not state.final_usage and (failure is None or failure.billable or state.characters > 0)
        usage = state.usage or Usage()
        if estimated:
            unseen = int(seconds * UNSEEN_TOKENS_PER_SECOND) if failure else 0
            output = max(usage.output, math.ceil(state.characters / CHARACTERS_PER_TOKEN), unseen)
            given = usage.input or math.ceil(len(prompt) / CHARACTERS_PER_TOKEN)
            usage = replace(usage, input=given, output=min(output, worst.output))
        usd = state.billed_usd if state.billed_usd and not estimated else self._cost(usage)
        self.budget.charge(Spend(usd or 0.0, 0 if self._cost(usage) else usage.total))
        outcome = str(state.ending) if failure is None else "cancelled" if failure.final is CallCancelled else "failed"
        error = failure.reason if failure else ""
        self.on_request(RequestRecord(number, outcome, usage, usd, seconds, estimated, error))

    def _explain(self, failure: Failure, requests: int, key: str | None) -> str:
        if failure.final is CallCancelled:
            return "Cancelled."
        tries = f", after {requests} requests" if requests > 1 else ""
        text = f"{self.model.name} at {self.model.endpoint.host}{tries}: {failure.reason.rstrip('.')}."
        if failure.final is not BadKey:
            return text
        advice = "Check" if key else "No key was sent. Set"
        return f"{text} {advice} {self.model.key_variable or 'api_key in its file'}."


def _reply(state: StreamState, redactor: Redactor) -> Reply:
    text = "".join(state.text)
    if state.ending == "complete" and not text.strip():  # Kimi K2 may answer in its reasoning.
        text = "".join(state.thinking)
    # JSON can split a surrogate pair between events, or hold half of one, which could not be stored.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Reply(redactor.hide(text), state.ending or "complete")


def _wait(seconds: float, cancelled: Callable[[], bool]) -> None:
    """Sleeps, but returns early on a cancel, which the next request then raises."""
    until = time.monotonic() + seconds
    while time.monotonic() < until and not cancelled():
        time.sleep(POLL_SECONDS)


def test_connection(
    model: Model, may_send_key: MaySendKey = _never, cancelled: Callable[[], bool] = _never
) -> RequestRecord:
    """Makes one short request with the model's own settings, and raises what a run would."""
    thinking = (model.settings.get("thinking") or {}).get("budget_tokens")
    cap = min(worst_usage(model, 0).output, 256 + (thinking if isinstance(thinking, int) else 0))
    settings = {key: value for key, value in model.settings.items() if key not in OUTPUT_CAPS}
    brief = replace(model, settings=settings | {"max_tokens": cap, "num_retries": 0, "timeout": 120})
    records: list[RequestRecord] = []
    Client(brief, Budget(), records.append, may_send_key).complete("Reply with the word OK.", cancelled=cancelled)
    return records[0]
