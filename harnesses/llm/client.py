"""Calling a model: under its provider's limit and the spending caps, with retries, accounting for every attempt."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from engine.util.text import storable
from harnesses.llm.budget import POLL_SECONDS, Budget, Spend
from harnesses.llm.conversation import Reply
from harnesses.llm.errors import BadKey, CallCancelled, CapReached, ProviderFailure
from harnesses.llm.events import Transcript
from harnesses.llm.failures import Failure
from harnesses.llm.files import Model
from harnesses.llm.keys import MaySendKey, key_for
from harnesses.llm.litellm_loader import load_litellm
from harnesses.llm.prices import CACHE_WRITE, HOUR_CACHE_WRITE, Usage, cost, most_tokens, worst_usage
from harnesses.llm.redaction import Redactor
from harnesses.llm.request import build_request, caches_on_request
from harnesses.llm.settings import OUTPUT_CAPS
from harnesses.llm.slots import DEFAULT_LIMIT, slot

DEFAULT_RETRIES = 3
DEFAULT_TIMEOUT = 6000.0  # seconds; a healthy call may think in silence for over an hour
FIRST_PAUSE, LONGEST_PAUSE = 3.0, 900.0  # seconds
CHARACTERS_PER_TOKEN = 3  # on the dear side, for usage that nobody reported
UNSEEN_TOKENS_PER_SECOND = 200  # what a model that never finished may have been thinking
LEAST_LOWERED_OUTPUT = 128_000  # tokens; a larger cap that the budget cannot cover is halved, but not below this
LONGEST_REASON = 600  # characters


@dataclass(frozen=True)
class RequestRecord:
    number: int  # from 1, within its call
    outcome: str  # the reply's ending, or "failed" or "cancelled"
    usage: Usage
    cost_usd: float | None  # None if the price is unknown; then `usage.total` counts against the token cap
    seconds: float
    estimated: bool = False  # the provider did not report the usage
    error: str = ""


def _nothing(_: object) -> None:
    pass


def _never(*_: object) -> bool:
    return False


@dataclass(frozen=True)
class Client:
    """Safe to share between threads. Callbacks run on the thread that calls `complete`."""

    model: Model
    budget: Budget
    on_attempt: Callable[[RequestRecord], None] = _nothing
    may_send_key: MaySendKey = _never
    seam: str = ""  # if each prompt is the last with more at its end: the text that begins every addition

    def complete(
        self, prompt: str, on_text: Callable[[str], None] = _nothing, cancelled: Callable[[], bool] = _never
    ) -> Reply:
        """Blocks. After a failed attempt has been reported, `on_text` starts again from the reply's beginning."""
        key = key_for(self.model, self.may_send_key)
        load_litellm()
        retries = self.model.settings.get("num_retries")
        attempts = 1 + (DEFAULT_RETRIES if retries is None else retries)
        number, pause = 1, FIRST_PAUSE
        while True:
            with slot(
                self.model.endpoint.host, self.model.settings.get("max_parallel_requests") or DEFAULT_LIMIT, cancelled
            ):
                outcome = self._attempt(number, prompt, key, on_text, cancelled)
            if isinstance(outcome, Reply):
                return outcome
            if outcome.final or number == attempts:
                raise (outcome.final or ProviderFailure)(self._explain(outcome, number, key))
            asked = outcome.retry_after
            _wait(min(LONGEST_PAUSE, pause * random.uniform(1, 1.25) if asked is None else asked), cancelled)
            number, pause = number + 1, pause * 3

    def _attempt(
        self, number: int, prompt: str, key: str | None, on_text: Callable[[str], None], cancelled: Callable[[], bool]
    ) -> Reply | Failure:
        from harnesses.llm.transport import Listener, exchange

        redactor = Redactor(key)
        heard = Transcript(self.model.endpoint.owner or self.model.provider)
        listener = Listener(lambda piece: _show(redactor.feed(piece), on_text), cancelled)
        wanted = worst_usage(self.model, most_tokens(prompt))
        with ExitStack() as held:
            worst = self._reserve(held, wanted, cancelled)
            request = build_request(self.model, prompt, worst.output, self.seam if self._caches else "")
            started = time.monotonic()
            failure: Failure | None = Failure("Cancelled", CallCancelled)  # stands if a callback raises, or on Ctrl+C
            try:
                exchange(request, key, heard, listener, self.model.settings.get("timeout") or DEFAULT_TIMEOUT)
                failure = None
            except Failure as error:
                reason = " ".join(redactor.hide(error.reason).split())[:LONGEST_REASON]
                failure = replace(error, reason="".join(filter(str.isprintable, reason)))
            finally:
                self._settle(number, heard, failure, prompt, worst, time.monotonic() - started)
        if failure:
            return failure
        if heard.ending == "truncated" and worst != wanted:  # That is no fault of the model's.
            raise CapReached(
                f"The reply was cut off at {worst.output:,} tokens, the most that the spending cap could cover of the "
                f"{wanted.output:,} that {self.model.name} may write. Raise the cap."
            )
        _show(redactor.rest(), on_text)
        return _reply(heard, redactor)

    def _reserve(self, held: ExitStack, worst: Usage, cancelled: Callable[[], bool]) -> Usage:
        """What was reserved. Some files give a whole context window as their output cap, far past any real reply."""
        while True:
            try:
                held.enter_context(self.budget.reserve(self._spend(worst), cancelled))
                return worst
            except CapReached as error:
                if worst.output // 2 < LEAST_LOWERED_OUTPUT:
                    raise CapReached(f"{error}{self._smaller_cap(worst)}") from None
                worst = replace(worst, output=worst.output // 2)

    @property
    def _caches(self) -> bool:
        return bool(self.seam) and caches_on_request(self.model)

    def _cost(self, usage: Usage) -> float | None:
        return cost(self.model, usage, HOUR_CACHE_WRITE if self._caches else CACHE_WRITE)

    def _spend(self, usage: Usage) -> Spend:
        return Spend.of(self._cost(usage), usage.total)

    def _smaller_cap(self, worst: Usage) -> str:
        """Advice, if a shorter reply would fit."""
        whole, prompt, left = self._spend(worst), self._spend(replace(worst, output=0)), self.budget.left()
        if whole.usd > prompt.usd:
            tokens = int(worst.output * (left.usd - prompt.usd) / (whole.usd - prompt.usd))
        else:
            tokens = 0 if whole.usd else left.tokens - prompt.tokens
        setting = next((key for key in OUTPUT_CAPS if self.model.settings.get(key)), "max_tokens")
        return f" Or set {setting} to {tokens} or less in {self.model.name}'s file." if tokens >= 1000 else ""

    def _settle(
        self, number: int, heard: Transcript, failure: Failure | None, prompt: str, worst: Usage, seconds: float
    ) -> None:
        estimated = not heard.final_usage and (failure is None or failure.billable or heard.characters > 0)
        usage = heard.usage or Usage()
        if estimated:
            unseen = int(seconds * UNSEEN_TOKENS_PER_SECOND) if failure else 0
            output = max(usage.output, -(-heard.characters // CHARACTERS_PER_TOKEN), unseen)
            given = usage.input or -(-len(prompt) // CHARACTERS_PER_TOKEN)
            usage = replace(usage, input=given, output=min(output, worst.output))
        usd = heard.billed_usd if heard.billed_usd and not estimated else self._cost(usage)
        self.budget.charge(Spend(usd or 0.0, 0 if self._cost(usage) else usage.total))
        outcome = str(heard.ending) if failure is None else "cancelled" if failure.final is CallCancelled else "failed"
        self.on_attempt(
            RequestRecord(number, outcome, usage, usd, seconds, estimated, failure.reason if failure else "")
        )

    def _explain(self, failure: Failure, attempts: int, key: str | None) -> str:
        if failure.final is CallCancelled:
            return "Cancelled."
        tries = f", after {attempts} attempts" if attempts > 1 else ""
        text = f"{self.model.name} at {self.model.endpoint.host}{tries}: {failure.reason.rstrip('.')}."
        if failure.final is not BadKey:
            return text
        return (
            f"{text} {'Check' if key else 'No key was sent. Set'} {self.model.key_variable or 'api_key in its file'}."
        )


def _show(text: str, on_text: Callable[[str], None]) -> None:
    if text:
        on_text(storable(text))


def _reply(heard: Transcript, redactor: Redactor) -> Reply:
    text = "".join(heard.text)
    if heard.ending == "complete" and not text.strip():  # Kimi K2 may answer in its reasoning.
        text = "".join(heard.thinking)
    # JSON can split a surrogate pair between events, or hold half of one, which could not be stored.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Reply(redactor.hide(text), heard.ending or "complete")


def _wait(seconds: float, cancelled: Callable[[], bool]) -> None:
    """Ends early on a cancel, which the next attempt then raises."""
    until = time.monotonic() + seconds
    while time.monotonic() < until and not cancelled():
        time.sleep(POLL_SECONDS)


def test_connection(
    model: Model, may_send_key: MaySendKey = _never, cancelled: Callable[[], bool] = _never
) -> RequestRecord:
    """One short call with the model's own settings, tried once. Raises what a run would."""
    thinking = (model.settings.get("thinking") or {}).get("budget_tokens")
    cap = min(worst_usage(model, 0).output, 256 + (thinking if isinstance(thinking, int) else 0))
    settings = {key: value for key, value in model.settings.items() if key not in OUTPUT_CAPS}
    brief = replace(model, settings=settings | {"max_tokens": cap, "num_retries": 0, "timeout": 120})
    attempts: list[RequestRecord] = []
    Client(brief, Budget(), attempts.append, may_send_key).complete("Reply with the word OK.", cancelled=cancelled)
    return attempts[0]
