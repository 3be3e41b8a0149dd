"""The client that calls a model: it retries, keeps to the limits and caps, and records every request."""

import math
import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from engine.util.text import storable
from harnesses.llm.billing import Billing
from harnesses.llm.budget import POLL_SECONDS, Budget
from harnesses.llm.causes import ENDINGS, SERVER, Cause, RequestEnd
from harnesses.llm.conversation import Reply
from harnesses.llm.errors import BadKey, CapReached
from harnesses.llm.events import StreamState
from harnesses.llm.files import Model
from harnesses.llm.keys import MaySendKey, key_for
from harnesses.llm.litellm_loader import load_litellm
from harnesses.llm.prices import Usage, token_bound, worst_usage
from harnesses.llm.redaction import Redactor, secret_in_replies
from harnesses.llm.reply_checks import judge_reply
from harnesses.llm.request import Request, build_request, caches_on_request, may_answer_in_thinking
from harnesses.llm.settings import OUTPUT_CAPS
from harnesses.llm.slots import DEFAULT_LIMIT, slot

DEFAULT_RETRIES = 3
DEFAULT_TIMEOUT = 6000.0  # seconds; a healthy call may think in silence for over an hour
FIRST_PAUSE, MAX_PAUSE = 3.0, 900.0  # seconds
RATE_WINDOW = 61.0  # seconds; most rate limits count by the minute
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
    estimated: bool = False  # the provider did not report the usage, or the cost
    error: str = ""  # what went wrong, if anything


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
        self._prepare()
        retries = self.model.settings.get("num_retries")
        max_requests = 1 + (DEFAULT_RETRIES if retries is None else retries)
        number, backoff, waited = 1, FIRST_PAUSE, 0.0
        while True:
            with ExitStack() as slots:
                self._take_slots(slots, cancelled)
                end = self._request(number, prompt, key, on_text, cancelled)
            if isinstance(end, Reply):
                return end
            pause = min(MAX_PAUSE, backoff * random.uniform(1, 1.25)) if end.retry_after is None else end.retry_after
            if number == max_requests and retries is None and end.cause is Cause.RATE_LIMITED and waited < RATE_WINDOW:
                pause = max(end.retry_after or 0, RATE_WINDOW - waited)
            elif number >= max_requests:
                pause = math.inf
            if end.cause.value.party is not SERVER or pause > MAX_PAUSE:
                raise end.cause.value.error(self._explain(end, number, key))
            _wait(pause, cancelled)
            number, backoff, waited = number + 1, min(MAX_PAUSE, backoff * 3), waited + pause

    def _take_slots(self, slots: ExitStack, cancelled: Callable[[], bool]) -> None:
        """Waits for a turn at the host. Until a bill has shown what a call costs, calls go one at a time."""
        if self._billing.awaits_first_bill:
            slots.enter_context(slot(f"the first bill of {self.model.name}", 1, cancelled))
            if not self._billing.awaits_first_bill:
                slots.close()
        max_parallel = self.model.settings.get("max_parallel_requests") or DEFAULT_LIMIT
        slots.enter_context(slot(self.model.endpoint.host, max_parallel, cancelled))

    def _request(
        self, number: int, prompt: str, key: str | None, on_text: Callable[[str], None], cancelled: Callable[[], bool]
    ) -> Reply | RequestEnd:
        from harnesses.llm.transport import send_request

        def show(text: str) -> None:
            if text:
                on_text(storable(text))

        redactor, owner = Redactor(secret_in_replies(key)), self.model.endpoint.owner
        timeout = self.model.settings.get("timeout") or DEFAULT_TIMEOUT
        wanted = self._worst_usage(prompt)
        with ExitStack() as held:
            cap = self._reserve(held, wanted, cancelled).output
            request = self._build(prompt, cap)
            state = StreamState(owner or self.model.provider, request.format, may_answer_in_thinking(self.model))
            started = time.monotonic()
            end = RequestEnd(Cause.CANCELLED)  # stands if a callback raises, or on Ctrl+C
            try:
                send_request(request, key, state, lambda piece: show(redactor.feed(piece)), cancelled, timeout)
                end = self._judge(state, prompt, cap, key)
                if ENDINGS.get(end.cause) == "truncated" and cap < wanted.output:
                    end = RequestEnd(Cause.CAP_TOO_LOW, f"it was cut off at {cap:,} tokens, not at {wanted.output:,}")
            except RequestEnd as failure:
                end = failure
            finally:
                detail = " ".join(Redactor(key).hide(end.detail).split())[:MAX_REASON_CHARACTERS]
                end = replace(end, detail="".join(filter(str.isprintable, detail)))
                self._settle(number, state, end, prompt, cap, time.monotonic() - started)
        if end.cause not in ENDINGS:
            return end
        show(redactor.rest())
        # JSON can split a surrogate pair between events, or hold half of one, which could not be stored.
        text = state.answer.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Reply(redactor.hide(text), ENDINGS[end.cause])

    def _prepare(self) -> None:
        load_litellm()

    def _worst_usage(self, prompt: str) -> Usage:
        return worst_usage(self.model, token_bound(prompt))

    def _build(self, prompt: str, cap: int) -> Request:
        return build_request(self.model, prompt, cap, self.turn_separator if self._caches else "")

    def _judge(self, state: StreamState, prompt: str, cap: int, key: str | None) -> RequestEnd:
        return judge_reply(state, prompt, cap, hosted=self.model.endpoint.owner is not None)

    def _reserve(self, held: ExitStack, worst: Usage, cancelled: Callable[[], bool]) -> Usage:
        """Reserves a request's worst case and returns it, lowering a huge output cap that the budget cannot cover."""
        while True:
            try:
                held.enter_context(self.budget.reserve(self._billing.worst_case(worst), cancelled))
                return worst
            except CapReached as error:
                if worst.output // 2 < MIN_LOWERED_OUTPUT:
                    raise CapReached(f"{error}{self._smaller_cap(worst)}") from None
                worst = replace(worst, output=worst.output // 2)

    @property
    def _caches(self) -> bool:
        return bool(self.turn_separator) and caches_on_request(self.model)

    @property
    def _billing(self) -> Billing:
        return Billing(self.model, self.budget, hour_cache=self._caches)

    def _smaller_cap(self, worst: Usage) -> str:
        """Advice to lower the output cap, or nothing if no useful reply would fit the budget."""
        whole, prompt = self._billing.worst_case(worst), self._billing.worst_case(replace(worst, output=0))
        left = self.budget.left()
        if whole.usd > prompt.usd:
            tokens = int(worst.output * (left.usd - prompt.usd) / (whole.usd - prompt.usd))
        else:
            tokens = 0 if whole.usd else left.tokens - prompt.tokens
        setting = next((key for key in OUTPUT_CAPS if self.model.settings.get(key)), "max_tokens")
        return f" Or set {setting} to {tokens} or less in {self.model.name}'s file." if tokens >= 1000 else ""

    def _settle(self, number: int, state: StreamState, end: RequestEnd, prompt: str, cap: int, seconds: float) -> None:
        usage, usd, estimated = self._billing.charge(state, end.cause, prompt, cap, seconds)
        outcome = ENDINGS.get(end.cause) or ("cancelled" if end.cause is Cause.CANCELLED else "failed")
        self.on_request(RequestRecord(number, outcome, usage, usd, seconds, estimated, str(end)))

    def _explain(self, end: RequestEnd, requests: int, key: str | None) -> str:
        if end.cause is Cause.CANCELLED:
            return "Cancelled."
        advice, variable = end.cause.value.advice, self.model.key_variable
        if end.cause.value.error is BadKey:
            setting = f"{variable} (`arena keys` shows where it is set)" if variable else "api_key in its file"
            advice = f"Check {setting}" if key else f"No key was sent. Set {setting}"
        tries = f", after {requests} requests" if requests > 1 else ""
        return f"{self.model.name} at {self.model.endpoint.host}{tries}: {end}. {advice}."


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
